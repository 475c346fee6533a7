// The clauses of loops and of internal functions, as claims about the moments within a run.
#pragma once

#include <deque>

#include "check/clauses/inner/cutter.hpp"
#include "check/clauses/stated.hpp"
#include "check/contract/session.hpp"

namespace assay::check::inner {

class InnerClauses {
public:
    /// Both must outlive it.
    InnerClauses(const project::Project& project, const lang::ContractClauses& clauses);

    /// They refer to this object. One whose place the optimiser has erased is marked so.
    std::vector<clauses::Stated> claims();

    /// Has a session watch the places of the claims, and cut loops that have invariants or not.
    void equip(contract::Options& options, bool cuts_loops);
    [[nodiscard]] bool has_loops() const {
        return !creation_.heads().empty() || !runtime_.heads().empty();
    }

    [[nodiscard]] const Places& places_of(const contract::Run& run) const {
        return run.door.kind == contract::Door::Kind::deployment ? creation_ : runtime_;
    }

private:
    void add_loop(const lang::LoopClauses& loop, std::vector<clauses::Stated>& all);
    void add_function(const lang::FunctionClauses& group, std::vector<clauses::Stated>& all);
    /// The condition of a `do` loop; null if it is no expression of clauses.
    const lang::Expr* test_of(const Node& loop);

    const project::Project& project_;
    const lang::ContractClauses& clauses_;
    Places creation_;
    Places runtime_;
    Cutter cutter_;
    std::deque<lang::Expr> tests_;
};

}  // namespace assay::check::inner
