#include "evm/memory.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <new>

#include "evm/arena.hpp"

namespace assay::evm {
namespace {

constexpr size_t least_capacity = size_t{1} << 13U;
/// Past this, memory goes back to the system when the next frame starts.
constexpr size_t most_kept = size_t{1} << 23U;

}  // namespace

Memory::Memory() { reallocate(0); }

Memory::~Memory() { std::free(data_); }

void Memory::reallocate(size_t size) {
    check_allocation(size);
    const size_t capacity = std::bit_ceil(std::max(size, least_capacity));
    // Unlike a vector, calloc leaves the pages of a large block untouched.
    auto* data = static_cast<uint8_t*>(std::calloc(capacity, 1));
    if (data == nullptr) throw std::bad_alloc();
    std::copy_n(data_, size_, data);
    std::free(data_);
    data_ = data;
    capacity_ = capacity;
}

void Memory::wipe() {
    const size_t used = std::exchange(size_, 0);
    if (capacity_ > most_kept) {
        reallocate(0);
    } else {
        std::fill_n(data_, used, 0);
    }
}

}  // namespace assay::evm
