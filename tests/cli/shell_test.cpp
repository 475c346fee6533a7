// The help and the parser. tests/install tries the completions in real shells.
#include <gtest/gtest.h>
#include <wordexp.h>

#include "base/error.hpp"
#include "cli/shell/help.hpp"
#include "cli/shell/parser.hpp"

namespace assay::cli {
namespace {

/// The words after the first, as a shell would part them.
std::vector<std::string> arguments_in(const std::string& line) {
    wordexp_t words{};
    EXPECT_EQ(wordexp(line.c_str(), &words, WRDE_NOCMD), 0) << line;
    EXPECT_STREQ(words.we_wordv[0], "assay");
    std::vector<std::string> arguments(words.we_wordv + 1, words.we_wordv + words.we_wordc);
    wordfree(&words);
    return arguments;
}

/// What the line asks for, or the first line of its error.
std::string outcome_of(const std::string& line) try {
    const Entry menu = make_menu();
    const Request request = parse(menu, arguments_in(line));
    const std::array kinds{"run ", "help ", "version "};
    return kinds.at(std::to_underlying(request.kind)) + request.entry->path;
} catch (const InputError& error) {
    const std::string message = error.what();
    return message.substr(0, message.find('\n'));
}

TEST(Help, EachCommandHasAnExampleThatParses) {
    const Entry menu = make_menu();
    for (const Entry* entry : flattened(menu)) {
        EXPECT_FALSE(entry->examples.empty()) << entry->path;
        for (const Example& example : entry->examples) {
            const std::string outcome = outcome_of(example.line);
            EXPECT_TRUE((outcome + " ").starts_with("run " + entry->path + " ")) << outcome;
            EXPECT_TRUE(help_text(*entry, false).contains(example.purpose));
        }
    }
}

TEST(Help, ListsEachFlagWithinTheWidth) {
    const Entry menu = make_menu();
    for (const Entry* entry : flattened(menu)) {
        const std::string help = help_text(*entry, false);
        for (const Option& flag : listed_flags(*entry)) {
            EXPECT_TRUE(help.contains(spellings_of(flag).back())) << flag.name;
        }
        for (const auto line : std::views::split(help, '\n')) {
            EXPECT_LE(line.size(), 100U) << std::string_view(line);
        }
    }
}

TEST(Parser, SaysWhatWasMeant) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"assay", "run assay"},
        {"assay help", "help assay"},
        {"assay help cert verify", "help assay cert verify"},
        {"assay equiv -h", "help assay equiv"},
        {"assay --version", "version assay"},
        {"assay evm -v", "version assay evm"},
        {"assay evm --verbosity 2 transition", "run assay evm t8n"},
        {"assay porve .", "there is no command `porve`; did you mean `prove`?"},
        {"assay help porve", "there is no command `porve`; did you mean `prove`?"},
        {"assay cert verfy", "there is no command `verfy`; did you mean `verify`?"},
        {"assay statetest", "there is no command `statetest`; did you mean `evm statetest`?"},
        {"assay https://node/secret", "there is no such command"},
        {"assay prove --timout 5", "`--timout` was not expected; did you mean `--timeout`?"},
        {"assay prove -json", "`-json` was not expected; did you mean `--json`?"},
        {"assay replay a --wit b", "`--wit` was not expected; did you mean `--witnesses`?"},
        {"assay simulate --rcp=secret", "`--rcp` was not expected; did you mean `--rpc`?"},
        {"assay ledger --private-key=secret", "`--private-key` was not expected"},
        {"assay ledger secret", "there are too many arguments"},
        {"assay --json prove", "`--json` must come after the command"},
        {"assay prove --solc", "--solc needs a value"},
        {"assay prove --solc a --solc b", "--solc may be given only once"},
        {"assay equiv one", "B is required"},
        {"assay prove --timeout 5s", "--timeout takes a number, with no unit"},
        {"assay prove --loop 1.5", "--loop takes a whole number, from 0 to 4294967295"}};
    for (const auto& [line, expected] : cases) EXPECT_EQ(outcome_of(line), expected) << line;
}

}  // namespace
}  // namespace assay::cli
