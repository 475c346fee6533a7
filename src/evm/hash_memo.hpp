// Remembers the hashes that place arrays and mappings, for a caller that repeats itself.
#pragma once

#include <vector>

#include "base/bytes.hpp"

namespace assay::evm {

class HashMemo {
public:
    HashMemo();

    Word keccak(ByteView data);

private:
    struct Entry {
        /// One word or two; none while the entry is unused.
        size_t size = 0;
        Word first;
        Word last;
        Word hash;
    };

    std::vector<Entry> entries_;
};

}  // namespace assay::evm
