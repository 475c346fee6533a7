#include "check/equiv/equiv.hpp"

#include <gtest/gtest.h>

#include "project/artifact.hpp"
#include "solidity.hpp"
// It opens assay::testing, which would hide GoogleTest's namespace from the header above.
#include "bytecode.hpp"

namespace assay::check::equiv {
namespace {

using namespace assay::testing;
using test::has;

const project::Project& pairs() {
    static const project::Project project = project::load("tests/check/equiv/Pairs.sol");
    return project;
}

Side named(const std::string& name) {
    return side_of(pairs(), *pairs().find_contracts(name).at(0));
}

Side bare(const Bytecode& code) { return {.name = "code", .runtime = {.bytes = code.bytes}}; }

Verdict verdict_on(const Bytecode& a, const Bytecode& b) {
    return fold(compare(bare(a), bare(b), {.effort = {.timeout_seconds = 20, .loop_turns = 3}}));
}

TEST(Equivalence, DecidesEachPairAsItsNameSays) {
    unsigned count = 0;
    for (const project::Contract& contract : pairs().contracts) {
        const size_t mark = contract.name.find('_');
        if (mark == std::string::npos) continue;
        const auto results =
            compare(named(contract.name.substr(0, mark)), named(contract.name), {});
        const Verdict expected =
            contract.name.contains("_same") ? Verdict::proved : Verdict::refuted;
        EXPECT_EQ(name_of(fold(results)), name_of(expected)) << contract.name;
        ++count;
    }
    EXPECT_GT(count, 30U);
}

TEST(Equivalence, FindsSelectorsInBytecodeAlone) {
    const Side token{.name = "token", .runtime = named("Token").runtime};
    std::vector<std::string> names;
    for (const Result& result : compare(token, token, {})) names.push_back(result.name);
    EXPECT_EQ(names, (std::vector<std::string>{"allowance", "approve", "balanceOf", "name",
                                               "totalSupply", "transferFrom", "fallback"}));
}

TEST(Equivalence, TheFallbackCoversSelectorsThatAnAbiLeavesOut) {
    Side listed = named("Sum");
    listed.runtime = named("Token").runtime;
    const auto results = compare(named("Sum"), listed, {.functions = {"fallback"}});
    EXPECT_EQ(fold(results), Verdict::refuted);
}

TEST(Equivalence, ExplainsAReentry) {
    const auto results =
        compare(named("Cached"), named("Cached_otherReentry"), {.functions = {"run"}});
    const Counterexample& found = results.at(0).counterexample.value();
    EXPECT_TRUE(has(found.strangers.at(0).conduct.at(0), "re-enters with bump()"));
    const std::string text = explain(found);
    EXPECT_TRUE(has(text, "with poke()"));
    EXPECT_TRUE(has(text, "has set n to 1"));
    EXPECT_TRUE(has(text, "they return different data"));
}

TEST(Equivalence, SaysWhatANarrowedProofAssumes) {
    const auto whole = compare(named("Locked"), named("Locked_same"), {});
    for (const Result& result : whole) EXPECT_TRUE(result.assumptions.empty());
    const auto part =
        compare(named("Locked"), named("Locked_same"), {.functions = {"run(address)"}});
    EXPECT_TRUE(has(part.at(0).assumptions.at(0), "re-enters"));
    EXPECT_TRUE(
        has(test::input_error([] { compare(named("Sum"), named("Sum"), {.functions = {"summ"}}); }),
            "`summ`"));
}

TEST(Equivalence, ComparesConstructorsAndTheirImmutables) {
    EXPECT_EQ(fold(compare(named("Fixed"), named("Fixed_same"), {.create = true})),
              Verdict::proved);
    const auto results = compare(named("Fixed"), named("Fixed_otherSwapped"), {.create = true});
    EXPECT_EQ(results.at(0).counterexample.value().failure, "their immutables differ");
}

TEST(Equivalence, SeesAConstructorReturnOtherCodeThanItsOwn) {
    const auto results = compare(named("Honest"), named("Impostor"), {.create = true});
    EXPECT_EQ(results.at(0).counterexample.value().failure, "they deploy different code");
}

TEST(Equivalence, DoesNotTakeTheValueOfADelegatedCallToBeUnspent) {
    const auto results = compare(named("SpenderChecked"), named("SpenderUnchecked"), {});
    EXPECT_EQ(results.at(0).verdict, Verdict::proved);
    EXPECT_EQ(results.at(1).verdict, Verdict::unknown);
    EXPECT_TRUE(has(results.at(1).reason, "reaches `earlier`"));
    EXPECT_EQ(fold(compare(named("SpenderChecked"), named("SpenderChecked"), {})), Verdict::proved);
}

TEST(Equivalence, SaysWhereAStaticCallCouldTellTheTwoApart) {
    const auto results = compare(named("AlwaysWrites"), named("SometimesWrites"), {});
    EXPECT_TRUE(has(results.at(0).assumptions.at(0), "no static call re-enters `set`"));
    EXPECT_TRUE(results.at(1).assumptions.empty());
}

TEST(Equivalence, MeasuresGas) {
    std::array<uint64_t, 2> gas{};
    Options options;
    options.on_gas = [&](Result&, uint64_t a, uint64_t b) { gas = {a, b}; };
    compare(bare(op::STOP), bare(Bytecode{1} + op::POP), options);
    EXPECT_EQ(gas, (std::array<uint64_t, 2>{0, 5}));
}

TEST(Equivalence, SeesTheWholeEnvironment) {
    for (const op::Opcode opcode :
         {op::ADDRESS, op::ORIGIN, op::CALLER, op::CALLVALUE, op::GASPRICE, op::COINBASE,
          op::TIMESTAMP, op::NUMBER, op::PREVRANDAO, op::GASLIMIT, op::CHAINID, op::SELFBALANCE,
          op::BASEFEE, op::BLOBBASEFEE, op::CALLDATASIZE}) {
        EXPECT_EQ(verdict_on(return_word(opcode), return_word(0)), Verdict::refuted) << opcode;
    }
    for (const op::Opcode opcode : {op::BLOBHASH, op::BLOCKHASH, op::BALANCE, op::EXTCODESIZE,
                                    op::EXTCODEHASH, op::TLOAD, op::SLOAD, op::CALLDATALOAD}) {
        const Bytecode argument = opcode == op::BLOBHASH ? 2 : 0x1234;
        EXPECT_EQ(verdict_on(return_word(apply(opcode, {argument})), return_word(0)),
                  Verdict::refuted)
            << opcode;
    }
}

TEST(Equivalence, KnowsHowWordsOfCalldataOverlapAndEnd) {
    const Bytecode offset = apply(op::AND, {op::CALLVALUE, 0xff});
    const Bytecode second_byte = apply(op::BYTE, {1, apply(op::CALLDATALOAD, {offset})});
    const Bytecode next_byte =
        apply(op::BYTE, {0, apply(op::CALLDATALOAD, {apply(op::ADD, {offset, 1})})});
    EXPECT_EQ(verdict_on(return_word(second_byte), return_word(next_byte)), Verdict::proved);
    const Bytecode last = apply(op::CALLDATALOAD, {apply(op::SUB, {op::CALLDATASIZE, 1})});
    EXPECT_EQ(verdict_on(return_word(apply(op::BYTE, {1, last})), return_word(0)), Verdict::proved);
    EXPECT_EQ(verdict_on(return_word(apply(op::BYTE, {0, last})), return_word(0)),
              Verdict::refuted);
}

TEST(Equivalence, TakesEveryFailureWithoutDataForARevert) {
    EXPECT_EQ(verdict_on(op::INVALID, revert()), Verdict::proved);
    EXPECT_EQ(verdict_on(mstore(Word::max(), 1), revert()), Verdict::proved);
    EXPECT_EQ(verdict_on(mstore(op::CALLER, 1), op::STOP), Verdict::refuted);
}

TEST(Equivalence, DoesNotProveALoopThatMayNeverEnd) {
    const Bytecode counting = Bytecode{0} + op::JUMPDEST + Bytecode{2} + op::ADD +
                              apply(op::JUMPI, {2, apply(op::XOR, {op::CALLVALUE, op::DUP1})});
    EXPECT_EQ(verdict_on(counting, op::STOP), Verdict::bounded);
}

TEST(Artifacts, AreReadInEachCompilersForm) {
    const test::Folder folder({
        {"hardhat.json",
         R"({"contractName": "C", "abi": [], "bytecode": "0x01", "deployedBytecode": "0x02"})"},
        {"forge.json", R"({"bytecode": {"object": "0x01"}, "deployedBytecode": {"object": "0x6000",
            "immutableReferences": {"7": [{"start": 1, "length": 1}]}},
            "ast": {"nodes": [{"nodeType": "VariableDeclaration", "id": 7, "name": "fee"}]}})"},
        {"solc.json",
         R"({"contracts": {"a.sol": {"A": {"evm": {"deployedBytecode": {"object": "03"}}},
                                                  "B": {"evm": {"deployedBytecode": {"object": "04"}}}}}})"},
        {"combined.json", R"({"contracts": {"a.sol:A": {"bin-runtime": "05"}}})"},
        {"linked.hex",
         "\xEF\xBB\xBF"
         "0x73__$" +
             std::string(34, 'a') + "$__\r\n00\r\n"},
        {"odd.hex", "600"},
    });
    const auto load = [&](const std::string& name) {
        return *project::load_artifact(folder / name).contract;
    };
    EXPECT_EQ(load("hardhat.json").runtime.bytes, Bytes{2});
    EXPECT_EQ(load("forge.json").runtime.immutables.at(0).name, "fee");
    EXPECT_EQ(load("solc.json:B").runtime.bytes, Bytes{4});
    EXPECT_EQ(load("combined.json").runtime.bytes, Bytes{5});
    EXPECT_EQ(load("linked.hex").runtime.libraries.at(0).offset, 1U);
    EXPECT_TRUE(has(test::input_error([&] { load("solc.json"); }), "it has A, B"));
    EXPECT_TRUE(has(test::input_error([&] { load("odd.hex"); }), "odd.hex"));
}

}  // namespace
}  // namespace assay::check::equiv
