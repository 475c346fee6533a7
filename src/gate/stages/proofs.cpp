// The stages that assay itself decides: the fuzzer, the firewall and the proofs.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "check/fuzz/campaign.hpp"
#include "gate/stages/stages.hpp"
#include "lang/clauses.hpp"
#include "project/syntax.hpp"

namespace assay::gate {
namespace {

namespace fs = std::filesystem;
using check::Result;
using check::Verdict;

constexpr std::array<std::string_view, 2> firewall_properties{"reentrancy", "access-control"};

bool is_firewall(const Result& result) {
    return result.kind == check::ClaimKind::property &&
           std::ranges::contains(firewall_properties, result.name);
}

bool selects(const project::Selection& selection, const Result& result) {
    return gate::selects(selection, result.contract_file, result.contract, result.name);
}

/// halmos.toml may tune the search, since any bound shows in the result. It may not choose tests.
check::ProveOptions prove_options(const Context& context) {
    check::ProveOptions options{.effort = context.options.effort, .jobs = context.options.jobs};
    options.settings.timeout_is_stated = true;
    // A test could put a secret into its counterexample, and so into a report.
    options.settings.command_line["no-env"] = {"true"};
    if (context.options.uses_lean)
        options.lean_folder = fs::path(context.project().root) / "proofs";
    options.load_unoptimised = [&context] {
        const project::ScratchFolder scratch;
        return build_afresh(context, scratch.path(), true).project;
    };
    const fs::path file = fs::path(context.project().root) / "halmos.toml";
    if (fs::is_regular_file(file)) options.settings.file = project::read_halmos_config(file);
    return options;
}

Finding finding_about(const Context& context, size_t index, Status status, std::string message) {
    const Result& result = context.decision.results[index];
    if (starts_empty(result)) message = fmt::format("{}, {}", from_empty_storage, message);
    return {.status = status,
            .contract = result.contract,
            .contract_file = result.contract_file,
            .name = result.name,
            .message = std::move(message),
            .source = result.source,
            .result = index,
            .waived_under = is_firewall(result) ? "firewall" : ""};
}

bool is_accepted(Context& context, const Result& result, const check::Bound& bound) {
    for (const project::AcceptedBound& entry : context.decision.policy.bounds) {
        if (selects(entry, result) && bound.what.contains(entry.what) &&
            bound.limit >= entry.limit) {
            context.used.insert(&entry);
            return true;
        }
    }
    return false;
}

/// Only the policy accepts a bound, wherever it was set.
std::optional<Finding> objection_to(Context& context, size_t index) {
    Result& result = context.decision.results[index];
    std::string why = result.counterexample ? result.counterexample->failure : result.reason;
    for (check::Bound& bound : result.bounds) {
        bound.stated_by_user = is_accepted(context, result, bound);
        if (bound.stated_by_user || result.verdict != Verdict::bounded) continue;
        why = fmt::format("no [[bound]] accepts {}: at most {}", bound.what, bound.limit);
    }
    if (check::passes(result)) return std::nullopt;
    const bool is_settled =
        result.verdict == Verdict::refuted || result.verdict == Verdict::vacuous;
    return finding_about(
        context, index, is_settled ? Status::failed : Status::degraded,
        fmt::format("{}{}{}", name_of(result.verdict), why.empty() ? "" : ": ", why));
}

void judge(Context& context, Stage& stage, bool (*is_wanted)(const Result&)) {
    std::map<Verdict, size_t, std::greater<>> counts;
    for (size_t index = 0; index < context.decision.results.size(); ++index) {
        if (!is_wanted(context.decision.results[index])) continue;
        ++counts[context.decision.results[index].verdict];
        if (auto finding = objection_to(context, index)) stage.findings.push_back(*finding);
    }
    for (const auto& [verdict, count] : counts) {
        stage.summary +=
            fmt::format("{}{} {}", stage.summary.empty() ? "" : ", ", count, name_of(verdict));
    }
}

/// A test that the fuzzer has refuted keeps its place.
void add_result(Decision& decision, Result result) {
    const auto is_repeated = [&](const Result& earlier) {
        return result.kind == check::ClaimKind::test && result.verdict == Verdict::refuted &&
               earlier.contract_id() == result.contract_id() &&
               earlier.signature == result.signature;
    };
    const auto earlier = std::ranges::find_if(decision.results, is_repeated);
    (earlier == decision.results.end() ? decision.results.emplace_back() : *earlier) =
        std::move(result);
}

check::Audit audit(const Context& context, const check::Effort& effort,
                   std::vector<std::string> contracts) {
    return check::audit(context.project(), {.contracts = std::move(contracts),
                                            .policy = &context.decision.policy,
                                            .effort = effort,
                                            .jobs = context.options.jobs});
}

bool has_initialiser(const project::Project& project, const project::Contract& contract) {
    return std::ranges::any_of(contract.functions, [&](const project::Function& function) {
        if (function.mutability < project::Mutability::nonpayable) return false;
        const auto is_initialising = [](std::string_view name) {
            return name == "init" || name == "setup" || name.contains("nitiali");
        };
        const auto is_guard = [&](const project::Node* modifier) {
            const std::string_view name = modifier->child("modifierName")->name();
            return name.ends_with("nitializer") || name.ends_with("nitialiser");
        };
        return is_initialising(function.name) ||
               std::ranges::any_of(project.syntax->of(function).children("modifiers"), is_guard);
    });
}

/// Behind a proxy, the constructor has written to another account's storage.
void repeat_from_empty_storage(Context& context, const auto& decide) {
    check::Effort effort = context.options.effort;
    effort.starts_empty = true;
    for (const project::Contract* contract : check::contracts_to_audit(context.project(), {})) {
        if (!has_initialiser(context.project(), *contract)) continue;
        context.decision.proved_from_empty_storage.insert(contract->id);
        for (Result& result : decide(*contract, effort)) {
            if (result.kind == check::ClaimKind::test) continue;
            result.remarks.emplace_back(from_empty_storage);
            context.decision.results.push_back(std::move(result));
        }
    }
}

std::string without_spaces(std::string text) {
    std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
    return text;
}

void check_assumptions(Context& context, Stage& stage) {
    const project::Project& project = context.project();
    for (const lang::ContractClauses& owner : lang::find_clauses(project).contracts) {
        const std::string& file = project.sources[owner.contract->definition.source].path;
        const auto check = [&](const lang::Clause& clause, const std::string& function) {
            if (clause.tag != lang::Tag::assume) return;
            for (const project::AcceptedAssumption& entry : context.decision.policy.assumptions) {
                if (gate::selects(entry, file, owner.contract->name, function) &&
                    without_spaces(entry.text) == without_spaces(clause.text)) {
                    context.used.insert(&entry);
                    return;
                }
            }
            stage.findings.push_back(
                {.contract = owner.contract->name,
                 .contract_file = file,
                 .name = function,
                 .message = "no [[assumption]] accepts `@custom:assume " + clause.text + "`",
                 .source = check::SourceLine{clause.file, clause.line, clause.text},
                 .can_be_waived = false});
        };
        for (const lang::Clause& clause : owner.assumptions) check(clause, "");
        for (const lang::FunctionClauses& function : owner.functions) {
            for (const lang::Clause& clause : function.clauses) check(clause, function.name);
        }
    }
}

/// A test that is told to pass over `assert` is proved whatever it asserts.
void check_panic_codes(const Context& context, Stage& stage, const check::ProveOptions& options) {
    for (const project::Test& test : project::find_tests(context.project())) {
        check::Effort effort;
        check::Conduct conduct;
        options.settings.apply(context.project(), *test.contract, test.function, effort, conduct);
        const auto& codes = conduct.panic_codes;
        if (!codes || codes->empty() || std::ranges::contains(*codes, Word{1})) continue;
        stage.findings.push_back(gate::finding_about(
            context.project(), test, "its panic-error-codes leave out 0x01, that of `assert`"));
    }
}

void check_requirements(const Context& context, Stage& stage) {
    const std::vector<Result>& results = context.decision.results;
    for (const project::Requirement& wanted : context.decision.policy.required) {
        const auto meets = [&](const Result& result) {
            return selects(wanted, result) && check::passes(result) &&
                   (wanted.claim.empty() ||
                    without_spaces(wanted.claim) == without_spaces(result.claim));
        };
        if (std::ranges::any_of(results, meets)) continue;
        stage.findings.push_back({.contract = wanted.contract,
                                  .name = wanted.name,
                                  .message = wanted.place + " requires a proof, and there is none",
                                  .can_be_waived = false});
    }
    if (std::ranges::none_of(results, check::passes)) {
        stage.findings.push_back({.message = "nothing was proved, and at least one claim must be",
                                  .can_be_waived = false});
    }
}

}  // namespace

void run_fuzzer(Context& context, Stage& stage) {
    if (context.options.effort.fuzz_calls == 0U) throw NoAnswer("--fuzz-calls 0 turns it off");
    std::vector<project::Test> tests = project::find_tests(context.project());
    for (const project::Test& test : forge_tests(context.project())) {
        if (test.is_forges() && !test.function->inputs.empty()) tests.push_back(test);
    }
    const std::vector<Result> results =
        check::fuzz_tests(context.project(), tests, prove_options(context));
    uint64_t calls = 0;
    for (size_t i = 0; i < tests.size(); ++i) {
        calls += results[i].fuzzed_calls;
        if (results[i].counterexample) {
            context.decision.results.push_back(results[i]);
            stage.findings.push_back(*objection_to(context, context.decision.results.size() - 1));
        } else if (!results[i].reason.empty()) {
            stage.findings.push_back(finding_about(context.project(), tests[i], results[i].reason));
            stage.findings.back().status = Status::degraded;
        }
    }
    stage.summary = tests.empty() ? "the build holds no test to fuzz"
                                  : counted(calls, "call") + " on " + counted(tests.size(), "test");
}

void run_firewall(Context& context, Stage& stage) {
    Decision& decision = context.decision;
    check::Audit found = audit(context, context.options.effort, {});
    decision.results.append_range(found.results);
    decision.inapplicable = std::move(found.inapplicable);
    repeat_from_empty_storage(context, [&](const auto& contract, const check::Effort& effort) {
        return audit(context, effort, {contract.id}).results;
    });
    context.is_audited = true;
    judge(context, stage, is_firewall);

    // Silence is no answer: each property is either decided or said not to apply.
    for (const project::Contract* contract : check::contracts_to_audit(context.project(), {})) {
        for (const std::string_view property : firewall_properties) {
            const auto is_result = [&](const Result& result) {
                return result.contract_id() == contract->id && result.name == property;
            };
            const auto is_excuse = [&](const check::Inapplicable& entry) {
                return entry.contract_file + ":" + entry.contract == contract->id &&
                       entry.property == property;
            };
            if (std::ranges::any_of(decision.results, is_result) ||
                std::ranges::any_of(decision.inapplicable, is_excuse)) {
                continue;
            }
            stage.findings.push_back({.status = Status::degraded,
                                      .contract = contract->name,
                                      .name = std::string(property),
                                      .message = "it was not checked"});
        }
    }
    if (stage.summary.empty() && stage.findings.empty()) stage.summary = "neither property applies";
}

void run_proofs(Context& context, Stage& stage) {
    const project::Project& project = context.project();
    const check::ProveOptions options = prove_options(context);
    context.decision.warnings.append_range(
        options.settings.review(project, project::find_tests(project)));
    for (Result& result : check::prove(project, options, [](Result&) {})) {
        add_result(context.decision, std::move(result));
    }
    repeat_from_empty_storage(context, [&](const auto& contract, const check::Effort& effort) {
        check::ProveOptions own = options;
        own.filter.contracts = {contract.id};
        own.effort = effort;
        return check::prove(project, own, [](Result&) {});
    });
    for (const Result& result : context.decision.results) {
        if (!starts_empty(result) || result.verdict == Verdict::proved) continue;
        context.decision.proved_from_empty_storage.erase(result.contract_id());
    }
    judge(context, stage, [](const Result& result) {
        return result.kind != check::ClaimKind::test || !result.name.starts_with("test");
    });
    if (!context.is_audited) {
        context.decision.proved_from_empty_storage.clear();
        stage.findings.push_back(
            {.status = Status::degraded, .message = "the built-in properties were not checked"});
    }
    check_assumptions(context, stage);
    check_panic_codes(context, stage, options);
    check_requirements(context, stage);
}

}  // namespace assay::gate
