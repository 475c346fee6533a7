#include "check/cache/audit_memory.hpp"

#include <ranges>

namespace assay::check {

AuditMemory::AuditMemory(ProofCache* cache, const AuditOptions& options, const Excerpts& excerpts,
                         const project::Contract& contract, std::string file)
    : cache_(cache), contract_(contract.name), file_(std::move(file)) {
    // Each is named, so that a new option does not compile until it has been thought about.
    const auto& [contracts, properties, policy, effort, jobs] = options;
    if (cache == nullptr) return;
    project::Bindings bindings;
    if (policy != nullptr) bindings = policy->bindings_of(contract);
    // One property may change how the contract is explored for all.
    key_ = Key("property", effort).with(excerpts.fingerprint(contract), properties, bindings);
}

bool AuditMemory::recall(std::string_view property, Audit& audit) const {
    auto entry = key_ ? cache_->find(key_->with(property)) : std::nullopt;
    if (!entry) return false;
    if (entry->results.empty())
        audit.inapplicable.push_back({contract_, file_, std::string(property), entry->excuse});
    audit.results.append_range(entry->results);
    return true;
}

void AuditMemory::keep(const Audit& audit, size_t firm_results, size_t firm_excuses) const {
    if (!key_) return;
    for (const Result& result : audit.results | std::views::take(firm_results)) {
        if (!is_cached(result)) cache_->keep(key_->with(result.name), {{result}});
    }
    for (const Inapplicable& entry : audit.inapplicable | std::views::take(firm_excuses))
        cache_->keep(key_->with(entry.property), {.excuse = entry.reason});
}

}  // namespace assay::check
