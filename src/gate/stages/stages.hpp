// The gate's stages, and what they share.
#pragma once

#include <set>
#include <stdexcept>

#include "check/prove.hpp"
#include "gate/gate.hpp"
#include "project/fresh_build.hpp"

namespace assay::gate {

/// A tool is missing, was cut short or cannot be understood, so its stage is degraded.
class NoAnswer : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Context {
    const Options& options;
    Decision decision{};
    project::ScratchFolder scratch{};
    /// Once the build has passed.
    std::optional<project::ForgeCopy> copy{};
    /// The project's own sources, tests aside, and all that they import.
    std::set<std::string> shipped_files{};
    /// The entries of the policy that have let something through.
    std::set<const project::Selection*> used{};
    /// Whether `decision.results` has the built-in properties.
    bool is_audited = false;

    [[nodiscard]] const project::Project& project() const { return *decision.project; }
};

/// The gate reads no cache, of builds or of proofs. Throws InputError or NoAnswer.
project::FreshBuild build_afresh(const Context& context, const std::filesystem::path& scratch,
                                 bool is_unoptimised);

void run_build(Context& context, Stage& stage);
void run_forge_tests(Context& context, Stage& stage);
void run_fuzzer(Context& context, Stage& stage);
void run_slither(Context& context, Stage& stage);
void find_fake_success(Context& context, Stage& stage);
void run_firewall(Context& context, Stage& stage);
void run_proofs(Context& context, Stage& stage);

bool selects(const project::Selection& selection, const std::string& file,
             const std::string& contract, const std::string& name);

/// The functions that `forge test` runs, in the project's own files.
std::vector<project::Test> forge_tests(const project::Project& project);

/// A failure that names the test and its place.
Finding finding_about(const project::Project& project, const project::Test& test,
                      std::string message);

}  // namespace assay::gate
