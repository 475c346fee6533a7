// A view function to call after each block or transaction.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hooks/names.hpp"
#include "lang/expression.hpp"
#include "project/abi.hpp"

namespace assay::hooks {

struct Probe {
    /// By which a condition may use its result. It may be empty.
    std::string name;
    lang::Expr contract;
    /// Without one, `calldata` is sent as it is.
    std::optional<project::Signature> function;
    Bytes calldata;
    std::vector<lang::Expr> arguments;
    std::vector<project::AbiType> results;

    void add_reads(Reads& reads) const;
};

/// Reads "[NAME=]CONTRACT function(TYPES)[(TYPES)] ARGUMENT..." or "[NAME=]CONTRACT CALLDATA".
/// Throws InputError.
Probe parse_probe(std::string_view text);

}  // namespace assay::hooks
