#include <fmt/format.h>

#include "base/hex.hpp"
#include "crypto/keccak.hpp"
#include "project/abi.hpp"

namespace assay::project {
namespace {

using enum AbiType::Kind;

/// Solvers favour the edges of a type's range, which nobody recognises in decimal.
std::string format_number(const Word& number) {
    constexpr uint64_t near = 1000;
    const unsigned bits = bit_length(number);
    if (bits < 48) return to_decimal(number);
    const Word below = (Word{1} << bits) - number;
    const Word above = number - (Word{1} << (bits - 1));
    if (above.is_zero()) return fmt::format("2**{}", bits - 1);
    if (above < near) return fmt::format("2**{} + {}", bits - 1, above.low());
    if (below < near) return fmt::format("2**{} - {}", bits, below.low());
    return to_decimal(number);
}

std::string format_signed(const Word& number) {
    if (!number.is_negative()) return format_number(number);
    const std::string magnitude = format_number(-number);
    return magnitude.contains(' ') ? "-(" + magnitude + ")" : "-" + magnitude;
}

std::string format_items(std::span<const AbiType> types, std::span<const AbiValue> values,
                         bool with_names) {
    std::string list;
    for (size_t i = 0; i < values.size(); ++i) {
        const AbiType& type = types[types.size() == 1 ? 0 : i];
        if (i > 0) list += ", ";
        if (with_names) list += type.name + ": ";
        list += format_value(type, values[i]);
    }
    return list;
}

}  // namespace

std::string with_checksum(const Address& account) {
    std::string text = to_hex(account);
    const std::string hash = to_hex(crypto::keccak256(as_bytes(text.substr(2))));
    for (size_t i = 2; i < text.size(); ++i) {
        if (text[i] >= 'a' && hash[i] >= '8') text[i] = static_cast<char>(text[i] - 'a' + 'A');
    }
    return text;
}

std::string format_value(const AbiType& type, const AbiValue& value) {
    const Hash encoded = to_hash(value.word);
    switch (type.kind) {
        case unsigned_integer: return format_number(value.word);
        case signed_integer: return format_signed(value.word);
        case address: return to_hex(to_address(value.word));
        case boolean: return value.word.is_zero() ? "false" : "true";
        case fixed_bytes:
        case function: return to_hex(ByteView{encoded}.first(type.size));
        case bytes: return to_hex(value.bytes);
        case string: return fmt::format("{:?}", as_text(value.bytes));
        case fixed_array:
        case dynamic_array: return "[" + format_items(type.components, value.items, false) + "]";
        case tuple: {
            const bool named = !type.components.empty() && !type.components[0].name.empty();
            const std::string fields = format_items(type.components, value.items, named);
            return named ? "{" + fields + "}" : "(" + fields + ")";
        }
    }
    std::unreachable();
}

std::string format_call(const Signature& signature, std::span<const AbiValue> arguments) {
    return signature.name + "(" + format_items(signature.inputs, arguments, false) + ")";
}

}  // namespace assay::project
