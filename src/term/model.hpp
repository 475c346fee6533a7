// Models, and the value of a term under one.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "term/store.hpp"

namespace assay::term {

/// A value for every variable and function of a store, those made later included: a variable that
/// was not set has its least value, and a function its usual one. Values that are set are confined
/// to the declared bounds, so a term's facts hold under every model.
class Model {
public:
    using Point = std::pair<Function, std::vector<Word>>;

    explicit Model(const Store& store);
    Model(const Model& other);
    Model(Model&& other) noexcept;
    Model& operator=(const Model& other);
    Model& operator=(Model&& other) noexcept;
    ~Model();

    void set(Term variable, const Word& value);
    void set(Function function, std::span<const Word> arguments, const Word& value);
    /// Sets the function at the present values of the application's arguments.
    void set_application(Term application, const Word& value);

    /// Remembers the values of subterms until the next `set`, so asking again is cheap.
    [[nodiscard]] Word evaluate(Term term) const;
    [[nodiscard]] bool holds(Term condition) const { return evaluate(condition) != Word{}; }
    [[nodiscard]] bool satisfies(std::span<const Term> conditions) const {
        return std::ranges::all_of(conditions, [&](Term condition) { return holds(condition); });
    }
    [[nodiscard]] Word call(Function function, std::span<const Word> arguments) const;

    /// The points at which a function departs from its usual value.
    [[nodiscard]] const std::map<Point, Word>& points() const { return points_; }

private:
    struct Memo;

    [[nodiscard]] Word usual_value(Function function, std::span<const Word> arguments) const;
    [[nodiscard]] Word evaluate_from_operands(Term term) const;

    const Store* store_;
    std::map<Term, Word> variables_;
    std::map<Point, Word> points_;
    mutable std::unique_ptr<Memo> memo_;
};

}  // namespace assay::term
