find_package(zstd REQUIRED)
assay_layer(base PRIVATE zstd::libzstd TESTS zstd::libzstd)

if(TARGET test_base)
  # The tests' oracle is _BitInt(512), and on ARM64 Clang stops at 128 bits unless it is asked.
  target_compile_options(test_base PRIVATE "SHELL:-Xclang -fexperimental-max-bitint-width=512")
endif()
