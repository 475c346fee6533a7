#include "lang/type.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "project/abi.hpp"
#include "project/syntax.hpp"

namespace assay::lang {
namespace {

using enum Type::Kind;
using project::Node;

TypeRef make(Type type) { return std::make_shared<const Type>(std::move(type)); }

TypeRef scalar(Type::Kind kind, std::string label, unsigned bits) {
    return make({.kind = kind, .label = std::move(label), .bits = bits});
}

/// The number after the prefix, or zero.
unsigned size_after(std::string_view prefix, std::string_view name) {
    if (!name.starts_with(prefix) || name.substr(prefix.size()).starts_with('0')) return 0;
    return parse_number<unsigned>(name.substr(prefix.size())).value_or(0);
}

/// The number in the last brackets of the compiler's name for an array type.
std::optional<Word> array_length(std::string_view label) {
    const size_t open = label.rfind('[') + 1;
    const std::string_view digits = label.substr(open, label.find(']', open) - open);
    return digits.empty() ? std::nullopt : std::optional(parse_word(digits));
}

class DeclaredTypes {
public:
    TypeRef of(const Node& node) {
        const std::string label(node.name());
        // A struct is spelt out wherever it is used, so a few lines can mean a vast tree.
        if (constexpr size_t most_parts = 100'000; ++parts_ > most_parts)
            throw InputError("its type has more than " + std::to_string(most_parts) + " parts");
        if (node.is("VariableDeclaration") && node.child("typeName") != nullptr) {
            return of(*node.child("typeName"));
        }
        if (node.is("UserDefinedTypeName")) return of(*node.declaration());
        if (node.is("Mapping")) {
            return mapping_of(of(*node.child("keyType")), indirect(*node.child("valueType")));
        }
        if (node.is("ArrayTypeName")) {
            const Node& item = *node.child("baseType");
            const std::optional<Word> length = array_length(node.type());
            return array_of(length ? of(item) : indirect(item), length);
        }
        if (node.is("ContractDefinition")) return scalar(address, label, 160);
        if (node.is("StructDefinition")) return of_struct(node);
        if (node.is("EnumDefinition")) {
            std::vector<std::string> names;
            for (const Node* value : node.children("members")) names.emplace_back(value->name());
            return enum_of(label, std::move(names));
        }
        if (node.is("UserDefinedValueTypeDefinition")) {
            const TypeRef underlying = of(*node.child("underlyingType"));
            Type type = *underlying;
            type.label = label;
            type.underlying = underlying;
            return make(std::move(type));
        }
        if (node.is("FunctionTypeName")) {
            return scalar(opaque, "function", node.text("visibility") == "external" ? 192 : 64);
        }
        if (TypeRef type = elementary_type(label)) return type;
        return scalar(opaque, std::string(node.type()), fixed_point_bits(node.type()));
    }

private:
    static unsigned fixed_point_bits(std::string_view label) {
        if (label.starts_with('u')) label.remove_prefix(1);
        const unsigned bits = size_after("fixed", label.substr(0, label.rfind('x')));
        return bits == 0 ? 256 : bits;
    }

    /// The item of a mapping or dynamic array, whose size does not depend on it. Only through one
    /// can a struct hold itself, so that is where an opaque type ends the repetition.
    TypeRef indirect(const Node& item) {
        constexpr size_t most_repeats = 2;
        const size_t distinct = std::set(open_.begin(), open_.end()).size();
        if (open_.size() - distinct > most_repeats)
            return scalar(opaque, std::string(item.type()), 256);
        return of(item);
    }

    TypeRef of_struct(const Node& node) {
        open_.push_back(&node);
        std::vector<Field> fields;
        for (const Node* member : node.children("members")) {
            fields.push_back({.name = std::string(member->name()), .type = of(*member)});
        }
        open_.pop_back();
        return struct_of(std::string(node.name()), std::move(fields));
    }

    std::vector<const Node*> open_;
    size_t parts_ = 0;
};

}  // namespace

Integer to_integer(const Word& word) {
    Integer number;
    mpz_import(number.get_mpz_t(), word.limbs.size(), -1, sizeof(uint64_t), 0, 0,
               word.limbs.data());
    return number;
}

Word wrap_to_word(const Integer& number) {
    static_assert(sizeof(mp_limb_t) == sizeof(uint64_t));
    const auto limb = [&](mp_size_t index) { return mpz_getlimbn(number.get_mpz_t(), index); };
    const Word magnitude{limb(0), limb(1), limb(2), limb(3)};
    return number < 0 ? -magnitude : magnitude;
}

Integer power_of_two(size_t exponent) { return Integer(1) << exponent; }

Integer Type::min() const { return is_signed() ? Integer(-power_of_two(bits - 1)) : Integer(0); }

Integer Type::max() const {
    if (kind == boolean) return 1;
    if (kind == enumeration) return enumerators.size() - 1;
    return power_of_two(is_signed() ? bits - 1 : bits) - 1;
}

TypeRef unbounded_integer() { return scalar(integer, "integer", 0); }

TypeRef elementary_type(std::string_view name) {
    const std::string label(name);
    if (name == "uint" || name == "int") return elementary_type(label + "256");
    if (name == "bool") return scalar(boolean, label, 8);
    if (name == "address" || name == "address payable") return scalar(address, "address", 160);
    if (name == "bytes" || name == "string") {
        return make({.kind = bytes, .label = label, .item = elementary_type("bytes1")});
    }
    if (const unsigned size = size_after("bytes", name); size >= 1 && size <= 32) {
        return scalar(fixed_bytes, label, 8 * size);
    }
    const bool is_unsigned = name.starts_with('u');
    const unsigned bits = size_after(is_unsigned ? "uint" : "int", name);
    if (bits == 0 || bits > 256 || bits % 8 != 0) return nullptr;
    return scalar(is_unsigned ? unsigned_integer : signed_integer, label, bits);
}

TypeRef mapping_of(TypeRef key, TypeRef value) {
    return make({.kind = mapping,
                 .label = "mapping(" + key->label + " => " + value->label + ")",
                 .key = std::move(key),
                 .item = std::move(value)});
}

TypeRef array_of(TypeRef item, std::optional<Word> length) {
    Type type{.kind = length ? fixed_array : dynamic_array,
              .label = item->label + "[" + (length ? to_decimal(*length) : "") + "]"};
    if (length) {
        const Word per_slot = item->per_slot();
        type.length = *length;
        type.slots = (((*length - 1) / per_slot) + 1) * item->slots;
    }
    type.item = std::move(item);
    return make(std::move(type));
}

TypeRef struct_of(std::string label, std::vector<Field> fields) {
    Word slot;
    unsigned used = 0;
    for (size_t i = 0; i < fields.size(); ++i) {
        const Type& type = *fields[i].type;
        const unsigned size = type.bits == 0 ? 32 : type.bits / 8;
        if (used + size > 32) {
            slot += 1;
            used = 0;
        }
        fields[i].index = i;
        fields[i].slot = slot;
        fields[i].offset = used;
        slot += type.slots - 1;
        used += size;
    }
    return make({.kind = structure,
                 .label = std::move(label),
                 .fields = std::move(fields),
                 .slots = slot + 1});
}

TypeRef enum_of(std::string label, std::vector<std::string> enumerators) {
    return make({.kind = enumeration,
                 .label = std::move(label),
                 .bits = 8,
                 .enumerators = std::move(enumerators)});
}

TypeRef type_of(const project::AbiType& type) {
    using Abi = project::AbiType::Kind;
    switch (type.kind) {
        case Abi::function: return scalar(opaque, "function", 192);
        case Abi::fixed_array: return array_of(type_of(type.components[0]), Word{type.size});
        case Abi::dynamic_array: return array_of(type_of(type.components[0]));
        case Abi::tuple: {
            std::vector<Field> fields;
            fields.reserve(type.components.size());
            for (const project::AbiType& field : type.components) {
                fields.push_back({.name = field.name, .type = type_of(field)});
            }
            return struct_of(type.canonical(), std::move(fields));
        }
        default: return elementary_type(type.canonical());
    }
}

TypeRef type_of(const Node& node) { return DeclaredTypes().of(node); }

Integer from_abi_word(const Type& type, const Word& word) {
    if (type.kind == integer) return to_integer(word);
    const unsigned padding = 256 - type.bits;
    if (type.kind == fixed_bytes) return to_integer(word >> padding);
    const Word high = word << padding;
    if (type.kind == boolean) return high.is_zero() ? 0 : 1;
    if (type.is_signed() && high.is_negative()) return -to_integer(-ashr(high, padding));
    return to_integer(high >> padding);
}

Word to_abi_word(const Type& type, const Integer& value) {
    return wrap_to_word(value) << (type.kind == fixed_bytes ? 256 - type.bits : 0);
}

}  // namespace assay::lang
