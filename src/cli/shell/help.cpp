#include "cli/shell/help.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "report/text.hpp"
#include "report/wrap.hpp"

namespace assay::cli {
namespace {

constexpr size_t command_column = 15;
constexpr size_t option_column = 30;

std::string row(const std::string& label, const std::string& text, size_t column) {
    const std::string start = "  " + label;
    std::string lines = report::wrapped(text, column);
    return start.size() + 2 > column ? start + "\n" + lines : lines.replace(0, start.size(), start);
}

std::string label_of(const Option& option) {
    if (is_positional(option)) return option.name + (is_repeatable(option) ? "..." : "");
    return fmt::format("{}{}{}", fmt::join(spellings_of(option), ", "),
                       option.value_name.empty() ? "" : " ", option.value_name);
}

/// A long line is continued, as a shell allows, before one of its flags.
std::string folded(const std::string& line) {
    constexpr size_t width = 94;
    const size_t flag = line.rfind(" --", width);
    if (line.size() <= width || flag == std::string::npos) return line;
    return line.substr(0, flag) + " \\\n      " + folded(line.substr(flag + 1));
}

}  // namespace

std::string synopsis(const Entry& entry) {
    if (!entry.command) return entry.path + " COMMAND [OPTIONS]";
    std::string flags;
    std::string arguments;
    for (const Option& option : entry.usage.options) {
        if (option.required) {
            (is_positional(option) ? arguments : flags) += " " + label_of(option);
        } else if (is_positional(option)) {
            arguments += " [" + label_of(option) + "]";
        }
    }
    return entry.path + " [OPTIONS]" + flags + arguments;
}

std::string help_text(const Entry& entry, bool colour) {
    const auto bold = [&](const std::string& words) { return report::painted(colour, "1", words); };
    std::string text =
        fmt::format("{}\n\n{} {}\n", entry.usage.summary, bold("Usage:"), synopsis(entry));
    std::string open_section;
    const auto add = [&](const std::string& section, const std::string& lines) {
        if (section != open_section) text += "\n" + bold(section + ":") + "\n";
        open_section = section;
        text += lines;
    };

    for (const Entry& child : entry.children) {
        add(child.heading, row(child.usage.name, child.usage.summary, command_column));
    }
    for (const Example& example : entry.examples) {
        add("Examples",
            fmt::format("  {}\n  {}\n", report::painted(colour, "2", "# " + example.purpose),
                        folded(example.line)));
    }
    for (const Option& option : entry.usage.options | std::views::filter(is_positional)) {
        add("Arguments", row(label_of(option), option.help, option_column));
    }
    for (const Option& flag : listed_flags(entry)) {
        add("Options",
            row(label_of(flag), flag.help, entry.command ? option_column : command_column));
    }
    if (entry.path == "assay") {
        add("Exit status", row("0", "Proved, SHIP, or all matches", command_column) +
                               row("1", "Refuted, NO_SHIP, or a mismatch", command_column) +
                               row("2", "Bad usage or input", command_column) +
                               row("3", "No proof and no counterexample", command_column));
    }
    if (!entry.command) text += "\n`" + entry.path + " COMMAND --help` tells more.\n";
    return text;
}

}  // namespace assay::cli
