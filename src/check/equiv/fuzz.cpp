#include "check/equiv/fuzz.hpp"

#include <random>

#include "generated/opcodes.hpp"

namespace assay::check::equiv {
namespace {

using project::AbiType;
using project::AbiValue;
using Kind = AbiType::Kind;

constexpr uint64_t longest = 2100;
constexpr std::array<uint64_t, 17> usual_lengths{1,  2,  3,  4,   5,   7,   9,   13,  17,
                                                 33, 49, 65, 101, 129, 257, 520, 1030};
constexpr uint64_t first_account = 0xacc0'0000;
/// Each run shows more of the slots that a scenario needs.
constexpr unsigned runs_to_fill = 3;
/// It is a lot of anything, and is still a length that an array may have.
constexpr uint64_t plenty = uint64_t{1} << 60U;

/// With no ABI, a word that could be an offset is taken for that of an array.
std::vector<AbiType> guess_types(ByteView arguments) {
    std::vector<AbiType> types;
    Word end = arguments.size() / symbolic::word_size * symbolic::word_size;
    for (size_t at = 0; at < end; at += symbolic::word_size) {
        const Word word = to_word(arguments.subspan(at, symbolic::word_size));
        const bool is_offset =
            word > at && word < arguments.size() && word.low() % symbolic::word_size == 0;
        if (is_offset) end = std::min(end, word);
        types.push_back(project::parse_type(is_offset ? "uint256[]" : "uint256"));
    }
    return types;
}

/// The choices of one attempt. Its style is the same whatever the length.
class Chooser {
public:
    Chooser(uint64_t seed, uint64_t length)
        : random_(seed), length_(length), items_(below(4)), slots_(below(5)), scalars_(below(4)) {}

    void vary(const AbiType& type, AbiValue& value, bool is_item) {
        if (type.kind == Kind::bytes || type.kind == Kind::string) {
            value.bytes.resize(is_item ? below(40) : length_);
            for (uint8_t& byte : value.bytes) byte = items_ == 0 ? 1 : random_();
        } else if (type.kind == Kind::dynamic_array) {
            const AbiValue model = value.items.empty() ? blank(type.components[0]) : value.items[0];
            value.items.assign(is_item ? below(3) : length_, model);
            for (AbiValue& item : value.items) vary(type.components[0], item, true);
        } else if (!type.components.empty()) {
            for (size_t i = 0; i < value.items.size(); ++i) {
                vary(type.components[type.kind == Kind::tuple ? i : 0], value.items[i], is_item);
            }
        } else if (const Word word = is_item ? item(type, value.word) : scalar(type, value.word);
                   type.admits(word)) {
            value.word = word;
        }
    }

    Word slot(const Word& old) {
        switch (slots_) {
            case 0: return old;
            case 1: return length_;
            case 2: return plenty;
            case 3: return old.is_zero() || old > longest ? old | Word{below(1000)} : Word{length_};
            default: return std::array<Word, 4>{old, length_, plenty, below(1000)}.at(below(4));
        }
    }

private:
    uint64_t below(uint64_t bound) { return random_() % bound; }

    static AbiValue blank(const AbiType& type) {
        AbiValue value;
        if (type.kind == Kind::fixed_array)
            value.items.assign(type.size, blank(type.components[0]));
        if (type.kind != Kind::tuple) return value;
        for (const AbiType& field : type.components) value.items.push_back(blank(field));
        return value;
    }

    Word item(const AbiType& type, const Word& old) {
        const Word first = type.kind == Kind::address ? first_account : 0;
        if (type.kind == Kind::boolean) return below(2);
        switch (items_) {
            case 0: return old;
            case 1: return first + ++count_;
            case 2: return first + 1 + below(200);
            default: return first + random_() % plenty;
        }
    }

    Word scalar(const AbiType& type, const Word& old) {
        if (type.kind == Kind::address || scalars_ == 0) return old;
        if (scalars_ == 1 && below(2) == 0) return (Word{1} << below(256)) - below(2);
        if (old > UINT16_MAX) return old;
        return std::array<Word, 5>{old, 0, 1, length_, below(1000)}.at(below(5));
    }

    std::mt19937_64 random_;
    uint64_t length_;
    uint64_t items_;
    uint64_t slots_;
    uint64_t scalars_;
    uint64_t count_ = 0;
};

}  // namespace

Fuzzer::Fuzzer(const Match& match, Scenario seed)
    : match_(match), seed_(std::move(seed)), lengths_(std::from_range, usual_lengths) {
    if (const auto selector = project::leading_selector(seed_.calldata);
        selector && !seed_.creates) {
        const auto signature = match.signature_of(*selector);
        types_ = signature ? signature->inputs
                           : guess_types(ByteView{seed_.calldata}.subspan(selector_size));
    }
    // A number that only one side has may be where it does something else.
    std::vector<Word> numbers;
    std::ranges::set_symmetric_difference(
        pushed_values(seed_.codes[0]), pushed_values(seed_.codes[1]), std::back_inserter(numbers));
    const auto is_label = [&](const Word& number) {
        return std::ranges::any_of(seed_.codes, [&](const Bytes& code) {
            return number < code.size() && code[number.low()] == generated::op::JUMPDEST;
        });
    };
    for (const Word& number : numbers) {
        if (number < longest && !is_label(number)) lengths_.push_back(number.low() + 2);
    }
    seed_.accounts[seed_.self].balance += plenty;
}

std::optional<Scenario> Fuzzer::run(solve::Clock::time_point until) {
    while (solve::Clock::now() < until) {
        const uint64_t seed =
            ++attempts_ + (uint64_t{match_.options.effort.seed.value_or(0)} << 32U);
        uint64_t length = lengths_[attempts_ % lengths_.size()];
        std::optional<Scenario> found = attempt(seed, length);
        if (!found) continue;
        for (uint64_t step = std::bit_floor(length); step > 0; step /= 2) {
            if (auto shorter = step <= length ? attempt(seed, length - step) : std::nullopt) {
                found = std::move(shorter);
                length -= step;
            }
        }
        return found;
    }
    return std::nullopt;
}

std::optional<Scenario> Fuzzer::attempt(uint64_t seed, uint64_t length) {
    Chooser chooser(seed, length);
    Scenario scenario = seed_;
    if (!types_.empty()) {
        auto values = project::decode(types_, ByteView{seed_.calldata}.subspan(selector_size));
        if (!values) return std::nullopt;
        for (size_t i = 0; i < types_.size(); ++i) chooser.vary(types_[i], (*values)[i], false);
        scenario.calldata.resize(selector_size);
        append(scenario.calldata, project::encode(types_, *values));
    }
    std::set<Word> chosen;
    for (unsigned run = 0; run < runs_to_fill; ++run) {
        ++calls_;
        const auto observations = play(match_, scenario, Patience::little);
        if (!observations) break;
        // A proof takes gas and memory to be ample, and the two to read the same gas.
        const auto minds_gas = [](const Observation& seen) { return seen.minds_gas; };
        if (std::ranges::any_of(*observations, minds_gas)) break;
        if (differ(*observations)) return scenario;
        const Slots before = scenario.storage;
        for (const Observation& seen : *observations) {
            for (const Word& key : seen.slots) {
                Word& value = scenario.storage[key];
                // A larger one is an address, a hash or a packed slot, which the seed may need.
                if (chosen.insert(key).second && value <= UINT16_MAX) value = chooser.slot(value);
            }
        }
        std::erase_if(scenario.storage, [](const auto& slot) { return slot.second.is_zero(); });
        if (scenario.storage == before) break;
    }
    return std::nullopt;
}

}  // namespace assay::check::equiv
