#include "check/clauses/job.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "check/clauses/asserts.hpp"
#include "check/clauses/explain.hpp"
#include "check/clauses/inner/carry.hpp"
#include "check/clauses/inner/doors.hpp"
#include "check/clauses/inner/inner.hpp"
#include "check/clauses/validity.hpp"

namespace assay::check::clauses {
namespace {

using contract::Claim;
using contract::Door;
using contract::Finding;
using std::views::zip;

/// A brief try at unrolling loops so far.
struct Retry {
    unsigned turns = 0;
    double seconds = 0;
};
/// The second lets a loop over the bits of a word end.
constexpr std::array<Retry, 2> retries{{{64, 4}, {257, 2}}};

bool is_open(const Finding& finding) {
    return finding.result.verdict == Verdict::unknown || finding.result.verdict == Verdict::bounded;
}

bool fails_from_assumed_state(const Finding& finding) {
    const auto& found = finding.result.counterexample;
    return found && found->start == Counterexample::Start::assumed_state;
}

/// A further session has the time that earlier ones have left, but enough to be of use.
Effort effort_after(Effort effort, std::span<const Finding> findings) {
    double spent = 0;
    for (const Finding& finding : findings | std::views::filter(is_open))
        spent = std::max(spent, finding.result.seconds);
    effort.timeout_seconds = std::max(effort.timeout_seconds - spent, effort.timeout_seconds / 4);
    return effort;
}

/// Whether two claims are one, of two builds.
bool is_same(const Stated& a, const Stated& b) {
    return a.source.file == b.source.file && a.range.offset == b.range.offset && a.name == b.name &&
           a.claim.text == b.claim.text;
}

}  // namespace

Brief::Brief(const project::Project& project, const ProveOptions& chosen,
             std::span<const project::SourceRange> ranges)
    : options(chosen), selection(project, chosen.filter), must_not_panic(ranges) {
    if (options.lean_folder) lane.emplace(*options.lean_folder, options.effort.stop);
}

std::expected<const Brief::Build*, std::string> Brief::unoptimised() {
    std::call_once(once_, [&] {
        try {
            if (!options.load_unoptimised) throw InputError("this command makes none");
            unoptimised_.project = options.load_unoptimised();
            unoptimised_.clauses = lang::find_clauses(unoptimised_.project);
        } catch (const std::runtime_error& error) {
            const std::string_view text = error.what();
            obstacle_ =
                "there is no unoptimised build: " + std::string(text.substr(0, text.find("-->")));
            std::ranges::replace(obstacle_, '\n', ' ');
        }
    });
    if (!obstacle_.empty()) return std::unexpected(obstacle_);
    return &unoptimised_;
}

Job::Job(Brief& brief, const project::Project& project, const lang::ContractClauses& clauses)
    : brief_(brief),
      project_(&project),
      clauses_(clauses),
      inner_(std::make_unique<inner::InnerClauses>(project, clauses)),
      claims_(outer_claims(clauses, brief.options.effort.starts_empty)) {
    claims_.append_range(inner_->claims());
    claims_.append_range(assert_claims(project, *clauses.contract, brief.must_not_panic));
    for (Stated& stated : claims_) {
        // What is not asked for may still be needed.
        if (!is_reported(stated) && stated.claim.role == Claim::Role::goal &&
            !stated.claim.invariant) {
            stated.claim.role = Claim::Role::hint;
        }
    }
    // Not by the numbers of sources, which may have changed when results come from the cache.
    std::ranges::stable_sort(claims_, {}, [&](const Stated& stated) {
        return std::tie(project.sources[stated.range.source].path, stated.range.offset);
    });
}

Job::~Job() = default;

bool Job::is_reported(const Stated& stated) const {
    return stated.claim.role == Claim::Role::goal && brief_.selection.has_name(stated.name);
}

std::vector<project::SourceRange> Job::ranges() const {
    std::vector<project::SourceRange> all;
    for (const Stated& stated : claims_) {
        if (is_reported(stated)) all.push_back(stated.range);
    }
    return all;
}

Job::Findings Job::hold_session(const Findings* earlier, const Effort& effort) {
    const ProveOptions& options = brief_.options;
    contract::Options chosen{.effort = effort,
                             .explains = options.explains,
                             .lane = brief_.lane ? &*brief_.lane : nullptr};
    for (const lang::FunctionClauses& group : clauses_.functions)
        chosen.unrolled_views.insert(group.function);
    inner_->equip(chosen, earlier == nullptr);
    std::vector<Claim> claims;
    claims.reserve(claims_.size());
    const auto is_left_out = [&](size_t index) {
        const Claim& claim = claims_[index].claim;
        if (claims_[index].is_erased) return true;
        if (earlier == nullptr || claim.role == Claim::Role::assumption) return false;
        const Verdict verdict = (*earlier)[index].result.verdict;
        return claim.invariant ? verdict == Verdict::refuted
                               : !is_open((*earlier)[index]) || claim.role == Claim::Role::hint;
    };
    for (size_t index = 0; index < claims_.size(); ++index) {
        claims.push_back(is_left_out(index) ? Claim{.role = Claim::Role::hint}
                                            : claims_[index].claim);
    }
    std::string reason;
    try {
        contract::Session session(*project_, *clauses_.contract, std::move(chosen));
        Findings findings = session.decide(std::move(claims));
        for (size_t index = 0; index < claims_.size(); ++index) {
            if (is_left_out(index)) findings[index] = {};
            Result& result = findings[index].result;
            const std::string& obstacle = *claims_[index].obstacle;
            if (result.verdict == Verdict::unknown && !obstacle.empty()) result.reason = obstacle;
        }
        if (options.explains) explain(session, claims_, findings);
        return findings;
    } catch (const std::bad_alloc&) {
        reason = "out of memory";
    } catch (const std::exception& error) {
        reason = std::string("internal error: ") + error.what();
    } catch (const symbolic::Stop& stop) {
        reason = stop.reason;
    } catch (const symbolic::OutOfTime&) {
        reason = "timed out";
    }
    return {claims_.size(), Finding{.result = {.reason = reason}}};
}

/// Claims lean on one another, so if Lean refuses a proof that one took on credit, none stands.
Job::Findings Job::hold_honoured_session(const Findings* earlier, const Effort& effort) {
    const auto is_refused = [&](const Finding& finding) {
        return brief_.lane && finding.theorems && !brief_.lane->honours(*finding.theorems);
    };
    while (true) {
        Findings findings = hold_session(earlier, effort);
        if (std::ranges::count_if(findings, is_refused) == 0) return findings;
    }
}

/// At first a loop is given up after a few turns, though it may end, or go wrong, soon after.
void Job::unroll_further(Findings& findings) {
    if (brief_.options.effort.loop_turns) return;
    for (const Retry& retry : retries) {
        const auto is_cut_short = [&](const Finding& finding) {
            return finding.result.verdict == Verdict::bounded &&
                   std::ranges::any_of(finding.result.bounds, [&](const Bound& bound) {
                       return bound.flag == "--loop" && bound.limit < retry.turns;
                   });
        };
        const auto is_wanted = [&](const auto& pair) {
            return is_reported(std::get<0>(pair)) && is_cut_short(std::get<1>(pair));
        };
        if (std::ranges::none_of(zip(claims_, findings), is_wanted)) continue;
        Effort effort = effort_after(brief_.options.effort, findings);
        effort.loop_turns = retry.turns;
        effort.timeout_seconds = std::min(effort.timeout_seconds, retry.seconds);
        const auto began = Clock::now();
        Findings further = hold_honoured_session(&findings, effort);
        for (const auto& [finding, other] : zip(findings, further)) {
            other.result.seconds = finding.result.seconds += other.result.seconds;
            if (is_cut_short(finding) && !is_open(other) && !fails_from_assumed_state(other))
                finding = std::move(other);
        }
        // The next has four times the turns.
        if (seconds_since(began) > retry.seconds / 4) return;
    }
}

Job::Findings Job::decide_on_own_build() {
    const Effort& effort = brief_.options.effort;
    Findings findings = hold_honoured_session(nullptr, effort);
    // Few clauses need these, so they wait until one fails from a state that nothing has reached.
    if (std::ranges::any_of(findings, fails_from_assumed_state)) {
        claims_.append_range(validity_claims(*project_, *clauses_.contract));
        if (claims_.size() > findings.size()) findings = hold_honoured_session(nullptr, effort);
    }
    unroll_further(findings);
    const auto may_need_unrolling = [&](const auto& pair) {
        const auto& [stated, finding] = pair;
        return is_reported(stated) && !stated.is_erased &&
               finding.result.verdict == Verdict::unknown &&
               (!finding.theorems || finding.theorems->open.empty());
    };
    if (!inner_->has_loops() || std::ranges::none_of(zip(claims_, findings), may_need_unrolling))
        return findings;
    // An invariant that is too weak stands in the way of a loop that is short enough to unroll.
    Findings unrolled = hold_honoured_session(&findings, effort_after(effort, findings));
    for (const auto& [finding, other] : zip(findings, unrolled)) {
        other.result.seconds = finding.result.seconds += other.result.seconds;
        if (is_open(finding) && !is_open(other)) finding = std::move(other);
    }
    return findings;
}

/// Where the two builds must agree, for a proof on this one to say something of the other.
std::vector<Door> Job::doors_behind(size_t claim, const Findings& findings) const {
    std::vector<Door> doors = inner::all_doors(*clauses_.contract);
    std::vector<size_t> needed{claim};
    for (size_t next = 0; next < needed.size(); ++next) {
        const Claim& used = claims_[needed[next]].claim;
        // An invariant is kept by every door, and so is a guess, which has no claim here.
        if (used.invariant || !used.concerns) return doors;
        for (const std::string& text : findings[needed[next]].uses) {
            if (text == contract::inferred_invariants) return doors;
            for (size_t other = 0; other < claims_.size(); ++other) {
                const Claim& candidate = claims_[other].claim;
                if (candidate.text == text && candidate.role != Claim::Role::assumption &&
                    !std::ranges::contains(needed, other)) {
                    needed.push_back(other);
                }
            }
        }
    }
    std::erase_if(doors, [&](const Door& door) { return !claims_[claim].claim.concerns(door); });
    return doors;
}

void Job::decide_on_unoptimised_build(Findings& findings) {
    // A counterexample counts only if it keeps to every assumption.
    const bool lacks_assumption = std::ranges::any_of(claims_, [](const Stated& stated) {
        return stated.is_erased && stated.claim.role == Claim::Role::assumption;
    });
    for (Finding& finding : findings) {
        if (!lacks_assumption || finding.result.verdict != Verdict::refuted) continue;
        finding.result = {.reason = "the optimiser has erased the place of an `assume`"};
    }
    const auto is_wanted = [&](const auto& pair) {
        return is_reported(std::get<0>(pair)) && is_open(std::get<1>(pair));
    };
    if (inner::is_plain(clauses_.contract->compiler) ||
        std::ranges::none_of(claims_, &Stated::is_erased) ||
        std::ranges::none_of(zip(claims_, findings), is_wanted)) {
        return;
    }
    const auto build = brief_.unoptimised();
    if (!build) {
        for (const auto& [stated, finding] : zip(claims_, findings)) {
            if (stated.is_erased) finding.result.reason += ", and " + build.error();
        }
        return;
    }
    const auto& [project, all] = **build;
    const auto twin = std::ranges::find(all.contracts, clauses_.contract->id,
                                        [](const auto& each) { return each.contract->id; });
    if (twin == all.contracts.end()) return;
    Job plain(brief_, project, *twin);
    Findings found = plain.decide_on_own_build();
    inner::Bridge bridge(equiv::side_of(*project_, *clauses_.contract),
                         equiv::side_of(project, *twin->contract), brief_.options.effort);
    std::vector<bool> is_taken(found.size());
    for (const auto& pair : zip(claims_, findings)) {
        const auto& [stated, finding] = pair;
        size_t index = 0;
        while (index < found.size() && (is_taken[index] || !is_same(stated, plain.claims_[index])))
            ++index;
        if (index == found.size()) continue;
        is_taken[index] = true;
        if (!is_wanted(pair)) continue;
        Finding carried = found[index];
        carried.result = bridge.carry(carried.result, plain.doors_behind(index, found));
        // What a run of the shipped code could show is refuted only by one.
        const bool is_better = carried.result.verdict > finding.result.verdict;
        if (stated.is_erased || lacks_assumption || is_better) finding = std::move(carried);
    }
}

std::vector<Result> Job::decide(const project::Project& excerpt) {
    project_ = &excerpt;
    Findings findings = decide_on_own_build();
    if (!brief_.options.effort.stop.stop_requested()) decide_on_unoptimised_build(findings);
    const project::Contract& contract = *clauses_.contract;
    std::vector<std::pair<Result*, const lean::Theorems*>> for_lane;
    const lean::Theorems none;
    for (const auto& [stated, finding] : zip(claims_, findings)) {
        if (!is_reported(stated)) continue;
        Result& result = finding.result;
        result.kind = ClaimKind::clause;
        result.contract = contract.name;
        result.contract_file = project_->sources[contract.definition.source].path;
        result.name = stated.name;
        result.source = stated.source;
        result.claim = stated.claim.text;
        for_lane.emplace_back(&result, finding.theorems ? finding.theorems.get() : &none);
    }
    if (brief_.lane && !brief_.options.effort.stop.stop_requested()) brief_.lane->report(for_lane);
    std::vector<Result> results;
    results.reserve(for_lane.size());
    for (Result* result : for_lane | std::views::keys) results.push_back(std::move(*result));
    return results;
}

}  // namespace assay::check::clauses
