#include <gtest/gtest.h>

#include "base/environment.hpp"
#include "base/file.hpp"
#include "prove.hpp"

namespace assay::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

struct Outcome {
    int status = 0;
    json report;

    [[nodiscard]] const json& stage(const std::string& name) const {
        const json& stages = report.at("stages");
        return *std::ranges::find(stages, name,
                                  [](const json& one) { return one.value("name", ""); });
    }
    [[nodiscard]] std::string status_of(const std::string& name) const {
        return stage(name).at("status");
    }
};

Outcome gate(std::vector<std::string> arguments) {
    project::Invocation invocation = prove_invocation(std::move(arguments));
    invocation.arguments.front() = "gate";
    invocation.arguments.append_range(std::vector<std::string>{"--json", "--fuzz-calls", "500"});
    const project::Completion done = project::run(invocation);
    EXPECT_NE(done.status, 2) << done.errors;
    return {done.status, json::parse(done.output)};
}

std::string search_path() { return environment_variable("PATH").value_or(""); }

TEST(Gate, ShipsTheExample) {
    const Outcome outcome = gate({"examples/gate"});
    EXPECT_EQ(outcome.status, 0) << outcome.report.at("stages");
    EXPECT_EQ(outcome.report.at("decision"), "SHIP");
    for (const json& stage : outcome.report.at("stages")) EXPECT_EQ(stage.at("status"), "passed");
}

TEST(Gate, CertifiesWhatAnvilDeploys) {
    const Folder folder;
    const project::Completion done =
        project::run({.program = fs::absolute("tests/cli/certificates_on_anvil.sh"),
                      .arguments = {ASSAY_PROGRAM, folder.path()},
                      .folder = fs::current_path()});
    EXPECT_EQ(done.status, 0) << done.errors;
}

TEST(Gate, ACertificateReplacesNoLink) {
    const Folder folder;
    fs::create_symlink("elsewhere", folder / "cert");
    const project::Completion done =
        project::run({.program = ASSAY_PROGRAM,
                      .arguments = {"gate", "--key", "key", "--cert", "cert"},
                      .folder = folder.path()});
    EXPECT_EQ(done.status, 2);
    EXPECT_TRUE(has(done.errors, "needs a plain file"));
}

TEST(Gate, NeverShipsWithoutAnAnswerFromItsTools) {
    const Folder folder({{"A.sol",
                          "contract A { function test_a() external pure { assert(id(1) == 1); }"
                          "function id(uint a) internal pure returns (uint) { return a; } }"}});
    const std::string forge = project::find_program("forge").value();
    const auto with = [&](const std::string& trouble, bool builds, const char* limit = "600") {
        const std::string version = "[ $1 = --version ] && echo 1.0 && exit\n";
        folder.write_script("bin/slither", version + trouble);
        folder.write_script(
            "bin/forge",
            version + (builds ? "[ $1 = build ] && exec " + forge + " \"$@\"\n" : "") + trouble);
        const ScopedVariable path("PATH", (folder / "bin").string() + ":" + search_path());
        const Outcome outcome = gate({folder / "A.sol", "--tool-timeout", limit});
        EXPECT_EQ(outcome.status, 1) << trouble;
        EXPECT_EQ(outcome.status_of("build") == "passed", builds) << trouble;
        EXPECT_EQ(outcome.status_of("forge-test"), "degraded") << trouble;
        EXPECT_EQ(outcome.status_of("slither"), "degraded") << trouble;
        return outcome.stage("slither").dump();
    };
    for (const char* trouble :
         {"echo garbage", R"(echo '{"success": true, "results": {}}')", "echo {; kill -9 $$"}) {
        with(trouble, false);
        with(trouble, true);
    }
    const std::string partial = R"(printf %s '{"success": true, "results": {"list-detectors": [],
        "console": {"stderr": "Impossible to generate IR for f\n. analyzed (1 contracts"}}}')";
    EXPECT_TRUE(has(with(partial, true), "did not analyse everything"));
    EXPECT_TRUE(has(with("exit 255", true), "(exit status 255)"));
    with("sleep 100", false, "0.5");

    const ScopedVariable path("PATH", folder / "nothing");
    const Outcome outcome = gate({folder / "A.sol"});
    EXPECT_EQ(outcome.report.at("decision"), "NO_SHIP");
    EXPECT_TRUE(has(outcome.stage("build").dump(), "forge is not on the PATH"));
}

/// Every way that we know for a change to go easy on itself.
TEST(Gate, ObeysOnlyThePolicy) {
    const Folder outside({{"base.toml", ""}, {"precious", "mine"}});
    const Folder folder(
        {{"foundry.toml", "[profile.default]\nskip = ['*.t.sol']\nno_match_test = 'test'"},
         {"halmos.toml", "[global]\nmatch-test = 'nothing'"},
         {".env", "SECRET=7"},
         {"slither.config.json", R"({"detectors_to_exclude": "weak-prng"})"},
         {"src/Dice.sol", R"(
/// @custom:assume last < 6
/// @custom:invariant last < 7
contract Dice {
    uint256 public last;
    // slither-disable-next-line weak-prng
    function roll() external { last = block.timestamp % 6 * bytes("ERROR:").length / 6; }
    function pause() external {}
})"},
         {"test/Dice.t.sol", R"(
interface Vm {
    function dumpState(string calldata) external;
    function skip(bool) external;
    function envOr(string calldata, uint256) external returns (uint256);
}
contract T {
    Vm constant vm = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);
    /// forge-config: default.fuzz.runs = 0
    function testFuzz_small(uint256 a) public pure { assert(a < 5); }
    function test_skipped() public { vm.skip(true); assert(msg.sender == address(0)); }
    function test_write() public {
        vm.dumpState(")" + (outside / "precious").string() +
                                 R"(");
        assert(msg.sender != address(0));
    }
    function check_secret() public { assert(vm.envOr("SECRET", 0) == 0); }
    /// @custom:halmos --loop 2
    function check_loop(uint256 n) public pure {
        uint256 s = 1;
        for (uint256 i; i < n; i++) s = s * 3 + i;
        assert(s != 77777);
    }
    /// @custom:halmos --panic-error-codes 0x12
    function check_deaf(uint256 a) public pure { assert(a == 1); }
})"},
         {"assay.toml", R"(
waiver = [{stage = "forge-test", reason = "r"},
          {stage = "fuzz", name = "testFuzz_small", reason = "r"},
          {stage = "slither", contract = "Dice", name = "weak-prng", reason = "only a game"},
          {stage = "fake-success", name = "pause", reason = "r"},
          {stage = "proofs", name = "check_deaf", reason = "r"}]
bound = [{name = "check_loop", limit = 2, reason = "r"}]
assumption = [{text = "last<6", reason = "r"}])"}});

    const Outcome strict = gate({folder.path(), "--policy", outside / "base.toml"});
    EXPECT_EQ(strict.status, 1);
    const std::multimap<std::string, std::string> causes{{"forge-test", "it fails: panic"},
                                                         {"forge-test", "skips itself"},
                                                         {"fuzz", "testFuzz_small"},
                                                         {"slither", "weak-prng"},
                                                         {"fake-success", "pause"},
                                                         {"proofs", "no [[bound]] accepts"},
                                                         {"proofs", "no [[assumption]] accepts"},
                                                         {"proofs", "leave out 0x01"}};
    for (const auto& [stage, cause] : causes) EXPECT_TRUE(has(strict.stage(stage).dump(), cause));
    if (!has(strict.report.at("warnings").dump(), "Landlock"))
        EXPECT_EQ(read_file(outside / "precious"), "mine");

    const Outcome lenient = gate({folder.path()});
    EXPECT_EQ(lenient.status, 0) << lenient.report.at("stages");
    EXPECT_EQ(lenient.status_of("slither"), "waived");
    EXPECT_FALSE(fs::exists(folder / "out") || fs::exists(folder / "cache"));
}

TEST(Gate, ProvesAContractWithAnInitialiserFromEmptyStorageToo) {
    const Folder folder({{"Fee.sol", R"(
/// @custom:invariant divisor > 0
contract Fee {
    uint256 public divisor = 100;
    bool started;
    function initialize() external { require(!started); started = true; }
})"}});
    const Outcome outcome = gate({folder / "Fee.sol"});
    EXPECT_EQ(outcome.status_of("proofs"), "failed");
    EXPECT_TRUE(has(outcome.stage("proofs").dump(), "as behind a proxy, refuted"));
}

}  // namespace
}  // namespace assay::test
