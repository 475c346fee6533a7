#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "report/gate.hpp"
#include "report/run.hpp"
#include "solidity.hpp"

namespace assay::report {
namespace {

using test::has;

/// A decision in which every text that a project controls is the same hostile one.
class Pages : public testing::Test {
protected:
    Pages() {
        const check::SourceLine place{text, 1, text};
        const check::NamedValue value{text, text, text};
        const check::Call call{.contract = text,
                               .function = text,
                               .arguments = {value},
                               .trace = {{0, text, text, place}}};
        const check::Counterexample example{
            .state = {value},
            .values = {value},
            .calls = {call},
            .failure = text,
            .source = place,
            .strangers = {{.role = text, .conduct = {text}}},
            .difference = check::Difference{{text}, {text, {text}}, {text, {text}}},
            .rerun = text};
        check::Result result{.contract = text,
                             .name = text,
                             .source = place,
                             .verdict = check::Verdict::proved,
                             .reason = text,
                             .assumptions = {text},
                             .contract_file = text,
                             .claim = text,
                             .bindings = {value},
                             .remarks = {text}};
        decision.results = {result, result};
        decision.results[1].verdict = check::Verdict::refuted;
        decision.results[1].counterexample = example;
        decision.results[1].advice = {"high", text};
        decision.stages = {{.name = "slither",
                            .findings = {{.status = gate::Status::waived,
                                          .contract = text,
                                          .name = "rule",
                                          .message = text,
                                          .source = place,
                                          .waiver = text},
                                         {.status = gate::Status::degraded, .message = text}}}};
        decision.warnings = {text};
        decision.inapplicable = {{text, text, text, text}};
        project.root = "/" + text;
        project.sources = {{text, "// " + text + "\n'" + text, {}, project::Source::Role::source}};
    }

    [[nodiscard]] report::Run run() const {
        return {"gate", decision.results, 1, &project, decision.inapplicable, &decision};
    }

    const std::string text = "\"><img src=x>\x1b[2J\xff ``` `\n# @all [a](b) {0}\n```\n";
    gate::Decision decision;
    project::Project project;
};

TEST_F(Pages, HtmlKeepsTextAsText) {
    const std::string page = to_html(run());
    EXPECT_TRUE(has(page, "&quot;&gt;&lt;img src=x&gt;\\x1b[2J\\xff"));
    EXPECT_TRUE(has(page, "<h1>NO_SHIP</h1>"));
    EXPECT_TRUE(has(page, R"(href="#s0-1")") && has(page, R"(id="s0-1")"));
    for (const char* danger : {"<img", "\x1b", "\xff", "<script", "http:", "https:"})
        EXPECT_FALSE(has(page, danger));
}

TEST_F(Pages, MarkdownKeepsTextAsCode) {
    const std::string page = to_markdown(run());
    // The text holds runs of three backticks, so only four delimit code.
    bool is_code = false;
    size_t seen = 0;
    for (const auto piece : std::views::split(page, std::string_view("````"))) {
        const std::string_view part(piece);
        seen += is_code && part.contains("@all");
        EXPECT_TRUE(is_code || part.find_first_of("@`") == std::string_view::npos) << part;
        is_code = !is_code;
    }
    EXPECT_GT(seen, 8U);
    EXPECT_FALSE(has(page, "\x1b"));

    decision.results.resize(2000, decision.results[1]);
    const std::string large = to_markdown(run());
    EXPECT_LT(large.size(), 65'536U);
    EXPECT_TRUE(has(large, "left out"));
}

TEST_F(Pages, SarifListsWhatHasNotPassed) {
    const nlohmann::json log = nlohmann::json::parse(to_sarif(run()))["runs"][0];
    ASSERT_EQ(log["results"].size(), 2U);
    EXPECT_EQ(log["results"][0]["ruleId"], "test/refuted");
    EXPECT_TRUE(has(log["results"][0]["message"]["text"].get<std::string>(), "[a] (b) {{0}}"));
    EXPECT_TRUE(has(log["results"][0]["locations"].dump(), R"("uri":"%22%3E%3Cimg%20src)"));
    EXPECT_EQ(log["results"][1]["suppressions"].size(), 1U);
    EXPECT_EQ(log["invocations"][0]["executionSuccessful"], false);
}

TEST_F(Pages, SarifKeepsToTheRulesOfCodeScanning) {
    check::Counterexample& example = *decision.results[1].counterexample;
    example.calls[0].trace.resize(10'001, {.source = check::SourceLine{"/a.sol", 1, ""}});
    decision.results[0] = {.name = "nowhere"};
    const nlohmann::json log = nlohmann::json::parse(to_sarif(run()))["runs"][0];
    for (const nlohmann::json& rule : log["tool"]["driver"]["rules"]) {
        for (const char* part : {"shortDescription", "fullDescription", "help"})
            EXPECT_NE(rule.at(part).at("text"), "");
    }
    for (const nlohmann::json& result : log["results"]) {
        EXPECT_EQ(result.at("locations").size(), 1U);
        EXPECT_TRUE(result.at("suppressions").is_array());
    }
    const nlohmann::json& steps = log["results"][1]["codeFlows"][0]["threadFlows"][0]["locations"];
    EXPECT_EQ(steps.size(), 10'000U);
    EXPECT_TRUE(has(steps[0].dump(), "file:///a.sol"));
    EXPECT_EQ(log["results"][2]["ruleId"], "slither/rule/waived");
    EXPECT_EQ(log["results"][2]["level"], "note");
}

TEST_F(Pages, AStageSendsNoEscapeCodeAndForgesNoLine) {
    const std::string lines = stage_text(decision.stages[0], false);
    EXPECT_FALSE(has(lines, "\x1b"));
    EXPECT_FALSE(has(lines, "\n#"));
}

}  // namespace
}  // namespace assay::report
