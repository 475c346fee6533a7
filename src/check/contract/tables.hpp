// Reading storage, and sums over the entries of a mapping.
//
// The sum beneath a table's writes is two arbitrary words, which no entries together exceed. Each
// write then adds what it stores and takes away what it replaces.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "check/contract/subject.hpp"

namespace assay::check::contract {

class Tables {
public:
    Tables(Subject& subject, symbolic::Reasoner& path, Arithmetic& integers)
        : subject_(subject), store_(subject.store), path_(path), integers_(integers) {}

    Term read(const Table& table, Term slot);
    Wide sum(const Table& table, const Family& family);

    /// Whether the slot may be an instance of any of the patterns.
    bool may_match(std::span<const Term> patterns, Term slot);
    /// What an application of a `sum` Leaf's function adds up.
    Family family_of(const Leaf& leaf, std::span<const Term> arguments);
    /// That the entries among `reads`, which are applications, are together at most that sum.
    Term bound_by(Term sum, std::span<const Term> reads);

private:
    Term read_before(const Table& table, size_t writes, Term slot);
    Wide sum_beneath(const Contents* contents, const Family& family);
    Limbs arbitrary_sum(Leaf leaf, Term pattern);
    /// The condition under which a slot is an entry, if there is one.
    std::optional<Term> match(Term pattern, Term slot);
    [[nodiscard]] bool has_any_key(Term term) const;
    Term skeleton_of(Term pattern, Leaf& leaf, std::vector<Term>& arguments, unsigned& keys,
                     bool is_whole_key);

    Subject& subject_;
    term::Store& store_;
    symbolic::Reasoner& path_;
    Arithmetic& integers_;
};

/// Contents that are `kept`, but for the slots that may match the patterns.
std::shared_ptr<const Contents> partly(Subject& subject, Contents fresh, Table kept,
                                       std::vector<Term> patterns);

}  // namespace assay::check::contract
