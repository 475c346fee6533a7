// `forge test`. Its report is checked against the tests that the build holds, so that one which did
// not run cannot pass.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "base/file.hpp"
#include "base/strings.hpp"
#include "check/locator.hpp"
#include "gate/stages/tool.hpp"
#include "project/confinement.hpp"

namespace assay::gate {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::string_view inline_marker = "forge-config:";
/// These say what a test means. The others say how hard to try, which is for the policy to say.
constexpr std::array<std::string_view, 6> allowed_inline_keys{
    "fail_on_revert", "allow_internal_expect_revert", "isolate", "evm_version", "call_override",
    "gas_limit"};

bool is_allowed(std::string_view setting) {
    std::string key{trimmed(setting.substr(0, setting.find('=')))};
    std::ranges::replace(key, '-', '_');
    return std::ranges::contains(allowed_inline_keys, key.substr(key.rfind('.') + 1));
}

/// A comment such as `forge-config: default.fuzz.runs = 0` is misspelt in the copy.
void disable_inline_settings(Context& context) {
    for (const project::Source& source : context.project().sources) {
        std::string text = source.text;
        for (size_t at = 0; (at = text.find(inline_marker, at)) != std::string::npos; ++at) {
            if (!is_allowed(std::string_view(text).substr(at + inline_marker.size())))
                text[at] = '_';
        }
        if (text == source.text) continue;
        const fs::path file = fs::canonical(context.copy->folder / source.path);
        if (!file.native().starts_with(context.scratch.path().native() + "/")) {
            throw NoAnswer(source.path +
                           " lies outside the project, and has forge-config comments");
        }
        project::write_file(file, text);
        context.decision.warnings.push_back(
            source.path +
            ": forge-config comments that set runs, seeds or folders are ignored; "
            "[forge] in assay.toml sets the runs");
    }
}

project::Completion run_forge(Context& context) {
    const project::ForgeCopy& copy = *context.copy;
    const project::ForgeRuns& runs = context.decision.policy.forge;
    project::Invocation forge = copy.forge;
    forge.arguments.insert(forge.arguments.begin(), {"test", "--json"});
    forge.arguments.append_range(std::initializer_list<std::string>{
        "--fuzz-seed", std::to_string(context.options.effort.seed.value_or(0)), "--threads",
        std::to_string(context.options.jobs)});
    if (!copy.target.empty()) {
        const bool is_folder = fs::is_directory(copy.folder / copy.target);
        forge.arguments.push_back("--match-path=" + copy.target.string() +
                                  (is_folder ? "/**" : ""));
    }
    forge.environment.append_range(std::initializer_list<std::string>{
        "TMPDIR=" + context.scratch.path().string(),
        fmt::format("FOUNDRY_FUZZ_RUNS={}", runs.fuzz_runs),
        fmt::format("FOUNDRY_INVARIANT_RUNS={}", runs.invariant_runs),
        fmt::format("FOUNDRY_INVARIANT_DEPTH={}", runs.invariant_depth),
        fmt::format("FOUNDRY_INVARIANT_FAIL_ON_REVERT={}", context.project().fails_on_revert)});

    const project::Confinement confinement(context.scratch.path());
    if (!confinement.is_enforced()) {
        context.decision.warnings.emplace_back(
            "this system has no Landlock, so Forge's tests can reach the network and write files");
    }
    const TimeLimit limit(context.options);
    forge.stop = limit.token();
    project::Completion done = confinement.run(forge);
    limit.check("forge test");
    return done;
}

std::string text_of(const Json& object, const char* key) {
    return object.contains(key) && object.at(key).is_string() ? object.at(key) : "";
}

std::string describe_failure(const Json& outcome) {
    const std::string reason = text_of(outcome, "reason");
    std::string message = reason.empty() ? "it fails" : "it fails: " + reason;
    const Json example = outcome.value("counterexample", Json());
    if (example.contains("Single")) {
        message += fmt::format("\nwith ({})", text_of(example.at("Single"), "args"));
    } else if (example.contains("Sequence")) {
        for (const Json& call : example.at("Sequence").at(1)) {
            message += fmt::format("\nafter {} → {}({})", text_of(call, "sender"),
                                   text_of(call, "func_name"), text_of(call, "args"));
        }
    }
    return message;
}

/// Null if Forge did not run it. When `setUp` or the constructor fails, that is all it reports.
const Json* outcome_of(const Json& report, const project::Test& test) {
    if (!report.contains(test.contract->id)) return nullptr;
    const Json& suite = report.at(test.contract->id).at("test_results");
    for (const std::string& name : {test.function->canonical(), {"setUp()"}, {"constructor()"}}) {
        if (!suite.contains(name)) continue;
        const Json& outcome = suite.at(name);
        if (name.starts_with(test.function->name) || outcome.at("status") != "Success") {
            return &outcome;
        }
    }
    return nullptr;
}

}  // namespace

std::vector<project::Test> forge_tests(const project::Project& project) {
    auto tests = project::find_tests(project, {.prefix = "test|invariant|statefulFuzz"});
    // As for Forge, a contract that needs arguments has no tests.
    std::erase_if(tests, [](const project::Test& test) {
        return !test.contract->constructor_inputs.empty();
    });
    return tests;
}

Finding finding_about(const project::Project& project, const project::Test& test,
                      std::string message) {
    return {.contract = test.contract->name,
            .contract_file = project.sources[test.contract->definition.source].path,
            .name = test.function->name,
            .message = std::move(message),
            .source = check::Locator(project).line_of(test.function->definition)};
}

void run_forge_tests(Context& context, Stage& stage) {
    const std::vector<project::Test> tests = forge_tests(context.project());
    disable_inline_settings(context);
    const project::Completion done = run_forge(context);
    if (tests.empty() && done.status == 0 && done.output.starts_with("No tests")) {
        stage.summary = "the build holds no test for Forge";
        return;
    }
    bool any_fails = false;
    try {
        const Json report = Json::parse(done.output);
        for (const Json& suite : report) std::ignore = suite.at("test_results");
        for (const project::Test& test : tests) {
            const Json* outcome = outcome_of(report, test);
            const std::string status = outcome == nullptr ? "" : text_of(*outcome, "status");
            if (status == "Success") continue;
            Finding& finding = stage.findings.emplace_back(
                finding_about(context.project(), test,
                              status == "Skipped" ? "it skips itself" : "Forge did not run it"));
            finding.status = status == "Failure" ? Status::failed : Status::degraded;
            if (status == "Failure") finding.message = describe_failure(*outcome);
            any_fails |= status == "Failure";
        }
    } catch (const Json::exception&) {
        reject("forge test", done, "printed no report");
    }
    stage.summary = fmt::format("{} of {} passed", tests.size() - stage.findings.size(),
                                counted(tests.size(), "test"));
    if (done.status != (any_fails ? 1 : 0)) reject("forge test", done, "contradicts its report");
}

}  // namespace assay::gate
