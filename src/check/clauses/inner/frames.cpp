#include "check/clauses/inner/frames.hpp"

#include <algorithm>

#include "lang/reach.hpp"

namespace assay::check::inner {
namespace {

using Nodes = std::vector<const Node*>;

/// No function has more ways to reach its body than this, unless it is meant to.
constexpr size_t most_layouts = 64;

size_t size_of(const Node& declaration) {
    const Node* type = declaration.child("typeName");
    if (type == nullptr) return 1;
    if (type->is("FunctionTypeName")) return type->text("visibility") == "external" ? 2 : 1;
    if (declaration.text("storageLocation") != "calldata") return 1;
    const bool has_length = type->is("ArrayTypeName") ? type->child("length") == nullptr
                                                      : type->is("ElementaryTypeName");
    return has_length ? 2 : 1;
}

/// Those in scope where a statement begins, or for a loop, at its condition.
Nodes locals_at(const Node& statement) {
    Nodes locals;
    const auto prepend = [&](const Node* declaring) {
        if (declaring == nullptr || !declaring->is("VariableDeclarationStatement")) return;
        locals.insert_range(locals.begin(), declaring->children("declarations"));
    };
    for (const Node* at = &statement; at->parent() != nullptr; at = at->parent()) {
        if (at->is("ForStatement")) prepend(at->child("initializationExpression"));
        if (at->is("TryCatchClause")) locals.insert_range(locals.begin(), at->parameters());
        if (at->field() != "statements") continue;
        const auto siblings = at->parent()->children("statements");
        for (auto earlier = std::ranges::find(siblings, at); earlier != siblings.begin();) {
            prepend(*--earlier);
        }
    }
    std::erase(locals, nullptr);
    return locals;
}

Layout extended(Layout layout, const Node& statement) {
    layout.add(locals_at(statement));
    return layout;
}

}  // namespace

void Layout::add(std::span<const Node* const> declarations) {
    for (const Node* declaration : declarations) {
        offsets[declaration] = height;
        height += size_of(*declaration);
    }
}

size_t words_of(std::span<const Node* const> declarations) {
    Layout layout;
    layout.add(declarations);
    return layout.height;
}

std::vector<Layout> layouts_at(const Node& loop, const Node& function, const Node& contract) {
    std::vector<Layout> found;
    std::vector<Layout> ways{{&function}};
    ways[0].add(function.parameters());
    ways[0].add(function.results());
    for (const Node* invocation : function.children("modifiers")) {
        const Node* modifier = lang::modifier_of(*invocation, contract);
        if (modifier == nullptr) continue;
        for (Layout& way : std::exchange(ways, {})) {
            way.add(modifier->parameters());
            if (loop.enclosing("ModifierDefinition") == modifier)
                found.push_back(extended(way, loop));
            for (const Node* placeholder : modifier->descendants("PlaceholderStatement")) {
                if (ways.size() < most_layouts) ways.push_back(extended(way, *placeholder));
            }
        }
    }
    if (loop.enclosing("FunctionDefinition") != &function) return found;
    for (const Layout& way : ways) found.push_back(extended(way, loop));
    return found;
}

/// A constructor runs that of the next base on top of its own parameters.
size_t base_of_constructor(const Node& constructor, const Node& contract) {
    size_t base = 0;
    for (const Node* derived : linearised_bases(contract)) {
        if (derived == constructor.parent()) break;
        for (const Node* member : derived->children("nodes")) {
            if (member->text("kind") == "constructor") base += words_of(member->parameters());
        }
    }
    return base;
}

}  // namespace assay::check::inner
