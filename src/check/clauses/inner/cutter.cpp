#include "check/clauses/inner/cutter.hpp"

#include <algorithm>
#include <ranges>

#include "lang/type.hpp"
#include "symbolic/merge.hpp"
#include "term/walk.hpp"

namespace assay::check::inner {
namespace {

using contract::Probe;
using contract::Region;
using symbolic::Domain;
using symbolic::Frame;
using symbolic::Range;

constexpr unsigned most_reruns = 48;

/// How far below the top of the stack each variable may be, at the head of a loop.
std::multimap<size_t, const Node*> variables_at(const Head& head) {
    std::multimap<size_t, const Node*> variables;
    for (const Layout& layout : head.layouts) {
        for (const auto& [declaration, offset] : layout.offsets) {
            variables.emplace(layout.height - offset - (head.is_after_test() ? 0 : 1), declaration);
        }
    }
    return variables;
}

std::vector<Region> arrays_at(const Head& head) {
    using Kind = lang::Type::Kind;
    constexpr int64_t word = symbolic::word_size;
    std::vector<Region> regions;
    for (const auto& [depth, declaration] : variables_at(head)) {
        if (declaration->text("storageLocation") != "memory") continue;
        const lang::TypeRef type = lang::type_of(*declaration);
        if (type->kind == Kind::dynamic_array || type->kind == Kind::bytes) {
            regions.push_back({Region::Kind::items, depth, word, type->is_array() ? word : 1});
        } else if (type->kind == Kind::fixed_array && type->length < UINT32_MAX) {
            regions.push_back(
                {.depth = depth, .size = word * static_cast<int64_t>(type->length.low())});
        }
    }
    return regions;
}

/// Whether two frames are one, at one instruction and one height.
bool is_same_spot(const Frame& a, const Frame& b) {
    return a.serial == b.serial && a.pc == b.pc && a.height == b.height;
}

std::vector<Term> stack_of(const Frame& frame) {
    return {std::from_range, std::span(frame.stack).first(frame.height)};
}

/// The terms of a deployment meet those of other runs, so its symbols are its own.
std::string name_of(Probe& probe, size_t count) {
    const bool deploys = probe.door().kind == contract::Door::Kind::deployment;
    return (deploys ? "first " : "") + std::to_string(count);
}

}  // namespace

struct Cutter::Cut {
    Footprint* footprint = nullptr;
    unsigned version = 0;
    Frame entry;
    Frame general;
    std::vector<Range> forgotten;
    std::unordered_set<Term> settled;
    /// How many events the general state has behind it.
    size_t events = 0;
};

struct Cutter::Copying {
    CopyLoop* loop = nullptr;
    CopyLoop::Visit visit;
    std::shared_ptr<const Copying> earlier;
};

struct Cutter::Note : symbolic::Attachment {
    /// Every loop that the path has entered, whether or not it has left it since.
    std::vector<std::shared_ptr<const Cut>> cuts;
    /// Those of them that no path can come back to, since their function has been called anew.
    std::set<const Cut*> ended;
    std::shared_ptr<const Copying> copying;
    size_t last_pc = SIZE_MAX;
};

bool Cutter::asks_for(const contract::Door& door, size_t pc) const {
    const Places& places = door.kind == contract::Door::Kind::deployment ? creation_ : runtime_;
    return places.other_heads().contains(pc) && (!door.is_view() || views.contains(door.function));
}

void Cutter::before_instruction(Probe& probe) {
    const Frame& frame = probe.domain().state.machine.frame;
    const contract::Door& door = probe.door();
    const Places& places = door.kind == contract::Door::Kind::deployment ? creation_ : runtime_;
    // A frame with a limit on its gas cannot skip turns.
    if (!frame.gas.is_ample()) return;
    const auto before = std::static_pointer_cast<const Note>(probe.note());
    const auto note = before ? std::make_shared<Note>(*before) : std::make_shared<Note>();

    const auto routine = places.routines().find(frame.pc);
    if (routine != places.routines().end() && !routine->second.turns.contains(note->last_pc)) {
        for (const auto& cut : note->cuts) {
            if (cut->entry.serial == frame.serial && cut->entry.height >= frame.height) {
                note->ended.insert(cut.get());
            }
        }
    }
    if (const auto head = places.heads().find(frame.pc); head != places.heads().end()) {
        if (cuts_loops) at_head(probe, head->second, *note);
    } else if (asks_for(door, frame.pc)) {
        at_other_head(probe, *note);
    }
    note->last_pc = frame.pc;
    probe.set_note(note);
}

/// To take an entry for a turn loses only precision, since each turn is checked.
void Cutter::at_head(Probe& probe, const Head& head, Note& note) {
    const Frame& frame = probe.domain().state.machine.frame;
    if (head.is_after_test() || head.turns.contains(note.last_pc)) {
        for (size_t index = note.cuts.size(); index-- > 0;) {
            const Cut& cut = *note.cuts[index];
            if (!is_same_spot(cut.entry, frame) || note.ended.contains(&cut)) continue;
            probe.domain().settle();
            if (widen(probe, head, note, index)) start_again();
            probe.cut();
        }
        // It was entered without a cut, and is being unrolled.
        if (!head.is_after_test()) return;
    }
    open(probe, head, note);
}

void Cutter::open(Probe& probe, const Head& head, Note& note) {
    Domain& domain = probe.domain();
    Frame& frame = domain.state.machine.frame;
    Footprint& footprint = footprints_[site_of(domain.store, frame)];
    if (footprint.state.is_boundless()) return;
    Cut cut{.footprint = &footprint, .version = footprint.version, .entry = frame};
    std::vector<Term> earlier = stack_of(frame);
    earlier.append_range(domain.state.path.conditions);
    earlier.push_back(frame.message.caller);
    earlier.push_back(domain.get_transaction().origin);
    earlier.push_back(domain.get_block().timestamp);
    cut.settled.insert_range(subterms(domain.store, earlier));

    const std::string name = name_of(probe, note.cuts.size());
    cut.forgotten = footprint.memory.forget(domain, name);
    footprint.state.forget(probe, contract_.storage, name);
    const auto variables = variables_at(head);
    for (const size_t depth : footprint.depths) {
        if (depth >= frame.height) continue;
        const auto named = variables.find(depth);
        const std::string local(named == variables.end() ? "local" : named->second->name());
        frame.stack[frame.height - 1 - depth] = domain.theory.symbols.variable(
            local + "#turn " + name + "." + std::to_string(depth), Word::max());
    }
    domain.state.machine.is_havocked = true;
    probe.mark(0);
    cut.general = frame;
    cut.events = probe.events().size();
    note.cuts.push_back(std::make_shared<const Cut>(std::move(cut)));
}

/// Says whether the state after a turn is no case of the general one.
bool Cutter::widen(Probe& probe, const Head& head, const Note& note, size_t index) {
    Domain& domain = probe.domain();
    const Frame& frame = domain.state.machine.frame;
    const Cut& cut = *note.cuts[index];
    Footprint& footprint = *cut.footprint;
    if (cut.version != footprint.version) return true;

    std::set<size_t> depths = footprint.depths;
    for (size_t i = 0; i < frame.height; ++i) {
        if (frame.stack[i] != cut.general.stack[i]) depths.insert(frame.height - 1 - i);
    }
    if (depths != footprint.depths) {
        // What was learnt while a counter was taken for a constant is too narrow to be of use.
        footprint = {.depths = std::move(depths), .version = footprint.version + 1};
        return true;
    }

    StateFootprint state = footprint.state;
    const StateFootprint::Turn turn{domain, contract_.storage, cut.settled};
    for (const contract::Event* event : probe.events() | std::views::drop(cut.events)) {
        state.add(turn, *event);
    }
    for (const auto& inner : note.cuts | std::views::drop(index + 1)) {
        state.add(turn, inner->footprint->state);
    }
    const bool has_grown =
        footprint.memory.widen(domain, cut.entry, cut.general, cut.forgotten, arrays_at(head));
    if (!has_grown && state == footprint.state) return false;
    footprint.state = std::move(state);
    ++footprint.version;
    return true;
}

void Cutter::at_other_head(Probe& probe, Note& note) {
    Domain& domain = probe.domain();
    const Frame& frame = domain.state.machine.frame;
    const auto copying = note.copying;
    if (copying && is_same_spot(copying->visit.general, frame) &&
        is_same_place(domain.store, copying->visit.general, frame)) {
        domain.settle();
        const CopyLoop::Ending ending = copying->loop->end_turn(probe, copying->visit);
        if (ending == CopyLoop::Ending::closed) probe.cut();
        if (ending == CopyLoop::Ending::revised) start_again();
        return;
    }
    CopyLoop& loop = copy_loops_
                         .try_emplace({frame.pc, stack_of(frame)}, domain.theory,
                                      name_of(probe, copy_loops_.size()))
                         .first->second;
    for (const Copying* begun = copying.get(); begun != nullptr; begun = begun->earlier.get()) {
        if (begun->loop == &loop) return;
    }
    if (!loop.is_unrolled())
        note.copying = std::make_shared<const Copying>(&loop, loop.begin(probe), copying);
}

/// If the door is not explored again after all, this path leaves every claim unknown.
void Cutter::start_again() {
    is_revised_ = true;
    throw symbolic::Stop{.reason = "what the loop changes was not found"};
}

bool Cutter::needs_rerun() {
    if (std::exchange(is_revised_, false) && ++reruns_ < most_reruns) return true;
    footprints_.clear();
    copy_loops_.clear();
    reruns_ = 0;
    return false;
}

}  // namespace assay::check::inner
