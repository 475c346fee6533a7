#include "base/rlp.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/word.hpp"

namespace assay::rlp {
namespace {

constexpr uint8_t string_tag = 0x80;
constexpr uint8_t list_tag = 0xc0;
constexpr size_t max_short_size = 55;

/// A number in big-endian form, without leading zeros.
class Digits {
public:
    explicit Digits(uint64_t number)
        : padded_(std::bit_cast<FixedBytes<8>>(std::byteswap(number))),
          size_((std::bit_width(number) + 7) / 8) {}
    [[nodiscard]] ByteView view() const { return ByteView{padded_}.last(size_); }

private:
    FixedBytes<8> padded_;
    size_t size_;
};

void encode_header(Bytes& out, uint8_t tag, size_t size) {
    if (size <= max_short_size) {
        out.push_back(tag + size);
        return;
    }
    const Digits digits(size);
    out.push_back(tag + max_short_size + digits.view().size());
    append(out, digits.view());
}

uint64_t to_number(ByteView digits) {
    uint64_t number = 0;
    for (const uint8_t digit : digits) number = (number << 8U) | digit;
    return number;
}

[[noreturn, gnu::cold]] void fail(ptrdiff_t offset, const std::string& cause) {
    throw InputError("invalid RLP at byte " + std::to_string(offset) + ": " + cause);
}

}  // namespace

void encode(Bytes& out, ByteView string) {
    if (string.size() != 1 || string[0] >= string_tag)
        encode_header(out, string_tag, string.size());
    append(out, string);
}

void encode(Bytes& out, uint64_t number) { encode(out, Digits(number).view()); }

void encode(Bytes& out, const Word& number) {
    const Hash padded = to_hash(number);
    encode(out, ByteView{padded}.last(byte_length(number)));
}

void encode_list_header(Bytes& out, size_t payload_size) {
    encode_header(out, list_tag, payload_size);
}

size_t begin_list(Bytes& out) {
    out.push_back(list_tag);
    return out.size();
}

void end_list(Bytes& out, size_t start) {
    const size_t size = out.size() - start;
    if (size <= max_short_size) {
        out[start - 1] = list_tag + size;
        return;
    }
    const Digits digits(size);
    const ByteView view = digits.view();
    out[start - 1] = list_tag + max_short_size + view.size();
    out.insert(out.begin() + static_cast<ptrdiff_t>(start), view.begin(), view.end());
}

bool Reader::next_is_list() const { return !rest_.empty() && rest_[0] >= list_tag; }

size_t Reader::count() const {
    size_t items = 0;
    for (Reader copy = *this; !copy.empty(); copy.item()) ++items;
    return items;
}

Item Reader::item() {
    const ptrdiff_t offset = rest_.data() - origin_;
    if (rest_.empty()) fail(offset, "expected another item, but found the end");
    const bool is_list = next_is_list();
    size_t header_size = 0;
    size_t size = 1;
    if (rest_[0] >= string_tag) {
        header_size = 1;
        size = rest_[0] - (is_list ? list_tag : string_tag);
    }
    if (size > max_short_size) {
        header_size += size - max_short_size;
        if (header_size > rest_.size()) fail(offset, "the input ends inside a length");
        if (rest_[1] == 0) fail(offset, "a length has a leading zero");
        size = to_number(rest_.subspan(1, header_size - 1));
        if (size <= max_short_size) fail(offset, "a short item has a long header");
    }
    if (size > rest_.size() - header_size) {
        fail(offset, "an item needs " + std::to_string(size) + " bytes, but only " +
                         std::to_string(rest_.size() - header_size) + " remain");
    }
    if (rest_[0] == string_tag + 1 && rest_[1] < string_tag) {
        fail(offset, "a single byte below 0x80 has a header");
    }
    const ByteView encoded = rest_.first(header_size + size);
    rest_ = rest_.subspan(encoded.size());
    return {is_list, encoded.last(size), encoded};
}

Reader Reader::list() {
    const Item next = item();
    if (!next.is_list) fail(next.encoded.data() - origin_, "expected a list, but found a string");
    return {next.payload, origin_};
}

ByteView Reader::bytes() {
    const Item next = item();
    if (next.is_list) fail(next.encoded.data() - origin_, "expected a string, but found a list");
    return next.payload;
}

ByteView Reader::bytes(size_t size) {
    const ptrdiff_t offset = rest_.data() - origin_;
    const ByteView string = bytes();
    if (string.size() != size) {
        fail(offset, "expected " + std::to_string(size) + " bytes, but found " +
                         std::to_string(string.size()));
    }
    return string;
}

ByteView Reader::number(size_t max_size) {
    const ptrdiff_t offset = rest_.data() - origin_;
    const ByteView digits = bytes();
    if (!digits.empty() && digits[0] == 0) fail(offset, "a number has a leading zero");
    if (digits.size() > max_size) {
        fail(offset, "a number does not fit in " + std::to_string(8 * max_size) + " bits");
    }
    return digits;
}

uint64_t Reader::uint64() { return to_number(number(sizeof(uint64_t))); }

Word Reader::word() { return to_word(number(sizeof(Word))); }

void Reader::finish() const {
    if (!rest_.empty()) fail(rest_.data() - origin_, "expected the end, but found more");
}

Reader read_list(ByteView input) {
    Reader whole(input);
    const Reader items = whole.list();
    whole.finish();
    return items;
}

}  // namespace assay::rlp
