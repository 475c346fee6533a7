find_package(absl REQUIRED)
assay_layer(term USES assay_base PRIVATE assay_generated absl::flat_hash_map absl::inlined_vector
  TESTS assay_generated)

# Under ASan, Abseil's tables would otherwise have another layout than its compiled library expects.
target_compile_definitions(assay_term PRIVATE NDEBUG_SANITIZER)
