# Installs a build into a scratch prefix, and uses the library and the program from there.
# cmake -DBUILD=... -DSOURCE=... -DCOMPILER=... -DFLAGS=... -P install.cmake
set(scratch ${BUILD}/installed)
file(REMOVE_RECURSE ${scratch})

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${scratch}/first)
# Nothing may remember where it was put.
file(RENAME ${scratch}/first ${scratch}/prefix)
run(${CMAKE_COMMAND} -S ${SOURCE}/examples/observer -B ${scratch}/example -G Ninja
  -DCMAKE_PREFIX_PATH=${scratch}/prefix -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS=${FLAGS})
run(${CMAKE_COMMAND} --build ${scratch}/example)

run(${scratch}/example/deepest_calls ${SOURCE}/examples/chain/30000001.json)
if(NOT output STREQUAL "30000001: 3 calls, to depth 0\n")
  message(FATAL_ERROR "the example printed: ${output}")
endif()

run(${scratch}/prefix/bin/assay replay ${SOURCE}/examples/chain --dataset logs --out ${scratch})
file(READ ${scratch}/ethereum__logs__30000001_to_30000003.parquet magic LIMIT 4 HEX)
if(NOT magic STREQUAL "50415231")
  message(FATAL_ERROR "the installed program wrote no Parquet")
endif()
file(REMOVE_RECURSE ${scratch})
