#include "tools/drt/pattern.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <stdexcept>

#include "base/natural.hpp"
#include "tools/drt/json.hpp"

namespace assay::drt {
namespace {

using Kind = Pattern::Kind;
using Range = Pattern::Range;
using Ranges = std::vector<Range>;

/// Every character, cut where programs start to treat them differently. No surrogate is one.
constexpr std::array<Range, 13> alphabet = {{{'a', 'z'},
                                             {'0', '9'},
                                             {'A', 'Z'},
                                             {' ', '/'},
                                             {':', '@'},
                                             {'[', '`'},
                                             {'{', 0x7f},
                                             {0, 0x1f},
                                             {0x80, 0xff},
                                             {0x100, 0x7ff},
                                             {0x800, 0xd7ff},
                                             {0xe000, 0xffff},
                                             {0x10000, 0x10ffff}}};

Ranges all_but(const Ranges& excluded) {
    Ranges kept(alphabet.begin(), alphabet.end());
    for (const Range& gap : excluded) {
        Ranges cut;
        for (const auto [first, last] : kept) {
            if (first < gap.first) cut.push_back({first, std::min<char32_t>(last, gap.first - 1)});
            if (last > gap.last) cut.push_back({std::max<char32_t>(first, gap.last + 1), last});
        }
        kept = std::move(cut);
    }
    return kept;
}

Ranges only(char32_t character) { return {{character, character}}; }

Ranges named_class(char32_t letter) {
    if (letter == 'd') return {{'0', '9'}};
    if (letter == 'w') return {{'a', 'z'}, {'0', '9'}, {'A', 'Z'}, {'_', '_'}};
    return {{' ', ' '},       {'\t', '\r'},     {0xa0, 0xa0},     {0x1680, 0x1680},
            {0x2000, 0x200a}, {0x2028, 0x2029}, {0x202f, 0x202f}, {0x205f, 0x205f},
            {0x3000, 0x3000}, {0xfeff, 0xfeff}};
}

class Parser {
public:
    explicit Parser(std::string_view text) : rest_(text) {}

    Pattern whole() {
        Pattern pattern = alternatives(0);
        if (!rest_.empty()) throw std::invalid_argument("a ) closes nothing");
        return pattern;
    }

private:
    static constexpr size_t depth_limit = 100;
    static constexpr size_t count_limit = 1'000'000;

    bool take(std::string_view token) {
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    /// The text is valid UTF-8, since it came from JSON.
    char32_t next() {
        if (rest_.empty()) throw std::invalid_argument("it ends too soon");
        const auto lead = static_cast<uint8_t>(rest_.front());
        const auto ones = static_cast<unsigned>(std::countl_one(lead));
        char32_t character = lead & (0x7fU >> ones);
        for (size_t i = 1; i < ones; ++i) {
            character = (character << 6U) | (static_cast<uint8_t>(rest_[i]) & 0x3fU);
        }
        rest_.remove_prefix(std::max(ones, 1U));
        return character;
    }

    size_t number(int radix, size_t most_digits) {
        const std::string_view digits = rest_.substr(0, most_digits);
        size_t value = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, radix);
        if (error != std::errc{}) throw std::invalid_argument("a number is missing");
        if (value > count_limit) throw std::invalid_argument("a count is over a million");
        rest_.remove_prefix(end - digits.begin());
        return value;
    }

    Ranges escape() {
        const char32_t letter = next();
        if (std::u32string_view(U"dws").contains(letter)) return named_class(letter);
        if (std::u32string_view(U"DWS").contains(letter)) return all_but(named_class(letter + 32));
        if (letter == 'x' || letter == 'u') return only(number(16, letter == 'x' ? 2 : 4));
        const size_t control = std::u32string_view(U"tnvfr").find(letter);
        if (control != std::string_view::npos) return only('\t' + control);
        if (letter < 0x80 && std::isalnum(static_cast<int>(letter)) != 0) {
            throw std::invalid_argument(std::string{'\\', static_cast<char>(letter)} +
                                        " is not supported");
        }
        return only(letter);
    }

    Ranges member() { return take("\\") ? escape() : only(next()); }

    Ranges bracket() {
        const bool is_negated = take("^");
        Ranges ranges;
        while (!take("]")) {
            Ranges added = member();
            const bool is_single = added.size() == 1 && added[0].first == added[0].last;
            if (is_single && !rest_.starts_with("-]") && take("-")) {
                added[0].last = member()[0].first;
                if (added[0].last < added[0].first) throw std::invalid_argument("a range is empty");
            }
            ranges.insert(ranges.end(), added.begin(), added.end());
        }
        return is_negated ? all_but(ranges) : ranges;
    }

    Pattern atom(size_t depth) {
        if (take("(")) {
            if (!take("?:") && take("?")) throw std::invalid_argument("(? is not supported");
            Pattern group = alternatives(depth + 1);
            if (!take(")")) throw std::invalid_argument("a ( is not closed");
            return group;
        }
        if (std::string_view("*+?").contains(rest_.front())) {
            throw std::invalid_argument("there is nothing to repeat");
        }
        const Ranges ranges = take("[")   ? bracket()
                              : take(".") ? all_but({{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}})
                                          : member();
        // Going by way of the complement drops surrogates and puts the plainest first.
        Pattern character{.kind = Kind::character, .ranges = all_but(all_but(ranges))};
        if (character.ranges.empty()) throw std::invalid_argument("a class holds no character");
        return character;
    }

    std::optional<Choices::Count> quantifier() {
        if (take("*")) return Choices::Count{};
        if (take("+")) return Choices::Count{.least = 1};
        if (take("?")) return Choices::Count{.most = 1};
        if (!take("{")) return std::nullopt;
        const size_t least = number(10, rest_.size());
        size_t most = least;
        if (take(",")) most = rest_.starts_with('}') ? SIZE_MAX : number(10, rest_.size());
        if (!take("}") || most < least) throw std::invalid_argument("a {count} is malformed");
        return Choices::Count{least, most};
    }

    Pattern sequence(size_t depth) {
        Pattern all;
        while (!rest_.empty() && !rest_.starts_with('|') && !rest_.starts_with(')')) {
            // Strings are made to match from end to end, anchored or not.
            if (take("^") || take("$")) continue;
            Pattern part = atom(depth);
            if (const auto count = quantifier()) {
                take("?");
                part = {.kind = Kind::repetition, .parts = {std::move(part)}, .count = *count};
            }
            all.parts.push_back(std::move(part));
        }
        return all;
    }

    Pattern alternatives(size_t depth) {
        if (depth > depth_limit) throw std::invalid_argument("it is nested too deeply");
        Pattern any{.kind = Kind::alternatives, .parts = {sequence(depth)}};
        while (take("|")) any.parts.push_back(sequence(depth));
        return any.parts.size() == 1 ? any.parts[0] : any;
    }

    std::string_view rest_;
};

struct Lengths {
    Natural least;
    Natural most;
};

Lengths lengths_of(const Pattern& pattern) {
    if (pattern.kind == Kind::character) return {1_n, 1_n};
    const bool is_choice = pattern.kind == Kind::alternatives;
    Lengths all{is_choice ? Natural::too_large() : 0_n, 0_n};
    for (const Pattern& part : pattern.parts) {
        const auto [least, most] = lengths_of(part);
        all = is_choice ? Lengths{min(all.least, least), max(all.most, most)}
                        : Lengths{all.least + least, all.most + most};
    }
    if (pattern.kind != Kind::repetition) return all;
    return {all.least * Natural{pattern.count.least}, all.most * Natural{pattern.count.most}};
}

}  // namespace

std::expected<Pattern, std::string> Pattern::parse(std::string_view text) {
    try {
        return Parser(text).whole();
    } catch (const std::invalid_argument& error) {
        return std::unexpected(error.what());
    }
}

void Pattern::aim_at_length(size_t least, size_t most) {
    if (kind == Kind::repetition) {
        const Lengths each = lengths_of(parts[0]);
        if (each.least == 0_n) return;
        const size_t needed = least == 0 ? 0 : 1 + ((least - 1) / each.most.value);
        count.least = std::clamp(needed, count.least, count.most);
        count.most =
            std::clamp<size_t>((Natural{most} / each.least).value, count.least, count.most);
        return;
    }
    for (Pattern& part : parts) {
        Lengths others;
        for (const Pattern& other : parts) {
            if (&other == &part || kind == Kind::alternatives) continue;
            const Lengths more = lengths_of(other);
            others = {others.least + more.least, others.most + more.most};
        }
        part.aim_at_length((Natural{least} - others.most).value,
                           (Natural{most} - others.least).value);
    }
}

size_t Pattern::write(Choices& choices, std::string& out) const {
    constexpr size_t size_limit = size_t{1} << 24U;
    if (out.size() > size_limit) throw DeadEnd{};
    size_t length = 0;
    switch (kind) {
        case Kind::sequence:
            for (const Pattern& part : parts) length += part.write(choices, out);
            return length;
        case Kind::alternatives: return parts[choices.below(parts.size())].write(choices, out);
        case Kind::repetition:
            choices.repeat(count, [&] { length += parts[0].write(choices, out); });
            return length;
        case Kind::character: break;
    }
    const auto [first, last] = choices.pick(ranges);
    append_escaped(out, first + choices.between(0, last - first).low());
    return 1;
}

}  // namespace assay::drt
