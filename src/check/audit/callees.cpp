#include "check/audit/callees.hpp"

#include <set>
#include <string>

namespace assay::check::properties {

using project::Node;

std::vector<const Node*> callees_named(const Survey& survey) {
    if (!survey.project.syntax) return {};
    std::vector<const Node*> open =
        project::linearised_bases(survey.project.syntax->of(survey.contract));
    std::set<const Node*> seen;
    std::vector<const Node*> members;
    while (!open.empty()) {
        const Node* code = open.back();
        open.pop_back();
        for (const Node* member : code->descendants("MemberAccess")) {
            const Node* function = member->declaration();
            if (function == nullptr || !function->is("FunctionDefinition")) continue;
            if (!function->text("functionSelector").empty()) {
                members.push_back(member);
            } else if (seen.insert(function).second) {
                open.push_back(function);
            }
        }
    }
    return members;
}

project::Selector declared_selector(const Node& function) {
    const std::string digits(function.text("functionSelector"));
    return static_cast<project::Selector>(std::stoul(digits, nullptr, 16));
}

}  // namespace assay::check::properties
