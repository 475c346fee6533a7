#include "tools/drt/peer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <tuple>
#include <utility>

namespace assay::drt {
namespace {

/// The command has a process group of its own, so that all of it can be ended, but then Ctrl-C
/// misses it. So a watcher in that group waits for the lifeline to close, however assay ends.
constexpr const char* launcher =
    R"((read line <&3; kill -KILL 0) >/dev/null 2>&1 & exec /bin/sh -c "$0" 3<&-)";

constexpr size_t errors_kept = 2000;

void read_some(Descriptor& source, std::string& text) {
    std::array<char, 65536> buffer;
    const ssize_t count = read(source.number(), buffer.data(), buffer.size());
    if (count > 0) {
        text.append(buffer.data(), count);
    } else if (count == 0 || errno != EINTR) {
        source = Descriptor();
    }
}

}  // namespace

Peer::Peer(const std::string& command) {
    Descriptor far_output;
    Descriptor far_errors;
    Descriptor far_lifeline;
    std::tie(far_input_, input_) = Descriptor::pipe();
    std::tie(output_, far_output) = Descriptor::pipe();
    std::tie(error_output_, far_errors) = Descriptor::pipe();
    std::tie(far_lifeline, lifeline_) = Descriptor::pipe();
    fcntl(input_.number(), F_SETFL, O_NONBLOCK);
    process_.emplace(Launch{.command = {"/bin/sh", "-c", launcher, command},
                            .streams = {far_input_.number(), far_output.number(),
                                        far_errors.number(), far_lifeline.number()}});
}

void Peer::send(std::string_view line) {
    if (written_ > outbox_.size() / 2) outbox_.erase(0, std::exchange(written_, 0));
    outbox_ += line;
    outbox_ += '\n';
}

void Peer::list_events(std::span<pollfd, 3> events) const {
    events[0] = {written_ < outbox_.size() ? input_.number() : -1, POLLOUT, 0};
    events[1] = {untaken_output().size() < output_limit ? output_.number() : -1, POLLIN, 0};
    events[2] = {error_output_.number(), POLLIN, 0};
}

void Peer::transfer(std::span<const pollfd, 3> events) {
    if (events[0].revents != 0) {
        const ssize_t count = write(input_.number(), &outbox_[written_], outbox_.size() - written_);
        if (count > 0) written_ += count;
    }
    if (events[1].revents != 0) {
        inbox_.erase(0, taken_);
        searched_ -= std::exchange(taken_, 0);
        read_some(output_, inbox_);
    }
    if (events[2].revents != 0) {
        read_some(error_output_, errors_);
        if (errors_.size() > errors_kept) errors_.erase(0, errors_.size() - errors_kept);
    }
}

std::optional<std::string> Peer::take_line() {
    const size_t end = inbox_.find('\n', searched_);
    if (end == std::string::npos) {
        searched_ = inbox_.size();
        return std::nullopt;
    }
    std::string line = inbox_.substr(taken_, end - taken_);
    if (line.ends_with('\r')) line.pop_back();
    taken_ = searched_ = end + 1;
    return line;
}

std::optional<int> Peer::wait_status() {
    return process_->has_ended() ? std::optional(process_->finish()) : std::nullopt;
}

}  // namespace assay::drt
