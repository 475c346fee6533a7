#pragma once

#include <cstddef>
#include <vector>

#include "base/bytes.hpp"

namespace assay::chain {

/// Many byte strings in one buffer.
class ByteStrings {
public:
    /// Adds the string that `write` appends to the buffer that it is given.
    template <typename Write>
    void add(const Write& write) {
        write(buffer_);
        ends_.push_back(buffer_.size());
    }

    void reserve_bytes(size_t size) { buffer_.reserve(size); }
    void clear() {
        buffer_.clear();
        ends_.clear();
    }

    [[nodiscard]] size_t size() const { return ends_.size(); }
    /// Valid until the next string is added.
    ByteView operator[](size_t index) const {
        return ByteView{buffer_}.first(ends_[index]).subspan(index == 0 ? 0 : ends_[index - 1]);
    }

    /// The Keccak hash of each string. Several are computed at once.
    [[nodiscard]] std::vector<Hash> hashes() const;

private:
    Bytes buffer_;
    std::vector<size_t> ends_;
};

}  // namespace assay::chain
