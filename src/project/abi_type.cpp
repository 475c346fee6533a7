#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "crypto/keccak.hpp"
#include "project/abi.hpp"

namespace assay::project {
namespace {

using enum AbiType::Kind;

/// Keeps the size of every type's head far from overflowing.
constexpr size_t largest_head = size_t{1} << 32U;
/// No type is deeper, so a walk may recurse.
constexpr size_t most_nesting = 64;

AbiType parse_within(size_t depth, std::string_view text, const std::vector<AbiType>& fields = {});

size_t nesting_of(const std::vector<AbiType>& types) {
    size_t deepest = 0;
    for (const AbiType& type : types) deepest = std::max(deepest, 1 + nesting_of(type.components));
    return deepest;
}

[[noreturn]] void reject(std::string_view text) {
    throw InputError(fmt::format("`{}` is not an ABI type that assay supports", text));
}

size_t parse_size(std::string_view digits, std::string_view type) {
    const size_t size = parse_number<size_t>(digits).value_or(0);
    if (size == 0) reject(type);
    return size;
}

/// Splits "(a,(b,c))" at its outermost commas.
std::vector<AbiType> parse_fields(size_t outer, std::string_view text) {
    if (!text.starts_with('(') || !text.ends_with(')')) reject(text);
    std::vector<AbiType> fields;
    if (text == "()") return fields;
    size_t start = 1;
    int depth = 0;
    for (size_t i = 1; i < text.size(); ++i) {
        if (i + 1 == text.size() || (text[i] == ',' && depth == 0)) {
            fields.push_back(parse_within(outer + 1, text.substr(start, i - start)));
            start = i + 1;
        }
        depth += static_cast<int>(text[i] == '(') - static_cast<int>(text[i] == ')');
    }
    return fields;
}

AbiType parse_array(size_t depth, std::string_view text, const std::vector<AbiType>& fields) {
    const size_t open = text.rfind('[');
    if (open == std::string_view::npos) reject(text);
    const AbiType item = parse_within(depth + 1, text.substr(0, open), fields);
    const std::string_view digits = text.substr(open + 1, text.size() - open - 2);
    if (digits.empty()) return {.kind = dynamic_array, .components = {item}};
    const size_t count = parse_size(digits, text);
    if (item.head_size() > largest_head / count)
        throw InputError(fmt::format("a `{}` is larger than the limit of 4 GiB", text));
    return {.kind = fixed_array, .size = count, .components = {item}};
}

AbiType parse_within(size_t depth, std::string_view text, const std::vector<AbiType>& fields) {
    if (depth + nesting_of(fields) > most_nesting)
        throw InputError(fmt::format("an ABI type is nested more than {} deep", most_nesting));
    if (text.ends_with(']')) return parse_array(depth, text, fields);
    if (text.starts_with('(')) return {.kind = tuple, .components = parse_fields(depth, text)};
    if (text == "tuple") return {.kind = tuple, .components = fields};
    if (text == "address") return {.kind = address, .size = 160};
    if (text == "bool") return {.kind = boolean, .size = 1};
    if (text == "function") return {.kind = function, .size = 24};
    if (text == "bytes") return {.kind = bytes};
    if (text == "string") return {.kind = string};

    const std::string_view stem = text.substr(0, text.find_first_of("0123456789"));
    const size_t size = parse_size(text.substr(stem.size()), text);
    if (stem == "bytes" && size <= 32) return {.kind = fixed_bytes, .size = size};
    if (size > 256 || size % 8 != 0 || (stem != "uint" && stem != "int")) reject(text);
    return {.kind = stem == "int" ? signed_integer : unsigned_integer, .size = size};
}

std::string canonical_list(const std::vector<AbiType>& types) {
    std::string list;
    for (const AbiType& type : types) list += (list.empty() ? "" : ",") + type.canonical();
    return "(" + list + ")";
}

}  // namespace

bool AbiType::is_dynamic() const {
    return kind == bytes || kind == string || kind == dynamic_array ||
           std::ranges::any_of(components, &AbiType::is_dynamic);
}

size_t AbiType::head_size() const {
    if (is_dynamic() || (kind != fixed_array && kind != tuple)) return 32;
    size_t total = 0;
    for (const AbiType& component : components) total += component.head_size();
    return kind == fixed_array ? total * size : total;
}

std::string AbiType::canonical() const {
    switch (kind) {
        case unsigned_integer: return fmt::format("uint{}", size);
        case signed_integer: return fmt::format("int{}", size);
        case address: return "address";
        case boolean: return "bool";
        case fixed_bytes: return fmt::format("bytes{}", size);
        case function: return "function";
        case bytes: return "bytes";
        case string: return "string";
        case fixed_array: return fmt::format("{}[{}]", components[0].canonical(), size);
        case dynamic_array: return components[0].canonical() + "[]";
        case tuple: return canonical_list(components);
    }
    std::unreachable();
}

bool AbiType::admits(const Word& word) const {
    if (kind == fixed_bytes || kind == function) return (word << (8 * size)).is_zero();
    if (kind == signed_integer) return ashr(word << (256 - size), 256 - size) == word;
    return (word >> size).is_zero();
}

std::string Signature::canonical() const { return name + canonical_list(inputs); }

AbiType parse_type(std::string_view text, const std::vector<AbiType>& fields) {
    return parse_within(1, text, fields);
}

Signature parse_signature(std::string_view text) {
    const size_t open = text.find('(');
    if (open == std::string_view::npos) reject(text);
    return {std::string(text.substr(0, open)), parse_fields(0, text.substr(open)),
            selector_of(text)};
}

Selector selector_of(std::string_view canonical_signature) {
    return *leading_selector(crypto::keccak256(as_bytes(canonical_signature)));
}

std::optional<Selector> leading_selector(ByteView data) {
    if (data.size() < sizeof(Selector)) return std::nullopt;
    return static_cast<Selector>(to_word(data.first(sizeof(Selector))).low());
}

}  // namespace assay::project
