// One pair that stands for the heads of two loops after any number of turns of both, or for the
// head of one while the other side waits.
//
// Each word that changes either moves by a constant in every turn, or belongs to a group whose
// members all move alike and share one variable. So the two sides go on building the same terms.
#pragma once

#include "check/equiv/stepper.hpp"
#include "symbolic/havoc.hpp"
#include "symbolic/writes.hpp"

namespace assay::check::equiv {

using symbolic::CannotClose;

class Cycle {
public:
    enum class Home : uint8_t { stack, memory, storage };
    /// What a term depends on. Only a rigid one is sure to mean the same in every turn.
    using Nature = symbolic::Havoc::Nature;

    struct Cell {
        size_t side = 0;
        Home home = Home::stack;
        /// A place in the stack, an offset or a slot.
        Term key;
        /// Its values on entry and in the general pair.
        Term first;
        Term now;
        std::optional<Term> stride;
        /// Without a stride: the first cell of its group, whose `now` is a variable.
        size_t leader = 0;

        [[nodiscard]] bool is_free_pointer() const {
            return home == Home::memory && key == term::small(symbolic::free_memory_pointer);
        }
    };

    /// Its members throw CannotClose when the loops do what no pair can stand for.
    Cycle(Stepper& stepper, Pair entry, std::vector<size_t> movers);

    [[nodiscard]] const Pair& entry() const { return entry_; }
    [[nodiscard]] std::span<const Cell> cells() const { return cells_; }
    /// How many turns the general pair has behind it. No gas pays for 2^64 of them.
    [[nodiscard]] Term turns() const { return turns_; }
    [[nodiscard]] bool is_lock_step() const { return movers_.size() == 2; }
    [[nodiscard]] Nature nature_of(Term term) const;
    /// Whether the term reads data at a place that the number of turns gives.
    [[nodiscard]] bool reads_by_count(Term term) const;
    /// Whether the general pair keeps all that one side's loop has done, but for some words.
    [[nodiscard]] bool keeps_memory() const;

    Pair general();
    // These take the pairs that a turn from the last general one leads to. If those are not all
    // cases of it, the first two make the next one wider and say so, and the third throws.
    bool widen(std::span<Pair> backs);
    bool split_groups(std::span<Pair> backs);
    void check_agreement(std::span<Pair> backs);

    /// The values of the general pair's variables on entry, and after a turn.
    [[nodiscard]] term::Substitution on_entry() const;
    term::Substitution after(Pair& back);
    /// The conditions that a pair has met since it left the general one.
    [[nodiscard]] std::span<const Term> conditions_since(const Pair& later) const;
    /// Adds a condition to the general pair that `general` last gave.
    void assume(Pair& general, Term condition);

private:
    using Range = symbolic::Range;
    /// Words that are written one in each turn, and depend only on which turn that is.
    struct Fill {
        Term start;
        Term word;
    };
    /// What a side's loop does to memory, beyond cells.
    struct Heap {
        /// All from here on is left arbitrary.
        std::optional<Term> scratch;
        /// Arrays whose contents are arbitrary, but the same as the other side's in this list.
        std::vector<Range> mirrors;
        std::vector<Fill> fills;
        std::vector<Term> failed_fills;
        bool forgets_return_data = false;
    };

    Term read(Pair& pair, const Cell& cell);
    bool implies(Pair& pair, Term condition);
    [[nodiscard]] bool has_cell(size_t side, Home home, Term key) const;
    void add_cell(Pair& back, size_t side, Home home, Term key);
    bool widen_registers(std::span<Pair> backs);
    bool drop_strides(std::span<Pair> backs);
    void regroup();
    bool split(std::span<Pair> backs, Term Cell::* before);
    void cover_world(Pair& back, size_t side);
    void forget_world(Pair& pair, size_t side);
    [[nodiscard]] std::vector<Term> slots_with_cells() const;

    // In cycle_memory.cpp
    void forget_memory(Pair& pair, size_t side);
    std::vector<Range> writes_of(const Pair& back, size_t side);
    void cover_scratch_words(Pair& back, size_t side);
    void cover_write(std::span<Pair> backs, Pair& back, size_t side, const Range& write);
    bool add_fill(std::span<Pair> backs, size_t side, const Range& write);
    bool add_mirror(Pair& back, size_t side, const Range& write);
    void drop_broken_fills(Pair& back, size_t side);
    void check_mirrors(Pair& pair);
    [[nodiscard]] Term next_of(const Fill& fill) const;

    Stepper& stepper_;
    term::Store& store_;
    Pair entry_;
    std::vector<size_t> movers_;
    std::string name_;
    /// Symbols that are newer than these two were made within the loop, or after it.
    Term turns_;
    term::Function newest_function_;

    std::vector<Cell> cells_;
    std::array<Heap, 2> heaps_;
    bool forgets_storage_ = false;
    bool forgets_transient_ = false;
    bool forgets_accounts_ = false;
    bool has_widened_ = false;

    Pair general_;
    /// Where the first turn leads, by which cells are first grouped.
    std::optional<std::vector<Pair>> first_backs_;
};

/// Conditions on the general pair that hold on entry and may be kept by every turn. `earlier` maps
/// some to a condition that each says of the turn before.
struct Guesses {
    std::vector<Term> invariants;
    std::map<Term, Term> earlier;
};
Guesses guess_invariants(Stepper& stepper, Cycle& cycle, std::span<Pair> backs);
/// What keeps allocation apart from all that was allocated before.
std::vector<Term> usual_invariants(term::Store& store, const Cycle& cycle);

}  // namespace assay::check::equiv
