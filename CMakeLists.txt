cmake_minimum_required(VERSION 3.28)
project(assay VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# The interpreter relies on musttail and preserve_none, and the proof cache on binding a pack.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 21)
  message(FATAL_ERROR "assay needs Clang 21 or later; ./dev installs one")
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-designated-field-initializers)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # That level alone tunes for processors of 2011, with rotations that are slow on later ones.
  add_compile_options(-march=x86-64-v2 -mtune=generic)
endif()

# ./dev precompiles this header. Other builds include it, so that the same sources compile.
if(NOT DEFINED ENV{ASSAY_PRECOMPILED})
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:--include=${PROJECT_SOURCE_DIR}/cmake/standard_library.hpp>)
endif()

include(CTest)
include(GNUInstallDirs)
include(cmake/Layers.cmake)

# Each layer may include only those before it.
foreach(layer base crypto generated evm chain term solve symbolic project lang check hooks gate
              tools report cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${layer}/CMakeLists.txt)
    add_subdirectory(src/${layer})
  endif()
endforeach()
include(cmake/Package.cmake)

if(BUILD_TESTING)
  add_subdirectory(tests/support)
  add_subdirectory(tests/vectors)
  add_subdirectory(tests/fuzz)
endif()
add_subdirectory(bench/commands)
add_subdirectory(bench/evm)
add_subdirectory(bench/sequences)
add_subdirectory(bench/store)
add_subdirectory(tests/differential)

# The specification as a program needs Lean, which a user's build does without.
set(LEAN_PREFIX "" CACHE PATH "Where Lean 4 is installed")
if(LEAN_PREFIX)
  add_subdirectory(spec/Runner)
endif()
