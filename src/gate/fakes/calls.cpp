#include "gate/fakes/fakes.hpp"

namespace assay::gate {

using project::Node;

const Node& callee_of(const Node& call) {
    const Node* callee = call.child("expression");
    while (callee->is("FunctionCallOptions")) callee = callee->child("expression");
    return *callee;
}

std::string_view name_called(const Node& call) {
    const Node& callee = callee_of(call);
    return callee.is("MemberAccess") ? callee.text("memberName") : callee.name();
}

bool is_mutating_call(const Node& node) {
    if (!node.is("FunctionCall") || node.text("kind") != "functionCall") return false;
    if (node.parent()->is("EmitStatement")) return false;
    const std::string_view type = callee_of(node).type();
    return !type.contains(") view") && !type.contains(") pure");
}

const Node& without_parentheses(const Node& expression) {
    const Node* bare = &expression;
    for (;;) {
        const auto parts = bare->children("components");
        if (parts.size() != 1 || parts[0] == nullptr) return *bare;
        bare = parts[0];
    }
}

bool is_literal(const Node* expression, std::string_view value) {
    if (expression == nullptr) return false;
    const Node& bare = without_parentheses(*expression);
    return bare.is("Literal") && bare.text("value") == value;
}

}  // namespace assay::gate
