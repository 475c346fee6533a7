#include "tools/drt/peer.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

namespace assay::drt {
namespace {

/// The command has a process group of its own, so that all of it can be ended, but then Ctrl-C
/// misses it. So a watcher in that group waits for the lifeline to close, however assay ends.
constexpr const char* launcher =
    R"((read line <&3; kill -KILL 0) >/dev/null 2>&1 & exec /bin/sh -c "$0" 3<&-)";

constexpr size_t errors_kept = 2000;

[[noreturn]] void fail(const char* call) {
    throw std::system_error(errno, std::generic_category(), call);
}

struct Pipe {
    Descriptor reader;
    Descriptor writer;
};

/// Its ends close on exec, and lie above the numbers that the child gives them.
Pipe make_pipe() {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) fail("pipe");
    const auto lift = [](const Descriptor& end) {
        Descriptor lifted(fcntl(end.number(), F_DUPFD_CLOEXEC, 10));
        if (lifted.number() < 0) fail("fcntl");
        return lifted;
    };
    return {lift(Descriptor(ends[0])), lift(Descriptor(ends[1]))};
}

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

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

Peer::Peer(const std::string& command) {
    Pipe input = make_pipe();
    Pipe output = make_pipe();
    Pipe errors = make_pipe();
    Pipe lifeline = make_pipe();
    process_ = fork();
    if (process_ < 0) fail("fork");
    if (process_ == 0) {
        // The watcher ends its whole group, so it must not start in ours.
        if (setpgid(0, 0) != 0) _exit(127);
        dup2(input.reader.number(), 0);
        dup2(output.writer.number(), 1);
        dup2(errors.writer.number(), 2);
        dup2(lifeline.reader.number(), 3);
        execl("/bin/sh", "sh", "-c", launcher, command.c_str(), nullptr);
        _exit(127);
    }
    setpgid(process_, process_);
    fcntl(input.writer.number(), F_SETFL, O_NONBLOCK);
    input_ = std::move(input.writer);
    far_input_ = std::move(input.reader);
    output_ = std::move(output.reader);
    error_output_ = std::move(errors.reader);
    lifeline_ = std::move(lifeline.writer);
}

Peer::~Peer() {
    // Once it has been waited for, its id may be another's. The watcher ends what is left.
    if (wait_status_) return;
    kill(-process_, SIGKILL);
    waitpid(process_, nullptr, 0);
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
    int status = 0;
    if (!wait_status_ && waitpid(process_, &status, WNOHANG) == process_) wait_status_ = status;
    return wait_status_;
}

}  // namespace assay::drt
