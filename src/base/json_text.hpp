#pragma once

#include <string>

namespace assay {

/// A value of nlohmann's, in ASCII. Names and revert messages are any bytes at all, and the text
/// may reach a terminal; so what is not UTF-8 becomes U+FFFD, and nothing is left unescaped.
template <class Json>
std::string json_text(const Json& json, int indent = 2) {
    return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

/// The same, on one line.
template <class Json>
std::string json_line(const Json& json) {
    return json_text(json, -1);
}

}  // namespace assay
