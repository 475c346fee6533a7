#include "check/audit/lookups.hpp"

#include "check/audit/effects.hpp"
#include "generated/opcodes.hpp"
#include "project/source_map.hpp"

namespace assay::check::properties {
namespace {

/// The return address, the account, the time, and where the function begins.
constexpr size_t words_of_call = 4;

}  // namespace

const project::Function* past_query_of(const project::Contract& contract) {
    for (const project::Selector selector : past_queries) {
        if (const project::Function* query = contract.find_function(selector)) return query;
    }
    return nullptr;
}

std::set<size_t> lookup_sites(const project::Contract& contract) {
    namespace op = generated::op;
    const project::Function* query = past_query_of(contract);
    if (query == nullptr) return {};
    const ByteView code = contract.runtime.bytes;
    const project::SourceMap map(contract.runtime);
    std::set<size_t> sites;
    for (size_t pc = 0, next = 0; pc < code.size(); pc = next) {
        next = pc + 1 + generated::opcode_table[code[pc]].immediate_size;
        if (code[pc] < op::PUSH1 || code[pc] > op::PUSH3 || next + 1 >= code.size()) continue;
        if (code[next] != op::JUMP || code[next + 1] != op::JUMPDEST) continue;
        const size_t target = to_word(code.subspan(pc + 1, next - pc - 1)).low();
        // The dispatcher's own jumps lie within the function's definition too.
        if (map.at(target) == query->definition && map.at(next) != query->definition)
            sites.insert(next);
    }
    return sites;
}

std::vector<Lookup> lookups_in(Scene& scene, const std::set<size_t>& sites) {
    std::vector<Lookup> lookups;
    for (const Event* call : events_of(scene.run, Event::Kind::call)) {
        if (!call->succeeds || !std::ranges::contains(past_queries, selector_of(scene, *call)))
            continue;
        lookups.push_back({argument_of(scene, *call, 0), argument_of(scene, *call, 1),
                           returned_word(scene, *call, 0)});
    }
    const Event* jump = nullptr;
    for (const Event* step : events_of(scene.run, Event::Kind::instruction)) {
        if (jump != nullptr && step->pc == jump->pc + 1 &&
            step->words.size() + words_of_call == jump->words.size() + 1) {
            const auto call = std::span(jump->words).last(words_of_call);
            if (call[0] == scene.store.constant(step->pc))
                lookups.push_back({call[1], call[2], step->words.back()});
        }
        if (sites.contains(step->pc) && step->words.size() >= words_of_call) jump = step;
    }
    return lookups;
}

}  // namespace assay::check::properties
