// Each test in cases/ states its verdict, and then parts of what its result must say, in a tag:
//     /// @custom:expect refuted; x = 5
#include <gtest/gtest.h>

#include <ranges>

#include "check/contract/journal.hpp"
#include "check/prove.hpp"
#include "solidity.hpp"

namespace assay::check {
namespace {

const project::Project& cases() {
    static const project::Project project = project::load("tests/check/cases");
    return project;
}

/// Without the fuzzer, whose counterexamples could hide a false proof.
std::vector<Result> run(const project::Project& project, ProveOptions options) {
    options.effort.fuzz_calls = 0;
    return prove(project, options, [](const Result&) {});
}

Result run_one(const std::string& name, const Effort& effort) {
    return run(cases(), {.filter = {.pattern = name}, .effort = effort}).at(0);
}

std::string summary_of(const Result& result) {
    std::string text = result.reason;
    const auto add = [&](const std::string& line) { text += "\n" + line; };
    for (const std::string& assumption : result.assumptions) add(assumption);
    for (const Bound& bound : result.bounds) add(bound.what + ": " + std::to_string(bound.limit));
    for (const auto& [reason, count] : result.reverts) add(std::to_string(count) + " x " + reason);
    if (const auto& found = result.counterexample) {
        add(found->failure);
        if (found->source) add(found->source->text);
        for (const NamedValue& value : found->values) add(value.name + " = " + value.value);
        for (const NamedValue& value : found->state) add(value.name + " = " + value.value);
        for (const Stranger& stranger : found->strangers)
            std::ranges::for_each(stranger.conduct, add);
        for (const NamedValue& value : found->calls.back().arguments) {
            add(value.name + " = " + value.value);
        }
    }
    return text;
}

void expect_stated(const Result& result, std::string_view stated) {
    const std::string summary = summary_of(result);
    auto parts = stated | std::views::split(std::string_view("; "));
    EXPECT_EQ(name_of(result.verdict), std::string_view(*parts.begin())) << summary;
    for (const auto part : parts | std::views::drop(1)) {
        EXPECT_TRUE(test::has(summary, std::string_view(part)));
    }
}

TEST(Cases, GetTheirStatedResults) {
    const std::vector<project::Test> tests = project::find_tests(cases());
    const std::vector<Result> results = run(cases(), {.jobs = 2});
    ASSERT_EQ(results.size(), tests.size());
    ASSERT_GT(results.size(), 60U);
    for (const auto& [test, result] : std::views::zip(tests, results)) {
        SCOPED_TRACE(result.contract + "." + result.name);
        expect_stated(result, test.function->devdoc.at("custom:expect"));
        EXPECT_EQ(result.counterexample.has_value(), result.verdict == Verdict::refuted);
    }
}

/// The tag of a clause in clauses/ follows it, and that of an `assert` is on its line.
TEST(Clauses, GetTheirStatedResults) {
    constexpr std::string_view tag = "@custom:expect ";
    const project::Project project = project::load("tests/check/clauses");
    std::map<std::pair<std::string, unsigned>, std::string_view> stated;
    for (const project::Source& source : project.sources) {
        unsigned number = 0;
        for (const auto letters : source.text | std::views::split('\n')) {
            const std::string_view line(letters);
            ++number;
            if (line.contains(tag))
                stated[{source.path, number}] = line.substr(line.find(tag) + tag.size());
        }
    }
    const std::vector<Result> results = run(project, {.jobs = 2});
    ASSERT_EQ(results.size(), stated.size());
    for (const Result& result : results) {
        SCOPED_TRACE(result.contract + ": " + result.claim);
        const std::string_view expected =
            stated.lower_bound({result.source.file, result.source.line})->second;
        expect_stated(result, expected);
        if (expected == "proved") EXPECT_FALSE(test::has(summary_of(result), "@custom:assume"));
        if (expected == "refuted")
            EXPECT_EQ(result.counterexample.value().start, Counterexample::Start::deployment);
    }
}

TEST(Clauses, LimitTheEventsOfAnEndlessLoop) {
    constexpr size_t turns = 400'000;
    contract::Journal journal;
    journal.add({.pc = 7});
    const contract::Journal early = journal;
    EXPECT_THROW(for (size_t turn = 0; turn < turns; ++turn) journal.add({}), symbolic::Stop);
    journal = {};
    EXPECT_EQ(early.events().at(0).pc, 7U);
}

TEST(Bounds, AreTheUsersOnlyWhenStated) {
    EXPECT_FALSE(run_one("check_endlessLoop", {}).bounds.at(0).stated_by_user);
    const Bound loop = run_one("check_endlessLoop", {.loop_turns = 5}).bounds.at(0);
    EXPECT_EQ(loop.limit, 5U);
    EXPECT_TRUE(loop.stated_by_user);
    const Bound length = run_one("check_hashOfAnyLength", {.length = 7}).bounds.at(0);
    EXPECT_EQ(length.limit, 7U);
    EXPECT_TRUE(length.stated_by_user);
}

TEST(Bounds, CoverExactlyTheTurnsThatTheyName) {
    EXPECT_EQ(run_one("check_lateTurn", {.loop_turns = 200}).verdict, Verdict::bounded);
    EXPECT_EQ(run_one("check_lateTurn", {.loop_turns = 201}).verdict, Verdict::refuted);
}

TEST(Limits, ATimeOutIsUnknown) {
    const project::Project project = test::compile(R"(
        contract Spin {
            function check_spin(bool spins) public pure { while (spins) {} }
            function check_factors(uint128 p, uint128 q) public pure {
                assert(uint256(p) * q != uint256(2**127 - 1) * (2**107 - 1));
            }
        })");
    for (const Result& result : run(project, {.effort = {.timeout_seconds = 0.2}})) {
        EXPECT_NE(result.verdict, Verdict::proved) << result.name;
        if (result.name == "check_spin") EXPECT_EQ(result.reason, "timed out");
    }
}

// Before 0.5.13, solc gives no storage layout.
TEST(DsTest, FailsWithoutAStorageLayout) {
    project::Project project = test::compile(R"(
        contract Old {
            bool public IS_TEST;
            bool public failed;
            function check_false(uint256 x) public { if (x == 5) failed = true; }
            function check_true() public {}
        })");
    project.contracts.at(0).storage = {};
    const std::vector<Result> results = run(project, {});
    EXPECT_EQ(results.at(0).verdict, Verdict::refuted);
    EXPECT_EQ(results.at(1).verdict, Verdict::proved);
}

TEST(Clauses, AreNotPassedOver) {
    const project::Project project = test::compile(R"(
        /// @custom:invariant total == 0
        contract Counter {
            uint256 total;
            function check_nothing() public pure {}
            function bump() public { total += 1; }
        })");
    const std::vector<Result> results = run(project, {});
    ASSERT_EQ(results.size(), 2U);
    EXPECT_EQ(results[1].kind, ClaimKind::clause);
    EXPECT_EQ(fold(results), Verdict::refuted);
}

}  // namespace
}  // namespace assay::check
