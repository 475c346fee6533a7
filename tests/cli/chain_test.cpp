// `assay replay` and `assay evm statetest` through the built program.
#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "solidity.hpp"

namespace assay::cli {
namespace {

using nlohmann::json;
using project::Completion;
using test::has;

Completion assay(const std::vector<std::string>& arguments) {
    return project::run({.program = ASSAY_PROGRAM,
                         .arguments = arguments,
                         .folder = std::filesystem::current_path()});
}

void expect_refusal(const Completion& done, std::string_view message) {
    EXPECT_EQ(done.status, 2);
    EXPECT_EQ(done.output, "");
    EXPECT_TRUE(has(done.errors, message));
}

void nudge(json& hex) {
    auto& text = hex.get_ref<std::string&>();
    text.back() = text.back() == '1' ? '2' : '1';
}

bool contains(const json& list, const std::string& item) {
    return std::find(list.begin(), list.end(), item) != list.end();
}

/// The last example block and its witness, to be changed and replayed.
class Replay : public testing::Test {
protected:
    Completion run(std::vector<std::string> flags = {}) {
        folder.write("block.json", file.dump());
        flags.insert(flags.begin(), {"replay", folder / "block.json"});
        return assay(flags);
    }

    json result(std::vector<std::string> flags = {}) {
        flags.emplace_back("--json");
        const Completion done = run(flags);
        json found = json::parse(done.output).at("blocks").at(0);
        EXPECT_EQ(done.status, found.at("ok") == true ? 0 : 1);
        return found;
    }

    json proven_result() {
        folder.write("witnesses/30000003.json", witness.dump());
        return result({"--witnesses", folder / "witnesses"});
    }

    static std::vector<std::string> fields(const json& found) {
        std::vector<std::string> names;
        for (const json& mismatch : found.at("mismatches")) names.push_back(mismatch.at("field"));
        return names;
    }

    test::Folder folder;
    json file = json::parse(read_file("examples/chain/30000003.json"));
    json witness = json::parse(read_file("examples/chain/witnesses/30000003.json"));
    json& block = file["block"];
    const std::string token = block["transactions"][0]["to"];
    const std::string miner = block["miner"];
};

using Fields = std::vector<std::string>;

TEST_F(Replay, ConflictsAreWrittenWithTheirCriticalPath) {
    const Completion done =
        assay({"replay", "examples/chain", "--parallel", "--conflicts", folder / "graphs"});
    EXPECT_EQ(done.status, 0);
    // The first two transfers share a holder. The third shares only the token and the coinbase.
    const json graph = json::parse(read_file(folder / "graphs/conflicts-30000002.json"));
    ASSERT_EQ(graph.at("edges").size(), 1);
    EXPECT_TRUE(has(graph["edges"][0].at("places").at(0).get<std::string>(), ".storage."));
    EXPECT_EQ(graph.at("criticalPath").at("transactions"), json::array({0, 1}));
    EXPECT_EQ(graph["criticalPath"].at("gasUsed"), 53497 + 24169);
    EXPECT_TRUE(has(read_file(folder / "graphs/conflicts-30000002.dot"), "0 -> 1 ["));
    expect_refusal(run({"--conflicts", folder / "block.json"}), "write");
}

TEST_F(Replay, TheExamplesMatchInEveryField) {
    const Completion done = assay(
        {"replay", "examples/chain", "--witnesses", "examples/chain/witnesses", "--jobs", "3"});
    EXPECT_EQ(done.status, 0);
    EXPECT_EQ(done.errors, "");
    EXPECT_TRUE(has(done.output,
                    "checked in 3 blocks: blobGasUsed, gasUsed, hash, headerRules, logsBloom, "
                    "parentHash, prestate, receiptsRoot, requestsHash, senders, sha3Uncles, "
                    "stateRoot, transactionsRoot, withdrawalsRoot\n"));
    EXPECT_TRUE(has(done.output, "3 of 3 blocks match: 9 transactions, 0.52 Mgas in "));
}

TEST_F(Replay, OnlyWhatWasComparedIsListed) {
    block.erase("hash");
    block["transactions"][1].erase("from");
    const json found = result();
    EXPECT_EQ(found.at("ok"), true);
    EXPECT_EQ(found.at("gasUsed"), 129129);
    for (const char* name : {"hash", "senders", "stateRoot", "prestate"}) {
        EXPECT_FALSE(contains(found.at("checked"), name)) << name;
    }
    EXPECT_TRUE(has(run().output, "not checked: stateRoot"));
}

TEST_F(Replay, EachFalseFieldIsNamed) {
    const json original = block;
    for (const char* name : {"gasUsed", "logsBloom", "transactionsRoot", "receiptsRoot",
                             "withdrawalsRoot", "requestsHash", "blobGasUsed", "stateRoot"}) {
        block = original;
        nudge(block[name]);
        EXPECT_EQ(fields(proven_result()), (Fields{"hash", name}));
    }
    block = original;
    nudge(block["transactions"][2]["from"]);
    nudge(file["blockHashes"]["30000001"]);
    EXPECT_EQ(fields(proven_result()), (Fields{"transactions[2].from", "blockHashes.30000001"}));
}

TEST_F(Replay, AMismatchShowsBothValues) {
    block["gasUsed"] = "0x10";
    const std::string output = run().output;
    EXPECT_TRUE(has(output, "failed block 30000003 (BPO2), "));
    EXPECT_TRUE(has(output, "  gasUsed\n    stated    16\n    computed  129129\n"));
}

TEST_F(Replay, AWitnessCatchesAFalsePrestate) {
    const json original = file["prestate"];
    const std::string slot = original[token]["storage"].begin().key();
    const std::string stranger = "0x" + std::string(40, '5');
    const auto caught = [&](const std::string& pointer, const json& value) {
        file["prestate"] = original;
        file["prestate"][json::json_pointer(pointer)] = value;
        return fields(proven_result());
    };
    const std::string place = "prestate." + token;
    EXPECT_EQ(caught("/" + token + "/balance", "0x1"), Fields{place + ".balance"});
    EXPECT_EQ(caught("/" + token + "/nonce", 9), Fields{place + ".nonce"});
    EXPECT_EQ(caught("/" + token + "/code", "0x00"), Fields{place + ".code"});
    EXPECT_EQ(caught("/" + token + "/storage/" + slot, "0x7"), Fields{place + ".storage." + slot});
    EXPECT_EQ(caught("/" + stranger + "/balance", "0x1"), Fields{"prestate." + stranger});
    EXPECT_EQ(caught("/" + stranger + "/balance", "0x0"), Fields{});
    EXPECT_TRUE(has(caught("/" + token + "/storage", json::object()).at(0), place + ".storage."));
}

TEST_F(Replay, AWitnessCatchesAnAccountThatIsLeftOut) {
    file["prestate"].erase(miner);
    EXPECT_EQ(result().at("ok"), true);
    EXPECT_EQ(fields(proven_result()), (Fields{"prestate." + miner, "stateRoot"}));
}

TEST_F(Replay, AWitnessMustStartFromTheParent) {
    witness["headers"].erase(2);
    EXPECT_EQ(fields(proven_result()), Fields{"parentHash"});
}

TEST_F(Replay, AWitnessHoldsTheHeaderToItsRules) {
    block["timestamp"] = 1'800'000'000;
    EXPECT_TRUE(has(proven_result().value("error", ""), "invalid_timestamp"));
}

TEST_F(Replay, WhatAWitnessDoesNotCoverIsNotCalledChecked) {
    witness["headers"] = {witness["headers"][0], witness["headers"][2]};
    EXPECT_TRUE(contains(proven_result().at("checked"), "prestate"));
    witness["state"] = json::array();
    const json found = proven_result();
    EXPECT_TRUE(has(found.value("error", ""), "the witness is incomplete"));
    EXPECT_TRUE(contains(found.at("unproved"), "prestate." + token));
    EXPECT_FALSE(contains(found.at("checked"), "prestate"));
    EXPECT_FALSE(contains(found.at("checked"), "stateRoot"));
}

TEST_F(Replay, ABlockThatCannotRunSaysWhy) {
    file["blockHashes"].erase("30000001");
    EXPECT_TRUE(has(result().value("error", ""), "30000001"));
    file["prestate"].erase(block["transactions"][0]["from"].get<std::string>());
    EXPECT_EQ(result().value("error", ""), "transaction 0 is invalid: nonce_too_high");
    block["transactions"][2]["r"] = "0x0";
    EXPECT_EQ(result().value("error", ""), "transaction 2 has an invalid signature");
}

TEST_F(Replay, TheScheduleCanBeReplaced) {
    EXPECT_EQ(result({"--fork", "prague"}).at("fork"), "Prague");
    EXPECT_TRUE(has(result({"--fork", "Cancun"}).value("error", ""), "fields of Prague"));
    expect_refusal(run({"--fork", "Cancan"}), "unknown fork \"Cancan\"; the forks are Frontier, ");

    const auto with_genesis = [&](const std::string& config) {
        folder.write("genesis.json", R"({"config": {"londonBlock": 0, "pragueTime": 0,
            "terminalTotalDifficulty": 58750000000000000000000, )" +
                                         config + "}}");
        return result({"--genesis", folder / "genesis.json"});
    };
    EXPECT_EQ(with_genesis(R"("chainId": 1, "osakaTime": 1800000037)").at("fork"), "Prague");
    EXPECT_EQ(with_genesis(R"("chainId": 1, "osakaTime": 1800000036)").at("fork"), "Osaka");
    EXPECT_TRUE(has(with_genesis(R"("chainId": 5)").value("error", ""), "wrong_chain_id"));
    const json no_blobs = with_genesis(R"("chainId": 1, "bpo3Time": 1,
        "blobSchedule": {"bpo3": {"target": 0, "max": 0, "baseFeeUpdateFraction": 1}})");
    EXPECT_TRUE(has(no_blobs.value("error", ""), "block_blob_gas_exceeded"));
}

TEST_F(Replay, FilesAsPeopleSaveThemGiveTheSameResult) {
    auto& input = block["transactions"][2]["input"].get_ref<std::string&>();
    for (char& letter : input) letter = std::toupper(letter);
    block = {{"jsonrpc", "2.0"}, {"id", 1}, {"result", block}};
    witness = json::array({{{"jsonrpc", "2.0"}, {"id", 1}, {"result", witness}}});
    folder.write("30000003.json", witness.dump());
    folder.write("saved/Block 3.JSON", "\xef\xbb\xbf\r\n" + file.dump() + "\r\n");
    folder.write("saved/._Block 3.json", "not a block");
    const Completion done = assay({"replay", folder / "saved", "--witnesses", folder.path()});
    EXPECT_EQ(done.status, 0) << done.errors;
    EXPECT_TRUE(has(done.output, "senders, sha3Uncles, stateRoot"));
}

TEST_F(Replay, BadInputNamesTheFileThePlaceAndTheCause) {
    folder.write("cut.json", file.dump(1).substr(0, 30));
    expect_refusal(assay({"replay", folder / "cut.json"}),
                   "cut.json: invalid JSON: parse error at line 3, column ");
    expect_refusal(assay({"replay", "examples/chain/witnesses"}), "this is not a block file");
    const std::string answer = R"({"jsonrpc": "2.0", "result": null})";
    for (const auto& [text, cause] : std::map<std::string, std::string>{
             {answer, "the node's answer is empty"},
             {"[" + answer + "," + answer + "]", "a batch of 2 answers"},
             {R"({"jsonrpc": "2.0", "error": "too many requests"})", "error: too many requests"},
             {{"\xFF\xFE{\0}\0", 6}, "UTF-16"}}) {
        folder.write("saved.json", text);
        expect_refusal(assay({"replay", folder / "saved.json"}), cause);
    }
    expect_refusal(assay({"replay", "examples/none"}), "examples/none: no such file or folder");
    expect_refusal(assay({"replay", "cmake"}), "cmake: holds no .json or .json.zst file");
    expect_refusal(run({"--witnesses", "examples/none"}), "examples/none: no such folder");

    file["prestate"][miner.substr(2)] = json::object();
    expect_refusal(run(), "this account is listed twice");
    block["transactions"][2] = block["transactions"][2]["hash"];
    expect_refusal(run(), "block.transactions[2]: this is only a hash");
    block["transactions"][1]["input"] = "0x123";
    expect_refusal(run(), "block.json: block.transactions[1].input: odd number of hex digits (3)");
    block["transactions"][0]["type"] = "0x7e";
    expect_refusal(run(), "block.transactions[0].type: unknown transaction type");
    block["gasLimit"] = "0x10000000000000000";
    expect_refusal(run(), "block.gasLimit: the number does not fit in 64 bits");
    block.erase("miner");
    expect_refusal(run(), "block.json: block: \"miner\" is missing");
}

/// Stores BLOCKHASH(0) and logs the call's value. EELS gave the roots and the signed bytes.
class StateTest : public testing::Test {
protected:
    json result() {
        folder.write("deep/test.json", json{{"store", vector}}.dump());
        const Completion done = assay({"evm", "statetest", folder.path()});
        json found = json::parse(done.output).at(0);
        EXPECT_EQ(done.status, found.at("pass") == true ? 0 : 1);
        return found;
    }

    test::Folder folder;
    json vector = json::parse(R"({
        "env": {"currentCoinbase": "0x00000000000000000000000000000000000000bb",
            "currentNumber": "0x01", "currentTimestamp": "0x01", "currentGasLimit": "1000000",
            "currentBaseFee": "0x07"},
        "pre": {"0x7e5f4552091a69125d5dfcb7b8c2659029395bdf": {"balance": "1000000000"},
            "0x00000000000000000000000000000000000000cc": {"code": "0x5f405f55345f5fa1"}},
        "transaction": {"secretKey": "0x01", "to": "0x00000000000000000000000000000000000000cc",
            "nonce": "0x00", "gasPrice": "0x0a", "data": ["0x"], "gasLimit": ["100000", "20999"],
            "value": ["0x04", "0x05"]},
        "post": {"Osaka": [{"indexes": {"data": 0, "gas": 0, "value": 1},
            "hash": "0x5a8b085182803c3b7fe87c60077685c3f0c6bab3eb0d10ab31552185d1407be2",
            "logs": "0x6894c3846aea1d1187da65b15c470b40282eafc126239d65c71ab3d6a77e5d45"}]}})");
    json& entry = vector["post"]["Osaka"][0];
};

TEST_F(StateTest, PassesFromFieldsAndFromSignedBytes) {
    const json found = result();
    EXPECT_EQ(found.at("pass"), true) << found;
    EXPECT_EQ(found.at("name"), "store");
    EXPECT_EQ(found.at("fork"), "Osaka");
    entry["txbytes"] =
        "0xf860800a830186a09400000000000000000000000000000000000000cc058026a0d3179d19e98e0cea397388"
        "7b"
        "f8359f23a244e6671906dbbc4a2a8f0e71f718daa053380ed1adc7841b445ef06f1938a9984869fe9571c5947e"
        "0370ca7dce2db195";
    EXPECT_EQ(result().at("pass"), true);
    entry["txbytes"] = "0xf860";
    EXPECT_TRUE(has(result().value("error", ""), "rejected: invalid RLP"));
}

TEST_F(StateTest, FailsOnAFalseExpectation) {
    nudge(entry["logs"]);
    EXPECT_TRUE(has(result().value("error", ""), "the logs hash is 0x6894"));
    nudge(entry["hash"]);
    EXPECT_TRUE(has(result().value("error", ""), "the state root is 0x5a8b"));
    entry["expectException"] = "TR_NoFunds";
    EXPECT_EQ(result().at("error"), "the transaction was accepted; expected TR_NoFunds");
}

TEST_F(StateTest, ARejectionLeavesTheStateAsItWas) {
    entry["indexes"]["gas"] = 1;
    EXPECT_EQ(result().at("error"), "the transaction was rejected: intrinsic_gas_too_low");
    entry["expectException"] = "TransactionException.INTRINSIC_GAS_TOO_LOW";
    entry["hash"] = "0x159afcc71c73fb462f45ee03b1dc7661e4069b972836f5615c70e20269890c49";
    entry["logs"] = "0x1dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d49347";
    EXPECT_EQ(result().at("pass"), true);
}

TEST_F(StateTest, NothingPassesWithoutRunning) {
    vector["post"] = {{"Atlantis", {entry}}};
    EXPECT_EQ(result().at("error"), "skipped: unknown fork");
    expect_refusal(assay({"evm", "statetest", folder.path(), "--fork", "Berlin"}),
                   "no case is of the fork Berlin");
}

}  // namespace
}  // namespace assay::cli
