find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

assay_layer(report
  USES assay_chain assay_check assay_tools
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json
  TESTS nlohmann_json::nlohmann_json
)
