// Asks Lean's kernel whether a file proves a proposition.
#pragma once

#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

namespace assay::check::lean {

/// The source of the module `Assay`: the words of spec/Evm and the operations of spec/Term.
std::string meaning_of_terms();

/// Threads may share it.
class Kernel {
public:
    explicit Kernel(std::stop_token stop) : stop_(std::move(stop)) {}

    /// Nothing if the theorem `obligation` of the source proves the proposition, and otherwise why
    /// not. This runs whatever code the source holds.
    std::optional<std::string> fault_of(const std::string& source, const std::string& proposition);

private:
    std::stop_token stop_;
    std::mutex mutex_;
    /// The compiled module `Assay`. It is kept in memory, out of the way of a proof's code.
    std::string meaning_;
};

}  // namespace assay::check::lean
