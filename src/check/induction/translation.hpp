#pragma once

#include <functional>
#include <optional>
#include <span>
#include <unordered_map>

#include "symbolic/theory.hpp"

namespace assay::check {

using term::Term;

/// Rebuilds terms with other things in place of their variables and applications. Unlike a plain
/// substitution, it computes hashes of constants, and compares hashes through their inputs.
class Translation {
public:
    /// Is shown each variable and application, with its operands already translated.
    using Leaves = std::function<std::optional<Term>(Term, std::span<const Term> operands)>;

    Translation(symbolic::Theory& theory, symbolic::Reasoner& path, Leaves leaves)
        : theory_(theory), path_(path), leaves_(std::move(leaves)) {}

    Term operator()(Term term);
    void define(Term term, Term value) { known_[term] = value; }

private:
    Term rebuild(Term term, std::span<const Term> operands);

    symbolic::Theory& theory_;
    symbolic::Reasoner& path_;
    Leaves leaves_;
    std::unordered_map<Term, Term> known_;
};

}  // namespace assay::check
