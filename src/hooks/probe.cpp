#include "hooks/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/strings.hpp"
#include "lang/parse.hpp"

namespace assay::hooks {
namespace {

bool is_identifier(std::string_view text) {
    const auto is_part = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_';
    };
    return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
           std::ranges::all_of(text, is_part);
}

/// Splits at blanks outside brackets.
std::vector<std::string> words_of(std::string_view text) {
    std::vector<std::string> words(1);
    int depth = 0;
    for (const char letter : text) {
        depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
        if (depth > 0 || !blank_space.contains(letter)) {
            words.back() += letter;
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    return words;
}

lang::Expr parse_as(const std::string& text, const lang::Type& wanted) {
    lang::Expr expression =
        lang::parse_expression(text, chain_scope(), {.origin = "--call", .allows_old = false});
    const lang::Type& type = *expression.type;
    const bool is_constant = expression.kind == lang::Expr::Kind::constant;
    // An address or a `bytesN` is written with all its digits.
    const bool is_full = is_constant && text.size() == hex_prefix_size(text) + (wanted.bits / 4) &&
                         hex_prefix_size(text) != 0;
    const bool has_kind = (type.kind == wanted.kind && type.bits == wanted.bits) || is_full ||
                          (type.is_number() && wanted.is_number());
    if (!wanted.is_scalar()) {
        throw InputError(
            fmt::format("an argument of type {} needs the calldata in hex", wanted.label));
    }
    if (!type.is_scalar() || !has_kind ||
        (is_constant && (expression.value < wanted.min() || expression.value > wanted.max()))) {
        throw InputError(fmt::format("`{}` is not a value of type {}", text, wanted.label));
    }
    return expression;
}

/// Without blanks, and with the widths of `uint` and `int` spelt out.
std::string canonical(std::string_view signature) {
    std::string text;
    for (const char letter : signature) {
        const bool ends_type = letter == ',' || letter == ')' || letter == '[';
        if (ends_type && text.ends_with("int")) text += "256";
        if (!blank_space.contains(letter)) text += letter;
    }
    return text;
}

void read_function(Probe& probe, std::string text, std::span<const std::string> arguments) {
    text = canonical(text);
    const size_t split = std::min(text.find(")("), text.size() - 1) + 1;
    const project::Signature& function =
        probe.function.emplace(project::parse_signature(text.substr(0, split)));
    std::string results = text.substr(split);
    // They may also stand apart, as in `name() (string)`.
    if (results.empty() && arguments.size() > function.inputs.size() && arguments[0][0] == '(') {
        results = canonical(arguments[0]);
        arguments = arguments.subspan(1);
    }
    if (!results.empty()) probe.results = project::parse_signature("f" + results).inputs;
    if (function.inputs.size() != arguments.size()) {
        throw InputError(fmt::format("{} takes {} arguments, but is given {}", function.canonical(),
                                     function.inputs.size(), arguments.size()));
    }
    for (size_t i = 0; i < arguments.size(); ++i) {
        probe.arguments.push_back(parse_as(arguments[i], *lang::type_of(function.inputs[i])));
    }
}

Probe read_probe(std::string_view text) {
    Probe probe;
    const size_t equals = text.find('=');
    if (equals != std::string_view::npos && is_identifier(trimmed(text.substr(0, equals)))) {
        probe.name = trimmed(text.substr(0, equals));
        text.remove_prefix(equals + 1);
    }
    const std::vector<std::string> words = words_of(trimmed(text));
    if (words.size() < 2) {
        throw InputError("give a contract and a function, as in `0x... totalSupply()(uint256)`");
    }
    probe.contract = parse_as(words[0], *lang::elementary_type("address"));
    if (words.size() == 2 && hex_prefix_size(words[1]) != 0) {
        probe.calldata = parse_hex(words[1]);
    } else {
        read_function(probe, words[1], std::span(words).subspan(2));
    }
    return probe;
}

}  // namespace

void Probe::add_reads(Reads& reads) const {
    reads.needs.state = true;
    reads.add(contract);
    for (const lang::Expr& argument : arguments) reads.add(argument);
}

Probe parse_probe(std::string_view text) {
    try {
        return read_probe(text);
    } catch (const InputError& error) {
        if (std::string_view(error.what()).starts_with("--call")) throw;
        throw InputError(fmt::format("--call `{}`: {}", text, error.what()));
    }
}

}  // namespace assay::hooks
