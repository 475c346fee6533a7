// Cheatcodes that parse and take apart constant strings.
#include "check/cheats/strings.hpp"

#include <algorithm>
#include <cctype>
#include <ranges>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/strings.hpp"
#include "check/cheats/cheatcodes.hpp"
#include "crypto/base64.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using project::AbiType;
using project::AbiValue;
using Kind = AbiType::Kind;

Word parse_signed(std::string_view text) {
    const bool is_negative = text.starts_with('-');
    const Word magnitude = parse_word(text.substr(is_negative ? 1 : 0));
    const Word value = is_negative ? -magnitude : magnitude;
    const bool fits = value.is_zero() || value.is_negative() == is_negative;
    if (!fits && hex_prefix_size(text) == 0) throw InputError("out of range");
    return value;
}

auto parser(std::string_view type_name) {
    return [type = project::parse_type(type_name)](const Cheat& cheat) {
        try {
            cheat.answer_constant(type, parse_value(type, cheat.text(0)));
        } catch (const InputError&) {
            // Forge reads more forms, such as "1 ether".
            symbolic::unsupported("this form of a " + type.canonical() + " in a string");
        }
    };
}

AbiValue string_value(std::string_view text) { return {.bytes = to_bytes(as_bytes(text))}; }

void answer_text(const Cheat& cheat, std::string_view text) {
    cheat.answer_constant({.kind = Kind::string}, string_value(text));
}

/// Forge follows Unicode's rules for case and white space.
std::string ascii_text(const Cheat& cheat) {
    std::string text = cheat.text(0);
    if (std::ranges::any_of(text, [](unsigned char letter) {
            return letter >= 0x80 || letter == '\v' || letter == '\f';
        })) {
        symbolic::unsupported("vm." + cheat.signature.name + " of text that is not plain ASCII");
    }
    return text;
}

void to_lower_case(const Cheat& cheat) { answer_text(cheat, lower_case(ascii_text(cheat))); }

void to_upper_case(const Cheat& cheat) {
    std::string text = ascii_text(cheat);
    for (char& letter : text) letter = static_cast<char>(std::toupper(letter));
    answer_text(cheat, text);
}

void trim(const Cheat& cheat) { answer_text(cheat, trimmed(ascii_text(cheat))); }

/// The parts of the first argument that the second separates.
std::vector<std::string> parts_of(const Cheat& cheat) {
    const std::string text = cheat.text(0);
    const std::string separator = cheat.text(1);
    if (separator.empty()) symbolic::unsupported("an empty pattern for vm." + cheat.signature.name);
    if (text.empty()) return {""};
    return std::views::split(text, separator) | std::ranges::to<std::vector<std::string>>();
}

void split(const Cheat& cheat) {
    AbiValue list;
    for (const std::string& part : parts_of(cheat)) list.items.push_back(string_value(part));
    cheat.answer_constant(project::parse_type("string[]"), list);
}

void replace(const Cheat& cheat) {
    answer_text(cheat, std::views::join_with(parts_of(cheat), cheat.text(2)) |
                           std::ranges::to<std::string>());
}

void index_of(const Cheat& cheat) {
    const size_t at = cheat.text(0).find(cheat.text(1));
    cheat.answer({cheat.host.store.constant(at == std::string::npos ? ~Word{} : Word{at})});
}

void contains(const Cheat& cheat) {
    cheat.answer({cheat.text(0).contains(cheat.text(1)) ? term::one : term::zero});
}

void to_base64(const Cheat& cheat) {
    answer_text(cheat, crypto::to_base64(as_bytes(cheat.text(0))));
}

void to_base64_for_url(const Cheat& cheat) {
    const std::string text = crypto::to_base64(as_bytes(cheat.text(0)));
    answer_text(cheat, replace_all(replace_all(text, "+", "-"), "/", "_"));
}

}  // namespace

AbiValue parse_value(const AbiType& type, std::string_view text) {
    // Forge drops some blanks and quotes, and refuses others.
    if (text != trimmed(text) || text.starts_with('"') || text.starts_with('\'') ||
        (text.empty() && type.kind != Kind::string)) {
        throw InputError("not plain");
    }
    switch (type.kind) {
        case Kind::string: return string_value(text);
        case Kind::bytes: return {.bytes = parse_hex(text)};
        case Kind::address: return {.word = to_word(parse_address(text))};
        case Kind::fixed_bytes: return {.word = to_word(parse_hash(text))};
        case Kind::signed_integer: return {.word = parse_signed(text)};
        case Kind::boolean:
            if (text != "true" && text != "false") throw InputError("not a Boolean");
            return {.word = text == "true" ? 1U : 0U};
        default: return {.word = parse_word(text)};
    }
}

Cheatcodes string_cheatcodes() {
    return {
        {"parseAddress(string)", parser("address")},
        {"parseBool(string)", parser("bool")},
        {"parseBytes(string)", parser("bytes")},
        {"parseBytes32(string)", parser("bytes32")},
        {"parseInt(string)", parser("int256")},
        {"parseUint(string)", parser("uint256")},
        {"toLowercase(string)", to_lower_case},
        {"toUppercase(string)", to_upper_case},
        {"trim(string)", trim},
        {"split(string,string)", split},
        {"replace(string,string,string)", replace},
        {"indexOf(string,string)", index_of},
        {"contains(string,string)", contains},
        {"toBase64(bytes)", to_base64},
        {"toBase64(string)", to_base64},
        {"toBase64URL(bytes)", to_base64_for_url},
        {"toBase64URL(string)", to_base64_for_url},
    };
}

}  // namespace assay::check
