// What the HTML, SARIF and Markdown reports are views of.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "check/result.hpp"
#include "gate/decision.hpp"

namespace assay::report {

struct Run {
    /// "prove", "gate"
    std::string_view command;
    std::span<const check::Result> results;
    double seconds = 0;
    /// For the sources and the warnings. Null where there is only bytecode.
    const project::Project* project = nullptr;
    std::span<const check::Inapplicable> inapplicable{};
    /// Only of the gate.
    const gate::Decision* decision = nullptr;

    /// "SHIP", or the run's own verdict.
    [[nodiscard]] std::string_view outcome() const {
        return decision != nullptr ? decision->word() : name_of(check::fold(results));
    }
    [[nodiscard]] std::span<const gate::Stage> stages() const {
        return decision != nullptr ? decision->stages : std::span<const gate::Stage>{};
    }
    [[nodiscard]] std::span<const std::string> warnings() const {
        if (decision != nullptr) return decision->warnings;
        return project != nullptr ? project->warnings : std::span<const std::string>{};
    }
    /// Empty unless this one of `results` was waived.
    [[nodiscard]] std::string_view waiver_of(const check::Result& result) const {
        return decision != nullptr ? decision->waiver_of(&result - results.data()) : "";
    }
};

/// One page that loads nothing and runs nothing.
std::string to_html(const Run& run);

/// SARIF 2.1.0. It lists only what has not passed, since each entry becomes an alert.
std::string to_sarif(const Run& run);

/// Short enough for a comment on a pull request.
std::string to_markdown(const Run& run);

}  // namespace assay::report
