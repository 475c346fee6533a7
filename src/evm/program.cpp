#include "evm/program.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <span>
#include <utility>

namespace assay::evm {
namespace {

constexpr size_t most_cached_bytes = size_t{1} << 28U;

constexpr std::array<uint8_t, 2 * code_padding> no_code{};

int64_t patience_for(size_t code_size, Decoding decoding) {
    switch (decoding) {
        case Decoding::when_hot: return static_cast<int64_t>(2048 + code_size);
        case Decoding::at_once: return -1;
        case Decoding::never: return INT64_MAX;
    }
    std::unreachable();
}

}  // namespace

void BlockTable::allocate(uint64_t size, Arena& arena) {
    entries_ = arena.allocate<Entry>(size);
    mask_ = size - 1;
    // An empty entry names a position that is never guessed there.
    for (uint64_t index = 0; index < size; ++index) entries_[index] = {~index, nullptr};
}

void BlockTable::place(const Entry& entry) {
    uint64_t index = entry.pc & mask_;
    while (entries_[index].block != nullptr) index = (index + 1) & mask_;
    entries_[index] = entry;
}

Block* BlockTable::find(uint64_t pc) {
    Entry& first = entries_[pc & mask_];
    for (uint64_t index = pc & mask_; entries_[index].block; index = (index + 1) & mask_) {
        if (entries_[index].pc == pc) {
            std::swap(first, entries_[index]);
            return first.block;
        }
    }
    return nullptr;
}

void BlockTable::add(uint64_t pc, Block* block, Arena& arena) {
    if (2 * ++count_ > mask_) {
        const std::span old{entries_, mask_ + 1};
        allocate(std::max(size_t{64}, 4 * old.size()), arena);
        for (const Entry& entry : old) {
            if (entry.block != nullptr) place(entry);
        }
    }
    place({pc, block});
}

Program& Programs::of_account(const SharedCode& code) {
    if (!code) {
        if (empty_ == nullptr) empty_ = &of_padded_code({no_code.data() + code_padding, 0});
        return *empty_;
    }
    const uint32_t hash = table_hash(std::bit_cast<Word>(code->hash()));
    Index index = known_.find(hash, [&](const Entry& entry) { return entry.hash == code->hash(); });
    if (index == no_index) {
        index = known_.add(hash, {code->hash(), &of_padded_code(code->bytes()), code});
        code_size_ += code->bytes().size();
    }
    return *known_[index].program;
}

Program& Programs::of_padded_code(ByteView code) {
    Program& program = *std::construct_at(arena_.allocate<Program>(1), code, arena_);
    program.patience = patience_for(code.size(), decoding_);
    return program;
}

void Programs::clear() {
    known_.clear();
    empty_ = nullptr;
    code_size_ = 0;
    arena_.clear();
}

void Programs::trim() {
    if (code_size_ + arena_.size() > most_cached_bytes) clear();
}

}  // namespace assay::evm
