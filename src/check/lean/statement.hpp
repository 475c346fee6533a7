// States in Lean that some conditions cannot all hold, in the words of spec/Term/Meaning.lean.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "term/store.hpp"

namespace assay::check::lean {

struct Statement {
    /// "(a b : Word) (keccak : Word → Word)"
    std::string binders;
    /// Indented lines: the `let`s, the hypotheses and the conclusion.
    std::string body;
    /// A name for each `let` and hypothesis, in order.
    std::vector<std::string> introductions;

    /// The whole, as a closed proposition.
    [[nodiscard]] std::string proposition() const;
};

/// The text depends on the shapes of the terms and the names of their symbols, and not on the order
/// in which they were made or are listed. Nothing if it would be too large for anyone to read.
std::optional<Statement> state(const term::Store& store, std::span<const term::Term> conditions);

}  // namespace assay::check::lean
