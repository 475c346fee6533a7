// Callbacks and overridable hooks do nothing by design, so it takes a `true` or a name that
// promises something for an idle function to count.
#include <algorithm>
#include <cctype>

#include "gate/fakes/fakes.hpp"

namespace assay::gate {
namespace {

using project::Node;
using Words = std::initializer_list<std::string_view>;

/// Whether the first word of a camel-case name is one of these.
bool starts_with_word(std::string_view name, Words words) {
    name.remove_prefix(std::min(name.find_first_not_of('_'), name.size()));
    return std::ranges::any_of(words, [&](std::string_view word) {
        return name.starts_with(word) &&
               (name == word || std::islower(static_cast<unsigned char>(name[word.size()])) == 0);
    });
}

bool promises_action(std::string_view name) {
    return starts_with_word(
        name,
        {"approve",      "borrow",  "burn",    "cancel",    "claim",    "deposit",  "distribute",
         "execute",      "freeze",  "grant",   "liquidate", "lock",     "mint",     "pause",
         "pay",          "redeem",  "refund",  "release",   "renounce", "repay",    "revoke",
         "safeTransfer", "send",    "set",     "stake",     "swap",     "transfer", "unlock",
         "unpause",      "unstake", "upgrade", "vote",      "withdraw"});
}

bool promises_check(std::string_view name) {
    return starts_with_word(
        name, {"authenticate", "check", "isAuthorized", "isValid", "validate", "verify"});
}

bool is_callback(std::string_view name) {
    return starts_with_word(name, {"on", "before", "after"}) || name.contains("Callback") ||
           name.contains("Hook") || name.contains("Receive");
}

/// Whether the expression is a variable, or part of one, that is gone when the function returns.
bool is_local(const Node& target) {
    if (target.is("TupleExpression")) {
        return std::ranges::all_of(target.children(),
                                   [](const Node* part) { return is_local(*part); });
    }
    if (const Node* base =
            target.child(target.is("IndexAccess") ? "baseExpression" : "expression")) {
        return base->type().contains(" memory");
    }
    return target.declaration() != nullptr && !target.declaration()->flag("stateVariable");
}

bool has_effect(const Node& function) {
    return std::ranges::any_of(function.descendants(), [](const Node* node) {
        if (node->is("Assignment")) return !is_local(*node->child("leftHandSide"));
        if (node->is("UnaryOperation")) {
            const std::string_view sign = node->text("operator");
            return (sign == "++" || sign == "--" || sign == "delete") &&
                   !is_local(*node->child("subExpression"));
        }
        if (node->is("ModifierInvocation")) {
            const Node* modifier = node->child("modifierName")->declaration();
            return modifier == nullptr || modifier->child("body") == nullptr ||
                   has_effect(*modifier);
        }
        return node->is("InlineAssembly") || is_mutating_call(*node);
    });
}

bool can_refuse(const Node& function) {
    return std::ranges::any_of(function.descendants(), [](const Node* node) {
        return (node->is("FunctionCall") && node->text("kind") == "functionCall" &&
                !node->parent()->is("EmitStatement")) ||
               node->is("ModifierInvocation");
    });
}

bool always_reverts(const Node& body) {
    return std::ranges::any_of(body.children("statements"), [](const Node* statement) {
        const Node* call =
            statement->is("ExpressionStatement") ? statement->child("expression") : nullptr;
        if (call == nullptr || !call->is("FunctionCall")) return statement->is("RevertStatement");
        const auto arguments = call->children("arguments");
        return name_called(*call) == "revert" ||
               (!arguments.empty() && is_literal(arguments[0], "false"));
    });
}

/// What each `return`, and each assignment to a named result, gives.
std::vector<const Node*> answers_of(const Node& function, const Node& result) {
    std::vector<const Node*> answers;
    for (const Node* node : function.descendants()) {
        if (node->is("Return") && node->child("expression") != nullptr) {
            const Node* answer = node->child("expression");
            if (answer->declaration() != &result) answers.push_back(answer);
        } else if (node->is("Assignment") &&
                   node->child("leftHandSide")->declaration() == &result) {
            answers.push_back(node->child("rightHandSide"));
        }
    }
    return answers;
}

}  // namespace

std::optional<Fake> find_idle_success(const Node& function) {
    const Node* body = function.child("body");
    const std::string_view name = function.name();
    if (body == nullptr || name.empty() || is_callback(name)) return std::nullopt;
    if (has_effect(function) || always_reverts(*body)) return std::nullopt;

    const auto results = function.results();
    const bool returns_bool = results.size() == 1 && results[0]->type() == "bool";
    const auto answers =
        returns_bool ? answers_of(function, *results[0]) : std::vector<const Node*>{};
    const auto is_true = [](const Node* answer) { return is_literal(answer, "true"); };
    const bool always_true = !answers.empty() && std::ranges::all_of(answers, is_true);
    const bool takes_input = !function.child("parameters")->children().empty();
    const bool has_branches = !body->descendants("IfStatement").empty();
    if (promises_check(name)) {
        if (!always_true || !takes_input || has_branches || can_refuse(function))
            return std::nullopt;
        return Fake{&function, "it returns true, and checks nothing"};
    }

    const std::string_view visibility = function.text("visibility");
    const std::string_view mutability = function.text("stateMutability");
    const bool is_open = visibility == "public" || visibility == "external";
    // To take ether is to do something, and what is virtual and internal is there to be replaced.
    if (mutability == "payable" || (!is_open && function.flag("virtual"))) return std::nullopt;
    const bool may_write = mutability == "nonpayable";
    if (may_write ? std::ranges::any_of(answers, is_true)
                  : always_true && takes_input && promises_action(name)) {
        return Fake{&function, "it returns true, and changes nothing"};
    }
    const bool is_action = results.empty() ? may_write || !can_refuse(*body) : may_write;
    if (is_action && promises_action(name))
        return Fake{&function, "it succeeds, and changes nothing"};
    return std::nullopt;
}

}  // namespace assay::gate
