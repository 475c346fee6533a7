// How the transactions of a block are dealt out to threads. No result depends on any of this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "evm/parallel/speculation.hpp"

namespace assay::evm {

/// Transactions in a row, which one thread runs and which commit together.
struct Task {
    size_t first = 0;
    Transactions transactions;
    /// On a wrong guess, code may loop for all its gas. So a task with very much is not guessed at.
    bool is_too_long = false;
};

/// Joins light transactions, and those of one sender, unless each must commit alone.
std::vector<Task> make_tasks(Transactions transactions, bool one_each);

/// Whether threads are likely to gain more than they cost.
bool is_worth_sharing(std::span<const Task> tasks);

}  // namespace assay::evm
