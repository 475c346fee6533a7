// `assay prove` through the built program.
#include "prove.hpp"
#include "cli/verdict_status.hpp"

namespace assay::cli {
namespace {

using nlohmann::json;
using project::Completion;
using test::has;
using test::prove;

TEST(ProveExamples, TheVaultIsProved) {
    const Completion done = prove({"examples/vault"});
    EXPECT_EQ(done.status, 0) << done.errors;
    EXPECT_TRUE(has(done.output, "\n5 proved in "));
    EXPECT_FALSE(has(done.output, "\x1b"));
}

TEST(ProveExamples, TheBrokenVaultIsRefutedByATransferToOneself) {
    const Completion done = prove({"examples/broken-vault", "--json", "--jobs", "2"});
    EXPECT_EQ(done.status, 1) << done.errors;
    const json results = json::parse(done.output).at("results");
    ASSERT_EQ(results.size(), 5);
    for (const json& result : results) {
        const bool is_false = result.at("name") == "check_transferMakesNoShares";
        ASSERT_EQ(result.at("verdict"), is_false ? "refuted" : "proved") << result;
        if (!is_false) continue;
        const json& counterexample = result.at("counterexample");
        const json& to = counterexample.at("calls").back().at("arguments").at(0);
        EXPECT_EQ(to.at("name"), "to");
        EXPECT_EQ(to.at("value"), "0x00000000000000000000000000000000000a11ce");
        EXPECT_EQ(counterexample.at("source").at("file"), "test/Vault.t.sol");
        EXPECT_EQ(counterexample.at("source").at("line"), 49);
    }
}

TEST(Prove, NamesakesAreToldApartAndTestsStartInTheProjectsBlock) {
    const test::Folder folder(
        {{"foundry.toml", "[profile.default]\nblock_timestamp = 99\nchain_id = 10"},
         {"test/a/T.t.sol",
          "contract T { function check_it() external view {"
          " assert(block.timestamp == 99 && block.chainid == 10); } }"},
         {"test/b/T.t.sol",
          "contract T { function check_it() external {} function check_it(bool) external {} }"}});
    const Completion done = prove({folder.path(), "--jobs", "1"});
    EXPECT_EQ(done.status, 0) << done.output;
    EXPECT_TRUE(has(done.output, "test/a/T.t.sol:T\n  proved   check_it "));
    EXPECT_TRUE(has(done.output, "test/b/T.t.sol:T\n  proved   check_it() "));
    EXPECT_TRUE(has(done.output, "proved   check_it(bool) "));
}

TEST(Prove, FlagsSelectTests) {
    const Completion done =
        prove({"--contract", "VaultTest", "examples/vault", "--match-test", "Trip$", "--json"});
    const json results = json::parse(done.output).at("results");
    ASSERT_EQ(results.size(), 1);
    EXPECT_EQ(results[0].at("name"), "check_roundTrip");
    EXPECT_EQ(results[0].at("source").at("line"), 27);
}

TEST(Prove, NoTestIsNoPass) {
    const test::Folder folder({{"A.sol", "contract A {}"}, {"empty/foundry.toml", ""}});
    for (const char* path : {"A.sol", "empty"}) {
        const Completion done = prove({folder / path, "--json"});
        EXPECT_EQ(done.status, 3) << done.errors;
        EXPECT_EQ(json::parse(done.output).at("verdict"), "unknown");
    }
}

TEST(Prove, BadInputExitsWith2AndNamesTheCause) {
    const test::Folder folder({{"A.sol", "contract A { \x1b[2J }"}});
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
        {{folder / "A.sol", "--json"}, "A.sol:1:14"},
        {{"examples/vault", "--solc", folder / "absent"}, "absent: no such compiler"},
        {{"examples/vault", "--contract", "Vaul"}, "`Vaul`"},
        {{"--jobs", "0"}, "--jobs"},
        {{"--jobs", "-1"}, "--jobs"},
        {{"--timeout", "nan"}, "--timeout"},
        {{"--solver", "boolector"}, "choose bitwuzla, cvc5 or yices"},
        {{"--solver-command", folder / "absent"}, "absent is not a program"},
        {{"--solver-command", "echo unsat"}, "does not work (it printed: unsat /"},
        {{"--dump-smt-directory", folder / "A.sol"}, "A.sol: cannot write queries here"},
        {{"--frobnicate"}, "--frobnicate"}};
    for (const auto& [arguments, cause] : cases) {
        const Completion done = prove(arguments);
        EXPECT_EQ(done.status, 2) << cause;
        EXPECT_EQ(done.output, "");
        EXPECT_TRUE(has(done.errors, cause));
        EXPECT_FALSE(has(done.errors, "\x1b"));
    }
}

TEST(Prove, OnlyBoundsThatTheUserStatedPass) {
    using enum check::Verdict;
    std::vector<check::Result> results = {
        {.verdict = proved}, {.verdict = bounded, .bounds = {{.stated_by_user = true}}}};
    EXPECT_EQ(exit_status(results), exit_passed);
    results[1].bounds.emplace_back();
    EXPECT_EQ(exit_status(results), exit_undecided);
    results[1].verdict = vacuous;
    EXPECT_EQ(exit_status(results), exit_undecided);
    results[0].verdict = refuted;
    EXPECT_EQ(exit_status(results), exit_failed);
}

}  // namespace
}  // namespace assay::cli
