find_package(Threads REQUIRED)
find_package(Z3 REQUIRED CONFIG)
assay_layer(solve USES assay_term PRIVATE Threads::Threads z3::libz3 TESTS z3::libz3)
