// A sample of the state and blockchain tests, and geth's `t8n` cases, through the built program.
#include <nlohmann/json.hpp>

#include "archives.hpp"
#include "base/file.hpp"

namespace assay::testing {
namespace {

using nlohmann::json;

project::Completion assay_evm(std::vector<std::string> arguments,
                              const std::filesystem::path& folder = "/") {
    arguments.insert(arguments.begin(), "evm");
    return project::run({.program = ASSAY_PROGRAM, .arguments = arguments, .folder = folder});
}

TEST_F(Vectors, StateAndBlockchainSample) {
    struct Sample {
        std::string set;
        std::string runner;
        std::string pattern;
        int cases;
    };
    // The last letter of a name picks files from all over a set, and none of the slow ones.
    for (const auto& [set, runner, pattern, cases] :
         std::vector<Sample>{{"state-eest", "statetest", "*[dnt].json", 6279},
                             {"state-legacy", "statetest", "*[dnt].json", 10'772},
                             {"blockchain-eest", "blocktest", "*[dnt].json", 1316},
                             {"blockchain-eest-extra", "blocktest", "*[dnt].json", 3015},
                             {"blockchain-legacy", "blocktest", "*.json", 2751}}) {
        const project::Completion done = assay_evm({runner, unpack(set, pattern)});
        EXPECT_EQ(done.status, 0) << set;
        EXPECT_EQ(done.errors,
                  std::to_string(cases) + " of " + std::to_string(cases) + " passed\n");
    }
}

struct TransitionCase {
    std::string folder;
    std::string fork;
    std::string expected = "exp.json";
    std::vector<std::string> flags{};
};

/// Geth adds addresses and amounts to the phrase that names a fault, and words its RLP errors.
void drop_details_of_errors(json& expected, const json& found) {
    if (!expected.contains("rejected")) return;
    for (size_t i = 0; i < expected["rejected"].size(); ++i) {
        auto& error = expected["rejected"][i]["error"].get_ref<std::string&>();
        const std::string ours = found.at("rejected").at(i).at("error");
        if (error.starts_with(ours) || error.starts_with("rlp:")) error = ours;
    }
}

TEST_F(Vectors, Transitions) {
    const auto data = unpack("geth-tools", "*/cmd/evm/*") / "go-ethereum/cmd/evm/testdata";
    const auto run = [&](const TransitionCase& test) {
        std::vector<std::string> arguments = {"t8n", "--state.fork", test.fork};
        for (const std::string output : {"alloc", "result", "body"}) {
            arguments.push_back("--output." + output + "=stdout");
        }
        arguments.insert(arguments.end(), test.flags.begin(), test.flags.end());
        return assay_evm(arguments, data / test.folder);
    };
    for (const TransitionCase& test : std::vector<TransitionCase>{
             {"1", "Byzantium"},
             {"3", "Berlin"},
             {"5", "Byzantium", "exp.json", {"--state.reward", "0x80"}},
             {"13", "London"},
             {"13", "London", "exp2.json", {"--input.txs", "signed_txs.rlp"}},
             {"14", "London"},
             {"14", "London", "exp2.json", {"--input.env", "env.uncles.json"}},
             {"14", "Berlin", "exp_berlin.json", {"--input.env", "env.uncles.json"}},
             {"19", "London", "exp_london.json"},
             {"19", "ArrowGlacier", "exp_arrowglacier.json"},
             {"19", "GrayGlacier", "exp_grayglacier.json"},
             {"23", "Berlin"},
             {"24", "Paris"},
             {"25", "Paris"},
             {"26", "Shanghai"},
             {"28", "Cancun", "exp.json", {"--input.txs", "txs.rlp"}},
             {"29", "Cancun"},
             {"30", "Cancun", "exp.json", {"--input.txs", "txs_more.rlp"}},
             {"33", "Prague"},
             {"34", "Osaka"}}) {
        SCOPED_TRACE(test.folder + "/" + test.expected);
        const project::Completion done = run(test);
        ASSERT_EQ(done.status, 0) << done.errors;
        const json found = json::parse(done.output);
        json expected = json::parse(read_file(data / test.folder / test.expected));
        if (expected.contains("result"))
            drop_details_of_errors(expected["result"], found["result"]);
        for (const auto& [part, value] : expected.items()) {
            EXPECT_EQ(json::diff(value, found.at(part)).dump(), "[]") << part;
        }
    }
    EXPECT_EQ(run({"1", "Frontier+1346"}).status, 2);
    EXPECT_TRUE(run({"4", "Berlin"}).errors.contains("BLOCKHASH asks for the hash of block 3"));
    EXPECT_TRUE(run({"24", "Paris", "", {"--input.env", "env-missingrandom.json"}})
                    .errors.contains("\"currentRandom\" is missing"));
}

}  // namespace
}  // namespace assay::testing
