if(BUILD_TESTING)
  find_package(GTest REQUIRED)
endif()

set(ASSAY_THREAD_SANITIZED "" CACHE STRING "The layers that ThreadSanitizer instruments")
set(ASSAY_FUZZED "" CACHE STRING "The layers whose coverage guides libFuzzer")

# Makes the current folder of src/ the library assay_NAME, and tests/NAME the program test_NAME.
#   USES     layers and libraries that its headers include
#   PRIVATE  those that only its source files include
#   TESTS    those that only its tests include
# A layer's headers are visible only to targets that link it, which enforces the order of layers.
function(assay_layer name)
  cmake_parse_arguments(ARG "" "" "USES;PRIVATE;TESTS" ${ARGN})
  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(sources)
    add_library(assay_${name} STATIC ${sources})
    target_include_directories(assay_${name} PUBLIC $<BUILD_INTERFACE:${include_root}>)
    target_link_libraries(assay_${name} PUBLIC ${ARG_USES} PRIVATE ${ARG_PRIVATE})
    if(name IN_LIST ASSAY_THREAD_SANITIZED)
      target_compile_options(assay_${name} PRIVATE -O1 -g1 -fsanitize=thread)
    endif()
    if(name IN_LIST ASSAY_FUZZED)
      target_compile_options(assay_${name} PRIVATE -fsanitize=fuzzer-no-link)
    endif()
  else()
    add_library(assay_${name} INTERFACE)
    target_include_directories(assay_${name} INTERFACE $<BUILD_INTERFACE:${include_root}>)
    target_link_libraries(assay_${name} INTERFACE ${ARG_USES})
  endif()

  file(GLOB_RECURSE tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${name}/*.cpp)
  if(BUILD_TESTING AND tests)
    add_executable(test_${name} ${tests})
    target_link_libraries(test_${name} PRIVATE assay_${name} ${ARG_TESTS} GTest::gtest_main)
    target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support)
    # Tests spend their time in the layers, so optimising them only slows the build.
    target_compile_options(test_${name} PRIVATE -O1)
    add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endfunction()
