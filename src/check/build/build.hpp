// A `.spec` file, compiled to Solidity and to bytecode, and the proof of that bytecode.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "check/prove.hpp"
#include "lang/spec/compile.hpp"
#include "project/load.hpp"

namespace assay::check {

class SpecBuild {
public:
    /// Reads the file and translates it. Throws InputError, as `compile` does, with its line.
    explicit SpecBuild(const std::filesystem::path& file);
    SpecBuild(const SpecBuild&) = delete;
    SpecBuild& operator=(const SpecBuild&) = delete;
    ~SpecBuild() = default;

    [[nodiscard]] std::string solidity() const { return compiled_.text(); }

    /// The optimiser needs Forge.
    void compile(project::LoadOptions options, bool optimises);

    // These follow `compile`.
    [[nodiscard]] const project::Contract& contract() const;
    /// The project, with the `.spec` file among its sources, for reports to quote.
    [[nodiscard]] project::Project with_spec() const;
    /// Every clause, and every line that could panic. Each place is in the `.spec` file.
    [[nodiscard]] std::vector<Result> prove(const ProveOptions& options) const;

private:
    [[noreturn]] void blame(const std::string& compiler_message) const;
    [[nodiscard]] std::string claim_at(unsigned line_number) const;
    void add_missing(std::vector<Result>& results) const;
    void point_at_spec(Result& result) const;
    void point_at_spec(SourceLine& source) const;
    void point_at_spec(std::string& text) const;

    std::string text_;
    lang::Document document_;
    lang::spec::Compiled compiled_;
    /// Of the Solidity, in `project_`.
    std::string path_;
    project::Project project_;
    std::function<project::Project()> load_unoptimised_;
};

}  // namespace assay::check
