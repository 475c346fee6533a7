#include "check/audit/queues.hpp"

#include <algorithm>

#include "check/audit/effects.hpp"

namespace assay::check::properties {
namespace {

using term::Op;

bool names_cancelling(const Door& door) {
    return mentions(name_of(door), {"cancel*", "veto", "abort", "revoke*", "refund*", "reject*",
                                    "discard", "rescind", "retract"});
}

bool names_executing(const Door& door) {
    return mentions(name_of(door), {"execute*", "apply", "finali*", "commit", "accept", "complete",
                                    "activate", "enact"});
}

bool names_waiting(const std::string& name) {
    return mentions(name, {"queue*", "schedule*", "pending", "announce*", "request*", "initiate*",
                           "eta", "ready*", "executable*", "effective*", "timelock*", "staged"});
}

/// Whether the names share a word that tells one queue from another.
bool are_akin(const std::string& delay, const std::string& other) {
    return std::ranges::any_of(words_in(delay), [&](const std::string& word) {
        return word.size() > 2 && mentions(other, {word}) &&
               !mentions(word, {"delay", "time*", "lock", "period", "min*", "block", "queue"});
    });
}

/// Whether it is such as `MINIMUM_DELAY` beside `delay`, which it only bounds.
bool bounds_setting(Survey& survey, const Variable& least) {
    const auto is_shared = [&](const std::string& word) {
        return word.size() == 1 || mentions(least.name, {word});
    };
    return mentions(least.name, {"min", "minimum"}) &&
           std::ranges::any_of(variables_of(survey), [&](const Variable& setting) {
               return setting.is_number() && setting.keys.empty() &&
                      mentions(setting.name,
                               {"delay", "timelock", "notice", "period", "cooldown"}) &&
                      !mentions(setting.name, {"min", "minimum"}) &&
                      std::ranges::all_of(words_in(setting.name), is_shared);
           });
}

class Finder {
public:
    Finder(Survey& survey, const Variable& eta)
        : survey_(survey), store_(survey.store), queue_{.eta = &eta}, eta_(eta) {}

    std::optional<Queue> find() {
        find_entrances();
        if (queue_.entrances.empty()) return std::nullopt;
        find_companions();
        drop_postponers();
        for (const Run* run : survey_.actions()) {
            if (!queue_.is_entrance(run->door) && !std::ranges::contains(postponers_, run->door))
                learn_action(*run);
        }
        const auto is_idle = [&](const Variable* variable) {
            return std::ranges::contains(queue_.live, variable) ||
                   std::ranges::none_of(survey_.actions(), [&](const Run* run) {
                       return std::ranges::contains(queue_.executes, run->door) &&
                              !keys_used(survey_, *variable, *run, Event::Kind::read).empty();
                   });
        };
        std::erase_if(queue_.companions, is_idle);
        std::erase_if(queue_.payload, is_idle);
        for (Queue::Entrance& entrance : queue_.entrances) {
            entrance.delays = delays_for(entrance.door);
            if (entrance.delays.empty()) return std::nullopt;
            queue_.counts_blocks |= mentions(entrance.delays.front().name, {"block"});
        }
        return queue_.executes.empty() ? std::nullopt : std::optional(queue_);
    }

private:
    bool uses(Term term, const Variable& variable) {
        if (variable.home != Variable::Home::constant)
            return std::ranges::contains(variables_in(survey_, survey_.rewound(term)), &variable);
        return term == variable.value ||
               std::ranges::any_of(term::subterms(store_, {&term, 1}), [&](Term part) {
                   return std::ranges::contains(store_.operands(part), variable.value);
               });
    }

    /// A constant in place of a time marks an action as absent or done.
    void find_entrances() {
        for (const Change& change : changes_of(survey_, eta_)) {
            if (change.after == term::zero || (!queue_.is_flag() && change.after.is_constant()))
                continue;
            queue_.counts_blocks |= survey_.contains(change.after, change.run->entry.number);
            if (!queue_.is_entrance(change.run->door))
                queue_.entrances.push_back({change.run->door, {}});
        }
    }

    void find_companions() {
        for (const Variable& variable : variables_of(survey_)) add_if_companion(variable);
        for (const Variable& data : byte_strings_of(survey_)) add_if_companion(data);
    }

    void add_if_companion(const Variable& variable) {
        if (&variable == &eta_ || variable.keys.size() != eta_.keys.size()) return;
        bool is_companion = false;
        bool is_given = false;
        for (const Change& change : changes_of(survey_, variable)) {
            if (!queue_.is_entrance(change.run->door)) continue;
            is_companion = true;
            if (change.after.is_constant()) continue;
            // A counter is not given, nor is the balance from which an amount is set aside.
            const Term one_more = store_.add(change.before, term::one);
            is_given |= !survey_.contains(change.after, change.before) ||
                        survey_.is_possible(*change.run, store_.lt(one_more, change.after));
        }
        if (is_companion) queue_.companions.push_back(&variable);
        if (is_given) queue_.payload.push_back(&variable);
    }

    /// To move the time of what is queued already is not to queue it anew.
    void drop_postponers() {
        for (const Queue::Entrance& entrance : queue_.entrances) {
            const auto only_moves = [&](const Run* run) {
                const auto is_changed = [&](const Variable* field) {
                    return !changes_in(survey_, *field, *run).empty();
                };
                const auto was_set = [&](const Change& change) {
                    return survey_.is_certain(*run, change.before) ||
                           survey_.is_certain(*run, store_.lt(change.before, change.after));
                };
                return std::ranges::none_of(queue_.companions, is_changed) &&
                       std::ranges::all_of(changes_in(survey_, eta_, *run), was_set);
            };
            if (!names_waiting(name_of(entrance.door)) &&
                std::ranges::all_of(survey_.actions(entrance.door), only_moves))
                postponers_.push_back(entrance.door);
        }
        if (postponers_.size() == queue_.entrances.size()) postponers_.clear();
        std::erase_if(queue_.entrances, [&](const Queue::Entrance& entrance) {
            return std::ranges::contains(postponers_, entrance.door);
        });
    }

    [[nodiscard]] bool is_pending(const Variable& variable) const {
        return mentions(variable.name, {"pending", "queued", "proposed", "next", "scheduled"}) ||
               variable.name.starts_with(eta_.name.substr(0, eta_.name.find('.')) + ".");
    }

    /// Whether the run sets or pays what was queued, whether or not it looks at the time.
    bool carries_out(const Run& run, std::span<const Variable* const> set) {
        std::vector<Term> effects;
        for (const Payment& payment : payments_of(survey_.session.scene(run))) {
            if (!names_cancelling(run.door))
                effects.append_range(std::array{payment.to, payment.amount});
        }
        for (const Variable* variable : set) {
            for (const Change& change : changes_in(survey_, *variable, run)) {
                effects.push_back(change.after);
                // A nominee makes itself the holder.
                if (change.after == run.sender) effects.append_range(run.path.conditions);
            }
        }
        const bool clears_time = !changes_in(survey_, eta_, run).empty();
        // What is kept by account may be a balance, which other functions pay from too.
        const bool is_by_id = !eta_.keys.empty() && !eta_.has_keys({"address"});
        return std::ranges::any_of(queue_.payload, [&](const Variable* field) {
            const auto takes_it = [&](Term effect) { return uses(effect, *field); };
            return (clears_time || is_by_id || is_pending(*field)) &&
                   std::ranges::any_of(effects, takes_it);
        });
    }

    /// Whether it is a flag for the account that was queued.
    [[nodiscard]] bool is_granted(const Variable& flag) const {
        return flag.type == "bool" && flag.has_keys({"address"}) && eta_.has_keys({"address"}) &&
               !mentions(flag.name, {"cancel*", "done", "executed", "claimed", "withdrawn"});
    }

    /// Those to which it gives a new value, bookkeeping aside.
    std::vector<const Variable*> set_by(const Run& run) {
        const auto is_set = [&](const Change& change) {
            return !change.after.is_constant() && !survey_.has_time(change.after) &&
                   !survey_.contains(change.after, change.before);
        };
        std::vector<const Variable*> set;
        for (const Variable& variable : variables_of(survey_)) {
            if (&variable != &eta_ && !is_pending(variable) &&
                !mentions(variable.name, {"last*"}) &&
                std::ranges::any_of(changes_in(survey_, variable, run), [&](const Change& change) {
                    return is_set(change) || (change.after == term::one && is_granted(variable));
                }))
                set.push_back(&variable);
        }
        return set;
    }

    void learn_action(const Run& run) {
        const std::vector<const Variable*> set = set_by(run);
        const bool calls =
            std::ranges::any_of(run.events, is_outward) && !names_cancelling(run.door);
        const auto checks_time = [&](Term condition) { return uses(condition, eta_); };
        const auto waits = [&](Term condition) { return survey_.has_time(condition); };
        const bool is_named = names_executing(run.door);
        const bool is_checked = !keys_used(survey_, eta_, run, Event::Kind::read).empty() &&
                                std::ranges::any_of(run.path.conditions, checks_time);
        const bool is_due =
            is_checked && (is_named || std::ranges::any_of(run.path.conditions, waits));
        const bool is_by_hash =
            eta_.has_keys({"bytes32"}) && (is_checked || !changes_in(survey_, eta_, run).empty());
        // Whatever a caller does with a right that comes into force later.
        const bool uses_right =
            mentions(eta_.last_name(), {"activ*", "effective*"}) &&
            std::ranges::contains(keys_used(survey_, eta_, run, Event::Kind::read),
                                  std::vector{run.sender}) &&
            !events_of(run, Event::Kind::write).empty() && changes_in(survey_, eta_, run).empty();
        if (!(is_due && (is_named || calls || uses_right || !set.empty())) &&
            !(is_by_hash && calls) && !carries_out(run, set))
            return;
        for (const Event& call : run.events) {
            const auto target =
                is_outward(call) ? survey_.formula_of(run, call.target) : std::nullopt;
            queue_.calls_anyone |=
                target && *target != survey_.caller && survey_.has_input(*target, false);
        }
        for (const Variable* variable : set) {
            if (!std::ranges::contains(queue_.live, variable)) queue_.live.push_back(variable);
        }
        if (!std::ranges::contains(queue_.executes, run.door)) queue_.executes.push_back(run.door);
    }

    /// The times that the door stores, and what it and the actions require of the clock.
    std::vector<Term> timings_of(const Door& door) {
        std::vector<Term> timings;
        for (const Run* run : survey_.actions()) {
            if (run->door != door && !std::ranges::contains(queue_.executes, run->door)) continue;
            for (const Change& change : changes_in(survey_, eta_, *run))
                timings.push_back(change.after);
            timings.append_range(run->path.conditions);
        }
        std::ranges::sort(timings);
        timings.erase(std::ranges::unique(timings).begin(), timings.end());
        return timings;
    }

    std::vector<Variable> delays_for(const Door& door) {
        if (auto bound = bound_variable(survey_, "delay", 0)) return {*std::move(bound)};
        const std::vector<Term> timings = timings_of(door);
        const bool is_queue = names_waiting(eta_.name) || names_waiting(name_of(door)) ||
                              std::ranges::any_of(queue_.payload, names_waiting, &Variable::name);
        std::vector<Variable> delays;
        std::array<bool, 4> best{};
        for (const Variable& variable : variables_of(survey_)) {
            const std::string& name = variable.name;
            if (!variable.is_number() || !variable.keys.empty() || &variable == &eta_ ||
                std::ranges::contains(queue_.payload, &variable) ||
                bounds_setting(survey_, variable) ||
                mentions(name, {"max*", "grace", "voting", "pending", "expir*", "window", "new",
                                "eta", "until", "end", "at"}))
                continue;
            const bool is_named =
                mentions(name, {"delay", "timelock", "notice", "wait*", "cool*", "lockperiod",
                                "lockduration", "locktime", "unbond*"});
            const bool is_used = std::ranges::any_of(timings, [&](Term timing) {
                return (is_named || survey_.has_time(timing)) && uses(timing, variable);
            });
            if (!is_named && !(is_queue && is_used)) continue;
            // The name outranks the use, since to use the wrong delay may be the very fault.
            const std::array rank{is_named, are_akin(name, eta_.name + "_" + name_of(door)),
                                  is_used, !mentions(name, {"min*"})};
            if (rank > best) delays.clear();
            if (rank >= best) delays.push_back(variable);
            best = std::max(best, rank);
        }
        if (delays.empty() && is_queue) return literal_delays(timings);
        return delays;
    }

    /// As in `block.timestamp + 2 days`, or `block.timestamp - queuedAt >= 2 days`.
    std::vector<Variable> literal_delays(std::span<const Term> timings) {
        std::optional<Term> least;
        for (const Term part : term::subterms(store_, timings)) {
            if (store_.op(part) != Op::Add && store_.op(part) != Op::Lt) continue;
            Term amount = store_.operand(part, 1);
            if (store_.op(part) == Op::Lt) {
                // The time that has passed is compared with it, or with one less.
                const bool is_first = store_.op(store_.operand(part, 0)) == Op::Sub;
                if (!is_first && store_.op(amount) != Op::Sub) continue;
                if (!is_first) amount = store_.add(store_.operand(part, 0), term::one);
            }
            if (amount.is_constant() && store_.value(amount).fits_uint64() &&
                (survey_.has_time(part) || uses(part, eta_)) &&
                (!least || store_.lt(amount, *least) == term::one))
                least = amount;
        }
        return least ? std::vector{literal(store_, *least)} : std::vector<Variable>{};
    }

    Survey& survey_;
    term::Store& store_;
    Queue queue_;
    std::vector<Door> postponers_;
    const Variable& eta_;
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
        if (survey.has_time(change.after)) return !survey.contains(change.after, change.before);
        const auto bounds_it = [&](Term condition) {
            return survey.has_time(condition) && survey.contains(condition, change.after);
        };
        return mentions(variable.last_name(),
                        {"eta", "ready*", "executable*", "executeafter", "executeat", "unlock*",
                         "effective*", "timestamp", "due", "notbefore"}) ||
               (!change.after.is_constant() && names_waiting(name_of(change.run->door)) &&
                std::ranges::any_of(change.run->path.conditions, bounds_it));
    });
}

}  // namespace

const std::vector<Variable>& Queue::delays_of(const Door& door) const {
    const auto found = std::ranges::find(entrances, door, &Entrance::door);
    return (found != entrances.end() ? *found : entrances.front()).delays;
}

std::vector<Queue> queues_of(Survey& survey) {
    std::vector<Queue> queues;
    for (const Variable& variable : variables_of(survey)) {
        if (!may_be_eta(survey, variable)) continue;
        if (auto queue = Finder(survey, variable).find()) queues.push_back(*std::move(queue));
    }
    // Where times are stored, a flag beside them is only a stage.
    if (!std::ranges::all_of(queues, &Queue::is_flag))
        std::erase_if(queues, std::mem_fn(&Queue::is_flag));
    return queues;
}

}  // namespace assay::check::properties
