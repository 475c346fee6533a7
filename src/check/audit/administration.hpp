// Who may change the holders of a privilege.
#pragma once

#include "check/audit/privileges.hpp"
#include "check/audit/property.hpp"

namespace assay::check::properties {

/// Code does not say who a privilege's administrator is meant to be, nor what is owed to whom. The
/// strict reading allows only what is plainly meant, and the lenient one all that may be.
enum class Leniency : uint8_t { strict, lenient };

class Administration {
public:
    explicit Administration(Survey& survey);

    /// Adds a check for each privilege whose holders the run may change.
    void judge(Scene& scene, Statement& statement, Leniency leniency) const;
    /// That entries which a counter has yet to reach have no holder.
    [[nodiscard]] std::vector<Claim> hints() const;

private:
    [[nodiscard]] bool is_nominee(const Privilege& nominee, const Privilege& of) const;
    [[nodiscard]] bool administers(const Privilege& ruler, const Privilege& ruled) const;
    [[nodiscard]] Term may_change(Scene& scene, const Privilege& ruled, Leniency leniency) const;
    void judge_roles(Scene& scene, Statement& statement, Leniency leniency) const;

    Survey& survey_;
    const std::vector<Privilege>& privileges_;
    /// Each is a ruler, and a privilege that it administers or is the nominee for.
    std::set<std::pair<const Privilege*, const Privilege*>> rights_;
    /// Where it has `hasRole`, all roles are judged at once.
    std::optional<Variable> has_role_;
    std::optional<Variable> role_admin_;
    Term any_role_;
};

}  // namespace assay::check::properties
