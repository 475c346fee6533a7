#include "base/strings.hpp"
#include "check/locator.hpp"
#include "gate/fakes/fakes.hpp"
#include "gate/stages/stages.hpp"

namespace assay::gate {
namespace {

using project::Node;

/// What the shipped contracts define or inherit, and the project's own libraries and free
/// functions.
std::vector<const Node*> shipped_functions(const Context& context) {
    const project::Project& project = context.project();
    std::vector<const Node*> functions;
    std::set<const Node*> seen;
    const auto add_members = [&](const Node& owner, const Node* contract) {
        for (const Node* member : owner.children()) {
            if (!member->is("FunctionDefinition") && !member->is("ModifierDefinition")) continue;
            // An empty default that the contract replaces does not ship.
            const Node* body = member->child("body");
            const bool is_replaced =
                contract != nullptr && &project::final_override(*member, *contract) != member;
            if (body == nullptr || (is_replaced && find_swallowed_failures(*member).empty()))
                continue;
            if (seen.insert(member).second) functions.push_back(member);
        }
    };
    for (const project::Contract* subject : context.decision.subjects) {
        const Node& contract = project.syntax->of(*subject);
        for (const Node* base : project::linearised_bases(contract)) add_members(*base, &contract);
    }
    for (uint32_t i = 0; i < project.sources.size(); ++i) {
        if (project.sources[i].role != project::Source::Role::source) continue;
        const Node& unit = project.syntax->unit(i);
        add_members(unit, nullptr);
        for (const Node* owner : unit.children()) {
            if (owner->text("contractKind") == "library") add_members(*owner, nullptr);
        }
    }
    return functions;
}

}  // namespace

void find_fake_success(Context& context, Stage& stage) {
    const project::Project& project = context.project();
    const check::Locator locator(project);
    const std::vector<const Node*> functions = shipped_functions(context);
    for (const Node* function : functions) {
        std::vector<Fake> fakes = find_swallowed_failures(*function);
        if (function->is("FunctionDefinition")) {
            if (auto idle = find_idle_success(*function)) fakes.push_back(*std::move(idle));
        }
        const std::string_view name =
            function->name().empty() ? function->text("kind") : function->name();
        for (const Fake& fake : fakes) {
            stage.findings.push_back(
                {.contract{function->parent()->name()},
                 .contract_file = project.sources[function->range().source].path,
                 .name{name},
                 .message = fake.message,
                 .source = locator.line_of(fake.place->range())});
        }
    }

    std::vector<project::Test> tests = forge_tests(project);
    for (const project::Test& test : project::find_tests(project)) {
        if (!std::ranges::contains(tests, test.function, &project::Test::function))
            tests.push_back(test);
    }
    for (const project::Test& test : tests) {
        const auto fake = find_empty_test(project, test);
        if (!fake) continue;
        stage.findings.push_back(finding_about(project, test, fake->message));
        stage.findings.back().source = locator.line_of(fake->place->range());
    }
    stage.summary = counted(stage.findings.size(), "finding") + " in " +
                    counted(functions.size(), "function") + " and " + counted(tests.size(), "test");
}

}  // namespace assay::gate
