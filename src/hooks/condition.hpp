// The clause language over a block that has run: conditions, and calls of view functions.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "hooks/executed.hpp"
#include "hooks/names.hpp"
#include "hooks/probe.hpp"
#include "hooks/viewer.hpp"
#include "lang/evaluate.hpp"

namespace assay::hooks {

struct ProbeResult {
    Address contract;
    Bytes calldata;
    View view;
    /// If it succeeded on state that is known, and returned what its probe says.
    std::optional<std::vector<project::AbiValue>> values;
};

/// The time just after a transaction or, without one, after the block. `old` is just before it.
class Moment final : public lang::Environment {
public:
    /// All of these must outlive it. The probes are those that the condition was read with.
    Moment(const ExecutedBlock& block, const ExecutedTransaction* transaction,
           std::span<const Probe> probes = {})
        : block_(block), transaction_(transaction), probes_(probes) {}

    [[nodiscard]] const ExecutedTransaction* transaction() const { return transaction_; }
    void set_row(std::span<const Cell> row) { row_ = row; }

    /// Nothing if its contract or an argument is undefined here. Each is made only once.
    const std::optional<ProbeResult>& call(size_t probe, bool is_old = false);

    std::optional<project::AbiValue> value(const lang::Variable& variable, bool is_old) override;
    Word load(lang::Location location, const Word& slot, bool is_old) override;
    Word balance(const Address& account, bool is_old) override;
    Word code_size(const Address& account, bool is_old) override;

private:
    template <typename Use>
    auto with_state(bool is_old, const Use& use) const;
    std::optional<ProbeResult> make_call(const Probe& probe, bool is_old);

    const ExecutedBlock& block_;
    const ExecutedTransaction* transaction_;
    std::span<const Probe> probes_;
    std::span<const Cell> row_;
    std::map<std::pair<size_t, bool>, std::optional<ProbeResult>> results_;
    /// The slots of `tx.called` that are true.
    std::optional<std::set<Word>> called_;
};

class Condition {
public:
    /// It may also name these probes and columns. Throws InputError.
    explicit Condition(std::string_view text, std::span<const Probe> probes = {},
                       std::span<const Column> columns = {}, const std::string& origin = "--where");

    [[nodiscard]] const Reads& reads() const { return reads_; }

    /// False where it is undefined, as on a null cell. Throws chain::UnknownState, and never
    /// guesses, if it reads state that the source does not have.
    [[nodiscard]] bool holds(Moment& moment) const;

private:
    lang::Expr expression_;
    Reads reads_;
};

}  // namespace assay::hooks
