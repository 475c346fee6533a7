// `assay evm run`, `t8n` and `blocktest` through the built program.
#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "solidity.hpp"
#include "test_chain.hpp"

namespace assay::cli {
namespace {

using nlohmann::json;
using project::Completion;
using test::has;

Completion assay_evm(std::vector<std::string> arguments, const std::string& input = "") {
    arguments.insert(arguments.begin(), "evm");
    return project::run({.program = ASSAY_PROGRAM, .arguments = arguments, .input = input});
}

void expect_bad_input(const Completion& done, std::string_view message) {
    EXPECT_EQ(done.status, 2);
    EXPECT_TRUE(has(done.errors, message));
}

TEST(EvmRun, PrintsTheOutputOrTheError) {
    const std::string echo = "365f5f37365ff3";
    EXPECT_EQ(assay_evm({"run", echo, "--input", "0xbeef"}).output, "0xbeef\n");
    EXPECT_EQ(assay_evm({"run", "--codefile", "-", "--input", "01"}, echo + "\r\n").output,
              "0x01\n");
    EXPECT_EQ(assay_evm({"run", echo, "--fork", "Paris"}).output, "0x\n error: invalid opcode\n");
    // The receiver starts warm, as in a transaction.
    EXPECT_TRUE(has(assay_evm({"run", "3031", "--statdump"}).errors, "gas used:    102\n"));
    EXPECT_TRUE(
        has(assay_evm({"run", "--create", "60015ff3", "--dump"}).output, R"("code": "0x00")"));
    // The sender, which has nothing, is not left in the state.
    EXPECT_EQ(json::parse(assay_evm({"run", "00", "--dump", "--trace"}).output)["accounts"].size(),
              1U);
    expect_bad_input(assay_evm({"run", "--codefile", "-"}), "holds no code");
    expect_bad_input(assay_evm({"run", "60z0"}), "CODE: 'z' at position 3 is not a hex digit");
    expect_bad_input(assay_evm({"run", "00", "--gas", "-1"}), "--gas: ");
    EXPECT_TRUE(assay_evm({"-v"}).output.starts_with("evm version "));
}

TEST(EvmRun, TracesByEip3155) {
    EXPECT_EQ(
        assay_evm({"run", "--trace", "--gas", "9", "604056"}).errors,
        R"({"pc":0,"op":96,"gas":"0x9","gasCost":"0x3","memSize":0,"stack":[],"depth":1,)"
        R"("refund":0,"opName":"PUSH1"})"
        "\n"
        R"({"pc":2,"op":86,"gas":"0x6","gasCost":"0x8","memSize":0,"stack":["0x40"],"depth":1,)"
        R"("refund":0,"opName":"JUMP","error":"out of gas"})"
        "\n"
        R"({"output":"","gasUsed":"0x9","error":"out of gas"})"
        "\n");
    const std::string creation =
        assay_evm({"run", "--json", "--nomemory=false", "60015f5ff0"}).errors;
    EXPECT_TRUE(has(creation, R"("gasCost":"0x7d05","memSize":0)"));
    EXPECT_TRUE(has(creation, R"("depth":2,)"));
    EXPECT_TRUE(has(creation, R"("memory":"0x0000)"));
}

class EvmTransition : public ::testing::Test {
protected:
    Completion run(std::vector<std::string> flags = {}) {
        flags.insert(flags.begin(), {"t8n", "--input.alloc=stdin", "--input.env=stdin",
                                     "--input.txs=stdin", "--output.result=stdout",
                                     "--state.fork=Berlin", "--output.basedir", folder.path()});
        return assay_evm(flags, input.dump());
    }

    json alloc() { return json::parse(read_file(folder / "alloc.json")); }

    test::Folder folder;
    json input = json::parse(R"({
        "env": {"currentCoinbase": "0x00000000000000000000000000000000000000bb",
            "currentNumber": "1", "currentTimestamp": "1", "currentGasLimit": "1000000",
            "currentDifficulty": "0x20000"},
        "alloc": {"0x7e5f4552091a69125d5dfcb7b8c2659029395bdf": {"balance": "1000000000"},
            "0x00000000000000000000000000000000000000cc": {"code": "0x34600080a1"}},
        "txs": [{"secretKey": "0x01", "to": "0x00000000000000000000000000000000000000cc",
            "nonce": "0x0", "gasPrice": "0x1", "input": "0x", "gas": "100000", "value": "0x5",
            "v": "0x0", "r": "0x0", "s": "0x0"}]})");
};

TEST_F(EvmTransition, IncludesWhatIsValidAndTracesIt) {
    input["txs"].push_back(input["txs"][0]);
    const json result =
        json::parse(run({"--trace", "--trace.callframes", "--state.reward", "-1"}).output)
            .at("result");
    EXPECT_EQ(result.at("rejected"), json::parse(R"([{"index": 1, "error": "nonce too low"}])"));
    const json& receipt = result.at("receipts").at(0);
    EXPECT_EQ(receipt.at("gasUsed"), to_hex(Word{21'000 + 2 + 3 + 3 + 750}));
    EXPECT_EQ(receipt.at("logs").at(0).at("topics").at(0), to_hex(to_hash(Word{5})));
    EXPECT_EQ(alloc().at("0x00000000000000000000000000000000000000cc").at("balance"), "0x5");
    const std::string name = receipt.at("transactionHash").get<std::string>() + ".jsonl";
    EXPECT_TRUE(has(read_file(folder / ("trace-0-" + name)), R"("opName":"LOG1")"));
    EXPECT_TRUE(has(read_file(folder / ("trace-0-" + name)), R"("value":"0x5","type":"CALL")"));
    EXPECT_FALSE(exists(folder / ("trace-1-" + name)));
}

TEST_F(EvmTransition, NamesBadInputAndWritesNothing) {
    input["txs"][0]["secretKey"] = "0x00";
    expect_bad_input(run(), "txs[0].secretKey: this is not a private key");
    input["txsRlp"] = "0xc2c0";
    expect_bad_input(run(), "txsRlp: invalid RLP");
    input["env"].erase("currentDifficulty");
    expect_bad_input(run(), R"(env: "currentDifficulty" or "parentDifficulty" is needed)");
    EXPECT_FALSE(exists(folder / "alloc.json"));
}

class EvmBlockTest : public ::testing::Test {
protected:
    EvmBlockTest() {
        testing::TestChain chain("Frontier");
        chain.pre = {};
        chain.pre.set_account(sender, {.balance = 9});
        const chain::Header genesis = chain.start();
        const chain::Block block = chain.build(genesis);
        const std::string zero = to_hex(Hash{});
        vector["genesisBlockHeader"] = {
            {"hash", to_hex(header_hash(genesis))},     {"stateRoot", to_hex(genesis.state_root)},
            {"uncleHash", to_hex(genesis.ommers_hash)}, {"coinbase", to_hex(Address{})},
            {"bloom", to_hex(genesis.bloom)},           {"difficulty", to_hex(genesis.difficulty)},
            {"gasLimit", genesis.gas_limit.value},      {"extraData", "0x"}};
        for (const char* key : {"parentHash", "transactionsTrie", "receiptTrie", "mixHash",
                                "number", "gasUsed", "timestamp", "nonce"}) {
            vector["genesisBlockHeader"][key] = zero;
        }
        vector["pre"][to_hex(sender)]["balance"] = "9";
        vector["postState"] = vector["pre"];
        vector["postState"][to_hex(Address{})]["balance"] = "5000000000000000000";
        vector["blocks"][0]["rlp"] = "0xc0";
        vector["blocks"][1] = {{"rlp", to_hex(testing::TestChain::encoded(block))},
                               {"blockHeader", json::object()}};
        vector["lastblockhash"] = to_hex(header_hash(block.header));
    }

    Completion run() {
        folder.write("test.json", json{{"a[b]", vector}, {"other", 1}}.dump());
        const std::string names = (folder / "test.json").string() + "\n";
        return assay_evm({"--verbosity", "9", "blocktest", "--run", R"(a\[b\])"}, names);
    }

    std::string error() {
        const Completion done = run();
        const json result = json::parse(done.output).at(0);
        EXPECT_EQ(done.status, result.at("pass") == true ? 0 : 1);
        return result.at("error");
    }

    const Address sender = crypto::address_of_key(testing::private_key).value();
    test::Folder folder;
    json vector = {{"network", "Frontier"}};
};

TEST_F(EvmBlockTest, PassesOnlyIfEveryExpectationHolds) {
    EXPECT_EQ(error(), "");
    vector["postState"][to_hex(sender)]["storage"]["0x01"] = "0x01";
    EXPECT_TRUE(has(error(), "slot 0x1 of 0x7e5f"));
    vector["postState"].erase(to_hex(sender));
    EXPECT_TRUE(has(error(), "the existence of 0x7e5f"));
    vector["lastblockhash"] = to_hex(Hash{});
    EXPECT_TRUE(has(error(), "the last block's hash is"));
    vector["blocks"][1]["expectException"] = "TooLate";
    EXPECT_EQ(error(), "blocks[1] was accepted; expected TooLate");
    vector["blocks"][0]["blockHeader"] = json::object();
    EXPECT_TRUE(has(error(), "blocks[0] was rejected: invalid RLP"));
    vector["pre"][to_hex(sender)]["nonce"] = 1;
    EXPECT_TRUE(has(error(), "the first state has the root"));
    vector.erase("blocks");
    expect_bad_input(run(), R"(a[b]: "blocks" is missing)");
    vector["network"] = "FrontierToAtlantisAt5";
    EXPECT_EQ(error(), "skipped: unknown fork");
}

}  // namespace
}  // namespace assay::cli
