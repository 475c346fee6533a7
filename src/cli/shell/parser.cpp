#include "cli/shell/parser.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <ranges>
#include <type_traits>

#include "base/error.hpp"
#include "base/spelling.hpp"
#include "cli/shell/help.hpp"

namespace assay::cli {
namespace {

void declare(CLI::App& parser, const Option& option) {
    const auto add = [&]<class Value>(Value* target) {
        if constexpr (std::is_same_v<Value, bool>) {
            return parser.add_flag(option.name, *target);
        } else {
            // A repeated option takes one value each time, so it cannot swallow a positional one.
            auto* valued = parser.add_option(option.name, *target);
            if (!is_positional(option)) valued->allow_extra_args(false);
            return valued->type_name(option.value_name);
        }
    };
    std::visit(add, option.target)->required(option.required);
}

void declare(CLI::App& parser, const Entry& entry) {
    // Halmos has short flags of two letters.
    parser.allow_non_standard_option_names();
    for (const Option& option : entry.usage.options) declare(parser, option);
    if (!entry.command) parser.require_subcommand(0, 1);
    for (const Entry& child : entry.children) {
        declare(*parser.add_subcommand(child.usage.name), child);
    }
}

/// The furthest that the parser has got down the menu.
const Entry* reached(const CLI::App& parser, const Entry& entry) {
    for (const Entry& child : entry.children) {
        const CLI::App* inner = parser.get_subcommand(child.usage.name);
        if (inner->parsed()) return reached(*inner, child);
    }
    return &entry;
}

/// Beside a misspelling, this knows a name that is cut short or has its letters out of order.
std::string guess_for(const std::string& typed, const std::vector<std::string>& names) {
    if (std::ranges::contains(names, typed)) return suggestion(typed, names);
    for (const std::string& name : names) {
        if ((typed.size() > 2 && name.starts_with(typed)) ||
            std::ranges::is_permutation(name, typed)) {
            return suggestion(name, names);
        }
    }
    return suggestion(typed, names);
}

std::string unknown_flag(const Entry& entry, const std::string& word) {
    // Only the name is repeated, since the rest may hold a key.
    const std::string typed = word.substr(0, word.find_first_of("= "));
    // The dashes are left out of the comparison, or all short names would look alike.
    std::vector<std::string> names;
    for (const Option& flag : listed_flags(entry)) {
        for (const std::string& spelling : spellings_of(flag)) {
            if (spelling == typed) return "`" + typed + "` must come after the command";
            if (spelling.starts_with("--")) names.push_back(spelling.substr(2));
        }
    }
    const std::string bare = typed.substr(std::min(typed.find_first_not_of('-'), typed.size()));
    std::string guess = guess_for(bare, names);
    if (!guess.empty()) guess.insert(guess.find('`') + 1, "--");
    return fmt::format("`{}` was not expected{}", typed, guess);
}

std::string unknown_command(const Entry& group, const std::string& word) {
    std::vector<std::string> names;
    names.reserve(group.children.size());
    for (const Entry& child : group.children) names.push_back(child.usage.name);
    for (const Entry* inner : flattened(group) | std::views::drop(1)) {
        if (inner->usage.name == word) names = {inner->path.substr(group.path.size() + 1)};
    }
    const std::string guess = guess_for(names.size() == 1 ? names.front() : word, names);
    // A word that is like no command may be a URL with a key.
    return guess.empty() ? "there is no such command"
                         : "there is no command `" + word + "`" + guess;
}

/// CLI11 says "Could not convert: --NAME = VALUE", or "--NAME: " and what is wrong with the count.
std::string bad_value(const Entry& entry, const std::string& message) {
    for (const Option& option : entry.usage.options) {
        const std::string name = spellings_of(option).back();
        if (message.starts_with(name + ": ")) {
            return name +
                   (message.ends_with(" missing") ? " needs a value" : " may be given only once");
        }
        if (!message.contains(": " + name + " = ")) continue;
        if (!takes_value(option)) return name + " takes no value";
        const bool is_whole = std::holds_alternative<unsigned*>(option.target) ||
                              std::holds_alternative<std::optional<unsigned>*>(option.target);
        return name + (is_whole ? " takes a whole number, from 0 to 4294967295"
                                : " takes a number, with no unit");
    }
    return message;
}

/// A stray word comes first, since it may be the required one misspelt.
std::string cause_of(const CLI::ParseError& error, const CLI::App& parser, const Entry& entry) {
    for (const std::string& word : parser.remaining(true)) {
        if (word == "--") break;
        if (word.starts_with('-')) return unknown_flag(entry, word);
        if (!entry.command) return unknown_command(entry, word);
    }
    if (error.get_name() == "ExtrasError") return "there are too many arguments";
    return bad_value(entry, error.what());
}

}  // namespace

Request parse(const Entry& menu, std::vector<std::string> words) {
    CLI::App parser;
    declare(parser, menu);
    parser.set_version_flag("--version", "");
    // What the tools that are written for geth's `evm` may pass.
    CLI::App* evm = parser.get_subcommand("evm");
    evm->set_version_flag("-v,--version", "");
    evm->add_option("--verbosity");
    evm->get_subcommand("t8n")->alias("transition");

    if (!words.empty() && words.front() == "help") {
        words.erase(words.begin());
        words.emplace_back("--help");
    }
    std::ranges::reverse(words);
    const auto entry = [&] { return reached(parser, menu); };
    try {
        parser.parse(words);
        return {Request::Kind::run, entry()};
    } catch (const CLI::CallForVersion&) {
        return {Request::Kind::version, entry()};
    } catch (const CLI::ParseError& error) {
        const bool names_no_command = !entry()->command && parser.remaining_size(true) != 0;
        if (error.get_name() == "CallForHelp" && !names_no_command) {
            return {Request::Kind::help, entry()};
        }
        throw InputError(fmt::format("{}\nusage: {}\nSee `{} --help`.",
                                     cause_of(error, parser, *entry()), synopsis(*entry()),
                                     entry()->path));
    }
}

}  // namespace assay::cli
