// The tally at execution meets the quorum.
#include <algorithm>

#include "check/audit/effects.hpp"
#include "check/audit/executions.hpp"
#include "check/audit/property.hpp"
#include "check/audit/thresholds.hpp"
#include "check/contract/leaper.hpp"

namespace assay::check::properties {
namespace {

constexpr unsigned most_stages = 6;

class Quorum {
public:
    Quorum(Survey& survey, Threshold threshold, Executions executions, bool is_lenient)
        : survey_(survey),
          store_(survey.store),
          threshold_(std::move(threshold)),
          executions_(std::move(executions)),
          is_lenient_(is_lenient),
          id_(any_proposal(survey)) {
        find_amenders();
        carried_ = {"carried over", [this](Scene& scene, const Segment& segment, Term before) {
                        return carried_after(scene, segment, before);
                    }};
        for (const Change& change : changes_of(survey, threshold_.quorum)) {
            if (threshold_.setting != nullptr && !change.after.is_constant())
                setters_.push_back(change.run->door);
            is_narrowed_ |= threshold_.setting != nullptr &&
                            change.after != threshold_.setting->value &&
                            change.after == store_.slice(threshold_.setting->value, 0,
                                                         threshold_.quorum.place->field.width);
        }
        uncut_ = {"uncut quorum", [this](Scene& scene, const Segment& segment, Term before) {
                      return uncut_after(scene, segment, before);
                  }};
        is_set_ = {"set", [this](Scene& scene, const Segment&, Term before) {
                       if (!std::ranges::contains(setters_, scene.run.door)) return before;
                       for (const auto& keys :
                            keys_used(survey_, threshold_.quorum, scene.run, Event::Kind::write))
                           before = store_.ite(is_id(scene, keys.front()), term::one, before);
                       return before;
                   }};
    }
    Quorum(const Quorum&) = delete;
    Quorum& operator=(const Quorum&) = delete;

    void judge(Scene& scene, Statement& statement) const {
        const Run& run = scene.run;
        for (const auto& [id, moments] : executions_.deeds_in(run)) {
            const Snapshot* moment = moments.back();
            const auto check = [&](Term holds, const std::string& fault) {
                statement.checks.push_back(
                    {.holds = store_.implies(is_id(scene, id), holds),
                     .failure = run.door.name() + " carries out a proposal " + fault});
            };
            Term has_quorum = term::zero;
            for (const Snapshot* then : moments)
                has_quorum = store_.either(has_quorum, is_met(scene, *then, id));
            check(has_quorum, "with fewer votes than " + threshold_.quorum.name);
            if (is_narrowed_) {
                check(store_.le(scene.ghost(run.entry, uncut_), votes_at(scene, *moment, id)),
                      "whose quorum was cut short as it was stored");
            }
            if (setters_.empty()) continue;
            const Term is_moot =
                store_.is_zero(survey_.at(scene, run.entry, threshold_.setting->value));
            const Term has_any =
                store_.either(votes_at(scene, run.entry, id), votes_at(scene, *moment, id));
            check(store_.either(store_.either(has_any, is_moot), scene.ghost(run.entry, is_set_)),
                  "that has no votes, and whose quorum was never set");
        }
    }

    /// From some stage on a proposal has its quorum, and its vote is over.
    [[nodiscard]] std::vector<Claim> hints() const {
        std::vector<Claim> hints;
        const auto add = [&](std::string text, Term stage, const contract::StateFact& fact) {
            hints.push_back(
                hint(std::move(text), [this, stage, fact](Scene& scene, const Snapshot& moment) {
                    return store_.implies(survey_.at(scene, moment, stage), fact(scene, moment));
                }));
        };
        const auto [stages, ends] = find_stages();
        for (const Term stage : threshold_.snapshot == nullptr ? stages : std::vector<Term>{}) {
            add("a proposal in some stage has its quorum", stage,
                [this](Scene& scene, const Snapshot& moment) {
                    return is_met(scene, moment, id_);
                });
            for (const Term is_over : ends) {
                hints.push_back(hint(survey_, "the vote on a proposal in some stage is over",
                                     store_.implies(stage, is_over)));
            }
        }
        for (const Variable* field : fields_of_proposals(survey_)) {
            const Term exists = store_.truth(field_of(survey_, *field, id_));
            const bool is_payload = std::ranges::contains(executions_.payload, field);
            if (!setters_.empty() && !is_payload) {
                add("a proposal that exists has a quorum", exists,
                    [this](Scene& scene, const Snapshot& moment) {
                        return store_.truth(scene.ghost(moment, is_set_));
                    });
            }
            if (amenders_.empty() || (!is_payload && field->is_number())) continue;
            add("what is not proposed has no votes", store_.is_zero(exists),
                [this](Scene& scene, const Snapshot& moment) {
                    return store_.is_zero(votes_at(scene, moment, id_));
                });
        }
        if (is_narrowed_) {
            add("no quorum is cut short", term::one, [this](Scene& scene, const Snapshot& moment) {
                return store_.is_zero(scene.ghost(moment, uncut_));
            });
        }
        if (!amenders_.empty()) {
            add("no votes are carried over", term::one,
                [this](Scene& scene, const Snapshot& moment) {
                    return store_.is_zero(scene.ghost(moment, carried_));
                });
        }
        return hints;
    }

    [[nodiscard]] std::string text() const {
        return "When a proposal is executed, " + threshold_.text();
    }

private:
    Term is_id(Scene& scene, Term id) const {
        return scene.theory.hashes.equal(scene.path(), id, id_);
    }

    /// No more than the largest word.
    Term votes_at(Scene& scene, const Snapshot& moment, Term id) const {
        Term votes = term::zero;
        for (const Variable& tally : threshold_.tallies) {
            const Term more = field_at(survey_, scene, moment, tally, id);
            votes = store_.ite(scene.path().recall(store_.add_overflows(votes, more)),
                               store_.constant(Word::max()), store_.add(votes, more));
        }
        return votes;
    }

    Term is_met(Scene& scene, const Snapshot& moment, Term id) const {
        const auto value_of = [&](const Variable& variable) {
            return field_at(survey_, scene, moment, variable, id);
        };
        Wide votes;
        for (const Variable& tally : threshold_.tallies)
            votes = scene.integers().add(votes, value_of(tally));
        if (!amenders_.empty())
            votes = scene.integers().subtract(votes, scene.ghost(moment, carried_));
        const Term quorum = value_of(threshold_.quorum);
        if (!threshold_.denominator) return scene.integers().at_most(quorum, votes);
        const auto has_part_of = [&](Term whole) {
            const Term denominator = survey_.at(scene, moment, *threshold_.denominator);
            return scene.integers().at_most(store_.div(store_.mul(whole, quorum), denominator),
                                            votes);
        };
        if (threshold_.whole) return has_part_of(value_of(*threshold_.whole));
        std::optional<Term> is_met;
        for (const Event* call : events_of(scene.run, Event::Kind::call)) {
            if (!call->succeeds || selector_of(scene, *call) != past_supply) continue;
            const Term asked = argument_of(scene, *call, 0);
            const Term then = value_of(*threshold_.snapshot);
            const Term is_then = store_.either(store_.eq(asked, then),
                                               store_.eq(store_.add(asked, term::one), then));
            is_met =
                store_.either(is_met.value_or(term::zero),
                              store_.both(is_then, has_part_of(returned_word(scene, *call, 0))));
        }
        return is_met.value_or(is_lenient_ ? term::one : term::zero);
    }

    /// The doors that change what a proposal is to do, and leave its votes.
    void find_amenders() {
        for (const Variable* field : executions_.payload) {
            const std::vector<Change> changes = changes_of(survey_, *field);
            for (const Change& change : changes) {
                const auto opens_elsewhere = [&](const Change& other) {
                    return other.run->door != change.run->door && !other.after.is_constant() &&
                           opens_proposal(survey_, other);
                };
                if (change.after.is_constant() || resets_tally(survey_, *change.run) ||
                    opens_proposal(survey_, change))
                    continue;
                if (change.keys.empty() || std::ranges::any_of(changes, opens_elsewhere))
                    amenders_.push_back(change.run->door);
            }
        }
    }

    /// The setting, if the proposal was given less.
    Term uncut_after(Scene& scene, const Segment& segment, Term before) const {
        if (!std::ranges::contains(setters_, scene.run.door)) return before;
        const Term setting = survey_.at(scene, *segment.to, threshold_.setting->value);
        const Term is_cut =
            store_.ne(setting, store_.slice(setting, 0, threshold_.quorum.place->field.width));
        for (const auto& keys :
             keys_used(survey_, threshold_.quorum, scene.run, Event::Kind::write))
            before = store_.ite(store_.both(is_id(scene, keys.front()), is_cut), setting, before);
        return before;
    }

    /// The votes in the tally that were cast for something else.
    Term carried_after(Scene& scene, const Segment& segment, Term before) const {
        const Term earlier = votes_at(scene, *segment.from, id_);
        const Term later = votes_at(scene, *segment.to, id_);
        if (std::ranges::contains(amenders_, scene.run.door)) {
            for (const Variable* field : executions_.payload) {
                const Term is_changed =
                    store_.ne(field_at(survey_, scene, *segment.from, *field, id_),
                              field_at(survey_, scene, *segment.to, *field, id_));
                before = store_.ite(is_changed, earlier, before);
            }
        }
        return store_.ite(store_.lt(later, earlier), term::zero, before);
    }

    /// What execution requires of a proposal's flags together, such as decided and not closed.
    [[nodiscard]] std::set<Term> required_stages() const {
        std::set<Term> stages;
        for (const Door& door : executions_.doors) {
            const std::vector<const Run*> runs = survey_.actions(door);
            Term all = term::one;
            size_t count = 0;
            for (const Variable* field : fields_of_proposals(survey_)) {
                if (field->type != "bool" || runs.empty()) continue;
                const std::vector<Term> ids = proposals_in(survey_, *runs.front());
                if (ids.size() != 1) break;
                const Term own = store_.truth(field_of(survey_, *field, ids.front()));
                const Term any = store_.truth(field_of(survey_, *field, id_));
                const bool is_set = survey_.is_certain(*runs.front(), own);
                if (!is_set && survey_.is_possible(*runs.front(), own)) continue;
                all = store_.both(all, is_set ? any : store_.is_zero(any));
                ++count;
            }
            if (count > 1) stages.insert(all);
        }
        return stages;
    }

    /// Formulas for the stages of the proposal, and for its vote being over.
    [[nodiscard]] std::pair<std::vector<Term>, std::set<Term>> find_stages() const {
        std::vector<Term> stages;
        std::set<Term> ends;
        const Snapshot& start = survey_.session.start();
        for (const Variable* field : fields_of_proposals(survey_)) {
            const Term value = field_of(survey_, *field, id_);
            std::set<Term> set_to;
            for (const Change& change : changes_of(survey_, *field)) {
                if (field->type != "bool" && change.after.is_constant() &&
                    change.after != term::zero)
                    set_to.insert(store_.eq(value, change.after));
                if (field->type == "bool" && change.after != term::zero)
                    set_to.insert(store_.truth(value));
                if (!survey_.has_time(change.after)) continue;
                const Term clock = survey_.contains(change.after, start.timestamp) ? start.timestamp
                                                                                   : start.number;
                if (mentions(field->last_name(), {"eta", "queued", "ready*", "executable*"})) {
                    set_to.insert(store_.truth(value));
                } else if (!mentions(field->last_name(), {"snapshot", "start*", "created"})) {
                    ends.insert({store_.lt(value, clock), store_.le(value, clock)});
                }
            }
            stages.append_range(set_to);
        }
        stages.resize(std::min<size_t>(stages.size(), most_stages));
        for (const Term required : required_stages()) {
            if (!std::ranges::contains(stages, required)) stages.push_back(required);
        }
        return {stages, ends};
    }

    Survey& survey_;
    term::Store& store_;
    const Threshold threshold_;
    const Executions executions_;
    const bool is_lenient_;
    const Term id_;
    std::vector<Door> amenders_;
    contract::Ghost carried_;
    /// Those that give a proposal a quorum of its own.
    std::vector<Door> setters_;
    contract::Ghost is_set_;
    bool is_narrowed_ = false;
    contract::Ghost uncut_;
};

Claim claim_for(const std::shared_ptr<const Quorum>& quorum) {
    return {
        .text = quorum->text(),
        .of_run = [quorum](Scene& scene, Statement& statement) { quorum->judge(scene, statement); },
        .concerns = [](const Door& door) { return is_call(door) && !door.is_view(); }};
}

Reading read(Survey& survey) {
    const auto has_quorum = [](const project::Function& function) {
        return mentions(function.name, {"quorum"});
    };
    const bool is_offered = std::ranges::any_of(survey.contract.functions, has_quorum);
    const std::vector<Variable>& tallies = tallies_of(survey);
    if (tallies.empty())
        return is_offered ? coverage_only("no stored tally was found; bind `tally`")
                          : not_found(survey, "it tallies no votes");
    std::optional<Threshold> threshold = threshold_of(survey);
    if (!threshold)
        return is_offered ? coverage_only("the quorum is not in the contract's own state")
                          : not_found(survey, "it has no quorum");
    const bool has_options = tallies.front().keys.size() > 1;
    if (has_options && threshold->tallies.empty())
        return coverage_only("it is not clear which options count");
    if (!threshold->is_known())
        return coverage_only("it is not clear of what " + threshold->quorum.name +
                             " is a fraction");
    const Executions executions(survey);
    if (executions.doors.empty()) return not_found(survey, "it executes no proposal");

    const auto strict = std::make_shared<const Quorum>(survey, *threshold, executions, false);
    Reading reading{
        .claim = claim_for(strict),
        .hints = strict->hints(),
        .bindings = {threshold->quorum.as("quorum")},
        .reason = threshold->snapshot != nullptr
                      ? "the token is not asked for its supply as the proposal is executed"
                      : "only all the tallies together meet the quorum, and it is not "
                        "clear which count; bind `tally`"};
    for (const Variable& tally : threshold->tallies) reading.bindings.push_back(tally.as("tally"));
    for (const Door& door : executions.doors)
        reading.bindings.push_back({"execute", "function", door.name()});
    if (threshold->is_in_doubt ||
        (!threshold->is_compared && (has_options || tallies.front().item))) {
        reading.weakest = {*std::exchange(reading.claim, std::nullopt)};
        return reading;
    }
    const bool may_all_count =
        !threshold->is_compared && threshold->tallies.size() != tallies.size();
    if (may_all_count) threshold->tallies = tallies;
    if (may_all_count || threshold->snapshot != nullptr)
        reading.weakest = {
            claim_for(std::make_shared<const Quorum>(survey, *threshold, executions, true))};
    return reading;
}

std::unique_ptr<contract::Monitor> simplify(Survey& survey) {
    if (tallies_of(survey).empty()) return nullptr;
    return contract::leap_over_loops(survey.session.runs());
}

}  // namespace

Property quorum() {
    return {"quorum",
            {"quorum", "tally"},
            {"critical",
             "Compare the tally with the quorum when the proposal is executed, or once no vote can "
             "change any more."},
            read,
            nullptr,
            simplify};
}

}  // namespace assay::check::properties
