#include "tools/drt/choices.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"

namespace assay::drt {
namespace {

/// SplitMix64's finaliser.
uint64_t scramble(uint64_t value) {
    value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27U)) * 0x94d049bb133111eb;
    return value ^ (value >> 31U);
}

}  // namespace

uint64_t Choices::random() { return scramble(state_ += 0x9e3779b97f4a7c15); }

uint64_t Choices::random_below(uint64_t count) {
    return static_cast<uint64_t>((__uint128_t{random()} * count) >> 64U);
}

Word Choices::random_bits(unsigned count) {
    Word bits;
    for (unsigned limb = 0; 64 * limb < count; ++limb) {
        bits.limbs[limb] = random() >> (64 - std::min(64U, count - (64 * limb)));
    }
    return bits;
}

Word Choices::random_between(const Word& low, const Word& high) {
    const Word width = high - low;
    if (width < UINT64_MAX) return low + random_below(width.low() + 1);
    for (;;) {
        const Word offset = random_bits(bit_length(width));
        if (offset <= width) return low + offset;
    }
}

Word Choices::random_landmark(const Word& low, const Word& high, std::span<const Word> hints) {
    const auto any_of = [&](std::span<const Word> numbers) {
        return numbers.empty() ? low : numbers[random_below(numbers.size())];
    };
    const unsigned bits = bit_length(high);
    switch (random_below(8)) {
        case 0: return low;
        case 1: return high;
        case 2: return Word{1} << random_below(bits);
        // Where machine integers end, signed or not.
        case 3:
            return Word{1} << ((8U << random_below(std::bit_width(bits / 8) | 1U)) - random() % 2);
        case 4: return pow(10, random_below((bits * 3 / 10) + 1));
        case 5: return any_of(hints.empty() ? earlier_numbers_ : hints);
        default: return any_of(earlier_numbers_);
    }
}

template <typename Sample>
Word Choices::choose(const Word& low, const Word& high, const Sample& sample) {
    Word value = low;
    if (script_) {
        if (size() < script_->size()) value = std::clamp((*script_)[size()], low, high);
    } else if (low != high) {
        value = sample();
    }
    trace_.values.push_back(value);
    trace_.floors.push_back(low);
    return value;
}

Word Choices::between(const Word& low, const Word& high, std::span<const Word> hints) {
    return earlier_numbers_.emplace_back(choose(low, high, [&] {
        Word value;
        switch (random_below(8)) {
            case 0: return random_between(low, high);
            case 1: value = low + random_below(16); break;
            case 2: value = low + random_bits(1 + random_below(bit_length(high - low))); break;
            case 3:
            case 4: value = random_landmark(low, high, hints) + random_below(5) - 2; break;
            default: value = random_landmark(low, high, hints); break;
        }
        return low <= value && value <= high ? value : random_between(low, high);
    }));
}

Word Choices::uniform(const Word& low, const Word& high) {
    return choose(low, high, [&] { return random_between(low, high); });
}

bool Choices::one_in(uint64_t count) {
    return choose(0, 1, [&] { return random_below(count) == 0 ? 1U : 0U; }) == 1;
}

size_t Choices::weighted(std::initializer_list<unsigned> weights) {
    const auto sample = [&] {
        uint64_t rest = random_below(std::reduce(weights.begin(), weights.end()));
        size_t index = 0;
        for (; rest >= weights.begin()[index]; ++index) rest -= weights.begin()[index];
        return index;
    };
    return choose(0, weights.size() - 1, sample).low();
}

size_t Choices::random_count(const Count& count) {
    // Without a most, lists still pass the lengths at which buffers and length prefixes change.
    constexpr size_t open_room = 300;
    const size_t room = count.most == SIZE_MAX ? open_room : count.most - count.least;
    if (room <= count.usual || count.usual == 0) {
        return count.least + random_below(std::min(room, count.usual) + 1);
    }
    // The longer a list can be, the more seldom it is, which bounds the mean cost.
    if (random_below(8 + (room / count.usual)) != 0) {
        return count.least + random_below(count.usual + 1);
    }
    const size_t top = count.least + room;
    const size_t power = size_t{1} << random_below(std::bit_width(top));
    const size_t landmark = random_below(2) == 0 ? top : power;
    return std::clamp(landmark + random_below(3) - 1, count.least, top);
}

void Choices::repeat(const Count& count, const std::function<void()>& make_item) {
    const size_t wanted = script_ ? 0 : random_count(count);
    // Each item starts with a 1 and the list ends with a 0, so an item can be cut out whole.
    for (size_t made = 0;; ++made) {
        const size_t begin = size();
        const Word goes_on = choose(made < count.least ? 1 : 0, made < count.most ? 1 : 0,
                                    [&] { return made < wanted ? 1U : 0U; });
        if (goes_on.is_zero()) return;
        const size_t index = trace_.parts.size();
        trace_.parts.push_back({.begin = begin, .is_item = true});
        make_item();
        trace_.parts[index].end = size();
    }
}

Sample generate(const Generator& generator, uint64_t seed, uint64_t number) {
    constexpr uint64_t most_attempts = 2000;
    for (uint64_t attempt = 0; attempt < most_attempts; ++attempt) {
        Choices choices(scramble(scramble(scramble(seed) + number) + attempt));
        try {
            std::string input = generator(choices);
            return {std::move(input), choices.take_trace()};
        } catch (const DeadEnd&) {
            continue;
        }
    }
    throw InputError(
        "no valid input turned up in 2000 attempts; check that the schema's limits on lengths, "
        "on properties and on repeats can be met together");
}

}  // namespace assay::drt
