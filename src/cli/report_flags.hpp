#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "project/host.hpp"
#include "report/run.hpp"

namespace assay::cli {

/// The report files that every command with verdicts offers.
class ReportFlags {
public:
    Usage added_to(Usage usage) {
        usage.options.append_range(std::vector<Option>{
            {"--html", &html_, "Write the results as one self-contained page", "FILE"},
            {"--sarif", &sarif_, "Write them as SARIF, for code scanning", "FILE"},
            {"--markdown", &markdown_, "Write them as Markdown, for a pull request", "FILE"}});
        return usage;
    }

    [[nodiscard]] std::vector<std::optional<std::string>> files() const {
        return {html_, sarif_, markdown_};
    }

    void write(const report::Run& run) const {
        if (html_) project::write_file(*html_, report::to_html(run));
        if (sarif_) project::write_file(*sarif_, report::to_sarif(run));
        if (markdown_) project::write_file(*markdown_, report::to_markdown(run));
    }

private:
    std::optional<std::string> html_;
    std::optional<std::string> sarif_;
    std::optional<std::string> markdown_;
};

}  // namespace assay::cli
