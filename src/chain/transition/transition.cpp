#include "chain/transition/transition.hpp"

#include <fmt/format.h>

#include <fstream>
#include <utility>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "chain/error_phrases.hpp"
#include "chain/senders.hpp"
#include "chain/trie/state_trie.hpp"

namespace assay::chain {
namespace {

class Builder {
public:
    Builder(evm::Evm& evm, evm::State& state, Transition& result, const TransitionOptions& options)
        : evm_(evm),
          state_(state),
          result_(result),
          env_(result.environment),
          options_(options),
          tracer_(options.trace_folder ? &trace_file_ : nullptr, options.trace) {
        if (options.trace_folder || options.counts_opcodes) evm_.set_tracer(&tracer_);
    }
    Builder(const Builder&) = delete;
    Builder& operator=(const Builder&) = delete;
    ~Builder() { evm_.set_tracer(nullptr); }

    void begin() {
        evm_.set_state(state_);
        evm_.set_rules(env_.rules);
        evm_.set_block_hashes([hashes = env_.block_hashes](uint64_t number) {
            return hashes.contains(number) ? std::optional{hashes.at(number)} : std::nullopt;
        });
        const bool is_dao_block = options_.schedule.dao_block == env_.header.number.value;
        evm_.begin_block(*options_.schedule.chain_id, env_.header, is_dao_block);
    }

    /// Returns why the transaction is left out, if it is.
    std::optional<std::string> offer(Transaction transaction) {
        if (recover_senders({&transaction, 1}, env_.rules)) {
            return "invalid transaction v, r, s values";
        }
        const Hash hash = transaction_hash(transaction);
        const TransactionCosts costs = costs_of(evm_, env_.rules, transaction);
        const evm::Exit exit = options_.trace_folder ? process_traced(transaction, hash)
                                                     : evm_.process_transaction(transaction);
        if (exit != evm::Exit::none) {
            const bool is_below_floor = exit == evm::Exit::intrinsic_gas_too_low &&
                                        transaction.gas.value >= costs.intrinsic_gas;
            return std::string(is_below_floor ? below_floor_phrase : error_phrase(exit));
        }
        const Address contract =
            transaction.is_creation ? created_address(evm_, transaction) : Address{};
        result_.included.emplace_back(hash, evm_.receipts().back(), contract, costs.blob_gas);
        if (!env_.rules.receipt_status) result_.receipt_roots.push_back(root_.update(state_));
        result_.block.transactions.push_back(std::move(transaction));
        return std::nullopt;
    }

    void end() {
        // The reward is the caller's choice, so the end of the block must pay none of its own.
        evm::Rules rules = env_.rules;
        rules.block_reward = Natural{options_.reward.value_or(0)};
        rules.proof_of_stake = true;
        evm_.set_rules(rules);
        if (options_.reward) pay_rewards(evm_, env_.ommers);
        result_.block.withdrawals = env_.withdrawals;
        const evm::Exit exit =
            evm_.end_block(options_.schedule.deposit_contract, {}, env_.withdrawals);
        if (exit != evm::Exit::none) result_.fault = error_phrase(exit);
        summarise();
    }

private:
    evm::Exit process_traced(const Transaction& transaction, const Hash& hash) {
        const std::filesystem::path path =
            *options_.trace_folder /
            fmt::format("trace-{}-{}.jsonl", result_.included.size(), to_hex(hash));
        trace_file_.open(path);
        const evm::Exit exit = evm_.process_transaction(transaction);
        trace_file_.close();
        if (trace_file_.fail()) throw InputError(path.string() + ": cannot write");
        if (exit != evm::Exit::none) std::filesystem::remove(path);
        return exit;
    }

    void summarise() {
        std::vector<evm::Log> logs;
        for (const evm::Receipt& receipt : evm_.receipts()) {
            logs.insert(logs.end(), receipt.logs.begin(), receipt.logs.end());
        }
        result_.logs_hash = logs_hash(logs);
        result_.commitments = commitments_of(result_.block, evm_.receipts(), result_.receipt_roots);
        result_.state_root = root_.update(state_);
        result_.gas_used = evm_.gas_used();
        result_.blob_gas_used = evm_.blob_gas_used();
        result_.blob_gas_price = blob_gas_price(evm_, env_.rules, env_.header.excess_blob_gas);
        result_.requests = evm_.requests();
        result_.opcode_counts = tracer_.counts();
    }

    evm::Evm& evm_;
    evm::State& state_;
    Transition& result_;
    const Environment& env_;
    const TransitionOptions& options_;
    RunningRoot root_;
    std::ofstream trace_file_;
    JsonTracer tracer_;
};

}  // namespace

Transition run_transition(evm::Evm& evm, evm::State& state, Environment environment,
                          std::vector<Candidate> candidates, const TransitionOptions& options) {
    Transition result{.environment = std::move(environment)};
    Builder builder(evm, state, result, options);
    builder.begin();
    for (size_t index = 0; index < candidates.size(); ++index) {
        Candidate& candidate = candidates[index];
        const std::optional<std::string> error =
            candidate ? builder.offer(*std::move(candidate)) : candidate.error();
        if (error) result.rejected.emplace_back(index, *error);
    }
    builder.end();
    return result;
}

}  // namespace assay::chain
