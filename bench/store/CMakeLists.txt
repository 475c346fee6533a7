find_package(fmt REQUIRED)

# The tests replay its chains too.
add_executable(generate-chain generate.cpp)
target_include_directories(generate-chain PRIVATE ${PROJECT_SOURCE_DIR}/tests/support)
target_link_libraries(generate-chain PRIVATE assay_chain fmt::fmt)

add_executable(time-store EXCLUDE_FROM_ALL measure.cpp)
target_link_libraries(time-store PRIVATE assay_chain fmt::fmt)
