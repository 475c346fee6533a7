// The flags that bring in other solvers. They name programs to run, so they are read from the
// command line alone, and never from a project's files.
#pragma once

#include "cli/command.hpp"
#include "solve/externals.hpp"

namespace assay::cli {

class SolverFlags {
public:
    Usage added_to(Usage usage);

    /// Finds and tries each solver, and makes the folder. The result lives as long as this object.
    /// Throws InputError.
    const solve::Externals* resolve();

private:
    std::vector<std::string> names_;
    std::optional<std::string> command_;
    bool dumps_ = false;
    std::optional<std::string> dump_folder_;
    solve::Externals externals_;
};

}  // namespace assay::cli
