// A program keeps one word on its stack between statements: a digest of all that it has seen. It
// returns, logs or stores that, so a wrong value anywhere shows in the reply.
#include <array>

#include "expressions.hpp"
#include "generated/frames.hpp"
#include "generator.hpp"

namespace assay::differential {
namespace {

using enum op::Opcode;

/// Where init code and the input of a precompile go, clear of what other statements write.
constexpr uint64_t staging = 0x100;

class Program : public Expressions {
public:
    /// It calls the contracts after `place`, and creates while `generations` lasts.
    Program(const Scene& given, size_t place, unsigned generations)
        : Expressions(given), place_(place), generations_(generations) {}

    Bytes contract(bool is_first) {
        // One that writes nothing can be called statically.
        writes_ = is_first || !choices.one_in(4);
        push(1);
        statements(is_first ? 6 : 3, 1);
        if (place_ + 1 < scene.contracts && !choices.one_in(4)) {
            call_with_any_data([&] { push(cast::first_contract + place_ + 1); });
        }
        statements(is_first ? 4 : 2, 1);
        if (is_first) {
            emit(DUP1, MSIZE, PUSH1, 0, LOG1);
            if (!choices.one_in(6)) return stopped();
        }
        ending();
        return finish();
    }

    Bytes init_code() {
        push(1);
        statements(3, 0);
        switch (choices.weighted({4, 6, 5, 1})) {
            case 0: ending(); break;
            case 1: deploy(Program(scene, scene.contracts, 0).contract(false)); break;
            case 2:
                deploy({choices.pick<uint8_t>({CALLER, ADDRESS, ORIGIN, 0xef}), SELFDESTRUCT});
                break;
            default:
                push(generated::max_code_size.value + choices.below(2));
                emit(PUSH1, 0, RETURN);
        }
        return finish();
    }

private:
    Bytes stopped() {
        emit(STOP);
        return finish();
    }

    void deploy(const Bytes& code) {
        copy_to_memory(0, code);
        push(code.size());
        emit(PUSH1, 0, RETURN);
    }

    /// Takes the value on top into the digest.
    void absorb() { emit(SWAP1, DUP1, DUP1, ADD, ADD, ADD); }

    void statements(size_t most, unsigned depth) {
        choices.repeat({.most = most, .usual = most}, [&] { statement(depth); });
    }

    void statement(unsigned depth) {
        const unsigned writing = writes_ ? 1 : 0;
        const unsigned calling = place_ + 1 < scene.contracts ? 30 : 10;
        switch (
            choices.weighted({50, 20, 20, 14, 1 + (34 * writing), 1 + (8 * writing), calling, 16,
                              generations_ == 0 ? 0 : 1 + (12 * writing), 14 * depth, 6, 4, 3})) {
            case 0: value(); return absorb();
            case 1: fused_sequence(); return absorb();
            case 2: return store_in_memory();
            case 3: return copy();
            case 4: return store();
            case 5: return log();
            case 6: return call_account();
            case 7: return call_precompile();
            case 8: return generations_ == 0 ? log() : create();
            case 9: return depth == 0 ? log() : control(depth - 1);
            case 10: return shuffle();
            case 11: return multiply_in_field();
            default: return hazard();
        }
    }

    void store_in_memory() {
        value(1);
        offset();
        emit(choices.one_in(4) ? MSTORE8 : MSTORE);
    }

    void copy() {
        const uint8_t opcode =
            choices.pick({CALLDATACOPY, CODECOPY, EXTCODECOPY, MCOPY, RETURNDATACOPY});
        if (!may_use(opcode)) return;
        if (opcode == RETURNDATACOPY) {
            // All of it, or a byte or so too much or too far.
            push(choices.weighted({12, 1}));
            emit(RETURNDATASIZE, ADD);
            push(choices.one_in(12) ? scene.word() : 0);
        } else if (opcode == MCOPY) {
            range();
        } else {
            push(scene.number(0, 100));
            push(choices.one_in(5) ? scene.word() : scene.number(0, 70));
        }
        offset();
        if (opcode == EXTCODECOPY) address();
        emit(opcode);
    }

    /// Few keys and few values, so that slots are cleared, refilled and restored.
    void store() {
        const uint8_t opcode = choices.one_in(4) ? TSTORE : SSTORE;
        if (!may_use(opcode)) return;
        const Word key = scene.storage_key();
        choices.repeat({.least = 1, .most = 3}, [&] {
            choices.one_in(5) ? emit(DUP1) : push(choices.below(3));
            push(key);
            emit(opcode);
        });
    }

    void log() {
        const uint64_t topics = choices.below(5);
        for (uint64_t i = 0; i < topics; ++i) value(0);
        range();
        emit(LOG0 + topics);
    }

    void ether() {
        if (!writes_ || !choices.one_in(3)) return push(0);
        if (!choices.one_in(5)) return push(scene.number(1, 1000));
        // All that it has, or one more.
        push(choices.weighted({2, 1}));
        emit(ADDRESS, BALANCE, ADD);
    }

    void gas() {
        switch (choices.weighted({24, 3, 2, 1})) {
            case 0: return emit(PUSH1, 2, GAS, DIV);
            case 1: return push(scene.number(0, choices.one_in(2) ? 40'000 : 800));
            case 2: return push(2300 + choices.below(40));
            default: return scene.rules.retains_gas ? push(scene.word()) : push(100'000);
        }
    }

    /// The sizes and offsets of the output and the input are on the stack.
    void call(const std::function<void()>& push_callee) {
        uint8_t opcode = choices.pick({CALL, CALL, CALL, CALLCODE, DELEGATECALL, STATICCALL});
        if (!may_use(opcode)) opcode = CALL;
        if (opcode == CALL || opcode == CALLCODE) ether();
        push_callee();
        gas();
        emit(opcode);
        absorb();
        emit(PUSH1, 0, MLOAD);
        if (scene.rules.fork >= evm::Fork::byzantium) emit(RETURNDATASIZE, ADD);
        absorb();
    }

    void call_with_any_data(const std::function<void()>& push_callee) {
        choices.one_in(4) ? range() : emit(PUSH1, 32, PUSH1, 0);
        range();
        call(push_callee);
    }

    void call_account() {
        const size_t later = scene.contracts - std::min(scene.contracts, place_ + 1);
        const size_t kind = choices.weighted({3, later == 0 ? 0U : 12U, writes_ ? 1U : 0U});
        if (kind == 2) return reenter();
        Word callee = kind == 0 || later == 0
                          ? scene.bystander()
                          : cast::first_contract + place_ + 1 + choices.below(later);
        // These may delegate to the last contract.
        if (later == 0 && scene.rules.delegation &&
            (callee == cast::user || callee == cast::sender)) {
            callee = cast::absent;
        }
        call_with_any_data([&] { push(callee); });
    }

    /// A flag in storage lets each account do this once.
    void reenter() {
        constexpr uint8_t flag = 9;
        emit(PUSH1, flag, SLOAD);
        const size_t skip = push_blank();
        emit(JUMPI, PUSH1, 1, PUSH1, flag, SSTORE);
        call_with_any_data([&] { emit(choices.pick({CALLER, ADDRESS})); });
        land(skip);
    }

    void call_precompile() {
        const PrecompileCall wanted = random_precompile_call(scene);
        if (!wanted.input.empty()) copy_to_memory(staging, wanted.input);
        emit(PUSH1, choices.pick<uint8_t>({32, 64, 20}), PUSH1, 0);
        push(wanted.size);
        push(staging);
        call([&] { push(wanted.address); });
    }

    void create() {
        const Bytes code = Program(scene, place_, generations_ - 1).init_code();
        const bool has_salt = choices.one_in(2) && may_use(CREATE2);
        const Word salt = has_salt ? scene.word() : 0;
        const uint64_t size = choices.one_in(30)
                                  ? generated::max_init_code_size.value + choices.below(2)
                                  : code.size();
        // With a salt, the second attempt collides.
        for (size_t turns = 1 + choices.weighted({9, 1}); turns > 0; --turns) {
            copy_to_memory(staging, code);
            if (has_salt) push(salt);
            push(size);
            push(staging);
            ether();
            emit(has_salt ? CREATE2 : CREATE, DUP1, PUSH1, 0xe0, MSTORE);
            if (scene.rules.fork >= evm::Fork::byzantium) emit(RETURNDATASIZE, ADD);
            absorb();
            choices.repeat({.most = 2},
                           [&] { call_with_any_data([&] { emit(PUSH1, 0xe0, MLOAD); }); });
        }
    }

    void control(unsigned depth) {
        if (choices.one_in(2)) {
            value(1);
            const size_t skip = push_blank();
            emit(JUMPI);
            statements(2, depth);
            if (choices.one_in(6)) ending();
            return land(skip);
        }
        // The count of turns lies under the digest.
        const bool gets_hot = choices.one_in(30);
        emit(PUSH1, gets_hot ? 60 : 2 + choices.below(2), SWAP1);
        const size_t start = position();
        emit(JUMPDEST);
        if (gets_hot) {
            // Enough code is run for the interpreter to start decoding it on the way.
            push(Word::max());
            emit(XOR);
            fused_sequence();
            absorb();
        } else {
            statements(2, depth);
        }
        emit(PUSH1, 1, DUP3, SUB, SWAP2, POP, DUP2);
        push(start);
        emit(JUMPI, SWAP1, POP);
    }

    /// The EVM changes its method when a modulus comes again.
    void multiply_in_field() {
        const Word modulus = choices.between(0, Word::max());
        choices.repeat({.least = 2, .most = 4}, [&] {
            push(modulus);
            push(choices.between(0, Word::max()));
            push(choices.between(0, Word::max()));
            emit(MULMOD);
            absorb();
        });
    }

    void shuffle() {
        const uint64_t reach = choices.below(16);
        for (uint64_t i = 0; i <= reach; ++i) push(i + 2);
        emit(SWAP1 + reach, DUP1 + choices.below(reach + 1));
        for (uint64_t i = 0; i <= reach + 1; ++i) emit(DUP1, ADD, SUB);
    }

    /// Something that is at the edge of failing.
    void hazard() {
        switch (choices.weighted({4, 4, 4, 4, 1})) {
            case 0: {
                // A JUMPDEST, real or in the data of a PUSH, at the place jumped to or 2^64 from
                // it.
                const size_t target = push_blank();
                if (choices.one_in(4)) {
                    push(Word{1} << (64 * (1 + choices.below(3))));
                    emit(ADD);
                }
                const uint64_t filler = choices.below(34);
                emit(JUMP,
                     PUSH1 + std::min<uint64_t>(
                                 31, filler - choices.below(std::min<uint64_t>(filler, 2) + 1)));
                for (uint64_t i = 0; i < filler; ++i) emit(JUMPDEST);
                return land(target);
            }
            case 1:
                // It has one operand, the digest, or it is no instruction.
                return emit(choices.pick<uint8_t>(
                    {ADD, DUP2, SWAP1, MSTORE, CALL, LOG0, INVALID, 0x0c, 0x21, 0xef}));
            case 2: value(0); return emit(PUSH1, 0, SWAP1, JUMPI);
            case 3:
                // SSTORE fails unless more than the stipend is left.
                emit(PUSH1, 0, DUP1, DUP1, DUP1, DUP1, PUSH1, cast::storer);
                push(generated::gas::call_stipend.value + 5 + choices.below(3));
                emit(CALL);
                return absorb();
            default:
                for (uint64_t i = generated::stack_limit - 4 + choices.below(5); i > 0; --i)
                    emit(PC);
                emit(choices.pick({DUP1, CALLER, SWAP1, ADD}), STOP);
        }
    }

    void ending() {
        const size_t kind = choices.weighted({12, 1, 4, writes_ ? 4U : 1U, 1, 1});
        if (kind == 0 || (kind == 2 && may_use(REVERT))) {
            emit(PUSH1, 0, MSTORE);
            choices.one_in(4) ? range() : emit(PUSH1, 32, PUSH1, 0);
            emit(kind == 0 ? RETURN : REVERT);
        } else if (kind == 3) {
            choices.one_in(4) ? emit(ADDRESS) : address();
            emit(SELFDESTRUCT);
        } else if (kind == 5) {
            // Its data is cut off, if the code ends here.
            emit(PUSH1 + choices.below(32));
            for (int i = 0; i < 32 && (generations_ != 0 || choices.one_in(2)); ++i) emit(STOP);
        } else {
            emit(kind == 1 ? STOP : INVALID);
        }
    }

    size_t place_;
    unsigned generations_;
    bool writes_ = true;
};

}  // namespace

Bytes random_contract(const Scene& scene, size_t place) {
    return Program(scene, place, 2).contract(place == 0);
}

Bytes random_init_code(const Scene& scene) { return Program(scene, 0, 1).init_code(); }

Bytes bottomless_contract(const Scene& scene) {
    Assembler code;
    code.emit(PUSH1, 0, SLOAD, PUSH1, 1, ADD, PUSH1, 0, SSTORE);
    if (scene.choices.one_in(3)) {
        code.emit(CODESIZE, PUSH1, 0, DUP1, CODECOPY, CODESIZE, PUSH1, 0, DUP1, CREATE);
    } else {
        code.emit(PUSH1, 0, DUP1, DUP1, DUP1, DUP1, ADDRESS, PUSH2, 0x60, 0, GAS, SUB,
                  scene.choices.pick({CALL, CALLCODE}));
    }
    return code.finish();
}

}  // namespace assay::differential
