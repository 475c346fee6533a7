// Values as text: `vm.toString` and `console.log`.
#include "check/cheats/text.hpp"

#include <algorithm>
#include <map>

#include "base/hex.hpp"
#include "check/cheats/cheatcodes.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using project::AbiType;
using Kind = AbiType::Kind;
using symbolic::word_size;

constexpr const char* symbolic_value = "<symbolic>";
/// 2^256 has 78 digits.
constexpr unsigned longest_text = 78;
constexpr unsigned longest_line = 4096;

/// As Forge writes it.
std::string to_text(const AbiType& type, const Word& word) {
    if (type.kind == Kind::address) return project::with_checksum(to_address(word));
    if (type.kind == Kind::signed_integer && word.is_negative()) return "-" + to_decimal(-word);
    if (type.kind == Kind::signed_integer || type.kind == Kind::unsigned_integer) {
        return to_decimal(word);
    }
    return project::format_value(type, {.word = word});
}

/// The text's length and words are real functions of the value, as a hash is. So `bound`, which
/// logs its result, costs the solver nothing.
void word_to_string(const Cheat& cheat) {
    Host& host = cheat.host;
    const AbiType& type = cheat.signature.inputs[0];
    const Term value = cheat.word(0);
    if (value.is_constant()) {
        const std::string text = to_text(type, host.store.value(value));
        return cheat.answer_bytes(symbolic::constant_data(host.store, as_bytes(text)));
    }
    const auto apply = [&](term::FunctionInfo info) {
        info.name += " of the text of a " + type.canonical();
        symbolic::Symbols& symbols = host.theory.symbols;
        return symbols.call(symbols.function(info, symbolic::Symbols::Nature::real), {&value, 1});
    };
    std::vector<Term> words;
    for (size_t start = 0; start < longest_text; start += word_size) {
        const auto word = [type, start](std::span<const Word> arguments) {
            std::string text = to_text(type, arguments[0]);
            text.resize(start + word_size);
            return to_word(as_bytes(text).subspan(start));
        };
        words.push_back(apply({.name = "word " + std::to_string(start), .usual = word}));
    }
    const auto length = [type](std::span<const Word> arguments) {
        return Word{to_text(type, arguments[0]).size()};
    };
    Data text = symbolic::words_data(host.store, words);
    text.size = apply({.name = "length", .min = 1, .max = longest_text, .usual = length});
    cheat.answer_bytes(text);
}

void bytes_to_string(const Cheat& cheat) {
    const std::string text = to_hex(as_bytes(cheat.text(0)));
    cheat.answer_bytes(symbolic::constant_data(cheat.host.store, as_bytes(text)));
}

using Overloads = std::map<project::Selector, std::vector<AbiType>>;

/// Hardhat's console, which older forge-std follows, hashes `uint` and `int` without their width.
void add_overload(Overloads& overloads, const std::string& parameters) {
    std::string signature = "log(" + parameters + ")";
    const project::Signature parsed = project::parse_signature(signature);
    overloads[parsed.selector] = parsed.inputs;
    for (size_t at = 0; (at = signature.find("256")) != std::string::npos;) signature.erase(at, 3);
    overloads[project::selector_of(signature)] = parsed.inputs;
}

void add_combinations(Overloads& overloads, const std::string& parameters, unsigned more) {
    add_overload(overloads, parameters);
    if (more == 0) return;
    for (const char* type : {"uint256", "string", "bool", "address"}) {
        add_combinations(overloads, parameters + (parameters.empty() ? "" : ",") + type, more - 1);
    }
}

Overloads console_overloads() {
    Overloads overloads;
    add_combinations(overloads, "", 4);
    for (const char* rest : {"int256", "string,int256", "bytes"}) add_overload(overloads, rest);
    for (int size = 1; size <= word_size; ++size) {
        add_overload(overloads, "bytes" + std::to_string(size));
    }
    return overloads;
}

std::string argument_text(Host& host, const Data& data, const AbiType& type, size_t index) {
    term::Store& store = host.store;
    const auto word = [&](uint64_t offset) {
        return word_at(host.path, data, store.constant(sizeof(project::Selector) + offset));
    };
    const Term head = word(index * word_size);
    if (!type.is_dynamic()) {
        return head.is_constant() ? to_text(type, store.value(head)) : symbolic_value;
    }
    const auto offset = symbolic::small_constant(store, head);
    const auto size = offset ? symbolic::small_constant(store, word(*offset)) : std::nullopt;
    if (!size) return symbolic_value;
    const Term start = store.constant(sizeof(project::Selector) + *offset + word_size);
    const Term shown = store.constant(std::min<int64_t>(*size, longest_line));
    const auto bytes = constant_bytes(host.path, slice(host.path, data, start, shown));
    if (!bytes) return symbolic_value;
    return type.kind == Kind::string ? std::string(as_text(*bytes)) : to_hex(*bytes);
}

/// Each %s, %d, %i or %o of the first part takes the place of a later one. The rest follow it.
std::string join(std::span<const std::string> parts) {
    if (parts.empty()) return "";
    std::string line = parts[0];
    size_t at = 0;
    for (const std::string& part : parts.subspan(1)) {
        while (at + 1 < line.size() &&
               (line[at] != '%' || !std::string_view("sdio").contains(line[at + 1]))) {
            ++at;
        }
        if (at + 1 < line.size()) {
            line.replace(at, 2, part);
            at += part.size();
        } else {
            line += " " + part;
            at = line.size();
        }
    }
    return line;
}

}  // namespace

std::string console_line(Host& host) {
    static const Overloads overloads = console_overloads();
    const Data data = host.calldata();
    const Term head = host.store.shr(word_at(host.path, data, term::zero), term::small(224));
    if (!head.is_constant()) return symbolic_value;
    const auto overload = overloads.find(host.store.value(head).low());
    if (overload == overloads.end())
        return "<unknown function " + to_hex(host.store.value(head)) + ">";
    std::vector<std::string> parts;
    for (const AbiType& type : overload->second) {
        parts.push_back(argument_text(host, data, type, parts.size()));
    }
    return join(parts);
}

Cheatcodes text_cheatcodes() {
    Cheatcodes table{{"toString(bytes)", bytes_to_string}};
    for (const std::string type : {"uint256", "int256", "address", "bool", "bytes32"}) {
        table.push_back({"toString(" + type + ")", word_to_string});
    }
    return table;
}

}  // namespace assay::check
