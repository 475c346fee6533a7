// The proof cache, through the built program.
#include <gtest/gtest.h>

#include <future>
#include <set>

#include "base/atomic_file.hpp"
#include "base/file.hpp"
#include "prove.hpp"

namespace assay::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using Names = std::set<std::string>;

constexpr const char* counter = R"(
/// @custom:invariant count <= 10
contract Counter {
    uint256 public count;
    function add() external { require(count < 10); count += 1; assert(count != 0); }
})";

constexpr const char* near_tests = R"(
import "../src/Counter.sol";
contract Near {
    Counter counter = new Counter();
    function check_adds() external { counter.add(); assert(counter.count() == 1); }
    function check_fails(uint256 a) external pure { assert(a != 7); }
    function check_overflows(uint8 a) external pure { a + 1; }
    function invariant_small() external view { assert(counter.count() <= 10); }
})";

constexpr const char* far_tests = R"(
interface Vm {
    function envOr(string calldata, uint256) external returns (uint256);
    function getDeployedCode(string calldata) external returns (bytes memory);
    function etch(address, bytes calldata) external;
}
interface Answers { function answer() external returns (uint256); }
Vm constant vm = Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);
contract Reads {
    uint256 limit = vm.envOr("LIMIT", 1);
    function check_variable() external view {
        address console = address(uint160(uint88(bytes11("console.log"))));
        (bool logged,) = console.staticcall(abi.encodeWithSelector(0xf82c50f1, limit));
        assert(logged && limit < 5);
    }
}
contract Fetches {
    function check_artifact() external {
        vm.etch(address(0xfa4), vm.getDeployedCode("Far"));
        assert(Answers(address(0xfa4)).answer() == 42);
    }
})";

std::string far_source(int answer) {
    return "contract Far { function answer() external pure returns (uint256) { return " +
           std::to_string(answer) + "; } }";
}

struct Report {
    json document;

    [[nodiscard]] const json& operator[](const std::string& name) const {
        for (const json& result : document.at("results")) {
            if (result.at("name") == name) return result;
        }
        throw std::out_of_range(name + " is not in " + document.dump());
    }

    [[nodiscard]] Names cached() const {
        Names names;
        for (const json& result : document.at("results")) {
            if (result.value("cached", false)) names.insert(result.value("name", ""));
        }
        return names;
    }

    /// All but how they were come by.
    [[nodiscard]] json findings() const {
        json results = document.at("results");
        for (json& result : results) {
            for (const char* name : {"seconds", "cached", "vouchers", "fuzzedCalls"})
                result.erase(name);
        }
        return {results, document.value("inapplicable", json())};
    }
};

class Cache : public ::testing::Test {
protected:
    /// Builds are shared with the other tests, since the compiler is slow. Proofs are not.
    Cache() {
        fs::create_directories(user_cache_folder() / "builds");
        fs::create_directories(home / "assay");
        fs::create_directory_symlink(user_cache_folder() / "builds", home / "assay/builds");
    }

    [[nodiscard]] project::Completion start(const std::vector<std::string>& arguments) const {
        project::Invocation invocation{.program = ASSAY_PROGRAM,
                                       .arguments = arguments,
                                       .environment = variables,
                                       .folder = tree.path()};
        invocation.environment.push_back("XDG_CACHE_HOME=" + cache_home.string());
        return project::run(invocation);
    }

    Report run(std::vector<std::string> arguments) const {
        arguments.emplace_back("--json");
        const project::Completion done = start(arguments);
        EXPECT_NE(done.status, 2) << done.errors;
        return {json::parse(done.output)};
    }

    [[nodiscard]] std::vector<fs::path> entries() const {
        std::vector<fs::path> files;
        std::error_code absent;
        for (const auto& entry : fs::recursive_directory_iterator(home / "assay/proofs", absent)) {
            if (entry.is_regular_file()) files.push_back(entry);
        }
        return files;
    }

    // Without metadata, a comment leaves the bytecode as it was.
    const Folder tree{{{"foundry.toml", "[profile.default]\nbytecode_hash = 'none'"},
                       {"src/Counter.sol", counter},
                       {"src/Far.sol", far_source(42)},
                       {"test/Near.t.sol", near_tests},
                       {"test/Far.t.sol", far_tests}}};
    const Folder home;
    fs::path cache_home = home.path();
    std::vector<std::string> variables;
    const Names proofs{
        "add",       "check_adds",     "check_artifact", "check_overflows", "check_variable",
        "invariant", "invariant_small"};
};

TEST_F(Cache, AnswersWithTheSameProofsAndSaysSo) {
    const Report first = run({"prove"});
    const Report second = run({"prove"});
    EXPECT_EQ(first.cached(), Names{});
    EXPECT_EQ(second.cached(), proofs);
    EXPECT_EQ(first.findings(), second.findings());
    EXPECT_EQ(second["check_fails"]["verdict"], "refuted");
    EXPECT_EQ(run({"prove", "--match-test", "check_adds", "--jobs", "1"}).cached(),
              Names{"check_adds"});
    EXPECT_TRUE(has(start({"prove"}).output, "  cached\n"));
    EXPECT_TRUE(has(start({"prove"}).output, "(7 from the cache)"));
}

TEST_F(Cache, IsLeftAloneWhereItIsNotWantedOrHasNoKey) {
    const auto run_without = [&] {
        for (const char* flag : {"--no-cache", "--ffi", "--dump-smt-queries", "--lean"})
            EXPECT_EQ(run({"prove", flag}).cached(), Names{}) << flag;
        EXPECT_EQ(run({"prove", "--coverage-output", "lines"}).cached(), Names{});
        variables = {"ASSAY_NO_CACHE=1"};
        EXPECT_EQ(run({"prove"}).cached(), Names{});
        variables.clear();
    };
    run_without();
    EXPECT_TRUE(entries().empty());
    run({"prove"});
    run_without();
}

TEST_F(Cache, KeepsNothingThatRanOutOfTime) {
    EXPECT_EQ(run({"prove", "--timeout", "0.000001"})["check_adds"]["verdict"], "unknown");
    EXPECT_TRUE(entries().empty());
}

TEST_F(Cache, MissesWhenAnOptionOrAVariableChanges) {
    run({"prove"});
    EXPECT_EQ(run({"prove", "--loop", "3"}).cached(), Names{});
    tree.write("halmos.toml", "[global]\npanic-error-codes = '0x11'");
    EXPECT_EQ(run({"prove"})["check_overflows"]["verdict"], "refuted");
    fs::remove(tree / "halmos.toml");

    variables = {"FOUNDRY_INITIAL_BALANCE=0x05"};
    EXPECT_EQ(run({"prove"}).cached(), (Names{"add", "invariant"}));

    variables = {"LIMIT=5"};
    const Report changed = run({"prove"});
    EXPECT_EQ(changed["check_variable"]["verdict"], "refuted");
    EXPECT_EQ(changed.cached().size(), proofs.size() - 1);
    variables.clear();
    tree.write(".env", "LIMIT=6");
    EXPECT_EQ(run({"prove"})["check_variable"]["verdict"], "refuted");
}

TEST_F(Cache, KeepsNoLogThatMayShowAVariable) {
    run({"prove", "--verbose"});
    const Names cached = run({"prove", "--verbose"}).cached();
    EXPECT_TRUE(cached.contains("check_adds"));
    EXPECT_FALSE(cached.contains("check_variable"));
}

TEST_F(Cache, MissesForAnEditJustWhereItCanBeSeen) {
    const unsigned line = run({"prove"})["check_adds"]["source"]["line"];
    tree.write("test/Near.t.sol", std::string("// One more line\n") + near_tests);
    const Report moved = run({"prove"});
    EXPECT_EQ(moved["check_adds"]["source"]["line"], line + 1);
    EXPECT_EQ(moved.cached(), (Names{"add", "check_artifact", "check_variable", "invariant"}));

    // No test imports this file, and the other changes only in a clause.
    tree.write("src/Far.sol", far_source(43));
    std::string stricter = counter;
    tree.write("src/Counter.sol", stricter.replace(stricter.find("<= 10"), 5, "<= 01"));
    const Report broken = run({"prove"});
    EXPECT_EQ(broken["check_artifact"]["verdict"], "refuted");
    EXPECT_EQ(broken["invariant"]["verdict"], "refuted");
    EXPECT_EQ(broken.cached(), Names{"check_variable"});
}

TEST_F(Cache, PassesOverDamagedEntriesAndMendsThem) {
    run({"prove"});
    const std::vector<fs::path> files = entries();
    const std::string first = read_file(files[0]);
    for (size_t i = 0; i < files.size(); ++i) {
        std::string plain = read_maybe_compressed(files[i]);
        plain[plain.size() / 2] ^= 1;
        const std::array damage{std::string(), first, first.substr(0, 40), compress(plain)};
        project::write_file(files[i], damage.at(i % damage.size()));
    }
    const Report mending = run({"prove"});
    EXPECT_EQ(mending.cached(), Names{});
    const Report mended = run({"prove"});
    EXPECT_EQ(mended.cached(), proofs);
    EXPECT_EQ(mended.findings(), mending.findings());
}

TEST_F(Cache, ServesRunsSideBySide) {
    const json expected = run({"prove", "--no-cache"}).findings();
    std::array<std::future<Report>, 4> runs;
    for (auto& each : runs) each = std::async(std::launch::async, [&] { return run({"prove"}); });
    for (auto& each : runs) EXPECT_EQ(each.get().findings(), expected);
    EXPECT_EQ(run({"prove"}).cached(), proofs);
}

TEST_F(Cache, KeepsAnAuditUnderItsBindings) {
    const Report first = run({"audit"});
    const Report second = run({"audit"});
    EXPECT_TRUE(second.cached().contains("assertions"));
    EXPECT_EQ(first.findings(), second.findings());
    EXPECT_EQ(run({"audit", "--no-cache"}).cached(), Names{});
    tree.write("assay.toml", "version = 1\n[roles.Counter]\ntotal_supply = 'count'");
    EXPECT_FALSE(run({"audit", "--contract", "Counter"}).cached().contains("assertions"));
}

TEST_F(Cache, KeepsAnEquivalenceUnderBothCodes) {
    tree.write("a.hex", "60015f5500");
    tree.write("b.hex", "5f196001165f5500");
    EXPECT_EQ(run({"equiv", "a.hex", "b.hex"}).cached(), Names{});
    EXPECT_EQ(run({"equiv", "a.hex", "b.hex"}).cached(), Names{"fallback"});
    EXPECT_EQ(run({"equiv", "a.hex", "b.hex", "--no-cache"}).cached(), Names{});
    tree.write("b.hex", "5f196002165f5500");
    EXPECT_EQ(run({"equiv", "a.hex", "b.hex"})["fallback"]["verdict"], "refuted");
}

TEST_F(Cache, KeepsABuildWhoseLinesFollowItsSpecification) {
    const std::string text = read_file("examples/specs/token.spec");
    tree.write("token.spec", text);
    const Report first = run({"build", "token.spec"});
    const Report second = run({"build", "token.spec"});
    EXPECT_TRUE(second.cached().contains("invariant"));
    EXPECT_EQ(first.findings(), second.findings());
    tree.write("token.spec", std::string(text).insert(text.find("    invariant"), "\n"));
    EXPECT_EQ(run({"build", "token.spec"})["invariant"]["source"]["line"],
              first["invariant"]["source"]["line"].get<unsigned>() + 1);
}

TEST_F(Cache, IsNotTakenFromTheTreeThatIsChecked) {
    tree.write("a.hex", "60015f5500");
    const std::vector<std::string> compare{"equiv", "a.hex", "a.hex"};
    run(compare);
    fs::copy(home / "assay/proofs", tree / "proofs", fs::copy_options::recursive);
    ASSERT_EQ(run(compare).cached(), Names{"fallback"});

    // By a link into the tree, by a link out of it, and by its own place.
    fs::rename(home / "assay/proofs", home / "kept");
    fs::create_directory_symlink(tree / "proofs", home / "assay/proofs");
    EXPECT_EQ(run(compare).cached(), Names{});
    fs::remove(home / "assay/proofs");
    fs::rename(home / "kept", home / "assay/proofs");
    fs::create_directory_symlink(home.path(), cache_home = tree / "link");
    EXPECT_EQ(run(compare).cached(), Names{});
    fs::remove(cache_home);
    fs::create_directories(tree / ".cache/assay");
    fs::rename(tree / "proofs", tree / ".cache/assay/proofs");
    cache_home = tree / ".cache";
    EXPECT_EQ(run(compare).cached(), Names{});

    EXPECT_TRUE(has(start({"prove"}).errors, "nothing is cached"));
    EXPECT_FALSE(fs::exists(tree / ".cache/assay/builds"));
}

/// An entry that is read is touched, and one that is missed is written.
TEST_F(Cache, IsNeverConsultedByTheGate) {
    const Folder inlined({{"foundry.toml", "[profile.default]\noptimizer = true\nvia_ir = true"},
                          {"src/A.sol", R"(contract A {
    /// @custom:ensures result <= a
    function half(uint256 a) internal pure returns (uint256) { return a / 2; }
    function f(uint256 a) external pure returns (uint256) { return half(a); }
})"}});
    const Folder empty;
    cache_home = empty.path();
    home.write_script("bin/slither", "exit 1");
    const ScopedVariable path("PATH", (home / "bin").string() + ":" + std::getenv("PATH"));
    const Report report = run({"gate", inlined.path()});
    EXPECT_EQ(report["half"]["verdict"], "proved");
    EXPECT_TRUE(has(report["half"].dump(), "unoptimised"));
    EXPECT_TRUE(fs::is_empty(empty.path()));
}

}  // namespace
}  // namespace assay::test
