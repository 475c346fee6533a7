// The compiler's syntax trees, Yul included. Kinds and fields have solc's names.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "project/contract.hpp"

namespace assay::project {

class SyntaxTree;

/// Lives as long as its project. A node's address is its identity.
class Node {
public:
    /// "FunctionDefinition", "YulFunctionCall"
    [[nodiscard]] std::string_view kind() const { return kind_; }
    [[nodiscard]] bool is(std::string_view kind) const { return kind_ == kind; }
    /// Unique in the project, which solc's are not when it has run several times.
    [[nodiscard]] uint64_t id() const { return id_; }
    [[nodiscard]] const SourceRange& range() const { return range_; }
    /// Null for a SourceUnit.
    [[nodiscard]] const Node* parent() const { return parent_; }
    /// The field of the parent that holds this node.
    [[nodiscard]] std::string_view field() const { return field_; }

    /// All of them, in the order of the source.
    [[nodiscard]] std::span<const Node* const> children() const { return children_; }
    /// Those of one field. The gap in `(a, , b)` is null.
    [[nodiscard]] std::span<const Node* const> children(std::string_view field) const;
    /// Null when the field is absent.
    [[nodiscard]] const Node* child(std::string_view field) const;
    /// The declarations between a definition's brackets, and after `returns`. None if it has no
    /// such list.
    [[nodiscard]] std::span<const Node* const> parameters() const;
    [[nodiscard]] std::span<const Node* const> results() const;

    /// A string, number or Boolean as text; empty when the field is absent.
    [[nodiscard]] std::string_view text(std::string_view field) const;
    /// The items of a list of those, such as "names".
    [[nodiscard]] std::span<const std::string_view> texts(std::string_view field) const;
    [[nodiscard]] bool flag(std::string_view field) const { return text(field) == "true"; }
    [[nodiscard]] std::string_view name() const { return text("name"); }
    /// As solc prints it: "mapping(address => uint256)", "struct Vault.Deal storage ref".
    [[nodiscard]] std::string_view type() const { return text("typeString"); }

    /// What an Identifier, MemberAccess, type name or YulIdentifier (`x`, `x.slot`) refers to. Null
    /// for a built-in such as `msg`, and for Yul's own names.
    [[nodiscard]] const Node* declaration() const;
    /// The nodes whose ids a field holds: "linearizedBaseContracts" (the most derived first),
    /// "baseFunctions", "scope". A SourceUnit has "exported:NAME" for each of `texts("exported")`.
    [[nodiscard]] std::vector<const Node*> references(std::string_view field) const;

    /// The nearest ancestor of that kind, or null.
    [[nodiscard]] const Node* enclosing(std::string_view kind) const;
    /// Everything below this node, parents first; only those of one kind, if it is given.
    [[nodiscard]] std::vector<const Node*> descendants(std::string_view kind = {}) const;
    /// The source text that it spans.
    [[nodiscard]] std::string_view source_text() const;

private:
    friend class SyntaxTree;

    struct Field {
        std::string_view name;
        std::vector<const Node*> nodes;
        std::vector<std::string_view> texts;
    };

    [[nodiscard]] const Field* find(std::string_view field) const;

    std::string_view kind_;
    std::string_view field_;
    uint64_t id_ = 0;
    SourceRange range_;
    const Node* parent_ = nullptr;
    const SyntaxTree* tree_ = nullptr;
    std::vector<const Node*> children_;
    std::vector<Field> fields_;
};

/// A source's tree is unpacked when it is first asked for. Threads may share this.
class Syntax {
public:
    virtual ~Syntax() = default;

    /// The SourceUnit of `Project::sources[source]`.
    [[nodiscard]] virtual const Node& unit(uint32_t source) const = 0;

    /// The innermost node that covers the range, of that kind if one is given; or null.
    [[nodiscard]] const Node* at(const SourceRange& range, std::string_view kind = {}) const;
    /// Its ContractDefinition.
    [[nodiscard]] const Node& of(const Contract& contract) const;
    /// Its FunctionDefinition, or the VariableDeclaration of a getter.
    [[nodiscard]] const Node& of(const Function& function) const;
};

/// A contract and its bases, the most derived first.
std::vector<const Node*> linearised_bases(const Node& contract);

/// The functions, or modifiers, that this one overrides, however indirectly.
std::vector<const Node*> overridden_by(const Node& function);

/// What a virtual call of a function or modifier runs in `contract`: itself, or an override, which
/// may be a public variable.
const Node& final_override(const Node& function, const Node& contract);

}  // namespace assay::project
