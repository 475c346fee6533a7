// The expressions of one statement: checks their types, and notes what running them may do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lang/spec/functions.hpp"
#include "lang/typer.hpp"

namespace assay::lang::spec {

class Code {
public:
    Code(Names& names, Functions& functions);
    Code(const Code&) = delete;
    Code& operator=(const Code&) = delete;
    ~Code() = default;

    /// Of that type, if one is given.
    Expr check(const Phrase& phrase, const TypeRef& type = nullptr);
    /// The same, but it may be a call that changes state, or the negation of one. No other place
    /// may have such a call, so the order of evaluation never matters.
    Expr check_whole(const Phrase& phrase, const TypeRef& type = nullptr);
    /// A call that stands alone.
    void check_call(const Phrase& call);
    /// Those of `name(a, b)`, or of a bare `name`.
    void check_arguments(const Phrase& call, const std::vector<Binding>& parameters);
    /// A clause, so that it can be tested when the code runs.
    void check_clause(const Phrase& clause);

    Effects effects;
    bool may_panic = false;
    /// That each narrowing conversion loses nothing, as Solidity.
    std::vector<std::string> conversions;
    /// The errors of the functions that it calls.
    std::vector<std::string> errors;

private:
    /// What clauses lack, or read otherwise.
    std::optional<Expr> special(const Phrase& phrase);
    Expr call(const Phrase& phrase, const Function& function, Effects of_call);
    std::optional<Expr> method(const Phrase& phrase);
    Expr conversion(const Phrase& phrase, const TypeRef& type);
    Expr record(const Phrase& phrase);
    void note_change(const Phrase& call);

    Names& names_;
    Functions& functions_;
    Typer typer_;
    const Phrase* whole_ = nullptr;
    bool is_clause_ = false;
};

}  // namespace assay::lang::spec
