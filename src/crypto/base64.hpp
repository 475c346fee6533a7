#pragma once

#include <string>

#include "base/bytes.hpp"

namespace assay::crypto {

/// In the standard alphabet, with padding.
std::string to_base64(ByteView bytes);

}  // namespace assay::crypto
