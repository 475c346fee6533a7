#include "base/file.hpp"
#include "prove.hpp"

namespace assay::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

project::Completion build(const fs::path& file, const fs::path& out, bool as_json = true) {
    project::Invocation invocation = prove_invocation({file, "--out", out, "--jobs", "1"});
    invocation.arguments[0] = "build";
    if (as_json) invocation.arguments.emplace_back("--json");
    return project::run(invocation);
}

/// By line.
std::map<unsigned, json> refutations(const project::Completion& done) {
    const json document = json::parse(done.output);
    std::map<unsigned, json> found;
    for (const json& result : document.at("results")) {
        EXPECT_TRUE(result["source"].value("file", "").ends_with(".spec"));
        if (result["verdict"] == "refuted") found[result["source"]["line"]] = result;
    }
    return found;
}

TEST(Build, ProvesTheExamplesWhichThenWorkOnANode) {
    const Folder out;
    for (const std::string name : {"token", "escrow", "timelock"}) {
        const project::Completion done =
            build("examples/specs/" + name + ".spec", out.path(), false);
        ASSERT_EQ(done.status, 0) << done.output << done.errors;
    }
    EXPECT_EQ(json::parse(read_file(out / "Token.json"))["proof"]["verdict"], "proved");
    const project::Completion used = project::run(
        {.program = fs::absolute("tests/cli/specs_on_anvil.sh"), .arguments = {out.path()}});
    EXPECT_EQ(used.status, 0) << used.errors;
}

TEST(Build, ProvesEachPartOfTheLanguage) {
    const Folder out;
    const project::Completion done = build("tests/lang/everything.spec", out.path(), false);
    EXPECT_EQ(done.status, 0) << done.output << done.errors;
}

TEST(Build, RefusesATransferToOneselfAndAnOverflow) {
    const Folder folder({{"ledger.spec", R"(contract Ledger {
    storage held: map<address, u256>
    storage total: u256
    invariant sum(held) == total
    pub fn give(to: address, amount: u256)
        requires held[msg.sender] >= amount
        ensures held[msg.sender] == old(held[msg.sender]) - amount
        ensures held[to] == old(held[to]) + amount
    pub fn mint(amount: u256) {
        total += amount
        held[msg.sender] += amount
    }
})"}});
    const project::Completion done = build(folder / "ledger.spec", folder / "out");
    EXPECT_EQ(done.status, 1) << done.errors;
    EXPECT_FALSE(fs::exists(folder / "out"));
    const auto refuted = refutations(done);
    EXPECT_TRUE(refuted.contains(4));
    EXPECT_TRUE(refuted.contains(10));
    const json& call = refuted.at(7)["counterexample"]["calls"].back();
    EXPECT_TRUE(has(call.value("calldata", ""), call.value("sender", "").substr(2)));

    folder.write("Ledger.sol", "contract Mine {}");
    EXPECT_TRUE(has(build(folder / "ledger.spec", folder.path()).errors, "was not written by"));
}

TEST(Build, PointsAtTheSpecificationWhenTheCompilerObjects) {
    const Folder folder(
        {{"a.spec",
          "\xEF\xBB\xBF"
          "contract A {\r\n  pub fn f() -> u256 {\r\n    return msg.value\r\n} }"}});
    const project::Completion done = build(folder / "a.spec", folder / "out");
    EXPECT_EQ(done.status, 2);
    EXPECT_TRUE(has(done.errors, "a.spec:3:5: \"msg.value\""));
}

}  // namespace
}  // namespace assay::test
