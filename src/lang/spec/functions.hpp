#pragma once

#include <map>
#include <set>

#include "lang/spec/solidity.hpp"

namespace assay::lang::spec {

/// What some code may do, with the functions that it calls.
struct Effects {
    bool reads = false;
    /// It writes storage, logs, sends ether or makes a call that is not static.
    bool changes = false;
    /// It may revert other than by an error of its signature, or its own `requires` and `guard`.
    bool may_fail = false;
};

/// Writes a contract's functions. One is compiled before its callers, which need its effects.
class Functions {
public:
    explicit Functions(Names& names) : names_(names) {}

    void write(Lines& out);
    /// For a call at `call`. Throws on recursion.
    Effects call(const Function& function, Span call);

private:
    struct Written {
        Effects effects;
        Lines clauses;
        Lines body;
    };

    const Written& compiled(const Function& function);
    [[nodiscard]] std::string header(const Function& function, const Effects& effects) const;

    Names& names_;
    std::map<const Function*, Written> written_;
    std::set<const Function*> open_;
    std::set<const Function*> called_;
};

}  // namespace assay::lang::spec
