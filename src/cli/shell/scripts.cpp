#include "cli/shell/scripts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/strings.hpp"
#include "chain/schedule.hpp"

namespace assay::cli {
namespace {

/// What a shell should offer as an option's value.
struct Offer {
    enum class Kind { words, files, folders };
    Kind kind = Kind::words;
    /// Parted by spaces. There may be none.
    std::string words{};
};

Offer offer_for(const Option& option) {
    if (!option.choices.empty()) return {.words = fmt::to_string(fmt::join(option.choices, " "))};
    const std::string& value = option.value_name;
    if (value == "FORK") return {.words = replace_all(chain::fork_names(), ",", "")};
    if (value == "FOLDER") return {Offer::Kind::folders};
    const bool is_file =
        is_positional(option) || value.contains("FILE") || value == "PATH" || value == "COMMAND";
    return {is_file ? Offer::Kind::files : Offer::Kind::words};
}

/// What it should offer for a word that belongs to no flag.
Offer offer_for_arguments(const Entry& entry) {
    const auto first = std::ranges::find_if(entry.usage.options, is_positional);
    return first == entry.usage.options.end() ? Offer{} : offer_for(*first);
}

std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char letter : text) {
        if (special.contains(letter)) result += '\\';
        result += letter;
    }
    return result;
}

/// In single quotes, as all three shells read them. Fish also needs its backslashes escaped.
std::string in_quotes(const std::string& text) {
    return "'" + replace_all(text, "'", R"('\'')") + "'";
}

/// The path of each entry but the top one.
std::vector<std::string> quoted_paths(const Entry& menu) {
    std::vector<std::string> paths;
    for (const Entry* entry : flattened(menu) | std::views::drop(1)) {
        paths.push_back(in_quotes(entry->path));
    }
    return paths;
}

std::string bash_action(const Offer& offer) {
    if (offer.kind == Offer::Kind::words) return "offered=" + in_quotes(offer.words);
    return offer.kind == Offer::Kind::files ? "compopt -o default" : "compopt -o dirnames";
}

/// The arms of a `case` on "COMMAND:PREVIOUS:CURRENT".
std::string bash_arms(const Entry& entry) {
    std::string arms;
    std::vector<std::string> flags;
    for (const Option& flag : listed_flags(entry)) {
        for (const std::string& spelling : spellings_of(flag)) {
            flags.push_back(spelling);
            if (!takes_value(flag)) continue;
            arms += fmt::format("    '{}:{}:'*) {} ;;\n", entry.path, spelling,
                                bash_action(offer_for(flag)));
        }
    }
    Offer rest = offer_for_arguments(entry);
    for (const Entry& child : entry.children) rest.words += child.usage.name + " ";
    return arms + fmt::format("    '{0}:'*:-*) offered='{1}' ;;\n    '{0}:'*) {2} ;;\n", entry.path,
                              fmt::join(flags, " "), bash_action(rest));
}

std::string zsh_action(const Offer& offer) {
    if (offer.kind == Offer::Kind::words)
        return offer.words.empty() ? " " : "(" + offer.words + ")";
    return offer.kind == Offer::Kind::files ? "_files" : "_files -/";
}

std::string zsh_function_name(const Entry& entry) {
    std::string name = "_" + entry.path;
    std::ranges::replace(name, ' ', '_');
    return name;
}

std::string zsh_specification(const Option& flag, const std::string& spelling) {
    std::string value;
    if (takes_value(flag)) {
        value = fmt::format(":{}:{}", escaped(flag.value_name, ":"), zsh_action(offer_for(flag)));
    }
    const bool allows_equals = takes_value(flag) && spelling.starts_with("--");
    return in_quotes(fmt::format("{}{}{}[{}]{}", is_repeatable(flag) ? "*" : "", spelling,
                                 allows_equals ? "=" : "", escaped(flag.help, "[]\\"), value));
}

std::string zsh_function(const Entry& entry) {
    std::string text =
        zsh_function_name(entry) + "() {\n  local curcontext=$curcontext state line\n";
    text += "  _arguments -S -C";
    for (const Option& flag : listed_flags(entry)) {
        for (const std::string& spelling : spellings_of(flag)) {
            text += " \\\n    " + zsh_specification(flag, spelling);
        }
    }
    if (entry.command) {
        return text + fmt::format(" \\\n    '*:argument:{}'\n}}\n\n",
                                  zsh_action(offer_for_arguments(entry)));
    }
    text += " \\\n    '1: :->name' '*:: :->rest' && return\n  local -a names=(\n";
    for (const Entry& child : entry.children) {
        text += "    " + in_quotes(child.usage.name + ":" + child.usage.summary) + "\n";
    }
    return text + fmt::format(R"(  )
  case $state in
    name) _describe command names ;;
    rest) (( $+functions[{0}_$words[1]] )) && {0}_$words[1] ;;
  esac
}}

)",
                              zsh_function_name(entry));
}

std::string fish_action(const Offer& offer) {
    if (offer.kind == Offer::Kind::words) return "-f -a " + in_quotes(offer.words);
    return offer.kind == Offer::Kind::files ? "-F" : "-f -a '(__fish_complete_directories)'";
}

std::string fish_lines(const Entry& entry) {
    const std::string start = fmt::format("complete -c assay -n '__assay_is {}'", entry.path);
    const auto described = [](const std::string& text) {
        return " -d " + in_quotes(escaped(text, "\\")) + "\n";
    };
    // A line that forces files would force them on the values of flags too.
    const Offer arguments = offer_for_arguments(entry);
    std::string lines;
    if (arguments.kind != Offer::Kind::files) lines = start + " " + fish_action(arguments) + "\n";
    for (const Entry& child : entry.children) {
        lines += start + " -a " + child.usage.name + described(child.usage.summary);
    }
    for (const Option& flag : listed_flags(entry)) {
        lines += start;
        for (const std::string& spelling : spellings_of(flag)) {
            const char* short_kind = spelling.size() == 2 ? " -s " : " -o ";
            lines += spelling.starts_with("--") ? " -l " + spelling.substr(2)
                                                : short_kind + spelling.substr(1);
        }
        if (takes_value(flag)) lines += " -r " + fish_action(offer_for(flag));
        lines += described(flag.help);
    }
    return lines;
}

std::string for_each_entry(const Entry& menu, std::string (*write)(const Entry&)) {
    std::string text;
    for (const Entry* entry : flattened(menu)) text += write(*entry);
    return text;
}

}  // namespace

std::string bash_script(const Entry& menu) {
    return fmt::format(R"sh(# Printed by `assay completions bash`.
_assay() {{
    local current=$2 previous=$3 command=assay offered= word
    for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
        case "$command $word" in
        {}) command+=" $word" ;;
        esac
    done
    # Bash parts --flag=value into three words.
    if [[ $previous == = ]]; then previous=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
    case "$command:$previous:$current" in
{}    esac
    COMPREPLY=($(compgen -W "$offered" -- "$current"))
}}
complete -F _assay assay
)sh",
                       fmt::join(quoted_paths(menu), " | "), for_each_entry(menu, bash_arms));
}

std::string zsh_script(const Entry& menu) {
    return "#compdef assay\n# Printed by `assay completions zsh`.\n\n" +
           for_each_entry(menu, zsh_function) +
           R"(# It is either loaded from $fpath at the first Tab, or sourced.
if [[ $funcstack[1] == _assay ]]; then _assay "$@"; else compdef _assay assay; fi
)";
}

std::string fish_script(const Entry& menu) {
    return fmt::format(R"sh(# Printed by `assay completions fish`.
function __assay_is
    set -l path assay
    for word in (commandline -opc)[2..]
        contains -- "$path $word" {}
        and set path "$path $word"
    end
    test "$path" = "$argv"
end

{})sh",
                       fmt::join(quoted_paths(menu), " "), for_each_entry(menu, fish_lines));
}

}  // namespace assay::cli
