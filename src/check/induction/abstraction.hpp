// One symbolic state that stands for every state that moves can lead to.
//
// It begins as the start, with arbitrary balances and time. Whatever a move is seen to write
// becomes arbitrary too, until no move writes anything new; all else keeps its value from the
// start. So the addresses by which contracts know each other stay constants.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/induction/slots.hpp"
#include "check/induction/translation.hpp"
#include "check/sequence/outcomes.hpp"
#include "check/sequence/settings.hpp"
#include "symbolic/accounts.hpp"

namespace assay::check {

class Abstraction {
public:
    struct Storage {
        std::shared_ptr<const symbolic::Account> at_start;
        const project::StorageLayout* layout = nullptr;
        /// What its slots hold now.
        term::Function values;
        /// For each pattern, the bits that may have changed since the start.
        std::map<Term, Word> written;
        /// Until a move is seen to make an array longer than any can grow.
        bool has_short_arrays = true;
    };

    Abstraction(Runner& runner, symbolic::State start);
    Abstraction(const Abstraction&) = delete;
    Abstraction& operator=(const Abstraction&) = delete;

    /// It refers to this object, and is out of date once that has widened.
    symbolic::State state();
    [[nodiscard]] const symbolic::State& start() const { return start_; }

    /// What a move has done that no widening can cover, if anything.
    [[nodiscard]] std::optional<std::string> escape_in(const symbolic::State& after) const;
    /// Covers the state that a move has led to. Says whether that took any change.
    bool widen(const symbolic::State& after);
    /// Rules out a push that makes an array 2^64 long, as every proof does.
    void assume_short_arrays(symbolic::State& after);

    Term read(const Storage& storage, symbolic::Reasoner& path, Term slot);
    [[nodiscard]] const std::vector<Storage>& storages() const { return storages_; }
    /// Whose slot a term reads, or null.
    [[nodiscard]] const Storage* storage_read_by(Term term) const;
    [[nodiscard]] bool is_balance(Term term) const;
    [[nodiscard]] bool is_setting(Term term) const;
    /// Whether a variable or an application means something in every state, as no input does.
    [[nodiscard]] bool is_about_state(Term leaf) const;

private:
    friend class Moment;

    Term read_at_start(const Storage& storage, symbolic::Reasoner& path, Term slot);
    void declare_balances(const Word& greatest);
    bool widen_storage(Storage& storage, symbolic::Reasoner& path, const symbolic::Entry& write);
    bool widen_balances(symbolic::Reasoner& path, const symbolic::World& world);
    bool widen_pranks(const symbolic::State& after);
    bool widen_settings(symbolic::Reasoner& path, symbolic::Machine after);

    Runner& runner_;
    symbolic::Theory& theory_;
    term::Store& store_;
    symbolic::State start_;
    std::vector<Storage> storages_;
    term::Function balances_;
    std::array<Term, setting_count> settings_;
    /// The targets that may have left a `startPrank` in force, and whether one may be unused.
    std::vector<Term> prankers_;
    bool may_leave_unused_prank_ = false;
};

/// One state, such as the start or that after a move, in which terms about the abstract state can
/// be asked about.
class Moment {
public:
    Moment(Abstraction& abstraction, const symbolic::State& state);

    /// What a term comes to in this state.
    Term operator()(Term term) { return translation_(term); }
    /// Gives a ghost variable its value here.
    void define(Term variable, Term value) { translation_.define(variable, value); }

    Term read(const Abstraction::Storage& storage, Term slot);
    /// The writes that have led here.
    [[nodiscard]] const symbolic::Entries& writes(const Abstraction::Storage& storage) const;
    symbolic::Reasoner& path() { return accounts_; }
    [[nodiscard]] const symbolic::Path& route() const { return accounts_.state.path; }

private:
    std::optional<Term> translate(Term term, std::span<const Term> operands);

    Abstraction& abstraction_;
    symbolic::Accounts accounts_;
    Translation translation_;
};

}  // namespace assay::check
