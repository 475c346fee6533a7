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

namespace assay::check::lean {

std::string key_of(const Statement& statement);

/// Threads may share it. A label names the result that a theorem is for.
class Lane {
public:
    /// Throws InputError if the folder cannot be read.
    Lane(std::filesystem::path folder, std::stop_token stop);

    [[nodiscard]] bool has_proofs() const { return !proofs_.empty(); }
    /// Whether the user has written a proof of it, which has not been refused so far.
    bool is_offered(const Statement& statement);
    /// Asks the kernel, once for each statement. The statement must have been offered.
    bool accepts(const Statement& statement);

    /// Gives a sentence for the user: why their proof was refused, or where to write one.
    std::string leave_open(const std::string& label, const Statement& statement);
    /// Removes the label's untouched theorems that are not among the keys, and gives the files of
    /// its proofs that are not.
    std::vector<std::string> sweep(const std::string& label, const std::set<std::string>& keys);

private:
    struct Proof {
        std::filesystem::path file;
        std::string source;
        /// By proposition: nothing if it was accepted, and otherwise why not.
        std::map<std::string, std::optional<std::string>> faults{};
    };

    std::filesystem::path folder_;
    Kernel kernel_;
    std::mutex mutex_;
    /// By key.
    std::multimap<std::string, Proof> proofs_;
    std::multimap<std::string, std::filesystem::path> untouched_;
};

}  // namespace assay::check::lean
