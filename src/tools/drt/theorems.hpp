// What the theorems of a Lean model rest on.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace assay::drt {

struct Declaration {
    std::string name;
    std::string module;
    /// Any other declaration is listed only if it rests on `sorry`.
    bool is_theorem = true;
    /// All that it uses, directly or not.
    std::vector<std::string> axioms;

    [[nodiscard]] bool has_sorry() const;
    /// Whether it needs no more than `propext`, `Classical.choice` and `Quot.sound`.
    [[nodiscard]] bool is_proved() const;
};

struct Audit {
    std::vector<Declaration> declarations;
    /// Source files that Lake did not build, and that so were not looked at.
    std::vector<std::string> unbuilt_files;
};

/// Builds a Lake project, and asks Lean. Throws InputError if either fails.
Audit audit(const std::filesystem::path& project);

}  // namespace assay::drt
