#include "check/clauses/clauses.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <variant>

#include "base/parallel.hpp"
#include "check/clauses/asserts.hpp"
#include "check/contract/session.hpp"
#include "symbolic/cursor.hpp"

namespace assay::check::clauses {
namespace {

using contract::Claim;

/// A clause, by its source and its offset.
using Key = std::pair<uint32_t, uint32_t>;

/// All that is to be proved of one contract.
struct Job {
    const lang::ContractClauses* clauses = nullptr;
    std::vector<Stated> claims;
};

Key key_of(const project::SourceRange& range) { return {range.source, range.offset}; }

Result blank_result(const project::Project& project, const project::Contract& contract,
                    const Stated& stated, Result result = {}) {
    result.kind = ClaimKind::clause;
    result.contract = contract.name;
    result.contract_file = project.sources[contract.definition.source].path;
    result.name = stated.name;
    result.source = stated.source;
    result.claim = stated.claim.text;
    if (result.verdict == Verdict::unknown && !stated.obstacle->empty())
        result.reason = *stated.obstacle;
    return result;
}

/// A clause that is inherited must hold wherever it applies.
void merge(Result& into, Result other) {
    const double seconds = into.seconds + other.seconds;
    if (other.verdict < into.verdict) std::swap(into, other);
    into.seconds = seconds;
    if (into.verdict < Verdict::bounded) return;
    const auto add = [](std::vector<std::string>& list, const std::vector<std::string>& more) {
        for (const std::string& item : more) {
            if (!std::ranges::contains(list, item)) list.push_back(item);
        }
    };
    add(into.assumptions, other.assumptions);
    add(into.vouchers, other.vouchers);
    for (const Bound& bound : other.bounds) {
        if (!std::ranges::contains(into.bounds, bound.what, &Bound::what))
            into.bounds.push_back(bound);
    }
}

std::vector<contract::Finding> decide(const project::Project& project, const Job& job,
                                      const ProveOptions& options) {
    contract::Options chosen{.effort = options.effort, .explains = options.explains};
    for (const lang::FunctionClauses& group : job.clauses->functions)
        chosen.unrolled_views.insert(group.function);
    std::vector<Claim> claims;
    for (const Stated& stated : job.claims) claims.push_back(stated.claim);
    std::string reason;
    try {
        return contract::Session(project, *job.clauses->contract, std::move(chosen))
            .decide(std::move(claims));
    } catch (const std::bad_alloc&) {
        reason = "out of memory";
    } catch (const std::exception& error) {
        reason = std::string("internal error: ") + error.what();
    } catch (const symbolic::Stop& stop) {
        reason = stop.reason;
    } catch (const symbolic::OutOfTime&) {
        reason = "timed out";
    }
    return std::vector(job.claims.size(), contract::Finding{.result = {.reason = reason}});
}

/// Gathers the results of each clause, and passes one on once it has them all.
class Tally {
public:
    explicit Tally(const OnResult& on_result) : on_result_(on_result) {}

    void expect(const project::SourceRange& range) { ++entries_[key_of(range)].awaited; }

    void add(const project::SourceRange& range, Result result) {
        Entry& entry = entries_.at(key_of(range));
        if (entry.result) {
            merge(*entry.result, std::move(result));
        } else {
            entry.result = std::move(result);
        }
        if (--entry.awaited == 0) on_result_(*entry.result);
    }

    std::vector<Result> results() && {
        std::vector<Result> all;
        for (auto& [key, entry] : entries_) all.push_back(*std::move(entry.result));
        return all;
    }

private:
    struct Entry {
        size_t awaited = 0;
        std::optional<Result> result;
    };

    const OnResult& on_result_;
    std::map<Key, Entry> entries_;
};

}  // namespace

std::vector<Result> prove_clauses(const project::Project& project,
                                  const lang::ProjectClauses& clauses, const ProveOptions& options,
                                  const OnResult& on_result,
                                  std::span<const project::SourceRange> must_not_panic) {
    const project::TestSelection selection(project, options.filter);
    const auto is_reported = [&](const Stated& stated) {
        return stated.claim.role == Claim::Role::goal && selection.has_name(stated.name);
    };
    Tally tally(on_result);
    std::vector<Job> jobs;
    for (const lang::ContractClauses& each : clauses.contracts) {
        if (!selection.has(*each.contract)) continue;
        Job job{&each, outer_claims(each, options.effort.starts_empty)};
        job.claims.append_range(assert_claims(project, *each.contract, must_not_panic));
        for (Stated& stated : job.claims) {
            // What is not asked for may still be needed.
            if (is_reported(stated)) {
                tally.expect(stated.range);
            } else if (stated.claim.role == Claim::Role::goal && !stated.claim.invariant) {
                stated.claim.role = Claim::Role::hint;
            }
        }
        std::ranges::stable_sort(job.claims, {},
                                 [](const Stated& stated) { return key_of(stated.range); });
        if (std::ranges::any_of(job.claims, is_reported)) jobs.push_back(std::move(job));
    }
    std::mutex mutex;
    for_each_in_parallel<std::monostate>(jobs.size(), options.jobs, [&](auto, size_t index) {
        const Job& job = jobs[index];
        std::vector<contract::Finding> findings = decide(project, job, options);
        const std::scoped_lock lock(mutex);
        for (size_t i = 0; i < findings.size(); ++i) {
            const Stated& stated = job.claims[i];
            if (!is_reported(stated)) continue;
            tally.add(stated.range, blank_result(project, *job.clauses->contract, stated,
                                                 std::move(findings[i].result)));
        }
    });
    for (const lang::UnusedClause& unused : clauses.unused) {
        const std::string name = unused.function.empty() ? "invariant" : unused.function;
        if (unused.clause.tag == lang::Tag::assume ||
            !selection.has_contract_named(unused.contract) || !selection.has_name(name)) {
            continue;
        }
        const Stated stated = stated_for(unused.clause, name);
        tally.expect(stated.range);
        tally.add(stated.range, {.kind = ClaimKind::clause,
                                 .contract = unused.contract,
                                 .name = name,
                                 .source = stated.source,
                                 .reason = unused.reason,
                                 .contract_file = stated.source.file,
                                 .claim = stated.claim.text});
    }
    return std::move(tally).results();
}

}  // namespace assay::check::clauses
