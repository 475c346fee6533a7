# assay-spec: Lake turns the specification into C, which is compiled here and linked to src/crypto.
enable_language(C)
find_library(uv_LIBRARY uv HINTS ${LEAN_PREFIX}/lib REQUIRED)

set(spec ${PROJECT_SOURCE_DIR}/spec)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${spec}
  ${spec}/Evm/*.lean ${spec}/Runner/*.lean)
list(APPEND modules Evm.lean Runner.lean)
list(TRANSFORM modules REPLACE "(.+)\\.lean" "${spec}/.lake/build/ir/\\1.c" OUTPUT_VARIABLE printed)
list(TRANSFORM modules PREPEND ${spec}/)

add_custom_command(
  OUTPUT lake.stamp
  BYPRODUCTS ${printed}
  COMMAND ${LEAN_PREFIX}/bin/lake --dir ${spec} build --quiet Runner
  COMMAND ${CMAKE_COMMAND} -E touch lake.stamp
  DEPENDS ${modules}
  COMMENT "Compiling the specification to C")

add_executable(assay-spec oracles.cpp lake.stamp ${printed})
set_source_files_properties(${printed} PROPERTIES COMPILE_OPTIONS "-w;-O1")
# Of Lean's own library only the JSON parser is used, so there is no need to link and start it all.
target_compile_definitions(assay-spec PRIVATE lean_initialize=lean_initialize_runtime_module)
target_include_directories(assay-spec SYSTEM PRIVATE ${LEAN_PREFIX}/include)
set(runtime Lean Std Init leanrt)
list(TRANSFORM runtime REPLACE ".+" "${LEAN_PREFIX}/lib/lean/lib\\0.a")
target_link_libraries(assay-spec PRIVATE
  assay_crypto ${runtime} gmp::gmp ${uv_LIBRARY} ${CMAKE_DL_LIBS})
