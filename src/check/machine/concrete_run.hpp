// The concrete EVM under a referee. The fuzzer and the replay of counterexamples are built on it.
#pragma once

#include <memory>

#include "check/machine/referee.hpp"
#include "check/machine/slot_tracer.hpp"
#include "evm/evm.hpp"

namespace assay::check {

class ConcreteRun : public evm::Interceptor {
public:
    using Slots = std::vector<std::pair<Word, Word>>;

    /// All that lasts from one transaction to the next. It belongs to the run that made it.
    struct Snapshot {
        evm::State state;
        evm::BlockEnvironment block;
        evm::TransactionEnvironment transaction;
        CheatState cheats;
    };

    explicit ConcreteRun(const Obligation& obligation);

    /// Runs one of the obligation's calls. Throws symbolic::Stop or InputError.
    evm::Outcome send(size_t step, uint64_t gas = symbolic::ample_gas);

    Snapshot save();
    void restore(const Snapshot& snapshot);

    // The inputs. The bytes need last only until the next is asked for.
    virtual ByteView supply(const Wish& wish) = 0;
    virtual Slots supply_storage(const Address& account) = 0;

protected:
    std::optional<Exit> enter_frame(evm::Machine& machine) override;
    Exit exit_frame(evm::Machine& machine, Exit exit) override;
    void log(evm::Machine& machine, const evm::Log& log) override;

    const Obligation& obligation_;
    evm::State state_;
    evm::Evm evm_;
    symbolic::Theory theory_;
    symbolic::Reasoner reasoner_;
    std::unique_ptr<Host> host_;
    Referee referee_;
    /// Takes effect from the next transaction. May be null.
    evm::Tracer* tracer_ = nullptr;

private:
    SlotTracer slot_tracer_;
};

}  // namespace assay::check
