#pragma once

#include "evm/evm.hpp"
#include "project/abi.hpp"

namespace assay::inspect {

/// Whether code takes ether, as far as the check that compilers put first shows.
class Payability {
public:
    explicit Payability(ByteView code);

    bool of_function(project::Selector selector);
    /// With no calldata, or with some that selects nothing.
    bool of_fallback();

private:
    struct Run;

    Run run(ByteView calldata, const Word& value);
    bool of_calldata(ByteView calldata);

    evm::State start_;
    evm::Evm evm_;
};

}  // namespace assay::inspect
