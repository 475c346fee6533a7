cmake_minimum_required(VERSION 3.20)
project(counter LANGUAGES CXX)

find_package(assay 0.1 REQUIRED)

add_executable(counter counter.cpp)
target_link_libraries(counter PRIVATE assay::evm)
