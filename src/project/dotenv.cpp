#include "project/dotenv.hpp"

#include "base/strings.hpp"
#include "base/text.hpp"

namespace assay::project {
namespace {

/// Without its quotes, or else without a comment.
std::string_view value_in(std::string_view text) {
    if (text.starts_with('"') || text.starts_with('\'')) {
        return text.substr(1, text.find(text[0], 1) - 1);
    }
    return trimmed(text.substr(0, text.find(" #")));
}

}  // namespace

Variables read_dotenv(const std::filesystem::path& folder) {
    constexpr std::string_view keyword = "export ";
    Variables variables;
    std::error_code absent;
    if (!std::filesystem::is_regular_file(folder / ".env", absent)) return variables;
    const std::string text = read_text(folder / ".env");
    for (const std::string_view piece : pieces_of(text, '\n')) {
        std::string_view line = trimmed(piece);
        if (line.starts_with(keyword)) line.remove_prefix(keyword.size());
        const size_t equals = line.find('=');
        if (line.starts_with('#') || equals == std::string_view::npos) continue;
        variables.emplace(trimmed(line.substr(0, equals)),
                          value_in(trimmed(line.substr(equals + 1))));
    }
    return variables;
}

}  // namespace assay::project
