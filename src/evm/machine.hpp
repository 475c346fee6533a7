// The concrete domain in full. To the world and the oracles it adds the primitives of
// spec/Evm/Primitive/Control.lean, Frame.lean and Block.lean, and the loop of Step.lean.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <utility>
#include <vector>

#include "crypto/cpu.hpp"
#include "evm/balance.hpp"
#include "evm/frame.hpp"
#include "evm/modulus.hpp"
#include "evm/observers.hpp"
#include "evm/oracles.hpp"
#include "evm/program.hpp"
#include "evm/world.hpp"

namespace assay::evm {

class Decoder;

/// The hash of the block with a given number, if it is known.
using BlockHashes = std::function<std::optional<Hash>(uint64_t number)>;

class Machine : public Oracles, public World {
public:
    Machine(crypto::Cpu cpu, Decoding decoding);
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;
    ~Machine();

    Word mulmod(const Word& a, const Word& b, const Word& modulus) {
        return multiplier_.multiply(a, b, modulus);
    }

    // Balances, which note what a speculative run relies on.

    Balance get_balance(const Address& address) {
        const AccountEntry& account = read(address);
        return {account.balance, index_of(address), reliances_};
    }
    void set_balance(const Address& address, const Word& balance);  // NOLINT(bugprone-derived-*)
    void set_balance(const Address& address, const Balance& balance);
    using Oracles::add, Oracles::sub, Oracles::ule, Oracles::eq;
    static Balance add(const Balance& balance, const Word& amount) { return balance.plus(amount); }
    static Balance sub(const Balance& balance, const Word& amount) { return balance.minus(amount); }
    static bool ule(const Word& bound, const Balance& balance) {
        return balance.is_at_least(bound);
    }
    static bool eq(const Balance& balance, const Word& word) {
        return balance.is_at_least(word) && (word == Word::max() || !balance.is_at_least(word + 1));
    }
    /// The list stays the caller's, and may be null.
    void note_reliances_in(std::vector<Reliance>* reliances) { reliances_ = reliances; }

    // The stack and gas. Whoever runs a handler has checked the stack.

    Word pop() { return *--frame_->top; }
    /// The words last until the next push.
    Words pop_many(size_t count);
    void push(const Word& value) { *frame_->top++ = value; }
    [[nodiscard]] Word peek(size_t depth) const { return *(frame_->top - 1 - depth); }
    void exchange(size_t depth) { std::swap(frame_->top[-1], *(frame_->top - 1 - depth)); }

    [[nodiscard]] Nat gas_left() const { return Nat{frame_->gas}; }
    Exit charge(Nat amount) {
        if (amount.value > frame_->gas || amount.is_too_large()) return Exit::out_of_gas;
        frame_->gas -= amount.value;
        return Exit::none;
    }
    void return_gas(Nat amount) { frame_->gas += amount.value; }
    void burn_gas() { frame_->gas = 0; }

    // The threaded loop has its own versions of these three.
    [[nodiscard]] Word program_counter() const { return frame_->pc; }
    [[nodiscard]] Word immediate(size_t size) const {
        return to_word(Bytes{get_own_code().data() + frame_->pc + 1, size});
    }
    Exit jump_to(const Word& destination);

    // Frames

    void open_frame(const Message& message);
    void close_frame();
    Exit run_frames();

    [[nodiscard]] const Message& get_message() const { return frame_->message; }
    Message& edit_message() {
        frame_->own_account = no_index;
        return frame_->message;
    }
    void set_target(const Address& target) { edit_message().target = target; }
    void set_checkpoint() { frame_->checkpoint = checkpoint(); }
    void roll_back() { World::roll_back(frame_->checkpoint); }

    void load_init_code(Bytes code);
    void load_code(const Address& address) {
        frame_->program = &programs_.of_account(read(address).code);
    }
    [[nodiscard]] Bytes get_own_code() const {
        return frame_->program != nullptr ? frame_->program->code : Bytes{};
    }

    [[nodiscard]] Bytes get_return_data() const { return frame_->return_data; }
    void set_return_data(Bytes data) { frame_->return_data.assign(data.begin(), data.end()); }
    [[nodiscard]] Bytes get_output() const { return frame_->output; }
    /// Takes no copy: pass anything short-lived through `keep`.
    void set_output(Bytes output) { frame_->output = output; }

    // Memory. An empty range may have any offset, and any other has been paid for.

    [[nodiscard]] Nat get_memory_size() const { return Nat{frame_->memory.size()}; }
    [[nodiscard]] bool memory_covers(const Word& offset, const Word& size) const {
        return frame_->memory.covers(offset, size);
    }
    void grow_memory(const Word& offset, const Word& size) {
        const size_t needed = (offset.low() + size.low() + 31) / 32 * 32;
        if (size.low() != 0 && needed > frame_->memory.size()) frame_->memory.grow_to(needed);
    }
    [[nodiscard]] Bytes read_memory(const Word& offset, const Word& size) const {
        return size.low() == 0 ? Bytes{} : Bytes{frame_->memory.data() + offset.low(), size.low()};
    }
    [[nodiscard]] Word read_word(const Word& offset) const {
        return Word::load(frame_->memory.data() + offset.low());
    }
    void write_word(const Word& offset, const Word& value) {
        value.store(frame_->memory.data() + offset.low());
    }
    void write_byte(const Word& offset, const Word& value) {
        frame_->memory.data()[offset.low()] = static_cast<uint8_t>(value.low());
    }
    void copy_to_memory(const Word& destination, Bytes source, const Word& offset,
                        const Word& size) {
        if (size.low() == 0) return;
        copy_padded({frame_->memory.data() + destination.low(), size.low()}, source, Nat{offset});
    }

    // The current frame's account

    Slot find_own_slot(const Word& key) { return find_slot(own_account(), key); }
    Word get_transient(const Word& key) { return World::get_transient(own_account(), key); }
    void set_transient(const Word& key, const Word& value) {
        World::set_transient(own_account(), key, value);
    }
    void add_log(const Address& address, Words topics, Bytes data);
    /// Runs the instruction, and tells the interceptor of it.
    Exit self_destruct();

    // The rules, the block and the transaction

    [[nodiscard]] const Rules& get_rules() const { return rules_; }
    [[nodiscard]] const BlockEnvironment& get_block() const { return block_; }
    /// Drops the receipts, logs and requests of the block before.
    void set_block(const BlockEnvironment& block);
    BlockEnvironment& edit_block() { return block_; }
    [[nodiscard]] const TransactionEnvironment& get_transaction() const { return transaction_; }
    void set_transaction(const TransactionEnvironment& transaction) { transaction_ = transaction; }
    TransactionEnvironment& edit_transaction() { return transaction_; }
    /// Throws InputError if the hash is not known.
    [[nodiscard]] Word get_block_hash(const Word& number) const;

    [[nodiscard]] Nat get_block_gas_used() const { return gas_used_; }
    [[nodiscard]] Nat get_block_blob_gas_used() const { return blob_gas_used_; }
    void add_receipt(Exit outcome, Nat gas_used, Nat blob_gas_used);
    [[nodiscard]] auto get_block_logs() const {
        return receipts_ | std::views::transform(&Receipt::logs) | std::views::join;
    }
    void add_request_data(Nat type, Bytes data) { append(requests_.at(type.value), data); }

    /// The threaded loop's.
    Decoder& decoder() { return *decoder_; }

private:
    friend class Evm;

    struct Free {
        void operator()(Word* stack) const;
    };

    Index own_account() {
        if (frame_->own_account == no_index) frame_->own_account = index_of(frame_->message.target);
        return frame_->own_account;
    }

    void set_rules(const Rules& rules);
    Frame& add_frame();
    /// Closes every frame, and undoes all since the last commit.
    void abandon();

    // The parts of run_frames
    Exit enter();
    Exit leave(Exit exit);
    Exit run_code();
    Exit run_stepping();
    Exit run_instruction(uint8_t opcode);

    /// The first frame runs nothing: it stands for the time outside all frames.
    std::deque<Frame> frames_;
    Frame* frame_ = nullptr;
    std::unique_ptr<Word, Free> stack_;
    Interceptor* interceptor_ = nullptr;
    Tracer* tracer_ = nullptr;

    ModularMultiplier multiplier_;
    Programs programs_;
    std::unique_ptr<Decoder> decoder_;

    Rules rules_;
    BlockEnvironment block_;
    TransactionEnvironment transaction_;
    BlockHashes block_hashes_;

    Nat gas_used_;
    Nat blob_gas_used_;
    std::vector<Receipt> receipts_;
    Requests requests_;
    std::vector<Reliance>* reliances_ = nullptr;
};

}  // namespace assay::evm
