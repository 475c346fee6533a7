// What assay says, held against what real Forge does.
#include "base/file.hpp"
#include "prove.hpp"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using test::has;

/// Whether each "Contract.name" passes.
std::map<std::string, bool> run_forge(const fs::path& root, const char* match = "^test") {
    const project::Completion done = project::run(
        {.program = *project::find_program("forge"),
         .arguments = {"test", "--json", "--offline", "--match-test", match, "--fuzz-seed", "1"},
         .environment = {"FOUNDRY_SOLC=" + project::find_program("solc")->string()},
         .folder = root});
    EXPECT_TRUE(done.output.starts_with('{')) << done.output << done.errors;
    const json suites = json::parse(done.output);
    std::map<std::string, bool> passes;
    for (const auto& [suite, tests] : suites.items()) {
        for (const auto& [name, result] : tests.at("test_results").items()) {
            const std::string contract = suite.substr(suite.find(':') + 1);
            passes[contract + "." + name.substr(0, name.find('('))] =
                result.at("status") == "Success";
        }
    }
    return passes;
}

TEST(Forge, AgreesAboutItsOwnTests) {
    const test::Folder folder;
    fs::copy("tests/cli/forge_cases", folder.path(), fs::copy_options::recursive);
    const auto results = test::results_of({folder.path(), "--function", "(test|invariant)"});
    const auto passes = run_forge(folder.path(), "^(test|invariant)");
    ASSERT_GT(results.size(), 35U);
    ASSERT_EQ(results.size(), passes.size());
    EXPECT_TRUE(has(results.at("RevertsInAPrank.invariant_neverTheActor_fails").dump(),
                    "reverts, but its pranks"));
    for (const auto& [name, result] : results) {
        const bool fails = name.ends_with("_fails");
        const bool is_unmodelled = name.ends_with("_unmodelled");
        // Forge gives a contract whose `setUp` fails that one result.
        const std::string set_up = name.substr(0, name.find('.')) + ".setUp";
        EXPECT_EQ(passes.at(passes.contains(set_up) ? set_up : name), !fails && !is_unmodelled)
            << name;
        const char* verdict = fails ? "refuted" : "proved";
        EXPECT_EQ(result.at("verdict"), is_unmodelled ? "unknown" : verdict) << result.dump(1);
    }
}

TEST(Forge, FailsEachCounterexampleUntilTheFaultIsMended) {
    const test::Folder folder;
    fs::copy("tests/cli/counterexamples", folder.path(), fs::copy_options::recursive);
    const auto results = test::results_of({folder.path(), "--forge-tests", folder / "test/assay"});
    ASSERT_EQ(results.size(), 6U);
    for (const auto& [name, result] : results) {
        ASSERT_EQ(result.at("verdict"), "refuted") << result.dump(1);
        EXPECT_TRUE(has(result["counterexample"].value("rerun", ""), "--match-path test/assay/"));
    }
    const std::string with_key = results.at("BankTest.check_values").dump();
    EXPECT_TRUE(has(with_key, "vm.rememberKey(...)") && !has(with_key, "918273645")) << with_key;
    EXPECT_GE(results.at("BankTest.invariant_neverCloses")["counterexample"]["calls"].size(), 3U);
    for (const fs::path& file : fs::directory_iterator(folder / "test/assay")) {
        for (const char* danger : {"\x1b", "\n*/", "\xe2\x80\xae", "forge-config:"}) {
            EXPECT_FALSE(has(read_file(file), danger));
        }
    }
    for (const bool is_mended : {false, true}) {
        std::string source = read_file(folder / "src/Bank.sol");
        if (is_mended)
            folder.write("src/Bank.sol", source.replace(source.find("true"), 4, "false"));
        const auto passes = run_forge(folder.path());
        EXPECT_EQ(passes.size(), results.size());
        for (const auto& [name, passed] : passes) EXPECT_EQ(passed, is_mended) << name;
    }
}

TEST(Counterexamples, ReplaceNoFileOfTheUsers) {
    const test::Folder folder;
    const std::vector<std::string> arguments{"tests/cli/counterexamples", "-mt", "check_fee",
                                             "--forge-tests", folder.path()};
    test::prove(arguments);
    const fs::path file = *fs::directory_iterator(folder.path());
    EXPECT_TRUE(has(test::prove(arguments).output, "To rerun it: forge test --match-path "));
    project::write_file(file, "mine");
    EXPECT_TRUE(has(test::prove(arguments).output, "is in the way"));
    EXPECT_EQ(read_file(file), "mine");
}

TEST(Counterexamples, HaveRoundValuesAndADecodedTrace) {
    const std::string output =
        test::prove({"tests/cli/counterexamples", "-mt", "check_fee"}).output;
    EXPECT_TRUE(has(output, R"(
      BankTest.check_fee(amount = 2000000)
        console.log: pay 2000000!  test/Bank.t.sol:36
        alice → Bank.pay(amount = 2000000)  returns paid = 2000000  test/Bank.t.sol:38
          emit Paid(to = 0x00000000000000000000000000000000000a11ce, amount = 2000000)  src/Bank.sol:19
)"));
}

TEST(Counterexamples, StayTextInJUnit) {
    const test::Folder folder;
    test::prove({"tests/cli/counterexamples", "-mt", "check_text", "--junit", folder / "a.xml"});
    const std::string xml = read_file(folder / "a.xml");
    EXPECT_TRUE(has(xml, R"(<testsuites name="assay" tests="1" failures="1" errors="0")"));
    EXPECT_TRUE(has(xml, R"x(<testcase name="check_text()" classname="BankTest")x"));
    EXPECT_TRUE(has(xml, "]]&gt;&lt;a b=&quot;&amp;&quot;&gt;"));
    for (const char* danger : {"\x1b", "<a ", "]]>"}) EXPECT_FALSE(has(xml, danger));
}

}  // namespace
}  // namespace assay::cli
