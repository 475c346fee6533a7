#pragma once

#include <string_view>

#include "hooks/output/table.hpp"

namespace assay::hooks {

struct Format {
    std::string_view extension;
    WriterFactory make_writer = nullptr;
};

/// "parquet", "csv" or "jsonl". The first loads its module. Throws InputError.
Format find_format(std::string_view name);

}  // namespace assay::hooks
