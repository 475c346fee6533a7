// Recursive Length Prefix, Ethereum's serialisation (Yellow Paper, appendix B).
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/bytes.hpp"
#include "base/word.hpp"

namespace assay::rlp {

// Each encoder appends to the buffer. What it encodes must not lie in that buffer.
void encode(Bytes& out, ByteView string);
void encode(Bytes& out, uint64_t number);
void encode(Bytes& out, const Word& number);

/// Starts a list whose payload's size is known. The caller appends the payload.
void encode_list_header(Bytes& out, size_t payload_size);

/// Starts a list of unknown size. Append its items, then pass the result to end_list.
[[nodiscard]] size_t begin_list(Bytes& out);
void end_list(Bytes& out, size_t start);

template <typename... Items>
void encode_list(Bytes& out, const Items&... items) {
    const size_t start = begin_list(out);
    (encode(out, items), ...);
    end_list(out, start);
}

/// One string or list, as views into the input.
struct Item {
    bool is_list = false;
    ByteView payload;
    /// The header and the payload.
    ByteView encoded;
};

/// Reads items in turn, without copying. Anything but the one canonical encoding of the kind of
/// item that was asked for throws InputError, which gives the offset from the start of the input.
class Reader {
public:
    explicit Reader(ByteView input) : rest_(input), origin_(input.data()) {}

    [[nodiscard]] bool empty() const { return rest_.empty(); }
    /// What has not been read yet.
    [[nodiscard]] ByteView rest() const { return rest_; }
    [[nodiscard]] bool next_is_list() const;
    /// The number of items left.
    [[nodiscard]] size_t count() const;

    Item item();
    /// A reader of the items of the next list.
    Reader list();
    ByteView bytes();
    /// A string of exactly this size.
    ByteView bytes(size_t size);
    uint64_t uint64();
    Word word();
    Hash hash() { return fixed<Hash>(); }
    Address address() { return fixed<Address>(); }
    template <typename Fixed>
    Fixed fixed() {
        return from_view<Fixed>(bytes(Fixed::size()));
    }

    /// Throws unless everything has been read.
    void finish() const;

private:
    Reader(ByteView input, const uint8_t* origin) : rest_(input), origin_(origin) {}
    ByteView number(size_t max_size);

    ByteView rest_;
    const uint8_t* origin_;
};

/// A reader of the items of a list that is the whole input.
Reader read_list(ByteView input);

}  // namespace assay::rlp
