#pragma once

#include <cstddef>
#include <cstdint>

#include "base/bytes.hpp"

namespace assay::evm {

/// The memory of a frame. It is cleared some way ahead, so that growing is mostly one store.
class Memory {
public:
    Memory() = default;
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
        if (size > cleared_) [[unlikely]] {
            clear_ahead(size);
        }
        size_ = size;
    }

    /// Makes it empty, for the next frame.
    void reset();

private:
    void clear_ahead(size_t size);

    uint8_t* data_ = nullptr;
    size_t size_ = 0;
    /// From the size up to here there are zeros.
    size_t cleared_ = 0;
    size_t capacity_ = 0;
};

}  // namespace assay::evm
