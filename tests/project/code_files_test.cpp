// Compiled code, in each form in which people have it.
#include "project/artifact.hpp"
#include "solidity.hpp"

namespace assay::project {
namespace {

using test::has;

class CodeFiles : public testing::Test {
protected:
    [[nodiscard]] Artifact saved(const std::string& text, const std::string& file = "a b:é/code",
                                 const std::string& contract = "") const {
        folder.write(file, text);
        return load_artifact((folder / file).string() + contract);
    }

    [[nodiscard]] std::string refusal(const std::string& text) const {
        return test::input_error([&] { saved(text).require_comparable(false); });
    }

    test::Folder folder;
    /// PUSH32 0, as solc leaves it for an immutable.
    const std::string blank = "7f" + std::string(64, '0');
};

TEST_F(CodeFiles, EachFormOfHexGivesTheSameCode) {
    const Bytes code{0x60, 0xab, 0x60, 0xcd};
    for (const char* text : {
             "60ab60cd",
             "0X60AB60CD\r\n",
             "\r======= A.sol:A =======\rBinary of the runtime part:\r60ab60cd\r",
             "\xEF\xBB\xBF 0x60ab\n60 cd\n\n",
             "\"0x60ab60cd\"\n",
             R"({"jsonrpc": "2.0", "id": 1, "result": "0x60ab60cd"})",
             R"([{"jsonrpc": "2.0", "id": 1, "result": "0x60ab60cd"}])",
             ("\n======= A.sol:I =======\nBinary of the runtime part:\n\n"
              "\n======= A.sol:A =======\nBinary:\n00\nBinary of the runtime part:\n60ab60cd\n"),
         }) {
        EXPECT_EQ(saved(text).runnable_code(), code) << text;
    }
    EXPECT_EQ(load_artifact("0X60AB60cd").runnable_code(), code);
    EXPECT_EQ(load_artifact("60ab60cd").runnable_code(), code);
    EXPECT_EQ(load_artifact("0x").runnable_code(), Bytes{});
}

TEST_F(CodeFiles, WhatIsNotCodeIsNamed) {
    EXPECT_TRUE(has(refusal({"\xFF\xFE"
                             "6\0"
                             "0\0",
                             6}),
                    "UTF-16"));
    EXPECT_TRUE(has(refusal(R"({"jsonrpc": "2.0", "error": {"message": "pruned"}})"), "pruned"));
    EXPECT_TRUE(has(refusal(R"({"jsonrpc": "2.0", "result": null})"), "holds no code"));
    EXPECT_TRUE(has(refusal(R"([{"type": "fallback"}, {"type": "receive"}])"), "an ABI"));
    EXPECT_TRUE(has(refusal(R"({"errors": [{"severity": "error", "message": "Oops"}]})"), "Oops"));
    EXPECT_TRUE(has(refusal(R"({"bytecode": "0x6000"})"), "only creation code"));
    const auto argument = [](const std::string& text) {
        return test::input_error([&] { load_artifact(text); });
    };
    EXPECT_TRUE(has(argument("c1"), "No such file"));
    EXPECT_TRUE(has(argument("0x" + std::string(40, 'a')), "is an address"));
    EXPECT_TRUE(has(argument(folder.path()), "is a folder"));
}

TEST_F(CodeFiles, ContractsOfOneNameAreToldApartByTheirFiles) {
    const std::string text =
        R"({"contracts": {"x/A.sol:A": {"bin-runtime": "01"}, "y/A.sol:A": {"bin-runtime": "02"}}})";
    EXPECT_TRUE(has(test::input_error([&] { return saved(text, "c:d/all.json", ":A"); }),
                    "it has x/A.sol:A, y/A.sol:A"));
    EXPECT_EQ(saved(text, "c:d/all.json", ":y/A.sol:A").runnable_code(), Bytes{2});
}

TEST_F(CodeFiles, ALinkersMarkGetsTheNameOfItsLibrary) {
    // The start of the Keccak hash of "L.sol:L".
    const std::string hash = "d01e385b4900e643cf78e7b685a133a8ae";
    const std::string code = "73__$" + hash + "$__";
    for (const std::string& text :
         {code + "\n\n// $" + hash + "$ -> L.sol:L\n",
          R"({"contracts": {"L.sol:L": {"bin": ""}, "A.sol:A": {"bin-runtime": ")" + code +
              "\"}}}"}) {
        const Artifact artifact = saved(text);
        EXPECT_EQ(artifact.runtime().libraries.at(0).name, "L.sol:L");
        EXPECT_TRUE(has(test::input_error([&] { return artifact.runnable_code(); }), "fill in"));
    }
}

TEST_F(CodeFiles, AnImmutableIsNoticedAfterAnOldAssertButNotInData) {
    const auto combined = [](const std::string& code) {
        return R"({"contracts": {"A.sol:A": {"bin-runtime": ")" + code + "\"}}}";
    };
    EXPECT_TRUE(has(refusal(combined("fe5b" + blank)), "does not say where"));
    EXPECT_EQ(saved(combined("00fe" + blank)).runnable_code().size(), 35);
}

TEST_F(CodeFiles, HardhatsImmutablesAreFoundInItsBuildInfo) {
    const std::string info =
        R"({"output": {"sources": {"A.sol": {"ast": {"nodes": [
            {"nodeType": "VariableDeclaration", "id": 7, "name": "fee"}]}}},
            "contracts": {"A.sol": {"A": {"evm": {"deployedBytecode": {"object": ")" +
        blank + R"(", "immutableReferences": {"7": [{"start": 1, "length": 32}]}}}}}}}})";
    const auto artifact = [&](const std::string& members) {
        return saved(R"({"contractName": "A", "sourceName": "A.sol", "deployedBytecode": "0x)" +
                         blank + "\", " + members + "}",
                     "artifacts/A.sol/A.json");
    };
    const std::string second = R"("_format": "hh-sol-artifact-1")";
    EXPECT_TRUE(has(test::input_error([&] { artifact(second).require_comparable(false); }),
                    "does not say where"));
    folder.write("artifacts/build-info/1.output.json", info);
    EXPECT_EQ(artifact(R"("_format": "hh3-artifact-1", "buildInfoId": "1")")
                  .runtime()
                  .immutables.at(0)
                  .name,
              "fee");
    folder.write("artifacts/A.sol/A.dbg.json", R"({"buildInfo": "../build-info/1.output.json"})");
    EXPECT_EQ(artifact(second).runtime().immutables.at(0).name, "fee");
    // In deployed code, the immutable may really be zero.
    EXPECT_EQ(saved(blank).runnable_code().size(), 33);
}

}  // namespace
}  // namespace assay::project
