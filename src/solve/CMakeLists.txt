find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(Z3 REQUIRED CONFIG)
assay_layer(solve USES assay_term PRIVATE assay_generated fmt::fmt Threads::Threads z3::libz3
            TESTS z3::libz3)
