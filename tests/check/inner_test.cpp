// The clauses of loops and internal functions. Each in inner/ is followed by the verdict it must
// get.
#include <gtest/gtest.h>

#include "check/prove.hpp"
#include "solidity.hpp"

namespace assay::check {
namespace {

using test::has;

std::vector<Result> decide(const project::Project& project, ProveOptions options = {}) {
    options.effort.invariant_depth = 2;
    return prove(project, options, [](const Result&) {});
}

std::string remarks_on(const Result& result) {
    std::string text;
    for (const std::string& remark : result.remarks) text += remark + "\n";
    return text;
}

const project::Project& cases() {
    static const project::Project project = project::load("tests/check/inner");
    return project;
}

project::Project unoptimised_cases() {
    return project::load("tests/check/inner", {.unoptimised = true});
}

void expect_stated(const project::Project& project, const Result& result) {
    const std::string_view text =
        std::ranges::find(project.sources, result.source.file, &project::Source::path)->text;
    size_t next_line = 0;
    for (unsigned line = 0; line < result.source.line; ++line)
        next_line = text.find('\n', next_line) + 1;
    const std::string_view stated = text.substr(next_line, text.find('\n', next_line) - next_line);
    EXPECT_TRUE(has(stated, "@custom:expect " + std::string(name_of(result.verdict))))
        << result.source.file << ":" << result.source.line << ": " << result.reason;
}

TEST(InnerClauses, GetTheirStatedResults) {
    const std::vector<Result> results =
        decide(cases(), {.jobs = 2, .load_unoptimised = unoptimised_cases});
    ASSERT_GT(results.size(), 70U);
    for (const Result& result : results) {
        expect_stated(cases(), result);
        EXPECT_EQ(remarks_on(result).contains("unoptimised build"), result.contract == "Erased")
            << result.claim;
    }
}

TEST(InnerClauses, AreUnknownWhereTheirPlaceIsErased) {
    const std::vector<Result> results = decide(cases(), {.filter = {.contracts = {"Erased"}}});
    ASSERT_EQ(results.size(), 5U);
    for (const Result& result : results) {
        EXPECT_EQ(result.verdict, Verdict::unknown);
        EXPECT_TRUE(has(result.reason, "inlined or merged"));
    }
}

TEST(InnerClauses, AreNotCarriedOverFromABuildThatDiffers) {
    std::string source =
        std::ranges::find(cases().sources, "src/Internal.sol", &project::Source::path)->text;
    source.replace(source.find("amount <= pot)"), 14, "amount <=   0)");
    const auto other = [&] {
        return project::load("tests/check/inner",
                             {.unoptimised = true, .replaced = {{"src/Internal.sol", source}}});
    };
    const Result result = decide(cases(), {.filter = {.contracts = {"Erased"}, .pattern = "_take"},
                                           .load_unoptimised = other})
                              .at(0);
    EXPECT_EQ(result.verdict, Verdict::unknown);
    EXPECT_TRUE(has(result.reason, "they differ"));
}

TEST(Explain, SaysWhatAProofUses) {
    const project::Project project = test::compile(R"(
        /// @custom:invariant level <= 9
        contract Dial {
            uint256 level;

            /// @custom:requires next > 3
            /// @custom:requires next != 5
            /// @custom:ensures level > 3
            /// @custom:ensures old(level) < 10
            /// @custom:ensures level >= 0
            /// @custom:ensures next > 2
            function set(uint256 next) external { require(next <= 9); level = next; }
        })");
    const std::vector<Result> results = decide(project, {.explains = true});
    ASSERT_EQ(results.size(), 5U);
    EXPECT_EQ(remarks_on(results[1]),
              "uses @custom:requires next > 3\nno proof needs @custom:requires next != 5\n");
    EXPECT_EQ(remarks_on(results[2]), "uses @custom:invariant level <= 9\n");
    EXPECT_TRUE(has(remarks_on(results[3]), "true of any code, so"));
    EXPECT_TRUE(has(remarks_on(results[4]), "true of any code that is called as `requires` says"));
    EXPECT_EQ(results[1].vouchers.at(0), "rewriter");
}

}  // namespace
}  // namespace assay::check
