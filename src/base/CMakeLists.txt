find_package(zstd REQUIRED)
assay_layer(base PRIVATE zstd::libzstd TESTS zstd::libzstd)
