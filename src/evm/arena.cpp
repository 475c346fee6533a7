#include "evm/arena.hpp"

#include <string>

#include "base/error.hpp"

namespace assay::evm {
namespace {

constexpr size_t first_chunk_size = size_t{1} << 16U;
constexpr size_t most_doublings = 6;

}  // namespace

void check_allocation(size_t size) {
    if (size > allocation_limit) {
        throw InputError("the code has paid for " + std::to_string(size) +
                         " bytes of memory, but the limit is 4 GiB");
    }
}

size_t Arena::size() const {
    size_t total = 0;
    for (const Chunk& chunk : std::span{chunks_}.first(now_.chunks)) total += chunk.size;
    return total;
}

size_t Arena::capacity() const {
    size_t total = 0;
    for (const Chunk& chunk : chunks_) total += chunk.size;
    return total;
}

void Arena::open_chunk(size_t size) {
    check_allocation(size);
    if (now_.chunks == chunks_.size()) chunks_.emplace_back();
    Chunk& chunk = chunks_[now_.chunks];
    if (chunk.size < size) {
        const size_t usual = first_chunk_size << std::min(now_.chunks, most_doublings);
        const size_t wanted = std::max(usual, aligned(size));
        chunk = {std::make_unique_for_overwrite<uint8_t[]>(wanted), wanted};
    }
    now_ = {now_.chunks + 1, chunk.bytes.get(), chunk.bytes.get() + chunk.size};
}

}  // namespace assay::evm
