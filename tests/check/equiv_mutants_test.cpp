// No one-instruction mutant that a fuzzer can tell from the original may be proved equivalent. The
// fuzzer here shares nothing with the checker but the concrete EVM.
//
// ASSAY_MUTANTS sets how many are tried, and ASSAY_MUTATE the contract, as `assay equiv` names one.
#include <gtest/gtest.h>

#include <iostream>
#include <random>

#include "base/environment.hpp"
#include "check/equiv/equiv.hpp"
#include "crypto/keccak.hpp"
#include "evm/machine.hpp"
#include "project/artifact.hpp"
#include "project/host.hpp"
#include "sandbox.hpp"

namespace assay::check::equiv {
namespace {

namespace fixture = assay::testing;
namespace op = generated::op;
using project::AbiType;
using project::AbiValue;

constexpr unsigned calls_per_function = 300;

/// Few values, so that keys, senders and what is stored often meet.
Word likely_word(uint64_t choice) {
    const std::array<Word, 12> words{0,
                                     0,
                                     1,
                                     2,
                                     3,
                                     67,
                                     100,
                                     to_word(fixture::sender),
                                     to_word(fixture::other),
                                     (Word{0x6162} << 240) + 4,
                                     Word::max() - 1,
                                     Word::max()};
    return words[choice % words.size()];
}

struct RandomWorld final : evm::Source {
    std::optional<evm::Account> account(const Address& address) override {
        if (address == fixture::contract) return evm::Account{.balance = 9, .code = code};
        if (address != fixture::other) return evm::Account{.balance = Word{1} << 100};
        // It answers as a token does, or with the selector that it was called by.
        const fixture::Bytecode selector = fixture::apply(
            op::AND, {fixture::apply(op::CALLDATALOAD, {0}), Word{UINT32_MAX} << 224});
        return evm::Account{.code =
                                evm::make_code(return_word(seed % 2 == 0 ? 1 : selector).bytes)};
    }
    Word storage(const Address& /*address*/, const Word& key) override {
        return likely_word(to_word(crypto::keccak256(to_hash(key + (Word{seed} << 100)))).low());
    }

    evm::SharedCode code;
    uint64_t seed = 0;
};

struct Effects final : evm::Interceptor {
    std::optional<evm::Exit> enter_frame(evm::Machine& machine) override {
        const evm::Message& message = machine.get_message();
        if (machine.ule(message.value, machine.get_balance(message.caller))) {
            text += to_hex(message.code_address) + to_hex(message.value) + to_hex(message.data);
        }
        return std::nullopt;
    }
    void log(evm::Machine& /*machine*/, const evm::Log& log) override {
        for (const Word& topic : log.topics) text += to_hex(topic);
        text += " " + to_hex(log.data);
    }

    std::string text;
};

AbiValue random_value(const AbiType& type, std::mt19937_64& random) {
    AbiValue value;
    using enum AbiType::Kind;
    if (type.kind == bytes || type.kind == string) {
        value.bytes.resize(random() % 70);
        for (uint8_t& byte : value.bytes) byte = random();
    } else if (type.kind == tuple) {
        for (const AbiType& field : type.components)
            value.items.push_back(random_value(field, random));
    } else if (!type.components.empty()) {
        const size_t count = type.kind == fixed_array ? type.size : random() % 5;
        while (value.items.size() < count)
            value.items.push_back(random_value(type.components[0], random));
    } else {
        do {
            value.word = likely_word(random());
        } while (!type.admits(value.word) && random() % 16 != 0);
    }
    return value;
}

/// Nothing if it runs out of gas.
std::optional<std::string> behaviour(evm::Evm& evm, const evm::SharedCode& code,
                                     const project::Function& function, uint64_t seed) {
    std::mt19937_64 random(seed);
    std::vector<AbiValue> arguments;
    arguments.reserve(function.inputs.size());
    for (const AbiType& type : function.inputs) arguments.push_back(random_value(type, random));
    Bytes calldata = project::encode_call(function, arguments);
    if (random() % 16 == 0) calldata.resize(random() % (calldata.size() + 40));
    if (random() % 16 == 0 && !calldata.empty()) calldata[random() % calldata.size()] = random();

    RandomWorld world;
    world.code = code;
    world.seed = seed;
    evm::State state(world);
    Effects effects;
    evm.set_state(state);
    evm.set_block({.chain_id = 1, .number = 1000, .timestamp = 2000});
    evm.set_interceptor(&effects);
    const evm::Outcome outcome = evm.run_message({.caller = fixture::sender,
                                                  .target = fixture::contract,
                                                  .code_address = fixture::contract,
                                                  .value = random() % 16 == 0 ? 1 : 0,
                                                  .gas = 300'000_n,
                                                  .data = calldata},
                                                 {.origin = fixture::sender});
    if (outcome.exit == evm::Exit::out_of_gas) return std::nullopt;
    if (outcome.exit != evm::Exit::success) return "reverts " + to_hex(outcome.output);
    std::map<Word, Word> written;
    for (const evm::SlotEntry& slot : state.slots()) {
        if (slot.value != world.storage({}, slot.key)) written[slot.key] = slot.value;
    }
    for (const auto& [key, value] : written) effects.text += to_hex(key) + to_hex(value);
    return effects.text + " returns " + to_hex(outcome.output);
}

bool fuzzing_tells_apart(const project::Contract& original, const Bytes& mutant) {
    evm::Evm evm;
    const std::array codes{evm::make_code(original.runtime.bytes), evm::make_code(mutant)};
    for (uint64_t seed = 0; seed < calls_per_function; ++seed) {
        for (const project::Function& function : original.functions) {
            const auto expected = behaviour(evm, codes[0], function, seed);
            if (expected &&
                behaviour(evm, codes[1], function, seed).value_or("reverts 0x") != expected)
                return true;
        }
    }
    return false;
}

/// Changes a bit of a PUSH, or an opcode to another that takes and gives as many words.
Bytes mutate(Bytes code, std::mt19937_64& random, std::string& change) {
    const auto& table = generated::opcode_table;
    const size_t metadata = (code[code.size() - 2] * 256) + code.back() + 2;
    std::vector<size_t> places;
    for (size_t pc = 0; pc + (metadata < code.size() ? metadata : 33) < code.size();
         pc += 1 + table[code[pc]].immediate_size) {
        places.push_back(pc);
    }
    const size_t pc = places[random() % places.size()];
    const generated::OpcodeInfo& old = table[code[pc]];
    change = std::string(old.name) + " at " + std::to_string(pc);
    if (old.immediate_size > 0) {
        code[pc + 1 + (random() % old.immediate_size)] ^= 1U << (random() % 8);
        return code;
    }
    std::vector<uint8_t> others;
    for (unsigned opcode = 0; opcode < table.size(); ++opcode) {
        const generated::OpcodeInfo& info = table[opcode];
        const bool is_near = std::abs(info.stack_need - old.stack_need) <= 1;
        // Gas is not observed.
        if (opcode != code[pc] && opcode != op::GAS && !info.name.empty() &&
            info.immediate_size == 0 && info.stack_change == old.stack_change && is_near) {
            others.push_back(opcode);
        }
    }
    code[pc] = others.empty() ? op::INVALID : others[random() % others.size()];
    change += " to " + std::string(table[code[pc]].name);
    return code;
}

TEST(Equivalence, ProvesNoMutantThatFuzzingTellsApart) {
    const unsigned count = std::stoul(environment_variable("ASSAY_MUTANTS").value_or("40"));
    const project::Artifact token = project::load_artifact(
        environment_variable("ASSAY_MUTATE").value_or("tests/check/equiv/Pairs.sol:Token"));
    const Side original{.name = "original", .runtime = token.contract->runtime};
    std::mt19937_64 random(1);
    std::map<std::pair<bool, Verdict>, unsigned> tally;
    for (unsigned i = 0; i < count; ++i) {
        std::string change;
        Side mutant = original;
        mutant.runtime.bytes = mutate(original.runtime.bytes, random, change);
        const bool differs = fuzzing_tells_apart(*token.contract, mutant.runtime.bytes);
        const Verdict verdict = fold(compare(original, mutant, {.effort = {.timeout_seconds = 2}}));
        EXPECT_FALSE(differs && verdict == Verdict::proved) << "mutant " << i << ": " << change;
        if (verdict != Verdict::proved && verdict != Verdict::refuted) {
            std::cout << "mutant " << i << " is " << name_of(verdict) << ": " << change << '\n';
        }
        ++tally[{differs, verdict}];
    }
    for (const auto& [key, number] : tally) {
        std::cout << number << " " << name_of(key.second) << " that fuzzing "
                  << (key.first ? "tells" : "does not tell") << " apart\n";
    }
    EXPECT_GT((tally[{true, Verdict::refuted}]), count / 2);
}

}  // namespace
}  // namespace assay::check::equiv
