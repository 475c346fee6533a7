// The model and the implementation, running side by side.
#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tools/drt/failure.hpp"
#include "tools/drt/peer.hpp"

namespace assay::drt {

struct Commands {
    std::string model;
    std::string implementation;
    /// For each reply. The first includes starting up.
    double timeout_seconds = 10;
};

/// The failures that it returns have no inputs yet. After any but a difference, it is of no more
/// use.
class Pair {
public:
    explicit Pair(const Commands& commands);

    /// Many inputs may be on their way at once.
    void send(std::string_view input);
    /// Waits for the replies to the oldest of them, and compares those. Throws InputError if the
    /// shell cannot start a command.
    std::optional<Failure> receive();
    /// Closes their input, and checks that neither then says more or ends badly.
    std::optional<Failure> finish();

private:
    using Clock = std::chrono::steady_clock;

    /// Moves what can be moved, after waiting for that. False once the deadline has passed.
    bool transfer(Clock::time_point deadline);
    std::optional<int> await_end(Peer& peer);
    Failure blame(size_t side, Failure::Kind kind, std::string_view what) const;
    Failure explain_silence(size_t side);

    double timeout_seconds_;
    std::array<Peer, 2> peers_;
    bool has_replied_ = false;
};

/// Sends inputs to new processes, each when the last is answered, up to the first failure.
std::optional<Failure> replay(const Commands& commands, std::span<const std::string> inputs);

}  // namespace assay::drt
