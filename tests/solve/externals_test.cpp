// Shell scripts play the solvers that misbehave, and Z3's own program plays one that works.
#include "solve/externals.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <thread>

#include "base/file.hpp"
#include "random_terms.hpp"
#include "solve/encode.hpp"
#include "solve/process.hpp"
#include "solve/smtlib.hpp"

namespace assay::solve {
namespace {

namespace fs = std::filesystem;
using namespace term;
using namespace std::chrono_literals;

/// The query's file is $1.
ExternalSolver shell(const std::string& script) {
    return {.name = "mock", .command = {"/bin/sh", "-c", script, "mock"}};
}

struct Racing : testing::Test {
    Racing() { EXPECT_NE(mkdtemp(folder.data()), nullptr); }
    ~Racing() override { fs::remove_all(folder); }

    /// Asks for the factors of a product of two large numbers, which Z3 cannot find.
    Answer factor(const std::string& script, Limits limits) {
        const Externals externals{.solvers = {shell(script)}};
        limits.externals = &externals;
        const Term product = s.constant((low_mask(127) - 24) * (low_mask(107) - 170));
        return Solver(s).check(std::array{s.eq(s.mul(a, b), product)}, nullptr, limits);
    }
    static Limits within(Clock::duration time) { return {.deadline = Clock::now() + time}; }

    /// A solver that starts a second process, notes both ids, and waits.
    [[nodiscard]] std::string sleeper() const {
        return "sleep 60 & echo $$ $! > " + folder + "/new; mv " + folder + "/new " + folder +
               "/ids; wait";
    }
    void wait_for_sleeper() const {
        for (int i = 0; i < 2000 && !fs::exists(folder + "/ids"); ++i) {
            std::this_thread::sleep_for(10ms);
        }
    }
    void expect_sleeper_gone() const {
        std::ifstream ids(folder + "/ids");
        int count = 0;
        for (pid_t id = 0; ids >> id; ++count) {
            // An orphan stays listed, as a zombie, until the system reaps it.
            const std::string is_live = "sleep 0.1; ps -o stat= -p " + std::to_string(id) +
                                        " | grep -c '^[^Z]'; command -v ps >/dev/null";
            EXPECT_EQ(run_on_file(shell(is_live).command, "", {}), "0\n");
        }
        EXPECT_EQ(count, 2);
    }

    std::string folder = fs::temp_directory_path() / "assay-test-XXXXXX";
    Store s;
    Term a = s.variable_between("a", 2, low_mask(128));
    Term b = s.variable_between("b", 2, low_mask(128));
};

TEST_F(Racing, ACleanUnsatEndsTheRace) {
    EXPECT_EQ(factor("echo unsat", within(60s)).status, Status::Unsat);
}

TEST_F(Racing, ATrueModelEndsTheRace) {
    const Answer answer = factor("echo sat; if grep -q get-value \"$1\"; then echo '((a " +
                                     to_decimal(low_mask(127) - 24) + ")) ((b (_ bv" +
                                     to_decimal(low_mask(107) - 170) + " 256)))'; fi",
                                 within(60s));
    ASSERT_EQ(answer.status, Status::Sat);
    EXPECT_EQ(answer.model->evaluate(a), low_mask(127) - 24);
}

TEST_F(Racing, AFalseModelIsNoAnswer) {
    const std::string script =
        "echo sat; if grep -q get-value \"$1\"; then echo '((a #x03)) ((b #b101))'; fi";
    EXPECT_EQ(factor(script, within(500ms)).status, Status::Unknown);
}

TEST_F(Racing, AFaultIsNeverUnsatAndIsNamed) {
    for (const char* script :
         {"echo '(error \"no\")'; echo unsat", "echo unsat; echo '(error \"no\")' >&2",
          "echo unsat; exit 1", "echo unsat; kill -SEGV $$", "echo unsatisfied", "true"}) {
        Answer answer;
        // On a busy machine the time may end before the script does.
        for (auto time = 150ms; time < 20s && !answer.reason.contains("mock failed"); time *= 2) {
            answer = factor(script, within(time));
            ASSERT_EQ(answer.status, Status::Unknown) << script;
        }
        EXPECT_TRUE(answer.reason.contains("mock failed")) << script;
    }
}

TEST_F(Racing, CancellingKillsTheSolverAndWhatItStarted) {
    const std::stop_source cancel;
    const std::jthread user([this, source = cancel] mutable {
        wait_for_sleeper();
        source.request_stop();
    });
    EXPECT_EQ(factor(sleeper(), {.stop = cancel.get_token()}).reason, "cancelled");
    expect_sleeper_gone();
}

TEST_F(Racing, ATimeOutKillsTheSolver) {
    EXPECT_EQ(factor(sleeper(), within(1500ms)).reason, "the solver ran out of time");
    expect_sleeper_gone();
}

TEST_F(Racing, DumpedQueriesAreAcceptedByASolver) {
    const Externals externals{.dump_folder = folder};
    const Term c = s.variable("c");
    const std::array cycle{s.lt(s.add(a, b), c), s.lt(c, s.sub(a, one))};
    EXPECT_EQ(Solver(s).check(cycle, nullptr, {.externals = &externals}).status, Status::Unsat);
    int files = 0;
    for (const fs::path& file : fs::directory_iterator(folder)) {
        ++files;
        EXPECT_EQ(run_on_file(shell("z3 \"$1\"").command, read_file(file), {}), "unsat\n") << file;
    }
    EXPECT_EQ(files, 2);
}

TEST(ExternalSolver, IsTriedBeforeItIsTrusted) {
    EXPECT_EQ(find_fault(shell("z3 \"$1\"")), std::nullopt);
    EXPECT_EQ(find_fault(shell("echo unsat")), "it got an easy question wrong");
    EXPECT_EQ(find_fault(shell("echo no licence; exit 3")), "status 3: no licence");
    EXPECT_NE(find_fault(shell("yes unsat")), std::nullopt);
}

TEST(SmtLib, ValuesAreReadInEveryNotation) {
    const Script script{.symbols = {"a", "", "b", "c", "d"}};
    const char* reply = "sat\n((a 12))\n((b #xfF))\n(\n (c #b101)\n)\n(((f (_ bv1 8)) (_ bv7 8)))";
    EXPECT_EQ(read_values(reply, script), (std::vector<Word>{12, 0, 255, 5, 7}));
    for (const char* bad : {"unsat", "sat ((a 1", "sat (error \"no model\")", "sat ((a #b2))"}) {
        EXPECT_EQ(read_values(bad, {.symbols = {"a"}}), std::nullopt) << bad;
    }
}

/// With its operands fixed, each operation must be able to have its value, and mostly no other.
TEST(SmtLib, EveryOperationMeansTheSameInPrint) {
    Smt smt;
    Dice dice(1);
    std::string queries;
    std::string expected;
    for (const Op op : all_operations()) {
        Store store;
        const bool cuts = op == Op::Slice || op == Op::Concat;
        const std::array in{store.variable("x"), store.variable("y"), store.variable("z")};
        const Model model = dice.model(store, in);
        const Term made = store.make_verbatim(op, in[0], op == Op::Slice ? small(9) : in[1],
                                              cuts ? small(70) : in[2]);
        const Term is_right = store.eq(made, store.constant(model.evaluate(made)));
        for (const bool right : {true, false}) {
            if (!right && op == Op::Exp) continue;
            std::vector conditions{right ? is_right : store.is_zero(is_right)};
            for (const Term operand : in) {
                conditions.push_back(store.eq(operand, store.constant(model.evaluate(operand))));
            }
            const Circuit circuit(store, conditions);
            const auto add = [&](const Formula& formula, Encoding encoding) {
                queries += to_script(smt, formula, encoding).text + "(reset)\n";
                expected += right ? "sat\n" : "unsat\n";
            };
            add(encode_bit_vectors(smt, circuit), Encoding::BitVectors);
            if (!right) continue;
            const Bounds bounds = find_bounds(circuit).value_or(Bounds{});
            ASSERT_EQ(bounds.size(), circuit.size());
            add(encode_integers(smt, circuit, bounds, Engine::Nonlinear), Encoding::Integers);
        }
    }
    EXPECT_EQ(run_on_file(shell("z3 \"$1\"").command, queries, {}), expected);
}

}  // namespace
}  // namespace assay::solve
