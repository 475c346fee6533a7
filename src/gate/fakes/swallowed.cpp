#include <algorithm>

#include "gate/fakes/fakes.hpp"

namespace assay::gate {
namespace {

using project::Node;

/// Whether the call says by a `false` that it has failed.
bool reports_by_flag(const Node& call) {
    const Node& callee = callee_of(call);
    if (!callee.is("MemberAccess")) return false;
    const std::string_view name = name_called(call);
    if (callee.declaration() == nullptr)
        return name == "call" || name == "delegatecall" || name == "send";
    return (name == "transfer" || name == "transferFrom") && call.type() == "bool" &&
           callee.type().contains(") external") && callee.child("expression")->name() != "this";
}

/// It is empty, or only returns true.
bool ignores(const Node& statement) {
    if (statement.is("Return")) return is_literal(statement.child("expression"), "true");
    return statement.is("Block") &&
           std::ranges::all_of(statement.children("statements"),
                               [](const Node* inner) { return ignores(*inner); });
}

/// `ok;` only silences the compiler, and `if (!ok) {}` is no better.
bool is_heeded(const Node& use) {
    const Node* parent = use.parent();
    if (parent->is("ExpressionStatement") || use.flag("lValueRequested")) return false;
    if (parent->text("operator") != "!" || parent->field() != "condition") return true;
    const Node* on_failure = parent->parent()->child("trueBody");
    return on_failure == nullptr || !ignores(*on_failure);
}

bool is_read(const Node& variable, const Node& function) {
    if (variable.flag("stateVariable") || variable.parent()->field() == "returnParameters")
        return true;
    return std::ranges::any_of(function.descendants(), [&](const Node* node) {
        const bool is_use = node->is("Identifier") || node->is("YulIdentifier");
        return is_use && node->declaration() == &variable && is_heeded(*node);
    });
}

bool drops_flag(const Node& call, const Node& function) {
    const Node& parent = *call.parent();
    if (parent.is("VariableDeclarationStatement")) {
        const Node* flag = parent.children("declarations").front();
        return flag == nullptr || !is_read(*flag, function);
    }
    if (parent.is("TryStatement")) {
        const Node* results = parent.children("clauses").front()->child("parameters");
        return results == nullptr || !is_read(*results->children().front(), function);
    }
    if (!parent.is("Assignment")) return !is_heeded(call);
    const Node* target = parent.child("leftHandSide");
    if (target->is("TupleExpression")) target = target->children("components").front();
    if (target == nullptr) return true;
    return target->is("Identifier") && target->declaration() != nullptr &&
           !is_read(*target->declaration(), function);
}

bool hides_failure(const Node& attempt) {
    const Node& call = *attempt.child("externalCall");
    // Anyone can use a permit first, so OpenZeppelin advises going on when it fails.
    if (!is_mutating_call(call) || name_called(call) == "permit") return false;
    const auto clauses = attempt.children("clauses");
    // If success leaves a mark, then so does failure, by its absence.
    const Node& on_success = *clauses.front()->child("block");
    const bool marks_success = std::ranges::any_of(on_success.descendants(), [](const Node* node) {
        return node->is("Return") || node->is("Assignment") || node->is("UnaryOperation") ||
               node->is("Continue") || node->is("Break") || node->is("RevertStatement") ||
               is_mutating_call(*node);
    });
    return std::ranges::any_of(clauses.subspan(1), [&](const Node* clause) {
        const Node& block = *clause->child("block");
        return ignores(block) && (!marks_success || !block.children("statements").empty());
    });
}

bool is_popped_call(const Node& call) {
    const auto name_of = [](const Node& node) {
        return node.is("YulFunctionCall") ? node.child("functionName")->name() : "";
    };
    return (name_of(call) == "call" || name_of(call) == "delegatecall") &&
           name_of(*call.parent()) == "pop";
}

}  // namespace

std::vector<Fake> find_swallowed_failures(const Node& function) {
    std::vector<Fake> fakes;
    for (const Node* node : function.descendants()) {
        if (node->is("TryStatement") && hides_failure(*node)) {
            fakes.push_back({node, "a failure is caught, and nothing is done about it"});
        } else if (is_popped_call(*node) || (node->is("FunctionCall") && reports_by_flag(*node) &&
                                             drops_flag(*node, function))) {
            fakes.push_back({node, "the call can fail, and its result is ignored"});
        }
    }
    return fakes;
}

}  // namespace assay::gate
