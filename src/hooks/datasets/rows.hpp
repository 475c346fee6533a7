// Takes the rows of one dataset in one block, and keeps those that meet the condition.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

#include "hooks/condition.hpp"
#include "hooks/datasets/dataset.hpp"
#include "hooks/output/table.hpp"

namespace assay::hooks {

/// A dataset as the user asked for it.
struct Query {
    Query(Dataset chosen, bool is_of_shadow);

    Dataset dataset;
    bool is_shadow;
    /// The dataset's own, between those that say where a row comes from.
    std::vector<Column> columns;
    std::optional<Condition> condition;
    std::vector<Probe> probes;
    bool probes_each_transaction = false;

    [[nodiscard]] std::vector<Field> fields() const;
};

class Rows {
public:
    Rows(const Query& query, const ExecutedBlock& block);

    [[nodiscard]] const Query& query() const { return query_; }

    // Each says whose rows come next, and whether any of them could be kept.
    bool enter(const ExecutedTransaction& transaction) { return enter_moment(&transaction); }
    /// Rows of no transaction, such as rewards.
    bool enter_end() { return enter_moment(nullptr); }
    /// Rows about the whole block, which meets a condition on transactions if any of them does.
    bool enter_block();

    Moment& moment() { return *moment_; }
    /// Makes room for about this many rows.
    void reserve(size_t count);
    void add(std::initializer_list<Cell> cells);

    Table take() { return std::move(table_); }

private:
    bool enter_moment(const ExecutedTransaction* transaction);
    bool meets_condition();

    const Query& query_;
    const ExecutedBlock& block_;
    std::optional<Moment> moment_;
    bool asks_each_transaction_ = false;
    std::vector<Cell> row_;
    Table table_;
};

/// Calls `visit(transaction)` for each that could have a row.
template <typename Visit>
void for_each_transaction(const ExecutedBlock& block, Rows& rows, const Visit& visit) {
    for (const ExecutedTransaction& transaction : block.transactions) {
        if (rows.enter(transaction)) visit(transaction);
    }
}

}  // namespace assay::hooks
