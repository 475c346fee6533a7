#include "check/clauses/modifies.hpp"

#include <algorithm>

#include "check/contract/subject.hpp"
#include "term/walk.hpp"

namespace assay::check::clauses {
namespace {

using contract::Table;
using term::zero;

/// A value with more slots than this is told by its range.
constexpr unsigned most_listed_slots = 16;

struct Location {
    Place place;
    const lang::Type* type;
};

class Comparison {
public:
    Comparison(Scene& scene, const Frame& frame, bool is_transient)
        : scene_(scene), store_(scene.store), frame_(frame), is_transient_(is_transient) {}

    Term holds_outside(std::span<const Location> locations) {
        const project::Contract& contract = scene_.subject.contract;
        const auto& layout = is_transient_ ? contract.transient_storage : contract.storage;
        Term all = term::one;
        for (const Term slot : suspects()) {
            for (const Field& field : fields_of(scene_.theory, &layout, slot)) {
                Term free = zero;
                for (const Location& location : locations)
                    free = store_.bit_or(free, bits_of(location, slot));
                const auto kept = [&](const Snapshot& moment) {
                    const Term word = is_transient_ ? scene_.transient(moment, slot)
                                                    : scene_.storage(moment, slot);
                    return store_.bit_and(field.in(store_, word),
                                          store_.bit_not(field.in(store_, free)));
                };
                const Term is_free =
                    store_.eq(field.in(store_, free), store_.constant(term::low_mask(field.width)));
                all = store_.both(
                    all, store_.either(is_free, store_.eq(kept(*frame_.old), kept(*frame_.now))));
            }
        }
        return all;
    }

private:
    /// Every slot that may differ is among these, for some values of their fresh variables.
    std::vector<Term> suspects() {
        std::vector<Term> slots;
        const auto add = [&](Term slot) {
            if (!std::ranges::contains(slots, slot)) slots.push_back(slot);
        };
        const auto add_writes = [&](const Snapshot& moment) {
            for (const symbolic::Entry& write : table_of(moment).writes) add(write.key);
        };
        add_writes(*frame_.now);
        add_writes(*frame_.old);
        if (table_of(*frame_.now).beneath == table_of(*frame_.old).beneath) return slots;
        for (const contract::Event& event : scene_.run.events) add_writes(event.before);
        const auto& changing = scene_.subject.changing;
        if (!changing) add(store_.variable("slot"));
        for (const auto& [pattern, is_transient] : changing.value_or({})) {
            if (is_transient != is_transient_) continue;
            term::Substitution fresh;
            for (const Term part : term::subterms(store_, {&pattern, 1})) {
                if (store_.op(part) != term::Op::Variable) continue;
                fresh[part] = store_.variable_between("key", 0, store_.facts(part).max);
            }
            add(term::substitute(store_, pattern, fresh));
        }
        return slots;
    }

    [[nodiscard]] const Table& table_of(const Snapshot& moment) const {
        return is_transient_ ? moment.transient : moment.storage;
    }

    Term is_same(Term a, Term b) {
        return scene_.path().recall(scene_.theory.hashes.same_slot(scene_.path(), a, b));
    }

    /// Whether a slot is one of a value's own, or is reached by hashing from one of those.
    Term is_inside(const Location& location, Term slot) {
        const Word& count = location.type->slots;
        Term any = zero;
        if (count > most_listed_slots)
            any = store_.lt(store_.sub(slot, location.place.at), store_.constant(count));
        for (unsigned i = 0; count <= most_listed_slots && count > i; ++i) {
            any = store_.either(any, is_same(slot, store_.add(location.place.at, term::small(i))));
        }
        if (slot.is_constant() && store_.value(slot) < symbolic::hash_margin) return any;
        const auto derived = scene_.theory.hashes.derive(slot);
        if (!derived || derived->input.size < symbolic::word_size) return any;
        // What is hashed ends in the parent's slot.
        const std::vector<Term>& words = derived->input.words;
        const auto spare = static_cast<unsigned>(8 * (derived->input.size % symbolic::word_size));
        const Term parent =
            spare == 0 ? words.back() : store_.concat(words[words.size() - 2], words.back(), spare);
        const Term is_near = store_.lt(derived->offset, store_.constant(symbolic::hash_reach));
        return store_.either(any, store_.both(is_near, is_inside(location, parent)));
    }

    Term bits_of(const Location& location, Term slot) {
        const Place& place = location.place;
        if ((place.kind == Place::Kind::transient) != is_transient_) return zero;
        const unsigned bits = location.type->bits;
        if (bits == 0)
            return store_.ite(is_inside(location, slot), store_.constant(Word::max()), zero);
        const Term mask = store_.shl(store_.constant(term::low_mask(bits)), place.shift);
        return store_.ite(is_same(slot, place.at), mask, zero);
    }

    Scene& scene_;
    term::Store& store_;
    const Frame& frame_;
    bool is_transient_;
};

}  // namespace

Term changes_only(Scene& scene, const Frame& frame, std::span<const lang::Expr* const> locations) {
    term::Store& store = scene.store;
    Frame on_entry = frame;
    on_entry.now = frame.old;
    std::vector<Location> found;
    Term holds = term::one;
    try {
        for (const lang::Expr* location : locations) {
            found.push_back({Lowering(scene, on_entry).place(*location), location->type.get()});
            holds = store.both(holds, found.back().place.is_defined);
        }
    } catch (const symbolic::Stop& stop) {
        if (frame.obstacle) *frame.obstacle = stop.reason;
        return store.variable("unsupported", 1);
    }
    for (const bool is_transient : {false, true}) {
        holds = store.both(holds, Comparison(scene, frame, is_transient).holds_outside(found));
    }
    return holds;
}

}  // namespace assay::check::clauses
