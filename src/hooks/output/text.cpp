#include "hooks/output/text.hpp"

#include <nlohmann/json.hpp>

#include "base/json_text.hpp"

namespace assay::hooks {

using namespace std::string_view_literals;

std::string valid_utf8(std::string_view bytes) {
    return nlohmann::json::parse(json_string(bytes)).get<std::string>();
}

std::string json_string(std::string_view text) { return json_line(nlohmann::json(text)); }

std::string csv_string(std::string_view text) {
    const bool is_number = text.size() > 1 && text.front() == '-' &&
                           text.find_first_not_of("0123456789", 1) == std::string_view::npos;
    std::string quoted = "\"";
    bool could_start_cell = !is_number;
    for (const char letter : text) {
        if (could_start_cell && "=+-@\t\r"sv.contains(letter)) quoted += '\'';
        if (letter == '"') quoted += '"';
        const bool is_control = static_cast<unsigned char>(letter) < ' ';
        // Some readers drop these, and a terminal obeys them.
        if (is_control && !"\t\r\n"sv.contains(letter)) {
            quoted += "\uFFFD";
        } else {
            quoted += letter;
        }
        // A spreadsheet that expects another separator splits the line in spite of the quotes.
        could_start_cell =
            ";\t\r\n"sv.contains(letter) || (could_start_cell && " \""sv.contains(letter));
    }
    return quoted + '"';
}

}  // namespace assay::hooks
