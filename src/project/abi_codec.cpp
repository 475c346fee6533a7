#include <cassert>

#include "project/abi.hpp"

namespace assay::project {
namespace {

using enum AbiType::Kind;

// A tuple and an array are both sequences: `types` has one entry for each field, or one for all.
const AbiType& type_at(std::span<const AbiType> types, size_t index) {
    return types[types.size() == 1 ? 0 : index];
}

void encode_value(const AbiType& type, const AbiValue& value, Bytes& out);

void encode_sequence(std::span<const AbiType> types, std::span<const AbiValue> values, Bytes& out) {
    size_t heads = 0;
    for (size_t i = 0; i < values.size(); ++i) heads += type_at(types, i).head_size();
    Bytes tails;
    for (size_t i = 0; i < values.size(); ++i) {
        const AbiType& type = type_at(types, i);
        if (type.is_dynamic()) append(out, to_hash(Word{heads + tails.size()}));
        encode_value(type, values[i], type.is_dynamic() ? tails : out);
    }
    append(out, tails);
}

void encode_value(const AbiType& type, const AbiValue& value, Bytes& out) {
    switch (type.kind) {
        case bytes:
        case string:
            append(out, to_hash(Word{value.bytes.size()}));
            append(out, value.bytes);
            out.resize((out.size() + 31) / 32 * 32);
            break;
        case dynamic_array: append(out, to_hash(Word{value.items.size()})); [[fallthrough]];
        case fixed_array:
        case tuple: encode_sequence(type.components, value.items, out); break;
        default: append(out, to_hash(value.word));
    }
}

class Decoder {
public:
    explicit Decoder(size_t size) : budget_(size + (size_t{1} << 22U)) {}

    bool sequence(std::span<const AbiType> types, size_t count, ByteView data,
                  std::vector<AbiValue>& out) {
        ByteView head = data;
        for (size_t i = 0; i < count; ++i) {
            const AbiType& type = type_at(types, i);
            if (head.size() < type.head_size() || !spend(32)) return false;
            ByteView body = head;
            if (type.is_dynamic()) {
                const auto offset = number(head, data.size());
                if (!offset) return false;
                body = data.subspan(*offset);
            }
            if (!value(type, body, out.emplace_back())) return false;
            head = head.subspan(type.head_size());
        }
        return true;
    }

private:
    static std::optional<size_t> number(ByteView data, size_t limit) {
        if (data.size() < 32) return std::nullopt;
        const Word word = to_word(data.first(32));
        return word <= limit ? std::optional{word.low()} : std::nullopt;
    }

    bool value(const AbiType& type, ByteView data, AbiValue& out) {
        if (type.kind == fixed_array || type.kind == tuple) {
            const size_t count = type.kind == tuple ? type.components.size() : type.size;
            return sequence(type.components, count, data, out.items);
        }
        if (!type.is_dynamic()) {
            out.word = to_word(data.first(32));
            return type.admits(out.word);
        }
        // An array's items may take no bytes, and each is checked as it is read.
        const auto length = number(data, type.kind == dynamic_array ? budget_ : data.size() - 32);
        if (!length) return false;
        data = data.subspan(32);
        if (type.kind == dynamic_array) return sequence(type.components, *length, data, out.items);
        out.bytes = to_bytes(data.first(*length));
        return spend(*length);
    }

    bool spend(size_t size) {
        if (size > budget_) return false;
        budget_ -= size;
        return true;
    }

    /// Offsets may all point at the same bytes, so short data can decode to a vast value.
    size_t budget_;
};

}  // namespace

Bytes encode(std::span<const AbiType> types, std::span<const AbiValue> values) {
    assert(types.size() == values.size());
    Bytes out;
    encode_sequence(types, values, out);
    return out;
}

Bytes encode_call(const Signature& signature, std::span<const AbiValue> arguments) {
    const Hash padded = to_hash(Word{signature.selector});
    Bytes out = to_bytes(ByteView{padded}.last(sizeof(Selector)));
    append(out, encode(signature.inputs, arguments));
    return out;
}

std::optional<std::vector<AbiValue>> decode(std::span<const AbiType> types, ByteView data) {
    std::vector<AbiValue> values;
    if (!Decoder(data.size()).sequence(types, types.size(), data, values)) return std::nullopt;
    return values;
}

std::optional<std::vector<AbiValue>> decode_call(const Signature& signature, ByteView data) {
    if (leading_selector(data) != signature.selector) return std::nullopt;
    return decode(signature.inputs, data.subspan(sizeof(Selector)));
}

}  // namespace assay::project
