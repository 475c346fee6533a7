assay_layer(evm
  USES assay_base assay_crypto assay_generated
  PRIVATE gmp::gmp)

# A word is written as four limbs, and a vector load of it would wait until those stores retire.
target_compile_options(assay_evm PRIVATE -fno-slp-vectorize)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(assay_evm PRIVATE -mno-implicit-float)
endif()

# A Window folds into registers only if all that is called on it is inlined.
set_source_files_properties(threaded/portable_handlers.cpp threaded/fused_handlers.cpp
  PROPERTIES COMPILE_OPTIONS "-mllvm;-inline-threshold=2000;-mllvm;-inline-cold-callsite-threshold=2000")
