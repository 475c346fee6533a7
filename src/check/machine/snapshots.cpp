#include "check/machine/snapshots.hpp"

#include <algorithm>

#include "evm/machine.hpp"
#include "symbolic/domain.hpp"

namespace assay::check {
namespace {

struct SymbolicSnapshot final : Snapshot {
    std::shared_ptr<const symbolic::World> world;
    symbolic::BlockEnvironment block;
};

struct ConcreteSnapshot final : Snapshot {
    evm::State state;
    std::vector<evm::World::TransientSlot> transient;
    evm::BlockEnvironment block;
};

/// Lets the domain read an earlier world, until the end of the scope.
class Visit {
public:
    Visit(symbolic::Domain& domain, const Snapshot& snapshot)
        : world_(domain.state.machine.world),
          present_(std::exchange(world_, static_cast<const SymbolicSnapshot&>(snapshot).world)) {}
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { world_ = present_; }

private:
    std::shared_ptr<const symbolic::World>& world_;
    std::shared_ptr<const symbolic::World> present_;
};

symbolic::Account account_in(symbolic::Domain& domain, Term address) {
    const symbolic::Account* listed = domain.find(domain.resolve(address));
    return listed != nullptr ? *listed : symbolic::Account{.address = address};
}

bool is_within(const evm::State& part, const Address& owner, const evm::State& whole,
               const Address& other) {
    bool is_same = true;
    if (const evm::AccountEntry* account = part.account(owner)) {
        part.for_each_slot(*account, [&](const evm::SlotEntry& slot) {
            is_same = is_same && slot.value == whole.storage(other, slot.key);
        });
    }
    return is_same;
}

}  // namespace

std::shared_ptr<const Snapshot> snapshot_of(symbolic::Domain& domain) {
    const auto snapshot = std::make_shared<SymbolicSnapshot>();
    snapshot->world = domain.state.machine.world;
    snapshot->block = domain.get_block();
    return snapshot;
}

std::shared_ptr<const Snapshot> snapshot_of(evm::Machine& machine) {
    const auto snapshot = std::make_shared<ConcreteSnapshot>();
    snapshot->state = machine.state();
    snapshot->transient.assign_range(machine.transient_slots());
    snapshot->block = machine.get_block();
    return snapshot;
}

void restore_to(symbolic::Domain& domain, const Snapshot& snapshot) {
    const auto& earlier = static_cast<const SymbolicSnapshot&>(snapshot);
    domain.state.machine.world = earlier.world;
    domain.edit_block() = earlier.block;
}

// Each difference is written through the journal, so that an open frame can still revert.
void restore_to(evm::Machine& machine, const Snapshot& snapshot) {
    const auto& earlier = static_cast<const ConcreteSnapshot&>(snapshot);
    const evm::State present = machine.state();
    for (const evm::AccountEntry& now : present.accounts()) {
        const evm::AccountEntry* listed = earlier.state.account(now.address);
        const evm::Account then = listed != nullptr ? evm::Account(*listed) : evm::Account{};
        if (now.balance != then.balance) machine.set_balance(now.address, then.balance);
        if (now.nonce != then.nonce) machine.set_nonce(now.address, Natural{then.nonce});
        if (now.code != then.code) machine.set_code(now.address, then.code_bytes());
        present.for_each_slot(now, [&](const evm::SlotEntry& slot) {
            const Word value = earlier.state.storage(now.address, slot.key);
            if (value == slot.value) return;
            machine.set_storage(machine.find_slot(now.address, slot.key), value);
        });
    }
    machine.restore_transient(earlier.transient);
    machine.edit_block() = earlier.block;
}

Term holds_same(symbolic::Domain& domain, term::Store& store, Term account,
                const StorageSnapshot& earlier) {
    const symbolic::Account now = account_in(domain, account);
    symbolic::Account then;
    {
        const Visit visit(domain, *earlier.world);
        then = account_in(domain, earlier.account);
    }
    Term all = term::one;
    if (now.arbitrary != then.arbitrary) {
        // Their unwritten slots are unrelated, so they may agree or not.
        const std::string name =
            "same storage#" + std::to_string(domain.theory.next_frame_serial());
        all = domain.theory.symbols.variable(name, 1);
    }
    for (const symbolic::Account* written : {&now, &std::as_const(then)}) {
        for (const symbolic::Entry& entry : written->storage) {
            const Term value = domain.get_storage({now.address, entry.key});
            const Visit visit(domain, *earlier.world);
            const Term before = domain.get_storage({then.address, entry.key});
            all = store.both(all, domain.theory.hashes.equal(domain, value, before));
        }
    }
    return all;
}

Term holds_same(evm::Machine& machine, term::Store& store, Term account,
                const StorageSnapshot& earlier) {
    const evm::State& then = static_cast<const ConcreteSnapshot&>(*earlier.world).state;
    const Address first = to_address(store.value(earlier.account));
    const Address second = to_address(store.value(account));
    const bool is_same = is_within(then, first, machine.state(), second) &&
                         is_within(machine.state(), second, then, first);
    return is_same ? term::one : term::zero;
}

}  // namespace assay::check
