find_package(absl REQUIRED)
assay_layer(term USES assay_base PRIVATE absl::flat_hash_map absl::inlined_vector)
