// One contract under audit: its runs, and the means to find roles in them.
//
// A claim is also shown concrete runs, in which every term is a constant. So it keeps no term of a
// symbolic run, but *formulas*: terms about `Session::start()` in which placeholders stand for the
// caller, the value, the arguments and the keys of mappings. `at` evaluates one in any run.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <typeindex>
#include <vector>

#include "check/audit/arguments.hpp"
#include "check/audit/names.hpp"
#include "check/contract/session.hpp"
#include "project/policy.hpp"
#include "term/walk.hpp"

namespace assay::check::properties {

using contract::Claim;
using contract::Door;
using contract::Event;
using contract::Reach;
using contract::Run;
using contract::Scene;
using contract::Snapshot;
using contract::Statement;
using contract::Wide;
using term::Term;

class Survey {
public:
    Survey(const project::Project& whole, const project::Contract& audited,
           project::Bindings bindings, const contract::Options& options);

    const project::Project& project;
    const project::Contract& contract;
    const Effort effort;

    contract::Session session;
    symbolic::Theory& theory;
    term::Store& store;

    /// What assay.toml binds the role to, or null.
    [[nodiscard]] const project::Binding* binding(const std::string& role) const;

    /// What `find` gives for this contract, which is worked out once.
    template <class Found>
    const Found& once(Found (*find)(Survey&)) {
        std::shared_ptr<const void>& known = found_[typeid(Found)];
        if (!known) known = std::make_shared<const Found>(find(*this));
        return *static_cast<const Found*>(known.get());
    }

    // Symbolic runs

    /// Those that succeed, of the doors that may change something; no deployment and no wait.
    const std::vector<const Run*>& actions();
    std::vector<const Run*> actions(const Door& door);
    /// The doors of those.
    std::vector<Door> doors();
    // Whether the condition can be true on the run's path, and whether it must be. Where the solver
    // takes long, the first is true and the second false.
    bool is_possible(const Run& run, Term condition);
    bool is_certain(const Run& run, Term condition) {
        return !is_possible(run, store.is_zero(condition));
    }

    // Placeholders

    const Term caller;
    const Term value;
    /// By its place among `arguments_of` the run's function.
    Term argument(size_t index);
    /// The same as `Scene::any_key`.
    Term key(unsigned level, unsigned bits);
    /// One rigid address, for claims about every account.
    Term any_account();

    // Formulas

    /// Nothing if the term rests on any other input, such as what a call returned. What the run
    /// reads from storage after a call is taken to be about the start too.
    std::optional<Term> formula_of(const Run& run, Term term);
    /// Only the last of that.
    Term rewound(Term term);
    /// As `term::substitute`, but it computes and compares hashes.
    Term with(Term formula, const term::Substitution& replacements);
    /// Fills in the caller, value and arguments of the scene's run.
    Term at(Scene& scene, const Snapshot& moment, Term formula);
    /// That a term of the scene's run is true for every value of a key in it.
    Term for_all(Scene& scene, Term key, Term body);
    /// With a rigid variable for each argument, so that it speaks of all their values at once.
    Term for_any_arguments(Term formula);

    [[nodiscard]] bool contains(Term whole, Term part) const;
    /// The reads of storage in a formula, each of which has its slot as its operand.
    std::vector<Term> reads_in(Term formula);
    /// Whether it has the caller, the value or an argument; with `as_keys`, in a slot too.
    bool has_input(Term formula, bool as_keys = true);
    bool has_time(Term formula);

private:
    bool is_read(Term term);
    bool is_formula(Term term);
    term::Substitution placeholders_for(const Run& run);

    project::Bindings bindings_;

    std::map<std::type_index, std::shared_ptr<const void>> found_;
    std::optional<std::vector<const Run*>> actions_;
    std::optional<std::set<term::Function>> storages_;
    std::optional<Term> any_account_;
    /// The first word of the calldata, for a door that has no arguments of its own.
    Term first_word_;
    std::vector<Term> arguments_;
    std::map<Term, Term> rigid_arguments_;
    std::set<Term> keys_;
};

/// Whether what the run did may last.
inline bool lasts(const Run& run) {
    return run.succeeds() || run.outcome == contract::Outcome::cut;
}

inline bool is_call(const Door& door) {
    return door.kind == Door::Kind::function || door.kind == Door::Kind::fallback;
}

/// Without its parameters, and empty for a door that is no function.
inline std::string name_of(const Door& door) {
    return door.function != nullptr ? door.function->name : "";
}

}  // namespace assay::check::properties
