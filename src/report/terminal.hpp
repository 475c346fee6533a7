#pragma once

#include <optional>
#include <ostream>
#include <span>
#include <string>

#include "check/result.hpp"

namespace assay::report {

/// Writes results for people, each as soon as it is added.
class Terminal {
public:
    /// Names are padded to `name_width`, so that the times line up.
    Terminal(std::ostream& out, bool colour, size_t name_width)
        : out_(out), colour_(colour), name_width_(name_width) {}

    void add(const check::Result& result);

    /// The line that sums up a run.
    void finish(std::span<const check::Result> results, double seconds);

private:
    [[nodiscard]] std::string paint(std::string_view style, std::string_view text) const;
    void add_counterexample(const check::Counterexample& counterexample);

    std::ostream& out_;
    bool colour_;
    size_t name_width_;
    /// The heading that the last result stands under.
    std::optional<std::string> contract_;
    bool after_blank_line_ = true;
};

}  // namespace assay::report
