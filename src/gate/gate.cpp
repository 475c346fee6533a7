#include "gate/gate.hpp"

#include "base/clock.hpp"
#include "base/error.hpp"
#include "gate/stages/stages.hpp"

namespace assay::gate {
namespace {

using Work = void (*)(Context&, Stage&);

/// In the order of `project::stage_names`. Slither reads the copy before any test can write to it.
constexpr std::array<Work, project::stage_names.size()> work{
    run_build,  run_slither,  find_fake_success, run_forge_tests,
    run_fuzzer, run_firewall, run_proofs};

void attempt(Work task, Context& context, Stage& stage) {
    const auto cannot_run = [&](const char* why) {
        stage.findings.push_back(
            {.status = Status::degraded, .message = why, .can_be_waived = false});
    };
    const std::stop_token& stop = context.options.effort.stop;
    if (task != run_build && !context.copy) return cannot_run("not run, as there is no build");
    try {
        if (!stop.stop_requested()) task(context, stage);
    } catch (const NoAnswer& error) {
        stage.findings.push_back({.status = Status::degraded, .message = error.what()});
    } catch (const InputError& error) {
        stage.findings.push_back({.message = error.what(), .can_be_waived = false});
    } catch (const std::exception& error) {
        cannot_run((std::string("internal error: ") + error.what()).c_str());
    }
    if (!stop.stop_requested()) return;
    stage = {.name = stage.name};
    cannot_run("interrupted");
}

void apply_waivers(Context& context, Stage& stage) {
    for (Finding& finding : stage.findings) {
        const std::string& home = finding.waived_under.empty() ? stage.name : finding.waived_under;
        for (const project::Waiver& waiver : context.decision.policy.waivers) {
            if (!finding.can_be_waived || waiver.stage != home ||
                !selects(waiver, finding.contract_file, finding.contract, finding.name)) {
                continue;
            }
            finding.status = Status::waived;
            finding.waiver = waiver.reason;
            context.used.insert(&waiver);
        }
    }
}

/// An entry that is not needed today would hide tomorrow's fault.
void warn_of_unused(Context& context, const auto& entries, const std::string& what) {
    for (const project::Selection& entry : entries) {
        if (context.used.contains(&entry)) continue;
        context.decision.warnings.push_back(entry.place + ": this " + what + " was not needed");
    }
}

}  // namespace

bool selects(const project::Selection& selection, const std::string& file,
             const std::string& contract, const std::string& name) {
    const std::string& wanted = selection.contract;
    return (wanted.empty() || wanted == contract || wanted == file + ":" + contract) &&
           (selection.name.empty() || selection.name == name);
}

Decision decide(const Options& options) {
    project::require_project(options.path);
    Context context{.options = options};
    Decision& decision = context.decision;
    decision.policy = project::read_policy(project::root_of(options.path), options.policy);
    for (size_t i = 0; i < work.size(); ++i) {
        const Clock::time_point began = Clock::now();
        Stage stage{.name = std::string(project::stage_names[i])};
        attempt(work[i], context, stage);
        apply_waivers(context, stage);
        stage.seconds = seconds_since(began);
        if (options.on_stage) options.on_stage(stage);
        decision.stages.push_back(std::move(stage));
        if (work[i] == run_build && context.copy && options.on_build) options.on_build(decision);
    }
    if (decision.ships()) {
        warn_of_unused(context, decision.policy.waivers, "waiver");
        warn_of_unused(context, decision.policy.bounds, "bound");
        warn_of_unused(context, decision.policy.assumptions, "assumption");
    }
    return std::move(decision);
}

}  // namespace assay::gate
