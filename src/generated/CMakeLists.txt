assay_layer(generated USES assay_base)
