#pragma once

#include "base/bytes.hpp"

namespace assay::chain {

/// Reads a number of up to eight bytes, least first.
uint64_t little_endian(ByteView bytes);

/// Undoes Snappy's framing format, which its library leaves out, and checks each frame's CRC.
/// Throws InputError.
Bytes unframe_snappy(ByteView framed, size_t limit);

}  // namespace assay::chain
