#include "evm/hash_memo.hpp"

#include "crypto/keccak.hpp"

namespace assay::evm {
namespace {

constexpr size_t capacity = 2048;

}  // namespace

HashMemo::HashMemo() : entries_(capacity) {}

Word HashMemo::keccak(ByteView data) {
    const auto compute = [&] { return to_word(crypto::keccak256(data)); };
    if (data.size() != sizeof(Word) && data.size() != 2 * sizeof(Word)) return compute();
    const Word first = Word::load(data.data());
    const Word last = Word::load(data.last(sizeof(Word)).data());
    Entry& entry = entries_[(hash_value(first) + (2 * hash_value(last))) % capacity];
    if (entry.size != data.size() || entry.first != first || entry.last != last) {
        entry = {data.size(), first, last, compute()};
    }
    return entry.hash;
}

}  // namespace assay::evm
