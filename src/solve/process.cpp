#include "solve/process.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <thread>

#include "base/file.hpp"

namespace assay::solve {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr rlim_t max_memory = rlim_t{2} << 30U;
constexpr rlim_t max_output = rlim_t{16} << 20U;

[[noreturn]] void fail(const std::string& action) {
    throw std::system_error(errno, std::generic_category(), "cannot " + action);
}

/// Files, unlike pipes, cannot fill up and leave both sides waiting.
class Streams {
public:
    Streams() : folder_(fs::absolute(fs::temp_directory_path()) / "assay-XXXXXX") {
        if (mkdtemp(folder_.data()) == nullptr) fail("make " + folder_);
    }
    Streams(const Streams&) = delete;
    Streams& operator=(const Streams&) = delete;
    ~Streams() {
        std::error_code ignored;
        fs::remove_all(folder_, ignored);
    }

    [[nodiscard]] const std::string& folder() const { return folder_; }
    [[nodiscard]] std::string input() const { return folder_ + "/query.smt2"; }
    [[nodiscard]] std::string output() const { return folder_ + "/reply"; }

private:
    std::string folder_;
};

void limit(int resource, rlim_t most) {
    const rlimit both{most, most};
    setrlimit(resource, &both);  // It fails only where the limit is lower already.
}

/// In the child of a fork, so it must not allocate.
[[noreturn]] void become(char* const* argv, const char* folder, const char* output) {
    setpgid(0, 0);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    limit(RLIMIT_DATA, max_memory);
    limit(RLIMIT_FSIZE, max_output);
    limit(RLIMIT_CORE, 0);
    const int in = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const int out = open(output, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    // Away from the project, whose files an interpreter might otherwise import.
    if (in >= 0 && out >= 0 && dup2(in, STDIN_FILENO) >= 0 && dup2(out, STDOUT_FILENO) >= 0 &&
        dup2(out, STDERR_FILENO) >= 0 && chdir(folder) == 0) {
        execv(argv[0], argv);
    }
    _exit(127);
}

/// Leaves the child unreaped, so that its id cannot pass to another process before the kill.
bool has_ended(pid_t child) {
    siginfo_t info{};
    return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

int finish(pid_t child, const Limits& limits) {
    setpgid(child, child);  // The child may not have got that far.
    while (!has_ended(child) && !limits.reached()) std::this_thread::sleep_for(2ms);
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) fail("wait for it");
    }
    return status;
}

}  // namespace

std::expected<std::string, std::string> run_on_file(std::vector<std::string> command,
                                                    std::string_view input,
                                                    const Limits& limits) try {
    const Streams streams;
    std::ofstream file(streams.input(), std::ios::binary);
    file << input;
    file.close();
    if (!file) fail("write " + streams.input());

    command.push_back(streams.input());
    std::vector<char*> argv(command.size() + 1);
    for (size_t i = 0; i < command.size(); ++i) argv[i] = command[i].data();
    const std::string output = streams.output();
    const pid_t child = fork();
    if (child == 0) become(argv.data(), streams.folder().c_str(), output.c_str());
    if (child < 0) fail("start it");

    const int status = finish(child, limits);
    if (WIFSIGNALED(status)) return std::unexpected("signal " + std::to_string(WTERMSIG(status)));
    std::string printed = read_file(output);
    if (status == 0) return printed;
    return std::unexpected("status " + std::to_string(WEXITSTATUS(status)) +
                           (printed.empty() ? "" : ": ") + printed);
} catch (const std::exception& error) {
    return std::unexpected(error.what());
}

}  // namespace assay::solve
