#include "lang/expression.hpp"

#include <ranges>

namespace assay::lang {

Expr constant(Integer value, TypeRef type) {
    Expr expression{.type = std::move(type), .value = std::move(value)};
    expression.text = expression.value.get_str();
    return expression;
}

Expr variable(Variable named, TypeRef type, Location location) {
    Expr expression{.kind = Expr::Kind::variable, .type = std::move(type), .location = location};
    expression.text = named.name;
    expression.variable = std::move(named);
    return expression;
}

std::vector<const Expr*> parts_of(const Expr& expression) {
    std::vector<const Expr*> parts;
    for (std::vector pending{&expression}; !pending.empty();) {
        parts.push_back(pending.back());
        pending.pop_back();
        for (const Expr& operand : parts.back()->operands | std::views::reverse) {
            pending.push_back(&operand);
        }
    }
    return parts;
}

}  // namespace assay::lang
