#include "chain/byte_strings.hpp"

#include "crypto/keccak.hpp"

namespace assay::chain {

std::vector<Hash> ByteStrings::hashes() const {
    std::vector<ByteView> inputs(size());
    for (size_t i = 0; i < size(); ++i) inputs[i] = (*this)[i];
    std::vector<Hash> digests(size());
    crypto::keccak256_many(inputs, digests);
    return digests;
}

}  // namespace assay::chain
