#pragma once

#include <optional>

#include "check/contract/run.hpp"

namespace assay::check::contract {

/// That the run ends in a panic of its own, with this code if one is given.
Term panics(symbolic::Reasoner& path, const Run& run, std::optional<unsigned> code);

/// That it ends in Panic(0x01), or in the INVALID of an older compiler's `assert`.
inline Term fails_assertion(symbolic::Reasoner& path, const Run& run) {
    return panics(path, run, 1);
}

}  // namespace assay::check::contract
