// Formulas as standard SMT-LIB, and the replies that solvers give to it.
#pragma once

#include <filesystem>
#include <string_view>

#include "solve/smt.hpp"

namespace assay::solve {

enum class Encoding : uint8_t { BitVectors, Integers };

struct Script {
    Encoding encoding = Encoding::BitVectors;
    std::string text;  ///< Ends with `(check-sat)`.
    /// The name in the text of each of the formula's symbols; empty where that is null.
    std::vector<std::string> symbols;

    /// The text, and then a request for the symbols' values.
    [[nodiscard]] std::string asking_for_values() const;
};

Script to_script(const Smt& smt, const Formula& formula, Encoding encoding);

/// The reply to a script's text, which must be one of the three answers and nothing else.
std::optional<Status> read_status(std::string_view reply);

/// The reply to `asking_for_values`, as a value for each symbol.
std::optional<std::vector<Word>> read_values(std::string_view reply, const Script& script);

/// Writes the scripts of one query into files that are named after its content.
void dump(const std::filesystem::path& folder, std::span<const Script> scripts, Status answer);

}  // namespace assay::solve
