#include "check/contract/describe.hpp"

#include "base/hex.hpp"

namespace assay::check::contract {
namespace {

using project::StorageType;

struct Part {
    std::string name;
    const StorageType* type = nullptr;
    unsigned offset = 0;
};

class Namer {
public:
    explicit Namer(Subject& subject) : subject_(subject), layout_(subject.contract.storage) {}

    /// What lies in a slot.
    std::vector<Part> at(const Word& slot) {
        std::vector<Part> parts;
        among("", layout_.variables, slot, parts);
        if (!parts.empty() || subject_.theory.hashes.is_unexplained(slot)) return parts;
        term::Store& store = subject_.store;
        const auto derived = subject_.theory.hashes.derive(store.constant(slot));
        if (!derived || derived->input.words.empty()) return parts;
        const std::vector<Term>& words = derived->input.words;
        const Word offset = store.value(derived->offset);
        for (const Part& parent : at(store.value(words.back()))) {
            if (parent.type->encoding == StorageType::Encoding::mapping) {
                inside(parent.name + "[" + describe_word(store.value(words[0])) + "]",
                       parent.type->value, offset, 0, parts);
            } else if (parent.type->encoding == StorageType::Encoding::dynamic_array) {
                in_items(parent.name, parent.type->value, offset, parts);
            }
        }
        return parts;
    }

private:
    void among(const std::string& prefix, std::span<const project::StorageVariable> variables,
               const Word& slot, std::vector<Part>& parts) {
        for (const project::StorageVariable& variable : variables) {
            inside(prefix + variable.name, variable.type, slot - variable.slot, variable.offset,
                   parts);
        }
    }

    void in_items(const std::string& name, const std::string& item, const Word& slot,
                  std::vector<Part>& parts) {
        const StorageType& type = layout_.types.at(item);
        const uint64_t size = type.size_in_bytes.low();
        const uint64_t per_slot = std::max<uint64_t>(1, symbolic::word_size / size);
        for (uint64_t i = 0; i < per_slot; ++i) {
            const Word index = (slot / type.slots() * per_slot) + i;
            inside(name + "[" + to_decimal(index) + "]", item, slot % type.slots(), i * size,
                   parts);
        }
    }

    void inside(const std::string& name, const std::string& type_name, const Word& slot,
                unsigned offset, std::vector<Part>& parts) {
        const StorageType& type = layout_.types.at(type_name);
        if (slot >= type.slots()) return;
        if (!type.members.empty()) return among(name + ".", type.members, slot, parts);
        if (type.encoding == StorageType::Encoding::inplace && !type.value.empty()) {
            return in_items(name, type.value, slot, parts);
        }
        parts.push_back({name, &type, offset});
    }

    Subject& subject_;
    const project::StorageLayout& layout_;
};

}  // namespace

std::string describe_word(const Word& word) {
    constexpr unsigned widest_number = 16;
    return bit_length(word) <= widest_number ? to_decimal(word) : to_hex(word);
}

std::vector<NamedValue> describe_state(Subject& subject, const Scenario::State& state) {
    std::vector<NamedValue> values;
    for (const auto& [slot, word] : state.storage) {
        const std::vector<Part> parts = Namer(subject).at(slot);
        if (parts.empty()) values.push_back({"slot " + to_hex(slot), "bytes32", to_hex(word)});
        for (const auto& [name, type, offset] : parts) {
            const auto bits = static_cast<unsigned>(8 * type->size_in_bytes.low());
            const Word value = (word >> (8 * offset)) & term::low_mask(bits);
            if (value.is_zero()) continue;
            const bool is_array = type->encoding == StorageType::Encoding::dynamic_array;
            const bool is_negative = type->label.starts_with("int") && bit_length(value) == bits;
            const bool is_number =
                is_array || type->label.starts_with("uint") || type->label.starts_with("int");
            values.push_back({is_array ? name + ".length" : name,
                              is_array ? "uint256" : type->label,
                              is_negative ? "-" + to_decimal(-value & term::low_mask(bits))
                              : is_number ? to_decimal(value)
                                          : describe_word(value)});
        }
    }
    if (!state.balance.is_zero() || values.empty()) {
        values.push_back({"address(this).balance", "uint256", to_decimal(state.balance)});
    }
    return values;
}

}  // namespace assay::check::contract
