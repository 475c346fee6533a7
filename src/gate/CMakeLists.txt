find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)

assay_layer(gate
  USES assay_chain assay_check
  PRIVATE assay_lang fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto
)
set_property(SOURCE stages/build.cpp PROPERTY COMPILE_DEFINITIONS
  ASSAY_VERSION="${PROJECT_VERSION}")
