// Makes and changes the values of inputs. The same seed gives the same values on every machine.
#pragma once

#include <random>
#include <span>
#include <unordered_set>
#include <vector>

#include "check/fuzz/feedback.hpp"
#include "check/machine/host.hpp"

namespace assay::check {

/// Changes the bytes, if need be, into a value that the wish allows. False if there is none like
/// them. Nothing else checks the fuzzer's inputs, so a counterexample's truth rests on this.
bool conform(const Wish& wish, Bytes& bytes);

class Mutator {
public:
    explicit Mutator(uint64_t seed);

    uint64_t below(uint64_t limit) { return random_() % limit; }
    bool one_in(uint64_t chances) { return below(chances) == 0; }
    template <class Items>
    const auto& pick(const Items& items) {
        return items[below(items.size())];
    }

    // Values that are worth trying.
    void learn(const Word& word);
    void learn_constants(ByteView code);
    void learn_address(const Address& address);
    /// One of the few accounts that are tried most.
    void learn_actor(const Address& address);

    Word word(const project::AbiType& type);
    /// Mostly one of a few, so that the calls of a sequence meet.
    Word account();
    Word any_of_bits(uint64_t most_bits);

    Bytes make(const Wish& wish);
    /// The result may need `conform`.
    void mutate(const Wish& wish, Bytes& bytes, std::span<const Comparison> comparisons);
    /// Where the bytes hold one side of a comparison, puts the other. False if they hold none.
    bool steer(Bytes& bytes, std::span<const Comparison> comparisons);

private:
    Word number(unsigned bits);
    project::AbiValue value(const project::AbiType& type, unsigned depth);
    Bytes values(std::span<const project::AbiType> types);
    Bytes any_bytes(size_t size);
    Word nudge(const Word& word, unsigned bits);

    std::mt19937_64 random_;
    std::vector<Word> dictionary_;
    std::unordered_set<Word> in_dictionary_;
    std::vector<Word> addresses_;
    std::vector<Word> actors_;
    /// The last numbers made. Calls often need the same amount twice.
    std::array<Word, 8> recent_{};
};

}  // namespace assay::check
