// Ethereum's blockchain tests: blocks to accept or reject, and the head and state that they leave.
#pragma once

#include "chain/conformance/vectors.hpp"

namespace assay::chain {

/// A TestRunner.
void run_block_test(evm::Evm& evm, const JsonMember& member, const VectorOptions& options,
                    const CaseSink& sink);

}  // namespace assay::chain
