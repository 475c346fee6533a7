// The folder in which assay leaves theorems for the user to prove, and finds their proofs.
//
// A file is LABEL.KEY.lean, where the key is a hash of the theorem. The key only finds a proof:
// each is judged against the statement that this run makes.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "check/lean/kernel.hpp"
#include "check/lean/statement.hpp"
#include "check/result.hpp"

namespace assay::check::lean {

/// What the proof of one result has to do with Lean. Each is listed by its proposition.
struct Theorems {
    /// Taken as proved, since the user offers a proof, which is still to be checked.
    std::map<std::string, Statement> on_credit;
    /// Left undecided by the solver.
    std::map<std::string, Statement> open;
};

/// Threads may share it.
class Lane {
public:
    /// Throws InputError if the folder cannot be read.
    Lane(std::filesystem::path folder, std::stop_token stop);

    [[nodiscard]] bool has_proofs() const { return !proofs_.empty(); }
    /// Whether the user has written a proof of it, which has not been refused so far.
    bool is_offered(const Statement& statement);
    /// Whether the kernel accepts all that was taken on credit. What it refuses is offered no more.
    bool honours(const Theorems& theorems);

    /// Writes the theorems that some results lack, and remarks on those, and on proofs that were
    /// refused or are stale. Results of one contract and name must come together.
    void report(std::span<const std::pair<Result*, const Theorems*>> results);

private:
    struct Proof {
        std::filesystem::path file;
        std::string source;
        /// By proposition: nothing if it was accepted, and otherwise why not.
        std::map<std::string, std::optional<std::string>> faults{};
    };

    bool accepts(const Statement& statement);
    /// Gives a sentence for the user: why their proof was refused, or where to write one.
    std::string leave_open(const std::string& label, const Statement& statement);
    /// Removes the label's untouched theorems that are not among the keys, and gives the files of
    /// its proofs that are not.
    std::vector<std::string> sweep(const std::string& label, const std::set<std::string>& keys);

    std::filesystem::path folder_;
    Kernel kernel_;
    std::mutex mutex_;
    /// By key.
    std::multimap<std::string, Proof> proofs_;
    std::multimap<std::string, std::filesystem::path> untouched_;
};

}  // namespace assay::check::lean
