#include "term/model.hpp"

#include <absl/container/flat_hash_map.h>

#include <array>
#include <list>

namespace assay::term {

/// Every path keeps a model, and few are asked again. So a model and all copies of it share one
/// allowance, and the values of those that were asked longest ago give way.
struct Model::Memo {
    struct Family {
        std::list<Memo*> by_age;
        size_t values = 0;
    };

    explicit Memo(std::shared_ptr<Family> kin) : family(std::move(kin)) {}
    Memo(const Memo&) = delete;
    Memo& operator=(const Memo&) = delete;
    ~Memo() { forget(); }

    void forget() {
        // An evaluation that has thrown leaves values that are not counted.
        values = decltype(values)();
        if (counted == 0) return;
        family->values -= std::exchange(counted, 0);
        family->by_age.erase(place);
    }

    /// To be called when there are new values.
    void make_room() {
        constexpr size_t most_values = 250'000;
        std::list<Memo*>& by_age = family->by_age;
        if (counted == 0) place = by_age.insert(by_age.end(), this);
        by_age.splice(by_age.end(), by_age, place);
        family->values += values.size() - std::exchange(counted, values.size());
        while (family->values > most_values && by_age.front() != this) by_age.front()->forget();
    }

    std::shared_ptr<Family> family;
    absl::flat_hash_map<uint32_t, Word> values;
    size_t counted = 0;
    std::list<Memo*>::iterator place;
};

Model::Model(const Store& store)
    : store_(&store), memo_(std::make_unique<Memo>(std::make_shared<Memo::Family>())) {}
Model::Model(const Model& other)
    : store_(other.store_),
      variables_(other.variables_),
      points_(other.points_),
      memo_(std::make_unique<Memo>(other.memo_->family)) {}
Model::Model(Model&& other) noexcept = default;
Model& Model::operator=(Model&& other) noexcept = default;
Model::~Model() = default;

Model& Model::operator=(const Model& other) {
    if (this != &other) *this = Model(other);
    return *this;
}

void Model::set(Term variable, const Word& value) {
    assert(store_->op(variable) == Op::Variable);
    variables_[variable] = store_->facts(variable).confine(value);
    memo_->forget();
}

void Model::set(Function function, std::span<const Word> arguments, const Word& value) {
    const FunctionInfo& info = store_->info(function);
    const Word result = Facts::between(info.min, info.max).confine(value);
    Point point{function, {arguments.begin(), arguments.end()}};
    if (result == usual_value(function, arguments)) {
        points_.erase(point);
    } else {
        points_[std::move(point)] = result;
    }
    memo_->forget();
}

void Model::set_application(Term application, const Word& value) {
    if (evaluate(application) == value) return;
    std::vector<Word> arguments;
    for (const Term operand : store_->operands(application)) arguments.push_back(evaluate(operand));
    set(store_->function(application), arguments, value);
}

Word Model::call(Function function, std::span<const Word> arguments) const {
    if (!points_.empty()) {
        const auto found = points_.find({function, {arguments.begin(), arguments.end()}});
        if (found != points_.end()) return found->second;
    }
    return usual_value(function, arguments);
}

Word Model::usual_value(Function function, std::span<const Word> arguments) const {
    const FunctionInfo& info = store_->info(function);
    if (!info.usual) return info.min;
    return Facts::between(info.min, info.max).confine(info.usual(arguments));
}

Word Model::evaluate(Term term) const {
    if (term.is_constant()) return store_->value(term);
    auto& values = memo_->values;
    if (const auto found = values.find(term.id); found != values.end()) return found->second;

    std::vector<Term> open{term};
    while (!open.empty()) {
        const Term top = open.back();
        const size_t height = open.size();
        for (const Term operand : store_->operands(top)) {
            if (!operand.is_constant() && !values.contains(operand.id)) open.push_back(operand);
        }
        if (open.size() > height) continue;
        if (!values.contains(top.id)) values.emplace(top.id, evaluate_from_operands(top));
        open.pop_back();
    }
    memo_->make_room();
    return values.at(term.id);
}

Word Model::evaluate_from_operands(Term term) const {
    const Op op = store_->op(term);
    if (op == Op::Variable) {
        const auto found = variables_.find(term);
        return found != variables_.end() ? found->second : store_->facts(term).min;
    }
    const auto known = [&](Term operand) {
        return operand.is_constant() ? store_->value(operand) : memo_->values.at(operand.id);
    };
    const std::span<const Term> operands = store_->operands(term);
    if (op == Op::Apply) {
        std::vector<Word> arguments;
        arguments.reserve(operands.size());
        for (const Term operand : operands) arguments.push_back(known(operand));
        return call(store_->function(term), arguments);
    }
    std::array<Word, 3> values;
    for (size_t i = 0; i < operands.size(); ++i) values[i] = known(operands[i]);
    return compute(op, values[0], values[1], values[2]);
}

}  // namespace assay::term
