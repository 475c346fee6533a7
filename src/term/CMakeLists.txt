find_package(absl REQUIRED)
assay_layer(term USES assay_base PRIVATE assay_generated absl::flat_hash_map absl::inlined_vector
  TESTS assay_generated)
