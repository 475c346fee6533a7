// What a loop may change, and one state that stands for its head after any number of turns. Each
// word that changes either moves by the same stride in every turn, or is left arbitrary.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "symbolic/domain.hpp"
#include "term/walk.hpp"

namespace assay::symbolic {

/// Thrown when a loop does something that no state can stand for.
struct CannotClose {};

class Havoc {
public:
    enum class Home : uint8_t { stack, memory, storage, balance };

    struct Cell {
        Home home = Home::stack;
        Term account;
        /// A place in the stack, an offset or a slot.
        Term key;
        /// Its values on entry and in the general state. Without a stride, `now` is a variable.
        Term first;
        Term now;
        std::optional<Term> stride;
    };

    /// The domain is a workbench, whose state every member may replace.
    Havoc(Domain& domain, State entry);

    [[nodiscard]] const State& entry() const { return entry_; }
    [[nodiscard]] std::span<const Cell> cells() const { return cells_; }
    /// How many turns the general state has behind it, modulo 2^256.
    [[nodiscard]] Term turns() const { return turns_; }

    State general();
    /// Takes a state that a turn from the last general one led to. If that is not itself a case of
    /// the general state, this makes the next one wider, and says so.
    bool widen(const State& back);

    /// The values of the general state's variables on entry, and after a turn.
    [[nodiscard]] term::Substitution on_entry() const;
    term::Substitution after(const State& back);

    /// What a term depends on. Only a rigid one is sure to mean the same in every turn.
    enum class Nature : uint8_t { rigid, counted, variable, passing };
    [[nodiscard]] Nature nature_of(Term term) const;

private:
    /// Memory whose contents are left arbitrary.
    struct Region {
        Term start;
        Term end;
    };

    Term read(const Cell& cell);
    void write(const Cell& cell);
    Data any_bytes(Term size);

    void add_cell(Home home, Term account, Term key);
    void add_written(Home home, Term account, const Entries& before, const Entries& after);
    void cover_world(const World& world);
    void cover_memory(const Buffer& memory);
    void cover_patch(const Patch& patch);
    void cover_range(Term start, Term size);
    bool holds_on_entry(Term condition);

    Domain& domain_;
    term::Store& store_;
    State entry_;
    /// Symbols that are newer than these two were made within the loop, or after it.
    Term turns_;
    term::Function newest_function_;

    std::vector<Cell> cells_;
    std::optional<Region> region_;
    bool forgets_return_data_ = false;
    Machine general_;
    bool has_widened_ = false;
};

/// For a loop that began when `turns` was the newest variable, and `newest` the newest function.
Havoc::Nature nature_of(const Theory& theory, Term term, Term turns, term::Function newest,
                        const std::function<bool(Term)>& is_cell);

}  // namespace assay::symbolic
