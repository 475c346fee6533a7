// Other solvers, which run as child processes and are spoken to in SMT-LIB.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace assay::solve {

class Docket;

struct ExternalSolver {
    std::string name;
    /// An absolute path and its arguments. The query's file is added as the last one.
    std::vector<std::string> command;
    /// Every solver gets the bit-vector encoding. This one gets the integer encoding too.
    bool takes_integers = false;
};

struct Externals {
    std::vector<ExternalSolver> solvers;
    /// Where each query is written, in both encodings.
    std::optional<std::filesystem::path> dump_folder;
    Docket* docket = nullptr;
};

/// Asks two small questions whose answers are known, and says what is wrong, if anything.
std::optional<std::string> find_fault(const ExternalSolver& solver);

}  // namespace assay::solve
