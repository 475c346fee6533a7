// The limits that a contract sets on the answers of price feeds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/audit/quotes.hpp"
#include "check/audit/variables.hpp"

namespace assay::check::properties {

struct Limit {
    enum class Kind : uint8_t { age, least, greatest };

    Kind kind = Kind::age;
    Variable variable;
    /// What it is compared with, as a formula in `Survey::value` for the answer.
    std::optional<Term> scaled{};
};

class Limits {
public:
    explicit Limits(Survey& survey);

    [[nodiscard]] bool has(Limit::Kind kind) const {
        return std::ranges::contains(limits_, kind, &Limit::kind);
    }
    [[nodiscard]] bool is_in(Term term) const;
    [[nodiscard]] std::vector<NamedValue> bindings() const;
    /// Where it is not clear which limit is meant, all must be kept, or for a lenient claim, one.
    Term keeps(Scene& scene, const Quote& quote, Limit::Kind kind, bool is_lenient) const;

private:
    [[nodiscard]] bool uses(Term term, const Variable& variable) const;
    void learn_age(Term comparison, Term updated_at);
    void learn_bound(Term comparison, Term answer);
    void add_opposites();
    void drop_unrelated();
    std::vector<std::pair<const Limit*, Term>> limits_for(Scene& scene, const Quote& quote,
                                                          Limit::Kind kind) const;
    Term price_for(Scene& scene, const Quote& quote, const Limit& limit, Term bound) const;

    Survey& survey_;
    term::Store& store_;
    std::vector<Limit> limits_;
    /// What is allowed on top of the age.
    const Variable* grace_ = nullptr;
    /// The names of the limits that the code compares with an answer, and of the feeds.
    std::set<std::string> compared_;
    std::set<std::string> feeds_;
};

}  // namespace assay::check::properties
