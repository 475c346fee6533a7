// The names that an expression over a block may use, and how each is numbered.
#pragma once

#include <bit>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "hooks/executed.hpp"
#include "hooks/row.hpp"
#include "lang/scope.hpp"
#include "project/abi.hpp"

namespace assay::hooks {

/// What a custom variable stands for. It is packed into the variable's index.
struct Name {
    // NOLINTNEXTLINE(performance-enum-size): the three fill an index exactly.
    enum class Kind : uint16_t { block, transaction, probe, column };

    Kind kind{};
    /// Which of a probe's results, or a column's type.
    uint16_t part = 0;
    uint32_t position = 0;

    [[nodiscard]] size_t index() const { return std::bit_cast<size_t>(*this); }
    static Name of(const lang::Variable& variable) { return std::bit_cast<Name>(variable.index); }
};

/// The names that every expression has: `tx.*` and `block.*`.
lang::NameScope chain_scope();
void declare_columns(lang::NameScope& scope, std::span<const Column> columns);

// Nothing where it is undefined.
std::optional<project::AbiValue> block_fact(size_t position, const ExecutedBlock& block);
std::optional<project::AbiValue> transaction_fact(size_t position, const ExecutedBlock& block,
                                                  const ExecutedTransaction& transaction);
std::optional<project::AbiValue> value_of(const Cell& cell, ColumnType type);

/// The slot at which an expression looks for `tx.called[account]`.
Word called_slot(const Address& account);

/// What an expression reads.
struct Reads {
    Needs needs;
    bool transaction = false;
    bool row = false;
    std::vector<size_t> probes;

    void add(const lang::Expr& expression);
};

}  // namespace assay::hooks
