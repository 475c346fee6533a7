// A generator makes an input from a sequence of choices. They are random at first. To shrink an
// input, its choices are edited and played back, so whatever comes out is again something that the
// generator could have made. The fewer and the lower the choices, the simpler the input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "base/word.hpp"

namespace assay::drt {

struct Trace {
    /// The choices that made one part of the input. Parts with one label can replace each other.
    struct Part {
        size_t begin = 0;
        size_t end = 0;
        const void* label = nullptr;
        /// Whether it is an item of a list, which can go.
        bool is_item = false;
    };

    std::vector<Word> values;
    /// The least that each value could have been.
    std::vector<Word> floors;
    /// A part comes before those inside it.
    std::vector<Part> parts;
};

class Choices {
public:
    explicit Choices(uint64_t seed) : state_(seed) {}
    /// A value out of range is moved into it, and past the end every choice is the least.
    explicit Choices(std::span<const Word> script) : script_(script) {}

    /// Favours the bounds, small numbers, powers of two and ten, hints, numbers that were chosen
    /// before, and the neighbours of all these.
    Word between(const Word& low, const Word& high, std::span<const Word> hints = {});
    Word uniform(const Word& low, const Word& high);
    uint64_t below(uint64_t count) { return uniform(0, count - 1).low(); }
    bool one_in(uint64_t count);
    /// An index, as likely as its weight.
    size_t weighted(std::initializer_list<unsigned> weights);

    template <typename Items>
    std::ranges::range_value_t<Items> pick(const Items& items) {
        return std::ranges::begin(items)[below(std::ranges::size(items))];
    }
    template <typename Item>
    Item pick(std::initializer_list<Item> items) {
        return items.begin()[below(items.size())];
    }

    struct Count {
        size_t least = 0;
        size_t most = SIZE_MAX;
        /// How far above the least most counts stay.
        size_t usual = 8;
    };
    void repeat(const Count& count, const std::function<void()>& make_item);

    template <typename Make>
    void part(const void* label, const Make& make) {
        const size_t index = trace_.parts.size();
        trace_.parts.push_back({.begin = size(), .label = label});
        make();
        trace_.parts[index].end = size();
    }

    /// How many choices have been made.
    [[nodiscard]] size_t size() const { return trace_.values.size(); }
    Trace take_trace() { return std::move(trace_); }

private:
    template <typename Sample>
    Word choose(const Word& low, const Word& high, const Sample& sample);

    uint64_t random();
    uint64_t random_below(uint64_t count);
    Word random_bits(unsigned count);
    Word random_between(const Word& low, const Word& high);
    Word random_landmark(const Word& low, const Word& high, std::span<const Word> hints);
    size_t random_count(const Count& count);

    uint64_t state_ = 0;
    std::optional<std::span<const Word>> script_;
    std::vector<Word> earlier_numbers_;
    Trace trace_;
};

/// Thrown by a generator whose choices have led to no valid input.
struct DeadEnd {};

/// Makes one line of JSON, without the line break.
using Generator = std::function<std::string(Choices&)>;

struct Sample {
    std::string input;
    Trace trace;
};

/// The same for the same seed and number. Throws InputError if it finds only dead ends.
Sample generate(const Generator& generator, uint64_t seed, uint64_t number);

}  // namespace assay::drt
