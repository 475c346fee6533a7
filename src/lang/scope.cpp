#include "lang/scope.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "lang/typer.hpp"
#include "project/project.hpp"
#include "project/syntax.hpp"

namespace assay::lang {
namespace {

using project::Node;
using Nodes = std::vector<const Node*>;

const Node* self_or_enclosing(const Node& node, std::string_view kind) {
    return node.is(kind) ? &node : node.enclosing(kind);
}

/// The locals, arguments and named results that are visible at a place, the innermost first.
Nodes variables_at(const Node& place) {
    Nodes found;
    const auto add_declared = [&](const Node* statement) {
        if (statement == nullptr) return;
        for (const Node* declared : statement->children("declarations")) {
            if (declared != nullptr) found.push_back(declared);
        }
    };
    for (const Node* node = &place; node != nullptr; node = node->parent()) {
        add_declared(node->child("initializationExpression"));
        for (const Node* statement : node->children("statements")) {
            if (statement->range().offset < place.range().offset) add_declared(statement);
        }
        found.append_range(node->parameters());
        found.append_range(node->results());
    }
    return found;
}

Nodes members_of(const Node& contract) {
    Nodes members;
    for (const Node* base : linearised_bases(contract))
        members.append_range(base->children("nodes"));
    return members;
}

bool is_callable(const Node& node) {
    return node.is("FunctionDefinition") || node.is("ModifierDefinition") ||
           node.is("EventDefinition") || node.is("ErrorDefinition");
}

/// The contract's own wins, then one that Solidity would see, and then a base's private one.
const Node* member_named(const Node& contract, std::string_view name) {
    Nodes hidden;
    for (const Node* member : members_of(contract)) {
        if (member->name() != name || is_callable(*member)) continue;
        if (member->parent() == &contract || member->text("visibility") != "private") return member;
        hidden.push_back(member);
    }
    if (hidden.size() > 1) {
        throw InputError(fmt::format("several bases have a `{0}`; write `{1}.{0}` or `{2}.{0}`",
                                     name, hidden[0]->parent()->name(),
                                     hidden[1]->parent()->name()));
    }
    return hidden.empty() ? nullptr : hidden[0];
}

const Node* exported(const Node& unit, std::string_view name) {
    const Nodes found = unit.references(fmt::format("exported:{}", name));
    return found.empty() || is_callable(*found[0]) ? nullptr : found[0];
}

const Node* inside(const Node& outer, std::string_view name) {
    if (outer.is("ContractDefinition")) return member_named(outer, name);
    const Nodes unit = outer.references("sourceUnit");
    return unit.empty() ? nullptr : exported(*unit[0], name);
}

Location location_of(const Node& declaration) {
    const std::string_view place = declaration.text("storageLocation");
    if (place == "storage") return Location::storage;
    if (place == "memory") return Location::memory;
    return place == "calldata" ? Location::calldata : Location::none;
}

Expr state_variable(const project::Contract& contract, const Node& declaration) {
    const bool is_transient = declaration.text("storageLocation") == "transient";
    const auto& variables =
        (is_transient ? contract.transient_storage : contract.storage).variables;
    const auto found =
        std::ranges::find(variables, declaration.range(), &project::StorageVariable::declaration);
    if (found == variables.end()) {
        throw InputError(
            fmt::format("`{}` is not in the storage of {}", declaration.name(), contract.name));
    }
    return variable({.kind = Variable::Kind::state,
                     .name = found->name,
                     .slot = found->slot,
                     .offset = found->offset,
                     .declaration = &declaration},
                    type_of(declaration), is_transient ? Location::transient : Location::storage);
}

Expr constant_value(const project::Project& project, const Scope& scope,
                    const Node& declaration) try {
    const Node& value = *declaration.child("value");
    const project::Source& source = project.sources[value.range().source];
    const Document document{.name = source.path, .text = source.text};
    Tokens tokens = expression_tokens(document, value.source_text(), value.range().offset);
    const TypeRef type = type_of(declaration);
    Expr known =
        Typer(tokens, scope, {.is_code = true}).expression(parse_whole_phrase(tokens), type);
    if (known.kind != Expr::Kind::constant && known.kind != Expr::Kind::text) {
        throw InputError("it has none");
    }
    known.type = type;
    return known;
} catch (const InputError& error) {
    const std::string_view reason = error.what();
    throw InputError(fmt::format("cannot work out the value of `{}` ({})", declaration.name(),
                                 reason.substr(0, reason.find('\n'))));
}

/// What `result`, or `result0`, `result1` and so on, stand for.
const Node* result_named(const Node& place, const std::string& name) {
    if (!place.is("FunctionDefinition")) return nullptr;
    const auto results = place.results();
    if (name == "result" && results.size() > 1) {
        throw InputError(
            "the function returns several values; name them, or write `result0`, `result1`");
    }
    for (size_t i = 0; i < results.size(); ++i) {
        if (name == "result" || name == fmt::format("result{}", i)) return results[i];
    }
    return nullptr;
}

}  // namespace

void NameScope::declare(const std::string& name, TypeRef type, size_t index) {
    const Location location = type->is_scalar() ? Location::none : Location::memory;
    define(name, variable({.name = name, .index = index}, std::move(type), location));
}

void NameScope::define(const std::string& name, Expr meaning) {
    meanings_.insert_or_assign(name, std::move(meaning));
}

std::optional<Expr> NameScope::find(const std::string& name) const {
    if (const auto found = meanings_.find(name); found != meanings_.end()) return found->second;
    return outer_ == nullptr ? std::nullopt : outer_->find(name);
}

TypeRef NameScope::find_type(const std::string& name) const {
    return outer_ == nullptr ? nullptr : outer_->find_type(name);
}

std::vector<std::string> NameScope::names() const {
    std::vector<std::string> all = outer_ == nullptr ? std::vector<std::string>{} : outer_->names();
    for (const auto& [name, meaning] : meanings_) all.push_back(name);
    return all;
}

SolidityScope::SolidityScope(const project::Project& project, const project::Contract& contract,
                             const Node* place)
    : project_(project),
      contract_(contract),
      place_(place == nullptr ? project.syntax->of(contract) : *place) {}

const Node* SolidityScope::declaration_of(const std::string& name) const {
    if (const size_t dot = name.rfind('.'); dot != std::string::npos) {
        const Node* outer = declaration_of(name.substr(0, dot));
        return outer == nullptr ? nullptr : inside(*outer, name.substr(dot + 1));
    }
    for (const Node* declared : variables_at(place_)) {
        if (declared->name() == name) return declared;
    }
    if (const Node* result = result_named(place_, name)) return result;
    const Node* own = self_or_enclosing(place_, "ContractDefinition");
    if (const Node* found = own == nullptr ? nullptr : member_named(*own, name)) return found;
    if (const Node* found = exported(*self_or_enclosing(place_, "SourceUnit"), name)) return found;

    // An interface or a base may speak of the variables of the contract that completes it.
    const Node& whole = project_.syntax->of(contract_);
    const Nodes bases = linearised_bases(whole);
    if (!std::ranges::contains(bases, own)) return nullptr;
    const auto base = std::ranges::find(bases, name, &Node::name);
    return base == bases.end() ? member_named(whole, name) : *base;
}

// Each constant is worked out once, and before those that name it. Otherwise a chain of them could
// take exponential time, and stack the frames of one expression on those of the next.
Expr SolidityScope::constant_of(const Node& declaration, std::map<const Node*, Expr>& known) const {
    if (const auto found = known.find(&declaration); found != known.end()) return found->second;
    for (const Node* part : declaration.descendants()) {
        const Node* named = part->declaration();
        if (named != nullptr && named->flag("constant")) std::ignore = constant_of(*named, known);
    }
    SolidityScope inner(project_, contract_, &declaration);
    inner.constants_ = &known;
    return known[&declaration] = constant_value(project_, inner, declaration);
}

Expr SolidityScope::meaning_of(const Node& declaration) const {
    if (constants_ != nullptr && constants_->contains(&declaration))
        return constants_->at(&declaration);
    if (declaration.flag("constant")) {
        std::map<const Node*, Expr> known;
        return constant_of(declaration, known);
    }
    Variable named{.kind = Variable::Kind::local,
                   .name = std::string(declaration.name()),
                   .declaration = &declaration};
    const Node& list = *declaration.parent();
    if (declaration.text("mutability") == "immutable") {
        if (!std::ranges::contains(linearised_bases(project_.syntax->of(contract_)), &list)) {
            throw InputError(
                fmt::format("`{}` is not an immutable of {}", named.name, contract_.name));
        }
        named.kind = Variable::Kind::immutable;
    } else if (declaration.flag("stateVariable")) {
        return state_variable(contract_, declaration);
    } else if (list.is("ParameterList") && list.parent()->is("FunctionDefinition")) {
        const auto all = list.children("parameters");
        named.kind =
            list.field() == "parameters" ? Variable::Kind::argument : Variable::Kind::result;
        named.index = std::ranges::find(all, &declaration) - all.begin();
        if (named.name.empty()) named.name = "result";
    }
    return variable(std::move(named), type_of(declaration), location_of(declaration));
}

std::optional<Expr> SolidityScope::find(const std::string& name) const {
    const Node* declaration = declaration_of(name);
    if (declaration != nullptr) {
        return declaration->is("VariableDeclaration") ? std::optional(meaning_of(*declaration))
                                                      : std::nullopt;
    }
    if (name == "result") throw InputError("nothing is returned here, so there is no `result`");
    for (const Node* member : members_of(project_.syntax->of(contract_))) {
        if (member->name() != name || !member->is("FunctionDefinition")) continue;
        const std::string similar = suggest(name, names());
        throw InputError(
            fmt::format("`{}` is a function, which an expression cannot call; {}", name,
                        similar.empty() ? "name the variables that it reads" : similar));
    }
    return std::nullopt;
}

TypeRef SolidityScope::find_type(const std::string& name) const {
    const Node* declaration = nullptr;
    try {
        declaration = declaration_of(name);
    } catch (const InputError&) {
        // Only variables can be ambiguous, and `find` says so.
        return nullptr;
    }
    const bool is_type = declaration != nullptr && declaration->kind().ends_with("Definition");
    return is_type ? type_of(*declaration) : nullptr;
}

std::vector<std::string> SolidityScope::names() const {
    Nodes visible = variables_at(place_);
    visible.append_range(members_of(project_.syntax->of(contract_)));
    if (const Node* own = place_.enclosing("ContractDefinition"))
        visible.append_range(own->children("nodes"));
    std::vector<std::string> all;
    for (const Node* node : visible) {
        if (!is_callable(*node) && !node->name().empty()) all.emplace_back(node->name());
    }
    for (const std::string_view name : self_or_enclosing(place_, "SourceUnit")->texts("exported")) {
        all.emplace_back(name);
    }
    if (place_.is("FunctionDefinition")) all.emplace_back("result");
    return all;
}

}  // namespace assay::lang
