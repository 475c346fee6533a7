// No action runs before its delay has passed, counted from when it was last queued.
#include <algorithm>

#include "check/audit/effects.hpp"
#include "check/audit/property.hpp"
#include "check/audit/variables.hpp"

namespace assay::check::properties {
namespace {

bool run_uses(Survey& survey, const Run& run, const Variable& variable) {
    if (variable.place) return !keys_used(survey, variable, run, Event::Kind::read).empty();
    std::vector<Term> terms = run.path.conditions;
    for (const Event* write : events_of(run, Event::Kind::write)) terms.push_back(write->value);
    return std::ranges::any_of(term::subterms(survey.store, terms), [&](Term part) {
        return part == variable.value ||
               std::ranges::contains(survey.store.operands(part), variable.value);
    });
}

/// One queue: a time, or a flag whose key commits to one, for each action.
class Timelock {
public:
    Timelock(Survey& survey, const Variable& eta)
        : survey_(survey), store_(survey.store), eta_(eta) {
        for (const Change& change : changes_of(survey, eta)) {
            if (is_queueing(change) != term::zero &&
                !std::ranges::contains(queues_, change.run->door))
                queues_.push_back(change.run->door);
        }
        for (const Run* run : survey.actions()) {
            if (!std::ranges::contains(queues_, run->door) && run_uses(survey, *run, eta))
                learn_action(*run);
        }
        find_payload();
        find_delay();
    }
    Timelock(const Timelock&) = delete;
    Timelock& operator=(const Timelock&) = delete;

    [[nodiscard]] bool applies() const {
        return delay_.has_value() && !queues_.empty() && !executes_.empty();
    }
    [[nodiscard]] bool is_flag() const { return eta_.type == "bool"; }

    void add_ghosts() {
        if (!eta_.keys.empty()) id_ = {any_id()};
        is_queued_ = {"queued", [this](Scene& scene, const Segment& segment, Term before) {
                          return store_.ite(queues_it(scene, segment), term::one, before);
                      }};
        due_ = {"due", [this](Scene& scene, const Segment& segment, Term before) {
                    const Term now = segment.to->timestamp;
                    const Term delay = survey_.at(scene, *segment.to, delay_->value);
                    const Term due =
                        store_.ite(store_.add_overflows(now, delay), store_.constant(Word::max()),
                                   store_.add(now, delay));
                    return store_.ite(queues_it(scene, segment), due, before);
                }};
    }

    [[nodiscard]] std::vector<NamedValue> bindings() const {
        std::vector<NamedValue> bindings{eta_.as("eta"), delay_->as("delay")};
        for (const Door& door : queues_) bindings.push_back({"queue", "function", door.name()});
        for (const Door& door : executes_) bindings.push_back({"execute", "function", door.name()});
        return bindings;
    }

    void judge(Scene& scene, Statement& statement) const {
        const Run& run = scene.run;
        if (!lasts(run)) return;
        const Term acts = acts_in(scene);
        if (acts == term::zero) return;
        std::vector<std::vector<Term>> ids = keys_used(survey_, eta_, run, Event::Kind::write);
        if (ids.empty()) ids = keys_used(survey_, eta_, run, Event::Kind::read);
        Term is_it = ids.empty() ? term::one : term::zero;
        for (const std::vector<Term>& keys : ids) is_it = store_.either(is_it, is_id(scene, keys));
        const Term is_due =
            store_.both(scene.ghost(run.entry, is_queued_),
                        store_.le(scene.ghost(run.entry, due_), run.entry.timestamp));
        statement.checks.push_back({.holds = store_.implies(store_.both(acts, is_it), is_due),
                                    .failure = run.door.name() + " acts before " + delay_->name +
                                               " has passed since that action was last queued"});
    }

    [[nodiscard]] std::vector<Claim> hints() const {
        const Term eta = entry_of(survey_, eta_, id_);
        std::vector<Term> stages{store_.truth(eta), store_.lt(term::one, eta),
                                 store_.eq(eta, term::one)};
        for (const Variable* field : companions_) {
            const Term value = entry_of(survey_, *field, id_);
            stages.push_back(field->type.starts_with("enum ") ? store_.eq(value, term::one)
                                                              : store_.truth(value));
        }
        std::vector<Term> bounds = is_flag() ? id_words_
                                             : std::vector{eta, store_.add(eta, delay_->value),
                                                           survey_.session.start().timestamp};
        std::vector<Claim> hints;
        for (const Term stage : stages) {
            for (const Term bound : bounds) {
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
    /// A constant in place of a time marks an action as absent or done.
    [[nodiscard]] Term is_queueing(const Change& change) const {
        const bool is_mark = change.run->is_concrete
                                 ? !std::ranges::contains(queues_, change.run->door)
                                 : !is_flag() && change.after.is_constant();
        return is_mark ? term::zero : store_.truth(change.after);
    }

    /// A flag's key is a hash, and the time is among its inputs.
    Term any_id() {
        const std::vector<Change> changes = changes_of(survey_, eta_);
        const auto hash =
            is_flag() ? survey_.theory.hashes.derive(changes.front().keys.front()) : std::nullopt;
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

    /// To cancel is to write only constants, and to call no one.
    void learn_action(const Run& run) {
        bool acts = std::ranges::any_of(run.events, is_outward) &&
                    !mentions(name_of(run.door), {"cancel*", "veto", "abort"});
        const auto waits = [&](Term condition) {
            return survey_.contains(condition, run.entry.timestamp);
        };
        const bool is_named = mentions(
            name_of(run.door),
            {"execute*", "apply", "finali*", "commit", "accept", "complete", "activate", "enact"});
        if (!is_named && std::ranges::none_of(run.path.conditions, waits)) return;
        for (const Event& call : run.events) {
            const auto target =
                is_outward(call) ? survey_.formula_of(run, call.target) : std::nullopt;
            calls_anyone_ |=
                target && *target != survey_.caller && survey_.has_input(*target, false);
        }
        for (const Variable& variable : variables_of(survey_)) {
            const auto is_set = [&](const Change& change) {
                return !change.after.is_constant() &&
                       !survey_.contains(change.after, change.before);
            };
            if (&variable == &eta_ ||
                std::ranges::none_of(changes_in(survey_, variable, run), is_set))
                continue;
            if (is_set_by_queue(variable)) continue;
            if (!std::ranges::contains(live_, &variable)) live_.push_back(&variable);
            acts = true;
        }
        if ((acts || is_named) && !std::ranges::contains(executes_, run.door))
            executes_.push_back(run.door);
    }

    [[nodiscard]] bool is_set_by_queue(const Variable& variable) const {
        // One that the queue sets at once is a way round the delay, unless it is named as pending.
        return mentions(variable.name,
                        {"pending", "queued", "proposed", "next", "scheduled", "last*"}) ||
               variable.name.starts_with(eta_.name.substr(0, eta_.name.find('.')) + ".");
    }

    void find_payload() {
        for (const Variable& variable : variables_of(survey_)) {
            if (&variable == &eta_ || variable.keys.size() != eta_.keys.size() ||
                std::ranges::contains(live_, &variable))
                continue;
            const auto is_executed = [&](const Run* run) {
                return std::ranges::contains(executes_, run->door) &&
                       run_uses(survey_, *run, variable);
            };
            if (!variable.place || std::ranges::none_of(survey_.actions(), is_executed)) continue;
            bool is_companion = false;
            bool is_given = false;
            for (const Change& change : changes_of(survey_, variable)) {
                if (!std::ranges::contains(queues_, change.run->door)) continue;
                is_companion = true;
                is_given |= !change.after.is_constant() &&
                            change.after != store_.add(change.before, term::one);
            }
            if (is_companion) companions_.push_back(&variable);
            if (is_given) payload_.push_back(&variable);
        }
    }

    void find_delay() {
        delay_ = bound_variable(survey_, "delay", 0);
        const auto is_used = [&](const Variable& variable) {
            return std::ranges::any_of(survey_.actions(), [&](const Run* run) {
                return (std::ranges::contains(queues_, run->door) ||
                        std::ranges::contains(executes_, run->door)) &&
                       run_uses(survey_, *run, variable);
            });
        };
        unsigned best = delay_ ? UINT32_MAX : 0;
        for (const Variable& variable : variables_of(survey_)) {
            if (!variable.is_number() || !variable.keys.empty() || &variable == &eta_) continue;
            if (mentions(variable.name, {"max*", "grace", "voting", "pending", "expir*", "window",
                                         "new", "eta", "until", "end", "at"}))
                continue;
            if (!mentions(variable.name, {"delay", "timelock", "notice", "wait*", "cooldown",
                                          "lockperiod", "lockduration", "locktime", "unbond*"}))
                continue;
            const unsigned score =
                1 + (is_used(variable) ? 2 : 0) + (mentions(variable.name, {"min*"}) ? 0 : 1);
            if (score > best) std::tie(best, delay_) = std::pair(score, variable);
        }
    }

    Term queues_it(Scene& scene, const Segment& segment) const {
        const Run& run = scene.run;
        if (std::ranges::contains(executes_, run.door)) return term::zero;
        Term queues = term::zero;
        const auto changes = [&](const Variable& variable) {
            return changes_in(survey_, variable, run, segment.from->position, segment.to->position);
        };
        for (const Change& change : changes(eta_)) {
            const Term is_new =
                store_.both(store_.ne(change.before, change.after), is_queueing(change));
            queues = store_.either(queues, store_.both(is_new, is_id(scene, change.keys)));
        }
        for (const Variable* field : payload_) {
            for (const Change& change : changes(*field)) {
                // To clear it is to cancel, where the queue is not what does so.
                const Term is_given =
                    std::ranges::contains(queues_, run.door) ? term::one : change.after;
                const Term is_new = store_.both(store_.ne(change.before, change.after), is_given);
                queues = store_.either(queues, store_.both(is_new, is_id(scene, change.keys)));
            }
        }
        return queues;
    }

    /// Any door that has the action's effect counts, whether or not it looks at the queue.
    Term acts_in(Scene& scene) const {
        const Run& run = scene.run;
        if (std::ranges::contains(executes_, run.door)) {
            const bool does_anything = std::ranges::any_of(run.events, is_outward) ||
                                       !events_of(run, Event::Kind::write).empty();
            return does_anything ? term::one : term::zero;
        }
        if (run.is_own_call) return term::zero;
        Term acts = term::zero;
        for (const Variable* variable : live_) {
            for (const Change& change : changes_in(survey_, *variable, run)) {
                acts = store_.either(
                    acts, store_.both(store_.ne(change.before, change.after), change.after));
            }
        }
        for (const Event& call : run.events) {
            if (!calls_anyone_ || !is_outward(call)) continue;
            for (const Argument& argument : arguments_of(run.door.function)) {
                if (argument.is_address() && argument.in(scene).word == call.target)
                    acts = term::one;
            }
        }
        return acts;
    }

    Survey& survey_;
    term::Store& store_;
    const Variable& eta_;
    std::optional<Variable> delay_;
    std::vector<Door> queues_;
    std::vector<Door> executes_;
    /// What the queue sets beside the time, what of that its caller gives, and what the action
    /// sets.
    std::vector<const Variable*> companions_;
    std::vector<const Variable*> payload_;
    std::vector<const Variable*> live_;
    bool calls_anyone_ = false;

    /// The key of any one action, if they have keys.
    std::vector<Term> id_;
    std::vector<Term> id_words_;
    contract::Ghost is_queued_;
    contract::Ghost due_;
};

bool may_be_eta(Survey& survey, const Variable& variable) {
    if (const project::Binding* bound = survey.binding("eta")) return variable.name == bound->name;
    if (!variable.place || variable.keys.size() > 1) return false;
    if (variable.type == "bool")
        return variable.has_keys({"bytes32"}) &&
               mentions(variable.name, {"queue*", "scheduled", "pending"});
    if (!variable.is_number() || mentions(variable.last_name(), {"delay", "voteend", "votestart",
                                                                 "snapshot", "expir*", "deadline"}))
        return false;
    return std::ranges::any_of(changes_of(survey, variable), [&](const Change& change) {
        const Term now = change.run->entry.timestamp;
        if (survey.contains(change.after, now))
            return !survey.contains(change.after, change.before);
        return mentions(variable.last_name(),
                        {"eta", "ready*", "executable*", "executeafter", "unlock*", "effective*",
                         "timestamp", "due", "notbefore"});
    });
}

Reading read(Survey& survey) {
    std::vector<std::shared_ptr<Timelock>> locks;
    for (const Variable& variable : variables_of(survey)) {
        if (!may_be_eta(survey, variable)) continue;
        if (auto lock = std::make_shared<Timelock>(survey, variable); lock->applies())
            locks.push_back(std::move(lock));
    }
    // Where times are stored, a flag beside them is only a stage.
    const auto is_flag = [](const auto& lock) { return lock->is_flag(); };
    if (!std::ranges::all_of(locks, is_flag)) std::erase_if(locks, is_flag);
    if (locks.empty()) return not_found(survey, "it queues nothing behind a delay");
    Reading reading;
    for (const auto& lock : locks) {
        lock->add_ghosts();
        reading.hints.append_range(lock->hints());
        reading.bindings.append_range(lock->bindings());
    }
    const auto judge = [locks](Scene& scene, Statement& statement) {
        for (const auto& lock : locks) lock->judge(scene, statement);
    };
    reading.claim = {.text =
                         "An action runs only if it was queued, and the delay of that time has "
                         "passed since it was last queued or changed",
                     .of_run = judge,
                     .concerns = [](const Door& door) { return is_call(door) && !door.is_view(); }};
    return reading;
}

}  // namespace

Property timelock() {
    return {"timelock",
            {"eta", "delay"},
            {"high",
             "Set the whole time anew whenever an action is queued or changed, and check it on "
             "every path that acts."},
            read};
}

}  // namespace assay::check::properties
