assay_layer(symbolic USES assay_base assay_generated assay_term assay_solve PRIVATE assay_crypto
            TESTS assay_chain assay_crypto assay_evm)
