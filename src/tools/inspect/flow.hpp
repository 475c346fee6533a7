// Follows jumps through code without running it. It keeps only enough of the stack to know where
// each jump goes, and to recognise the usual checks of the caller. Each call of an internal
// function is followed apart, so a function is not blamed for what its helper's other callers do.
#pragma once

#include <bit>
#include <span>

#include "check/dispatch.hpp"
#include "tools/inspect/inspect.hpp"

namespace assay::inspect {

/// What lies on some route. The route may be one that no input takes.
struct Reach {
    bool can_succeed = false;
    bool reads = false;
    bool writes = false;
    bool is_complete = true;
    std::map<Power, std::set<Guard>> powers;
};

class Flow {
public:
    /// They must outlive it.
    explicit Flow(std::span<const Instruction> instructions);

    Reach from(const check::FunctionEntry& entry);
    /// Stops where the dispatcher enters a function.
    Reach from_start(const check::Dispatch& dispatch);

    /// All that were reached so far.
    std::map<size_t, BasicBlock> take_blocks() { return std::move(blocks_); }

private:
    /// The unknown value has no bit set.
    struct Value {
        enum class Kind : uint8_t {
            unknown,
            /// For these two, `index` is that of a constant.
            constant,
            stored,
            caller,
            self,
            /// A hash of the caller, as a mapping makes.
            caller_slot,
            /// The guard `index` is passed if this is not zero; or, for the second, if it is zero.
            passes,
            fails,
        };

        Kind kind : 8 = Kind::unknown;
        uint32_t index : 23 = 0;
        /// Only a constant may be.
        bool may_be_return_address : 1 = false;

        friend bool operator==(Value a, Value b) {
            return std::bit_cast<uint32_t>(a) == std::bit_cast<uint32_t>(b);
        }
    };

    struct Constant {
        Word word;
        /// The position of the JUMPDEST that it names, if any.
        std::optional<size_t> landing;
        bool may_be_return_address = false;
    };

    /// With `stack_`, all that is known at a point of a route.
    struct Point {
        size_t position = 0;
        uint32_t guard = 0;
        /// Whether the caller has been written to memory since the last hash.
        bool has_stored_caller = false;
    };

    struct Visit {
        uint64_t key = 0;
        Point point;
        /// Its part of `stacks_`.
        size_t bottom = 0;
        size_t height = 0;
        bool is_waiting = false;
    };

    Reach follow(size_t position);
    void run_block(Point point);
    void branch(BasicBlock& from, size_t position, Point point);
    void go(BasicBlock& from, size_t position, Point point);
    void jump(BasicBlock& from, Value target, const Point& point);
    void queue(const Point& point);
    uint16_t& cell_of(uint64_t key);
    void note_effects(uint8_t opcode, std::span<const Value> operands, const Point& point);
    Value result_of(uint8_t opcode, std::span<const Value> operands, Point& point);
    Value compared(Value a, Value b, Value::Kind sense);
    Value masked(Value word, Value mask);
    [[nodiscard]] Value constant_at(uint32_t index) const;
    Value constant_of(const Word& word);
    Value passing(const Guard& guard, Value::Kind sense = Value::Kind::passes);

    std::span<const Instruction> instructions_;
    /// What each PUSH pushes.
    std::vector<Value> pushed_;
    std::vector<Constant> constants_;
    std::map<Word, uint32_t> constant_indices_;
    std::vector<Guard> guards_{Guard{}};
    std::map<size_t, BasicBlock> blocks_;
    /// By the position at which each begins.
    std::vector<BasicBlock*> block_at_;
    size_t work_left_;

    // Of one search.
    Reach reach_;
    std::set<std::pair<size_t, size_t>> closed_edges_;
    std::vector<Visit> visits_;
    std::vector<Value> stacks_;
    /// A hash table of the visits, each as its index plus one.
    std::vector<uint16_t> cells_;
    /// The visits that are, or were, to be run, in turn.
    std::vector<uint16_t> waiting_;
    /// Of the route that is being followed. The top comes last.
    std::vector<Value> stack_;
};

}  // namespace assay::inspect
