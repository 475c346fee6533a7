#include "check/clauses/inner/doors.hpp"

#include <algorithm>

#include "check/contract/explore.hpp"
#include "lang/reach.hpp"

namespace assay::check::inner {
namespace {

using contract::Door;
using project::Node;

/// Whether it may run code that it does not name: by a call, a creation or a pointer.
bool may_lead_anywhere(const Node* node) {
    if (node->is("YulIdentifier"))
        return node->name().contains("call") || node->name().starts_with("create");
    if (node->is("NewExpression")) return node->type().contains("returns (contract");
    if (!node->is("FunctionCall") || node->text("kind") != "functionCall") return false;
    const Node* callee = node->child("expression");
    if (callee->is("NewExpression")) return false;
    if (!callee->is("Identifier") && !callee->is("MemberAccess")) return true;
    if (const Node* declared = callee->declaration()) {
        const bool is_linked =
            callee->is("MemberAccess") && !declared->text("functionSelector").empty();
        return is_linked || declared->is("VariableDeclaration");
    }
    const std::string_view member = callee->text("memberName");
    return member.contains("call") || member == "send" || member == "transfer";
}

}  // namespace

std::vector<const Node*> code_behind(const project::Project& project,
                                     const project::Contract& contract, const Door& door) {
    const Node& whole = project.syntax->of(contract);
    if (door.function != nullptr)
        return lang::reachable_from({&project.syntax->of(*door.function)}, whole);
    const bool deploys = door.kind == Door::Kind::deployment;
    std::vector<const Node*> roots = lang::entries_of(project, contract);
    std::erase_if(roots, [&](const Node* root) {
        const std::string_view kind = root->text("kind");
        return deploys ? kind != "constructor" : kind != "receive" && kind != "fallback";
    });
    if (deploys) roots.append_range(lang::initialisers_of(whole));
    return lang::reachable_from(std::move(roots), whole);
}

std::function<bool(const Door&)> doors_to(const project::Project& project,
                                          const project::Contract& contract, const Node& code) {
    std::vector<Door> doors = all_doors(contract);
    std::erase_if(doors, [&](const Door& door) {
        return std::ranges::none_of(code_behind(project, contract, door), [&](const Node* reached) {
            return reached == &code ||
                   std::ranges::any_of(reached->descendants(), may_lead_anywhere);
        });
    });
    return
        [doors = std::move(doors)](const Door& door) { return std::ranges::contains(doors, door); };
}

std::vector<Door> all_doors(const project::Contract& contract) {
    std::vector<Door> doors = contract::doors_of(contract);
    doors.push_back({Door::Kind::deployment});
    return doors;
}

}  // namespace assay::check::inner
