#include "evm/memory.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <new>
#include <utility>

#include "evm/arena.hpp"

namespace assay::evm {
namespace {

constexpr size_t cleared_at_once = 1024;
/// Past this, memory goes back to the system when the next frame starts.
constexpr size_t most_kept = size_t{1} << 26U;

}  // namespace

Memory::~Memory() { std::free(data_); }

void Memory::reset() {
    size_ = cleared_ = 0;
    if (capacity_ > most_kept) {
        std::free(std::exchange(data_, nullptr));
        capacity_ = 0;
    }
}

void Memory::clear_ahead(size_t size) {
    check_allocation(size);
    const size_t cleared = (size + cleared_at_once - 1) / cleared_at_once * cleared_at_once;
    if (cleared > capacity_) {
        // Unlike a vector, realloc moves a large block without copying it.
        void* data = std::realloc(data_, std::bit_ceil(cleared));
        if (data == nullptr) throw std::bad_alloc();
        data_ = static_cast<uint8_t*>(data);
        capacity_ = std::bit_ceil(cleared);
    }
    std::fill(data_ + cleared_, data_ + cleared, 0);
    cleared_ = cleared;
}

}  // namespace assay::evm
