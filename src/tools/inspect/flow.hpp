// Follows jumps through code without running it. It keeps only enough of the stack to know where
// each jump goes, and to recognise the usual checks of the caller. Each call of an internal
// function is followed apart, so a function is not blamed for what its helper's other callers do.
#pragma once

#include <deque>
#include <span>
#include <unordered_map>

#include "tools/inspect/dispatch.hpp"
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

    Reach from(const Entry& entry);
    /// Stops where the dispatcher enters a function.
    Reach from_start(const Dispatch& dispatch);

    /// All that were reached so far.
    std::map<size_t, BasicBlock> take_blocks() { return std::move(blocks_); }

private:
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

        Kind kind = Kind::unknown;
        uint32_t index = 0;

        friend bool operator==(Value, Value) = default;
    };

    struct Constant {
        Word word;
        /// The position of the JUMPDEST that it names, if any.
        std::optional<size_t> landing;
        bool may_be_return_address = false;
    };

    struct Visit {
        size_t position = 0;
        std::vector<Value> stack;
        uint32_t guard = 0;
        /// Whether the caller has been written to memory since the last hash.
        bool has_stored_caller = false;
        bool is_waiting = false;
    };

    Reach follow(Visit first);
    void run_block(Visit visit);
    void go(BasicBlock& from, size_t position, Visit visit);
    void jump(BasicBlock& from, Value target, Visit visit);
    void queue(Visit visit);
    void note_effects(uint8_t opcode, std::span<const Value> operands, const Visit& visit);
    Value result_of(uint8_t opcode, std::span<const Value> operands, Visit& visit);
    Value compared(Value a, Value b, Value::Kind sense);
    Value masked(Value word, Value mask);
    Value constant_of(const Word& word);
    Value passing(const Guard& guard, Value::Kind sense = Value::Kind::passes);

    std::span<const Instruction> instructions_;
    /// What each PUSH pushes.
    std::vector<Value> pushed_;
    std::vector<Constant> constants_;
    std::map<Word, uint32_t> constant_indices_;
    std::vector<Guard> guards_{Guard{}};
    std::map<size_t, BasicBlock> blocks_;
    size_t work_left_;

    // Of one search.
    Reach reach_;
    std::set<std::pair<size_t, size_t>> closed_edges_;
    std::unordered_map<uint64_t, Visit> seen_;
    std::deque<Visit*> waiting_;
};

}  // namespace assay::inspect
