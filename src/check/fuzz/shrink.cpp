#include "check/fuzz/shrink.hpp"

#include <algorithm>
#include <set>

namespace assay::check {
namespace {

constexpr size_t word_bytes = symbolic::word_size;
constexpr uint64_t most_calls = 50'000;

template <class Visit>
void for_each_input(Trial& trial, const Visit& visit) {
    for (auto* steps : {&trial.start, &trial.moves}) {
        for (Trial::Step& step : *steps) std::ranges::for_each(step.inputs, visit, &Given::bytes);
    }
    std::ranges::for_each(trial.claim.inputs, visit, &Given::bytes);
}

/// The words count from the end, since a selector may come before them.
std::vector<uint8_t*> words_in(Trial& trial) {
    std::vector<uint8_t*> words;
    for_each_input(trial, [&](Bytes& bytes) {
        for (size_t at = bytes.size() % word_bytes; at < bytes.size(); at += word_bytes) {
            words.push_back(&bytes[at]);
        }
    });
    return words;
}

auto weight_of(Trial& trial) {
    Bytes all;
    for_each_input(trial, [&](const Bytes& bytes) { append(all, bytes); });
    return std::tuple(trial.moves.size(), all.size(), all);
}

class Shrinker {
public:
    Shrinker(TrialRun& run, Trial trial, const solve::Limits& limits)
        : best(std::move(trial)), run_(run), limits_(limits), last_call_(run.calls + most_calls) {}

    void shrink() {
        // This drops the moves that revert, which a replay would stop at.
        run_.run(best, nullptr);
        do {
            has_shrunk_ = false;
            drop_moves();
            lower_values();
            lower_words();
        } while (has_shrunk_);
    }

    Trial best;

private:
    [[nodiscard]] bool is_spent() const { return run_.calls > last_call_ || limits_.reached(); }

    bool attempt(Trial trial) {
        if (run_.run(trial, nullptr) != TrialRun::Ending::fails) return false;
        if (weight_of(trial) >= weight_of(best)) return false;
        best = std::move(trial);
        return has_shrunk_ = true;
    }

    void drop_moves() {
        for (size_t count = std::max<size_t>(best.moves.size() / 2, 1); count > 0; count /= 2) {
            for (size_t first = 0; first + count <= best.moves.size() && !is_spent();) {
                Trial trial = best;
                const auto from = trial.moves.begin() + static_cast<ptrdiff_t>(first);
                trial.moves.erase(from, from + static_cast<ptrdiff_t>(count));
                if (!attempt(std::move(trial))) ++first;
            }
        }
    }

    /// Tries small and round values, and then halves the gap between what passes and what fails.
    template <class Attempt>
    void lower(const Word& value, const Attempt& attempt_with) {
        constexpr unsigned most_halvings = 12;
        Word passing;
        for (Word round; round < value && !is_spent();) {
            if (attempt_with(round)) return;
            passing = round;
            round = round < 3 ? round + 1 : round == 3 ? Word{10} : round * 10;
            if (round < passing || bit_length(round) > 100) break;
        }
        if (bit_length(value) > 64) return;
        Word failing = value;
        for (unsigned i = 0; i < most_halvings && passing + 1 < failing && !is_spent(); ++i) {
            const Word middle = passing + ((failing - passing) >> 1);
            (attempt_with(middle) ? failing : passing) = middle;
        }
    }

    /// An account or an amount that occurs twice may have to change in both places.
    void lower_values() {
        std::multiset<Word> values;
        for (const uint8_t* word : words_in(best)) values.insert(Word::load(word));
        for (auto next = values.begin(); next != values.end(); next = values.upper_bound(*next)) {
            if (values.count(*next) < 2) continue;
            const Word old = *next;
            Trial before = best;
            lower(old, [&](const Word& value) {
                Trial trial = before;
                for (uint8_t* word : words_in(trial)) {
                    if (Word::load(word) == old) value.store(word);
                }
                return attempt(std::move(trial));
            });
        }
    }

    void lower_words() {
        for (size_t i = 0; i < words_in(best).size() && !is_spent(); ++i) {
            lower(Word::load(words_in(best)[i]), [&](const Word& value) {
                Trial trial = best;
                const std::vector<uint8_t*> words = words_in(trial);
                if (i >= words.size()) return false;
                value.store(words[i]);
                return attempt(std::move(trial));
            });
        }
    }

    TrialRun& run_;
    const solve::Limits& limits_;
    uint64_t last_call_;
    bool has_shrunk_ = false;
};

}  // namespace

Trial shrink(TrialRun& run, Trial trial, const solve::Limits& limits) {
    Shrinker shrinker(run, std::move(trial), limits);
    shrinker.shrink();
    return std::move(shrinker.best);
}

}  // namespace assay::check
