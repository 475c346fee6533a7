// Every later stage looks at this one build, so all are about the same sources and bytecode.
#include "base/error.hpp"
#include "base/strings.hpp"
#include "gate/stages/tool.hpp"

namespace assay::gate {
namespace {

std::set<std::string> shipped_files(const project::Project& project) {
    std::set<std::string> files;
    for (const project::Source& source : project.sources) {
        if (source.role == project::Source::Role::source) files.insert(source.path);
    }
    for (size_t known = 0; known < files.size();) {
        known = files.size();
        for (const project::Source& source : project.sources) {
            if (files.contains(source.path)) files.insert_range(source.imports);
        }
    }
    return files;
}

std::vector<const project::Contract*> subjects_of(const project::Project& project) {
    std::vector<const project::Contract*> subjects = check::contracts_to_audit(project, {});
    for (size_t i = 0; i < subjects.size(); ++i) {
        for (const project::Placeholder& link : subjects[i]->creation.libraries) {
            for (const project::Contract* library : project.find_contracts(link.name)) {
                if (!std::ranges::contains(subjects, library)) subjects.push_back(library);
            }
        }
    }
    return subjects;
}

}  // namespace

project::FreshBuild build_afresh(const Context& context, const std::filesystem::path& scratch,
                                 bool is_unoptimised) {
    std::vector<std::string> skip;
    skip.reserve(context.decision.policy.skips.size());
    for (const project::Skip& entry : context.decision.policy.skips) skip.push_back(entry.path);
    const TimeLimit limit(context.options);
    try {
        return project::build_afresh(
            context.options.path, scratch, skip,
            {.solc = context.options.solc, .stop = limit.token(), .unoptimised = is_unoptimised});
    } catch (const InputError&) {
        limit.check("forge build");
        throw;
    }
}

void run_build(Context& context, Stage& stage) {
    Decision& decision = context.decision;
    decision.tools["assay"] = ASSAY_VERSION;
    find_tool(context, "forge", "install Foundry");
    project::FreshBuild built = build_afresh(context, context.scratch.path(), false);
    if (built.project.sources.empty()) throw NoAnswer("forge build compiled nothing");

    decision.project = std::make_shared<project::Project>(std::move(built.project));
    decision.warnings = context.project().warnings;
    decision.subjects = subjects_of(context.project());
    if (decision.subjects.empty()) {
        throw InputError("there is nothing to ship: no deployable contract lies outside the tests");
    }
    context.shipped_files = shipped_files(context.project());
    context.copy = std::move(built.copy);
    stage.summary = counted(decision.subjects.size(), "contract") + " to ship, from " +
                    counted(context.shipped_files.size(), "file");
}

}  // namespace assay::gate
