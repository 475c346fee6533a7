#include "project/host.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <ranges>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "project/bundled.hpp"
#include "project/confinement.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header

namespace assay::project {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path& path, std::string_view action) {
    throw InputError(fmt::format("{}: cannot {}: {}", path.string(), action, std::strerror(errno)));
}

bool is_program(const fs::path& path) {
    return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path);
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1);
    for (size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
    return pointers;
}

bool redirect(int stream, const fs::path& file, int flags) {
    const int opened = open(file.c_str(), flags | O_CLOEXEC, 0600);
    return opened >= 0 && dup2(opened, stream) >= 0;
}

}  // namespace

std::vector<std::string> whole_environment() {
    std::vector<std::string> variables;
    for (char** entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
    return variables;
}

std::optional<fs::path> find_program(const std::string& name) {
    if (name.contains('/')) {
        return is_program(name) ? std::optional{fs::absolute(name)} : std::nullopt;
    }
    const std::string search_path = environment_variable("PATH").value_or("");
    for (const auto entry : std::views::split(search_path, ':')) {
        // A relative entry would find a program inside the project that is being proved.
        fs::path candidate = fs::path(std::string_view(entry)) / name;
        if (candidate.is_absolute() && is_program(candidate)) return candidate;
    }
    return find_program(bundled_folder() / name);
}

namespace {

/// `rules` is a Landlock ruleset, or negative.
Completion run_under(const Invocation& invocation, int rules) {
    std::vector<std::string> words = invocation.arguments;
    words.insert(words.begin(), invocation.program);
    std::vector<std::string> variables = invocation.environment;
    for (const char* name : {"PATH", "HOME", "XDG_DATA_HOME"}) {
        const auto value = environment_variable(name);
        if (value) variables.push_back(fmt::format("{}={}", name, *value));
    }
    const std::vector<char*> argv = c_strings(words);
    const std::vector<char*> envp = c_strings(variables);

    // Files, unlike pipes, cannot fill up and leave both sides waiting.
    const ScratchFolder streams;
    const fs::path input = streams.path() / "input";
    const fs::path output = streams.path() / "output";
    const fs::path errors = streams.path() / "errors";
    write_file(input, invocation.input);

    const bool has_own_group = invocation.stop.stop_possible();
    sigset_t no_signals;
    sigemptyset(&no_signals);
    const pid_t child = fork();
    if (child == 0) {
        if (has_own_group) setpgid(0, 0);
        sigprocmask(SIG_SETMASK, &no_signals, nullptr);
        // Output past what can be read would only fill the disk.
        const rlimit largest_file{default_file_limit, default_file_limit};
        setrlimit(RLIMIT_FSIZE, &largest_file);
        if (redirect(STDIN_FILENO, input, O_RDONLY) &&
            redirect(STDOUT_FILENO, output, O_WRONLY | O_CREAT) &&
            redirect(STDERR_FILENO, errors, O_WRONLY | O_CREAT) &&
            chdir(invocation.folder.c_str()) == 0 && (rules < 0 || Confinement::enter(rules))) {
            execve(argv[0], argv.data(), envp.data());
        }
        std::perror(argv[0]);
        _exit(127);
    }
    if (child < 0) fail(invocation.program, "start");
    // Both sides do this, so that it is done before either relies on it.
    if (has_own_group) setpgid(child, child);
    const std::stop_callback on_stop(invocation.stop, [child] { kill(-child, SIGKILL); });
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) fail(invocation.program, "wait");
    }
    return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            .output = read_file(output),
            .errors = read_file(errors)};
}

}  // namespace

Completion run(const Invocation& invocation) { return run_under(invocation, -1); }

Completion Confinement::run(const Invocation& invocation) const {
    return run_under(invocation, rules_);
}

void write_file(const fs::path& path, std::string_view text) {
    std::error_code reported_below;
    fs::create_directories(path.parent_path(), reported_below);
    std::ofstream file(path, std::ios::binary);
    file << text;
    file.close();
    if (!file) fail(path, "write");
}

ScratchFolder::ScratchFolder() {
    std::string name = fs::canonical(fs::temp_directory_path()) / "assay-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) fail(name, "make this folder");
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace assay::project
