// Real code for the callees of a counterexample. Each looks its reply up by the hash of the
// calldata, and by the epoch where one call must get different replies.
#include <ranges>

#include "check/equiv/scenario.hpp"
#include "crypto/keccak.hpp"
#include "generated/opcodes.hpp"

namespace assay::check::equiv {
namespace {

namespace op = generated::op;

constexpr uint64_t clock_number = 0xc10c'c10c;
/// With less gas than this, a callee does not ask the clock.
constexpr uint64_t gas_for_clock = 1'000'000;

class Assembler {
public:
    using Label = size_t;

    Assembler& operator<<(op::Opcode opcode) {
        code_.push_back(opcode);
        return *this;
    }

    Assembler& push(const Word& value) {
        const Hash bytes = to_hash(value);
        const unsigned size = std::max(1U, byte_length(value));
        code_.push_back(op::PUSH0 + size);
        append(code_, ByteView{bytes}.last(size));
        return *this;
    }

    /// An instruction with its arguments, of which the first ends up on top.
    Assembler& apply(op::Opcode opcode, std::initializer_list<Word> arguments) {
        for (const Word& argument : arguments | std::views::reverse) push(argument);
        return *this << opcode;
    }

    Label new_label() {
        places_.emplace_back();
        return places_.size() - 1;
    }

    void land(Label label) {
        places_[label] = code_.size();
        *this << op::JUMPDEST;
    }

    Assembler& push_label(Label label) {
        uses_.emplace_back(code_.size() + 1, label);
        code_.append_range(std::array<uint8_t, 4>{op::PUSH3});
        return *this;
    }

    /// Copies bytes to the start of memory.
    void load(const Bytes& bytes) {
        data_.emplace_back(new_label(), bytes);
        push(bytes.size()).push_label(data_.back().first).push(0) << op::CODECOPY;
    }

    Bytes finish() && {
        for (const auto& [label, bytes] : data_) {
            places_[label] = code_.size();
            append(code_, bytes);
        }
        for (const auto& [at, label] : uses_) {
            const Hash place = to_hash(Word{places_[label]});
            std::ranges::copy(ByteView{place}.last(3), code_.data() + at);
        }
        return std::move(code_);
    }

private:
    Bytes code_;
    std::vector<size_t> places_;
    std::vector<std::pair<size_t, Label>> uses_;
    std::vector<std::pair<Label, Bytes>> data_;
};

/// Any calldata makes it tick. It returns the epoch.
Bytes clock_code() {
    Assembler code;
    const Assembler::Label read = code.new_label();
    (code << op::CALLDATASIZE << op::ISZERO).push_label(read) << op::JUMPI;
    (code.apply(op::TLOAD, {0}).push(1) << op::ADD).push(0) << op::TSTORE;
    code.land(read);
    code.apply(op::TLOAD, {0}).push(0) << op::MSTORE;
    code.apply(op::RETURN, {0, 32});
    return std::move(code).finish();
}

void perform(Assembler& code, const Reply::Act& act, const Address& contract, bool has_clock) {
    if (act.ticks && has_clock) {
        code.push(0).push(0).push(1).push(0).push(0).push(clock_number) << op::GAS << op::CALL;
    }
    if (act.write) code.apply(op::SSTORE, {act.write->first, act.write->second});
    if (!act.gift.is_zero()) {
        Assembler bomb;
        bomb.apply(op::SELFDESTRUCT, {to_word(contract)});
        const Bytes creation = std::move(bomb).finish();
        code.load(creation);
        code.apply(op::CREATE, {act.gift, 0, creation.size()});
    }
    if (act.reentry) {
        const auto& [calldata, value] = *act.reentry;
        const Assembler::Label returned = code.new_label();
        code.load(calldata);
        code.push(0).push(0).push(calldata.size()).push(0).push(value).push(to_word(contract));
        (code << op::GAS << op::CALL).push_label(returned) << op::JUMPI;
        code.apply(op::REVERT, {0, 0});
        code.land(returned);
    }
    code.load(act.output);
    code.apply(act.succeeds ? op::RETURN : op::REVERT, {0, act.output.size()});
}

Bytes puppet_code(std::span<const Reply> replies, const Address& contract, bool has_clock) {
    Assembler code;
    std::vector<Assembler::Label> labels(replies.size());
    for (Assembler::Label& label : labels) label = code.new_label();
    const auto look_up = [&](bool by_epoch) {
        for (size_t i = 0; i < replies.size(); ++i) {
            if (by_epoch ? !replies[i].epoch : replies[i].epoch && replies[i].act.reentry) continue;
            (code << op::DUP1).push(to_word(crypto::keccak256(replies[i].calldata))) << op::EQ;
            if (by_epoch) code.apply(op::MLOAD, {0}).push(*replies[i].epoch) << op::EQ << op::AND;
            code.push_label(labels[i]) << op::JUMPI;
        }
    };
    if (replies.size() > 1 || has_clock || replies.back().act.reentry) {
        (code << op::CALLDATASIZE).push(0).push(0) << op::CALLDATACOPY << op::CALLDATASIZE;
        code.push(0) << op::KECCAK256;
        if (has_clock) {
            const Assembler::Label hurried = code.new_label();
            (code.push(gas_for_clock) << op::GAS << op::LT).push_label(hurried) << op::JUMPI;
            code.push(32).push(0).push(0).push(0).push(clock_number)
                << op::GAS << op::STATICCALL << op::POP;
            look_up(true);
            code.land(hurried);
        }
        look_up(false);
    }
    perform(code, {.succeeds = replies.back().act.succeeds, .output = replies.back().act.output},
            contract, false);
    for (size_t i = 0; i < replies.size(); ++i) {
        code.land(labels[i]);
        perform(code, replies[i].act, contract, has_clock);
    }
    return std::move(code).finish();
}

bool needs_clock(std::span<const Reply> replies) {
    return std::ranges::any_of(replies, [&](const Reply& reply) {
        const auto conflicts = [&](const Reply& other) {
            return other.calldata == reply.calldata && other.act != reply.act;
        };
        return reply.act.reentry || reply.act.write || !reply.act.gift.is_zero() ||
               std::ranges::any_of(replies, conflicts);
    });
}

}  // namespace

Address clock_address() { return to_address(Word{clock_number}); }

void write_callees(Scenario& scenario) {
    const bool has_clock = std::ranges::any_of(
        scenario.accounts, [](const auto& entry) { return needs_clock(entry.second.replies); });
    for (auto& [address, account] : scenario.accounts) {
        if (account.replies.empty()) continue;
        Bytes code = puppet_code(account.replies, scenario.self, has_clock);
        code.resize(std::max(code.size(), account.code.size()));
        account.code = std::move(code);
    }
    if (has_clock) scenario.accounts[clock_address()].code = clock_code();
}

}  // namespace assay::check::equiv
