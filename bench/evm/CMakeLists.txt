find_package(fmt REQUIRED)

add_executable(assay-bench assay.cpp)
target_link_libraries(assay-bench PRIVATE assay_chain fmt::fmt)
