#include "chain/rpc/discovery.hpp"

#include "chain/execute.hpp"

namespace assay::chain {
namespace {

/// A chain of reads that each depend on the last takes a trial for each. After this many, waiting
/// for each read costs less than running the block again.
constexpr unsigned most_trials = 48;
/// A transaction that has gone this far on guesses is probably fetching what it will never read.
constexpr size_t most_guesses = 256;

class Guesses final : public evm::Source {
public:
    struct TooMany {};

    explicit Guesses(SlowState& state) : state_(state) {}

    std::optional<evm::Account> account(const Address& address) override {
        if (state_.is_at_hand(address, nullptr)) return state_.account(address);
        guess(address);
        return std::nullopt;
    }

    Word storage(const Address& address, const Word& key) override {
        if (state_.is_at_hand(address, &key)) return state_.storage(address, key);
        guess(address).insert(key);
        return 0;
    }

    Places missing;
    /// How many more may be made before TooMany is thrown.
    size_t allowance = SIZE_MAX;

private:
    std::set<Word>& guess(const Address& address) {
        if (allowance-- == 0) throw TooMany{};
        return missing[address];
    }

    SlowState& state_;
};

/// Goes on past whatever goes wrong, since a guess may be the cause.
void run_trial(evm::Evm& evm, const Block& block, const Schedule& schedule, Guesses& guesses) {
    const auto step = [&](size_t allowance, const auto& run) {
        guesses.allowance = allowance;
        try {
            run();
        } catch (const SourceError&) {
            throw;
        } catch (const InputError&) {
            return;
        } catch (const Guesses::TooMany&) {
            return;
        }
    };
    step(SIZE_MAX, [&] { begin_block(evm, block, schedule); });
    for (const Transaction& transaction : block.transactions) {
        step(most_guesses, [&] { evm.process_transaction(transaction); });
    }
    step(SIZE_MAX, [&] { static_cast<void>(end_block(evm, block, schedule)); });
}

/// What the block plainly reads, which spares two trials.
Places named_places(const Block& block) {
    Places places{{block.header.coinbase, {}}};
    for (const Transaction& transaction : block.transactions) {
        places[transaction.sender];
        if (!transaction.is_creation) places[transaction.to];
    }
    return places;
}

}  // namespace

evm::State discover_reads(evm::Evm& evm, const Block& block, const Schedule& schedule,
                          SlowState& state) {
    Places missing = named_places(block);
    for (unsigned trial = 0; !missing.empty() && trial < most_trials; ++trial) {
        state.prefetch(missing);
        Guesses guesses(state);
        evm::State guessed(guesses);
        evm.set_state(guessed);
        run_trial(evm, block, schedule, guesses);
        if (guesses.missing.empty()) return guessed;
        missing = std::move(guesses.missing);
    }
    Guesses none(state);
    evm::State executed(state);
    evm.set_state(executed);
    run_trial(evm, block, schedule, none);
    return executed;
}

}  // namespace assay::chain
