find_package(CURL REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)

assay_layer(chain
  USES assay_base assay_crypto assay_evm
  PRIVATE CURL::libcurl fmt::fmt nlohmann_json::nlohmann_json simdjson::simdjson Threads::Threads
)
