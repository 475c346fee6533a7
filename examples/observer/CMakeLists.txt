cmake_minimum_required(VERSION 3.20)
project(deepest_calls LANGUAGES CXX)

find_package(assay 0.1 REQUIRED)

add_executable(deepest_calls deepest_calls.cpp)
# assay::evm and assay::chain are enough without the recorder.
target_link_libraries(deepest_calls PRIVATE assay::hooks)
