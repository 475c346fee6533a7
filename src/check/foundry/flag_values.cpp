#include "check/foundry/flag_values.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>

#include "base/strings.hpp"
#include "check/effort.hpp"

namespace assay::check {
namespace {

constexpr uint64_t longest_length = 1U << 16U;

/// Those that are not empty.
std::vector<std::string_view> items_of(std::string_view list) {
    std::vector<std::string_view> items;
    for (const auto piece : std::views::split(list, ',')) {
        const std::string_view item = trimmed(std::string_view(piece));
        if (!item.empty()) items.push_back(item);
    }
    return items;
}

}  // namespace

unsigned parse_count(std::string_view text) {
    if (const auto count = parse_number<unsigned>(trimmed(text))) return *count;
    throw BadValue{"a whole number"};
}

double parse_seconds(std::string_view text) {
    const std::map<std::string_view, double> units{
        {"", 0.001}, {"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}};
    text = trimmed(text);
    double number = -1;
    const char* end = std::to_address(text.end());
    const char* rest = std::from_chars(std::to_address(text.begin()), end, number).ptr;
    const auto unit = units.find(trimmed({rest, end}));
    if (!(number >= 0) || unit == units.end()) throw BadValue{"a time such as 200ms, 5s or 2m"};
    return number == 0 ? longest_timeout : std::min(number * unit->second, longest_timeout);
}

std::vector<Word> parse_panic_codes(std::string_view text) {
    if (trimmed(text) == "*") return {};
    const BadValue bad{"a list of numbers, or *"};
    const std::map<std::string_view, int> bases{{"0x", 16}, {"0X", 16}, {"0o", 8}, {"0b", 2}};
    std::vector<Word> codes;
    for (const std::string_view item : items_of(text)) {
        const auto base = bases.find(item.substr(0, 2));
        const auto code = base == bases.end()
                              ? parse_number<uint64_t>(item)
                              : parse_number<uint64_t>(item.substr(2), base->second);
        if (!code) throw BadValue{bad};
        codes.emplace_back(*code);
    }
    if (codes.empty()) throw BadValue{bad};
    return codes;
}

std::vector<uint64_t> parse_lengths(std::string_view text) {
    const BadValue bad{"a list of lengths up to 65536"};
    std::vector<uint64_t> lengths;
    for (const std::string_view item : items_of(text)) {
        const auto length = parse_number<uint64_t>(item);
        if (!length || *length > longest_length) throw BadValue{bad};
        lengths.push_back(*length);
    }
    if (lengths.empty()) throw BadValue{bad};
    std::ranges::sort(lengths);
    return lengths;
}

std::map<std::string, std::vector<uint64_t>> parse_named_lengths(std::string_view text) {
    const BadValue bad{"a list such as xs={1,2},data=65"};
    std::map<std::string, std::vector<uint64_t>> named;
    while (!(text = trimmed(text)).empty()) {
        const size_t equals = text.find('=');
        const std::string name{trimmed(text.substr(0, equals))};
        if (equals == text.npos || name.empty() || name.contains(',')) throw BadValue{bad};
        text = trimmed(text.substr(equals + 1));
        const bool is_set = text.starts_with('{');
        if (is_set) text.remove_prefix(1);
        const size_t end = text.find(is_set ? '}' : ',');
        if (is_set && end == text.npos) throw BadValue{bad};
        named[name] = parse_lengths(text.substr(0, end));
        text = end == text.npos ? "" : trimmed(text.substr(end + 1));
        if (text.starts_with(',')) text.remove_prefix(1);
    }
    return named;
}

}  // namespace assay::check
