// Random cases that reach deep. The C++ EVM runs a case while it is being made, so that gas, nonces
// and balances can be set at their limits, but what it answers is never taken for the truth.
#pragma once

#include <cstdint>
#include <optional>
#include <ostream>

#include "protocol.hpp"
#include "scene.hpp"

namespace assay::differential {

Case random_case(drt::Choices& choices, evm::Evm& evm, Audience audience);

/// The next transaction of a case, whose earlier ones have left `state` and used `gas_used`.
evm::Transaction random_transaction(const Scene& scene, const Case& made, const evm::State& state,
                                    uint64_t gas_used, evm::Evm& evm);

evm::Header random_environment(const Scene& scene);
/// A header and its parent, of which about half fit.
void make_header_case(const Scene& scene, Case& made);

/// The code of a contract, by its place in the cast. The first reports what it saw in a log.
Bytes random_contract(const Scene& scene, size_t place);
Bytes random_init_code(const Scene& scene);
/// Calls or creates a copy of itself until it is too deep.
Bytes bottomless_contract(const Scene& scene);

struct PrecompileCall {
    uint64_t address = 0;
    Bytes input;
    /// It may be past the end of the input, which then goes on with zeros.
    uint64_t size = 0;
};

/// Valid more often than not.
PrecompileCall random_precompile_call(const Scene& scene);

/// Prints how far the cases of a generator get. False if they miss an opcode, an exit or the like.
bool measure_reach(const drt::Generator& generator, uint64_t seed, uint64_t cases,
                   std::ostream& out);

}  // namespace assay::differential
