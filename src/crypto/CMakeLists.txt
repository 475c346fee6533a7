find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
include(${PROJECT_SOURCE_DIR}/cmake/Libraries.cmake)

assay_layer(crypto
  USES assay_base
  PRIVATE OpenSSL::Crypto blst::blst gmp::gmp secp256k1::secp256k1)
