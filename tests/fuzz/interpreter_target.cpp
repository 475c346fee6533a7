// Code from outside. Each way of running it must leave what the stepping loop leaves.
#include <array>

#include "chain/replay/block_file.hpp"
#include "effects.hpp"
#include "target.hpp"

namespace assay::fuzz {
namespace {

using namespace testing;

/// An input is a byte for the fork, two for the gas, one that may pick a precompile to call, and
/// then code. Its second half is another contract, and all of it is the calldata.
class InterpreterTarget final : public Target {
public:
    InterpreterTarget() { boxes_[0].evm.set_tracer(&tracer_); }

    bool run(ByteView input) override {
        if (input.size() < header_size) return false;
        const std::string expected = run_in(boxes_[0], input);
        const bool runs_code = input[3] < first_precompile;
        for (size_t i = 1; runs_code && i < boxes_.size(); ++i)
            require(run_in(boxes_[i], input) == expected);
        return true;
    }

    std::vector<Bytes> seeds() override {
        std::vector<Bytes> all;
        const auto add = [&](uint8_t callee, ByteView code, uint8_t gas = 20) {
            all.push_back({forks - 1, gas, 0, callee});
            append(all.back(), code);
        };
        const chain::BlockFile file = chain::read_block_file("examples/chain/30000003.json");
        for (const evm::AccountEntry& account : file.prestate.accounts()) {
            if (account.code) add(0, account.code->bytes());
        }
        const Bytecode store = apply(op::MSTORE, {0, apply(op::CALLDATALOAD, {4})});
        for (const Bytecode& code :
             {apply(op::CALL, {op::GAS, to_word(other), 1, 0, 32, 0, 32}),
              apply(op::DELEGATECALL, {op::GAS, op::ADDRESS, 0, 32, 0, 32}),
              apply(op::STATICCALL, {op::GAS, 4, 0, 32, 7, 32}), apply(op::CREATE, {0, 0, 32}),
              apply(op::CREATE2, {1, 0, 32, 5}), apply(op::SELFDESTRUCT, {op::CALLER}),
              apply(op::SSTORE, {1, apply(op::KECCAK256, {0, 64})}) + apply(op::LOG1, {0, 9, 1}),
              apply(op::MULMOD, {Word::max(), Word::max() / 3, Word::max() / 7})}) {
            add(0, (store + code + apply(op::RETURN, {0, op::MSIZE})).bytes);
        }
        // The sizes that the precompiles take, in their order.
        uint8_t callee = first_precompile;
        for (const size_t size :
             {160, 128, 1, 1, 1, 99, 128, 96, 192, 213, 192, 256, 160, 512, 288, 384, 64, 128}) {
            add(callee++, Bytes(size), 255);
        }
        return all;
    }

private:
    static constexpr size_t header_size = 4;
    static constexpr uint8_t forks = std::to_underlying(evm::Fork::osaka) + 1;
    /// It stands for the one at 0x100, and those after it for 1 and up.
    static constexpr uint8_t first_precompile = 238;

    static std::string run_in(Sandbox& box, ByteView input) {
        const ByteView code = input.subspan(header_size);
        const uint64_t gas = to_word(input.subspan(1, 2)).low() * 8;
        box.state = {};
        box.evm.clear_cache();
        box.evm.set_rules(evm::rules_of(static_cast<evm::Fork>(input[0] % forks)));
        box.evm.set_block({.number = 0});
        if (input[3] >= first_precompile) {
            const Word number = input[3] == first_precompile ? 0x100 : input[3] - first_precompile;
            return effects(box, box.call(to_address(number), gas, code));
        }
        box.deploy(contract, Bytecode(to_bytes(code)));
        box.deploy(other, Bytecode(to_bytes(code.last(code.size() / 2))));
        const std::string first = effects(box, box.call(contract, gas, code));
        return first + effects(box, box.call(contract, gas, code));
    }

    evm::Tracer tracer_;
    std::array<Sandbox, 3> boxes_{
        Sandbox{}, Sandbox{},
        Sandbox{evm::Fork::osaka, crypto::Cpu::portable, evm::Decoding::at_once}};
};

}  // namespace

std::unique_ptr<Target> interpreter_target() { return std::make_unique<InterpreterTarget>(); }

}  // namespace assay::fuzz
