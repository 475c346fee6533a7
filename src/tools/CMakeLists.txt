find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

assay_layer(tools
  USES assay_gate assay_hooks
  PRIVATE assay_symbolic fmt::fmt gmp::gmp nlohmann_json::nlohmann_json
)

# The one parser here that tests/fuzz drives.
if(ASSAY_FUZZED)
  set_source_files_properties(inspect/metadata.cpp
    PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()

# For #embed.
set_source_files_properties(drt/theorems.cpp PROPERTIES COMPILE_OPTIONS -Wno-c23-extensions)
