#include "check/audit/footprint.hpp"

#include <algorithm>

#include "check/audit/effects.hpp"
#include "check/contract/runs.hpp"

namespace assay::check::properties {
namespace {

constexpr int64_t longest_call = 1024;

/// The terms on which what the run does depends. Nothing if they cannot all be listed.
std::optional<std::vector<Term>> outputs_of(Survey& survey, const Run& run) {
    term::Store& store = survey.store;
    std::vector<Term> outputs = run.path.conditions;
    for (const Event& event : run.events) {
        outputs.append_range(std::array{event.slot, event.target});
        if (event.kind == Event::Kind::write) {
            const Word changed = contract::changed_bits(store, event.old, event.value);
            for (const Field& field :
                 fields_of(survey.theory, event.is_transient ? nullptr : &survey.contract.storage,
                           event.slot)) {
                if (!(field.mask() & changed).is_zero())
                    outputs.push_back(field.in(store, event.value));
            }
        } else if (event.kind == Event::Kind::call) {
            const auto size = symbolic::small_constant(store, event.data.size);
            if (!size || *size > longest_call) return std::nullopt;
            outputs.push_back(event.value);
            outputs.append_range(
                symbolic::words_of(survey.session.scene(run).path(), event.data, *size));
        }
    }
    return outputs;
}

/// Code loads a whole slot to use one field of it, or to write one.
Word bits_used(Survey& survey, const Run& run, const Event& read,
               const std::optional<std::vector<Term>>& outputs) {
    term::Store& store = survey.store;
    if (read.is_transient || !outputs) return Word::max();
    const std::vector<Field> fields = fields_of(survey.theory, &survey.contract.storage, read.slot);
    if (fields.size() < 2) return Word::max();
    Word used;
    for (const Term word : survey.reads_in(read.value)) {
        if (store.operand(word, 0) != read.slot) continue;
        for (const Field& field : fields) {
            const Term rest = store.bit_and(word, store.constant(~field.mask()));
            if (term::substitute(store, *outputs, {{word, rest}}) != *outputs) used |= field.mask();
        }
    }
    return run.is_general ? Word::max() : used;
}

/// Whether the run writes the slot once, with a sum, and what it held matters to nothing else.
bool only_adds(Survey& survey, const Run& run, Term slot,
               const std::optional<std::vector<Term>>& outputs) {
    term::Store& store = survey.store;
    std::vector<const Event*> writes = events_of(run, Event::Kind::write);
    std::erase_if(writes, [&](const Event* write) { return write->slot != slot; });
    if (!outputs || run.is_general || writes.size() != 1 || writes.front()->is_transient)
        return false;
    const Term old = writes.front()->old;
    const Term sum = writes.front()->value;
    if (store.op(sum) != term::Op::Add || !std::ranges::contains(store.operands(sum), old))
        return false;
    const Term more = store.operand(sum, store.operand(sum, 0) == old ? 1 : 0);
    // Sums that are checked pass in any order if they do in one.
    const Term fits = store.is_zero(store.add_overflows(old, more));
    std::vector<Term> rest = *outputs;
    if (std::erase(rest, fits) == 0 || std::erase(rest, sum) != 1) return false;
    rest.push_back(more);
    const auto is_used = [&](const Event* read) {
        return read->slot == slot && std::ranges::any_of(rest, [&](Term output) {
                   return read->value.is_constant() || survey.contains(output, read->value);
               });
    };
    return std::ranges::none_of(events_of(run, Event::Kind::read), is_used);
}

void add_access(Footprint& footprint, const Footprint::Access& access) {
    const auto known =
        std::ranges::find_if(footprint.accesses, [&](const Footprint::Access& other) {
            return other.slot == access.slot && other.is_transient == access.is_transient;
        });
    if (known == footprint.accesses.end()) return footprint.accesses.push_back(access);
    known->read |= access.read;
    known->written |= access.written;
    known->only_adds &= access.only_adds;
}

void add_call(Footprint& footprint, const Event& call) {
    footprint.is_anything |= call.reach == Reach::total;
    footprint.spends_ether |= call.value != term::zero;
    const bool is_precompile =
        call.reach == Reach::known && call.target <= term::small(term::largest_small);
    if (is_precompile || call.data.size == term::zero) return;
    if (call.call_kind == symbolic::CallKind::static_call) {
        footprint.reads_others = true;
    } else {
        footprint.writes_others = true;
        // Known code, such as a child's, has state that the result depends on.
        footprint.reads_others |= call.reach == Reach::known;
    }
}

}  // namespace

void Footprint::add(const Footprint& more) {
    for (const Access& access : more.accesses) add_access(*this, access);
    reads_ether |= more.reads_ether;
    gains_ether |= more.gains_ether;
    spends_ether |= more.spends_ether;
    reads_others |= more.reads_others;
    writes_others |= more.writes_others;
    is_anything |= more.is_anything;
}

bool Footprint::has_effect() const {
    const auto writes = [](const Access& access) { return !access.written.is_zero(); };
    return is_anything || gains_ether || spends_ether || writes_others ||
           std::ranges::any_of(accesses, writes);
}

namespace {

Footprint of_events(Survey& survey, const Run& run, size_t from, size_t to) {
    Footprint footprint{.accesses = {}, .gains_ether = from == 0 && run.value != term::zero};
    footprint.is_anything = to >= run.events.size() && run.outcome == contract::Outcome::stopped &&
                            run.stop->kind == symbolic::Stop::Kind::unknown;
    const std::optional<std::vector<Term>> outputs = outputs_of(survey, run);
    Scene& scene = survey.session.scene(run);
    for (size_t i = from; i < std::min(to, run.events.size()); ++i) {
        const Event& event = run.events[i];
        using enum Event::Kind;
        if (event.kind == read || event.kind == write) {
            const auto& layout =
                event.is_transient ? survey.contract.transient_storage : survey.contract.storage;
            Footprint::Access access{event.slot,
                                     pattern_of(survey.theory, scene.path(), &layout, event.slot),
                                     event.is_transient,
                                     {},
                                     {}};
            if (event.kind == read) access.read = bits_used(survey, run, event, outputs);
            if (event.kind == write)
                access.written = contract::changed_bits(survey.store, event.old, event.value);
            access.only_adds = only_adds(survey, run, event.slot, outputs);
            add_access(footprint, access);
        }
        if (event.kind == call) add_call(footprint, event);
        footprint.reads_ether |= event.kind == balance_read;
        footprint.is_anything |= event.kind == self_destruct;
    }
    return footprint;
}

}  // namespace

Footprint footprint_of(Survey& survey, const Run& run, size_t from, size_t to) {
    Footprint footprint = of_events(survey, run, from, to);
    const auto first_gap = [](const Run& of, size_t start) {
        const std::span<const Event> rest =
            std::span(of.events).subspan(std::min(start, of.events.size()));
        return start + static_cast<size_t>(std::ranges::find(rest, Event::Kind::gap, &Event::kind) -
                                           rest.begin());
    };
    if (first_gap(run, from) >= std::min(to, run.events.size())) return footprint;
    footprint.is_anything |= skips_view(run);
    // The turns that it skips, and what follows a turn, are in the door's other runs.
    for (const Run& other : survey.session.runs()) {
        if (other.door != run.door || other.outcome == contract::Outcome::revert) continue;
        const size_t gap = first_gap(other, 0);
        if (gap < other.events.size()) footprint.add(of_events(survey, other, gap + 1, SIZE_MAX));
    }
    return footprint;
}

bool commute(Survey& survey, const Footprint& a, const Footprint& b) {
    symbolic::Reasoner anywhere(survey.store);
    const auto disturbs = [&](const Footprint& writer, const Footprint& user) {
        const bool uses_any =
            user.has_effect() || !user.accesses.empty() || user.reads_ether || user.reads_others;
        if (writer.is_anything && uses_any) return true;
        if ((writer.gains_ether || writer.spends_ether) && user.reads_ether) return true;
        if (writer.writes_others && user.reads_others) return true;
        for (const Footprint::Access& write : writer.accesses) {
            for (const Footprint::Access& use : user.accesses) {
                if (write.is_transient != use.is_transient || (write.only_adds && use.only_adds) ||
                    (write.written & (use.read | use.written)).is_zero())
                    continue;
                if (survey.theory.hashes.same_slot(anywhere, write.pattern, use.pattern) !=
                    term::zero)
                    return true;
            }
        }
        return false;
    };
    return !disturbs(a, b) && !disturbs(b, a);
}

}  // namespace assay::check::properties
