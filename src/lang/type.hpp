// The types of expressions: Solidity's, with their layout in storage.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lang/integer.hpp"

namespace assay::project {
struct AbiType;
class Node;
}  // namespace assay::project

namespace assay::lang {

struct Type;
using TypeRef = std::shared_ptr<const Type>;

/// A member of a struct.
struct Field {
    std::string name;
    TypeRef type;
    /// Its position among the members.
    size_t index = 0;
    /// In storage, from the struct's first slot, and in bytes from the low end of that slot.
    Word slot;
    unsigned offset = 0;
};

/// A value of a scalar type is one integer: a bool is 0 or 1, an `intN` may be negative, and a
/// `bytesN` is the big-endian number of its N bytes, as it is in storage.
struct Type {
    enum class Kind : uint8_t {
        /// Of a literal or the result of arithmetic: it has no bounds.
        integer,
        unsigned_integer,
        signed_integer,
        boolean,
        /// Contracts too.
        address,
        fixed_bytes,
        enumeration,
        // The rest are not scalars.
        mapping,
        fixed_array,
        dynamic_array,
        /// Strings too.
        bytes,
        structure,
        /// A function or a fixed-point number, which an expression cannot read.
        opaque,
    };

    Kind kind = Kind::integer;
    /// As written in Solidity. A user-defined value type has its own name, and the rest of the type
    /// beneath it.
    std::string label;
    /// What a scalar or an opaque value takes in storage: 8 for a bool or an enum.
    unsigned bits = 0;
    /// Of a mapping.
    TypeRef key;
    /// A mapping's value, an array's item, or the `bytes1` of `bytes`.
    TypeRef item;
    /// Of a fixed array.
    Word length;
    std::vector<Field> fields;
    std::vector<std::string> enumerators;
    /// The whole slots that it takes in storage, when nothing is packed beside it.
    Word slots = 1;
    /// Of a user-defined value type.
    TypeRef underlying;

    [[nodiscard]] bool is_scalar() const { return kind < Kind::mapping; }
    [[nodiscard]] bool is_number() const { return kind <= Kind::signed_integer; }
    [[nodiscard]] bool is_signed() const { return kind == Kind::signed_integer; }
    [[nodiscard]] bool is_array() const {
        return kind == Kind::fixed_array || kind == Kind::dynamic_array;
    }
    /// The least and the greatest value of a scalar other than `integer`.
    [[nodiscard]] Integer min() const;
    [[nodiscard]] Integer max() const;
    /// How many of these share a slot as the items of an array; 1 if one takes `slots` slots.
    [[nodiscard]] unsigned per_slot() const { return bits == 0 ? 1 : 256 / bits; }
};

TypeRef unbounded_integer();
/// "uint256", "uint", "int8", "bool", "address", "bytes4", "bytes", "string"; null for any other.
TypeRef elementary_type(std::string_view name);
TypeRef mapping_of(TypeRef key, TypeRef value);
/// A dynamic one unless it has a length.
TypeRef array_of(TypeRef item, std::optional<Word> length = std::nullopt);
/// Lays the fields out as Solidity does; only their names and types need be given.
TypeRef struct_of(std::string label, std::vector<Field> fields);
TypeRef enum_of(std::string label, std::vector<std::string> enumerators);

TypeRef type_of(const project::AbiType& type);
/// Of a VariableDeclaration, a type name, or the definition of a struct, enum, contract or
/// user-defined value type.
TypeRef type_of(const project::Node& node);

/// A scalar from its word in the ABI or on the stack: cleans it, and moves a `bytesN` down.
Integer from_abi_word(const Type& type, const Word& word);
/// The reverse, which is also how a mapping's key is hashed.
Word to_abi_word(const Type& type, const Integer& value);

}  // namespace assay::lang
