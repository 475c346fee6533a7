// What the names of a `.spec` file mean. None hides another, so a clause cannot be misread.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lang/scope.hpp"
#include "lang/spec/tree.hpp"

namespace assay::lang::spec {

/// The two kinds of thing after `->`.
struct Outcomes {
    /// Null if it returns nothing.
    TypeRef value;
    std::vector<std::string> errors;
};

class Names final : public Scope {
public:
    /// Declares all that the contract does. It gains the errors that only a `->` names.
    Names(const Tokens& tokens, Contract& contract);

    [[nodiscard]] const Tokens& tokens() const { return tokens_; }
    [[nodiscard]] const Contract& contract() const { return contract_; }
    [[nodiscard]] TypeRef resolve(const TypeName& type) const;
    [[nodiscard]] Outcomes outcomes_of(const Function& function) const;

    /// Throws if the name is taken, or is a word of Solidity's.
    void check_free(const Name& name) const;
    /// `stem`, with a number after it if that is taken.
    [[nodiscard]] std::string fresh(const std::string& stem) const;

    /// An argument, a result or a local.
    void declare(const Name& name, Variable::Kind kind, const TypeRef& type);
    /// Those that are visible, the oldest first.
    std::vector<Expr> locals;

    [[nodiscard]] std::optional<Expr> find(const std::string& name) const override;
    [[nodiscard]] TypeRef find_type(const std::string& name) const override;
    [[nodiscard]] std::vector<std::string> names() const override;

    [[noreturn]] void fail(Span span, std::string_view message, std::string_view help = {}) const {
        tokens_.document().fail(span, message, help);
    }

private:
    void claim(const Name& name);
    void declare_types();
    void declare_variables();
    void declare_implied_errors();
    [[nodiscard]] std::vector<std::string> type_names() const;

    const Tokens& tokens_;
    Contract& contract_;
    std::map<std::string, Span> claimed_;
    std::map<std::string, TypeRef> types_;
    std::map<std::string, Expr> values_;
};

/// "uint256" for "u256", "int8" for "i8", and any other name as it is.
std::string solidity_name(const std::string& name);

/// The item with that name, or null.
template <class Item>
const Item* find_named(const std::vector<Item>& items, std::string_view name) {
    for (const Item& item : items) {
        if (item.name.text == name) return &item;
    }
    return nullptr;
}

}  // namespace assay::lang::spec
