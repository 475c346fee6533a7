// Each test in invariants/ states its verdict, and then parts of what its result must say:
//     /// @custom:expect refuted; 2 moves
#include <gtest/gtest.h>

#include <ranges>

#include "check/prove.hpp"
#include "solidity.hpp"

namespace assay::check {
namespace {

const project::Project& cases() {
    static const project::Project project = project::load("tests/check/invariants");
    return project;
}

std::vector<Result> run(const project::TestFilter& filter, const Effort& effort) {
    return prove(cases(), {.filter = filter, .effort = effort, .jobs = 2}, [](const Result&) {});
}

std::string summary_of(const Result& result) {
    std::string text = result.reason;
    const auto add = [&](const std::string& line) { text += "\n" + line; };
    for (const std::string& assumption : result.assumptions) add(assumption);
    for (const Bound& bound : result.bounds) add(bound.flag + ": " + std::to_string(bound.limit));
    if (const auto& found = result.counterexample) {
        add(found->failure);
        const auto is_move = [](const Call& call) { return call.is_move || call.is_wait; };
        add(std::to_string(std::ranges::count_if(found->calls, is_move)) + " moves");
        for (const NamedValue& value : found->values) add(value.name + " = " + value.value);
        for (const Call& call : found->calls) {
            add(call.is_wait ? "wait" : call.contract + "." + call.function);
            for (const NamedValue& value : call.arguments) add(value.name + " = " + value.value);
        }
    }
    return text;
}

Effort brief(unsigned fuzz_calls) {
    return {.loop_turns = 2, .invariant_depth = 3, .fuzz_calls = fuzz_calls};
}

std::string_view tag_of(const project::Test& test) {
    return test.function->devdoc.at("custom:expect");
}

TEST(Invariants, GetTheirStatedResults) {
    const std::vector<project::Test> tests = project::find_tests(cases());
    const std::vector<Result> results = run({}, brief(50'000));
    ASSERT_EQ(results.size(), tests.size());
    ASSERT_GT(results.size(), 60U);
    for (const auto& [test, result] : std::views::zip(tests, results)) {
        SCOPED_TRACE(result.contract + "." + result.name);
        const std::string summary = summary_of(result);
        auto parts = tag_of(test) | std::views::split(std::string_view("; "));
        EXPECT_EQ(name_of(result.verdict), std::string_view(*parts.begin())) << summary;
        for (const auto part : parts | std::views::drop(1)) {
            EXPECT_TRUE(test::has(summary, std::string_view(part)));
        }
    }
}

TEST(Induction, ProvesNothingFalseWithoutTheSearchOrTheFuzzer) {
    const std::vector<project::Test> tests = project::find_tests(cases());
    const std::vector<Result> results =
        run({}, {.loop_turns = 2, .invariant_depth = 0, .fuzz_calls = 0});
    for (const auto& [test, result] : std::views::zip(tests, results)) {
        SCOPED_TRACE(result.contract + "." + result.name);
        EXPECT_EQ(result.verdict == Verdict::proved, tag_of(test).starts_with("proved"));
        // A step that fails is no counterexample.
        if (result.counterexample) EXPECT_EQ(result.counterexample->calls.size(), 1U);
    }
}

TEST(Depth, CoversExactlyTheCallsThatItNames) {
    const project::TestFilter filter{.pattern = "invariant_unfilled"};
    const Result shallow = run(filter, {.invariant_depth = 4, .fuzz_calls = 0}).at(0);
    EXPECT_EQ(shallow.verdict, Verdict::bounded);
    EXPECT_EQ(shallow.bounds.at(0).limit, 4U);
    EXPECT_TRUE(shallow.bounds.at(0).stated_by_user);
    EXPECT_EQ(run(filter, {.invariant_depth = 5, .fuzz_calls = 0}).at(0).verdict, Verdict::refuted);
}

TEST(Depth, IsNotTheUsersUnlessStated) {
    const Result result =
        run({.pattern = "_unproved"}, {.timeout_seconds = 2, .fuzz_calls = 0}).at(0);
    EXPECT_FALSE(result.bounds.at(0).stated_by_user);
}

TEST(Fuzzer, MakesTheCallsThatItIsAskedFor) {
    const Result result = run({.pattern = "_unproved"}, brief(3000)).at(0);
    EXPECT_EQ(result.verdict, Verdict::bounded);
    EXPECT_GE(result.fuzzed_calls, 3000U);
    EXPECT_EQ(run({.pattern = "_unproved"}, brief(0)).at(0).fuzzed_calls, 0U);
}

}  // namespace
}  // namespace assay::check
