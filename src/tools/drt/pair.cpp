#include "tools/drt/pair.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "tools/drt/json.hpp"

namespace assay::drt {
namespace {

using namespace std::chrono_literals;
using Kind = Failure::Kind;

/// How long a program gets to end, once its input or its output has closed.
constexpr auto grace = 2s;

std::string describe_end(int status) {
    if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
    return fmt::format("was ended by signal {} ({})", WTERMSIG(status),
                       strsignal(WTERMSIG(status)));
}

/// What a shell exits with when a command is not found or cannot be run.
bool is_refusal(int status) {
    return WIFEXITED(status) && (WEXITSTATUS(status) == 126 || WEXITSTATUS(status) == 127);
}

}  // namespace

Pair::Pair(const Commands& commands)
    : timeout_seconds_(commands.timeout_seconds),
      peers_{Peer(commands.model), Peer(commands.implementation)} {}

void Pair::send(std::string_view input) {
    for (Peer& peer : peers_) peer.send(input);
}

bool Pair::transfer(Clock::time_point deadline) {
    std::array<pollfd, 6> events{};
    const auto events_of = [&](size_t side) {
        return std::span(events).subspan(3 * side).first<3>();
    };
    for (const size_t side : {0, 1}) peers_[side].list_events(events_of(side));
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    poll(events.data(), events.size(),
         static_cast<int>(std::clamp<int64_t>(left.count(), 0, 1000)));
    for (const size_t side : {0, 1}) peers_[side].transfer(events_of(side));
    return left > 0ms;
}

std::optional<int> Pair::await_end(Peer& peer) {
    const auto deadline = Clock::now() + grace;
    while (!peer.wait_status() && Clock::now() < deadline) transfer(Clock::now() + 1ms);
    // Its last words may still be in the pipes.
    for (int turn = 0; turn < 2; ++turn) transfer(Clock::now());
    return peer.wait_status();
}

Failure Pair::blame(size_t side, Kind kind, std::string_view what) const {
    return {.kind = kind,
            .side = side,
            .summary = fmt::format("the {} {}", side_names[side], what),
            .errors = peers_[side].errors()};
}

Failure Pair::explain_silence(size_t side) {
    Peer& peer = peers_[side];
    if (peer.untaken_output().size() >= Peer::output_limit) {
        return blame(side, Kind::garbled, "wrote 64 MB without a line break");
    }
    if (!peer.has_closed_output() && !peer.wait_status()) {
        const char* hint =
            has_replied_ ? "" : "; does it end each reply with a line break, and flush?";
        return blame(side, Kind::hang,
                     fmt::format("gave no reply in {} s{}", timeout_seconds_, hint));
    }
    const std::optional<int> status = await_end(peer);
    if (status && is_refusal(*status) && !has_replied_) {
        throw InputError(fmt::format("cannot run the {}: {}", side_names[side], peer.errors()));
    }
    return blame(side, Kind::crash, status ? describe_end(*status) : "closed its output");
}

std::optional<Failure> Pair::receive() {
    const auto deadline = Clock::now() + from_seconds(timeout_seconds_);
    std::array<std::optional<std::string>, 2> replies;
    const auto awaits = [&](size_t side) {
        Peer& peer = peers_[side];
        if (!replies[side]) replies[side] = peer.take_line();
        return !replies[side] && !peer.has_closed_output() &&
               peer.untaken_output().size() < Peer::output_limit;
    };
    for (bool has_time = true; std::max(awaits(0), awaits(1)) && has_time;) {
        has_time = transfer(deadline);
    }

    const auto with_replies = [&](Failure failure) {
        failure.replies = std::move(replies);
        return failure;
    };
    std::array<Json, 2> values;
    for (const size_t side : {0, 1}) {
        if (!replies[side]) return with_replies(explain_silence(side));
    }
    has_replied_ = true;
    for (const size_t side : {0, 1}) {
        auto value = parse_json(*replies[side]);
        if (!value) {
            return with_replies(
                blame(side, Kind::garbled, "gave a reply that is not JSON: " + value.error()));
        }
        if (replies[0] == replies[1]) return std::nullopt;
        values[side] = std::move(*value);
    }
    const auto place = find_difference(values[0], values[1]);
    if (!place) return std::nullopt;
    return with_replies(
        {.summary = "the replies differ" + (place->empty() ? "" : " at " + *place)});
}

std::optional<Failure> Pair::finish() {
    for (Peer& peer : peers_) peer.close_input();
    for (const size_t side : {0, 1}) {
        const std::optional<int> status = await_end(peers_[side]);
        if (peers_[side].untaken_output().find_first_not_of(" \r\n") != std::string_view::npos) {
            return blame(side, Kind::garbled, "wrote more lines than it was sent");
        }
        if (status.value_or(0) != 0) {
            return blame(side, Kind::crash, describe_end(*status) + " at the end of its input");
        }
    }
    return std::nullopt;
}

std::optional<Failure> replay(const Commands& commands, std::span<const std::string> inputs) {
    Pair pair(commands);
    std::optional<Failure> failure;
    size_t sent = 0;
    while (!failure && sent < inputs.size()) {
        pair.send(inputs[sent++]);
        failure = pair.receive();
    }
    if (!failure) failure = pair.finish();
    if (failure) failure->inputs.assign(inputs.begin(), inputs.begin() + sent);
    return failure;
}

}  // namespace assay::drt
