# Ethereum's public vectors, which are kept beside the checkout.
find_package(nlohmann_json REQUIRED)

add_executable(test_vectors basic_test.cpp tools_test.cpp tracer_test.cpp)
target_link_libraries(test_vectors
  PRIVATE assay_hooks nlohmann_json::nlohmann_json GTest::gtest_main)
target_include_directories(test_vectors PRIVATE ${PROJECT_SOURCE_DIR}/tests/support)
target_compile_options(test_vectors PRIVATE -O0)
target_compile_definitions(test_vectors
  PRIVATE ASSAY_PROGRAM="$<TARGET_FILE:assay>" CMAKE_PROGRAM="${CMAKE_COMMAND}")
add_dependencies(test_vectors assay)

add_test(NAME vectors COMMAND test_vectors WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(vectors PROPERTIES SKIP_REGULAR_EXPRESSION "conformance is absent")
