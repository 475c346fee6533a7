#include "check/cache/key.hpp"

#include <filesystem>

#include "project/compiler.hpp"
#include "solve/externals.hpp"

namespace assay::check {
namespace {

void write_solvers(std::string& out, const solve::Externals* externals) {
    std::vector<solve::ExternalSolver> solvers;
    if (externals != nullptr) solvers = externals->solvers;
    for (solve::ExternalSolver& solver : solvers) {
        for (std::string& word : solver.command) {
            std::error_code no_file;
            if (std::filesystem::is_regular_file(word, no_file))
                word = project::program_fingerprint(word);
        }
    }
    archive::write(out, solvers);
}

}  // namespace

Key::Key(std::string_view kind, const Effort& effort) {
    archive::write(bytes_, kind);
    archive::for_each_field(effort, [&]<class Field>(const Field& field) {
        if constexpr (std::is_same_v<Field, const solve::Externals*>) {
            write_solvers(bytes_, field);
        } else if constexpr (!std::is_same_v<Field, std::stop_token>) {
            archive::write(bytes_, field);
        }
    });
}

}  // namespace assay::check
