#include "chain/archive/framing.hpp"

#include <absl/crc/crc32c.h>
#include <snappy.h>

#include <bit>
#include <ranges>

#include "base/error.hpp"

namespace assay::chain {
namespace {

constexpr std::string_view stream_start("\xff\x06\0\0sNaPpY", 10);
constexpr uint8_t compressed_frame = 0;
constexpr uint8_t plain_frame = 1;
constexpr uint8_t first_skippable_frame = 0x80;
constexpr size_t header_size = 4;
constexpr size_t checksum_size = 4;
constexpr size_t largest_frame = 1U << 16U;

void require(bool condition, const char* fault) {
    if (!condition) throw InputError(fault);
}

uint32_t checksum_of(ByteView data) {
    return std::rotr(static_cast<uint32_t>(absl::ComputeCrc32c(as_text(data))), 15) + 0xa282ead8U;
}

void append_uncompressed(Bytes& out, std::string_view packed) {
    size_t size = 0;
    const bool has_size = snappy::GetUncompressedLength(packed.data(), packed.size(), &size);
    require(has_size && size <= largest_frame, "the Snappy data is damaged");
    out.resize(out.size() + size);
    char* const place = reinterpret_cast<char*>(out.data() + out.size() - size);
    require(snappy::RawUncompress(packed.data(), packed.size(), place),
            "the Snappy data is damaged");
}

}  // namespace

uint64_t little_endian(ByteView bytes) {
    uint64_t number = 0;
    for (const uint8_t byte : bytes | std::views::reverse) number = (number << 8U) | byte;
    return number;
}

Bytes unframe_snappy(ByteView framed, size_t limit) {
    require(as_text(framed).starts_with(stream_start), "this is not framed Snappy data");
    Bytes out;
    while (!framed.empty()) {
        require(framed.size() >= header_size, "a Snappy frame is cut short");
        const uint8_t kind = framed[0];
        const size_t size = little_endian(framed.subspan(1, header_size - 1));
        require(size <= framed.size() - header_size, "a Snappy frame is cut short");
        const ByteView frame = framed.subspan(header_size, size);
        framed = framed.subspan(header_size + size);
        if (kind >= first_skippable_frame) continue;
        require(kind <= plain_frame && size >= checksum_size, "a Snappy frame is malformed");
        const size_t start = out.size();
        if (kind == compressed_frame) {
            append_uncompressed(out, as_text(frame.subspan(checksum_size)));
        } else {
            append(out, frame.subspan(checksum_size));
        }
        require(
            checksum_of(ByteView{out}.subspan(start)) == little_endian(frame.first(checksum_size)),
            "the checksum is wrong");
        if (out.size() > limit)
            throw InputError("it holds more than the limit of " + std::to_string(limit) + " bytes");
    }
    return out;
}

}  // namespace assay::chain
