find_package(Threads REQUIRED)

assay_layer(evm
  USES assay_base assay_crypto assay_generated
  PRIVATE gmp::gmp Threads::Threads)

target_compile_options(assay_evm PRIVATE ${ASSAY_SCALAR_WORDS})

# A Window folds into registers only if all that is called on it is inlined.
set_source_files_properties(
  threaded/direct_handlers.cpp threaded/fused_handlers.cpp threaded/portable_handlers.cpp
  threaded/window.cpp
  PROPERTIES COMPILE_OPTIONS
  "-mllvm;-inline-threshold=2000;-mllvm;-inline-cold-callsite-threshold=2000")
# After a wrong guess, a handler that starts a cache line is fetched sooner.
set_property(SOURCE threaded/direct_handlers.cpp
  APPEND PROPERTY COMPILE_OPTIONS -falign-functions=64)
