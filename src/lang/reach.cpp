#include "lang/reach.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace assay::lang {
namespace {

using project::Node;
using Nodes = std::vector<const Node*>;

/// The function that `super.f` runs: the first after the caller's contract that is or overrides it.
const Node* next_in_line(const Node& access, const Node& declared, const Nodes& bases) {
    const auto caller = std::ranges::find(bases, access.enclosing("ContractDefinition"));
    for (const Node* base : std::ranges::subrange(caller, bases.end()) | std::views::drop(1)) {
        for (const Node* member : base->children("nodes")) {
            if (member->name() != declared.name() || !member->flag("implemented")) continue;
            if (std::ranges::equal(member->parameters(), declared.parameters(), {}, &Node::type,
                                   &Node::type)) {
                return member;
            }
        }
    }
    return &declared;
}

/// The code of this contract that a node names, or null.
const Node* target_of(const Node& node, const Nodes& bases) {
    if (node.is("ModifierInvocation")) return modifier_of(node, *bases.front());
    const Nodes user_operator = node.references("function");
    if (!user_operator.empty()) return user_operator.front();
    if (!node.is("Identifier") && !node.is("MemberAccess")) return nullptr;
    if (!node.type().starts_with("function")) return nullptr;
    const Node* declared = node.declaration();
    if (declared == nullptr || !declared->is("FunctionDefinition")) return nullptr;
    const Node& owner = *declared->parent();
    if (owner.is("SourceUnit") || owner.text("contractKind") == "library") return declared;
    if (!std::ranges::contains(bases, &owner)) return nullptr;
    if (node.is("Identifier")) return &final_override(*declared, *bases.front());
    const Node& qualifier = *node.child("expression");
    if (qualifier.name() == "super") return next_in_line(node, *declared, bases);
    return qualifier.type().starts_with("type(") ? declared : nullptr;
}

}  // namespace

Nodes entries_of(const project::Project& project, const project::Contract& contract) {
    const Node& whole = project.syntax->of(contract);
    Nodes entries;
    for (const Node* base : linearised_bases(whole)) {
        for (const Node* member : base->children("nodes")) {
            const std::string_view kind = member->text("kind");
            const bool is_special = kind == "receive" || kind == "fallback";
            const auto is_same = [&](const Node* entry) { return entry->text("kind") == kind; };
            if (kind == "constructor" || (is_special && std::ranges::none_of(entries, is_same))) {
                entries.push_back(member);
            }
        }
    }
    for (const project::Function& function : contract.functions) {
        entries.push_back(&project.syntax->of(function));
    }
    return entries;
}

Nodes initialisers_of(const Node& contract) {
    Nodes initialisers;
    for (const Node* base : linearised_bases(contract)) {
        for (const Node* member : base->children()) {
            if (member->is("VariableDeclaration") || member->is("InheritanceSpecifier")) {
                initialisers.push_back(member);
            }
        }
    }
    return initialisers;
}

Nodes reachable_from(Nodes reached, const Node& contract) {
    const Nodes bases = linearised_bases(contract);
    std::set<const Node*> seen(reached.begin(), reached.end());
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (size_t next = 0; next < reached.size(); ++next) {
        for (const Node* node : reached[next]->descendants()) {
            const Node* target = target_of(*node, bases);
            if (target != nullptr && seen.insert(target).second) reached.push_back(target);
        }
    }
    return reached;
}

Nodes reachable_in(const project::Project& project, const project::Contract& contract) {
    const Node& whole = project.syntax->of(contract);
    const Nodes entries = entries_of(project, contract);
    Nodes roots = entries;
    roots.append_range(initialisers_of(whole));
    Nodes reached = reachable_from(std::move(roots), whole);
    std::erase_if(reached, [&](const Node* node) {
        return !node->kind().ends_with("Definition") && !std::ranges::contains(entries, node);
    });
    return reached;
}

const Node* code_named_by(const Node& node, const Node& contract) {
    return target_of(node, linearised_bases(contract));
}

const Node* modifier_of(const Node& invocation, const Node& contract) {
    const Node& name = *invocation.child("modifierName");
    const Node* declared = name.declaration();
    if (declared == nullptr || !declared->is("ModifierDefinition")) return nullptr;
    return name.name().contains('.') ? declared : &final_override(*declared, contract);
}

}  // namespace assay::lang
