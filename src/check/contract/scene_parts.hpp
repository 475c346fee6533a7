// What a Scene keeps.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "check/contract/tables.hpp"

namespace assay::check::contract {

/// What one path shows. It never forks, and never ends the path.
class PathReasoner final : public symbolic::Reasoner {
public:
    PathReasoner(Subject& subject, const symbolic::Path& path)
        : Reasoner(subject.store), subject_(subject), path_(path) {}

    Term recall(Term condition) override { return path_.recall(store, condition); }
    bool implies(Term condition) override;

private:
    Subject& subject_;
    const symbolic::Path& path_;
    std::unordered_map<Term, bool> answers_;
};

/// A `forall` stands in a formula as a flag, which only its instances tie to its body.
struct Quantifier {
    std::string name;
    unsigned bits = 0;
    std::function<Term(Term)> body;
    /// Where the body is false, if it is so anywhere. It also shows where the body has its
    /// variable.
    std::optional<Term> witness{};
    std::unordered_map<Term, Term> instances{};

    Term at(Term value);
};

struct Scene::Parts {
    Parts(Subject& subject, const Run& run)
        : path(subject, run.path), integers(path), tables(subject, path, integers) {}

    PathReasoner path;
    Arithmetic integers;
    Tables tables;
    /// By their flags.
    std::map<Term, Quantifier> quantifiers;
    std::vector<Term> suggestions;
};

}  // namespace assay::check::contract
