#include "chain/json/syntax_error.hpp"

#include <nlohmann/json.hpp>

#include "base/json_nesting.hpp"

namespace assay::chain {

std::optional<std::string> find_syntax_error(std::string_view text) {
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
        return "the file is in UTF-16; save it as UTF-8";
    }
    if (auto fault = find_deep_nesting(text)) return fault;
    try {
        const auto keep_nothing = [](auto&&...) { return false; };
        [[maybe_unused]] const auto document = nlohmann::json::parse(text, keep_nothing);
        return std::nullopt;
    } catch (const nlohmann::json::exception& error) {
        // Drops the exception's id, and the echo of the last token, which can be megabytes of hex.
        const std::string_view message = error.what();
        const size_t start = message.find("] ") + 2;
        return std::string(message.substr(start, message.find("; last read") - start));
    }
}

}  // namespace assay::chain
