#pragma once

#include <cstddef>
#include <cstdint>

#include "base/bytes.hpp"

namespace assay::evm {

/// The memory of a frame. All its spare room holds zeros, so that growing is a single store.
class Memory {
public:
    Memory();
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;
    ~Memory();

    [[nodiscard]] uint8_t* data() const { return data_; }
    [[nodiscard]] size_t size() const { return size_; }
    [[nodiscard]] ByteView bytes() const { return {data_, size_}; }

    [[nodiscard]] bool covers(const Word& offset, const Word& size) const {
        if (size.is_zero()) return true;
        // No sum of what passes the first test wraps.
        const Word both = offset | size;
        const uint64_t high = both.limbs[1] | both.limbs[2] | both.limbs[3] | (both.low() >> 40U);
        return high == 0 && offset.low() + size.low() <= size_;
    }

    /// The new size is greater than the present one.
    void grow_to(size_t size) {
        if (size > capacity_) [[unlikely]] {
            reallocate(size);
        }
        size_ = size;
    }

    void clear() {
        if (size_ != 0) wipe();
    }

private:
    void reallocate(size_t size);
    void wipe();

    uint8_t* data_ = nullptr;
    size_t size_ = 0;
    size_t capacity_ = 0;
};

}  // namespace assay::evm
