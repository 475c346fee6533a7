find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(zstd REQUIRED)

assay_layer(project
  USES assay_base
  PRIVATE
    assay_crypto
    fmt::fmt
    nlohmann_json::nlohmann_json
    simdjson::simdjson
    tomlplusplus::tomlplusplus
    zstd::libzstd
)
