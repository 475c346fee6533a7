#include "check/audit/fragments.hpp"

#include <algorithm>

#include "check/contract/recorder.hpp"
#include "generated/opcodes.hpp"
#include "project/source_map.hpp"
#include "project/syntax.hpp"
#include "symbolic/strangers.hpp"

namespace assay::check::properties {
namespace {

namespace op = generated::op;
using project::SourceRange;

/// The engine relates each call to each run, so a door with more than this is as good as lost.
constexpr ptrdiff_t most_runs = 500;
/// Once one door must be cut, so are those with more than this.
constexpr ptrdiff_t many_runs = 100;
/// A fragment goes on until it has forked this often, or meets one that is known.
constexpr size_t forks_in_fragment = 2;

/// Where the free memory pointer is at each cut, so that what is written there misses the scratch
/// space.
constexpr Word first_free = 0x80;
constexpr Word last_free = Word{1} << 64;
constexpr const char* free_name = "free memory";

/// To forget such a word would be sound, but each later access would have to be taken apart.
bool may_point_to_memory(const term::Store& store, Term word, Term free) {
    if (word.is_constant()) {
        return free.is_constant() && store.value(word) >= first_free &&
               store.value(word) <= store.value(free) + first_free;
    }
    const Term base = symbolic::Place::of(store, word).base;
    if (base == symbolic::Place::of(store, free).base) return true;
    return store.op(base) == term::Op::Variable && store.name(base) == free_name;
}

std::vector<SourceRange> functions_that_assign(const Survey& survey,
                                               const std::vector<std::string>& variables) {
    const auto assigns = [&](const project::Node* assignment) {
        const std::string_view target = assignment->child("leftHandSide")->source_text();
        return std::ranges::contains(variables, target.substr(0, target.find('[')));
    };
    std::vector<SourceRange> ranges;
    for (const project::Node* base :
         project::linearised_bases(survey.project.syntax->of(survey.contract))) {
        for (const project::Node* function : base->descendants("FunctionDefinition")) {
            if (std::ranges::any_of(function->descendants("Assignment"), assigns))
                ranges.push_back(function->range());
        }
    }
    return ranges;
}

class Cutter final : public contract::Monitor {
public:
    Cutter(const project::Code& code, std::vector<Door> doors, std::vector<SourceRange> whole)
        : code_(code), map_(code), doors_(std::move(doors)), whole_(std::move(whole)) {}

    [[nodiscard]] bool asks_for(const Door& door, size_t pc) const override {
        if (pc >= code_.bytes.size() || !std::ranges::contains(doors_, door)) return false;
        const uint8_t opcode = code_.bytes[pc];
        return opcode == op::MUL || opcode == op::DIV || (opcode == op::JUMPDEST && map_.at(pc));
    }

    void before_instruction(contract::Probe& probe) override {
        symbolic::Domain& domain = probe.domain();
        const symbolic::Machine& machine = domain.state.machine;
        const symbolic::Frame& frame = machine.frame;
        if (code_.bytes[frame.pc] != op::JUMPDEST) return blur_product(domain);
        if (machine.waiting || !frame.gas.is_ample() || must_stay_whole(frame.pc)) return;
        const Term free = domain.read_word(term::small(symbolic::free_memory_pointer));
        // The place, and the return addresses by which the rest of the function is found.
        std::vector<Term> place{domain.store.constant(frame.pc)};
        for (const Term word : std::span(frame.stack).first(frame.height)) {
            const auto pc = symbolic::small_constant(domain.store, word);
            const bool is_address = pc && frame.code->is_landing(*pc);
            if (is_address ? must_stay_whole(*pc) : may_point_to_memory(domain.store, word, free))
                return;
            place.push_back(is_address ? word : term::zero);
        }
        term::Store& store = domain.store;
        if (!domain.implies(store.both(store.le(store.constant(first_free), free),
                                       store.le(free, store.constant(last_free)))))
            return;
        if (!begun_.contains(place)) {
            if (domain.state.path.conditions.size() < forks_in_fragment) return;
            domain.pending.push_back(fragment_from(domain, place));
            begun_.insert(std::move(place));
        }
        // Past the code there is a STOP, so the engine holds this end to every invariant.
        domain.state.machine.frame.pc = code_.bytes.size();
    }

    /// Each exploration has inputs of its own, so none can rely on another's fragments.
    bool needs_rerun() override {
        begun_.clear();
        return false;
    }

private:
    [[nodiscard]] bool must_stay_whole(size_t pc) const {
        const std::optional<SourceRange> range = map_.at(pc);
        return range && std::ranges::any_of(whole_, [&](const SourceRange& function) {
                   return function.covers(*range);
               });
    }

    /// Any word stands for a product or quotient of two unknowns, on which each fork would be slow.
    static void blur_product(symbolic::Domain& domain) {
        symbolic::Frame& frame = domain.state.machine.frame;
        if (frame.height < 2 || domain.peek(0).is_constant() || domain.peek(1).is_constant())
            return;
        frame.stack[frame.height - 1] = domain.store.variable("a product or quotient");
        frame.stack[frame.height - 2] = term::one;
    }

    static symbolic::State fragment_from(symbolic::Domain& domain, std::span<const Term> place) {
        symbolic::State state{domain.state.machine, {}};
        symbolic::Machine& machine = state.machine;
        symbolic::Frame& frame = machine.frame;
        for (size_t i = 0; i < frame.height; ++i) {
            const Term any =
                domain.theory.symbols.variable("stack word " + std::to_string(i), Word::max());
            frame.stack[i] = place[i + 1] != term::zero ? place[i + 1] : any;
        }
        frame.memory = {};
        frame.memory.below = symbolic::any_bytes(domain.theory, "memory at a cut").layers;
        frame.memory.write(domain.store, term::small(symbolic::free_memory_pointer),
                           domain.store.variable_between(free_name, first_free, last_free));
        frame.return_data = symbolic::any_bytes(domain.theory, "returned before a cut");
        frame.sites.clear();
        // It goes on after the JUMPDEST, where it would meet itself.
        frame.next_pc = frame.pc + 1;
        machine.instructions = frame.pc + 1;
        machine.is_havocked = true;
        machine.world = frame.checkpoint;
        const auto trail = std::make_shared<contract::Trail>();
        trail->calldata = contract::trail_of(domain.state.machine).calldata;
        machine.attachment = trail;
        return state;
    }

    const project::Code& code_;
    project::SourceMap map_;
    std::vector<Door> doors_;
    std::vector<SourceRange> whole_;
    std::set<std::vector<Term>> begun_;
};

}  // namespace

std::unique_ptr<contract::Monitor> cut_into_fragments(Survey& survey,
                                                      const std::vector<std::string>& variables) {
    const std::span<const Run> runs = survey.session.runs();
    std::vector<Door> doors;
    bool is_needed = false;
    for (const project::Function& function : survey.contract.functions) {
        const Door door{Door::Kind::function, &function};
        const auto is_lost = [&](const Run& run) {
            return run.door == door && run.outcome == contract::Outcome::stopped &&
                   run.stop->kind == symbolic::Stop::Kind::unknown;
        };
        const bool has_lost_some = !door.is_view() && std::ranges::any_of(runs, is_lost);
        const auto count = std::ranges::count(runs, door, &Run::door);
        is_needed |= has_lost_some || count > most_runs;
        if (has_lost_some || count > many_runs) doors.push_back(door);
    }
    if (!is_needed) return nullptr;
    return std::make_unique<Cutter>(survey.contract.runtime, std::move(doors),
                                    functions_that_assign(survey, variables));
}

}  // namespace assay::check::properties
