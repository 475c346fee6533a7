// The symbolic domain in full. To values and accounts it adds the primitives of
// spec/Evm/Primitive/Control.lean and Frame.lean, and the step function of Step.lean.
#pragma once

#include <optional>

#include "symbolic/accounts.hpp"

namespace assay::symbolic {

class Domain;

/// Sees every frame, as its namesake in the concrete EVM does. It may fork or stop the path; after
/// a fork it is called again, on the state that it was first given.
class Interceptor {
public:
    virtual ~Interceptor() = default;

    /// Comes between `open_frame` and `begin_frame`. An exit answers the frame in place of its
    /// code.
    virtual std::optional<Exit> enter_frame(Domain& domain) = 0;
    /// Comes after `finish_frame` and before `leave_frame`, and gives the exit to leave with.
    virtual Exit exit_frame(Domain& domain, Exit exit) = 0;
    /// It must not fork.
    virtual void log(Domain& /*domain*/, Term /*account*/, std::span<const Term> /*topics*/,
                     const Data& /*data*/) {}
    /// Comes after SLOAD or SSTORE has succeeded. It must not fork.
    virtual void access_slot(Domain& /*domain*/, Term /*key*/, bool /*writes*/) {}
    /// A term that is already known to be the hash of the data, if there is one.
    virtual std::optional<Term> recall_hash(Domain& /*domain*/, const Data& /*data*/) {
        return std::nullopt;
    }
    /// Called only with `Settings::shows_instructions`. It must not fork.
    virtual void before_instruction(Domain& /*domain*/) {}
};

class Domain final : public Accounts {
public:
    Domain(Theory& terms, Settings chosen, Interceptor* interceptor)
        : Accounts(terms, std::move(chosen)), interceptor_(interceptor) {}

    /// Enters or leaves a frame, or runs some instructions. Throws Stop, Pause or OutOfTime.
    void step();
    /// Whether a step ends at every JUMPDEST, where paths may meet.
    bool stops_at_landings = false;

    // The stack and gas. Whoever runs a handler has checked the stack.

    Term pop() { return frame().stack[--frame().height]; }
    Words pop_many(size_t count);
    void push(Term value) {
        lose_undo();
        if (frame().height == frame().stack.size()) frame().stack.emplace_back();
        frame().stack[frame().height++] = value;
    }
    Term peek(size_t depth) { return frame().stack[frame().height - 1 - depth]; }
    void exchange(size_t depth) {
        lose_undo();
        std::swap(frame().stack[frame().height - 1], frame().stack[frame().height - 1 - depth]);
    }

    Nat gas_left() { return frame().gas; }
    Exit charge(const Nat& amount);
    void return_gas(const Nat& amount) { frame().gas = frame().gas + amount; }
    void burn_gas() { frame().gas = {}; }

    Term program_counter() { return store.constant(frame().pc); }
    Term immediate(size_t size) { return frame().code->immediate(*this, frame().pc + 1, size); }
    Exit jump_to(Term destination);

    // Frames

    void open_frame(const Message& message);
    void close_frame();
    /// A copy, since the frame that holds it may move.
    Message get_message() { return frame().message; }
    void set_target(Term target);
    void set_checkpoint() { frame().checkpoint = state.machine.world; }
    void roll_back() { state.machine.world = frame().checkpoint; }

    void load_init_code(const Data& code);
    void load_code(Term account);
    Data get_own_code() { return frame().code->data(); }
    Data get_return_data() { return frame().return_data; }
    void set_return_data(const Data& data) { frame().return_data = data; }
    Data get_output() { return frame().output; }
    void set_output(const Data& output) {
        lose_undo();
        frame().output = output;
    }

    // Memory

    Nat get_memory_size();
    Bool memory_covers(Term offset, Term size);
    void grow_memory(Term offset, Term size);
    Data read_memory(Term offset, Term size) { return frame().memory.read(*this, offset, size); }
    Term read_word(Term offset) { return frame().memory.word_at(*this, offset); }
    void write_word(Term offset, Term value) {
        lose_undo();
        frame().memory.write(store, offset, value);
    }
    void write_byte(Term offset, Term value) {
        lose_undo();
        frame().memory.write(store, offset, value, 1);
    }
    void copy_to_memory(Term destination, const Data& source, Term offset, Term size) {
        lose_undo();
        frame().memory.copy(*this, destination, source, offset, size);
    }

    Term keccak(const Data& data) {  // NOLINT(bugprone-derived-*)
        const auto known =
            interceptor_ != nullptr ? interceptor_->recall_hash(*this, data) : std::nullopt;
        return known ? *known : Values::keccak(data);
    }

    Slot find_own_slot(Term key);
    void add_log(Term account, Words topics, const Data& data) {
        if (interceptor_ != nullptr) interceptor_->log(*this, account, topics, data);
    }

    // The environment

    [[nodiscard]] const Rules& get_rules() const { return settings.rules; }
    [[nodiscard]] const BlockEnvironment& get_block() const { return state.machine.block; }
    [[nodiscard]] const TransactionEnvironment& get_transaction() const {
        return state.machine.transaction;
    }
    Term get_block_hash(Term number);

    // For interceptors
    Message& edit_message() { return frame().message; }
    BlockEnvironment& edit_block() { return state.machine.block; }
    TransactionEnvironment& edit_transaction() { return state.machine.transaction; }

private:
    /// Thrown by a primitive that the specification does not let fail, in place of its price.
    struct OutOfGas {};

    Frame& frame() { return state.machine.frame; }
    Exit enter();
    void fix_gas();
    Exit run_instructions();
    Exit run_instruction();
    void leave();

    Interceptor* interceptor_;
    std::array<Term, 4> topics_;
    unsigned instructions_ = 0;
};

/// Whether the last thing that a machine did was to run a JUMPDEST.
inline bool has_landed(const Machine& machine) {
    const Frame& frame = machine.frame;
    return machine.phase == Phase::running && frame.next_pc == frame.pc + 1 &&
           frame.code->is_landing(frame.pc);
}

/// The hash that stands for a block's: that of its number in decimal, as under Forge.
Hash made_up_block_hash(const Word& number);

}  // namespace assay::symbolic
