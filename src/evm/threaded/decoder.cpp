// Much decoded code runs only a few more times, so decoding must cost little more than running.
// Its loop has a single branch that is hard to predict, taken about once for each block.

#include "evm/threaded/decoder.hpp"

#include <bit>
#include <cstring>
#include <memory>
#include <ranges>
#include <utility>

#include "generated/execute.hpp"

namespace assay::evm {
namespace {

/// In bytes of code. A longer run of instructions is split, which bounds the room that it needs.
constexpr size_t longest_block = 1024;
constexpr size_t most_room = (longest_block + 16) * (sizeof(Handler) + sizeof(uint32_t));

static_assert(std::ranges::all_of(std::views::iota(0, 256), [](int opcode) {
    return push_data_size(opcode) == generated::opcode_table[opcode].immediate_size;
}));

/// Keeps this many of the low bytes of a word.
constexpr auto data_masks = [] {
    std::array<Word, sizeof(Word) + 1> masks;
    for (size_t size = 0; size < masks.size(); ++size) masks[size] = ~(Word::max() << (8 * size));
    return masks;
}();

constexpr uint32_t stride = 31;
constexpr auto long_run = [] {
    std::array<uint8_t, stride + 1> run{};
    run.fill(op::JUMPDEST);
    return run;
}();

/// A domain without primitives. A handler that compiles on it does nothing.
struct Inert {};

/// Appends instructions to a block, and joins each to the sequence before it if it can.
class Writer {
public:
    Writer(const SequenceTrie& trie, uint8_t* start)
        : nodes_(trie.nodes()), handlers_(trie.handlers()), end_(start), handler_(start) {}

    [[nodiscard]] uint8_t* end() const { return end_; }

    [[gnu::always_inline]] void add(size_t symbol) {
        const size_t child = children_ + symbol;
        const bool joins = __builtin_unpredictable(nodes_[child].symbol == symbol);
        const size_t node = joins ? child : symbol;
        children_ = nodes_[node].children;
        handler_ = joins ? handler_ : end_;
        end_ += joins ? 0 : sizeof(Handler);
        store(handler_, handlers_[node]);
    }

    /// Keeps as many bytes of the operand as `size` says, which may be none.
    template <typename Value>
    void add_operand(const Value& value, size_t size = sizeof(Value)) {
        store(end_, value);
        end_ += size;
    }

    void add_link(uint64_t pc) { add_operand(Link{static_cast<uint32_t>(pc), nullptr}); }

private:
    const SequenceTrie::Node* nodes_;
    const Handler* handlers_;
    uint8_t* end_;
    uint8_t* handler_;
    size_t children_ = SequenceTrie::childless;
};

/// The number in the `size` bytes before an instruction, if there are at most 4 of them.
uint32_t short_data(const uint8_t* next, size_t size) {
    return std::byteswap(load<uint32_t>(next - sizeof(uint32_t))) & data_masks[size].low();
}

Block block_header(uint32_t base_gas, const StackUse& use) {
    const int leeway = static_cast<int>(generated::stack_limit) - use.growth - use.need;
    constexpr auto word = static_cast<uint32_t>(sizeof(Word));
    // No stack is one byte high.
    if (leeway < 0) return {base_gas, 1, 0};
    return {base_gas, use.need * word, leeway * word};
}

}  // namespace

bool Decoder::set_fork(Fork fork) {
    if (std::exchange(fork_, fork) == fork) return false;
    const auto before = shapes_;
    for (size_t byte = 0; byte < shapes_.size(); ++byte) {
        const uint8_t opcode = generated::opcode_table[byte].exists_in(fork) ? byte : op::INVALID;
        const generated::OpcodeInfo& info = generated::opcode_table[opcode];
        const uint8_t decoded = decoded_as(opcode);
        shapes_[byte] = {
            .base_gas = info.base_gas,
            .stack_need = info.stack_need,
            .stack_growth = info.stack_growth,
            .stack_change = info.stack_change,
            .decoded = decoded,
            .short_operand = static_cast<uint8_t>(decoded == short_push ? sizeof(uint32_t) : 0),
            .is_unusual = info.ends_block || decoded == long_push || opcode == op::PC ||
                          opcode == op::JUMPDEST};
    }
    return shapes_ != before;
}

Block* Decoder::block_at(Program& program, uint64_t pc) {
    if (*(program.code.data() + pc) != op::JUMPDEST) return decode(program.code, pc);
    Block* known = program.blocks.find(pc);
    return known != nullptr ? known : decode_destination(program, pc);
}

Block* Decoder::destination_at(Program& program, uint64_t pc) {
    if (Block* known = program.blocks.find(pc)) return known;
    return program.destinations.contains(pc, cpu_) ? decode_destination(program, pc) : nullptr;
}

Block* Decoder::decode_destination(Program& program, uint64_t pc) {
    Block* block = decode(program.code, pc);
    program.blocks.add(pc, block, arena_);
    return block;
}

Block* Decoder::decode(ByteView code, uint64_t pc) {
    uint8_t* const start = arena_.reserve(most_room);
    Writer writer(trie_, start + sizeof(Block));
    uint32_t base_gas = 0;
    StackUse use;
    const auto count = [&] [[gnu::always_inline]] (const Shape& shape) {
        base_gas += shape.base_gas;
        use.add(shape.stack_need, shape.stack_growth, shape.stack_change);
    };

    const uint8_t* next = code.data() + pc;
    const uint8_t* const limit = next + longest_block;
    const auto pass_jump_destinations = [&] [[gnu::always_inline]] (uint32_t number) {
        Inert inert;
        generated::execute<op::JUMPDEST>(inert);
        base_gas += number * shapes_[op::JUMPDEST].base_gas;
        next += number;
    };

    if (*next == op::JUMPDEST) pass_jump_destinations(1);
    while (true) {
        const uint8_t* const here = next;
        const Shape& shape = shapes_[*here];
        const size_t size = push_data_size(*here);
        const bool pushes_destination = (shape.short_operand != 0) & is_jump(here[1 + size]);
        if (!(shape.is_unusual | pushes_destination) && here < limit) [[likely]] {
            next += 1 + size;
            count(shape);
            writer.add(shape.decoded);
            writer.add_operand(short_data(next, size), shape.short_operand);
            continue;
        }
        if (here >= limit || *here == op::JUMPDEST) {
            // A run of JUMPDESTs belongs to the block before it, but for its last.
            // Code can enter a run at each of its bytes with too little gas to go on, so long ones
            // are passed in strides.
            while (next + stride <= limit && std::memcmp(next, long_run.data(), stride + 1) == 0) {
                pass_jump_destinations(stride);
            }
            while (next < limit && next[0] == op::JUMPDEST && next[1] == op::JUMPDEST) {
                pass_jump_destinations(1);
            }
            writer.add(fall_through);
            break;
        }
        next += 1 + size;
        count(shape);
        if (pushes_destination) {
            count(shapes_[*next]);
            writer.add(static_jump_symbol(*next++));
            writer.add_link(short_data(here + 1 + size, size));
            break;
        }
        writer.add(shape.decoded);
        if (shape.decoded == long_push) {
            writer.add_operand(Word::load(next - sizeof(Word)) & data_masks[size]);
        } else if (shape.decoded == op::PC) {
            writer.add_operand(static_cast<uint32_t>(here - code.data()));
        } else {
            break;
        }
    }
    writer.add_link(next - code.data());
    arena_.advance(writer.end() - start);
    return std::construct_at(reinterpret_cast<Block*>(start), block_header(base_gas, use));
}

}  // namespace assay::evm
