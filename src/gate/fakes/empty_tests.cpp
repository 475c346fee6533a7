// Follows a test through all that it calls, looking for an assertion that could fail.
#include <algorithm>
#include <map>
#include <set>

#include "gate/fakes/fakes.hpp"

namespace assay::gate {
namespace {

using project::Node;

bool are_same(const Node& a, const Node& b) {
    const auto varies = [](const Node* node) {
        return is_mutating_call(*node) || node->name() == "gasleft" || node->is("Assignment") ||
               node->text("operator") == "++" || node->text("operator") == "--";
    };
    return without_parentheses(a).source_text() == without_parentheses(b).source_text() &&
           !varies(&a) && std::ranges::none_of(a.descendants(), varies);
}

/// Whether `low <= high`, whatever their values.
bool is_at_most(const Node& low, const Node& high) {
    return are_same(low, high) || (is_literal(&low, "0") && high.type().starts_with("uint")) ||
           high.source_text() == "type(" + std::string(low.type()) + ").max";
}

bool always_holds(const Node& a, std::string_view relation, const Node& b) {
    if (a.is("Literal") && b.is("Literal")) return true;
    if (relation == "==") return are_same(a, b);
    return (relation == "<=" && is_at_most(a, b)) || (relation == ">=" && is_at_most(b, a));
}

bool is_negation(const Node& a, const Node& b) {
    return a.text("operator") == "!" && are_same(*a.child("subExpression"), b);
}

bool always_holds(const Node& wrapped) {
    const Node& condition = without_parentheses(wrapped);
    const std::string_view sign = condition.text("operator");
    if (sign == "!") return is_literal(condition.child("subExpression"), "false");
    if (!condition.is("BinaryOperation")) return is_literal(&condition, "true");
    const Node& left = without_parentheses(*condition.child("leftExpression"));
    const Node& right = without_parentheses(*condition.child("rightExpression"));
    if (sign == "&&") return always_holds(left) && always_holds(right);
    if (sign != "||") return always_holds(left, sign, right);
    return always_holds(left) || always_holds(right) || is_negation(left, right) ||
           is_negation(right, left);
}

bool can_fail(const Node& assertion) {
    const std::string_view name = name_called(assertion);
    const auto arguments = assertion.children("arguments");
    if (arguments.empty()) return true;
    if (name == "assert" || name == "require" || name == "assertTrue")
        return !always_holds(*arguments[0]);
    if (name == "assertFalse") return !is_literal(arguments[0], "false");
    const std::map<std::string_view, std::string_view> relations{
        {"assertEq", "=="}, {"assertLe", "<="}, {"assertGe", ">="}};
    return arguments.size() < 2 || !relations.contains(name) ||
           !always_holds(*arguments[0], relations.at(name), *arguments[1]);
}

/// DSTest's, as a variable or as the slot that `vm.store` is given.
bool sets_flag(const Node& node) {
    if (!node.is("Assignment")) return node.is("Literal") && is_literal(&node, "failed");
    const std::string_view name = node.child("leftHandSide")->name();
    return name == "failed" || name == "_failed";
}

class Search {
public:
    Search(const project::Project& project, const project::Test& test)
        : project_(project),
          contract_(project.syntax->of(*test.contract)),
          test_source_(test.function->definition.source),
          reverts_fail_(test.is_forges() || !(test.function->name.starts_with("check") ||
                                              test.function->name.starts_with("prove"))) {}

    void enter(const Node& definition) {
        const auto bases = project::linearised_bases(contract_);
        const bool is_own = std::ranges::contains(bases, definition.parent());
        if (seen_.insert(&definition).second) {
            visit(definition);
            // Which of the two runs depends on how it is called.
            if (is_own) enter(project::final_override(definition, contract_));
        }
    }

    /// The first that cannot fail.
    const Node* idle_assertion = nullptr;
    bool has_real_assertion = false;

private:
    /// The reverts of the contract under test are not the test's assertions.
    [[nodiscard]] bool is_test_code(const Node& node) const {
        const uint32_t source = node.range().source;
        return source == test_source_ ||
               project_.sources[source].role == project::Source::Role::test;
    }

    [[nodiscard]] bool is_assertion(const Node& call) const {
        const std::string_view name = name_called(call);
        if (name == "require" || name == "revert") return reverts_fail_ && is_test_code(call);
        const bool is_cheatcode = callee_of(call).type().contains(" external");
        return name.starts_with("assert") || name == "fail" ||
               (is_cheatcode && name.starts_with("expect") && !name.starts_with("expected"));
    }

    void visit(const Node& node) {
        if (has_real_assertion) return;
        if (node.is("FunctionCall") && is_assertion(node)) {
            has_real_assertion = can_fail(node);
            if (idle_assertion == nullptr) idle_assertion = &node;
            for (const Node* argument : node.children("arguments")) visit(*argument);
            return;
        }
        const bool reverts =
            node.is("RevertStatement") || (node.is("YulIdentifier") && node.name() == "revert");
        has_real_assertion = is_test_code(node) && ((reverts && reverts_fail_) || sets_flag(node));
        const Node* named = node.declaration();
        if (named != nullptr &&
            (named->is("FunctionDefinition") || named->is("ModifierDefinition")))
            enter(*named);
        for (const Node* child : node.children()) {
            // What fails inside a `try` does not fail the test.
            if (child->field() == "externalCall") continue;
            if (child->field() == "trueBody" && is_literal(node.child("condition"), "false"))
                continue;
            visit(*child);
            if (child->is("Return") && node.is("Block")) break;
        }
    }

    const project::Project& project_;
    const Node& contract_;
    uint32_t test_source_;
    bool reverts_fail_;
    std::set<const Node*> seen_;
};

}  // namespace

std::optional<Fake> find_empty_test(const project::Project& project, const project::Test& test) {
    for (const auto* tags : {&test.function->devdoc, &test.contract->devdoc}) {
        const auto flags = tags->find("custom:halmos");
        // Then any arithmetic may be what is tested.
        if (flags != tags->end() && flags->second.contains("panic-error-codes"))
            return std::nullopt;
    }
    const Node& definition = project.syntax->of(*test.function);
    Search search(project, test);
    search.enter(definition);
    // An invariant may also fail by returning false.
    if (test.is_invariant() && !test.function->outputs.empty()) {
        const auto returns = definition.descendants("Return");
        const auto is_idle = [](const Node* node) {
            return node->child("expression") != nullptr && always_holds(*node->child("expression"));
        };
        if (returns.empty() || !std::ranges::all_of(returns, is_idle)) return std::nullopt;
        search.idle_assertion = returns.front();
    }
    if (search.has_real_assertion) return std::nullopt;
    if (search.idle_assertion == nullptr) return Fake{&definition, "the test has no assertion"};
    return Fake{search.idle_assertion, "no assertion of the test can fail"};
}

}  // namespace assay::gate
