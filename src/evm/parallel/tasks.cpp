#include "evm/parallel/tasks.hpp"

#include <algorithm>

namespace assay::evm {
namespace {

// All of these are amounts of gas.
constexpr uint64_t most_guessed_at = uint64_t{1} << 28U;
constexpr uint64_t payment_weight = 20'000;
constexpr uint64_t usual_task_weight = 200'000;
constexpr uint64_t least_shared_weight = 1'000'000;

/// A guess at the work. A payment costs more to commit than to run, whatever its gas limit.
uint64_t weight_of(const Transaction& transaction) {
    if (transaction.data.empty()) return payment_weight;
    return std::min(transaction.gas.value, most_guessed_at);
}

}  // namespace

std::vector<Task> make_tasks(Transactions transactions, bool one_each) {
    std::vector<Task> tasks;
    tasks.reserve(transactions.size());
    uint64_t weight = 0;
    for (size_t i = 0; i < transactions.size(); ++i) {
        const Transaction& transaction = *transactions[i];
        weight += weight_of(transaction);
        if (i == 0 || one_each ||
            (weight > usual_task_weight && transaction.sender != transactions[i - 1]->sender)) {
            tasks.push_back({.first = i});
            weight = weight_of(transaction);
        }
        Task& task = tasks.back();
        task.transactions = transactions.subspan(task.first, i + 1 - task.first);
        task.is_too_long |= transaction.gas.value > most_guessed_at;
    }
    return tasks;
}

bool is_worth_sharing(std::span<const Task> tasks) {
    uint64_t total = 0;
    uint64_t in_calls = 0;
    uint64_t in_largest = 0;
    for (const Task& task : tasks) {
        uint64_t in_task = 0;
        for (const Transaction* transaction : task.transactions) {
            total += weight_of(*transaction);
            if (!transaction->data.empty()) in_task += weight_of(*transaction);
        }
        in_calls += in_task;
        in_largest = std::max(in_largest, in_task);
    }
    return in_calls - in_largest >= std::max(least_shared_weight, total / 4);
}

}  // namespace assay::evm
