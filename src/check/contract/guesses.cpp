#include "check/contract/guesses.hpp"

#include <algorithm>
#include <set>

#include "check/induction/translation.hpp"
#include "term/walk.hpp"

namespace assay::check::contract {
namespace {

using term::Op;
using term::zero;

constexpr size_t guesses_per_quantity = 10;
constexpr size_t most_quantities = 400;
/// A field no wider than this is a flag or a stage, and no amount.
constexpr unsigned widest_flag = 8;

/// A number in the state.
struct Quantity {
    enum class Kind : uint8_t { scalar, entry, sum, immutable, ether, clock };

    Kind kind = Kind::scalar;
    /// About the start, and for an entry about the key. A sum has its entries' term.
    Term value;
    Family family{};
    bool is_transient = false;
    /// The runs that use it, and those that change it.
    std::set<const Run*> users{};
    std::set<const Run*> writers{};

    [[nodiscard]] bool is_amount() const {
        return family.field.width > widest_flag && family.field.width != symbolic::address_bits;
    }
    [[nodiscard]] bool is_stored() const { return kind <= Kind::sum; }
};

bool are_used_together(std::initializer_list<const Quantity*> all) {
    return std::ranges::any_of((*all.begin())->users, [&](const Run* run) {
        return std::ranges::all_of(all,
                                   [&](const Quantity* one) { return one->users.contains(run); });
    });
}

/// No equation can hold if some run changes only one of its terms.
bool change_together(std::initializer_list<const Quantity*> all) {
    return std::ranges::all_of(all, [&](const Quantity* one) {
        return std::ranges::all_of(one->writers, [&](const Run* run) {
            return std::ranges::count_if(all, [&](const Quantity* other) {
                       return other->writers.contains(run);
                   }) > 1;
        });
    });
}

class Guesser {
public:
    explicit Guesser(Runs& runs)
        : runs_(runs),
          subject_(runs.subject),
          store_(subject_.store),
          hopeful_(store_),
          start_(runs.idle_scene()),
          key_(subject_.theory.symbols.variable("key", Word::max())) {}

    std::vector<Guess> run() && {
        std::vector<const Run*> kept;
        for (const Run& run : runs_.all()) {
            const bool counts = run.succeeds() || run.outcome == Outcome::cut;
            if (counts && !waits(run) && !run.is_malformed && !run.is_own_call)
                kept.push_back(&run);
        }
        for (const Run* run : kept) find_quantities(*run);
        for (const Run* run : kept) find_users(*run);
        for (const Run* run : kept) learn_from(*run);
        for (const Quantity& a : quantities_) {
            if (a.kind == Quantity::Kind::scalar || a.kind == Quantity::Kind::entry) bound(a);
            for (const Quantity& b : quantities_) relate(a, b);
        }
        for (size_t i = 0; i < quantities_.size(); ++i) {
            for (size_t j = 0; j < i; ++j) relate_sum(quantities_[i], quantities_[j]);
        }
        carry_across_stages();
        const size_t most = std::max(usual_guesses, guesses_per_quantity * quantities_.size());
        if (guesses_.size() > most) guesses_.resize(most);
        return std::move(guesses_);
    }

private:
    /// One field that a run leaves changed.
    struct Write {
        Quantity* quantity;
        Term key;
        Term value;
    };

    /// A slot of a mapping with one key, as that key and as the slot at `key_`.
    std::optional<std::pair<Term, Term>> split(Term slot) {
        auto derived = subject_.theory.hashes.derive(slot);
        if (!derived || derived->input.size != symbolic::mapping_input_size) return std::nullopt;
        const std::vector<Term>& words = derived->input.words;
        if (!words[1].is_constant() || !derived->offset.is_constant()) return std::nullopt;
        return std::pair(words[0], store_.add(start_.entry(words[1], key_), derived->offset));
    }

    Quantity* find(Quantity made) {
        const auto is_it = [&](const Quantity& other) {
            return other.kind == made.kind && other.value == made.value;
        };
        const auto found = std::ranges::find_if(quantities_, is_it);
        if (found != quantities_.end()) return &*found;
        return quantities_.size() < most_quantities ? &quantities_.emplace_back(std::move(made))
                                                    : nullptr;
    }

    void note_write(const Run& run, const Table& table, bool is_transient,
                    const symbolic::Entry& write, std::vector<Write>& writes) {
        const auto& layout =
            is_transient ? subject_.contract.transient_storage : subject_.contract.storage;
        const Term old = table.beneath ? table.beneath->read(hopeful_, write.key) : zero;
        const auto keyed = split(write.key);
        const Term slot = keyed ? keyed->second : write.key;
        const Term pattern = pattern_of(subject_.theory, hopeful_, &layout, slot);
        const Snapshot& start = subject_.start;
        for (const Field& field : fields_of(subject_.theory, &layout, slot)) {
            if (field.in(store_, old) == field.in(store_, write.value)) continue;
            const auto add = [&](Quantity::Kind kind, Term at) {
                const Term word =
                    is_transient ? start_.transient(start, at) : start_.storage(start, at);
                Quantity* made =
                    find({kind, field.in(store_, word), {pattern, field}, is_transient});
                if (made == nullptr) return made;
                made->users.insert(&run);
                if (!deploys(run)) made->writers.insert(&run);
                return made;
            };
            if (keyed || slot.is_constant()) {
                Quantity* made = add(keyed ? Quantity::Kind::entry : Quantity::Kind::scalar, slot);
                const Term key = keyed ? keyed->first : zero;
                if (made != nullptr) writes.push_back({made, key, field.in(store_, write.value)});
            }
            const bool adds_up = !is_transient && is_mapping(subject_.theory, pattern);
            if (adds_up && Quantity{.family = {pattern, field}}.is_amount()) {
                add(Quantity::Kind::sum, pattern);
            }
        }
    }

    void find_quantities(const Run& run) {
        for (const Segment& segment : segments_of(run)) {
            for (const bool is_transient : {false, true}) {
                const Table& table = is_transient ? segment.to->transient : segment.to->storage;
                for (const symbolic::Entry& write : table.writes) {
                    note_write(run, table, is_transient, write, writes_[&run]);
                }
            }
        }
    }

    void find_users(const Run& run) {
        if (deploys(run) || run.door.is_view()) return;
        std::vector<Term> roots = run.path.conditions;
        for (const Write& write : writes_[&run]) roots.push_back(write.value);
        const std::vector<Term> parts = term::subterms(store_, roots);
        const auto use = [&](Quantity::Kind kind, Term value) {
            Quantity* used = find({kind, value, {zero, {0, bit_length(store_.facts(value).max)}}});
            if (used != nullptr) used->users.insert(&run);
            return used;
        };
        for (const auto& [offset, variable] : subject_.immutables) {
            if (std::ranges::contains(parts, variable)) use(Quantity::Kind::immutable, variable);
        }
        for (const Term clock : {subject_.start.timestamp, subject_.start.number}) {
            if (std::ranges::contains(parts, clock)) use(Quantity::Kind::clock, clock);
        }
        if (run.value != zero || runs_.effects(run).spends) {
            use(Quantity::Kind::ether, subject_.start.balance);
        }
        for (const Event& event : run.events) {
            if (event.kind != Event::Kind::read) continue;
            for (Quantity& quantity : quantities_) {
                const Term pattern = quantity.family.pattern;
                if (quantity.is_stored() &&
                    subject_.theory.hashes.same_slot(hopeful_, event.slot, pattern) != zero) {
                    quantity.users.insert(&run);
                }
            }
        }
    }

    /// The run's conditions as statements about a state: with what it has written in place of the
    /// values, and `key_` in place of one key.
    std::vector<Term> conditions_after(const Run& run, Term key) {
        Translation restate(subject_.theory, hopeful_, [](Term, auto) { return std::nullopt; });
        for (const Write& write : writes_[&run]) {
            if (write.value.is_constant() || (write.key != zero && write.key != key)) continue;
            restate.define(write.value, write.quantity->value);
        }
        if (!key.is_constant()) restate.define(key, key_);
        for (const auto& [offset, variable] : subject_.immutables) {
            const Term value = runs_.scene(run).immutable({.offset = offset, .length = 32});
            if (!value.is_constant()) restate.define(value, variable);
        }
        std::vector<Term> conditions;
        for (const Term condition : run.path.conditions) {
            const Term restated = restate(condition);
            if (!restated.is_constant() && is_about_state(subject_, restated, key_)) {
                conditions.push_back(restated);
            }
        }
        return conditions;
    }

    void learn_from(const Run& run) {
        for (const auto& [quantity, key, value] : writes_[&run]) {
            const Term is_set = value.is_constant() ? store_.eq(quantity->value, value)
                                                    : store_.truth(quantity->value);
            const bool is_step =
                !quantity->is_amount() && value.is_constant() && value != zero && !deploys(run);
            if (is_step) stages_[quantity->value].try_emplace(is_set);
            const bool is_stage = value.is_constant() || !quantity->is_amount() ||
                                  quantity->kind == Quantity::Kind::entry;
            if (value.is_constant()) {
                add(is_set);
                add(store_.le(quantity->value, value));
                add(store_.le(value, quantity->value));
            }
            for (const Term condition : conditions_after(run, key)) {
                add(condition);
                if (is_stage && !deploys(run)) add(store_.implies(is_set, condition));
                if (is_step) stages_[quantity->value][is_set].push_back(condition);
            }
            if (!is_stage || deploys(run)) continue;
            for (const Write& other : writes_[&run]) {
                if (other.quantity == quantity || (other.key != key && other.key != zero)) continue;
                const Term stored = other.quantity->value;
                add(store_.implies(
                    is_set, other.value.is_constant() ? store_.eq(stored, other.value) : stored));
            }
        }
    }

    /// What is made sure of on the way into one stage often lasts through the next.
    void carry_across_stages() {
        for (const auto& [variable, stages] : stages_) {
            for (const auto& [entered, conditions] : stages) {
                for (const auto& later : stages) {
                    for (const Term condition : conditions)
                        add(store_.implies(later.first, condition));
                }
            }
        }
    }

    void bound(const Quantity& a) {
        if (a.writers.empty() || a.kind == Quantity::Kind::scalar) add(store_.truth(a.value));
        if (!a.is_amount() || a.is_transient) add(store_.is_zero(a.value));
    }

    void relate(const Quantity& a, const Quantity& b) {
        using enum Quantity::Kind;
        if (&a == &b || !a.is_stored() || !are_used_together({&a, &b})) return;
        const bool a_is_entry = a.kind == entry;
        if (a.kind != sum && b.kind == (a_is_entry ? entry : scalar)) {
            add(store_.implies(a.value, b.value));
        }
        if (a_is_entry && b.kind == scalar && b.is_amount()) {
            add(store_.implies(store_.lt(b.value, key_), store_.is_zero(a.value)));
            add(store_.implies(store_.le(b.value, key_), store_.is_zero(a.value)));
        }
        if (!a.is_amount() || !b.is_amount() ||
            (a.family.pattern == b.family.pattern && a.kind != b.kind))
            return;
        if (a_is_entry ? b.kind == sum || b.kind == ether : b.kind == entry) return;
        if (a.kind == sum && b.kind == clock) return;
        const bool is_equation = !a_is_entry && b.is_stored() && change_together({&a, &b});
        if (is_equation && a.value < b.value) add_order({a}, b, true);
        add_order({a}, b, false);
        if (!a_is_entry && b.kind == immutable) add_order({b}, a, false);
        if (!a_is_entry && b.kind == immutable && a.writers.empty()) add_order({a}, b, true);
    }

    void relate_sum(const Quantity& a, const Quantity& b) {
        using enum Quantity::Kind;
        const auto is_total = [](const Quantity& one) {
            return one.is_amount() && (one.kind == scalar || one.kind == sum) &&
                   !one.writers.empty();
        };
        if (!is_total(a) || !is_total(b)) return;
        for (const Quantity& c : quantities_) {
            if (&c == &a || &c == &b || !c.is_amount() || c.kind == entry || c.kind == clock)
                continue;
            if (c.kind != ether && change_together({&a, &b, &c})) {
                add_order({a, b}, c, true);
            } else if (c.kind == ether ? are_used_together({&a, &c}) && are_used_together({&b, &c})
                                       : c.kind != sum && a.kind == scalar && b.kind == scalar &&
                                             are_used_together({&a, &b, &c})) {
                add_order({a, b}, c, false);
            }
        }
    }

    static Term at_key(Scene& scene, const Snapshot& moment, Term about_start, Term general,
                       Term key) {
        Translation put(scene.theory, scene.path(), [](Term, auto) { return std::nullopt; });
        put.define(general, key);
        return scene.at(moment, put(about_start));
    }

    std::optional<std::vector<Term>> slots_in(std::span<const Term> about_start) {
        const Snapshot& start = subject_.start;
        std::vector<Term> slots;
        for (const Term part : term::subterms(store_, about_start)) {
            const Leaf* leaf = subject_.leaf_of(part);
            if ((leaf != nullptr && leaf->kind != Leaf::Kind::storage) || part == start.balance ||
                part == start.timestamp || part == start.number) {
                return std::nullopt;
            }
            if (leaf != nullptr) slots.push_back(store_.operand(part, 0));
        }
        return slots;
    }

    void add(Term condition) {
        if (condition.is_constant() || !added_.insert(condition).second) return;
        const bool is_keyed = std::ranges::contains(term::subterms(store_, {&condition, 1}), key_);
        const auto at = [condition, general = key_](Scene& scene, const Snapshot& moment,
                                                    Term key) {
            return at_key(scene, moment, condition, general, key);
        };
        guesses_.push_back({at, is_keyed, slots_in({&condition, 1})});
    }

    /// That the parts add up to the whole, or to no more.
    void add_order(std::vector<Quantity> parts, Quantity whole, bool is_exact) {
        const bool is_keyed = parts[0].kind == Quantity::Kind::entry;
        std::vector<Term> values{whole.value};
        for (const Quantity& part : parts) values.push_back(part.value);
        const auto at = [parts = std::move(parts), whole = std::move(whole), is_exact,
                         general = key_](Scene& scene, const Snapshot& moment, Term key) {
            const auto value_of = [&](const Quantity& one) -> Wide {
                if (one.kind == Quantity::Kind::sum) return scene.sum(moment, one.family);
                return at_key(scene, moment, one.value, general, key);
            };
            symbolic::Reasoner anywhere(scene.store);
            Arithmetic integers(anywhere);
            Wide total;
            for (const Quantity& part : parts) total = integers.add(total, value_of(part));
            return is_exact ? integers.equal(total, value_of(whole))
                            : integers.at_most(total, value_of(whole));
        };
        guesses_.push_back({at, is_keyed, slots_in(values)});
    }

    Runs& runs_;
    Subject& subject_;
    term::Store& store_;
    Hopeful hopeful_;
    Scene& start_;
    Term key_;

    std::deque<Quantity> quantities_;
    std::map<const Run*, std::vector<Write>> writes_;
    /// By a variable, and then by its having some value: the conditions under which it gets that.
    std::map<Term, std::map<Term, std::vector<Term>>> stages_;
    std::set<Term> added_;
    std::vector<Guess> guesses_;
};

}  // namespace

bool is_about_state(Subject& subject, Term term, Term key) {
    const term::Store& store = subject.store;
    const Snapshot& start = subject.start;
    return std::ranges::all_of(term::subterms(store, {&term, 1}), [&](Term part) {
        if (store.op(part) == Op::Apply) {
            const Leaf* leaf = subject.leaf_of(part);
            if (leaf == nullptr) return subject.theory.symbols.is_real(store.function(part));
            return leaf->since == 0 && !leaf->is_of_deployment &&
                   leaf->kind != Leaf::Kind::code_size;
        }
        const auto is_it = [&](const auto& immutable) { return immutable.second == part; };
        return store.op(part) != Op::Variable || part == key || part == start.balance ||
               part == start.timestamp || part == start.number ||
               std::ranges::contains(subject.rigid, part) ||
               std::ranges::any_of(subject.immutables, is_it);
    });
}

std::vector<Guess> guess_invariants(Runs& runs) { return Guesser(runs).run(); }

}  // namespace assay::check::contract
