# Inputs meant to do harm. test_fuzz replays the targets' seeds and every input that ever failed.
find_package(absl REQUIRED)
find_package(Snappy REQUIRED)

add_library(assay_fuzz_targets OBJECT chain_targets.cpp interpreter_target.cpp project_targets.cpp)
target_link_libraries(assay_fuzz_targets
  PUBLIC assay_gate assay_lang assay_tools absl::crc32c Snappy::snappy)
target_include_directories(assay_fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/tests/support)
target_compile_options(assay_fuzz_targets PRIVATE -O1)

add_executable(test_fuzz depth_test.cpp replay_test.cpp)
target_link_libraries(test_fuzz PRIVATE assay_fuzz_targets assay_solve GTest::gtest_main)
target_include_directories(test_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests/support)
target_compile_options(test_fuzz PRIVATE -O0)
add_test(NAME fuzz COMMAND test_fuzz WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# Every build lists it, so that it is linted. Only where ASSAY_FUZZED is set does it find much.
add_executable(assay-fuzz EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(assay-fuzz PRIVATE assay_fuzz_targets)
target_link_options(assay-fuzz PRIVATE -fsanitize=fuzzer)
