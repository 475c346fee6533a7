find_package(zstd REQUIRED)
assay_layer(base PRIVATE zstd::libzstd TESTS zstd::libzstd)

# Word stands on the printed limb arithmetic, the one header of a later folder that this one sees.
set(printed ${PROJECT_BINARY_DIR}/include/base/generated)
file(MAKE_DIRECTORY ${printed})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/generated/limbs.hpp ${printed}/limbs.hpp SYMBOLIC)

if(TARGET test_base)
  # The tests' oracle is _BitInt(512), and on ARM64 Clang stops at 128 bits unless it is asked.
  target_compile_options(test_base PRIVATE "SHELL:-Xclang -fexperimental-max-bitint-width=512")
endif()

# A word is written as four limbs, and a vector load of it would wait until those stores retire.
set(scalar_words -fno-slp-vectorize)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND scalar_words -mno-implicit-float)
endif()
set(ASSAY_SCALAR_WORDS ${scalar_words} PARENT_SCOPE)
set_source_files_properties(division.cpp word.cpp PROPERTIES COMPILE_OPTIONS "${scalar_words}")
