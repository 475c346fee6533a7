#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "check/audit/audit.hpp"
#include "check/cache/key.hpp"
#include "check/cache/proof_cache.hpp"
#include "check/excerpts.hpp"

namespace assay::check {

/// As the other `audit`, but it finds proofs in the cache and keeps them there. That may be null.
Audit audit(ProofCache* cache, const project::Project& project, const AuditOptions& options,
            const OnAudited& on_audited);

/// What the proof cache holds of one contract's built-in properties.
class AuditMemory {
public:
    AuditMemory(ProofCache* cache, const AuditOptions& options, const Excerpts& excerpts,
                const project::Contract& contract, std::string file);

    /// Says whether it had the property, and has added it to the audit.
    bool recall(std::string_view property, Audit& audit) const;
    /// Keeps what is proved anew, and which properties do not apply; of each, only the first few,
    /// since more time might have shown the others more roles.
    void keep(const Audit& audit, size_t firm_results, size_t firm_excuses) const;

private:
    ProofCache* cache_;
    std::string contract_;
    std::string file_;
    std::optional<Key> key_;
};

}  // namespace assay::check
