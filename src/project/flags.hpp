// Settings as Halmos writes them: in halmos.toml, and after `@custom:halmos`.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace assay::project {

struct Flag {
    /// "true" for a flag that stands alone.
    std::string value;
    /// Where it was written, for messages: "halmos.toml:3".
    std::string place{};
};

/// By name, such as "panic-error-codes".
using Flags = std::map<std::string, Flag>;

/// The [global] table. Throws InputError.
Flags read_halmos_config(const std::filesystem::path& file);

/// Reads "--loop 4 --ffi --array-lengths='a=1, b=2'". Throws InputError.
Flags parse_flags(std::string_view text, const std::string& place);

}  // namespace assay::project
