find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

assay_layer(report
  USES assay_chain assay_check assay_gate assay_tools
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json
  TESTS nlohmann_json::nlohmann_json
)
set_property(SOURCE sarif.cpp PROPERTY COMPILE_DEFINITIONS ASSAY_VERSION="${PROJECT_VERSION}")
