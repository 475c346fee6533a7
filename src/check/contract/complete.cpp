// Turns conditions with quantifiers and sums into plain ones that follow from them.
//
// A `forall` that the conditions may need to be false is false at a fresh witness. One that they
// may need to be true is true at those witnesses, and wherever the conditions read what it reads.
#include <algorithm>
#include <set>
#include <unordered_set>

#include "check/contract/scene_parts.hpp"
#include "term/walk.hpp"

namespace assay::check::contract {
namespace {

using symbolic::Hashes;
using term::Op;
using term::zero;

constexpr unsigned most_rounds = 3;
constexpr size_t most_instances = 600;

class Completion {
public:
    Completion(Scene& scene, std::vector<Term> conditions, const Scene::Facts& about)
        : parts_(scene.parts()),
          subject_(scene.subject),
          store_(scene.store),
          hashes_(scene.theory.hashes),
          hopeful_(scene.store),
          about_(about),
          conditions_(std::move(conditions)) {}

    std::vector<Term> run() && {
        for (const Term condition : std::vector(conditions_)) note(condition, true);
        for (unsigned round = 0; round < most_rounds; ++round) {
            gather();
            if (!instantiate()) break;
        }
        gather();
        bound_sums();
        conditions_.append_range(parts_.integers.definitions);
        return std::move(conditions_);
    }

private:
    /// Finds the flags in a term that is wanted true, or false.
    void note(Term root, bool is_wanted) {
        std::vector<std::pair<Term, bool>> open{{root, is_wanted}};
        while (!open.empty() && !parts_.quantifiers.empty()) {
            const auto [term, sense] = open.back();
            open.pop_back();
            if (term.is_constant() || !noted_.emplace(term, sense).second) continue;
            if (parts_.quantifiers.contains(term)) {
                if (sense) assumed_.push_back(term);
                if (!sense) open.emplace_back(deny(term), false);
                continue;
            }
            const Op op = store_.op(term);
            const std::span<const Term> operands = store_.operands(term);
            const bool are_flags = std::ranges::all_of(
                operands, [&](Term operand) { return store_.is_boolean(operand); });
            const bool keeps = are_flags && (op == Op::And || op == Op::Or);
            const bool flips = op == Op::Eq && operands[1] == zero && are_flags;
            for (const Term operand : operands) {
                if (!flips) open.emplace_back(operand, sense);
                if (!keeps) open.emplace_back(operand, !sense);
            }
        }
    }

    Term witness_of(Quantifier& quantifier) {
        if (!quantifier.witness)
            quantifier.witness = store_.variable(quantifier.name, quantifier.bits);
        return *quantifier.witness;
    }

    /// Gives the body at the witness.
    Term deny(Term flag) {
        Quantifier& quantifier = parts_.quantifiers.at(flag);
        const Term body = quantifier.at(witnesses_.emplace_back(witness_of(quantifier)));
        conditions_.push_back(store_.implies(body, flag));
        return body;
    }

    /// Lists the applications that are new in the conditions, and asks about each.
    void gather() {
        while (gathered_ < conditions_.size()) {
            const std::vector<Term> parts = term::subterms(
                store_,
                std::span(conditions_).subspan(std::exchange(gathered_, conditions_.size())));
            for (const Term part : parts) {
                if (store_.op(part) != Op::Apply || !seen_.insert(part).second) continue;
                applications_.push_back(part);
                if (about_) about_(part, conditions_);
                if (const auto hash = hashes_.is_hash(part) ? hashes_.derive(part) : std::nullopt)
                    inputs_.push_back(hash->input);
                for (const Term operand : std::vector(std::from_range, store_.operands(part))) {
                    unfold(operand);
                }
            }
        }
    }

    /// Lists the keys that a constant slot was hashed from.
    void unfold(Term slot) {
        while (slot.is_constant() && store_.value(slot) >= symbolic::hash_margin &&
               !hashes_.is_unexplained(store_.value(slot))) {
            const auto derived = hashes_.derive(slot);
            if (!derived || derived->input.words.empty()) return;
            slot = inputs_.emplace_back(derived->input).words.back();
        }
    }

    bool instantiate() {
        const size_t before = conditions_.size();
        // An instance may bring quantifiers of its own.
        for (size_t i = 0; i < assumed_.size(); ++i) {  // NOLINT(modernize-loop-convert)
            const Term flag = assumed_[i];
            Quantifier& quantifier = parts_.quantifiers.at(flag);
            for (const Term value : candidates_for(quantifier)) {
                if (instances_.size() >= most_instances) return false;
                const Term fitted = store_.slice(value, 0, quantifier.bits);
                if (!instances_.emplace(flag, fitted).second) continue;
                const Term body = quantifier.at(fitted);
                conditions_.push_back(store_.implies(flag, body));
                note(body, true);
            }
        }
        return conditions_.size() > before;
    }

    /// The terms of its body at the witness, and of the bodies within that.
    std::vector<Term> terms_of(Quantifier& outermost) {
        std::vector<Term> bodies{outermost.at(witness_of(outermost))};
        for (size_t i = 0; i < bodies.size(); ++i) {
            for (const Term part : term::subterms(store_, std::array{bodies[i]})) {
                const auto inner = parts_.quantifiers.find(part);
                if (inner == parts_.quantifiers.end()) continue;
                bodies.push_back(inner->second.at(witness_of(inner->second)));
            }
        }
        return term::subterms(store_, bodies);
    }

    std::vector<Term> candidates_for(Quantifier& quantifier) {
        found_ = witnesses_;
        found_.append_range(parts_.suggestions);
        variable_ = witness_of(quantifier);
        dependent_ = {variable_};
        for (const Term part : terms_of(quantifier)) {
            const std::vector<Term> operands(std::from_range, store_.operands(part));
            const auto depends = [&](Term operand) { return dependent_.contains(operand); };
            if (std::ranges::none_of(operands, depends)) continue;
            dependent_.insert(part);
            if (hashes_.is_hash(part)) {
                match_inputs(operands);
            } else if (store_.op(part) == Op::Apply && operands.size() == 1) {
                match_applications(part);
            } else if (store_.op(part) == Op::Eq && std::ranges::contains(operands, variable_)) {
                const Term other = operands[operands[0] == variable_ ? 1 : 0];
                if (!depends(other)) found_.push_back(other);
            }
        }
        return std::move(found_);
    }

    void match_inputs(std::span<const Term> words) {
        for (const Hashes::Input& input : inputs_) {
            if (input.words.size() != words.size()) continue;
            if (hashes_.same_slot(hopeful_, words.back(), input.words.back()) == zero) continue;
            for (size_t i = 0; i < words.size(); ++i) solve_for(words[i], input.words[i]);
        }
    }

    void match_applications(Term application) {
        const Term index = store_.operand(application, 0);
        const bool is_storage = subject_.leaf_of(application) != nullptr;
        for (const Term other : applications_) {
            if (store_.function(other) != store_.function(application)) continue;
            const Term actual = store_.operand(other, 0);
            if (is_storage && hashes_.same_slot(hopeful_, index, actual) == zero) continue;
            solve_for(index, actual);
        }
    }

    /// Guesses the value of the variable at which `general` is `actual`.
    void solve_for(Term general, Term actual) {
        while (general != variable_) {
            const Op op = store_.op(general);
            if (!dependent_.contains(general) || op == Op::Apply) return;
            const std::vector<Term> operands(std::from_range, store_.operands(general));
            const size_t at = dependent_.contains(operands[0]) ? 0 : 1;
            const Term other = operands.size() > 1 ? operands[1 - at] : zero;
            general = operands[at];
            if (op == Op::Add && store_.op(general) != Op::Apply) {
                actual = store_.sub(actual, other);
            } else if (op == store_.op(actual) && (op != Op::Slice || other != zero)) {
                actual = store_.operand(actual, at);
            } else if (op == Op::Mul) {
                actual = store_.div(actual, other);
            } else if (op == Op::Shl) {
                general = operands[0];
                actual = store_.shr(actual, operands[1]);
            } else if (op == Op::Concat) {
                if (at == 0) actual = store_.shr(actual, operands[2]);
            } else if (op == Op::Slice || op == Op::And || op == Op::SignExtend) {
                general = operands[0];
                if (op == Op::Slice) actual = store_.shl(actual, operands[1]);
            } else {
                return;
            }
        }
        found_.push_back(actual);
    }

    void bound_sums() {
        // Nothing is left for the path to say about the carries here.
        symbolic::Reasoner anywhere(store_);
        Arithmetic integers(anywhere);
        Tables tables(subject_, parts_.path, integers);
        for (const Term application : applications_) {
            const Leaf* leaf = subject_.leaf_of(application);
            if (leaf == nullptr || leaf->kind != Leaf::Kind::sum || leaf->limb != 0) continue;
            conditions_.push_back(tables.bound_by(application, applications_));
        }
    }

    Scene::Parts& parts_;
    Subject& subject_;
    term::Store& store_;
    Hashes& hashes_;
    Hopeful hopeful_;
    const Scene::Facts& about_;

    std::vector<Term> conditions_;
    size_t gathered_ = 0;
    std::unordered_set<Term> seen_;
    std::vector<Term> applications_;
    std::vector<Hashes::Input> inputs_;

    std::set<std::pair<Term, bool>> noted_;
    std::vector<Term> assumed_;
    std::vector<Term> witnesses_;
    /// Each is a flag and a value.
    std::set<std::pair<Term, Term>> instances_;

    // While one quantifier's candidates are looked for
    Term variable_;
    std::unordered_set<Term> dependent_;
    std::vector<Term> found_;
};

}  // namespace

Term Quantifier::at(Term value) {
    if (const auto found = instances.find(value); found != instances.end()) return found->second;
    const Term made = body(value);
    instances.emplace(value, made);
    return made;
}

std::vector<Term> Scene::complete(std::vector<Term> conditions, const Facts& about) {
    return Completion(*this, std::move(conditions), about).run();
}

}  // namespace assay::check::contract
