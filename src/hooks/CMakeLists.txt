find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Parquet REQUIRED)

assay_layer(hooks
  USES assay_chain assay_lang
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

add_library(assay_parquet MODULE parquet/main.cpp)
target_link_libraries(assay_parquet PRIVATE Parquet::parquet_shared)
target_include_directories(assay_parquet PRIVATE ${PROJECT_BINARY_DIR}/include/hooks)
set_target_properties(assay_parquet PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS assay_parquet DESTINATION ${CMAKE_INSTALL_LIBDIR}/assay)

# The module lies beside the program in a build folder, and among the libraries once installed.
# Someone else's program finds it by its run path.
set(origin "$<IF:$<PLATFORM_ID:Darwin>,@executable_path,$ORIGIN>")
set(module $<TARGET_FILE_NAME:assay_parquet>)
file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(output/formats.cpp PROPERTIES COMPILE_DEFINITIONS
  "ASSAY_PARQUET_PLACES=\"${origin}/${module}\",\"${origin}/${libraries}/assay/${module}\",\"${module}\"")
