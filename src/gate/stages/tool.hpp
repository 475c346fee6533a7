// Other people's programs, which may be missing, hang, die or print anything.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <thread>

#include "gate/stages/stages.hpp"

namespace assay::gate {

/// Stops a tool when its time is up, or when the gate is stopped.
class TimeLimit {
public:
    explicit TimeLimit(const Options& options);
    TimeLimit(const TimeLimit&) = delete;
    TimeLimit& operator=(const TimeLimit&) = delete;
    ~TimeLimit();

    [[nodiscard]] std::stop_token token() const { return source_.get_token(); }
    /// Throws NoAnswer if it has struck.
    void check(const std::string& tool) const;

private:
    double seconds_;
    std::stop_source source_;
    std::stop_callback<std::function<void()>> on_stop_;
    std::thread timer_;
};

/// Finds the program on the PATH and notes its version. Throws NoAnswer.
std::filesystem::path find_tool(Context& context, const std::string& name,
                                const std::string& how_to_install);

/// Says how the tool ended, with the last of what it printed.
[[noreturn]] void reject(const std::string& tool, const project::Completion& done,
                         const std::string& problem);

}  // namespace assay::gate
