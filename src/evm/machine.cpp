#include "evm/machine.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>
#include <stdexcept>

#include "base/error.hpp"
#include "evm/threaded/decoder.hpp"
#include "generated/frames.hpp"
#include "generated/opcodes.hpp"

namespace assay::evm {
namespace {

/// One for each depth, one that is too deep and fails at once, and the one outside them all.
constexpr size_t most_frames = generated::depth_limit.value + 3;

}  // namespace

Machine::Machine(crypto::Cpu cpu, Decoding decoding)
    // Only the pages that are reached take up memory.
    : stack_(static_cast<Word*>(std::malloc(most_frames * generated::stack_limit * sizeof(Word)))),
      programs_(decoding),
      decoder_(std::make_unique<Decoder>(programs_.arena(), cpu)) {
    if (!stack_) throw std::bad_alloc();
    frame_ = &add_frame();
    frame_->bottom = frame_->top = stack_.get();
    set_rules(generated::all_rules.back());
}

Machine::~Machine() = default;

void Machine::Free::operator()(Word* stack) const { std::free(stack); }

void Machine::set_rules(const Rules& rules) {
    // Decoded code depends on which opcodes exist, and on no other rule.
    if (decoder_->set_fork(rules.fork)) programs_.clear();
    rules_ = rules;
}

void Machine::set_balance(const Address& address, const Word& balance) {
    // A speculative run hands on the difference from the old balance, which must then be exact.
    get_balance(address).pin();
    World::set_balance(address, balance);
}

void Machine::set_balance(const Address& address, const Balance& balance) {
    if (const Word* own = balance.to_write_back(index_of(address))) {
        World::set_balance(address, *own);
    } else {
        const Word word = balance;
        set_balance(address, word);
    }
}

Machine::Words Machine::pop_many(size_t count) {
    frame_->top -= count;
    std::reverse(frame_->top, frame_->top + count);
    return {frame_->top, count};
}

Exit Machine::jump_to(const Word& destination) {
    const uint64_t pc = Nat{destination}.value;
    if (!frame_->program->destinations.contains_by_plain_scan(pc)) {
        return Exit::invalid_jump;
    }
    frame_->next_pc = pc;
    return Exit::none;
}

Frame& Machine::add_frame() {
    if (frames_.size() == most_frames) throw std::logic_error("frames are nested too deeply");
    Frame& frame = frames_.emplace_back();
    frame.machine = this;
    frame.parent = frame_;
    return frame;
}

void Machine::open_frame(const Message& message) {
    if (frame_->child == nullptr) frame_->child = &add_frame();
    Frame& frame = *frame_->child;
    frame.memory.reset();
    frame.bottom = frame.top = frame_->top;
    frame.limit = frame.bottom + generated::stack_limit;
    frame.fork = rules_.fork;
    frame.gas = message.gas.value;
    frame.program = nullptr;
    frame.message = message;
    frame.resume = nullptr;
    frame.next_pc = 0;
    frame.own_account = no_index;
    frame.output = {};
    frame.return_data.clear();
    frame.checkpoint = checkpoint();
    frame.scratch = scratch_.mark();
    frame_ = &frame;
}

void Machine::close_frame() {
    scratch_.release(frame_->scratch);
    frame_ = frame_->parent;
}

void Machine::abandon() {
    frame_ = &frames_.front();
    World::roll_back({.log_data = checkpoint().log_data});
    commit();
}

void Machine::load_init_code(Bytes code) {
    uint8_t* padded = scratch_.allocate(code.size() + (2 * code_padding));
    frame_->program = &programs_.of_padded_code(pad_code(code, padded));
}

void Machine::add_log(const Address& address, Words topics, Bytes data) {
    record_log(address, topics, data);
    if (interceptor_ != nullptr) interceptor_->log(*this, logs().back());
}

void Machine::set_block(const BlockEnvironment& block) {
    block_ = block;
    gas_used_ = blob_gas_used_ = {};
    receipts_.clear();
    for (assay::Bytes& data : requests_) data.clear();
    forget_logs();
}

Word Machine::get_block_hash(const Word& number) const {
    if (block_hashes_ && number.fits_uint64()) {
        if (const std::optional<Hash> hash = block_hashes_(number.low())) return to_word(*hash);
    }
    throw InputError("BLOCKHASH asks for the hash of block " + to_decimal(number) +
                     ", which was not given");
}

void Machine::add_receipt(Exit outcome, Nat gas_used, Nat blob_gas_used) {
    gas_used_ += gas_used;
    blob_gas_used_ += blob_gas_used;
    receipts_.push_back({outcome, gas_used.value, gas_used_.value, keep_logs()});
}

}  // namespace assay::evm
