#include "symbolic/code.hpp"

#include <algorithm>

#include "symbolic/gather.hpp"
#include "symbolic/stop.hpp"

namespace assay::symbolic {
namespace {

constexpr uint8_t jumpdest = 0x5b;
constexpr uint8_t push0 = 0x5f;
constexpr uint8_t push32 = 0x7f;

}  // namespace

Code::Code(Reasoner& path, const Data& data, int64_t size) : bytes_(size), marks_(size) {
    term::Store& store = path.store;
    Runs runs = runs_of(path, data, size);
    for (const Run& run : runs) {
        const term::Facts facts = store.facts(run.word);
        const Hash known = to_hash(facts.must);
        std::copy_n(known.begin() + run.first, run.size, bytes_.begin() + run.start);
        if (run.word.is_constant()) continue;
        const Hash unknown = to_hash(facts.must ^ facts.may);
        for (int64_t i = 0; i < run.size; ++i) {
            if (unknown[run.first + i] == 0) continue;
            marks_[run.start + i] = Mark::symbolic;
            bytes_[run.start + i] = 0;
        }
    }
    data_ = {std::make_shared<const Layer>(Patch{term::zero, std::move(runs)}), term::zero,
             store.constant(size)};

    size_t pc = 0;
    while (pc < bytes_.size() && marks_[pc] != Mark::symbolic) {
        const uint8_t opcode = bytes_[pc];
        if (opcode == jumpdest) marks_[pc] = Mark::destination;
        pc += 1 + (opcode > push0 && opcode <= push32 ? opcode - push0 : 0);
    }
    decoded_ = std::min(pc, bytes_.size());
}

void Code::append(Reasoner& path, const Data& tail) { whole_ = concat(path, data(), tail); }

uint8_t Code::opcode_past_decoded(size_t pc) const {
    if (pc < bytes_.size() || whole_) unsupported("running code whose instructions are symbolic");
    return 0;
}

Term Code::immediate(Reasoner& path, size_t start, size_t size) const {
    const auto is_plain = [&] {
        return !std::ranges::contains(std::span(marks_).subspan(start, size), Mark::symbolic);
    };
    if (start + size <= bytes_.size() && is_plain()) {
        if (size == 1) return term::small(bytes_[start]);
        return path.store.constant(to_word(ByteView{bytes_}.subspan(start, size)));
    }
    return assemble(path.store, std::get<Patch>(data_.layers->write).runs,
                    static_cast<int64_t>(start), static_cast<int64_t>(size));
}

bool Code::is_destination(const Word& pc) const {
    if (pc >= bytes_.size() && !whole_) return false;
    if (pc >= decoded_) unsupported("a jump into code whose instructions are symbolic");
    return marks_[pc.low()] == Mark::destination;
}

/// A small number is more likely a loop's counter.
bool Code::may_be_return_address(const term::Store& store, Term item) const {
    const auto pc = small_constant(store, item);
    return pc && *pc > term::largest_small && std::cmp_less(*pc, decoded_) &&
           marks_[*pc] == Mark::destination;
}

}  // namespace assay::symbolic
