#include "solve/process.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <csignal>
#include <filesystem>
#include <thread>

#include "base/file.hpp"
#include "base/partial_file.hpp"
#include "base/process.hpp"
#include "base/scratch_folder.hpp"

namespace assay::solve {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

using Reply = std::expected<std::string, std::string>;

constexpr size_t max_memory = size_t{2} << 30U;
constexpr size_t max_output = size_t{16} << 20U;

bool confine() {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    limit_resource(RLIMIT_DATA, max_memory);
    limit_resource(RLIMIT_FSIZE, max_output);
    limit_resource(RLIMIT_CORE, 0);
    return true;
}

/// The folder is away from the project, whose files an interpreter might otherwise import.
Reply run_in(const fs::path& folder, std::vector<std::string> command, std::string_view input,
             const Limits& limits) try {
    command.push_back(folder / "query.smt2");
    write_all(Descriptor::writing(command.back()).number(), input);
    const Descriptor nothing = Descriptor::reading("/dev/null");
    // A file, unlike a pipe, cannot fill up and leave both sides waiting.
    const Descriptor reply = Descriptor::writing(folder / "reply");
    Process solver({.command = std::move(command),
                    .folder = folder,
                    .streams = {nothing.number(), reply.number(), reply.number()},
                    .prepare = confine});
    while (!solver.has_ended() && !limits.reached()) std::this_thread::sleep_for(2ms);
    solver.kill();

    const int status = solver.finish();
    if (WIFSIGNALED(status)) return std::unexpected("signal " + std::to_string(WTERMSIG(status)));
    std::string printed = read_file(folder / "reply");
    if (status == 0) return printed;
    return std::unexpected("status " + std::to_string(WEXITSTATUS(status)) +
                           (printed.empty() ? "" : ": ") + printed);
} catch (const std::exception& error) {
    return std::unexpected(error.what());
}

}  // namespace

Reply run_on_file(std::vector<std::string> command, std::string_view input,
                  const Limits& limits) try {
    const fs::path folder = make_scratch_folder();
    Reply reply = run_in(folder, std::move(command), input, limits);
    remove_scratch_folder(folder);
    return reply;
} catch (const std::exception& error) {
    return std::unexpected(error.what());
}

}  // namespace assay::solve
