// Where the functions and loops that bear clauses are in one piece of code. A place is given only
// if every run of the function or loop must pass it; anything less is an obstacle.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "check/clauses/inner/frames.hpp"
#include "check/clauses/inner/listing.hpp"
#include "project/project.hpp"

namespace assay::check::inner {

struct Routine {
    const Node* definition = nullptr;
    /// The jumps by which a loop comes back to where the function begins.
    std::set<size_t> turns{};
    /// Found only for a function that has clauses of its own.
    std::set<size_t> exits{};
};

/// Where a loop is about to test its condition. In a `do` loop it is just after, where the stack is
/// known, with the outcome on top.
struct Head {
    const Node* loop = nullptr;
    /// The jumps that begin another turn.
    std::set<size_t> turns{};
    std::vector<Layout> layouts{};

    [[nodiscard]] bool is_after_test() const { return loop->is("DoWhileStatement"); }
};

class Places {
public:
    Places(const project::Project& project, const project::Contract& contract, bool of_creation);

    /// Each gives the obstacle, if there is one. What this code never runs has none.
    std::optional<std::string> add_function(const Node& definition);
    std::optional<std::string> add_loop(const Node& loop);
    void remove_loop(const Node& loop);

    [[nodiscard]] const Node& contract() const { return contract_; }
    /// By the place of their first instruction.
    [[nodiscard]] const std::map<size_t, Routine>& routines() const { return routines_; }
    [[nodiscard]] const std::map<size_t, Head>& heads() const { return heads_; }
    [[nodiscard]] std::set<size_t> watched() const;
    /// Where the compiler's own loops may begin.
    [[nodiscard]] const std::set<size_t>& other_heads() const { return other_heads_; }

private:
    [[nodiscard]] const Instruction* entry_of(const Node& function) const;
    [[nodiscard]] Routine routine_at(const Instruction& entry, const Node& function) const;
    [[nodiscard]] bool may_call(const Instruction& jump, const Node& function) const;
    [[nodiscard]] const Node* loop_of(const Instruction& instruction) const;
    [[nodiscard]] std::optional<Head> head_at(const Jump& back, const Node& loop) const;

    const project::Syntax& syntax_;
    const Node& contract_;
    bool is_via_ir_;
    bool is_optimised_;
    Listing listing_;
    /// The functions and modifiers that this code may run.
    std::set<const Node*> reachable_;
    std::map<size_t, Routine> routines_;
    std::map<size_t, Head> heads_;
    std::set<size_t> other_heads_;
};

/// Whether the build is one from which the optimiser can have erased nothing.
bool is_plain(const project::CompilerSettings& compiler);

}  // namespace assay::check::inner
