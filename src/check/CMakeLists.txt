assay_layer(check USES assay_base assay_project)
