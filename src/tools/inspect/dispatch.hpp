// How code answers selectors, found by running it.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "evm/evm.hpp"
#include "project/abi.hpp"

namespace assay::inspect {

/// Where a run is once only one selector could have led there.
struct Entry {
    /// The jump that settled it, and the instruction after that.
    size_t branch = 0;
    size_t pc = 0;
    /// The items that are constants. The top comes last.
    std::vector<std::optional<Word>> stack;
};

struct Dispatch {
    std::map<project::Selector, Entry> entries;
    bool is_complete = true;
};

/// Runs the code with the selector as its only unknown, which finds the functions whether they are
/// looked up in turn, by halves or in a table.
Dispatch find_dispatch(ByteView code);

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
