#include "evm/code.hpp"

#include <algorithm>

#include "crypto/keccak.hpp"

namespace assay::evm {

Code::Code(ByteView bytes, const Hash& hash)
    : padded_(std::make_unique_for_overwrite<uint8_t[]>(bytes.size() + (2 * code_padding))),
      size_(bytes.size()),
      hash_(hash) {
    pad_code(bytes, padded_.get());
}

SharedCode make_code(ByteView bytes) {
    return bytes.empty() ? nullptr : make_code(bytes, crypto::keccak256(bytes));
}

SharedCode make_code(ByteView bytes, const Hash& hash) {
    return bytes.empty() ? nullptr : std::make_shared<const Code>(bytes, hash);
}

ByteView pad_code(ByteView code, uint8_t* padded) {
    uint8_t* start = std::fill_n(padded, code_padding, 0);
    std::fill_n(std::ranges::copy(code, start).out, code_padding, 0);
    return {start, code.size()};
}

}  // namespace assay::evm
