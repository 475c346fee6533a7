#include "chain/trace.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <utility>

#include "base/hex.hpp"
#include "chain/error_phrases.hpp"
#include "evm/machine.hpp"
#include "generated/frames.hpp"
#include "generated/opcodes.hpp"

namespace assay::chain {
namespace {

namespace op = generated::op;

constexpr size_t buffered_bytes = size_t{1} << 16U;

bool is_outermost(const evm::Machine& machine) { return machine.get_message().depth.value == 0; }

void append_stack(std::string& out, std::span<const Word> stack) {
    out += '[';
    for (const Word& word : stack) {
        out.append(&word == stack.data() ? "\"" : ",\"").append(to_hex(word)).append("\"");
    }
    out += ']';
}

void append_unless_empty(std::string& out, std::string_view key, ByteView bytes) {
    if (!bytes.empty()) out += fmt::format(R"(,"{}":"{}")", key, to_hex(bytes));
}

std::string frame_line(evm::Machine& machine, bool has_input) {
    using enum evm::CallKind;
    constexpr std::array names = {"CALL",       "CALLCODE", "DELEGATECALL",
                                  "STATICCALL", "CREATE",   "CREATE2"};
    const evm::Message& message = machine.get_message();
    const bool creates = generated::is_create(machine, message.kind);
    const Address& from = message.kind == delegate_call ? message.target : message.caller;
    const Address to =
        creates ? generated::new_address(machine, message, machine.get_nonce(message.caller))
                : message.code_address;
    std::string line = fmt::format(R"({{"from":"{}","to":"{}")", to_hex(from), to_hex(to));
    if (has_input) append_unless_empty(line, "input", creates ? message.init_code : message.data);
    const std::string value =
        message.kind == static_call ? "null" : '"' + to_hex(message.value) + '"';
    return line + fmt::format(R"(,"gas":"{:#x}","value":{},"type":"{}"}})"
                              "\n",
                              message.gas.value, value, names.at(std::to_underlying(message.kind)));
}

std::string self_destruct_lines(evm::Machine& machine, const Word& heir) {
    const Address& own = machine.get_message().target;
    return fmt::format(R"({{"from":"{}","to":"{}","gas":"0x0","value":"{}","type":"SELFDESTRUCT"}})"
                       "\n"
                       R"({{"output":"","gasUsed":"0x0"}})"
                       "\n",
                       to_hex(own), to_hex(to_address(heir)), to_hex(machine.get_balance(own)));
}

}  // namespace

std::string opcode_name(uint8_t opcode) {
    if (opcode == op::PREVRANDAO) return "DIFFICULTY";
    const std::string_view name = generated::opcode_table[opcode].name;
    return name.empty() ? fmt::format("opcode {:#x} not defined", opcode) : std::string(name);
}

void JsonTracer::enter_frame(evm::Machine& machine) {
    if (is_outermost(machine)) {
        is_in_system_call_ = machine.get_message().kind == evm::CallKind::system;
    }
    if (is_writing() && options_.frames) lines_ += frame_line(machine, options_.memory);
}

void JsonTracer::before_instruction(evm::Machine& machine, const evm::Step& step) {
    machine_ = &machine;
    // A call to an account with no code runs not even a STOP.
    is_shown_ = !is_in_system_call_ && !machine.get_own_code().empty();
    if (is_shown_) ++counts_[step.opcode];
    if (!is_shown_ || !is_writing()) return;
    if (options_.frames && step.opcode == op::SELFDESTRUCT && !step.stack.empty()) {
        self_destruct_ = self_destruct_lines(machine, step.stack.back());
    }
    opcode_ = step.opcode;
    lines_ += fmt::format(FMT_COMPILE(R"({{"pc":{},"op":{},"gas":"{:#x}")"), step.pc, step.opcode,
                          step.gas);
    after_cost_.clear();
    if (options_.memory) append_unless_empty(after_cost_, "memory", step.memory);
    after_cost_.append(R"(,"memSize":)").append(std::to_string(step.memory.size()));
    after_cost_ += R"(,"stack":)";
    if (options_.stack) {
        append_stack(after_cost_, step.stack);
    } else {
        after_cost_ += "null";
    }
    if (options_.return_data) {
        append_unless_empty(after_cost_, "returnData", machine.get_return_data());
    }
    after_cost_.append(R"(,"depth":)").append(std::to_string(step.depth + 1));
}

void JsonTracer::after_instruction(uint64_t cost, evm::Exit exit) {
    if (!is_shown_ || !is_writing()) return;
    // The gas that a call hands on counts as its cost, but not that which a creation does.
    if (exit == evm::Exit::call && (opcode_ == op::CREATE || opcode_ == op::CREATE2)) {
        cost -= machine_->get_message().gas.value;
    }
    // An instruction that fails may not have been charged yet.
    if (exit != evm::Exit::invalid_opcode) {
        cost = std::max<uint64_t>(cost, generated::opcode_table[opcode_].base_gas);
    }
    lines_ += fmt::format(FMT_COMPILE(R"(,"gasCost":"{:#x}"{},"refund":{},"opName":"{}")"), cost,
                          after_cost_, machine_->get_refund().value, opcode_name(opcode_));
    end_line(exit);
    if (opcode_ == op::SELFDESTRUCT && exit == evm::Exit::success) lines_ += self_destruct_;
}

void JsonTracer::exit_frame(evm::Machine& machine, evm::Exit exit) {
    if (!is_writing()) return;
    const Natural used = machine.get_message().gas - machine.gas_left();
    lines_ += fmt::format(R"({{"output":"{}","gasUsed":"{:#x}")",
                          to_hex(machine.get_output()).substr(2), used.value);
    end_line(exit);
    if (is_outermost(machine)) flush();
}

void JsonTracer::end_line(evm::Exit exit) {
    if (exit != evm::Exit::none && exit != evm::Exit::call && exit != evm::Exit::success) {
        lines_.append(R"(,"error":")").append(error_phrase(exit)).append("\"");
    }
    lines_ += "}\n";
    if (lines_.size() >= buffered_bytes) flush();
}

void JsonTracer::flush() {
    *out_ << lines_ << std::flush;
    lines_.clear();
}

}  // namespace assay::chain
