#include "chain/commitments.hpp"

#include <array>
#include <vector>

#include "base/rlp.hpp"
#include "chain/encoding.hpp"
#include "chain/trie/trie.hpp"
#include "crypto/hashes.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {
namespace {

/// Sets the three bits that the hash's first three pairs of bytes name.
void add_to_bloom(Bloom& bloom, const Hash& hash) {
    for (size_t i = 0; i < 6; i += 2) {
        const unsigned bit = ((hash[i] * 256U) + hash[i + 1]) % 2048;
        bloom[Bloom::size() - 1 - (bit / 8)] |= 1U << (bit % 8);
    }
}

}  // namespace

std::vector<Bloom> blooms_of(std::span<const evm::Receipt> receipts) {
    size_t topic_count = 0;
    size_t log_count = 0;
    for (const evm::Receipt& receipt : receipts) {
        log_count += receipt.logs.size();
        for (const evm::Log& log : receipt.logs) topic_count += log.topics.size();
    }
    // The inputs point into `topics`, which must therefore never grow.
    std::vector<Hash> topics;
    topics.reserve(topic_count);
    std::vector<ByteView> inputs;
    inputs.reserve(log_count + topic_count);
    for (const evm::Receipt& receipt : receipts) {
        for (const evm::Log& log : receipt.logs) {
            inputs.emplace_back(log.address);
            for (const Word& topic : log.topics) {
                inputs.emplace_back(topics.emplace_back(to_hash(topic)));
            }
        }
    }
    std::vector<Hash> hashes(inputs.size());
    crypto::keccak256_many(inputs, hashes);

    std::vector<Bloom> blooms(receipts.size());
    auto next = hashes.begin();
    for (size_t i = 0; i < receipts.size(); ++i) {
        for (const evm::Log& log : receipts[i].logs) {
            for (size_t left = 1 + log.topics.size(); left > 0; --left) {
                add_to_bloom(blooms[i], *next++);
            }
        }
    }
    return blooms;
}

namespace {

/// Puts what `encode_item(out, index)` appends under the RLP of each index.
void put_list(Trie& trie, size_t count, const auto& encode_item) {
    Bytes key;
    Bytes value;
    for (uint64_t index = 0; index < count; ++index) {
        key.clear();
        value.clear();
        rlp::encode(key, index);
        encode_item(value, index);
        trie.put(key, value);
    }
}

Hash hash_of_encoding(const auto& value) {
    Bytes encoded;
    encode(encoded, value);
    return crypto::keccak256(encoded);
}

}  // namespace

Commitments commitments_of(const Block& block, std::span<const evm::Receipt> receipts,
                           std::span<const Hash> state_roots) {
    std::vector<Bloom> blooms = blooms_of(receipts);
    Bloom bloom;
    for (const Bloom& part : blooms) {
        for (size_t i = 0; i < Bloom::size(); ++i) bloom[i] |= part[i];
    }
    Trie transaction_trie;
    Trie receipt_trie;
    Trie withdrawal_trie;
    put_list(transaction_trie, block.transactions.size(),
             [&](Bytes& out, size_t i) { encode(out, block.transactions[i]); });
    put_list(receipt_trie, receipts.size(), [&](Bytes& out, size_t i) {
        const auto root = state_roots.empty() ? std::nullopt : std::optional{state_roots[i]};
        encode(out, receipts[i], block.transactions[i].kind(), blooms[i], root);
    });
    put_list(withdrawal_trie, block.withdrawals.size(),
             [&](Bytes& out, size_t i) { encode(out, block.withdrawals[i]); });
    Trie::hash_all(std::array{&transaction_trie, &receipt_trie, &withdrawal_trie});
    return {bloom, transaction_trie.root(), receipt_trie.root(), withdrawal_trie.root(),
            std::move(blooms)};
}

Hash header_hash(const Header& header) { return hash_of_encoding(header); }

Hash ommers_hash(std::span<const Header> ommers) { return hash_of_encoding(ommers); }

Hash transaction_hash(const Transaction& transaction) { return hash_of_encoding(transaction); }

Hash logs_hash(std::span<const evm::Log> logs) { return hash_of_encoding(logs); }

std::vector<Bytes> typed_requests(const evm::Requests& requests) {
    std::vector<Bytes> typed;
    for (size_t type = 0; type < requests.size(); ++type) {
        if (requests[type].empty()) continue;
        typed.push_back({static_cast<uint8_t>(type)});
        append(typed.back(), requests[type]);
    }
    return typed;
}

Hash requests_hash(const evm::Requests& requests) {
    Bytes hashes;
    for (const Bytes& request : typed_requests(requests)) append(hashes, crypto::sha256(request));
    return crypto::sha256(hashes);
}

}  // namespace assay::chain
