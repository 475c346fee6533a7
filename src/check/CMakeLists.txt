find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
assay_layer(check USES assay_base assay_project
            PRIVATE assay_chain assay_crypto assay_evm assay_lang assay_symbolic fmt::fmt Threads::Threads
            TESTS assay_evm assay_symbolic)

# For #embed.
set_source_files_properties(lean/kernel.cpp PROPERTIES
  COMPILE_OPTIONS "-Wno-c23-extensions;--embed-dir=${PROJECT_SOURCE_DIR}/spec")
