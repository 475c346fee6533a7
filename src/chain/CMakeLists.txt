find_package(absl REQUIRED)
find_package(CURL REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(RocksDB REQUIRED)
find_package(simdjson REQUIRED)
find_package(Snappy REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

assay_layer(chain
  USES assay_base assay_crypto assay_evm
  PRIVATE
    absl::crc32c
    CURL::libcurl
    fmt::fmt
    nlohmann_json::nlohmann_json
    RocksDB::rocksdb # Static, since loading the shared one adds 4 ms to every command.
    simdjson::simdjson
    Snappy::snappy
    Threads::Threads
    ZLIB::ZLIB
)
