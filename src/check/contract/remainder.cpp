#include "check/contract/remainder.hpp"

#include <algorithm>
#include <map>

#include "check/contract/journal.hpp"
#include "generated/opcodes.hpp"

namespace assay::check::contract {
namespace {

namespace op = generated::op;

constexpr size_t most_places = 20'000;
/// Stands for any word.
constexpr int64_t any = -1;
/// Where solc puts the code of a panic.
constexpr int64_t panic_code_offset = 4;

using Stack = std::vector<int64_t>;

bool has_effect(uint8_t opcode) {
    constexpr std::array<uint8_t, 8> effects{op::SSTORE,       op::TSTORE,      op::CREATE,
                                             op::CREATE2,      op::CALL,        op::CALLCODE,
                                             op::DELEGATECALL, op::SELFDESTRUCT};
    return std::ranges::contains(effects, opcode) || (opcode >= op::LOG0 && opcode <= op::LOG4);
}

bool halts(uint8_t opcode) {
    return opcode == op::STOP || opcode == op::RETURN || opcode == op::REVERT ||
           opcode == op::INVALID || generated::opcode_table[opcode].name.empty();
}

/// Only short pushes are followed, and an immutable is never one.
void apply(uint8_t opcode, ByteView immediate, Stack& stack) {
    const generated::OpcodeInfo& info = generated::opcode_table[opcode];
    if (opcode >= op::PUSH0 && opcode <= op::PUSH3) {
        stack.push_back(static_cast<int64_t>(to_word(immediate).low()));
    } else if (opcode >= op::DUP1 && opcode <= op::DUP16) {
        stack.push_back(stack[stack.size() - info.stack_need]);
    } else if (opcode >= op::SWAP1 && opcode <= op::SWAP16) {
        std::swap(stack.back(), stack[stack.size() - info.stack_need]);
    } else {
        const size_t height = stack.size() + info.stack_change + (opcode == op::STATICCALL ? 1 : 0);
        stack.resize(stack.size() - info.stack_need);
        stack.resize(height, any);
    }
}

using Place = std::pair<size_t, Stack>;

bool covers(const Place& wide, const Place& narrow) {
    const auto fits = [](int64_t a, int64_t b) { return a == any || a == b; };
    return wide.first == narrow.first && std::ranges::equal(wide.second, narrow.second, fits);
}

/// Straight code, entered with one stack.
struct Block {
    std::set<const Place*> next;
    /// It does what a run records, or returns. It has no `next`.
    bool is_heard = false;
    bool leads_to_heard = false;
    bool leads_to_loop = true;
};
using Flow = std::map<Place, Block>;

std::optional<Flow> silent_flow(const symbolic::Code& whole, const Place& first) {
    const ByteView code = whole.bytes();
    Flow flow{{first, {}}};
    for (std::vector open{flow.begin()}; !open.empty();) {
        if (flow.size() > most_places) return std::nullopt;
        auto [pc, stack] = open.back()->first;
        Block& block = open.back()->second;
        open.pop_back();
        const auto go_to = [&](size_t target) {
            const auto [found, is_new] = flow.try_emplace({target, stack});
            if (is_new) open.push_back(found);
            block.next.insert(&found->first);
        };
        while (true) {
            if (pc >= code.size()) return std::nullopt;
            const uint8_t opcode = code[pc];
            const generated::OpcodeInfo& info = generated::opcode_table[opcode];
            block.is_heard = has_effect(opcode) || is_eventful(opcode) ||
                             opcode == op::STATICCALL || opcode == op::STOP || opcode == op::RETURN;
            if (block.is_heard || halts(opcode) || stack.size() < info.stack_need) break;
            const size_t after = pc + 1 + info.immediate_size;
            const bool jumps = opcode == op::JUMP || opcode == op::JUMPI;
            const int64_t target = jumps ? stack.back() : 0;
            if (target < 0 || after >= code.size()) return std::nullopt;
            apply(opcode, code.subspan(pc + 1, info.immediate_size), stack);
            if (jumps && whole.is_landing(target)) go_to(target);
            if (opcode == op::JUMP) break;
            if (jumps || code[after] == op::JUMPDEST) {
                go_to(after);
                break;
            }
            pc = after;
        }
    }
    return flow;
}

void find_leads(Flow& flow) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (auto& [place, block] : flow) {
            bool heard = block.is_heard;
            bool loop = false;
            for (const Place* next : block.next) {
                heard |= flow.at(*next).leads_to_heard;
                loop |= flow.at(*next).leads_to_loop;
            }
            has_changed |= std::exchange(block.leads_to_heard, heard) != heard;
            has_changed |= std::exchange(block.leads_to_loop, loop) != loop;
        }
    }
}

bool comes_back(const Flow& flow, const Place& first) {
    return std::ranges::any_of(flow | std::views::values, [&](const Block& block) {
        return std::ranges::any_of(block.next,
                                   [&](const Place* next) { return covers(*next, first); });
    });
}

}  // namespace

std::optional<Remainder> harmless_remainder(const term::Store& store, const symbolic::Frame& frame,
                                            const std::set<size_t>& watched) {
    const ByteView code = frame.code->bytes();
    Stack first;
    for (const symbolic::Term item : std::span(frame.stack).first(frame.height)) {
        first.push_back(symbolic::small_constant(store, item).value_or(any));
    }
    Remainder remainder;
    std::set<std::pair<size_t, Stack>> seen;
    std::vector<std::pair<size_t, Stack>> open{{frame.next_pc, std::move(first)}};
    while (!open.empty()) {
        auto [pc, stack] = std::move(open.back());
        open.pop_back();
        while (pc < code.size()) {
            const uint8_t opcode = code[pc];
            const generated::OpcodeInfo& info = generated::opcode_table[opcode];
            if (has_effect(opcode) || watched.contains(pc) || seen.size() > most_places) {
                return std::nullopt;
            }
            if (opcode == op::JUMPDEST && !seen.emplace(pc, stack).second) break;
            remainder.may_assert |= opcode == op::INVALID;
            remainder.may_call |= opcode == op::STATICCALL;
            if (halts(opcode) || stack.size() < info.stack_need) break;
            if (pc + info.immediate_size >= code.size()) return std::nullopt;
            if (opcode == op::MSTORE && stack.back() == panic_code_offset) {
                const int64_t panic = stack[stack.size() - 2];
                remainder.may_assert |= panic == 1 || panic == any;
            }
            const bool jumps = opcode == op::JUMP || opcode == op::JUMPI;
            const int64_t target = jumps ? stack.back() : 0;
            if (target == any) return std::nullopt;
            apply(opcode, code.subspan(pc + 1, info.immediate_size), stack);
            if (jumps && frame.code->is_landing(target)) open.emplace_back(target, stack);
            if (opcode == op::JUMP) break;
            pc += 1 + info.immediate_size;
        }
    }
    return remainder;
}

std::optional<std::vector<Landing>> past_silent_loops(term::Store& store,
                                                      const symbolic::Frame& frame) {
    // A number below `any` stands for the word that is now at that place of the stack.
    Place first{frame.pc, {}};
    for (size_t i = 0; i < frame.height; ++i) {
        const auto constant = symbolic::small_constant(store, frame.stack[i]);
        first.second.push_back(constant ? static_cast<int64_t>(*constant)
                                        : any - 1 - static_cast<int64_t>(i));
    }
    std::optional<Flow> flow = silent_flow(*frame.code, first);
    if (!flow || !comes_back(*flow, first)) return std::nullopt;
    find_leads(*flow);
    if (!flow->at(first).leads_to_loop) return std::nullopt;
    std::set<Place> exits;
    for (const Block& block : *flow | std::views::values) {
        for (const Place* next : block.next) {
            const Block& to = flow->at(*next);
            if (block.leads_to_loop && !to.leads_to_loop && to.leads_to_heard) exits.insert(*next);
        }
    }
    std::vector<Landing> landings;
    for (const Place& exit : exits) {
        const auto is_wider = [&](const Place& other) {
            return other != exit && covers(other, exit);
        };
        if (std::ranges::any_of(exits, is_wider)) continue;
        Landing& landing = landings.emplace_back(exit.first);
        for (const int64_t word : exit.second) {
            auto& known = landing.stack.emplace_back();
            if (word > any) known = store.constant(static_cast<uint64_t>(word));
            if (word < any) known = frame.stack[any - 1 - word];
        }
    }
    return landings;
}

}  // namespace assay::check::contract
