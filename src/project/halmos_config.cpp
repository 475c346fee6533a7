#include <algorithm>

#include "project/flags.hpp"
#include "project/toml_file.hpp"

namespace assay::project {
namespace {

/// As it would stand on a command line.
std::string text_of(const toml::node& value, const std::string& place) {
    if (value.is_string()) return *value.value<std::string>();
    if (value.is_boolean()) return *value.value<bool>() ? "true" : "false";
    if (value.is_integer()) return std::to_string(*value.value<int64_t>());
    if (value.is_floating_point()) return fmt::format("{}", *value.value<double>());
    if (!value.is_array()) throw InputError(place + ": the value must be text, a number or a list");
    std::string list;
    for (const toml::node& item : *value.as_array()) {
        list += (list.empty() ? "" : ",") + text_of(item, place);
    }
    return list;
}

}  // namespace

Flags read_halmos_config(const std::filesystem::path& file) {
    const auto place_of = [&](const toml::key& key) {
        return fmt::format("{}:{}", file.string(), key.source().begin.line);
    };
    Flags flags;
    const toml::table document = parse_toml(file);
    for (const auto& [section, table] : document) {
        if (section != "global" || !table.is_table()) {
            throw InputError(fmt::format("{}: `{}` is outside the [global] section",
                                         place_of(section), section.str()));
        }
        for (const auto& [key, value] : *table.as_table()) {
            std::string name{key.str()};
            std::ranges::replace(name, '_', '-');
            flags[name] = {text_of(value, place_of(key)), place_of(key)};
        }
    }
    return flags;
}

}  // namespace assay::project
