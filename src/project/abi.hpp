// Solidity's application binary interface: types, and the encoding and printing of values.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace assay::project {

struct AbiType {
    enum class Kind : uint8_t {
        unsigned_integer,
        signed_integer,
        address,
        boolean,
        fixed_bytes,
        function,
        bytes,
        string,
        fixed_array,
        dynamic_array,
        tuple,
    };

    Kind kind = Kind::tuple;
    /// Bits of an integer, address or bool; bytes of `bytesN` or a function; items of a fixed
    /// array.
    size_t size = 0;
    /// The fields of a tuple, or the one item type of an array.
    std::vector<AbiType> components;
    /// The name of the parameter or field; may be empty.
    std::string name;
    /// As written in Solidity, such as "enum Vault.Phase"; may be empty.
    std::string internal_type;

    /// Whether values are encoded behind an offset.
    [[nodiscard]] bool is_dynamic() const;
    /// The bytes that a value takes in the head of the tuple or array that holds it.
    [[nodiscard]] size_t head_size() const;
    /// The spelling in signatures: "(uint256,bytes)[]".
    [[nodiscard]] std::string canonical() const;
    /// For a type of one word: whether the word has the padding that Solidity's decoder demands.
    [[nodiscard]] bool admits(const Word& word) const;
};

/// Uses the one member that suits its type.
struct AbiValue {
    /// As it is encoded: integers are sign-extended, and `bytesN` is at the high end.
    Word word;
    Bytes bytes;
    std::vector<AbiValue> items;

    friend bool operator==(const AbiValue&, const AbiValue&) = default;
};

/// The first four bytes of calldata or revert data, as a big-endian number.
using Selector = uint32_t;

/// Of `Error(string)` and `Panic(uint256)`, with which Solidity reverts.
inline constexpr Selector error_selector = 0x08c379a0;
inline constexpr Selector panic_selector = 0x4e487b71;

/// The name and parameters of a function or an error.
struct Signature {
    std::string name;
    std::vector<AbiType> inputs;
    Selector selector = 0;

    /// "transfer(address,uint256)"
    [[nodiscard]] std::string canonical() const;
};

/// Reads a canonical type. `fields` stands for the word "tuple". Throws InputError.
AbiType parse_type(std::string_view text, const std::vector<AbiType>& fields = {});
/// Reads "transfer(address,uint256)", and computes its selector. Throws InputError.
Signature parse_signature(std::string_view text);

Selector selector_of(std::string_view canonical_signature);
/// Nothing when there are fewer than four bytes.
std::optional<Selector> leading_selector(ByteView data);

Bytes encode(std::span<const AbiType> types, std::span<const AbiValue> values);
/// The selector, then the arguments.
Bytes encode_call(const Signature& signature, std::span<const AbiValue> arguments);

/// Nothing when the data is too short or badly padded. Bytes after the end are ignored.
std::optional<std::vector<AbiValue>> decode(std::span<const AbiType> types, ByteView data);
/// Also nothing when the selector differs.
std::optional<std::vector<AbiValue>> decode_call(const Signature& signature, ByteView data);

/// In the mixed case of EIP-55, which Solidity demands of a literal.
std::string with_checksum(const Address& account);
/// Much as Solidity would write it: 5, -1, 2**256 - 1, true, 0x1f, "text", [1, 2], {x: 1}.
std::string format_value(const AbiType& type, const AbiValue& value);
/// "transfer(0x…, 5)"
std::string format_call(const Signature& signature, std::span<const AbiValue> arguments);

}  // namespace assay::project
