find_package(Threads REQUIRED)
assay_layer(check USES assay_base assay_project
            PRIVATE assay_crypto assay_evm assay_symbolic Threads::Threads)
