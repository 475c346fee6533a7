#include "base/process.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header

namespace assay {
namespace {

/// Above all the numbers that a child's streams get, so that none is overwritten before its turn.
constexpr int lowest_descriptor = 10;

[[noreturn]] void fail(const std::string& action) {
    throw std::system_error(errno, std::generic_category(), "cannot " + action);
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    for (size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
    return pointers;
}

/// In the child of a fork, so it must not allocate.
bool settle_in(const Launch& launch) {
    if (launch.has_own_group && setpgid(0, 0) != 0) return false;
    sigset_t no_signals;
    sigemptyset(&no_signals);
    sigprocmask(SIG_SETMASK, &no_signals, nullptr);
    for (int target = 0; const int stream : launch.streams) {
        if (dup2(stream, target++) < 0) return false;
    }
    return chdir(launch.folder.c_str()) == 0 && launch.prepare();
}

/// Leaves the child unreaped.
bool look_for_end(pid_t child, int flags) {
    siginfo_t info{};
    while (waitid(P_PID, child, &info, WEXITED | WNOWAIT | flags) != 0) {
        if (errno != EINTR) return true;
    }
    return info.si_pid != 0;
}

}  // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

Descriptor Descriptor::adopt(int number, const std::string& action) {
    if (number < 0) fail(action);
    Descriptor given;
    given.number_ = number;
    Descriptor lifted;
    lifted.number_ = fcntl(number, F_DUPFD_CLOEXEC, lowest_descriptor);
    if (lifted.number_ < 0) fail(action);
    return lifted;
}

Descriptor Descriptor::reading(const std::filesystem::path& file) {
    const std::string action = "read " + file.string();
    return adopt(open(file.c_str(), O_RDONLY | O_CLOEXEC), action);
}

Descriptor Descriptor::writing(const std::filesystem::path& file) {
    const std::string action = "write " + file.string();
    return adopt(open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), action);
}

std::pair<Descriptor, Descriptor> Descriptor::pipe() {
    const std::string action = "make a pipe";
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) fail(action);
    return {adopt(ends[0], action), adopt(ends[1], action)};
}

Process::Process(Launch launch) : has_own_group_(launch.has_own_group) {
    const std::vector<char*> words = c_strings(launch.command);
    const std::vector<char*> variables =
        launch.environment ? c_strings(*launch.environment) : std::vector<char*>{};
    id_ = fork();
    if (id_ == 0) {
        if (settle_in(launch)) {
            execve(words[0], words.data(), launch.environment ? variables.data() : environ);
        }
        std::perror(words[0]);
        _exit(127);
    }
    if (id_ < 0) fail("start it");
    // Both sides do this, so that it is done before either relies on it.
    if (has_own_group_) setpgid(id_, id_);
}

Process::~Process() {
    if (status_) return;
    kill();
    await_end();
    waitpid(id_, nullptr, 0);
}

void Process::kill() const {
    if (status_) return;
    if (has_own_group_) ::kill(-id_, SIGKILL);
    ::kill(id_, SIGKILL);
}

bool Process::has_ended() const { return status_ || look_for_end(id_, WNOHANG); }

void Process::await_end() const {
    if (!status_) look_for_end(id_, 0);
}

int Process::finish() {
    if (status_) return *status_;
    await_end();
    // Even if the wait fails, the id is no longer ours to kill.
    if (waitpid(id_, &status_.emplace(), 0) < 0) fail("wait for it");
    return *status_;
}

void limit_resource(int resource, size_t most) {
    const rlimit both{most, most};
    setrlimit(resource, &both);
}

}  // namespace assay
