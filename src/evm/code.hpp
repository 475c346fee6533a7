#pragma once

#include <cstddef>
#include <memory>

#include "base/bytes.hpp"

namespace assay::evm {

/// How many zeros lie on either side of code, so that it can be read with no check of its bounds.
inline constexpr size_t code_padding = 256;

/// The code of an account. It never changes, so accounts, states and threads share it.
class Code {
public:
    Code(ByteView bytes, const Hash& hash);

    [[nodiscard]] ByteView bytes() const { return {padded_.get() + code_padding, size_}; }
    [[nodiscard]] const Hash& hash() const { return hash_; }

private:
    std::unique_ptr<uint8_t[]> padded_;
    size_t size_;
    Hash hash_;
};

/// Null stands for no code.
using SharedCode = std::shared_ptr<const Code>;

SharedCode make_code(ByteView bytes);
/// For a caller that already has the Keccak hash of the bytes.
SharedCode make_code(ByteView bytes, const Hash& hash);

/// Copies code to the middle of `size() + 2 * code_padding` bytes, and clears the rest of them.
ByteView pad_code(ByteView code, uint8_t* padded);

}  // namespace assay::evm
