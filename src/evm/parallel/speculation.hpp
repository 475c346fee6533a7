// A run of a few transactions ahead of their turn. spec/Proofs/Speculation.lean models it.
//
// The printed transaction code runs on a state of its own, which starts empty and guesses each
// account and slot when it is first read. If, when their turn comes, the true state agrees with all
// that the run relied on, then its changes are the ones that running in order would make.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "evm/arena.hpp"
#include "evm/balance.hpp"
#include "evm/evm.hpp"
#include "evm/parallel/crew.hpp"
#include "evm/parallel/drafts.hpp"

namespace assay::evm {

using Transactions = std::span<const Transaction* const>;

/// Where a run takes its guesses from. Other threads change these, but not while the lock is held.
struct Outlook {
    const State* state = nullptr;
    const Drafts* drafts = nullptr;
    SpinLock* lock = nullptr;
    size_t task = 0;
};

class Speculation : private Source {
public:
    /// All that code can learn of an account, but for its balance and its slots.
    struct Identity {
        bool exists = false;
        /// Whether storage alone keeps a contract from being created there.
        bool is_occupied = false;
        uint64_t nonce = 0;
        Hash code_hash;

        bool operator==(const Identity&) const = default;
    };

    struct AccountRead {
        Address address;
        /// Its entry in the true state, if it had one; and in the run's own.
        Index held = no_index;
        Index own = no_index;
        Identity identity;
        Word balance;
    };

    struct SlotRead {
        Address address;
        Index held = no_index;
        Word key;
        Word value;
    };

    using Read = std::variant<AccountRead, SlotRead>;

    enum class Verdict : uint8_t {
        committed,
        /// A run on newer values may do better.
        stale,
        /// Only a direct run can tell what happens.
        unusable,
    };

    Speculation() = default;
    Speculation(const Speculation&) = delete;
    Speculation& operator=(const Speculation&) = delete;

    /// Runs on an EVM that has the block's rules, and that it leaves without a valid state. What is
    /// thrown may come of a wrong guess, so it is dropped.
    void run(Evm& worker, const BlockEnvironment& block, const Outlook& outlook,
             Transactions transactions);

    /// Whether every transaction was valid, and ran to its end.
    [[nodiscard]] bool is_complete() const { return receipts_.size() == transactions_.size(); }

    /// Validates the run against the machine, on which all earlier transactions have taken effect.
    /// Unless that fails, makes its changes and files its receipts.
    Verdict commit(Machine& machine);

    /// In the order in which they were made.
    [[nodiscard]] std::span<const Read> reads() const { return reads_; }
    /// Their indices are those of `written`.
    [[nodiscard]] std::span<const Reliance> reliances() const { return reliances_; }
    [[nodiscard]] const State& written() const { return own_; }

    static Identity identity_of(const State& state, const AccountEntry& entry);

private:
    /// How one of the run's accounts stands to the true one.
    struct Link {
        Index held = no_index;
        /// The true balance less the guess, modulo 2^256.
        Word shift;
    };

    std::optional<Account> account(const Address& address) override;
    Word storage(const Address& address, const Word& key) override;
    void keep_receipt(const Evm& worker, uint64_t blob_gas);

    // These check a read against what the state holds, or else add it to `unheld_`.
    bool agrees(const State& state, const AccountRead& read, size_t position);
    bool agrees(const State& state, const SlotRead& read, size_t position);
    // These ask the state's Source.
    bool confirm(State& state, const AccountRead& read);
    static bool confirm(State& state, const SlotRead& read);

    [[nodiscard]] bool balances_agree() const;
    [[nodiscard]] bool fits_in_block(const Machine& machine) const;
    void apply(Machine& machine) const;

    struct KeptReceipt {
        Receipt receipt;
        uint64_t blob_gas = 0;
    };

    Outlook outlook_;
    Transactions transactions_;
    bool has_thrown_ = false;
    State own_{*this};
    std::vector<Read> reads_;
    std::vector<Reliance> reliances_;
    std::vector<KeptReceipt> receipts_;
    Arena logs_;

    std::vector<Link> links_;
    /// Positions in `reads_`.
    std::vector<size_t> unheld_;
};

}  // namespace assay::evm
