// Traces in the JSON lines of EIP-3155, with the choices that geth makes where that is silent.
#pragma once

#include <array>
#include <cstdint>
#include <iosfwd>
#include <string>

#include "evm/observers.hpp"

namespace assay::chain {

struct TraceOptions {
    bool stack = true;
    bool memory = false;
    bool return_data = false;
    /// A line for the start of each frame, with a self-destruct counted as one.
    bool frames = false;
};

/// How often each opcode ran.
using OpcodeCounts = std::array<uint64_t, 256>;

/// Writes a line for each instruction and for the end of each frame, but none for system calls.
class JsonTracer final : public evm::Tracer {
public:
    /// With no stream it only counts.
    JsonTracer(std::ostream* out, TraceOptions options) : out_(out), options_(options) {}

    [[nodiscard]] const OpcodeCounts& counts() const { return counts_; }

    void enter_frame(evm::Machine& machine) override;
    void before_instruction(evm::Machine& machine, const evm::Step& step) override;
    void after_instruction(uint64_t cost, evm::Exit exit) override;
    void exit_frame(evm::Machine& machine, evm::Exit exit) override;

private:
    [[nodiscard]] bool is_writing() const { return out_ != nullptr && !is_in_system_call_; }
    void end_line(evm::Exit exit);
    void flush();

    std::ostream* out_;
    TraceOptions options_;
    OpcodeCounts counts_{};
    bool is_in_system_call_ = false;
    std::string lines_;

    // The running instruction, whose line must wait for its cost.
    const evm::Machine* machine_ = nullptr;
    bool is_shown_ = false;
    uint8_t opcode_ = 0;
    std::string after_cost_;
    std::string self_destruct_;
};

/// As geth names it.
std::string opcode_name(uint8_t opcode);

}  // namespace assay::chain
