find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

assay_layer(tools
  USES assay_gate assay_hooks
  PRIVATE assay_symbolic fmt::fmt gmp::gmp nlohmann_json::nlohmann_json
)

# For #embed.
set_source_files_properties(drt/theorems.cpp PROPERTIES COMPILE_OPTIONS -Wno-c23-extensions)
