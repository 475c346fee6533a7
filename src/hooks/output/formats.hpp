#pragma once

#include <string>
#include <string_view>

#include "hooks/output/table.hpp"

namespace assay::hooks {

struct Format {
    std::string_view extension;
    WriterFactory make_writer = nullptr;
};

/// "parquet", "csv" or "jsonl". The first loads its module. Throws InputError.
Format find_format(std::string_view name);

/// Loads that module, and gives its path. Throws InputError.
std::string parquet_module();

}  // namespace assay::hooks
