#include "check/clauses/clauses.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <variant>

#include "base/parallel.hpp"
#include "check/cache/proof_cache.hpp"
#include "check/cache/prove_key.hpp"
#include "check/clauses/job.hpp"
#include "check/excerpts.hpp"

namespace assay::check::clauses {
namespace {

/// A clause, by its source and its offset.
using Place = std::pair<uint32_t, uint32_t>;

Place place_of(const project::SourceRange& range) { return {range.source, range.offset}; }

/// A clause that is inherited must hold wherever it applies.
void merge(Result& into, Result other) {
    const double seconds = into.seconds + other.seconds;
    if (other.verdict < into.verdict) std::swap(into, other);
    into.seconds = seconds;
    if (into.verdict < Verdict::bounded) return;
    add_grounds(into, other);
    for (const std::string& remark : other.remarks) {
        if (!std::ranges::contains(into.remarks, remark)) into.remarks.push_back(remark);
    }
}

/// Gathers the results of each clause, and passes one on once it has them all.
class Tally {
public:
    explicit Tally(const OnResult& on_result) : on_result_(on_result) {}

    void expect(const project::SourceRange& range) { ++entries_[place_of(range)].awaited; }

    void add(const project::SourceRange& range, Result result) {
        Entry& entry = entries_.at(place_of(range));
        if (entry.result) {
            merge(*entry.result, std::move(result));
        } else {
            entry.result = std::move(result);
        }
        if (--entry.awaited == 0) on_result_(*entry.result);
    }

    std::vector<Result> results() && {
        std::vector<Result> all;
        all.reserve(entries_.size());
        for (auto& [key, entry] : entries_) all.push_back(*std::move(entry.result));
        return all;
    }

private:
    struct Entry {
        size_t awaited = 0;
        std::optional<Result> result;
    };

    const OnResult& on_result_;
    std::map<Place, Entry> entries_;
};

/// A contract's clauses are proved together, and so are cached together.
std::vector<Result> recall_or_decide(Job& job, const Brief& brief, const Excerpts& excerpts) {
    const ProveOptions& options = brief.options;
    std::optional<Key> key = key_for("clauses", options);
    if (key) {
        key = key->with(excerpts.fingerprint(job.subject()), options.filter.pattern,
                        brief.must_not_panic);
        if (auto entry = options.cache->find(*key)) return std::move(entry->results);
    }
    std::vector<Result> results = job.decide(excerpts.around(job.subject()));
    if (key && !options.effort.stop.stop_requested()) options.cache->keep(*key, {results});
    return results;
}

}  // namespace

std::vector<Result> prove_clauses(const project::Project& project,
                                  const lang::ProjectClauses& clauses, const ProveOptions& options,
                                  const OnResult& on_result,
                                  std::span<const project::SourceRange> must_not_panic) {
    const project::TestSelection selection(project, options.filter);
    Brief brief(project, options, must_not_panic);
    Tally tally(on_result);
    std::deque<Job> jobs;
    for (const lang::ContractClauses& each : clauses.contracts) {
        if (!selection.has(*each.contract)) continue;
        const std::vector<project::SourceRange> ranges =
            jobs.emplace_back(brief, project, each).ranges();
        for (const project::SourceRange& range : ranges) tally.expect(range);
        if (ranges.empty()) jobs.pop_back();
    }
    const Excerpts excerpts(project);
    std::mutex mutex;
    for_each_in_parallel<std::monostate>(jobs.size(), options.jobs, [&](auto, size_t index) {
        std::vector<Result> results = recall_or_decide(jobs[index], brief, excerpts);
        const std::vector<project::SourceRange> ranges = jobs[index].ranges();
        const std::scoped_lock lock(mutex);
        for (size_t i = 0; i < results.size(); ++i) tally.add(ranges[i], std::move(results[i]));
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
