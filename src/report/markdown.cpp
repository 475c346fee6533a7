// Text from a project appears only as code, where it cannot link, mention anyone or be markup.
#include <fmt/format.h>

#include "gate/scope.hpp"
#include "report/run.hpp"
#include "report/text.hpp"
#include "report/wording.hpp"

namespace assay::report {
namespace {

/// GitHub refuses a comment of more than 65,536 characters.
constexpr size_t most_bytes = 60'000;
constexpr size_t longest_block = 8'000;

std::string delimiter_for(std::string_view text, size_t shortest) {
    std::string ticks(shortest, '`');
    for (size_t at = 0; (at = text.find(ticks, at)) != std::string_view::npos;) ticks += '`';
    return ticks;
}

std::string code(std::string_view raw) {
    const std::string text = printable(raw);
    return fmt::format("{0}{1}{2}{1}{0}", delimiter_for(text, 1),
                       text.contains('`') || text.empty() ? " " : "", text);
}

std::string block(std::string_view raw) {
    const std::string text =
        printable_lines(raw.substr(0, longest_block)) + (raw.size() > longest_block ? " …" : "");
    return fmt::format("{0}text\n{1}\n{0}\n\n", delimiter_for(text, 3), text);
}

std::string place(const std::optional<check::SourceLine>& source) {
    return source && !source->file.empty() ? " at " + code(describe(*source)) : "";
}

std::string waiver(std::string_view reason) {
    return reason.empty() ? "" : "Waived: " + code(reason) + "\n\n";
}

class Page {
public:
    /// Passes over a part for which there is no room.
    void add(const std::string& part) {
        if (text.size() + part.size() > most_bytes) {
            ++left_out;
        } else {
            text += part;
        }
    }

    void add_folded(const std::string& title, const std::vector<std::string>& items) {
        if (items.empty()) return;
        text += "<details><summary>" + title + "</summary>\n\n";
        for (const std::string& item : items) add("- " + item + "\n");
        text += "\n</details>\n\n";
    }

    std::string text;
    size_t left_out = 0;
};

void add_stages(const Run& run, Page& page) {
    if (run.stages().empty()) return;
    page.text += "| Stage | Status | |\n| --- | --- | --- |\n";
    for (const gate::Stage& stage : run.stages()) {
        const char* stress = stage.status() == gate::Status::passed ? "" : "**";
        page.text += fmt::format("| {} | {}{}{} | {} |\n", stage.name, stress,
                                 name_of(stage.status()), stress, stage.summary);
    }
    page.text += "\n";
    for (const gate::Stage& stage : run.stages()) {
        for (const gate::Finding& finding : stage.findings) {
            if (finding.result) continue;
            page.add(fmt::format("**{}** {}{}{}\n\n{}{}", stage.name, name_of(finding.status),
                                 finding.subject().empty() ? "" : ": " + code(finding.subject()),
                                 place(finding.source), block(finding.message),
                                 waiver(finding.waiver)));
        }
    }
}

void add_results(const Run& run, Page& page) {
    std::vector<std::string> passed;
    for (const check::Result& result : run.results) {
        std::string line = fmt::format("**{}** {}{}", name_of(result.verdict),
                                       code(title_of(result)), place(result.source));
        if (!check::passes(result)) {
            page.add(line + "\n\n" + block(details_of(result)) + waiver(run.waiver_of(result)));
            continue;
        }
        if (!result.claim.empty()) line += ": " + code(result.claim);
        for (const std::string& note : notes_on(result)) line += "\n  - " + code(note);
        passed.push_back(line);
    }
    page.add_folded(fmt::format("What holds ({})", passed.size()), passed);
}

}  // namespace

std::string to_markdown(const Run& run) {
    Page page{
        fmt::format("## assay {}: {}\n\n{}.\n\n", run.command, run.outcome(), tally(run.results))};
    add_stages(run, page);
    add_results(run, page);
    std::vector<std::string> warnings;
    for (const std::string& warning : run.warnings()) warnings.push_back(code(warning));
    page.add_folded(fmt::format("Warnings ({})", warnings.size()), warnings);
    page.text += "<details><summary>What no proof covers</summary>\n\n";
    for (const std::string_view item : gate::not_covered) page.text += fmt::format("- {}\n", item);
    page.text += "\n</details>\n";
    if (page.left_out != 0) {
        page.text += fmt::format(
            "\n{} entries are left out for lack of room; the HTML and JSON reports have them "
            "all.\n",
            page.left_out);
    }
    return page.text;
}

}  // namespace assay::report
