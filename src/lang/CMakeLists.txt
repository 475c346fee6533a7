find_package(fmt REQUIRED)

assay_layer(lang USES assay_base assay_project gmp::gmp PRIVATE assay_crypto fmt::fmt TESTS assay_evm)
