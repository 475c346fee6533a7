// The variables and functions of one store.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "symbolic/reasoner.hpp"
#include "term/model.hpp"

namespace assay::symbolic {

/// One name always gives one symbol, so a step that runs again builds the same terms.
///
/// A real function, such as Keccak, is one whose `usual` values are its true ones. The solver sees
/// it as uninterpreted, bar the points that have been computed, so a model may get it wrong.
class Symbols {
public:
    enum class Nature : uint8_t { arbitrary, real, real_and_injective };

    explicit Symbols(term::Store& store) : store_(&store) {}
    /// For a copy of the store of `other`.
    Symbols(Symbols other, term::Store& store) : Symbols(std::move(other)) { store_ = &store; }

    Term variable(const std::string& name, const Word& max);
    term::Function function(term::FunctionInfo info, Nature nature);

    /// Computes a real function of constants.
    Term call(term::Function function, std::span<const Term> arguments);
    /// The true value of a real function, to which the solver is held from now on.
    Word compute(term::Function function, std::vector<Word> arguments);
    [[nodiscard]] bool is_real(term::Function function) const { return real_.contains(function); }

    [[nodiscard]] std::vector<Word> arguments_in(const term::Model& model, Term application) const;
    /// That an application's arguments have these values.
    Term has_arguments(Term application, std::span<const Word> values);

    /// Appends the true statements about real functions that `model` breaks.
    void refine(const term::Model& model, std::span<const Term> applications,
                std::vector<Term>& lemmas);

private:
    void refine_injective(const term::Model& model, Term application,
                          std::span<const Term> applications, std::vector<Term>& lemmas);

    term::Store* store_;
    std::map<std::pair<std::string, Word>, Term> variables_;
    std::map<std::string, term::Function> functions_;
    std::map<term::Function, Nature> real_;
    std::map<term::Model::Point, Word> computed_;
};

}  // namespace assay::symbolic
