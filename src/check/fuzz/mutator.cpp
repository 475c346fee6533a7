#include "check/fuzz/mutator.hpp"

#include <algorithm>

#include "generated/opcodes.hpp"

namespace assay::check {
namespace {

using project::AbiType;
using project::AbiValue;
using Kind = AbiType::Kind;
using term::low_mask;

constexpr size_t word_bytes = symbolic::word_size;
constexpr size_t selector_size = sizeof(project::Selector);
constexpr size_t most_words = 4096;
constexpr size_t most_actors = 10;

bool is_word(const AbiType& type) { return type.components.empty() && !type.is_dynamic(); }
bool is_left_aligned(const AbiType& type) {
    return type.kind == Kind::fixed_bytes || type.kind == Kind::function;
}
unsigned bits_of(const AbiType& type) { return is_left_aligned(type) ? 8 * type.size : type.size; }

Word confine(const AbiType& type, const Word& word) {
    const unsigned spare = 256 - bits_of(type);
    if (is_left_aligned(type)) return word >> spare << spare;
    return type.kind == Kind::signed_integer ? ashr(word << spare, spare) : word << spare >> spare;
}

bool conform_values(std::span<const AbiType> types, Bytes& bytes, size_t first) {
    if (std::ranges::all_of(types, is_word)) {
        if (bytes.size() != first + (types.size() * word_bytes)) return false;
        for (size_t i = 0; i < types.size(); ++i) {
            uint8_t* place = bytes.data() + first + (i * word_bytes);
            confine(types[i], Word::load(place)).store(place);
        }
        return true;
    }
    const auto values = project::decode(types, ByteView{bytes}.subspan(first));
    if (!values) return false;
    bytes.resize(first);
    append(bytes, project::encode(types, *values));
    return true;
}

}  // namespace

bool conform(const Wish& wish, Bytes& bytes) {
    if (wish.kind == Wish::Kind::values) return conform_values(wish.types, bytes, 0);
    if (wish.kind == Wish::Kind::bytes) return std::ssize(bytes) == wish.size;
    const auto selector = project::leading_selector(bytes);
    const project::Function* function =
        selector ? wish.contract->find_function(*selector) : nullptr;
    if (function == nullptr) return true;
    return std::ranges::contains(wish.functions, function) &&
           conform_values(function->inputs, bytes, selector_size);
}

Mutator::Mutator(uint64_t seed)
    : random_(seed), dictionary_{0}, addresses_{0}, actors_{0x10000, 0x20000} {}

void Mutator::learn(const Word& word) {
    if (dictionary_.size() < most_words && in_dictionary_.insert(word).second) {
        dictionary_.push_back(word);
    }
}

void Mutator::learn_address(const Address& address) {
    if (!std::ranges::contains(addresses_, to_word(address)))
        addresses_.push_back(to_word(address));
}

void Mutator::learn_actor(const Address& address) {
    if (actors_.size() < most_actors && !std::ranges::contains(actors_, to_word(address))) {
        actors_.push_back(to_word(address));
    }
}

void Mutator::learn_constants(ByteView code) {
    for (size_t pc = 0; pc < code.size(); ++pc) {
        const size_t size = generated::opcode_table[code[pc]].immediate_size;
        if (size == 0 || pc + size >= code.size()) continue;
        const Word constant = to_word(code.subspan(pc + 1, size));
        const bool is_label =
            constant < code.size() && code[constant.low()] == generated::op::JUMPDEST;
        if (!is_label) learn(constant);
        pc += size;
    }
}

Word Mutator::any_of_bits(uint64_t most_bits) {
    const Word any{random_(), random_(), random_(), random_()};
    return any & low_mask(1 + below(most_bits));
}

Word Mutator::account() {
    if (!one_in(3)) return pick(actors_);
    return (one_in(3) ? pick(dictionary_) : pick(addresses_)) & low_mask(symbolic::address_bits);
}

Word Mutator::number(unsigned bits) {
    switch (below(8)) {
        case 0: return below(4);
        case 1: return below(100);
        case 2: return pick(recent_);
        case 3: return pick(dictionary_) + below(3) - 1;
        case 4: return (Word{1} << (one_in(2) ? bits - below(2) : below(bits))) + below(3) - 2;
        case 5: return any_of_bits(std::min(bits, 80U));
        case 6: return any_of_bits(bits);
        default: return {random_(), random_(), random_(), random_()};
    }
}

Word Mutator::word(const AbiType& type) {
    if (type.kind == Kind::address) return account();
    if (type.kind == Kind::boolean) return below(2);
    if (type.internal_type.starts_with("enum ")) return below(1 + below(8));
    Word made = number(bits_of(type));
    if (type.kind == Kind::signed_integer && one_in(3)) made = -made;
    if (is_left_aligned(type) && !one_in(4)) made <<= 256 - bits_of(type);
    return recent_[below(recent_.size())] = confine(type, made);
}

Bytes Mutator::any_bytes(size_t size) {
    Bytes bytes(size + word_bytes);
    for (size_t at = 0; at < size; at += word_bytes) number(256).store(bytes.data() + at);
    bytes.resize(size);
    return bytes;
}

AbiValue Mutator::value(const AbiType& type, unsigned depth) {
    AbiValue made;
    if (is_word(type)) {
        made.word = word(type);
    } else if (type.kind == Kind::bytes || type.kind == Kind::string) {
        made.bytes = any_bytes(one_in(2) ? below(4) * word_bytes : below(1 + below(140)));
    } else if (type.kind == Kind::tuple) {
        for (const AbiType& field : type.components) made.items.push_back(value(field, depth));
    } else {
        const size_t longest = depth == 0 && one_in(8) ? 40 : 5;
        const size_t count = type.kind == Kind::fixed_array ? type.size : below(longest);
        for (size_t i = 0; i < count; ++i)
            made.items.push_back(value(type.components[0], depth + 1));
    }
    return made;
}

Bytes Mutator::values(std::span<const AbiType> types) {
    if (std::ranges::all_of(types, is_word)) {
        Bytes bytes(types.size() * word_bytes);
        for (size_t i = 0; i < types.size(); ++i) word(types[i]).store(&bytes[i * word_bytes]);
        return bytes;
    }
    std::vector<AbiValue> made;
    made.reserve(types.size());
    for (const AbiType& type : types) made.push_back(value(type, 0));
    return project::encode(types, made);
}

Bytes Mutator::make(const Wish& wish) {
    if (wish.kind == Wish::Kind::values) return values(wish.types);
    if (wish.kind == Wish::Kind::bytes) return any_bytes(wish.size);
    if (wish.functions.empty() && one_in(4)) return {};
    const project::Function* function =
        wish.functions.empty() || one_in(16) ? nullptr : pick(wish.functions);
    // Behind a proxy, the selectors are among the constants of other code.
    const Hash selector = to_hash(function != nullptr ? function->selector : pick(dictionary_));
    Bytes bytes = to_bytes(ByteView{selector}.last(selector_size));
    append(bytes, function != nullptr ? values(function->inputs) : any_bytes(4 * word_bytes));
    return conform(wish, bytes) ? bytes : Bytes{};
}

Word Mutator::nudge(const Word& word, unsigned bits) {
    switch (below(6)) {
        case 0: return word + below(9) - 4;
        case 1: return word ^ (Word{1} << below(std::min(bits, bit_length(word) + 8)));
        case 2: return word ^ (Word{1} << below(bits));
        case 3: return word + any_of_bits(bit_length(word) + 1);
        case 4: return word - any_of_bits(bit_length(word) + 1);
        default: return one_in(2) ? word << 1 : word >> 1;
    }
}

bool Mutator::steer(Bytes& bytes, std::span<const Comparison> comparisons) {
    uint8_t* chosen = nullptr;
    Word other;
    uint64_t matches = 0;
    // The words count from the end, since a selector may come before them.
    for (size_t at = bytes.size() % word_bytes; at < bytes.size(); at += word_bytes) {
        const Word word = Word::load(&bytes[at]);
        for (const auto& [a, b] : comparisons) {
            if ((word != a && word != b) || !one_in(++matches)) continue;
            chosen = &bytes[at];
            other = word == a ? b : a;
        }
    }
    if (chosen != nullptr) (one_in(3) ? other + below(3) - 1 : other).store(chosen);
    return chosen != nullptr;
}

void Mutator::mutate(const Wish& wish, Bytes& bytes, std::span<const Comparison> comparisons) {
    const bool is_flat =
        wish.kind == Wish::Kind::values && std::ranges::all_of(wish.types, is_word);
    const size_t first = wish.kind == Wish::Kind::calldata ? selector_size : 0;
    if (bytes.size() < first + word_bytes || one_in(is_flat ? 16 : 4)) {
        bytes = make(wish);
        return;
    }
    const std::span<uint8_t> words = std::span(bytes).subspan(first);
    if (one_in(4) && steer(bytes, comparisons)) return;
    const size_t index = below(words.size() / word_bytes);
    uint8_t* place = &words[index * word_bytes];
    const AbiType* type = is_flat && index < wish.types.size() ? &wish.types[index] : nullptr;
    if (!comparisons.empty() && one_in(3)) {
        // This closes the gap if the word is part of a sum that is compared.
        const auto& [a, b] = pick(comparisons);
        const Word old = Word::load(place);
        const std::array moved{old + a - b, old + b - a, old ^ a ^ b, a, b};
        (one_in(3) ? pick(moved) + below(3) - 1 : pick(moved)).store(place);
    } else if (one_in(2) && (type == nullptr || type->kind != Kind::address)) {
        const bool is_narrow = type != nullptr && !is_left_aligned(*type);
        nudge(Word::load(place), is_narrow ? bits_of(*type) : 256).store(place);
    } else {
        (type != nullptr ? word(*type) : number(256)).store(place);
    }
}

}  // namespace assay::check
