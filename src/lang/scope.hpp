// The names that an expression may use.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lang/expression.hpp"

namespace assay::project {
struct Contract;
struct Project;
}  // namespace assay::project

namespace assay::lang {

/// A name may have dots, as `tx.to` and `Fees.MAX` do; the longest that is known wins.
class Scope {
public:
    virtual ~Scope() = default;

    /// Throws InputError, with a bare reason, for a name that exists but cannot be used here.
    [[nodiscard]] virtual std::optional<Expr> find(const std::string& name) const = 0;
    /// Null if there is none. Elementary types need no scope.
    [[nodiscard]] virtual TypeRef find_type(const std::string& /*name*/) const { return nullptr; }
    /// From which to suggest one.
    [[nodiscard]] virtual std::vector<std::string> names() const = 0;
    /// Whether `this`, `msg.*`, `tx.*` and `block.*` exist where `find` does not give them.
    [[nodiscard]] virtual bool has_context() const { return true; }
};

/// A table of names, in front of another scope if one is given, which must outlive it.
class NameScope : public Scope {
public:
    explicit NameScope(const Scope* outer = nullptr) : outer_(outer) {}

    /// A `custom` variable that the Environment will know by `index`.
    void declare(const std::string& name, TypeRef type, size_t index);
    /// A name for a whole expression.
    void define(const std::string& name, Expr meaning);

    [[nodiscard]] std::optional<Expr> find(const std::string& name) const override;
    [[nodiscard]] TypeRef find_type(const std::string& name) const override;
    [[nodiscard]] std::vector<std::string> names() const override;
    [[nodiscard]] bool has_context() const override {
        return outer_ != nullptr && outer_->has_context();
    }

private:
    const Scope* outer_;
    std::map<std::string, Expr> meanings_;
};

/// What is visible at a place in Solidity source, laid out as in `contract`. A base's private
/// variables are visible too, and `Base.name` picks among several of one name.
class SolidityScope : public Scope {
public:
    /// `place` is the definition of the contract or a base; of a function or modifier, which adds
    /// its arguments and results; or a loop, which adds locals. Null means the contract.
    SolidityScope(const project::Project& project, const project::Contract& contract,
                  const project::Node* place = nullptr);

    /// What a VariableDeclaration stands for. Throws InputError if it has no value here.
    [[nodiscard]] Expr meaning_of(const project::Node& declaration) const;

    [[nodiscard]] std::optional<Expr> find(const std::string& name) const override;
    [[nodiscard]] TypeRef find_type(const std::string& name) const override;
    [[nodiscard]] std::vector<std::string> names() const override;

private:
    [[nodiscard]] const project::Node* declaration_of(const std::string& name) const;
    [[nodiscard]] Expr constant_of(const project::Node& declaration,
                                   std::map<const project::Node*, Expr>& known) const;

    const project::Project& project_;
    const project::Contract& contract_;
    const project::Node& place_;
    /// The values of the constants that the one at `place_` names, while that is worked out.
    const std::map<const project::Node*, Expr>* constants_ = nullptr;
};

}  // namespace assay::lang
