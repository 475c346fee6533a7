// Other people's programs, which may be missing, hang, die or print anything.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "base/timed_stop.hpp"
#include "gate/stages/stages.hpp"

namespace assay::gate {

/// Stops a tool when its time is up, or when the gate is stopped.
class TimeLimit {
public:
    explicit TimeLimit(const Options& options)
        : seconds_(options.tool_seconds), stop_(from_seconds(seconds_), options.effort.stop) {}

    [[nodiscard]] std::stop_token token() const { return stop_.token(); }
    /// Throws NoAnswer if it has struck.
    void check(const std::string& tool) const;

private:
    double seconds_;
    TimedStop stop_;
};

/// Finds the program on the PATH and notes its version. Throws NoAnswer.
std::filesystem::path find_tool(Context& context, const std::string& name,
                                const std::string& how_to_install);

/// Says how the tool ended, with the last of what it printed.
[[noreturn]] void reject(const std::string& tool, const project::Completion& done,
                         const std::string& problem);

}  // namespace assay::gate
