// A state and an EVM on it, for tests that run a little code.
#pragma once

#include <cstdint>
#include <ostream>

#include "bytecode.hpp"
#include "evm/evm.hpp"

namespace assay::generated {
inline void PrintTo(Exit exit, std::ostream* out) { *out << name_of(exit); }
}  // namespace assay::generated

namespace assay::testing {

inline const Address sender = to_address(Word{0xa11ce});
inline const Address contract = to_address(Word{0xc0de});
inline const Address other = to_address(Word{0xb0b});

struct Sandbox {
    explicit Sandbox(evm::Fork fork = evm::Fork::osaka, crypto::Cpu cpu = crypto::this_cpu(),
                     evm::Decoding decoding = evm::Decoding::when_hot)
        : evm(cpu, decoding) {
        state.set_account(sender, {.balance = Word{1} << 100});
        evm.set_state(state);
        evm.set_rules(evm::rules_of(fork));
        evm.set_block({.chain_id = 1, .number = 1000, .gas_limit = 30'000'000_n});
    }

    void deploy(const Address& address, const Bytecode& code) {
        state.set_account(address,
                          {.nonce = 1, .balance = 100, .code = evm::make_code(code.bytes)});
    }

    evm::Outcome call(const Address& callee, uint64_t gas = 1'000'000, ByteView data = {}) {
        const evm::Message message{.kind = evm::CallKind::call,
                                   .caller = sender,
                                   .target = callee,
                                   .code_address = callee,
                                   .gas = Natural{gas},
                                   .data = data};
        return evm.run_message(message, {.origin = sender});
    }

    /// Makes this the code of `contract`, and calls it.
    evm::Outcome run(const Bytecode& code, uint64_t gas = 1'000'000) {
        deploy(contract, code);
        return call(contract, gas);
    }

    [[nodiscard]] Word stored(const Word& key) const { return state.storage(contract, key); }

    evm::State state;
    evm::Evm evm;
};

}  // namespace assay::testing
