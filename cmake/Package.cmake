# What `cmake --install` puts beside the program: completions, the manual, and the layers that
# replay and its observers need, for `find_package(assay)`. tools/package adds their libraries.
include(CMakePackageConfigHelpers)

function(install_completions shell folder name)
  set(script ${PROJECT_BINARY_DIR}/package/${shell})
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:assay>]] completions ${shell}
    OUTPUT_FILE [[${script}]] COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${script} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder} RENAME ${name})
endfunction()
install_completions(bash bash-completion/completions assay)
install_completions(zsh zsh/site-functions _assay)
install_completions(fish fish/vendor_completions.d assay.fish)

install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples python TYPE DOC USE_SOURCE_PERMISSIONS
  REGEX "/(\\.[^/]*|__pycache__|build|cache|out|target|tests)$" EXCLUDE)

set(dependencies "")
foreach(layer base crypto generated evm chain project lang hooks)
  set_target_properties(assay_${layer} PROPERTIES EXPORT_NAME ${layer})
  install(TARGETS assay_${layer} EXPORT assay
    ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/assay
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/assay)
  install(DIRECTORY src/${layer} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/assay
    FILES_MATCHING PATTERN "*.hpp" PATTERN parquet EXCLUDE)
  # The layers are static, so whoever links them needs all that they link.
  file(STRINGS src/${layer}/CMakeLists.txt found REGEX "^find_package\\(")
  list(APPEND dependencies ${found})
endforeach()
target_compile_features(assay_base INTERFACE cxx_std_23)

list(FILTER dependencies EXCLUDE REGEX "Parquet")
list(REMOVE_DUPLICATES dependencies)
# They stay `find_package`: `find_dependency` would make RocksDB skip its own search for zstd.
list(JOIN dependencies "\n" dependencies)
file(CONFIGURE OUTPUT package/assay-dependencies.cmake @ONLY CONTENT [[
@dependencies@
include(${CMAKE_CURRENT_LIST_DIR}/Libraries.cmake)
]])
file(CONFIGURE OUTPUT package/assay-config.cmake @ONLY CONTENT [[
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang" OR
   (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19))
  set(assay_FOUND FALSE)
  set(assay_NOT_FOUND_MESSAGE "assay's headers need Clang 19 or later; set CMAKE_CXX_COMPILER")
  return()
endif()
include(${CMAKE_CURRENT_LIST_DIR}/assay-dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/assay-targets.cmake)
]])
write_basic_package_version_file(package/assay-config-version.cmake COMPATIBILITY SameMinorVersion)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/assay)
install(EXPORT assay NAMESPACE assay:: FILE assay-targets.cmake DESTINATION ${package})
install(FILES
  cmake/Libraries.cmake
  ${PROJECT_BINARY_DIR}/package/assay-dependencies.cmake
  ${PROJECT_BINARY_DIR}/package/assay-config.cmake
  ${PROJECT_BINARY_DIR}/package/assay-config-version.cmake
  DESTINATION ${package})

if(BUILD_TESTING)
  add_test(NAME installed COMMAND ${CMAKE_COMMAND}
    -DBUILD=${PROJECT_BINARY_DIR} -DSOURCE=${PROJECT_SOURCE_DIR}
    -DCOMPILER=${CMAKE_CXX_COMPILER} "-DFLAGS=${CMAKE_CXX_FLAGS_RELEASE} ${CMAKE_EXE_LINKER_FLAGS}"
    -P ${PROJECT_SOURCE_DIR}/tests/hooks/install.cmake)
endif()
