// Real processes that differ, crash, hang and garble their replies.
#include <gtest/gtest.h>
#include <sys/stat.h>

#include "base/error.hpp"
#include "project/host.hpp"
#include "tools/drt/campaign.hpp"
#include "tools/drt/saved.hpp"
#include "tools/drt/schema.hpp"

namespace assay::drt {
namespace {

using Kind = Failure::Kind;
using Inputs = std::vector<std::string>;

Outcome compare(const std::string& model, const std::string& implementation, double timeout = 30,
                std::string_view schema = R"({"type":"integer","minimum":0,"maximum":100})") {
    return run({.commands = {model, implementation, timeout},
                .generator = generator_of(*parse_json(schema), "schema"),
                .cases = 2000});
}

/// Echoes each number, but does something else first from 37 up.
std::string echo_but(const std::string& action) {
    return "while read n; do if [ $n -ge 37 ]; then " + action + "; fi; echo $n; done";
}

TEST(Drt, ProgramsThatAgreePass) {
    const Outcome outcome = compare("cat", R"(while read n; do printf ' %s.0\r\n' $n; done)");
    EXPECT_FALSE(outcome.failure);
    EXPECT_EQ(outcome.agreed, 2000);
}

TEST(Drt, InputsLargerThanAPipeDoNotBlockIt) {
    const Campaign campaign{.commands = {"cat", "tee /dev/stderr"},
                            .generator = [](Choices&) { return quote(std::string(300'000, 'a')); },
                            .cases = 20};
    EXPECT_EQ(run(campaign).agreed, 20);
}

TEST(Drt, ADifferenceIsShrunk) {
    const Outcome outcome = compare("cat", echo_but("n=0"));
    ASSERT_TRUE(outcome.failure);
    EXPECT_EQ(outcome.failure->kind, Kind::difference);
    EXPECT_EQ(outcome.failure->inputs, Inputs{"37"});
    EXPECT_EQ(outcome.failure->replies[0], "37");
    EXPECT_EQ(outcome.failure->replies[1], "0");
    EXPECT_TRUE(outcome.is_minimal);
}

TEST(Drt, ACrashIsShrunkAndShowsItsLastWords) {
    const Failure failure = compare(echo_but("echo oops >&2; exit 3"), "cat").failure.value();
    EXPECT_EQ(failure.summary, "the model exited with status 3");
    EXPECT_EQ(failure.inputs, Inputs{"37"});
    EXPECT_EQ(failure.errors, "oops\n");
}

TEST(Drt, AHangIsAFailure) {
    const std::string schema = R"({"enum":[1,37]})";
    const Failure failure = compare("cat", echo_but("sleep 600"), 1, schema).failure.value();
    EXPECT_EQ(failure.kind, Kind::hang);
    EXPECT_EQ(failure.side, 1);
    EXPECT_EQ(failure.inputs, Inputs{"37"});
}

TEST(Drt, AGarbledReplyIsAFailureEvenIfBothGiveIt) {
    const Failure failure = compare(echo_but("n=oops"), echo_but("n=oops")).failure.value();
    EXPECT_EQ(failure.kind, Kind::garbled);
    EXPECT_EQ(failure.inputs, Inputs{"37"});
}

TEST(Drt, WhatFollowsTheLastReplyCounts) {
    EXPECT_EQ(compare("cat", "cat; echo 1").failure.value().summary,
              "the implementation wrote more lines than it was sent");
    EXPECT_EQ(compare("cat", "cat; exit 4").failure.value().summary,
              "the implementation exited with status 4 at the end of its input");
}

TEST(Drt, AFailureThatNeedsEarlierInputsKeepsThem) {
    const std::string tiring =
        "i=0; while read n; do i=$((i+1)); [ $i = 50 ] && n=-1; echo $n; done";
    const Failure failure = compare("cat", tiring).failure.value();
    EXPECT_EQ(failure.inputs.size(), 50);
    EXPECT_TRUE(replay({"cat", tiring}, failure.inputs));
}

TEST(Drt, AFailureThatDoesNotRecurIsStillOne) {
    const project::ScratchFolder folder;
    const std::string once = "mkdir '" + (folder.path() / "mark").string() + "' && exit 1; cat";
    EXPECT_FALSE(compare("cat", once).failure.value().is_repeatable);
}

TEST(Drt, ACommandThatDoesNotExistIsBadInput) {
    EXPECT_THROW(compare("cat", "./no-such-program"), InputError);
}

TEST(Drt, NothingThatACommandStartedOutlivesTheRun) {
    const project::ScratchFolder folder;
    const std::string fifo = folder.path() / "fifo";
    ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
    // Reading the FIFO ends only when the sleeper, which holds its other end, is gone.
    const std::string sleeper = "exec 4>'" + fifo + "'; sleep 600 & cat";
    const std::string witness = "cat '" + fifo + "' >/dev/null & cat";
    EXPECT_FALSE(compare(sleeper, witness).failure);
    const project::Completion done = project::run(
        {.program = "/bin/sh", .arguments = {"-c", "exec 4<>\"$0\" 5<\"$0\" 4>&-; cat <&5", fifo}});
    EXPECT_EQ(done.status, 0);
}

TEST(Drt, SavedInputsComeBackExactly) {
    const project::ScratchFolder folder;
    const std::filesystem::path path = folder.path() / "failure.json";
    const Inputs inputs{R"({"n":123456789012345678901234567890,"s":"\ud83d\ude00"})", "1.50"};
    save({.kind = Kind::garbled, .inputs = inputs, .replies = {"1", "\xff"}}, path);
    EXPECT_EQ(load_inputs(path), inputs);
    project::write_file(path, R"({"version": 2, "inputs": [1]})");
    EXPECT_THROW(load_inputs(path), InputError);
}

}  // namespace
}  // namespace assay::drt
