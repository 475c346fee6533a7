#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "check/audit/audit.hpp"
#include "report/json.hpp"
#include "report/progress.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace assay::report {
namespace {

using check::Result;
using enum check::Verdict;

std::vector<Result> sample() {
    const check::Call call{.to = to_address(Word{1}),
                           .calldata = {0xab},
                           .contract = "VaultTest",
                           .function = "check_b",
                           .arguments = {{"assets", "uint256", "1"}, {"all", "bool", "true"}}};
    const check::Counterexample counterexample{
        .calls = {call},
        .failure = "Panic(0x01): assertion failed",
        .source = check::SourceLine{"src/Vault.sol", 41, "assert(x)"}};
    return {{.contract = "VaultTest",
             .name = "check_a",
             .verdict = proved,
             .seconds = 0.03,
             .reverts = {{"\"late\"", 2}}},
            {.contract = "VaultTest",
             .name = "check_b",
             .source = {"test/Vault.t.sol", 12, ""},
             .verdict = refuted,
             .counterexample = counterexample},
            {.contract = "LoopTest",
             .name = "check_c",
             .verdict = bounded,
             .bounds = {{.what = "loop turns", .limit = 2, .flag = "--loop"}}}};
}

std::string on_terminal(const std::vector<Result>& results, bool colour = false) {
    std::ostringstream out;
    Terminal terminal(out, {colour, 8});
    for (const Result& result : results) terminal.add(result);
    terminal.finish(results, 0.15);
    return out.str();
}

TEST(Report, TerminalGroupsResultsAndExplainsThem) {
    EXPECT_EQ(on_terminal(sample()), R"(VaultTest
  proved   check_a   0.03s
    paths that revert: 2 × "late"
  refuted  check_b   0.00s

    src/Vault.sol:41  assert(x)
      VaultTest.check_b(assets = 1, all = true)
    Confirmed on the EVM: Panic(0x01): assertion failed

LoopTest
  bounded  check_c   0.00s
    loop turns: at most 2; raise it with --loop

1 proved, 1 bounded, 1 refuted in 0.15s
)");
    EXPECT_TRUE(on_terminal(sample(), true).contains("\x1b[32mproved"));
}

TEST(Report, VouchersShareTheLineOfTheVerdict) {
    std::vector<Result> results = sample();
    results[0].vouchers = {"rewriter", "z3"};
    EXPECT_TRUE(on_terminal(results).contains("  proved   check_a   0.03s  by rewriter, z3\n"));
}

TEST(Report, AnAuditWithoutResultsDoesNotAskForTests) {
    EXPECT_EQ(nlohmann::json::parse(to_json(check::Audit{}, {}, 0)).at("reason"), no_properties);
}

TEST(Report, TheProgressLineFitsANarrowTerminal) {
    const int screen = posix_openpt(O_RDWR | O_NOCTTY);
    ASSERT_EQ(grantpt(screen) + unlockpt(screen), 0);
    const winsize narrow{.ws_row = 24, .ws_col = 30};
    ASSERT_EQ(ioctl(screen, TIOCSWINSZ, &narrow), 0);
    std::FILE* const terminal = fdopen(open(ptsname(screen), O_WRONLY | O_NOCTTY), "w");
    ASSERT_NE(terminal, nullptr);
    {
        ProgressBar bar(terminal, 2, "tests");
        bar.show(1, "check_somethingLong");
        std::string shown(100, ' ');
        shown.resize(read(screen, shown.data(), shown.size()));
        EXPECT_EQ(shown, "\r[=====     ] 1 of 2 tests  ch\x1b[K");
    }
    std::fclose(terminal);
    close(screen);
}

TEST(Report, ContractTextStaysText) {
    const std::string text = "\x1b[2J\r\n\xc2\x9b\xff";
    EXPECT_EQ(printable(text), R"(\x1b[2J\r\n\x9b\xff)");
    EXPECT_EQ(printable("é \"a\\b\""), "é \"a\\b\"");
    EXPECT_EQ(printable_lines("a\n\tb\x07\n"), "a\n\tb\\x07");

    std::vector<Result> results = sample();
    check::Counterexample& found = *results[1].counterexample;
    results[0].contract = results[0].name = results[0].reason = text;
    results[0].reverts[text] = 1;
    found.failure = found.source->file = found.source->text = text;
    found.calls[0].arguments[0].value = text;
    for (const std::string& output : {on_terminal(results), to_json(results, {}, 0)}) {
        EXPECT_EQ(output.find_first_of("\x1b\r\x9b\xff"), std::string::npos) << output;
    }
}

TEST(Report, JsonHasThePromisedMembers) {
    const auto json = nlohmann::json::parse(to_json(sample(), {}, 1));
    EXPECT_EQ(json.at("verdict"), "refuted");
    const auto& failed = json.at("results").at(1);
    EXPECT_EQ(failed.at("kind"), "test");
    EXPECT_EQ(failed.at("source").at("line"), 12);
    EXPECT_EQ(failed.at("assumptions"), nlohmann::json::array());
    EXPECT_EQ(failed.at("counterexample").at("start"), "deployment");
    const auto& call = failed.at("counterexample").at("calls").at(0);
    EXPECT_EQ(call.at("value"), "0x0");
    EXPECT_EQ(call.at("calldata"), "0xab");
    EXPECT_EQ(call.at("arguments").at(0).at("name"), "assets");
    EXPECT_EQ(json.at("results").at(2).at("bounds").at(0).at("limit"), 2);
}

TEST(Report, VerdictsFoldToTheWorst) {
    std::vector<Result> results;
    EXPECT_EQ(check::fold(results), unknown);
    EXPECT_TRUE(on_terminal(results).starts_with("unknown: "));
    for (const check::Verdict worse : {proved, bounded, vacuous, unknown, refuted}) {
        results.push_back({.verdict = worse});
        EXPECT_EQ(check::fold(results), worse);
    }
}

}  // namespace
}  // namespace assay::report
