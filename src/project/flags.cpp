#include "project/flags.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace assay::project {
namespace {

/// Splits at blank space that is not in quotes.
std::vector<std::string> words_in(std::string_view text, const std::string& place) {
    std::vector<std::string> words;
    std::optional<char> quote;
    bool is_in_word = false;
    for (const char letter : text) {
        if (!quote && blank_space.contains(letter)) {
            is_in_word = false;
            continue;
        }
        if (!std::exchange(is_in_word, true)) words.emplace_back();
        if (quote == letter) {
            quote.reset();
        } else if (!quote && (letter == '"' || letter == '\'')) {
            quote = letter;
        } else {
            words.back() += letter;
        }
    }
    if (quote) throw InputError(place + ": a quotation is not closed");
    return words;
}

/// Without its dashes. The short ones are those of Halmos.
std::string long_name(const std::string& word) {
    if (word.starts_with("--")) return word.substr(2);
    if (word == "-mc") return "match-contract";
    if (word == "-mt") return "match-test";
    if (word == "-st") return "statistics";
    return word.starts_with("-v") ? "verbose" : word.substr(1);
}

/// The compiler joins two tags with nothing between them: "--loop 2--width 9".
std::string parted(std::string_view text) {
    std::string result;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i).starts_with("--")) result += ' ';
        result += text[i];
    }
    return result;
}

}  // namespace

Flags parse_flags(std::string_view text, const std::string& place) {
    Flags flags;
    const std::vector<std::string> words = words_in(parted(text), place);
    for (size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        if (!word.starts_with('-')) {
            throw InputError(fmt::format("{}: `{}` is not a flag", place, word));
        }
        const size_t equals = word.find('=');
        std::string value = "true";
        if (equals != std::string::npos) {
            value = word.substr(equals + 1);
        } else if (i + 1 < words.size() && !words[i + 1].starts_with('-')) {
            value = words[++i];
        }
        flags[long_name(word.substr(0, equals))] = {value, place};
    }
    return flags;
}

}  // namespace assay::project
