#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace assay::evm {

/// The most that one byte string, or the memory of one frame, may take. It costs over 2^45 gas.
inline constexpr size_t allocation_limit = size_t{1} << 32U;

/// Throws InputError if the size is past allocation_limit.
void check_allocation(size_t size);

/// Memory that is handed out in order, and taken back to a mark. It is kept for the next use.
class Arena {
public:
    /// The default one stands before everything.
    struct Mark {
        size_t chunks = 0;
        uint8_t* next = nullptr;
        uint8_t* end = nullptr;
    };

    [[nodiscard]] const Mark& mark() const { return now_; }
    /// What was allocated since the mark stays readable until the next allocation.
    void release(const Mark& mark) { now_ = mark; }
    void clear() { now_ = {}; }

    /// Room for `size` bytes, of which `advance` then takes as many as were needed.
    uint8_t* reserve(size_t size) {
        if (size > static_cast<size_t>(now_.end - now_.next)) [[unlikely]] {
            open_chunk(size);
        }
        return now_.next;
    }
    void advance(size_t size) { now_.next += aligned(size); }

    /// The items are not initialised, and are never destroyed.
    template <typename Item = uint8_t>
        requires std::is_trivially_destructible_v<Item>
    Item* allocate(size_t count) {
        uint8_t* start = reserve(count * sizeof(Item));
        advance(count * sizeof(Item));
        return reinterpret_cast<Item*>(start);
    }

    template <typename Item>
    std::span<const Item> copy(std::span<const Item> items) {
        Item* start = allocate<Item>(items.size());
        std::uninitialized_copy(items.begin(), items.end(), start);
        return {start, items.size()};
    }

    /// The size of the chunks in use.
    [[nodiscard]] size_t size() const;
    /// The size of all the chunks that it holds.
    [[nodiscard]] size_t capacity() const;

private:
    struct Chunk {
        std::unique_ptr<uint8_t[]> bytes;
        size_t size = 0;
    };

    static constexpr size_t aligned(size_t size) { return (size + 7) & ~size_t{7}; }

    void open_chunk(size_t size);

    Mark now_;
    std::vector<Chunk> chunks_;
};

}  // namespace assay::evm
