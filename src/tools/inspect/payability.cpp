#include "tools/inspect/payability.hpp"

#include <algorithm>

#include "check/dispatch.hpp"
#include "generated/opcodes.hpp"

namespace assay::inspect {
namespace {

namespace op = generated::op;

constexpr Word contract = 0xc0dec0de;
constexpr Word caller = 0xca11ca11;

}  // namespace

struct Payability::Run final : evm::Tracer {
    void before_instruction(evm::Machine& /*machine*/, const evm::Step& step) override {
        route.push_back(step.pc);
        has_read |=
            step.opcode == op::SLOAD || (step.opcode == op::CALLDATALOAD && !step.stack.empty() &&
                                         !step.stack.back().is_zero());
    }

    std::vector<uint64_t> route;
    /// Storage or an argument.
    bool has_read = false;
    bool fails_silently = false;
};

Payability::Payability(ByteView code) {
    start_.set_account(to_address(contract), {.nonce = 1, .code = evm::make_code(code)});
    start_.set_account(to_address(caller), {.balance = 1});
    evm_.set_block({});
    evm_.set_block_hashes([](uint64_t /*number*/) { return Hash{}; });
}

Payability::Run Payability::run(ByteView calldata, const Word& value) {
    // Enough for the longest dispatcher.
    constexpr Natural gas = 12'000_n;
    Run seen;
    evm::State state = start_;
    evm_.set_state(state);
    evm_.set_tracer(&seen);
    const evm::Outcome outcome = evm_.run_message({.kind = evm::CallKind::call,
                                                   .caller = to_address(caller),
                                                   .target = to_address(contract),
                                                   .code_address = to_address(contract),
                                                   .value = value,
                                                   .gas = gas,
                                                   .data = calldata},
                                                  {});
    evm_.set_tracer(nullptr);
    seen.fails_silently = outcome.exit != evm::Exit::success &&
                          outcome.exit != evm::Exit::out_of_gas && outcome.output.empty();
    return seen;
}

bool Payability::of_calldata(ByteView calldata) {
    const Run paid = run(calldata, 1);
    return !paid.fails_silently || paid.has_read || run(calldata, 0).route == paid.route;
}

bool Payability::of_function(project::Selector selector) {
    Bytes calldata = project::encode_call({.selector = selector}, {});
    calldata.resize(calldata.size() + check::argument_bytes);
    return of_calldata(calldata);
}

bool Payability::of_fallback() {
    return std::ranges::any_of(std::array{Bytes{}, Bytes(4, 0xfe)}, [&](const Bytes& calldata) {
        const Run paid = run(calldata, 1);
        return !paid.fails_silently || paid.has_read;
    });
}

}  // namespace assay::inspect
