// The handlers of instructions that need the whole machine, and so put the registers in the frame.

#include <array>
#include <ranges>
#include <utility>

#include "evm/machine.hpp"
#include "evm/threaded/sequence.hpp"

#include "generated/execute.hpp"

namespace assay::evm {
namespace {

template <uint8_t Opcode>
ASSAY_HANDLER Exit run_heavy(uint8_t* ip, Word* top, uint64_t gas, Frame& frame) {
    constexpr generated::OpcodeInfo info = generated::opcode_table[Opcode];
    frame.top = top;
    frame.gas = gas;
    if constexpr (info.ends_block) {
        frame.resume = ip;
        frame.resumes_decoded = true;
    }
    if constexpr (Opcode == op::SELFDESTRUCT) return frame.machine->self_destruct();
    ASSAY_TRY(generated::execute<Opcode>(*frame.machine));
    top += info.stack_change;
    gas = frame.gas;
    if constexpr (info.ends_block) {
        ASSAY_FOLLOW_LINK(ip, link_next);
    } else {
        ASSAY_RUN_OPERATION(ip);
    }
}

constexpr auto heavy_opcodes = [] {
    constexpr auto is_heavy = [](int opcode) {
        return !generated::opcode_table[opcode].name.empty() && !is_light(opcode);
    };
    constexpr auto all = std::views::iota(0, 256);
    std::array<uint8_t, std::ranges::count_if(all, is_heavy)> opcodes{};
    std::ranges::copy_if(all, opcodes.begin(), is_heavy);
    return opcodes;
}();

constexpr auto operations = []<size_t... Position>(std::index_sequence<Position...>) {
    return std::array{Operation{{heavy_opcodes[Position]}, run_heavy<heavy_opcodes[Position]>}...};
}(std::make_index_sequence<heavy_opcodes.size()>{});

}  // namespace

std::span<const Operation> heavy_operations() { return operations; }

}  // namespace assay::evm
