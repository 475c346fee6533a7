// A program that stays running, and answers each line on its input with a line on its output.
#pragma once

#include <poll.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/process.hpp"

namespace assay::drt {

/// No function of it waits. It is ended, with all that it has started, when this object or this
/// process is.
class Peer {
public:
    /// The most that is kept of output that has not been taken.
    static constexpr size_t output_limit = size_t{1} << 26U;

    /// Runs the command with `sh -c`.
    explicit Peer(const std::string& command);

    void send(std::string_view line);
    /// Everything that was sent must have been answered.
    void close_input() { input_ = Descriptor(); }

    /// What it waits for, and the transfers that `poll` has found possible.
    void list_events(std::span<pollfd, 3> events) const;
    void transfer(std::span<const pollfd, 3> events);

    std::optional<std::string> take_line();
    [[nodiscard]] std::string_view untaken_output() const {
        return std::string_view(inbox_).substr(taken_);
    }
    [[nodiscard]] bool has_closed_output() const { return output_.number() < 0; }
    /// The end of what it wrote to its standard error.
    [[nodiscard]] const std::string& errors() const { return errors_; }
    /// As `waitpid` gives it, once it has ended.
    std::optional<int> wait_status();

private:
    Descriptor input_;
    /// Holding the far end too means that writing never raises SIGPIPE.
    Descriptor far_input_;
    Descriptor output_;
    Descriptor error_output_;
    Descriptor lifeline_;
    /// It is killed before its pipes close. If it has ended already, the lifeline ends the rest.
    std::optional<Process> process_;

    std::string outbox_;
    size_t written_ = 0;
    std::string inbox_;
    size_t taken_ = 0;
    /// Up to here, no line break follows what was taken.
    size_t searched_ = 0;
    std::string errors_;
};

}  // namespace assay::drt
