#include "lang/clauses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "lang/reach.hpp"
#include "lang/tags.hpp"
#include "lang/typer.hpp"

namespace assay::lang {
namespace {

using project::Contract;
using project::Node;
using project::Project;
using project::Source;

bool is_loop(const Node& node) {
    return node.is("ForStatement") || node.is("WhileStatement") || node.is("DoWhileStatement");
}

Document document_of(const Source& source) { return {.name = source.path, .text = source.text}; }

/// Throws unless the tag may stand before this node, which is null if it bears no clauses.
void check_placement(const Document& source, const WrittenClause& clause, const Node* owner) {
    const bool suits_contract = clause.tag == Tag::invariant || clause.tag == Tag::assume;
    const char* home = clause.tag == Tag::invariant ? "a contract or a loop, outside assembly"
                       : clause.tag == Tag::assume  ? "a function or a contract"
                                                    : "a function";
    const auto refuse = [&](std::string_view why) {
        source.fail(clause.span, fmt::format("`{}` {}", name_of(clause.tag), why),
                    fmt::format("put it directly above {}", home));
    };
    if (owner == nullptr) {
        refuse("attaches to nothing here");
    } else if (owner->text("contractKind") == "library") {
        refuse("cannot describe a library, which has no state");
    } else if (owner->is("ContractDefinition")) {
        if (!suits_contract) refuse("cannot describe a contract");
    } else if (is_loop(*owner) != (clause.tag == Tag::invariant)) {
        refuse(is_loop(*owner) ? "cannot describe a loop" : "cannot describe a function");
    }
}

Usage usage_of(Tag tag, const Node& owner) {
    if (owner.is("ContractDefinition")) {
        return {.old = Usage::Old::refused, .allows_transaction = tag != Tag::invariant};
    }
    if (tag == Tag::ensures || tag == Tag::invariant) return {};
    return {.old = Usage::Old::redundant, .allows_result = false};
}

/// A base's constructor has arguments of its own, and other code runs before and after it.
bool is_part_of_deployment(const Node& code, const Node& contract) {
    if (code.text("kind") != "constructor" || code.parent() == &contract) return false;
    if (!code.parameters().empty()) return true;
    for (const Node* base : linearised_bases(contract)) {
        if (base == code.parent()) break;
        for (const Node* member : base->children("nodes")) {
            const bool initialises = member->child("value") != nullptr && !member->flag("constant");
            if (initialises || member->text("kind") == "constructor") return true;
        }
    }
    return false;
}

/// A modifier's parameters stand for the arguments that one function gives it.
class ModifierScope final : public SolidityScope {
public:
    ModifierScope(const Project& project, const Contract& contract, const Node& modifier,
                  const Node& invocation, bool is_after)
        : SolidityScope(project, contract, &modifier),
          caller_(project, contract, invocation.parent()),
          parameters_(modifier.parameters()),
          arguments_(invocation.children("arguments")),
          source_(document_of(project.sources[invocation.range().source])),
          is_after_(is_after) {}

    [[nodiscard]] std::optional<Expr> find(const std::string& name) const override {
        const auto parameter = std::ranges::find(parameters_, name, &Node::name);
        if (parameter == parameters_.end()) return SolidityScope::find(name);
        const Node& argument = *arguments_[parameter - parameters_.begin()];
        try {
            Tokens tokens =
                expression_tokens(source_, argument.source_text(), argument.range().offset);
            Expr value = Typer(tokens, caller_, {.allows_result = false})
                             .expression(parse_whole_phrase(tokens), type_of(**parameter));
            if (is_after_) move_to_entry(value);
            return value;
        } catch (const InputError&) {
            throw InputError(fmt::format("at {}:{}, `{}` is `{}`, which a clause cannot express",
                                         source_.name, source_.line_of(argument.range().offset),
                                         name, on_one_line(argument.source_text())));
        }
    }

private:
    SolidityScope caller_;
    std::span<const Node* const> parameters_;
    std::span<const Node* const> arguments_;
    Document source_;
    bool is_after_;
};

/// Makes the arguments and results of an inherited clause those of the override.
void rebind(Expr& expression, const Node& definition, const SolidityScope& scope) {
    for (Expr& operand : expression.operands) rebind(operand, definition, scope);
    Variable& named = expression.variable;
    if (expression.kind == Expr::Kind::index || expression.kind == Expr::Kind::member) {
        expression.location = expression.operands[0].location;
    }
    if (named.kind != Variable::Kind::argument && named.kind != Variable::Kind::result) return;
    const Node* list = definition.child(
        named.kind == Variable::Kind::argument ? "parameters" : "returnParameters");
    named.declaration = list == nullptr ? nullptr : list->children("parameters")[named.index];
    if (list != nullptr) expression.location = scope.meaning_of(*named.declaration).location;
}

class Attacher {
public:
    explicit Attacher(const Project& project) : project_(project) {}

    ProjectClauses attach() {
        ProjectClauses all;
        for (uint32_t source = 0; source < project_.sources.size(); ++source) {
            if (is_own(source)) read_source(source);
        }
        for (const Contract& contract : project_.contracts) {
            if (contract.kind != Contract::Kind::contract || !is_own(contract.definition.source))
                continue;
            if (!may_have_clauses(contract.definition.source)) continue;
            ContractClauses found = clauses_of(contract);
            const size_t count = found.invariants.size() + found.assumptions.size() +
                                 found.functions.size() + found.loops.size();
            if (count > 0) all.contracts.push_back(std::move(found));
        }
        for (const auto& [owner, clauses] : written_) {
            if (used_.contains(owner) || !is_own(owner->range().source)) continue;
            for (const WrittenClause& clause : clauses) add_unused(all, *owner, clause);
        }
        std::ranges::sort(all.unused, {}, [](const UnusedClause& unused) {
            return std::pair(unused.clause.range.source, unused.clause.range.offset);
        });
        return all;
    }

private:
    [[nodiscard]] bool is_own(uint32_t source) const {
        return project_.sources[source].role != Source::Role::dependency;
    }

    /// Whether the source, or one that it imports, has a tag. This looks at text alone.
    bool may_have_clauses(uint32_t start) {
        std::vector<const Source*> reached{&project_.sources[start]};
        for (size_t next = 0; next < reached.size(); ++next) {
            const Source& source = *reached[next];
            const auto [known, is_new] = has_tag_.try_emplace(&source, false);
            if (is_new) known->second = mentions_clause(source.text);
            if (known->second) return true;
            for (const std::string& path : source.imports) {
                const Source* imported = &*std::ranges::find(project_.sources, path, &Source::path);
                if (!std::ranges::contains(reached, imported)) reached.push_back(imported);
            }
        }
        return false;
    }

    void read_source(uint32_t source) {
        if (!read_.insert(source).second) return;
        const Document document = document_of(project_.sources[source]);
        for (WrittenClause& clause : find_tags(document)) {
            const auto target = static_cast<uint32_t>(clause.target);
            const Node* owner = project_.syntax->at({source, target, 1});
            const bool bears_clauses =
                owner->range().offset == target &&
                (is_loop(*owner) || owner->is("ContractDefinition") ||
                 owner->is("FunctionDefinition") || owner->is("ModifierDefinition"));
            check_placement(document, clause, bears_clauses ? owner : nullptr);
            written_[owner].push_back(std::move(clause));
        }
    }

    /// A dependency is read only once one of the project's contracts turns out to use it.
    std::span<const WrittenClause> take(const Node& owner) {
        read_source(owner.range().source);
        const auto found = written_.find(&owner);
        if (found == written_.end()) return {};
        used_.insert(&owner);
        return found->second;
    }

    /// With no scope, it is only checked for syntax.
    [[nodiscard]] Clause parse(const WrittenClause& written, const Node& owner,
                               const Scope* scope) const {
        const Document source = document_of(project_.sources[owner.range().source]);
        const size_t length = written.span.end - written.span.begin + written.code.size();
        Clause clause{.tag = written.tag,
                      .range = {owner.range().source, static_cast<uint32_t>(written.span.begin),
                                static_cast<uint32_t>(length)},
                      .file = source.name,
                      .line = source.line_of(written.span.begin),
                      .condition = constant(1, elementary_type("bool"))};
        Tokens tokens = expression_tokens(source, written.code, written.span.end);
        const size_t begin = tokens.peek().span.begin;
        const bool is_list = written.tag == Tag::modifies;
        const std::vector<Phrase> phrases =
            is_list ? parse_whole_list(tokens) : std::vector{parse_whole_phrase(tokens)};
        clause.text = tokens.text_of(tokens.since(begin));
        if (scope == nullptr) return clause;
        Typer typer(tokens, *scope, usage_of(written.tag, owner));
        if (!is_list) clause.condition = typer.condition(phrases[0]);
        for (size_t i = 0; is_list && i < phrases.size(); ++i) {
            clause.locations.push_back(typer.location(phrases[i]));
        }
        return clause;
    }

    std::vector<Clause> parse_all(const Contract& contract, const Node& owner) {
        const SolidityScope scope(project_, contract, &owner);
        std::vector<Clause> clauses;
        for (const WrittenClause& written : take(owner))
            clauses.push_back(parse(written, owner, &scope));
        return clauses;
    }

    ContractClauses clauses_of(const Contract& contract) {
        ContractClauses found{.contract = &contract};
        const Node& whole = project_.syntax->of(contract);
        for (const Node* base : linearised_bases(whole)) {
            for (Clause& clause : parse_all(contract, *base)) {
                (clause.tag == Tag::assume ? found.assumptions : found.invariants)
                    .push_back(std::move(clause));
            }
        }
        const std::vector<const Node*> entries = entries_of(project_, contract);
        for (const Node* code : reachable_in(project_, contract)) {
            for (const Node* node : code->descendants()) {
                if (!is_loop(*node)) continue;
                LoopClauses loop{
                    .loop = node, .function = code, .invariants = parse_all(contract, *node)};
                if (!loop.invariants.empty()) found.loops.push_back(std::move(loop));
            }
            if (code->is("ModifierDefinition")) continue;
            const bool is_entry =
                std::ranges::contains(entries, code) && !is_part_of_deployment(*code, whole);
            // An overridden public function hands its clauses on to the override.
            const bool is_replaced = !is_entry && code->text("visibility") == "public" &&
                                     code->text("kind") == "function" &&
                                     code->parent()->text("contractKind") == "contract";
            if (!is_replaced) add_function(found, describe(contract, *code, is_entry));
        }
        return found;
    }

    [[nodiscard]] static FunctionClauses describe(const Contract& contract, const Node& code,
                                                  bool is_entry) {
        using enum FunctionClauses::Kind;
        const std::string_view kind = code.text("kind");
        FunctionClauses group{.kind = internal,
                              .name = std::string(code.name().empty() ? kind : code.name()),
                              .definition = &code};
        if (!is_entry) return group;
        const auto function =
            std::ranges::find(contract.functions, code.range(), &project::Function::definition);
        if (function != contract.functions.end()) {
            group.kind = external;
            group.function = &*function;
        } else {
            group.kind = kind == "constructor" ? constructor
                         : kind == "receive"   ? receive
                                               : fallback;
        }
        return group;
    }

    void add_function(ContractClauses& found, const FunctionClauses& function) {
        const Contract& contract = *found.contract;
        const Node& code = *function.definition;
        const auto add = [&](const Node& owner, std::vector<Clause> clauses) {
            if (clauses.empty()) return;
            found.functions.push_back(function);
            found.functions.back().written_on = &owner;
            found.functions.back().clauses = std::move(clauses);
        };
        add(code, parse_all(contract, code));
        const SolidityScope scope(project_, contract, &code);
        for (const Node* base : overridden_by(code)) {
            std::vector<Clause> inherited = parse_all(contract, *base);
            for (Clause& clause : inherited) {
                rebind(clause.condition, code, scope);
                for (Expr& place : clause.locations) rebind(place, code, scope);
            }
            add(*base, std::move(inherited));
        }
        for (const Node* invocation : code.children("modifiers")) {
            const Node* modifier = modifier_of(*invocation, project_.syntax->of(contract));
            if (modifier == nullptr) continue;
            std::vector<const Node*> owners = overridden_by(*modifier);
            owners.push_back(modifier);
            for (const Node* owner : owners)
                add(*owner, parse_applied(contract, *owner, *invocation));
        }
    }

    std::vector<Clause> parse_applied(const Contract& contract, const Node& modifier,
                                      const Node& invocation) {
        std::vector<Clause> clauses;
        for (const WrittenClause& written : take(modifier)) {
            const ModifierScope scope(project_, contract, modifier, invocation,
                                      written.tag == Tag::ensures);
            clauses.push_back(parse(written, modifier, &scope));
        }
        return clauses;
    }

    void add_unused(ProjectClauses& all, const Node& owner, const WrittenClause& written) const {
        Clause clause = parse(written, owner, nullptr);
        const std::string_view visibility = owner.text("visibility");
        const bool is_assumed =
            written.tag == Tag::assume || (written.tag == Tag::precondition &&
                                           (visibility == "public" || visibility == "external"));
        if (is_assumed) return;
        const bool is_contract = owner.is("ContractDefinition");
        const Node* contract = is_contract ? &owner : owner.enclosing("ContractDefinition");
        const Node* function = &owner;
        while (!is_contract && !function->kind().ends_with("Definition"))
            function = function->parent();
        const std::string_view name =
            function->name().empty() ? function->text("kind") : function->name();
        all.unused.push_back(
            {.clause = std::move(clause),
             .contract = std::string(contract == nullptr ? "" : contract->name()),
             .function = std::string(is_contract ? "" : name),
             .reason =
                 fmt::format("no deployable contract {} {}, so there is no bytecode to prove it on",
                             is_contract ? "inherits" : "runs", name)});
    }

    const Project& project_;
    std::map<const Source*, bool> has_tag_;
    std::set<uint32_t> read_;
    std::map<const Node*, std::vector<WrittenClause>> written_;
    std::set<const Node*> used_;
};

}  // namespace

ProjectClauses find_clauses(const Project& project) { return Attacher(project).attach(); }

}  // namespace assay::lang
