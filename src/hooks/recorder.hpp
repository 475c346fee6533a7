// The calls and logs of a transaction, recorded at the edges of its frames, so that its code still
// runs at full speed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "evm/arena.hpp"
#include "evm/observers.hpp"

namespace assay::hooks {

/// Those that it shares with evm::CallKind are in the same order.
enum class Action : uint8_t {
    call,
    call_code,
    delegate_call,
    static_call,
    create,
    create2,
    self_destruct,
};

struct Call {
    Action action = Action::call;
    /// Zero for the outermost, which is also its own parent.
    unsigned depth = 0;
    size_t parent = 0;
    /// How many calls its parent had made before, and how many it made itself.
    unsigned position = 0;
    unsigned subcalls = 0;
    /// The account that made it, under DELEGATECALL too.
    Address from;
    /// The account whose code ran, the new account, or the heir. Zero for a creation that failed
    /// before it had an address.
    Address to;
    Word value;
    /// The outermost call's leave out the intrinsic cost and the refund.
    uint64_t gas = 0;
    uint64_t gas_used = 0;
    ByteView input;
    ByteView output;
    /// Of two faults in one basic block, either may be named.
    evm::Exit exit = evm::Exit::success;
    /// Whether it left no effect, because it or a call around it failed.
    bool is_reverted = false;
    bool is_precompile = false;

    [[nodiscard]] bool creates() const {
        return action == Action::create || action == Action::create2;
    }
    /// Whether `value` really went from `from` to `to`.
    [[nodiscard]] bool moves_ether() const {
        const bool can_pay = action == Action::call || action == Action::self_destruct || creates();
        return can_pay && !is_reverted && !value.is_zero();
    }
};

struct TracedLog : evm::Log {
    /// The call that emitted it, and how many calls that had made by then.
    size_t call = 0;
    unsigned position = 0;
};

/// Calls are in the order in which they began. A log stands unless its call `is_reverted`.
struct Trace {
    std::vector<Call> calls;
    std::vector<TracedLog> logs;
    /// What their views point into. All the traces of one recorder share it.
    std::shared_ptr<const evm::Arena> storage;
};

/// A call's input costs almost no gas, so a hostile block could otherwise fill any memory.
inline constexpr size_t most_traced_bytes = size_t{1} << 30U;

/// For one block or bundle. It changes nothing. Changes of storage and balances are in
/// chain::StateHistory.
class Recorder : public evm::Interceptor {
public:
    /// Without data, inputs, outputs and logs are left out. With it, a recorder throws InputError
    /// when all that it has recorded passes `most_traced_bytes`.
    explicit Recorder(bool keeps_data = true) : keeps_data_(keeps_data) {}

    /// What has run since the last time, which must be one transaction or message.
    Trace take();

    std::optional<evm::Exit> enter_frame(evm::Machine& machine) override;
    evm::Exit report_frame(evm::Machine& machine, evm::Exit exit) override;
    void log(evm::Machine& machine, const evm::Log& log) override;
    void self_destruct(evm::Machine& machine, const Address& heir, const Word& estate) override;

private:
    Call& add_call();
    ByteView keep(ByteView data);

    bool keeps_data_;
    size_t kept_bytes_ = 0;
    std::shared_ptr<evm::Arena> storage_ = std::make_shared<evm::Arena>();
    Trace trace_;
    /// The calls that have not ended.
    std::vector<size_t> open_;
};

}  // namespace assay::hooks
