find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

assay_layer(cli
  USES
    assay_base
    assay_hooks
    assay_lang
    assay_report
    assay_solve
    fmt::fmt
  PRIVATE assay_symbolic CLI11::CLI11
  TESTS assay_http_server nlohmann_json::nlohmann_json
)

add_executable(assay main.cpp)
target_link_libraries(assay PRIVATE assay_cli)
target_compile_definitions(assay PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
# The proof cache is keyed by it.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  target_link_options(assay PRIVATE LINKER:--build-id=sha1)
endif()
add_dependencies(assay assay_parquet)
install(TARGETS assay)

if(TARGET test_cli)
  add_dependencies(test_cli assay)
  target_compile_definitions(test_cli PRIVATE ASSAY_PROGRAM="$<TARGET_FILE:assay>")
endif()
