# The library is timed through the example of its use.
add_executable(deepest-calls EXCLUDE_FROM_ALL
  ${PROJECT_SOURCE_DIR}/examples/observer/deepest_calls.cpp)
target_link_libraries(deepest-calls PRIVATE assay_hooks)
