// The EVM as a library: calls a contract twice, and reads what it has stored.

#include <iostream>

#include "base/hex.hpp"
#include "evm/evm.hpp"

int main() {
    using namespace assay;
    const Address user = to_address(Word{0xa11ce});
    const Address counter = to_address(Word{0xc0de});
    // PUSH0 SLOAD PUSH1 1 ADD PUSH0 SSTORE
    const Bytes code = parse_hex("5f546001015f55");

    evm::State state;
    state.set_account(counter, {.nonce = 1, .code = evm::make_code(code)});

    evm::Evm evm;
    evm.set_state(state);
    evm.set_rules(evm::rules_of(evm::Fork::osaka));
    evm.set_block({.chain_id = 1, .number = 1});

    constexpr uint64_t gas = 100'000;
    const evm::Message call{.kind = evm::CallKind::call,
                            .caller = user,
                            .target = counter,
                            .code_address = counter,
                            .gas = Natural{gas}};
    for (int turn = 0; turn < 2; ++turn) {
        const evm::Outcome outcome = evm.run_message(call, {.origin = user});
        if (outcome.exit != evm::Exit::success) return 1;
        std::cout << "count " << to_decimal(state.storage(counter, Word{0})) << ", for "
                  << gas - outcome.gas_left << " gas\n";
    }
}
