find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

assay_layer(tools
  USES assay_base
  PRIVATE assay_project fmt::fmt gmp::gmp nlohmann_json::nlohmann_json
  TESTS assay_project
)

# For #embed.
set_source_files_properties(drt/theorems.cpp PROPERTIES COMPILE_OPTIONS -Wno-c23-extensions)
