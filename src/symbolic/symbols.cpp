#include "symbolic/symbols.hpp"

#include <algorithm>

namespace assay::symbolic {

Term Symbols::variable(const std::string& name, const Word& max) {
    const auto [entry, is_new] = variables_.try_emplace({name, max});
    if (is_new) entry->second = store_->variable_between(name, 0, max);
    return entry->second;
}

term::Function Symbols::function(term::FunctionInfo info, Nature nature) {
    const auto [entry, is_new] = functions_.try_emplace(info.name + " " + to_hex(info.max));
    if (is_new) {
        entry->second = store_->declare(std::move(info));
        if (nature != Nature::arbitrary) real_.emplace(entry->second, nature);
    }
    return entry->second;
}

Term Symbols::call(term::Function function, std::span<const Term> arguments) {
    if (!std::ranges::all_of(arguments, &Term::is_constant)) {
        return store_->apply(function, arguments);
    }
    std::vector<Word> values;
    for (const Term argument : arguments) values.push_back(store_->value(argument));
    return store_->constant(compute(function, std::move(values)));
}

Word Symbols::compute(term::Function function, std::vector<Word> arguments) {
    const auto [entry, is_new] = computed_.try_emplace({function, std::move(arguments)});
    if (is_new) entry->second = store_->info(function).usual(entry->first.second);
    return entry->second;
}

std::vector<Word> Symbols::arguments_in(const term::Model& model, Term application) const {
    std::vector<Word> values;
    for (const Term argument : store_->operands(application)) {
        values.push_back(model.evaluate(argument));
    }
    return values;
}

Term Symbols::has_arguments(Term application, std::span<const Word> values) {
    Term all = term::one;
    for (size_t i = 0; i < values.size(); ++i) {
        const Term value = store_->constant(values[i]);
        all = store_->both(all, store_->eq(store_->operand(application, i), value));
    }
    return all;
}

void Symbols::refine(const term::Model& model, std::span<const Term> applications,
                     std::vector<Term>& lemmas) {
    for (const Term application : applications) {
        const auto nature = real_.find(store_->function(application));
        if (nature == real_.end()) continue;
        const auto point = computed_.find({nature->first, arguments_in(model, application)});
        if (point != computed_.end() && point->second != model.evaluate(application)) {
            const Term is_true = store_->eq(application, store_->constant(point->second));
            lemmas.push_back(
                store_->implies(has_arguments(application, point->first.second), is_true));
        }
        if (nature->second == Nature::real_and_injective) {
            refine_injective(model, application, applications, lemmas);
        }
    }
}

/// Zero stands for "undefined", which many arguments may give.
void Symbols::refine_injective(const term::Model& model, Term application,
                               std::span<const Term> applications, std::vector<Term>& lemmas) {
    const term::Function function = store_->function(application);
    const Word value = model.evaluate(application);
    if (value.is_zero()) return;
    for (auto point = computed_.lower_bound({function, {}});
         point != computed_.end() && point->first.first == function; ++point) {
        if (point->second != value) continue;
        lemmas.push_back(store_->implies(store_->eq(application, store_->constant(value)),
                                         has_arguments(application, point->first.second)));
    }
    for (const Term other : applications) {
        if (other <= application || store_->function(other) != function) continue;
        if (model.evaluate(other) != value) continue;
        Term same = term::one;
        for (size_t i = 0; i < store_->operands(other).size(); ++i) {
            same = store_->both(
                same, store_->eq(store_->operand(application, i), store_->operand(other, i)));
        }
        const Term collide = store_->both(application, store_->eq(application, other));
        lemmas.push_back(store_->implies(collide, same));
    }
}

}  // namespace assay::symbolic
