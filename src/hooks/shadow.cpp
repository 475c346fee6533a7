#include "hooks/shadow.hpp"

#include <algorithm>

#include "evm/machine.hpp"

namespace assay::hooks {
namespace {

/// Records for as long as it lives.
class Lender final : public Recorder {
public:
    Lender(evm::Evm& evm, uint64_t loan) : evm_(evm), loan_(Natural{loan}) {
        evm_.set_interceptor(this);
    }
    Lender(const Lender&) = delete;
    Lender& operator=(const Lender&) = delete;
    ~Lender() override { evm_.set_interceptor(nullptr); }

    std::optional<evm::Exit> enter_frame(evm::Machine& machine) override {
        if (is_outermost(machine)) {
            machine.edit_message().gas += loan_;
            machine.return_gas(loan_);
        }
        return Recorder::enter_frame(machine);
    }

    evm::Exit report_frame(evm::Machine& machine, evm::Exit exit) override {
        Recorder::report_frame(machine, exit);
        if (is_outermost(machine)) machine.charge(std::min(loan_, machine.gas_left()));
        return exit;
    }

private:
    static bool is_outermost(const evm::Machine& machine) {
        return machine.get_message().depth.value == 0;
    }

    evm::Evm& evm_;
    Natural loan_;
};

}  // namespace

std::optional<evm::Account> OverriddenState::account(const Address& address) {
    std::optional<evm::Account> account = real_.account(address);
    const auto changed = overrides_.find(address);
    if (changed == overrides_.end()) return account;
    if (!account) account.emplace();
    account->code = changed->second;
    return account;
}

Rehearsal rehearse(evm::Evm& evm, evm::Source& before, const evm::Transaction& transaction,
                   uint64_t extra_gas) {
    Rehearsal rehearsal{.history = chain::StateHistory(before)};
    evm::State state(before);
    evm.set_state(state);
    Lender recorder(evm, extra_gas);
    rehearsal.rejection = evm.process_transaction(transaction);
    if (rehearsal.rejection == evm::Exit::none) rehearsal.receipt = evm.receipts().back();
    rehearsal.trace = recorder.take();
    rehearsal.history.record(state);
    return rehearsal;
}

}  // namespace assay::hooks
