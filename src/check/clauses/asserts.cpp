// The compiler shares one routine among all panics of a kind, so a panic is traced to its place by
// the last branch and the return addresses. One that cannot be traced counts against every place.
#include "check/clauses/asserts.hpp"

#include <algorithm>

#include "check/clauses/lower.hpp"
#include "check/contract/assertions.hpp"
#include "check/contract/subject.hpp"
#include "lang/reach.hpp"

namespace assay::check::clauses {
namespace {

using project::Node;
using project::SourceRange;

struct Site {
    SourceRange range;
    bool is_assert = false;
    std::string function;
};

/// An overflow, a division by zero, a pop of nothing, or an index out of range. The other panics
/// come of storage that the code never writes, or of a caller's huge arguments.
Term miscomputes(Scene& scene) {
    Term any = term::zero;
    for (const unsigned code : {0x11, 0x12, 0x31, 0x32}) {
        any = scene.store.either(any, panics(scene.path(), scene.run, code));
    }
    return any;
}

/// A getter has none, so the loop by which it copies a string bounds nothing.
bool has_statements(const contract::Door& door) {
    return door.function == nullptr || !door.function->is_getter;
}

class Tracer {
public:
    Tracer(const project::Project& project, const project::Contract& contract,
           std::vector<Site> found)
        : sites(std::move(found)),
          project_(project),
          contract_(contract),
          creation_(contract.creation),
          runtime_(contract.runtime) {
        for (const Site& site : sites) is_mapped_.push_back(has_instructions(site.range));
    }

    const std::vector<Site> sites;

    void state(size_t index, Scene& scene, contract::Statement& statement) const {
        const contract::Run& run = scene.run;
        const Site& site = sites[index];
        const Term fails = site.is_assert ? fails_assertion(scene.path(), run) : miscomputes(scene);
        if (fails == term::zero) return;
        const auto origin = run.stop ? std::nullopt : origin_of(run);
        const auto is_origin = [&](const Site& other) {
            return origin && other.range.covers(origin->first);
        };
        const bool is_traced =
            site.is_assert ? std::ranges::any_of(sites, is_origin) : origin.has_value();
        // The optimiser may have merged this place with the one that is named.
        const bool may_be_here = !is_traced || !is_mapped_[index];
        const bool is_alone = site.is_assert && std::ranges::count_if(sites, &Site::is_assert) == 1;
        if (!is_origin(site) && !(may_be_here && (!run.is_concrete || is_alone))) return;
        statement.checks.push_back(
            {.position = run.events.size(),
             .holds = scene.store.is_zero(fails),
             .failure = site.is_assert ? "the assertion fails" : "it overflows, or is out of range",
             .pc = is_origin(site) ? std::optional(origin->second) : std::nullopt});
    }

private:
    [[nodiscard]] bool has_instructions(const SourceRange& range) const {
        const auto has = [&](const project::SourceMap& map, size_t size) {
            for (size_t pc = 0; pc < size; ++pc) {
                if (const auto mapped = map.at(pc); mapped && range.covers(*mapped)) return true;
            }
            return false;
        };
        return has(runtime_, contract_.runtime.bytes.size()) ||
               has(creation_, contract_.creation.bytes.size());
    }

    /// The first place that the sources have a statement or an expression for, and its instruction.
    [[nodiscard]] std::optional<std::pair<SourceRange, size_t>> origin_of(
        const contract::Run& run) const {
        const bool deploys = run.door.kind == contract::Door::Kind::deployment;
        std::vector<size_t> places{run.last_branch};
        places.append_range(run.callers);
        for (const size_t pc : places) {
            const auto range = (deploys ? creation_ : runtime_).at(pc);
            const Node* node = range ? project_.syntax->at(*range) : nullptr;
            if (node != nullptr && node->enclosing("Block") != nullptr)
                return std::pair(*range, pc);
        }
        return std::nullopt;
    }

    const project::Project& project_;
    const project::Contract& contract_;
    project::SourceMap creation_;
    project::SourceMap runtime_;
    std::vector<bool> is_mapped_;
};

std::string name_of(const Node* definition) {
    if (definition == nullptr) return "assert";
    return std::string(definition->name().empty() ? definition->text("kind") : definition->name());
}

}  // namespace

std::vector<Stated> assert_claims(const project::Project& project,
                                  const project::Contract& contract,
                                  std::span<const SourceRange> must_not_panic) {
    std::vector<Site> sites;
    for (const Node* definition : lang::reachable_in(project, contract)) {
        for (const Node* call : definition->descendants("FunctionCall")) {
            const Node& callee = *call->child("expression");
            if (callee.is("Identifier") && callee.name() == "assert" &&
                callee.declaration() == nullptr) {
                sites.push_back({call->range(), true, name_of(definition)});
            }
        }
    }
    for (const SourceRange& range : must_not_panic) {
        sites.push_back({range, false, name_of(project.syntax->at(range, "FunctionDefinition"))});
    }
    if (sites.empty()) return {};
    const auto tracer = std::make_shared<const Tracer>(project, contract, std::move(sites));
    std::vector<Stated> all;
    for (size_t i = 0; i < tracer->sites.size(); ++i) {
        const Site& site = tracer->sites[i];
        const SourceLine source = Locator(project).line_of(site.range);
        contract::Claim claim{.text = site.is_assert ? source.text : "no panic in " + source.text,
                              .of_run = std::bind_front(&Tracer::state, tracer, i),
                              .concerns = has_statements,
                              .can_be_vacuous = false,
                              .may_assume_state = true};
        all.push_back({std::move(claim), site.range, site.function, source});
    }
    return all;
}

}  // namespace assay::check::clauses
