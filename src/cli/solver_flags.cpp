#include "cli/solver_flags.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iomanip>
#include <set>
#include <sstream>

#include "base/error.hpp"
#include "project/host.hpp"

namespace assay::cli {
namespace {

using solve::ExternalSolver;

ExternalSolver solver_named(const std::string& name) {
    // The last two are Halmos's names for other modes of the same programs.
    const std::vector<ExternalSolver> known = {
        {"bitwuzla", {"bitwuzla"}, false},
        {"cvc5", {"cvc5"}, true},
        {"yices", {"yices-smt2"}, true},
        {"bitwuzla-abs", {"bitwuzla", "--abstraction"}, false},
        {"cvc5-int", {"cvc5", "--solve-bv-as-int=iand"}, false}};
    const auto found = std::ranges::find(known, name, &ExternalSolver::name);
    if (found != known.end()) return *found;
    throw InputError(
        fmt::format("--solver {}: choose bitwuzla, cvc5 or yices, or use --solver-command", name));
}

/// Spaces part the words, but for those within double quotes.
ExternalSolver solver_run_by(const std::string& line) {
    ExternalSolver solver{.name = line};
    std::istringstream words(line);
    for (std::string word; words >> std::quoted(word);) solver.command.push_back(word);
    if (solver.command.empty()) throw InputError("--solver-command needs a program");
    return solver;
}

ExternalSolver located(ExternalSolver solver, std::string_view flag) {
    std::string& program = solver.command.front();
    const auto path = project::find_program(program);
    if (!path) {
        throw InputError(
            fmt::format("{} {}: {} is not {}", flag, solver.name, program,
                        program.contains('/') ? "a program" : "installed, or not on the PATH"));
    }
    program = *path;
    if (const auto fault = find_fault(solver)) {
        throw InputError(
            fmt::format("{} {}: {} does not work ({})", flag, solver.name, program, *fault));
    }
    return solver;
}

void make_folder(const std::string& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (!error && access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
    if (error) {
        throw InputError(fmt::format("{}: cannot write queries here: {}", folder, error.message()));
    }
}

}  // namespace

Usage SolverFlags::added_to(Usage usage) {
    usage.options.append_range(std::vector<Option>{
        {"--solver",
         &names_,
         "Race bitwuzla, cvc5 or yices against Z3; may be repeated",
         "NAME",
         false,
         {"bitwuzla", "cvc5", "yices"}},
        {"--solver-command", &command_, "Race any solver that reads an SMT-LIB file", "COMMAND"},
        {"--dump-smt-queries", &dumps_, "Write the queries that reach a solver into ./smt-queries"},
        {"--dump-smt-directory", &dump_folder_, "Write them into this folder", "FOLDER"}});
    return usage;
}

const solve::Externals* SolverFlags::resolve() {
    for (const std::string& name : std::set(names_.begin(), names_.end())) {
        if (name == "z3") continue;  // It is built in, and always runs.
        externals_.solvers.push_back(located(solver_named(name), "--solver"));
    }
    if (command_) {
        externals_.solvers.push_back(located(solver_run_by(*command_), "--solver-command"));
    }
    if (dumps_ && !dump_folder_) dump_folder_ = "smt-queries";
    if (dump_folder_) {
        make_folder(*dump_folder_);
        externals_.dump_folder = *dump_folder_;
    }
    return &externals_;
}

}  // namespace assay::cli
