#include "tools/inspect/inspect.hpp"

#include "base/error.hpp"
#include "base/hex.hpp"
#include "crypto/keccak.hpp"
#include "generated/opcodes.hpp"
#include "tools/inspect/flow.hpp"
#include "tools/inspect/metadata.hpp"
#include "tools/inspect/payability.hpp"

namespace assay::inspect {
namespace {

using project::Mutability;

constexpr std::chrono::seconds longest_dispatch_search{2};

std::vector<Instruction> disassemble(ByteView code) {
    std::vector<Instruction> instructions;
    for (size_t pc = 0; pc < code.size();) {
        const size_t size = std::min<size_t>(generated::opcode_table[code[pc]].immediate_size,
                                             code.size() - pc - 1);
        instructions.push_back({pc, code[pc], code.subspan(pc + 1, size)});
        pc += 1 + size;
    }
    return instructions;
}

Function function_of(std::optional<project::Selector> selector, size_t entry, Reach reach,
                     bool is_payable) {
    Function function{.selector = selector,
                      .entry = entry,
                      .is_complete = reach.is_complete,
                      .powers = std::move(reach.powers)};
    if (is_payable) {
        function.mutability = Mutability::payable;
    } else if (reach.writes) {
        function.mutability = Mutability::nonpayable;
    } else if (reach.is_complete) {
        function.mutability = reach.reads ? Mutability::view : Mutability::pure;
    }
    return function;
}

}  // namespace

std::string Instruction::text() const {
    const std::string name(generated::opcode_table[opcode].name);
    if (name.empty()) return "INVALID " + to_hex(ByteView{&opcode, 1});
    return immediate.empty() ? name : name + " " + to_hex(immediate);
}

Inspection inspect(ByteView code) {
    if (code.size() > largest_code) throw InputError("the code is over the limit of 512 KiB");
    Inspection found{.code = code, .hash = crypto::keccak256(code)};
    Metadata metadata = read_metadata(code);
    found.metadata = std::move(metadata.fields);
    // What looks like metadata can still be run, so the routes are followed through all of it.
    found.instructions = disassemble(code);

    const check::Dispatch dispatch = check::find_dispatch(code, longest_dispatch_search);
    found.has_all_selectors = dispatch.is_complete;
    Flow flow(found.instructions);
    Payability payability(code);
    for (const auto& [selector, entry] : dispatch.entries) {
        found.functions.push_back(
            function_of(selector, entry.pc, flow.from(entry), payability.of_function(selector)));
    }
    if (Reach rest = flow.from_start(dispatch); rest.can_succeed || !rest.is_complete) {
        found.functions.push_back(
            function_of(std::nullopt, 0, std::move(rest), payability.of_fallback()));
    }
    found.blocks = flow.take_blocks();

    const size_t reached = found.blocks.empty() ? 0 : found.blocks.rbegin()->second.last + 1;
    while (found.instructions.size() > reached &&
           found.instructions.back().pc >= code.size() - metadata.size) {
        found.instructions.pop_back();
    }
    return found;
}

}  // namespace assay::inspect
