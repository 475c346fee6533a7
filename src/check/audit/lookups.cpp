#include "check/audit/lookups.hpp"

#include "check/audit/effects.hpp"
#include "generated/opcodes.hpp"
#include "project/source_map.hpp"
#include "project/syntax.hpp"

namespace assay::check::properties {
namespace {

/// The return address, the account, the time, and where the function begins.
constexpr size_t words_of_call = 4;

/// Whether it is a view such as `votesAt(address, uint256)`.
bool is_past_query(const project::Node& function) {
    if (!function.is("FunctionDefinition") || function.text("stateMutability") != "view")
        return false;
    const auto inputs = function.parameters();
    const auto outputs = function.results();
    return inputs.size() == 2 && inputs[0]->type() == "address" &&
           inputs[1]->type().starts_with("uint") && outputs.size() == 1 &&
           outputs[0]->type().starts_with("uint") &&
           mentions(std::string(function.name()), {"at", "past", "prior"}) &&
           // One that reads a snapshot by its id is part of what is to be proved.
           !mentions(std::string(inputs[1]->name()), {"id", "proposal", "round", "epoch"});
}

/// A view changes nothing, so any answer covers the real one.
class Skipper final : public contract::Monitor {
public:
    void before_instruction(contract::Probe& probe) override {
        symbolic::Frame& frame = probe.domain().state.machine.frame;
        term::Store& store = probe.domain().store;
        if (frame.code->opcode_at(frame.pc) != generated::op::JUMP || frame.height < words_of_call)
            return;
        const size_t first = frame.height - words_of_call;
        const Term back = frame.stack[first];
        if (back != store.constant(frame.pc + 1)) return;
        frame.stack[first] = store.variable("what a loop over checkpoints finds");
        frame.stack[first + 1] = back;
        frame.height = first + 2;
        probe.forget({});
    }

    [[nodiscard]] bool asks_for(const Door& /*door*/, size_t /*pc*/) const override {
        return false;
    }
};

}  // namespace

const project::Function* past_query_of(const project::Contract& contract) {
    for (const project::Selector selector : past_queries) {
        if (const project::Function* query = contract.find_function(selector)) return query;
    }
    for (const project::Function& function : contract.functions) {
        if (function.mutability == project::Mutability::view && function.inputs.size() == 2 &&
            function.outputs.size() == 1 &&
            function.inputs[0].kind == project::AbiType::Kind::address &&
            function.inputs[1].kind == project::AbiType::Kind::unsigned_integer &&
            mentions(function.name, {"at", "past", "prior"})) {
            return &function;
        }
    }
    return nullptr;
}

std::set<size_t> lookup_sites(const project::Project& project, const project::Contract& contract) {
    namespace op = generated::op;
    std::vector<project::SourceRange> queries;
    for (const project::Node* base : project::linearised_bases(project.syntax->of(contract))) {
        for (const project::Node* member : base->children("nodes")) {
            if (is_past_query(*member)) queries.push_back(member->range());
        }
    }
    if (queries.empty()) return {};
    const ByteView code = contract.runtime.bytes;
    const project::SourceMap map(contract.runtime);
    std::set<size_t> sites;
    for (size_t pc = 0, next = 0; pc < code.size(); pc = next) {
        next = pc + 1 + generated::opcode_table[code[pc]].immediate_size;
        if (code[pc] < op::PUSH1 || code[pc] > op::PUSH3 || next + 1 >= code.size()) continue;
        if (code[next] != op::JUMP || code[next + 1] != op::JUMPDEST) continue;
        const size_t target = to_word(code.subspan(pc + 1, next - pc - 1)).low();
        // The dispatcher's own jumps lie within the function's definition too.
        if (std::ranges::contains(queries, map.at(target)) && map.at(next) != map.at(target))
            sites.insert(next);
    }
    return sites;
}

std::unique_ptr<contract::Monitor> watch_lookups(const project::Project& project,
                                                 const project::Contract& contract,
                                                 contract::Options& options) {
    const std::set<size_t> sites = lookup_sites(project, contract);
    for (const size_t jump : sites) options.watched.insert({jump, jump + 1});
    return sites.empty() ? nullptr : std::make_unique<Skipper>();
}

std::optional<Door> skips_checkpoint(Survey& survey, const Variable& holdings) {
    const std::vector<Change> moves = changes_of(survey, holdings);
    const auto is_copy = [&](const Change& note) {
        return std::ranges::any_of(moves, [&](const Change& move) {
            return move.run == note.run && move.keys.front() == note.keys.front() &&
                   !move.before.is_constant() && survey.contains(note.after, move.before);
        });
    };
    // The holdings of one account may count for its delegate.
    const auto is_for_delegate = [&](const Change& note) {
        return !survey.reads_in(note.keys.front()).empty() && !is_copy(note);
    };
    std::vector<Change> notes;
    for (const Variable& history : variables_of(survey)) {
        if (!history.is_number() || history.keys.size() != 2 ||
            history.keys.front().type != "address" || history.keys.back().type == "address")
            continue;
        const std::vector<Change> changes = changes_of(survey, history);
        if (std::ranges::any_of(changes, is_for_delegate)) return std::nullopt;
        if (std::ranges::any_of(changes, is_copy)) notes.append_range(changes);
    }
    for (const Change& move : moves) {
        const auto is_of_it = [&](const Change& note) {
            return note.run->door == move.run->door && note.keys.front() == move.keys.front();
        };
        const Term account = move.keys.front();
        if (!notes.empty() && !account.is_constant() && account != survey.session.scene().self() &&
            std::ranges::none_of(notes, is_of_it))
            return move.run->door;
    }
    return std::nullopt;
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
                lookups.push_back({call[1], call[2], step->words.back(), true});
        }
        if (sites.contains(step->pc) && step->words.size() >= words_of_call) jump = step;
    }
    return lookups;
}

}  // namespace assay::check::properties
