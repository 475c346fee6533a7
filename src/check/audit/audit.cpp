#include "check/audit/audit.hpp"

#include <mutex>
#include <ranges>
#include <variant>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/spelling.hpp"
#include "check/audit/deployed.hpp"
#include "check/audit/property.hpp"
#include "check/cache/audit_memory.hpp"
#include "check/contract/home.hpp"
#include "check/contract/monitor.hpp"
#include "check/contract/outline.hpp"
#include "check/engine.hpp"
#include "check/locator.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using properties::Property;
using properties::Reading;

/// Most claims about a run know its deeds by where their values came from, which an outline
/// forgets. So they would pass over it, and must stay bounded instead.
void distrust_outlines(contract::Claim& claim) {
    if (!claim.of_run) return;
    claim.of_run = [judge = claim.of_run](contract::Scene& scene, contract::Statement& statement) {
        if (!contract::is_outline(scene.run) || !properties::lasts(scene.run))
            return judge(scene, statement);
        statement.checks.push_back({.holds = term::zero});
    };
}
using properties::Survey;

std::vector<Property> selected(const std::vector<std::string>& ids) {
    std::vector<Property> all = properties::all_properties();
    const auto known = all | std::views::transform(&Property::id);
    for (const std::string& id : ids) {
        if (std::ranges::contains(known, id)) continue;
        throw InputError("no property is named `" + id + "`" + suggestion(id, known));
    }
    std::erase_if(all, [&](const Property& property) {
        return !ids.empty() && !std::ranges::contains(ids, property.id);
    });
    return all;
}

std::vector<const project::Contract*> named(const project::Project& project,
                                            const std::string& name, const std::string& place) {
    auto found = project.find_contracts(name);
    if (!found.empty()) return found;
    const auto names = project.contracts | std::views::transform(&project::Contract::name);
    throw InputError(place + "no contract is named `" + name + "`" + suggestion(name, names));
}

void check_roles(const project::Project& project, const project::Policy& policy) {
    std::vector<std::string_view> roles;
    for (const Property& property : properties::all_properties())
        roles.append_range(property.roles);
    for (const auto& [contract, bindings] : policy.roles) {
        for (const auto& [role, binding] : bindings) {
            named(project, contract, binding.place + ": ");
            if (std::ranges::contains(roles, role)) continue;
            throw InputError(binding.place + ": no property has the role `" + role + "`" +
                             suggestion(role, roles));
        }
    }
}

Result decide(Survey& survey, contract::Claim claim, std::vector<contract::Claim> hints) {
    const std::string text = claim.text;
    hints.push_back(std::move(claim));
    Result result = survey.session.decide(std::move(hints)).back().result;
    result.claim = text;
    return result;
}

/// A proof must be of the most that the property may mean, and a counterexample to the least.
Result decide(Survey& survey, const Reading& reading) {
    std::string claim;
    if (reading.claim) {
        Result result = decide(survey, *reading.claim, reading.hints);
        if (result.verdict == Verdict::proved || result.verdict == Verdict::bounded) {
            result.assumptions.append_range(reading.assumptions);
        }
        if (result.verdict != Verdict::refuted) return result;
        if (reading.weakest.empty() && !reading.is_guess) return result;
        claim = result.claim;
    }
    for (const contract::Claim& weakest : reading.weakest) {
        Result result = decide(survey, weakest, {});
        claim = result.claim;
        if (result.verdict == Verdict::refuted) return result;
    }
    Result open;
    open.claim = claim;
    open.reason = reading.reason;
    open.is_coverage_only = !reading.is_exact;
    return open;
}

class Auditor {
public:
    Auditor(const project::Project& project, const project::Contract& contract,
            const AuditOptions& options, std::span<const Property> chosen)
        : project_(project), contract_(contract), options_(options), chosen_(chosen) {}

    /// If the contract is on a chain.
    const contract::Home* home = nullptr;

    /// It is null for a contract on a chain.
    const AuditMemory* memory = nullptr;

    Audit run() {
        for (const Property& property : chosen_) {
            if (memory == nullptr || !memory->recall(property.id, audit_)) add(property);
            // Properties share roles, and those found without time may be too few.
            if (std::exchange(was_late_, false)) forget_surveys();
        }
        if (memory != nullptr && !options_.effort.stop.stop_requested())
            memory->keep(audit_, results_before_doubt_.value_or(audit_.results.size()),
                         firm_excuses());
        return std::move(audit_);
    }

private:
    /// How many of the properties that do not apply would not do so with more time either.
    size_t firm_excuses() {
        const auto is_proof = [](const Result& result) {
            return passes(result) && !is_cached(result);
        };
        const auto is_cut_short = [](const contract::Run& run) {
            return run.stop && (run.stop->kind == symbolic::Stop::Kind::unknown ||
                                run.stop->flag == "--timeout");
        };
        // Without a proof, there may be no exploration to look at.
        if (!survey_ || std::ranges::none_of(audit_.results, is_proof) ||
            std::ranges::any_of(survey_->session.runs(), is_cut_short)) {
            return 0;
        }
        return excuses_before_doubt_.value_or(audit_.inapplicable.size());
    }

    /// A role may be missed if the solver leaves a question about it open.
    Reading read(const Property& property, Survey& chosen) {
        const uint64_t& open = chosen.theory.solver.statistics().unknown;
        const uint64_t before = open;
        start_clock(chosen);
        Reading reading = property.read(chosen);
        if (reading.claim && property.id != "timelock") distrust_outlines(*reading.claim);
        if (open != before && !excuses_before_doubt_) {
            excuses_before_doubt_ = audit_.inapplicable.size();
            results_before_doubt_ = audit_.results.size();
        }
        if (!chosen.session.subject().limits.reached()) return reading;
        was_late_ = true;
        Reading late;
        late.applies = late.is_exact = true;
        late.reason = "timed out while its roles were sought";
        return late;
    }

    /// Reading a property and deciding each of its claims share one time limit.
    static void start_clock(Survey& chosen) {
        chosen.session.subject().limits.deadline = limits_from_now(chosen.effort).deadline;
    }

    Survey& survey() { return survey_ ? *survey_ : begin_watched(survey_, options_.effort); }

    Survey& begin_watched(std::optional<Survey>& survey, const Effort& effort) {
        contract::Options options{.effort = effort};
        for (const Property& property : chosen_) {
            if (property.prepare == nullptr) continue;
            auto monitor = property.prepare(project_, contract_, options);
            if (!monitor_) monitor_ = std::move(monitor);
        }
        options.monitor = monitor_.get();
        return begin(survey, options);
    }

    Survey& begin(std::optional<Survey>& survey, const contract::Options& options) const {
        survey.emplace(project_, contract_, bindings(), options);
        if (home != nullptr) settle(survey->session.subject(), *home);
        return *survey;
    }

    [[nodiscard]] project::Bindings bindings() const {
        return options_.policy != nullptr ? options_.policy->bindings_of(contract_)
                                          : project::Bindings{};
    }

    void forget_surveys() {
        survey_.reset();
        brief_.reset();
    }

    /// The run that stands for the later turns of a loop holds the unrolled ones too, and with
    /// fewer of those the solver may cope.
    void try_shorter_loops(const Property& property, Result& result) {
        const auto is_of_loop = [](const Bound& bound) { return bound.flag == "--loop"; };
        if (result.verdict != Verdict::bounded || options_.effort.loop_turns || home != nullptr ||
            !std::ranges::all_of(result.bounds, is_of_loop))
            return;
        Effort effort = options_.effort;
        effort.loop_turns = 1;
        effort.timeout_seconds /= 8;
        Survey& brief = brief_ ? *brief_ : begin_watched(brief_, effort);
        const Reading reading = read(property, brief);
        if (!reading.claim || reading.claim->text != result.claim ||
            !std::ranges::equal(reading.bindings, result.bindings, {}, &NamedValue::value,
                                &NamedValue::value))
            return;
        Result again = decide(brief, Reading{.claim = reading.claim,
                                             .hints = reading.hints,
                                             .assumptions = reading.assumptions});
        if (again.verdict != Verdict::proved) return;
        again.bindings = std::move(result.bindings);
        result = std::move(again);
    }

    void add(const Property& property) {
        const Clock::time_point began = Clock::now();
        const std::string& file = project_.sources[contract_.definition.source].path;
        const std::stop_token& stop = options_.effort.stop;
        Result result;
        try {
            const bool may_simplify = property.simplify != nullptr && !stop.stop_requested();
            start_clock(survey());
            const auto monitor = may_simplify ? property.simplify(survey()) : nullptr;
            std::optional<Survey> simpler;
            if (monitor) {
                const contract::Options options{.effort = options_.effort,
                                                .monitor = monitor.get()};
                begin(simpler, options);
            }
            Survey& chosen = simpler ? *simpler : survey();
            const Reading reading = stop.stop_requested() ? Reading{} : read(property, chosen);
            if (reading.claim || !reading.weakest.empty() || reading.applies) {
                result = decide(chosen, reading);
                result.bindings = reading.bindings;
                if (!simpler && seconds_since(began) < options_.effort.timeout_seconds / 2)
                    try_shorter_loops(property, result);
            } else if (!stop.stop_requested()) {
                audit_.inapplicable.push_back(
                    {contract_.name, file, std::string(property.id), reading.reason});
                return;
            }
        } catch (const InputError&) {
            throw;
        } catch (const symbolic::Stop& limit) {
            result.reason = limit.reason;
        } catch (const std::bad_alloc&) {
            result.reason = "out of memory";
            forget_surveys();
        } catch (const std::exception& error) {
            result.reason = std::string("internal error: ") + error.what();
            forget_surveys();
        }
        // Roles may be missed in an exploration that was cut short, so only a counterexample
        // stands.
        if (stop.stop_requested() && !result.counterexample) {
            result = {};
            result.reason = "interrupted";
        }
        result.kind = ClaimKind::property;
        result.contract = contract_.name;
        result.contract_file = file;
        result.name = property.id;
        result.source = Locator(project_).line_of(contract_.definition);
        if (const auto& counterexample = result.counterexample) {
            result.source = counterexample->source.value_or(result.source);
            result.advice = property.advice;
        }
        result.seconds = seconds_since(began);
        audit_.results.push_back(std::move(result));
    }

    const project::Project& project_;
    const project::Contract& contract_;
    const AuditOptions& options_;
    std::span<const Property> chosen_;
    std::unique_ptr<contract::Monitor> monitor_;
    std::optional<Survey> survey_;
    /// The same, with one turn of each loop unrolled.
    std::optional<Survey> brief_;
    Audit audit_;
    bool was_late_ = false;
    std::optional<size_t> excuses_before_doubt_;
    std::optional<size_t> results_before_doubt_;
};

}  // namespace

std::vector<const project::Contract*> contracts_to_audit(const project::Project& project,
                                                         const AuditOptions& options) {
    const auto is_deployable = [](const project::Contract* contract) {
        return contract->kind == project::Contract::Kind::contract;
    };
    std::set<const project::Contract*> chosen;
    for (const std::string& name : options.contracts) {
        const auto found = named(project, name, "");
        if (std::ranges::none_of(found, is_deployable)) {
            throw InputError("`" + name + "` cannot be deployed, so it has no properties");
        }
        chosen.insert_range(found);
    }
    std::vector<const project::Contract*> contracts;
    for (const project::Contract& contract : project.contracts) {
        const project::Source& source = project.sources[contract.definition.source];
        const bool is_own =
            source.role == project::Source::Role::source && !source.path.ends_with(".s.sol");
        if (is_deployable(&contract) && (chosen.empty() ? is_own : chosen.contains(&contract))) {
            contracts.push_back(&contract);
        }
    }
    return contracts;
}

Audit audit_deployed(const project::Project& project, const contract::Home& home,
                     const AuditOptions& options) {
    const std::vector<Property> chosen = properties::without_source(selected(options.properties));
    Auditor auditor(project, project.contracts.front(), options, chosen);
    auditor.home = &home;
    return auditor.run();
}

Audit audit(const project::Project& project, const AuditOptions& options,
            const OnAudited& on_audited) {
    return audit(nullptr, project, options, on_audited);
}

Audit audit(ProofCache* cache, const project::Project& project, const AuditOptions& options,
            const OnAudited& on_audited) {
    const std::vector<Property> chosen = selected(options.properties);
    if (options.policy != nullptr) check_roles(project, *options.policy);
    const std::vector<const project::Contract*> contracts = contracts_to_audit(project, options);
    std::vector<Audit> parts(contracts.size());
    const Excerpts excerpts(project);
    std::mutex mutex;
    for_each_in_parallel<std::monostate>(contracts.size(), options.jobs, [&](auto, size_t index) {
        const project::Contract& contract = *contracts[index];
        const project::Project excerpt = excerpts.around(contract);
        const AuditMemory memory(cache, options, excerpts, contract,
                                 project.sources[contract.definition.source].path);
        Auditor auditor(excerpt, copy_in(excerpt, contract), options, chosen);
        auditor.memory = &memory;
        parts[index] = auditor.run();
        const std::scoped_lock lock(mutex);
        if (on_audited) on_audited(parts[index]);
    });
    Audit whole;
    for (Audit& part : parts) {
        whole.results.append_range(part.results | std::views::as_rvalue);
        whole.inapplicable.append_range(part.inapplicable);
    }
    return whole;
}

}  // namespace assay::check
