// Options that many commands have, and the reading of values.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "cli/command.hpp"

namespace assay::cli {

inline Option json_option(bool& is_set) {
    return {"--json", &is_set, "Print one JSON document, and nothing else"};
}

inline Option solc_option(std::optional<std::string>& file) {
    return {"--solc", &file, "The compiler (default: solc on the PATH)", "FILE"};
}

/// Puts the name of the option or file before what goes wrong with its value.
template <class Parse>
auto read_option(std::string_view name, std::string_view value, const Parse& parse) {
    try {
        return parse(value);
    } catch (const InputError& error) {
        throw InputError(std::string(name) + ": " + error.what());
    }
}

/// The two sides of the first separator. `form` is for the message.
inline std::pair<std::string, std::string> split_option(std::string_view text, char separator,
                                                        std::string_view form) {
    const size_t at = text.find(separator);
    if (at == std::string::npos) throw InputError("write it as " + std::string(form));
    return {std::string(text.substr(0, at)), std::string(text.substr(at + 1))};
}

}  // namespace assay::cli
