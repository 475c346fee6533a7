#include "check/audit/names.hpp"

#include <algorithm>
#include <cctype>

namespace assay::check::properties {
namespace {

constexpr size_t longest_phrase = 3;

bool is_upper(char letter) { return std::isupper(static_cast<unsigned char>(letter)) != 0; }
bool is_lower(char letter) { return std::islower(static_cast<unsigned char>(letter)) != 0; }

bool is_listed(std::string_view word, Words listed) {
    return std::ranges::any_of(listed, [&](std::string_view entry) {
        if (entry.ends_with('*')) return word.starts_with(entry.substr(0, entry.size() - 1));
        return word == entry || (word.ends_with('s') && word.substr(0, word.size() - 1) == entry);
    });
}

}  // namespace

std::vector<std::string> words_in(std::string_view name) {
    std::vector<std::string> words;
    for (size_t i = 0; i < name.size(); ++i) {
        if (!is_upper(name[i]) && !is_lower(name[i])) continue;
        const char before = i == 0 ? '_' : name[i - 1];
        const bool ends_capitals = i + 1 < name.size() && is_lower(name[i + 1]);
        const bool goes_on = is_lower(name[i]) ? is_lower(before) || is_upper(before)
                                               : is_upper(before) && !ends_capitals;
        if (!goes_on) words.emplace_back();
        words.back() += static_cast<char>(std::tolower(name[i]));
    }
    return words;
}

bool mentions(std::string_view name, Words listed) {
    const std::vector<std::string> words = words_in(name);
    for (size_t first = 0; first < words.size(); ++first) {
        std::string phrase;
        for (size_t i = first; i < std::min(first + longest_phrase, words.size()); ++i) {
            phrase += words[i];
            if (is_listed(phrase, listed)) return true;
        }
    }
    return false;
}

bool is_called(std::string_view name, Words listed) {
    std::string whole;
    for (const std::string& word : words_in(name)) {
        if (word.size() > 1 || !whole.empty()) whole += word;
    }
    return is_listed(whole, listed);
}

std::string in_prose(const std::vector<std::string>& items) {
    std::string text;
    for (size_t i = 0; i < items.size(); ++i) {
        if (i > 0) text += i + 1 == items.size() ? " and " : ", ";
        text += items[i];
    }
    return text;
}

}  // namespace assay::check::properties
