#include "base/text.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/strings.hpp"

namespace assay {

std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string_view checked_text(std::string_view name, std::string_view content) {
    const std::string_view start = content.substr(0, 2);
    if (start == "\xFF\xFE" || start == "\xFE\xFF" || std::ranges::count(start, '\0') == 1) {
        throw InputError(std::string(name) +
                         ": is not UTF-8 text; if it is UTF-16, as from `>` in Windows PowerShell, "
                         "save it as UTF-8");
    }
    return without_byte_order_mark(content);
}

std::string read_text(const std::filesystem::path& path, size_t limit) {
    std::string content = read_file(path, limit);
    content.erase(0, content.size() - checked_text(path.native(), content).size());
    return content;
}

Bytes parse_spaced_hex(std::string_view text) { return parse_hex(without_blanks(text)); }

std::string without_blanks(std::string_view text) {
    std::string kept(text);
    std::erase_if(kept, [](char letter) { return blank_space.contains(letter); });
    return kept;
}

}  // namespace assay
