#include "project/syntax.hpp"

#include <algorithm>
#include <ranges>
#include <stdexcept>

namespace assay::project {
namespace {

bool covers(const SourceRange& outer, const SourceRange& inner) {
    return outer.offset <= inner.offset &&
           inner.offset + inner.length <= outer.offset + outer.length;
}

std::span<const Node* const> declarations_in(const Node* list) {
    return list == nullptr ? std::span<const Node* const>{} : list->children("parameters");
}

const Node& definition_at(const Syntax& syntax, const SourceRange& range) {
    const Node* node = syntax.at(range);
    if (node == nullptr) throw std::logic_error("a definition is missing from its syntax tree");
    return *node;
}

}  // namespace

const Node::Field* Node::find(std::string_view field) const {
    const auto found = std::ranges::find(fields_, field, &Field::name);
    return found == fields_.end() ? nullptr : &*found;
}

std::span<const Node* const> Node::children(std::string_view field) const {
    const Field* found = find(field);
    return found == nullptr ? std::span<const Node* const>{} : found->nodes;
}

const Node* Node::child(std::string_view field) const {
    const auto nodes = children(field);
    return nodes.empty() ? nullptr : nodes.front();
}

std::span<const Node* const> Node::parameters() const {
    return declarations_in(child("parameters"));
}

std::span<const Node* const> Node::results() const {
    return declarations_in(child("returnParameters"));
}

std::span<const std::string_view> Node::texts(std::string_view field) const {
    const Field* found = find(field);
    return found == nullptr ? std::span<const std::string_view>{} : found->texts;
}

std::string_view Node::text(std::string_view field) const {
    const auto all = texts(field);
    return all.empty() ? std::string_view{} : all.front();
}

const Node* Node::enclosing(std::string_view kind) const {
    const Node* node = parent_;
    while (node != nullptr && !node->is(kind)) node = node->parent_;
    return node;
}

std::vector<const Node*> Node::descendants(std::string_view kind) const {
    std::vector<const Node*> found;
    std::vector<const Node*> pending(children_.rbegin(), children_.rend());
    while (!pending.empty()) {
        const Node* node = pending.back();
        pending.pop_back();
        if (kind.empty() || node->is(kind)) found.push_back(node);
        pending.insert(pending.end(), node->children_.rbegin(), node->children_.rend());
    }
    return found;
}

const Node* Syntax::at(const SourceRange& range, std::string_view kind) const {
    const Node* found = nullptr;
    for (const Node* node = &unit(range.source); node != nullptr;) {
        if (kind.empty() || node->is(kind)) found = node;
        const auto children = node->children();
        const auto inner = std::ranges::find_if(
            children, [&](const Node* child) { return covers(child->range(), range); });
        node = inner == children.end() ? nullptr : *inner;
    }
    return found;
}

const Node& Syntax::of(const Contract& contract) const {
    return definition_at(*this, contract.definition);
}

const Node& Syntax::of(const Function& function) const {
    return definition_at(*this, function.definition);
}

std::vector<const Node*> linearised_bases(const Node& contract) {
    return contract.references("linearizedBaseContracts");
}

std::vector<const Node*> overridden_by(const Node& function) {
    std::vector<const Node*> all{&function};
    for (size_t next = 0; next < all.size(); ++next) {
        // The last is the spelling before solc 0.6.
        for (const char* field : {"baseFunctions", "baseModifiers", "superFunction"}) {
            for (const Node* base : all[next]->references(field)) {
                if (!std::ranges::contains(all, base)) all.push_back(base);
            }
        }
    }
    all.erase(all.begin());
    return all;
}

const Node& final_override(const Node& function, const Node& contract) {
    const auto runs = [&](const Node* member) {
        return member->name() == function.name() &&
               (member == &function || std::ranges::contains(overridden_by(*member), &function));
    };
    const Node* found = &function;
    for (const Node* base : linearised_bases(contract) | std::views::reverse) {
        for (const Node* member : base->children("nodes") | std::views::filter(runs))
            found = member;
    }
    return *found;
}

}  // namespace assay::project
