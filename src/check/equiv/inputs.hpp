// The symbols that both sides start from, and questions about them.
#pragma once

#include <map>
#include <set>

#include "check/equiv/match.hpp"
#include "symbolic/domain.hpp"

namespace assay::check::equiv {

using symbolic::Data;
using symbolic::Machine;
using symbolic::Path;
using term::Term;

/// The newest, since it has every instruction and precompile.
generated::Rules rules_of_comparison();

inline constexpr unsigned selector_size = 4;
/// An address above this is no precompile's, and never will be.
inline constexpr uint64_t last_reserved_address = UINT32_MAX;

/// Where the ether of `msg.value` is. A DELEGATECALL repeats the number, and moves no ether.
enum class Ether : uint8_t { has_arrived, may_be_spent };

/// What a proof has met that bears on calls which re-enter.
struct Reentry {
    /// One answer has served both sides, from a callee that may have re-entered.
    bool is_shared = false;
    /// One such callee ran under DELEGATECALL.
    bool is_delegated = false;
    bool has_used_balance = false;
    /// On some path only one side would fail, were the call static.
    bool may_differ_if_static = false;
};

class Inputs {
public:
    explicit Inputs(const Match& compared, Ether ether = Ether::has_arrived);

    /// A prefix that no other symbol has.
    std::string fresh_name() { return "#" + std::to_string(++names_); }
    /// Any bytes, which are the same for one name and equal keys.
    Data tape(const std::string& name, std::vector<Term> keys = {});
    [[nodiscard]] bool is_tape_word(Term term) const;
    /// The selector, and then any bytes. What ties the two together is added to the path.
    Data calldata(const std::string& name, Term selector, Path& path);

    /// A call of a side that is about to run its first instruction.
    [[nodiscard]] Machine start(size_t side, const Data& data) const;
    /// Gives the contract storage that is arbitrary afresh.
    void forget_storage(symbolic::Account& account, const std::string& name);
    /// Whether the term is what a slot held before the contract wrote it.
    [[nodiscard]] bool is_stored_value(Term term) const;

    /// Asks the solver, and ties overlapping words of a tape together where its model needs that.
    /// What it adds to the conditions keeps every further model of them true to the tapes.
    solve::Answer solve(std::vector<Term>& conditions, const solve::Witness& hint,
                        const solve::Limits& limits);

    const Match& match;
    symbolic::Theory theory;
    term::Store& store;

    Term self;
    Term sender;
    Term value;
    /// Immutables and libraries, by name.
    std::map<std::string, Term> blanks;
    /// With `Options::create`, they follow the code.
    Data arguments;
    std::array<std::shared_ptr<const symbolic::Code>, 2> codes;
    /// Between transactions but for the world, where the value has arrived.
    Machine machine;
    /// What holds of all these.
    Path facts;
    /// What a proof rests on, beyond the usual.
    std::set<std::string> assumptions;
    Reentry reentry;

private:
    Term variable(const std::string& name, unsigned bits = 256);
    Term blank(const std::string& name);
    void load_code(size_t side);
    void make_world(Ether ether);
    Term is_declared_length(symbolic::Theory& terms, Term slot);
    /// A condition that is easy and makes the word true to its tape, and the weakest that does.
    std::pair<Term, Term> conditions_on(Term tape_word);

    std::array<Term, 9> blob_hashes_;
    /// For each tape, where its bytes end, given its keys.
    std::map<term::Function, std::function<Term(std::span<const Term>)>> tapes_;
    std::set<term::Function> storages_;
    unsigned names_ = 0;
};

}  // namespace assay::check::equiv
