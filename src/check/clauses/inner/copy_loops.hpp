// The loops by which the compiler copies an array: from calldata, to return data, out of storage.
// Each turn moves some words of the stack by constant strides, and writes the next word of memory.
// So the state after any number of turns can be written down, and one turn from it checks that.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "check/contract/monitor.hpp"

namespace assay::check::inner {

using term::Term;

class CopyLoop {
public:
    /// A path that has begun the loop.
    struct Visit {
        symbolic::Frame general;
        size_t events = 0;
        size_t conditions = 0;
        unsigned version = 0;
    };

    enum class Ending : uint8_t {
        /// The state is a case of the general one.
        closed,
        /// The general state was wrong, so the paths from it must be thrown away.
        revised,
        /// It is no such loop, and the path may go on.
        unrolled,
    };

    /// Its symbols have this name, so no path may begin it twice.
    CopyLoop(symbolic::Theory& theory, std::string name);

    [[nodiscard]] bool is_unrolled() const { return stage_ == Stage::unrolled; }
    /// Replaces the state with the general one, as far as that is known.
    Visit begin(contract::Probe& probe) const;
    Ending end_turn(contract::Probe& probe, const Visit& visit);

private:
    /// What is known of it. With `opaque`, the words that it writes are left arbitrary.
    enum class Stage : uint8_t { nothing, strides, words, opaque, unrolled };

    /// Where the turn wrote its one word, if it did nothing else.
    static std::optional<Term> only_write(contract::Probe& probe, const Visit& visit);
    bool learn_strides(symbolic::Domain& domain, const Visit& visit);
    bool keeps_strides(symbolic::Domain& domain, const Visit& visit, Term written) const;
    Ending revise(Stage next);

    std::string name_;
    Term turns_;
    Stage stage_ = Stage::nothing;
    unsigned version_ = 0;
    std::vector<Term> strides_;
    /// By their places: the arbitrary values of the words that have no stride.
    std::map<size_t, Term> spares_;
    Term start_;
    /// In terms of `turns_`: the word that a turn writes, and the condition under which it runs.
    Term word_;
    Term guard_ = term::one;
};

}  // namespace assay::check::inner
