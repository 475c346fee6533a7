// Halmos's settings, and what a project's own files may not set.
#include "base/file.hpp"
#include "prove.hpp"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using project::Completion;
using test::has;
using test::prove;
using test::results_of;

constexpr const char* source = R"sol(
interface Vm {
    function ffi(string[] calldata) external returns (bytes memory);
    function envUint(string calldata) external view returns (uint256);
    function envOr(string calldata, string calldata, int256[] calldata)
        external view returns (int256[] memory);
}
interface Svm { function snapshotStorage(address) external returns (uint256); }
Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
Svm constant svm = Svm(address(uint160(uint256(keccak256("svm cheat code")))));

function count(uint256 n) pure returns (uint256 turns) {
    while (turns < n) turns++;
}

/// @custom:halmos --loop 3
contract Tagged {
    function check_contract(uint256 n) public pure { assert(count(n) <= 3); }
    /// @custom:halmos --loop=4
    /// @custom:halmos --storage-layout generic
    function check_function(uint256 n) public pure { assert(count(n) <= 3); }
}

contract Plain {
    struct Order { bytes data; }
    uint256 stored;

    function check_file(uint256 n) public pure { assert(count(n) <= 3); }
    function check_overflow(uint8 x) public pure { x + 1; }
    /// @custom:halmos --array-lengths xs={1,2},order.data=65
    function check_lengths(uint256[] calldata xs, Order calldata order) public pure {
        assert(xs.length != 0 && order.data.length == 65);
    }
    function check_branch(uint8 x) public {
        if (x > 9 && x < 3) {
            stored = 1;
        }
        CONSOLE.staticcall(abi.encodeWithSignature("log(string,uint256,bool)", "x", x, true));
    }
    function check_variables() public view {
        assert(vm.envUint("LIMIT") == 16 && vm.envOr("LIST", ",", new int256[](0))[1] == -2);
    }
    function check_snapshots(uint256 x) public {
        uint256 before = svm.snapshotStorage(address(this));
        stored = x;
        assert((svm.snapshotStorage(address(this)) == before) == (x == 0));
    }
    /// @custom:halmos --ffi --solver-command ./solver --json-output results.json
    function check_command() public {
        string[] memory command = new string[](1);
        command[0] = "./command";
        assert(keccak256(vm.ffi(command)) == keccak256(hex"2a"));
    }
    function spin_first() public pure {}
    function spin_second(bool spins) public pure { while (spins) {} }
    function spin_third() public pure {}
}
address constant CONSOLE = 0x000000000000000000636F6e736F6c652e6c6f67;
)sol";

struct Halmos : testing::Test {
    void configure(const std::string& text) const {
        folder.write("halmos.toml", "[global]\n" + text);
    }

    [[nodiscard]] json result(const std::string& name, std::vector<std::string> flags = {}) const {
        // The fuzzer would find the failures that lie beyond the bounds.
        flags.insert(flags.end(), {"--fuzz-calls", "0", "--root", root, "-mt", name + "$"});
        const auto results = results_of(flags);
        EXPECT_EQ(results.size(), 1U);
        return results.begin()->second;
    }

    test::Folder folder{{{"foundry.toml", ""}, {"test/A.t.sol", source}}};
    std::string root = folder.path();
};

TEST_F(Halmos, TheNearestSettingWins) {
    configure("loop = 2");
    EXPECT_EQ(result("file")["bounds"][0]["limit"], 2);
    EXPECT_EQ(result("contract")["bounds"][0]["limit"], 3);
    EXPECT_EQ(result("function")["verdict"], "refuted");
    EXPECT_EQ(result("function", {"--loop", "1"})["bounds"][0]["limit"], 1);
    EXPECT_EQ(prove({root, "-mt", "file", "--fuzz-calls", "0"}).status, 0);
}

TEST_F(Halmos, SelectsTests) {
    configure("contract = 'Tagged'");
    EXPECT_EQ(results_of({root}).size(), 2U);
    EXPECT_EQ(results_of({root, "-mc", "^Pl", "--function", "spin_(f|t)"}).size(), 2U);
    EXPECT_EQ(results_of({root, "--contract", "Plain", "--match-test", "^spin_first"}).size(), 1U);
}

TEST_F(Halmos, PanicCodesChooseTheFailures) {
    EXPECT_EQ(result("overflow")["verdict"], "proved");
    for (const char* codes : {"*", "1,0x11", "17", "0b10001"}) {
        EXPECT_EQ(result("overflow", {"--panic-error-codes", codes})["counterexample"]["failure"],
                  "Panic(0x11): arithmetic overflow");
    }
}

TEST_F(Halmos, WhatABoundCutsOffIsNeverProved) {
    EXPECT_EQ(prove({root, "-mt", "lengths", "--fuzz-calls", "2000"}).status, 0);
    EXPECT_EQ(result("lengths")["verdict"], "bounded");
    EXPECT_EQ(result("lengths", {"--array-lengths", "xs=0"})["verdict"], "refuted");
    for (const char* flag : {"--width", "--depth"}) {
        json cut = result("file", {flag, flag == std::string("--width") ? "2" : "250"});
        EXPECT_EQ(cut["verdict"], "bounded") << cut;
        EXPECT_EQ(cut["bounds"][0]["flag"], flag);
    }
}

TEST_F(Halmos, ReadsVariablesAndSnapshotsStorage) {
    EXPECT_TRUE(has(result("variables").value("reason", ""), "finds no variable $LIMIT"));
    folder.write(".env",
                 "\xef\xbb\xbf"
                 "export LIMIT = 0x10 # sixteen\r\nLIST=\"1, -2\"\r\n");
    EXPECT_EQ(result("variables")["verdict"], "proved");
    EXPECT_EQ(result("snapshots")["verdict"], "proved");
}

TEST_F(Halmos, WritesItsOutputs) {
    const json found = result("branch", {"-vv", "--coverage-output", folder / "lcov.info",
                                         "--json-output", folder / "out.json"});
    EXPECT_EQ(found["logs"], json::array({"x <symbolic> true"}));
    const std::string lcov = read_file(folder / "lcov.info");
    EXPECT_TRUE(has(lcov, "SF:test/A.t.sol\n"));
    EXPECT_TRUE(has(lcov, "DA:36,0\n"));
    EXPECT_TRUE(has(lcov, "DA:38,"));
    EXPECT_FALSE(has(lcov, "DA:38,0\n"));
    const json written = json::parse(read_file(folder / "out.json"));
    EXPECT_EQ(written["exitcode"], 0);
    EXPECT_EQ(written["test_results"]["test/A.t.sol:Plain"][0]["name"], "check_branch(uint8)");
}

TEST_F(Halmos, OnlyTheUserLetsAProjectRunOrWriteAnything) {
    folder.write_script("command", "echo >> " + root + "/ran; echo 0x2a");
    folder.write_script("solver", "touch " + root + "/solved");
    folder.write(".env", "FOUNDRY_FFI=true\nHALMOS_FFI=true\n");
    configure("ffi = true\nsolver-command = '" + root + "/solver'\njson-output = '" + root +
              "/results.json'\ncoverage-output = '" + root + "/lcov.info'");
    project::Invocation invocation = test::prove_invocation({"-mt", "command|overflow|snapshots"});
    invocation.folder = root;
    const Completion done = project::run(invocation);
    EXPECT_EQ(done.status, 3);
    EXPECT_TRUE(has(done.output, "vm.ffi runs a command only if you pass --ffi"));
    EXPECT_TRUE(has(done.errors, "halmos.toml:2: ffi is ignored"));
    EXPECT_TRUE(has(done.errors, "@custom:halmos at test/A.t.sol:49: solver-command is ignored"));
    for (const char* file : {"ran", "solved", "results.json", "lcov.info"}) {
        EXPECT_FALSE(fs::exists(folder / file)) << file;
    }
    EXPECT_EQ(result("command", {"--ffi"})["verdict"], "proved");
    EXPECT_EQ(read_file(folder / "ran"), "\n");
}

TEST_F(Halmos, ABadSettingIsNamed) {
    for (const auto& [text, cause] : std::map<std::string, std::string>{
             {"lop = 2", "halmos.toml:2: no flag is named lop"},
             {"loop = -1", "halmos.toml:2: loop takes a whole number, not `-1`"},
             {"loop = ", "halmos.toml:2:"},
             {"[other]", "outside the [global] section"},
             {"array-lengths = 'xs={1'", "array-lengths takes"},
             {"solver-timeout-assertion = '5 years'", "a time such as"}}) {
        configure(text);
        const Completion done = prove({root});
        EXPECT_EQ(done.status, 2) << text;
        EXPECT_TRUE(has(done.errors, cause));
    }
}

/// Runs assay, and interrupts it once the shell condition holds.
Completion interrupt(const test::Folder& folder, const std::string& when,
                     const std::vector<std::string>& arguments) {
    project::Invocation invocation = test::prove_invocation(arguments);
    folder.write_script("interrupt",
                        "mkdir tmp; TMPDIR=$PWD/tmp \"$@\" > output &\n"
                        "for i in $(seq 600); do " +
                            when +
                            " && break; sleep 0.1; done\n"
                            "kill -INT $!; wait $!; status=$?; cat output; exit $status");
    invocation.arguments.insert(invocation.arguments.begin(), invocation.program);
    invocation.program = folder / "interrupt";
    invocation.folder = folder.path();
    return project::run(invocation);
}

TEST_F(Halmos, AnInterruptionPrintsWhatIsKnown) {
    const Completion done = interrupt(folder, "grep -q spin_first output",
                                      {"--function", "spin", "--timeout", "0", "--jobs", "1"});
    EXPECT_EQ(done.status, 3) << done.errors;
    EXPECT_TRUE(has(done.output, "interrupted"));
    EXPECT_TRUE(has(done.output, "1 proved, 2 unknown"));
}

TEST_F(Halmos, AnInterruptedCompilerLeavesNothingBehind) {
    folder.write_script("solc", "[ \"$1\" = --version ] && exec solc --version\ntouch " + root +
                                    "/began; sleep 100");
    const Completion done = interrupt(folder, "test -e began", {"--solc", folder / "solc"});
    EXPECT_EQ(done.status, 3) << done.errors;
    EXPECT_TRUE(has(done.errors, "interrupted while compiling"));
    EXPECT_TRUE(fs::is_empty(folder / "tmp"));
}

}  // namespace
}  // namespace assay::cli
