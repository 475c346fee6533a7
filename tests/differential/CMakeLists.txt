# Tests the EVM and the specification against each other, as docs/testing.md describes.
find_package(fmt REQUIRED)

add_executable(assay-differential
  cases.cpp expressions.cpp headers.cpp main.cpp precompile_inputs.cpp programs.cpp protocol.cpp
  reach.cpp transactions.cpp)
target_link_libraries(assay-differential PRIVATE assay_chain assay_report assay_tools fmt::fmt)
target_compile_options(assay-differential PRIVATE -O1)
