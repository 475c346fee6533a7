#pragma once

#include <map>
#include <string>

#include "base/bytes.hpp"

namespace assay::inspect {

/// The CBOR that solc and Vyper append. Anyone can write anything there.
struct Metadata {
    /// Zero if there is none.
    size_t size = 0;
    std::map<std::string, std::string> fields;
};

Metadata read_metadata(ByteView code);

}  // namespace assay::inspect
