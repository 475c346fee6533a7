// `assay drt` through the built program, on the example and on Lake projects.
#include <gtest/gtest.h>

#include "base/environment.hpp"
#include "project/host.hpp"
#include "tools/drt/json.hpp"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;
using project::Completion;

const fs::path example = fs::absolute("examples/drt");
const std::string model = "cd model && lake env lean --run Serve.lean";

Completion drt(std::vector<std::string> arguments, const fs::path& folder = example) {
    arguments.insert(arguments.begin(), "drt");
    project::Invocation invocation{
        .program = ASSAY_PROGRAM, .arguments = arguments, .folder = folder};
    for (const char* name : {"CARGO_HOME", "RUSTUP_HOME"}) {
        const auto value = environment_variable(name);
        if (value) invocation.environment.push_back(name + ("=" + *value));
    }
    return project::run(invocation);
}

class DrtWithLean : public testing::Test {
protected:
    void SetUp() override {
        if (!project::find_program("lake")) GTEST_SKIP() << "lake is not on the PATH";
    }

    project::ScratchFolder scratch;
};

TEST_F(DrtWithLean, TheRustLedgerAgreesWithTheProvedModel) {
    const Completion done =
        drt({"--project", "model", "--model", model, "--schema", "schema.json", "--cases", "2000",
             "--impl", "cargo run --quiet --manifest-path rust/Cargo.toml", "--timeout", "300",
             "--save", scratch.path() / "failure.json"});
    EXPECT_EQ(done.status, 0) << done.output << done.errors;
    EXPECT_TRUE(done.output.contains("  proved   settle_keeps_supply  ")) << done.output;
    EXPECT_TRUE(done.output.contains("\nNo difference in 2000 cases (seed 1)"));
}

TEST_F(DrtWithLean, ThePlantedBugIsFoundShrunkAndReplayed) {
    const std::string saved = scratch.path() / "failure.json";
    const Completion found =
        drt({"--project", "model", "--model", model, "--impl", "python3 python/ledger.py",
             "--schema", "schema.json", "--save", saved, "--timeout", "300", "--json"});
    EXPECT_EQ(found.status, 1) << found.errors;
    const drt::Json report = drt::parse_json(found.output).value();
    const drt::Json& failure = *report.find("failure");
    EXPECT_EQ(to_text(*failure.find("inputs")),
              R"([{"balances":[1],"transfers":[{"payer":0,"payee":0,"amount":1}]}])");
    EXPECT_EQ(to_text(*failure.find("model")), "[1]");
    EXPECT_EQ(to_text(*failure.find("implementation")), "[2]");

    const auto replay = [&](const std::string& implementation) {
        return drt({"--model", "read line; echo [1]", "--impl", implementation, "--replay", saved});
    };
    EXPECT_EQ(replay("python3 python/ledger.py").status, 1);
    EXPECT_EQ(replay("read line; echo [1]").status, 0);
}

TEST_F(DrtWithLean, SorryAndAxiomsAreReportedHoweverTheyAreReached) {
    project::write_file(scratch.path() / "lakefile.toml", R"(name = "m"
defaultTargets = ["A", "B"]
lean_lib = [{name = "A", srcDir = "src"}, {name = "B", srcDir = "src"}])");
    project::write_file(scratch.path() / "src/A.lean", R"(def main : IO Unit := pure ()
def gap : Nat := sorry
private theorem hidden : 1 = 2 := sorry
theorem leaning : 2 = 1 := hidden.symm
theorem sound : 1 = 1 := rfl)");
    project::write_file(scratch.path() / "src/B.lean", R"(def main : IO Unit := pure ()
axiom wish : False
theorem wishful : 1 = 2 := wish.elim)");
    project::write_file(scratch.path() / "src/C.lean", "theorem lost : False := sorry");
    const Completion done = drt({"--project", scratch.path()});
    EXPECT_EQ(done.status, 3) << done.errors;
    EXPECT_EQ(done.output, R"(Theorems
  sorry    gap      sorryAx (a definition)
  sorry    hidden   sorryAx
  sorry    leaning  sorryAx
  proved   sound    no axioms
  assumed  wishful  wish
  unread   src/C.lean: lake build leaves it out
)");
}

TEST(Drt, AReplyCannotSteerTheTerminal) {
    const project::ScratchFolder scratch;
    const Completion done = drt(
        {"--model", "cat", "--impl", R"(printf '\033[2J\n'; printf '\033]0' >&2; cat >/dev/null)",
         "--schema", example / "schema.json"},
        scratch.path());
    EXPECT_EQ(done.status, 1);
    EXPECT_TRUE(done.output.contains(R"(\x1b[2J)")) << done.output;
    EXPECT_FALSE(done.output.contains('\x1b'));
    EXPECT_FALSE(fs::is_empty(scratch.path()));
}

TEST(Drt, BadUsageIsNamed) {
    const std::vector<std::pair<std::vector<std::string>, std::string>> examples = {
        {{"--model", "cat"}, "--impl"},
        {{"--model", "cat", "--impl", "cat"}, "--schema"},
        {{"--model", "cat", "--impl", "cat", "--schema", "README.md"},
         "README.md: parse error at line 1"},
        {{"--model", "cat", "--impl", "cat", "--replay", "schema.json"}, "a saved failure has"},
        {{"--model", "cat", "--impl", "./absent", "--schema", "schema.json"},
         "cannot run the implementation"},
        {{"--project", "python"}, "no lakefile"},
    };
    for (const auto& [arguments, cause] : examples) {
        const Completion done = drt(arguments);
        EXPECT_EQ(done.status, 2);
        EXPECT_TRUE(done.errors.contains(cause)) << done.errors;
    }
}

}  // namespace
}  // namespace assay::cli
