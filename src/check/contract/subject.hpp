// The contract that is asked about, and the symbols that stand for its state.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "check/contract/session.hpp"
#include "check/locator.hpp"
#include "check/obligation.hpp"
#include "symbolic/cursor.hpp"

namespace assay::check::contract {

struct Home;

/// What a table holds until it is written. `read` is always given.
struct Contents : symbolic::ArbitraryStorage {
    /// The position from which it holds.
    size_t since = 0;
    /// If there is one, only the slots that may match the patterns are arbitrary.
    std::optional<Table> kept;
    std::vector<Term> patterns;
    /// If there is one, it gives the sums, which are otherwise arbitrary.
    std::function<Limbs(const Family&)> sum;
};

/// What an uninterpreted function says about the contract.
struct Leaf {
    enum class Kind : uint8_t { storage, transient, sum, ghost, code_size };

    Kind kind = Kind::storage;
    /// The position in a run from which it holds.
    size_t since = 0;
    bool is_of_deployment = false;
    // Of a sum, whose arguments take the place of the parameters in the pattern.
    Family family{};
    std::vector<Term> parameters{};
    unsigned limb = 0;
    const Ghost* ghost = nullptr;
};

class Subject {
public:
    Subject(const project::Project& whole, const project::Contract& one, Options chosen);

    const project::Project& project;
    const project::Contract& contract;
    const Options options;
    symbolic::Theory theory;
    term::Store& store = theory.store;
    Locator locator;
    /// Of the work in hand.
    solve::Limits limits;

    /// Why the contract cannot be run at all, if so.
    std::string obstacle;
    generated::Rules rules{};
    std::vector<Endowment> libraries;
    /// Who creates it in a concrete run, and where that puts it.
    Address deployer;
    Address address;
    Term self;
    /// If there is one, the contract is on a chain, whose state takes the place of a deployment.
    const Home* home = nullptr;
    /// Whether its code could write transient storage.
    bool has_transient = false;

    Snapshot start;
    /// Known once the constructor is explored: the code, and what is true of its immutables.
    std::shared_ptr<const symbolic::Code> code;
    std::vector<Term> deployed;
    /// Each immutable that is not constant, by an offset at which the code has it.
    std::map<size_t, Term> immutables;
    std::vector<Term> rigid;
    /// Known once all doors are explored: the patterns of the slots that any of them changes, each
    /// with whether it is transient. Nothing if one may change any slot.
    std::optional<std::vector<std::pair<Term, bool>>> changing;

    /// Fresh storage for a position in a run. Its symbols are the same in every run.
    Contents contents(bool is_transient, size_t since, bool is_of_deployment);
    /// Gives each account without listed code any, and remembers which function tells its size.
    void forget_code(symbolic::World& world, const std::string& name);
    /// Null for any term but an application of a function that has a Leaf.
    [[nodiscard]] const Leaf* leaf_of(Term term) const;
    /// The one function for this Leaf.
    term::Function function_for(const Leaf& leaf, const std::string& name, const Word& greatest);

    [[nodiscard]] symbolic::Settings settings() const;
    /// Asks the solver, for no longer than `budget`.
    solve::Answer ask(std::span<const Term> conditions, solve::Clock::duration budget,
                      const solve::Witness& hint = nullptr);
    /// The place of an instruction of the contract's own, if the sources have one.
    std::optional<SourceLine> line_at(const Door& door, size_t pc);

private:
    using Key =
        std::tuple<Leaf::Kind, size_t, bool, Term, unsigned, unsigned, unsigned, const void*>;

    std::map<Key, term::Function> functions_;
    std::map<term::Function, Leaf> leaves_;
};

/// Takes for granted that indices are small. It serves only to guess, and to steer the search.
class Hopeful final : public symbolic::Reasoner {
public:
    using Reasoner::Reasoner;
    bool implies(Term condition) override { return recall(condition) != term::zero; }
};

/// That all of them hold.
Term conjunction(term::Store& store, std::span<const Term> conditions);

}  // namespace assay::check::contract
