// No action runs before its delay has passed, counted from when it was last queued.
#include <algorithm>
#include <list>

#include "check/audit/effects.hpp"
#include "check/audit/property.hpp"
#include "check/audit/queues.hpp"
#include "check/contract/outline.hpp"

namespace assay::check::properties {
namespace {

/// The scalars outside arrays, and the length of each `bytes`, which has no type.
std::vector<Argument> details_of(const Door& door) {
    std::vector<Argument> details = arguments_of(door.function);
    std::erase_if(details, std::mem_fn(&Argument::is_in_array));
    if (door.function == nullptr) return details;
    size_t offset = 0;
    for (const project::AbiType& input : door.function->inputs) {
        if (input.canonical() == "bytes")
            details.push_back({input.name, input.name, nullptr, {{offset, true}}});
        offset += input.head_size();
    }
    return details;
}

std::span<const project::AbiType> inputs_of(const Door& door) {
    if (door.function == nullptr) return {};
    return door.function->inputs;
}

std::optional<Argument> detail_named(const Door& door, const std::string& name) {
    for (const Argument& detail : details_of(door)) {
        if (words_in(detail.name) == words_in(name)) return detail;
    }
    return std::nullopt;
}

bool hashes_any_length(Survey& survey, const Run& run) {
    return std::ranges::any_of(term::subterms(survey.store, run.path.conditions),
                               [&](Term part) { return is_hash_of_any_length(survey, part); });
}

/// Whether the run's argument is tied to what was queued, by the key or by a stored value.
bool is_pinned(Survey& survey, const Run& run, Term key, const Argument& detail) {
    term::Store& store = survey.store;
    Scene& scene = survey.session.scene(run);
    if (detail.type == nullptr) {
        const auto is_passed_on = [&](const Event& call) {
            return is_outward(call) && !call.data.size.is_constant();
        };
        return std::ranges::none_of(run.events, is_passed_on);
    }
    const Term word = detail.in(scene).word;
    if (word.is_constant() || key == word) return true;
    if (store.op(word) == term::Op::Variable && survey.contains(key, word)) {
        const Term other = store.variable("another argument", bit_length(store.facts(word).max));
        const Term same_key =
            survey.theory.hashes.equal(scene.path(), key, survey.with(key, {{word, other}}));
        return survey.is_certain(run, store.implies(same_key, store.eq(word, other)));
    }
    const Term variable = term::subterms(store, {&word, 1}).front();
    return std::ranges::any_of(run.path.conditions, [&](Term condition) {
        return !survey.reads_in(condition).empty() && survey.contains(condition, variable);
    });
}

/// A lenient one takes the shortest of several delays, and lets a number fall at once.
class Timelock {
public:
    Timelock(Survey& survey, Queue queue, bool is_lenient)
        : survey_(survey),
          store_(survey.store),
          queue_(std::move(queue)),
          eta_(*queue_.eta),
          is_lenient_(is_lenient) {
        if (!eta_.keys.empty()) id_ = {any_id()};
        is_queued_ = {"queued", [this](Scene& scene, const Segment& segment, Term before) {
                          return store_.ite(queues_it(scene, segment), term::one, before);
                      }};
        due_ = {"due", [this](Scene& scene, const Segment& segment, Term before) {
                    const Term due = later(queue_.now(*segment.to), delay_at(scene, *segment.to));
                    return store_.ite(queues_it(scene, segment), due, before);
                }};
        for (const Door& door : queue_.executes) {
            bool is_opaque = false;
            for (const Run* run : survey.actions(door)) {
                const bool hides_input =
                    contract::is_outline(*run) || hashes_any_length(survey, *run);
                if (!hides_input) find_loose_details(*run);
                is_opaque |= hides_input;
                if (contract::is_outline(*run))
                    marked_ids_.insert_range(ids_in(*run, Event::Kind::write));
            }
            // Only a hash of a fixed length shows what it covers.
            for (const Run* run :
                 is_opaque ? survey.session.exact_runs(door) : std::vector<const Run*>{}) {
                if (!run->succeeds()) continue;
                find_loose_details(*run);
                if (contract::has_nested_arrays(inputs_of(door))) find_loose_items(*run);
            }
        }
    }
    Timelock(const Timelock&) = delete;
    Timelock& operator=(const Timelock&) = delete;

    void judge(Scene& scene, Statement& statement) const {
        const Run& run = scene.run;
        if (!lasts(run)) return;
        const Term acts = acts_in(scene);
        if (acts == term::zero) return;
        const std::vector<std::vector<Term>> ids = ids_in(run);
        Term is_it = ids.empty() ? term::one : term::zero;
        for (const std::vector<Term>& keys : ids) is_it = store_.either(is_it, is_id(scene, keys));
        const auto check = [&](Term holds, const std::string& fault) {
            statement.checks.push_back({.holds = store_.implies(store_.both(acts, is_it), holds),
                                        .failure = run.door.name() + fault});
        };
        check(store_.both(scene.ghost(run.entry, is_queued_),
                          store_.le(scene.ghost(run.entry, due_), queue_.now(run.entry))),
              " acts before " + queue_.delays_of(run.door).front().name +
                  " has passed since that action was last queued");
        if (!is_lenient_ && std::ranges::contains(loose_batches_, run.door))
            check(term::zero, " makes a call that the action's key does not cover");
        for (const auto& [door, detail, queued] : loose_) {
            if (door != run.door) continue;
            // One that is pinned only in part may be anything, where the queue is not told it.
            const Term is_same =
                queued.update ? store_.eq(detail.in(scene).word, scene.ghost(run.entry, queued))
                              : store_.constant(is_lenient_ ? 1 : 0);
            check(is_same, " acts with another `" + detail.name + "` than was queued");
        }
    }

    [[nodiscard]] std::vector<Claim> hints() const {
        const Term eta = entry_of(survey_, eta_, id_);
        std::set<Term> stages{store_.truth(eta), store_.lt(term::one, eta),
                              store_.eq(eta, term::one)};
        // One of these may lead to another before the action runs.
        std::set<Term> steps;
        for (const Variable* field : queue_.companions) {
            const Term value = entry_of(survey_, *field, id_);
            stages.insert(store_.truth(value));
            if (field->type == "bool") steps.insert(store_.truth(value));
            if (field->type.starts_with("enum "))
                steps.insert({store_.eq(value, term::one), store_.eq(value, term::small(2))});
        }
        stages.insert_range(steps);
        if (eta_.is_in_array()) {
            const Term array =
                survey_.theory.hashes.derive(eta_.place->pattern)->input.words.front();
            stages.insert(store_.lt(
                id_.front(), survey_.session.scene().storage(survey_.session.start(), array)));
        }
        // Each hint takes its share of the time, so those that no action could use are left out.
        std::erase_if(stages, [&](Term stage) {
            return stage != store_.truth(eta) && !steps.contains(stage) && !is_required(stage);
        });
        const auto is_now = [&](const Change& change) {
            const Term now = queue_.now(change.run->entry);
            return change.after == now ||
                   change.after == store_.slice(now, 0, eta_.place->field.width);
        };
        const Term delay = queue_.entrances.front().delays.front().value;
        const auto adds_delay = [&](const Run* run) {
            return std::ranges::contains(queue_.executes, run->door) &&
                   std::ranges::contains(term::subterms(store_, run->path.conditions), delay);
        };
        const bool stores_start = std::ranges::any_of(changes_of(survey_, eta_), is_now) ||
                                  std::ranges::any_of(survey_.actions(), adds_delay);
        std::vector<Claim> hints;
        for (const Term stage : stages) {
            std::vector<Term> bounds{eta};
            if (stores_start) bounds.push_back(later(eta, delay));
            if (steps.contains(stage)) bounds.push_back(queue_.now(survey_.session.start()));
            for (const Term bound : queue_.is_flag() ? id_words_ : bounds) {
                hints.push_back(hint(
                    "an action is due no later than its stored time",
                    [this, stage, bound](Scene& scene, const Snapshot& moment) {
                        const Term is_due =
                            store_.le(scene.ghost(moment, due_), survey_.at(scene, moment, bound));
                        return store_.implies(survey_.at(scene, moment, stage),
                                              store_.both(scene.ghost(moment, is_queued_), is_due));
                    }));
            }
        }
        return hints;
    }

private:
    /// An argument of an action that nothing ties to what was queued.
    struct Loose {
        Door door;
        Argument detail;
        contract::Ghost queued;
    };

    /// Whether some run acts only on what is in the stage.
    [[nodiscard]] bool is_required(Term stage) const {
        return queue_.is_flag() || std::ranges::any_of(survey_.actions(), [&](const Run* run) {
                   if (!std::ranges::contains(queue_.executes, run->door)) return false;
                   return std::ranges::any_of(ids_in(*run), [&](const std::vector<Term>& keys) {
                       const Term own = keys.empty()
                                            ? stage
                                            : survey_.with(stage, {{id_.front(), keys.front()}});
                       // A nominee who is the caller is not the zero address.
                       return survey_.is_certain(*run, store_.implies(run->sender, own));
                   });
               });
    }

    [[nodiscard]] Term later(Term time, Term delay) const {
        return store_.ite(store_.add_overflows(time, delay), store_.constant(Word::max()),
                          store_.add(time, delay));
    }

    Term delay_at(Scene& scene, const Snapshot& moment) const {
        const std::vector<Variable>& delays = queue_.delays_of(scene.run.door);
        Term delay = survey_.at(scene, moment, delays.front().value);
        for (const Variable& other : std::span(delays).subspan(1)) {
            const Term value = survey_.at(scene, moment, other.value);
            const Term wins = is_lenient_ ? store_.lt(value, delay) : store_.lt(delay, value);
            delay = store_.ite(wins, value, delay);
        }
        return delay;
    }

    /// A flag's key is a hash, and the time is among its inputs.
    Term any_id() {
        const std::vector<Change> changes = changes_of(survey_, eta_);
        const auto hash = queue_.is_flag()
                              ? survey_.theory.hashes.derive(changes.front().keys.front())
                              : std::nullopt;
        if (!hash) return survey_.session.rigid("action", bits_of_key(eta_.keys.front().type));
        for (size_t i = 0; i < hash->input.words.size(); ++i) {
            id_words_.push_back(
                survey_.session.rigid("word " + std::to_string(i) + " of the action"));
        }
        return survey_.theory.hashes.keccak(id_words_, hash->input.size);
    }

    Term is_id(Scene& scene, const std::vector<Term>& keys) const {
        return keys.empty() ? term::one
                            : scene.theory.hashes.equal(scene.path(), keys.front(), id_.front());
    }

    /// The keys of what the run carries out. It may look at the time of another action.
    [[nodiscard]] std::vector<std::vector<Term>> ids_in(const Run& run) const {
        std::vector<std::vector<Term>> ids = ids_in(run, Event::Kind::write);
        if (!ids.empty()) return ids;
        ids = ids_in(run, Event::Kind::read);
        if (run.succeeds()) return ids;
        // A turn of a loop belongs to the action that is marked once the loop is over.
        std::vector<std::vector<Term>> marked = ids;
        std::erase_if(marked, [&](const auto& keys) { return !marked_ids_.contains(keys); });
        return marked.empty() ? ids : marked;
    }

    [[nodiscard]] std::vector<std::vector<Term>> ids_in(const Run& run, Event::Kind how) const {
        std::vector<std::vector<Term>> ids = keys_used(survey_, eta_, run, how);
        for (const Variable* field : queue_.companions)
            ids.append_range(keys_used(survey_, *field, run, how));
        return ids;
    }

    void find_loose_details(const Run& run) {
        const std::vector<std::vector<Term>> ids = ids_in(run);
        const Term key = ids.empty() || ids.front().empty() ? term::zero : ids.front().front();
        Scene& general = survey_.session.scene(run);
        for (const Argument& detail : details_of(run.door)) {
            const auto is_known = [&](const Loose& loose) {
                return loose.door == run.door && loose.detail.path == detail.path;
            };
            const bool is_told = std::ranges::all_of(queue_.entrances, [&](const auto& entrance) {
                return detail_named(entrance.door, detail.name).has_value();
            });
            const Term word = detail.in(general).word;
            const auto directs = [&](const Event& call) {
                return queue_.calls_anyone && is_outward(call) &&
                       (call.target == word || call.value == word || call.data.size == word);
            };
            if ((!is_told && std::ranges::none_of(run.events, directs)) ||
                std::ranges::any_of(loose_, is_known) || is_pinned(survey_, run, key, detail))
                continue;
            Loose& loose = loose_.emplace_back(run.door, detail, contract::Ghost{detail.name, {}});
            if (!is_told) continue;
            loose.queued.update = [this, name = detail.name](Scene& scene, const Segment& segment,
                                                             Term before) {
                const auto given = detail_named(scene.run.door, name);
                return given ? store_.ite(queues_it(scene, segment), given->in(scene).word, before)
                             : before;
            };
        }
    }

    /// The key of a batch must cover whom it calls, with what ether and what data.
    void find_loose_items(const Run& run) {
        const std::vector<std::vector<Term>> ids = ids_in(run);
        const Term key = ids.empty() || ids.front().empty() ? term::zero : ids.front().front();
        Scene& scene = survey_.session.scene(run);
        const auto is_loose = [&](Term part) {
            return store_.op(part) == term::Op::Variable && !survey_.contains(key, part);
        };
        const auto has_loose_part = [&](const Event& call) {
            if (!is_outward(call)) return false;
            const std::array parts{call.target, call.value, scene.word(call.data, term::zero)};
            return std::ranges::any_of(term::subterms(store_, parts), is_loose);
        };
        if (queue_.calls_anyone && std::ranges::any_of(run.events, has_loose_part))
            loose_batches_.push_back(run.door);
    }

    Term queues_it(Scene& scene, const Segment& segment) const {
        const Run& run = scene.run;
        if (std::ranges::contains(queue_.executes, run.door)) return term::zero;
        Term queues = term::zero;
        const auto changes = [&](const Variable& variable) {
            return changes_in(survey_, variable, run, segment.from->position, segment.to->position);
        };
        const bool is_entrance = queue_.is_entrance(run.door);
        for (const Change& change : is_entrance ? changes(eta_) : std::vector<Change>{}) {
            const bool is_mark =
                change.after == term::zero ||
                (!run.is_concrete && !queue_.is_flag() && change.after.is_constant());
            if (!is_mark) queues = store_.either(queues, is_id(scene, change.keys));
        }
        for (const Variable* field : queue_.payload) {
            for (const Change& change : changes(*field)) {
                // To clear it is to cancel, where the queue is not what does so.
                const Term is_new = is_entrance ? store_.ne(change.before, change.after)
                                                : is_replaced(*field, change);
                queues = store_.either(queues, store_.both(is_new, is_id(scene, change.keys)));
            }
        }
        return queues;
    }

    [[nodiscard]] Term is_replaced(const Variable& variable, const Change& change) const {
        if (is_lenient_ && variable.is_number()) return store_.lt(change.before, change.after);
        return store_.both(store_.ne(change.before, change.after), change.after);
    }

    /// Any door that has the action's effect counts, whether or not it looks at the queue.
    Term acts_in(Scene& scene) const {
        const Run& run = scene.run;
        if (std::ranges::contains(queue_.executes, run.door)) {
            const bool does_anything = std::ranges::any_of(run.events, is_outward) ||
                                       !events_of(run, Event::Kind::write).empty();
            return does_anything ? term::one : term::zero;
        }
        if (run.is_own_call) return term::zero;
        Term acts = term::zero;
        for (const Variable* variable : queue_.live) {
            for (const Change& change : changes_in(survey_, *variable, run))
                acts = store_.either(acts, is_replaced(*variable, change));
        }
        for (const Event& call : run.events) {
            if (!queue_.calls_anyone || !is_outward(call)) continue;
            if (contract::has_forgotten_word(store_, call.target)) acts = term::one;
            for (const Argument& argument : arguments_of(run.door.function)) {
                if (argument.is_address() && argument.in(scene).word == call.target)
                    acts = term::one;
            }
        }
        return acts;
    }

    Survey& survey_;
    term::Store& store_;
    const Queue queue_;
    const Variable& eta_;
    const bool is_lenient_;

    /// The key of any one action, if they have keys.
    std::vector<Term> id_;
    std::vector<Term> id_words_;
    contract::Ghost is_queued_;
    contract::Ghost due_;
    std::list<Loose> loose_;
    std::vector<Door> loose_batches_;
    std::set<std::vector<Term>> marked_ids_;
};

using Timelocks = std::vector<std::shared_ptr<const Timelock>>;

Claim claim_for(const Timelocks& locks) {
    const auto judge = [locks](Scene& scene, Statement& statement) {
        for (const auto& lock : locks) lock->judge(scene, statement);
    };
    return {.text =
                "An action runs only if it was queued, and the delay of that time has passed since "
                "it was last queued or changed",
            .of_run = judge,
            .concerns = [](const Door& door) { return is_call(door) && !door.is_view(); }};
}

Reading read(Survey& survey) {
    Reading reading{.reason =
                        "it holds only with the shorter of several delays, if a number may be "
                        "lowered at once, or if some argument of the action may be anything"};
    Timelocks strict;
    Timelocks lenient;
    for (const Queue& queue : queues_of(survey)) {
        strict.push_back(std::make_shared<const Timelock>(survey, queue, false));
        lenient.push_back(std::make_shared<const Timelock>(survey, queue, true));
        reading.hints.append_range(strict.back()->hints());
        reading.bindings.push_back(queue.eta->as("eta"));
        for (const auto& [door, delays] : queue.entrances) {
            reading.bindings.push_back({"queue", "function", door.name()});
            for (const Variable& delay : delays) reading.bindings.push_back(delay.as("delay"));
        }
        for (const Door& door : queue.executes) {
            reading.bindings.push_back({"execute", "function", door.name()});
            if (!contract::has_nested_arrays(inputs_of(door))) continue;
            reading.assumptions.push_back("the key of a batch in " + door.name() +
                                          " covers all its calls (checked for up to 2)");
        }
    }
    if (strict.empty()) return not_found(survey, "it queues nothing behind a delay");
    reading.claim = claim_for(strict);
    reading.weakest = {claim_for(lenient)};
    return reading;
}

}  // namespace

Property timelock() {
    return {"timelock",
            {"eta", "delay"},
            {"high",
             "Set the whole time anew whenever an action is queued or changed, check it on every "
             "path that acts, and make an action's id cover all its arguments."},
            read};
}

}  // namespace assay::check::properties
