#include <fmt/format.h>

#include <ranges>

#include "project/lexemes.hpp"
#include "report/html/parts.hpp"
#include "report/text.hpp"
#include "report/wording.hpp"

namespace assay::report::html {
namespace {

struct Annotation {
    /// A verdict or a status.
    std::string_view word;
    std::string markup;
};

using Annotations = std::multimap<unsigned, Annotation>;

Annotations annotations_in(const Run& run, const std::string& file) {
    Annotations found;
    for (const check::Result& result : run.results) {
        const auto add = [&](const check::SourceLine& place, const std::string& detail) {
            if (place.file != file) return;
            found.emplace(place.line, Annotation{name_of(result.verdict),
                                                 fmt::format(R"(<a href="#r{}">{}</a> {})",
                                                             &result - run.results.data(),
                                                             markup_escaped(printable(result.name)),
                                                             markup_escaped(printable(detail)))});
        };
        const auto& example = result.counterexample;
        if (example && example->source) {
            add(*example->source, example->failure);
        } else {
            add(result.source, "");
        }
    }
    for (const gate::Stage& stage : run.stages()) {
        for (const gate::Finding& finding : stage.findings) {
            if (finding.result || !finding.source || finding.source->file != file) continue;
            const std::string text =
                stage.name + ": " + finding.message.substr(0, finding.message.find('\n'));
            found.emplace(finding.source->line,
                          Annotation{name_of(finding.status), markup_escaped(text)});
        }
    }
    return found;
}

bool is_shown(const Run& run, const project::Source& source) {
    return source.role == project::Source::Role::source ||
           !annotations_in(run, source.path).empty();
}

/// Notes of one kind on one line share a row, as the properties of a contract do.
std::string notes_at(const Annotations& annotations, unsigned line) {
    std::map<std::string_view, std::string> by_word;
    for (auto [at, end] = annotations.equal_range(line); at != end; ++at) {
        by_word[at->second.word] += "<span>" + at->second.markup + "</span>";
    }
    std::string markup;
    for (const auto& [word, notes] : by_word) {
        markup += fmt::format(R"(<div class="note {}">{}{}</div>)", word, badge(word), notes);
    }
    return markup;
}

std::string_view style_of(const project::Lexeme& lexeme) {
    constexpr auto keywords = std::to_array<std::string_view>(
        {"abstract",  "assembly", "assert",   "catch",     "constructor", "contract", "else",
         "emit",      "error",    "event",    "for",       "function",    "if",       "import",
         "interface", "library",  "modifier", "pragma",    "require",     "return",   "returns",
         "revert",    "struct",   "try",      "unchecked", "while"});
    if (lexeme.kind == project::Lexeme::Kind::comment) return "comment";
    if (lexeme.kind == project::Lexeme::Kind::string) return "string";
    return std::ranges::contains(keywords, lexeme.text) ? "keyword" : "";
}

std::vector<std::string> highlighted_lines(std::string_view text) {
    std::vector<std::string> lines(1);
    const auto add = [&](std::string_view style, std::string_view part) {
        bool is_first = true;
        for (const auto line : std::views::split(part, '\n')) {
            if (!std::exchange(is_first, false)) lines.emplace_back();
            const std::string_view piece(line);
            // Escaping drops the spaces at the end.
            const std::string spaces(piece.size() - (piece.find_last_not_of(' ') + 1), ' ');
            lines.back() +=
                (style.empty() ? markup_escaped(piece) : element("span", style, piece)) + spaces;
        }
    };
    size_t done = 0;
    for (const project::Lexeme& lexeme : project::split_solidity(text)) {
        if (style_of(lexeme).empty()) continue;
        add("", text.substr(done, lexeme.offset - done));
        add(style_of(lexeme), lexeme.text);
        done = lexeme.offset + lexeme.text.size();
    }
    add("", text.substr(done));
    if (lines.back().empty()) lines.pop_back();
    return lines;
}

std::string listing(const Run& run, const project::Source& source) {
    const Annotations annotations = annotations_in(run, source.path);
    const bool has_trouble = std::ranges::any_of(
        annotations, [](const auto& entry) { return entry.second.word != "proved"; });
    const auto index = &source - run.project->sources.data();
    std::string markup =
        fmt::format(R"(<details class="file"{}><summary>{}</summary><div class="listing">)",
                    has_trouble || source.role == project::Source::Role::source ? " open" : "",
                    element("code", "name", printable(source.path)));
    unsigned number = 0;
    for (const std::string& line : highlighted_lines(source.text)) {
        ++number;
        markup += fmt::format(R"(<div class="line{}" id="s{}-{}"><i>{}</i>{}</div>{})"
                              "\n",
                              annotations.contains(number) ? " marked" : "", index, number, number,
                              line, notes_at(annotations, number));
    }
    return markup + "</div></details>\n";
}

}  // namespace

std::string link(const Run& run, const std::optional<check::SourceLine>& place) {
    if (!place || place->file.empty()) return "";
    const std::string text = printable(describe(*place));
    if (run.project != nullptr) {
        const auto& sources = run.project->sources;
        const auto source = std::ranges::find(sources, place->file, &project::Source::path);
        if (source != sources.end() && is_shown(run, *source)) {
            return fmt::format(R"(<a class="place" href="#s{}-{}">{}</a>)",
                               source - sources.begin(), place->line, markup_escaped(text));
        }
    }
    return element("span", "place", text);
}

std::string annotated_sources(const Run& run) {
    std::string markup;
    if (run.project == nullptr) return markup;
    for (const project::Source& source : run.project->sources) {
        if (is_shown(run, source)) markup += listing(run, source);
    }
    return markup;
}

}  // namespace assay::report::html
