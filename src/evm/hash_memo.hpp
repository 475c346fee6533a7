// Remembers the hashes of mapping slots, for a caller that runs the same code over and over.
#pragma once

#include <algorithm>
#include <vector>

#include "crypto/keccak.hpp"

namespace assay::evm {

class HashMemo {
public:
    HashMemo() : entries_(capacity, {{}, to_word(crypto::keccak256(Input{}))}) {}

    Word keccak(ByteView data) {
        if (data.size() != Input::size()) return to_word(crypto::keccak256(data));
        const uint64_t key = hash_value(Word::load(data.data()));
        const uint64_t slot = hash_value(Word::load(data.data() + sizeof(Word)));
        Entry& entry = entries_[(key + (3 * slot)) % capacity];
        if (!std::ranges::equal(entry.input, data)) {
            entry = {from_view<Input>(data), to_word(crypto::keccak256(data))};
        }
        return entry.hash;
    }

private:
    /// A key and a slot.
    using Input = FixedBytes<2 * sizeof(Word)>;

    struct Entry {
        Input input;
        Word hash;
    };

    static constexpr size_t capacity = 2048;

    std::vector<Entry> entries_;
};

}  // namespace assay::evm
