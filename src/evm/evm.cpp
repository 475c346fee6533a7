#include "evm/evm.hpp"

#include <stdexcept>
#include <utility>

#include "evm/machine.hpp"
#include "evm/parallel/scheduler.hpp"
#include "generated/block.hpp"
#include "generated/header.hpp"
#include "generated/transaction.hpp"

namespace assay::evm {

Evm::Evm(crypto::Cpu cpu, Decoding decoding) : machine_(std::make_unique<Machine>(cpu, decoding)) {}
Evm::Evm(Evm&&) noexcept = default;
Evm& Evm::operator=(Evm&&) noexcept = default;
Evm::~Evm() = default;

void Evm::set_state(State& state) { machine_->set_state(state); }
void Evm::set_rules(const Rules& rules) { machine_->set_rules(rules); }
void Evm::set_block_hashes(BlockHashes hashes) { machine_->block_hashes_ = std::move(hashes); }
void Evm::set_interceptor(Interceptor* interceptor) { machine_->interceptor_ = interceptor; }
void Evm::set_tracer(Tracer* tracer) { machine_->tracer_ = tracer; }

void Evm::set_parallelism(const std::optional<Parallelism>& parallelism) {
    scheduler_ = parallelism ? std::make_unique<Scheduler>(*parallelism) : nullptr;
}

ParallelCounts Evm::parallel_counts() const {
    return scheduler_ ? scheduler_->counts() : ParallelCounts{};
}

void Evm::clear_cache() {
    machine_->programs_.clear();
    if (scheduler_) scheduler_->clear_caches();
}

template <typename Action>
auto Evm::run(Action action) {
    Machine& machine = *machine_;
    // The caller may have assigned to the state since the last run.
    machine.forget_last_account();
    machine.scratch_.clear();
    machine.programs_.trim();
    try {
        return action(machine);
    } catch (...) {
        machine.abandon();
        throw;
    }
}

Exit Evm::validate_header(const Rules& rules, const Rules& parent_rules, const Header& header,
                          const Header& parent) {
    return generated::validate_header(*machine_, rules, parent_rules, header, parent);
}

void Evm::enter_block(const Word& chain_id, const Header& header) {
    generated::enter_block(*machine_, chain_id, header);
}

void Evm::begin_block(const Word& chain_id, const Header& header, bool is_dao_block) {
    run([&](Machine& machine) { generated::begin_block(machine, chain_id, header, is_dao_block); });
}

Exit Evm::process_transaction(const Transaction& transaction) {
    return run(
        [&](Machine& machine) { return generated::process_transaction(machine, transaction); });
}

std::optional<Rejection> Evm::process_transactions(std::span<const Transaction* const> transactions,
                                                   const std::function<void()>& after_each) {
    const bool is_observed = machine_->tracer_ != nullptr || machine_->interceptor_ != nullptr;
    if (scheduler_ && !is_observed) return scheduler_->run(*this, transactions, after_each);
    return run_in_order(*this, transactions, after_each);
}

Exit Evm::end_block(const Address& deposit_contract, std::span<const Header> ommers,
                    std::span<const Withdrawal> withdrawals) {
    return run([&](Machine& machine) {
        return generated::end_block(machine, deposit_contract, ommers, withdrawals);
    });
}

std::span<const Receipt> Evm::receipts() const { return machine_->receipts_; }
uint64_t Evm::gas_used() const { return machine_->gas_used_.value; }
uint64_t Evm::blob_gas_used() const { return machine_->blob_gas_used_.value; }
const Requests& Evm::requests() const { return machine_->requests_; }

ByteView Evm::output() const {
    const Frame* outermost = machine_->frames_.front().child;
    return outermost != nullptr ? outermost->output : ByteView{};
}

void Evm::set_block(const BlockEnvironment& block) { machine_->set_block(block); }

Outcome Evm::run_message(const Message& message, const TransactionEnvironment& transaction) {
    return run([&](Machine& machine) {
        machine.set_transaction(transaction);
        machine.open_frame(message);
        const Exit exit = machine.run_frames();
        const Outcome outcome{exit, machine.gas_left().value, machine.get_output(),
                              machine.keep_logs()};
        machine.close_frame();
        generated::sweep_and_commit(machine);
        return outcome;
    });
}

}  // namespace assay::evm
