#include "crypto/base64.hpp"

#include <openssl/evp.h>

namespace assay::crypto {

std::string to_base64(ByteView bytes) {
    Bytes text((4 * (bytes.size() / 3)) + 5);
    text.resize(EVP_EncodeBlock(text.data(), bytes.data(), static_cast<int>(bytes.size())));
    return std::string(as_text(text));
}

}  // namespace assay::crypto
