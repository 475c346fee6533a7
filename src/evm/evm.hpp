// The concrete EVM: the printed specification, run on real values.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "crypto/cpu.hpp"
#include "evm/observers.hpp"
#include "evm/state.hpp"
#include "evm/types.hpp"

namespace assay::evm {

/// How a bare message ended. The output lasts until the next run, and the logs as a receipt's do.
struct Outcome {
    Exit exit = Exit::success;
    uint64_t gas_left = 0;
    ByteView output;
    std::span<const Log> logs;
};

/// How the transactions of one block share threads. The results are the same in each case.
struct Parallelism {
    /// The calling thread is one of them.
    unsigned threads = 2;
    /// For tests: run transactions in an order drawn from this seed, however little that gains.
    std::optional<uint64_t> shuffle;
};

/// How many transactions took effect in each way.
struct ParallelCounts {
    uint64_t at_first_try = 0;
    uint64_t at_second_try = 0;
    uint64_t directly = 0;
};

/// The first invalid transaction of a list.
struct Rejection {
    size_t index = 0;
    Exit reason = Exit::none;
};

class Scheduler;

/// One for each thread. It keeps the code that it has decoded, from one block or state to the next.
///
/// A function that returns an Exit gives `Exit::none`, or the reason why its input is invalid.
/// InputError means that a block hash is missing or that memory is past its limit. After it, or any
/// exception from a Source or an observer, the state is as the last whole transaction left it.
class Evm {
public:
    explicit Evm(crypto::Cpu cpu = crypto::this_cpu(), Decoding decoding = Decoding::when_hot);
    Evm(Evm&&) noexcept;
    Evm& operator=(Evm&&) noexcept;
    ~Evm();

    /// The state that all that follows reads and changes. It stays the caller's.
    void set_state(State& state);
    /// Until this is called, those of the newest fork hold.
    void set_rules(const Rules& rules);
    void set_block_hashes(std::function<std::optional<Hash>(uint64_t number)> hashes);
    // These stay the caller's, and may be null.
    void set_interceptor(Interceptor* interceptor);
    void set_tracer(Tracer* tracer);
    /// Starts threads for `process_transactions`, or ends them. An observer leaves them idle.
    void set_parallelism(const std::optional<Parallelism>& parallelism);
    [[nodiscard]] bool is_parallel() const { return scheduler_ != nullptr; }
    [[nodiscard]] ParallelCounts parallel_counts() const;
    /// Drops all decoded code.
    void clear_cache();

    /// Checks a header against its parent, but for its hashes, roots and Ethash seal.
    Exit validate_header(const Rules& rules, const Rules& parent_rules, const Header& header,
                         const Header& parent);

    /// Starts a block without changing any account, as a state test does.
    void enter_block(const Word& chain_id, const Header& header);
    /// Starts a block, and makes the changes that come before its transactions.
    void begin_block(const Word& chain_id, const Header& header, bool is_dao_block);
    /// Adds a receipt, unless the transaction is invalid: then nothing changes.
    Exit process_transaction(const Transaction& transaction);
    /// The same for each in turn, up to an invalid one; `after_each` may be empty. With threads, it
    /// and the Source are called by any one of them at a time, and `output` is not kept.
    std::optional<Rejection> process_transactions(std::span<const Transaction* const> transactions,
                                                  const std::function<void()>& after_each);
    /// Pays rewards and withdrawals, and collects requests.
    Exit end_block(const Address& deposit_contract, std::span<const Header> ommers,
                   std::span<const Withdrawal> withdrawals);

    // What the block has come to so far.
    [[nodiscard]] std::span<const Receipt> receipts() const;
    [[nodiscard]] uint64_t gas_used() const;
    [[nodiscard]] uint64_t blob_gas_used() const;
    [[nodiscard]] const Requests& requests() const;
    /// What the last transaction returned. It lasts until anything else is run.
    [[nodiscard]] ByteView output() const;

    /// Starts a block that has no header, for bare messages.
    void set_block(const BlockEnvironment& block);
    /// Runs a call or a creation with no fees, checks or receipt, and commits as a transaction
    /// does.
    Outcome run_message(const Message& message, const TransactionEnvironment& transaction);

    /// The domain itself, from evm/machine.hpp.
    Machine& machine() { return *machine_; }

private:
    template <typename Action>
    auto run(Action action);

    std::unique_ptr<Machine> machine_;
    std::unique_ptr<Scheduler> scheduler_;
};

}  // namespace assay::evm
