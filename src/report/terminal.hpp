#pragma once

#include <optional>
#include <ostream>
#include <set>
#include <span>
#include <string>

#include "check/result.hpp"
#include "report/text.hpp"

namespace assay::check {
struct Audit;
}

namespace assay::project {
struct Project;
}

namespace assay::report {

/// Why an audit without results is `unknown`.
inline constexpr std::string_view no_properties =
    "nothing was proved, as no built-in property applies to a deployable contract";

/// Writes results for people, each as soon as it is added.
class Terminal {
public:
    struct Style {
        bool colour = false;
        /// Names are padded to this, so that the times line up.
        size_t name_width = 0;
        /// Otherwise a trace is cut short, and leaves out most cheatcodes.
        bool is_verbose = false;
        /// If given, contracts and functions that share a name are told apart.
        const project::Project* project = nullptr;
    };

    Terminal(std::ostream& out, Style style) : out_(out), style_(style) {}

    void add(const check::Result& result);
    /// That of one contract.
    void add(const check::Audit& audit);

    /// The line that sums up a run.
    void finish(std::span<const check::Result> results, double seconds,
                std::string_view why_none = no_results);

private:
    [[nodiscard]] std::string paint(std::string_view style, std::string_view text) const;
    void add_heading(const std::string& file, const std::string& contract);
    void add_counterexample(const check::Counterexample& counterexample);
    void add_difference(const check::Difference& difference);
    void add_trace(std::span<const check::TraceLine> trace, size_t most_lines);

    std::ostream& out_;
    Style style_;
    /// The id of the contract that the last result stands under.
    std::optional<std::string> contract_;
    std::set<std::string> overloaded_names_;
    bool after_blank_line_ = true;
};

}  // namespace assay::report
