// A vote weighs what its voter held at that proposal's snapshot, whatever moved since.
#include <algorithm>

#include "check/audit/ballots.hpp"
#include "check/audit/effects.hpp"
#include "check/audit/ledgers.hpp"
#include "check/audit/lookups.hpp"

namespace assay::check::properties {
namespace {

constexpr project::Selector get_votes = 0x9ab24eb0;

struct Vote {
    Term id;
    Term weight;
};

/// What the run adds to the tallies, by proposal. A retraction adds nothing.
std::vector<Vote> votes_in(Survey& survey, const Run& run) {
    term::Store& store = survey.store;
    std::vector<Vote> votes;
    for (const Variable& tally : tallies_of(survey)) {
        for (const Change& change : changes_in(survey, tally, run)) {
            if (change.after == term::zero || (store.op(change.after) == term::Op::Sub &&
                                               store.operand(change.after, 0) == change.before))
                continue;
            if (run.is_concrete && store.lt(change.after, change.before) == term::one) continue;
            votes.push_back({proposal_of(change.keys), store.sub(change.after, change.before)});
        }
    }
    return votes;
}

/// The caller, or an account under which the run notes the vote.
Term is_voter(Survey& survey, Scene& scene, Term account) {
    std::optional<Term> is_it;
    for (const Variable& receipt : variables_of(survey)) {
        if (receipt.keys.size() != 2) continue;
        for (const std::vector<Term>& keys :
             keys_used(survey, receipt, scene.run, Event::Kind::write)) {
            for (size_t i = 0; i < keys.size(); ++i) {
                if (receipt.keys[i].type == "address")
                    is_it = scene.store.either(is_it.value_or(term::zero),
                                               scene.store.eq(keys[i], account));
            }
        }
    }
    return is_it.value_or(scene.store.eq(account, scene.run.sender));
}

/// The block's number or its time, if the snapshot is one of those.
std::optional<Term> clock_of(Survey& survey, const Variable& snapshot) {
    const Snapshot& start = survey.session.start();
    for (const Change& change : changes_of(survey, snapshot)) {
        for (const Term clock : {start.number, start.timestamp}) {
            if (survey.contains(change.after, clock)) return clock;
        }
    }
    return std::nullopt;
}

Claim lies_in_past(Survey& survey, const Variable& snapshot, Term clock) {
    return hint("each snapshot is in the past", [&survey, &snapshot, clock](
                                                    Scene& scene, const Snapshot& moment) {
        return scene.forall(
            "id", snapshot.keys.empty() ? 1 : bits_of_key(snapshot.keys.front().type),
            [&survey, &snapshot, &scene, clock, moment](Term id) {
                const Term then = field_at(survey, scene, moment, snapshot, id);
                return scene.store.implies(then, scene.store.lt(then, scene.at(moment, clock)));
            });
    });
}

/// The numbers, kept for each proposal and voter, that a changed vote is weighed by.
std::vector<const Variable*> receipts_of(Survey& survey) {
    std::set<const Variable*> receipts;
    for (const Run* run : survey.actions()) {
        for (const Vote& vote : votes_in(survey, *run)) {
            for (const Variable* used : variables_in(survey, survey.rewound(vote.weight))) {
                if (used->is_number() && used->keys.size() == 2 &&
                    std::ranges::count(used->keys, "address", &Variable::Key::type) == 1)
                    receipts.insert(used);
            }
        }
    }
    return {receipts.begin(), receipts.end()};
}

/// Whether a weight is what such a receipt held. The run must write one for the same voter.
Term is_in_receipt(Survey& survey, Scene& scene, const Variable& receipt, const Vote& vote) {
    const size_t voter = receipt.keys.front().type == "address" ? 0 : 1;
    term::Store& store = scene.store;
    Term is_there = term::zero;
    for (const Event* read : events_of(scene.run, Event::Kind::read)) {
        const auto keys = keys_in(survey, receipt, read->slot);
        if (!keys) continue;
        const Term is_own = store.both(store.eq(keys->at(1 - voter), vote.id),
                                       is_voter(survey, scene, keys->at(voter)));
        is_there = store.either(
            is_there,
            store.both(is_own, store.eq(receipt.place->field.in(store, read->value), vote.weight)));
    }
    return is_there;
}

/// For a token that keeps checkpoints, whether it is another contract or this one.
Claim is_as_reported(Survey& survey, const Variable* snapshot) {
    std::vector<Door> movers;
    for (const Change& change : changes_of(survey, *snapshot)) {
        if (!opens_proposal(survey, change) && change.after != term::zero)
            movers.push_back(change.run->door);
    }
    const auto judge = [&survey, snapshot, movers, receipts = receipts_of(survey),
                        clock = clock_of(survey, *snapshot),
                        sites = lookup_sites(survey.project, survey.contract)](
                           Scene& scene, Statement& statement) {
        const Run& run = scene.run;
        term::Store& store = scene.store;
        if (!lasts(run)) return;
        std::vector<Vote> weights = votes_in(survey, run);
        for (const Variable* receipt : receipts) {
            for (const Change& change : changes_in(survey, *receipt, run))
                weights.push_back({change.keys.at(receipt->keys.front().type == "address" ? 1 : 0),
                                   change.after});
        }
        for (const auto& [id, weight] : weights) {
            const Term then = field_at(survey, scene, run.entry, *snapshot, id);
            Term is_reported = store.is_zero(weight);
            for (const Variable* receipt : receipts)
                is_reported =
                    store.either(is_reported, is_in_receipt(survey, scene, *receipt, {id, weight}));
            for (const auto& [account, asked, answer, is_own] : lookups_in(scene, sites)) {
                Term is_then = store.eq(asked, then);
                // The last moment before a start is as good a snapshot as the start.
                if (!mentions(snapshot->last_name(), {"snapshot"}))
                    is_then = store.either(is_then, store.eq(store.add(asked, term::one), then));
                // Its own checkpoint of the present can still change.
                if (is_own && clock)
                    is_then = store.both(
                        is_then,
                        store.implies(asked, store.lt(asked, scene.at(run.entry, *clock))));
                is_reported = store.either(
                    is_reported, store.both(store.both(is_then, is_voter(survey, scene, account)),
                                            store.eq(weight, answer)));
            }
            statement.checks.push_back({.holds = is_reported,
                                        .failure = "a vote's weight is not what the token reports "
                                                   "for the voter at the snapshot"});
        }
        for (const Change& change : std::ranges::contains(movers, run.door)
                                        ? changes_in(survey, *snapshot, run)
                                        : std::vector<Change>{}) {
            Term has_votes = term::zero;
            for (const Variable& tally : tallies_of(survey))
                has_votes = store.either(has_votes, tally.keys.size() > 1
                                                        ? term::one
                                                        : field_at(survey, scene, run.end, tally,
                                                                   proposal_of(change.keys)));
            statement.checks.push_back(
                {.holds = store.implies(store.both(has_votes, change.before),
                                        store.eq(change.before, change.after)),
                 .failure = "the snapshot moves after votes have been cast"});
        }
    };
    return {.text =
                "A vote adds what the token reports for its voter at the proposal's snapshot, "
                "which then stays as it is",
            .of_run = judge,
            .concerns = [](const Door& door) { return is_call(door) && !door.is_view(); }};
}

Reading of_outside_token(Survey& survey) {
    const Variable* snapshot = snapshot_of(survey);
    if (snapshot == nullptr) return coverage_only("no proposal stores a snapshot; bind `snapshot`");
    return {.claim = is_as_reported(survey, snapshot), .bindings = {snapshot->as("snapshot")}};
}

/// The contract keeps the holdings itself, so a ghost remembers one voter's as one proposal opens.
class OwnHoldings {
public:
    OwnHoldings(Survey& survey, const Variable& holdings)
        : survey_(survey),
          store_(survey.store),
          voter_(survey.any_account()),
          id_(any_proposal(survey)) {
        for (const Variable* field : fields_of_proposals(survey)) {
            for (const Change& change : changes_of(survey, *field)) {
                if (opens_proposal(survey, change) && votes_in(survey, *change.run).empty())
                    openings_.emplace_back(change.run->door, field);
            }
        }
        for (const Run* run : survey.actions()) {
            for (const Vote& vote : votes_in(survey, *run)) {
                if (openings_.empty() && !vote.id.is_constant() &&
                    survey.session.is_about_state(vote.id))
                    current_ = vote.id;
            }
        }
        held_ = {"held", [this, holding = entry_of(survey, holdings, {voter_})](
                             Scene& scene, const Segment& segment, Term before) {
                     return store_.ite(opens_it(scene, segment),
                                       survey_.at(scene, *segment.to, holding), before);
                 }};
    }
    OwnHoldings(const OwnHoldings&) = delete;
    OwnHoldings& operator=(const OwnHoldings&) = delete;

    [[nodiscard]] Term id() const { return id_; }
    [[nodiscard]] bool has_openings() const { return !openings_.empty() || current_.has_value(); }

    void judge(Scene& scene, Statement& statement, bool only_from_nothing) const {
        if (!lasts(scene.run)) return;
        const Term held = scene.ghost(scene.run.entry, held_);
        for (const auto& [id, weight] : votes_in(survey_, scene.run)) {
            const Term is_it = store_.both(store_.eq(id, id_), is_voter(survey_, scene, voter_));
            const Term is_right =
                only_from_nothing ? store_.implies(weight, held) : store_.eq(weight, held);
            statement.checks.push_back({.holds = store_.implies(is_it, is_right),
                                        .failure = "the vote of `account` does not weigh what it "
                                                   "held when `proposal` was opened"});
        }
    }

    /// Whatever a vote would weigh is, at all times, what was held.
    [[nodiscard]] std::vector<Claim> hints() const {
        std::set<std::pair<Term, Term>> cases;
        for (const Run* run : survey_.actions()) {
            for (const Vote& vote : votes_in(survey_, *run)) {
                term::Substitution rigid{{run->sender, voter_}};
                if (!vote.id.is_constant() && !survey_.session.is_about_state(vote.id))
                    rigid[vote.id] = id_;
                const Term weight = survey_.with(vote.weight, rigid);
                if (!survey_.session.is_about_state(weight)) continue;
                const Term is_it = store_.eq(survey_.with(vote.id, rigid), id_);
                for (const bool with_time : {false, true})
                    cases.emplace(store_.both(is_it, lasting_conditions(*run, rigid, with_time)),
                                  weight);
            }
        }
        std::vector<Claim> hints;
        for (const auto& [condition, weight] : cases) {
            hints.push_back(hint("a vote would weigh what was held",
                                 [this, condition, weight](Scene& scene, const Snapshot& moment) {
                                     return store_.implies(scene.at(moment, condition),
                                                           store_.eq(scene.at(moment, weight),
                                                                     scene.ghost(moment, held_)));
                                 }));
            const std::vector<const Variable*> used = variables_in(survey_, condition);
            for (const Variable* mark : used) {
                for (const Variable* counter : used) {
                    if (counter->keys.empty() && mark->keys.size() == 2) {
                        const bool is_first = mark->keys.front().type == "address";
                        const Term entry = entry_of(
                            survey_, *mark, {is_first ? voter_ : id_, is_first ? id_ : voter_});
                        hints.push_back(hint(
                            survey_, mark->name + " is empty beyond " + counter->name,
                            store_.implies(store_.lt(counter->value, id_), store_.is_zero(entry))));
                    }
                    if (!mark->has_keys({"address"}) || !counter->keys.empty()) continue;
                    hints.push_back(
                        hint(survey_, mark->name + " is at most " + counter->name,
                             store_.le(entry_of(survey_, *mark, {voter_}), counter->value)));
                }
            }
        }
        return hints;
    }

private:
    /// Those on the state, but for what the vote itself changes.
    [[nodiscard]] Term lasting_conditions(const Run& run, const term::Substitution& rigid,
                                          bool with_time) const {
        Term all = term::one;
        for (const Term condition : run.path.conditions) {
            const Term general = survey_.with(condition, rigid);
            const auto is_changed = [&](const Variable* variable) {
                return !changes_in(survey_, *variable, run).empty();
            };
            if (!survey_.session.is_about_state(general) ||
                (!with_time && survey_.has_time(general)) || survey_.reads_in(general).empty())
                continue;
            if (std::ranges::none_of(variables_in(survey_, general), is_changed))
                all = store_.both(all, general);
        }
        return all;
    }

    Term opens_it(Scene& scene, const Segment& segment) const {
        Term opens = term::zero;
        if (current_) {
            const Term id = scene.at(*segment.to, *current_);
            opens =
                store_.both(store_.eq(id, id_), store_.ne(id, scene.at(*segment.from, *current_)));
        }
        for (const auto& [door, field] : openings_) {
            if (door != scene.run.door) continue;
            for (const std::vector<Term>& keys :
                 keys_used(survey_, *field, scene.run, Event::Kind::write)) {
                if (segment.to->position == scene.run.end.position)
                    opens = store_.either(opens, store_.eq(proposal_of(keys), id_));
            }
        }
        return opens;
    }

    Survey& survey_;
    term::Store& store_;
    Term voter_;
    Term id_;
    std::vector<std::pair<Door, const Variable*>> openings_;
    /// Where a proposal is no more than the present value of a counter.
    std::optional<Term> current_;
    contract::Ghost held_;
};

/// Asks the contract itself, after the scenario, what the voter had at the snapshot.
bool differs_from_checkpoint(Survey& survey, const project::Function& query,
                             const Variable& snapshot, const contract::Scenario& scenario,
                             const contract::Replay& replay) {
    const Run& run = replay.runs.back();
    Scene scene(survey.session.subject(), run);
    return std::ranges::any_of(votes_in(survey, run), [&](const Vote& vote) {
        const Term then = field_at(survey, scene, run.entry, snapshot, vote.id);
        const std::array<project::AbiValue, 2> arguments{
            project::AbiValue{survey.store.value(run.sender), {}, {}},
            project::AbiValue{survey.store.value(then), {}, {}}};
        contract::Scenario asking = scenario;
        contract::Move& move = asking.moves.emplace_back(scenario.moves.back());
        move.door = {Door::Kind::function, &query};
        move.value = 0;
        move.calldata = project::encode_call(query, arguments);
        const contract::Replay answered = survey.session.play(asking);
        if (answered.runs.empty() || !answered.runs.back().succeeds()) return false;
        return scene.word(answered.runs.back().output, term::zero) != vote.weight;
    });
}

/// Whether the last vote differs from what its voter held as the time of the snapshot ended. A vote
/// cast before that end cannot be known to be right.
bool differs_from_history(Survey& survey, Term holding, const Variable& snapshot,
                          const contract::Replay& replay) {
    const Run& last = replay.runs.back();
    Scene voting(survey.session.subject(), last);
    const Term held = survey.with(holding, {{survey.caller, last.sender}});
    const Term clock = *clock_of(survey, snapshot);
    return std::ranges::any_of(votes_in(survey, last), [&](const Vote& vote) {
        const Term then = field_at(survey, voting, last.entry, snapshot, vote.id);
        Term held_then = term::zero;
        for (const Run& run : replay.runs) {
            Scene scene(survey.session.subject(), run);
            if (run.succeeds() && !run.is_nested &&
                scene.store.le(scene.at(run.end, clock), then) == term::one)
                held_then = scene.at(run.end, held);
        }
        return held_then != vote.weight ||
               survey.store.le(voting.at(last.entry, clock), then) == term::one;
    });
}

Reading of_own_holdings(Survey& survey) {
    const project::Function* query = past_query_of(survey.contract);
    std::optional<Variable> holdings =
        query != nullptr ? getter(survey, "getVotes(address)") : std::nullopt;
    if (!holdings && balances_of(survey).size() == 1) holdings = balances_of(survey).front();
    for (const Variable& ledger : ledgers_of(survey)) {
        if (!holdings && ledger.has_keys({"address"}) &&
            mentions(ledger.name, {"stake*", "power", "weight", "deposit*", "locked"}))
            holdings = ledger;
    }
    if (!holdings || holdings->keys.size() != 1)
        return coverage_only("it is not clear what a voter holds; bind `balances`");
    const auto own = std::make_shared<const OwnHoldings>(survey, *holdings);
    if (!own->has_openings()) return coverage_only("no function was found to open a proposal");
    const auto claim_of = [&](std::string text, bool only_from_nothing) {
        const auto judge = [own, only_from_nothing](Scene& scene, Statement& statement) {
            own->judge(scene, statement, only_from_nothing);
        };
        return Claim{.text = std::move(text), .of_run = judge, .concerns = [](const Door& door) {
                         return is_call(door) && !door.is_view();
                     }};
    };
    const Variable* snapshot = snapshot_of(survey);
    const std::optional<Term> clock =
        snapshot != nullptr ? clock_of(survey, *snapshot) : std::nullopt;
    const bool has_checkpoints =
        query != nullptr || !lookup_sites(survey.project, survey.contract).empty();
    const auto reads_snapshot = [&](const Run* run) {
        return !votes_in(survey, *run).empty() &&
               std::ranges::any_of(run->path.conditions, [&](Term condition) {
                   return !survey.has_time(condition) &&
                          std::ranges::contains(variables_in(survey, condition), snapshot);
               });
    };
    if (!clock || (!has_checkpoints && std::ranges::none_of(survey.actions(), reads_snapshot))) {
        return {
            .claim = claim_of(
                "A vote adds its voter's " + holdings->name + " as the proposal was opened", false),
            .hints = own->hints(),
            .bindings = {holdings->as("balances")}};
    }

    if (!has_checkpoints) {
        Reading reading{
            .claim = claim_of(
                "A vote adds its voter's " + holdings->name + " as the proposal was opened", false),
            .hints = own->hints(),
            .bindings = {holdings->as("balances"), snapshot->as("snapshot")},
            .reason =
                "a vote need not weigh what was held as the proposal opened, but none "
                "was found to differ from what was held at " +
                snapshot->name};
        reading.hints.push_back(
            hint(survey, "no snapshot is in the future",
                 survey.store.le(field_of(survey, *snapshot, own->id()), *clock)));
        reading.weakest = {claim_of(reading.claim->text, true), *reading.claim};
        for (Claim& search : reading.weakest) {
            search.confirms = [&survey, snapshot,
                               holding = entry_of(survey, *holdings, {survey.caller})](
                                  contract::Session&, const contract::Scenario&,
                                  const contract::Replay& replay, Counterexample&) {
                return differs_from_history(survey, holding, *snapshot, replay);
            };
        }
        return reading;
    }

    // One who held nothing as the proposal opened is likely to have held nothing at its snapshot.
    Reading reading{.claim = is_as_reported(survey, snapshot),
                    .is_guess = true,
                    .hints = {lies_in_past(survey, *snapshot, *clock)},
                    .bindings = {snapshot->as("snapshot")},
                    .reason =
                        "a vote is not weighed by looking up a past snapshot, but none was found "
                        "to differ from that"};
    Claim search = claim_of(reading.claim->text, true);
    search.confirms = [&survey, query, snapshot,
                       holding = entry_of(survey, *holdings, {survey.caller})](
                          contract::Session&, const contract::Scenario& scenario,
                          const contract::Replay& replay, Counterexample&) {
        return query != nullptr
                   ? differs_from_checkpoint(survey, *query, *snapshot, scenario, replay)
                   : differs_from_history(survey, holding, *snapshot, replay);
    };
    reading.weakest = {search};
    return reading;
}

Reading read(Survey& survey) {
    bool is_weighted = false;
    bool is_outside = false;
    for (const Run* run : survey.actions()) {
        Scene& scene = survey.session.scene(*run);
        for (const Vote& vote : votes_in(survey, *run)) {
            is_weighted |= vote.weight != term::one;
            for (const Event* call : events_of(*run, Event::Kind::call)) {
                const auto selector = selector_of(scene, *call);
                is_outside |= call->reach != Reach::known &&
                              (std::ranges::contains(past_queries, selector) ||
                               selector == get_votes || selector == selectors::balance_of);
            }
        }
    }
    if (!is_weighted) return not_found(survey, "it has no weighted votes");
    Reading reading = is_outside ? of_outside_token(survey) : of_own_holdings(survey);
    for (const Variable& tally : tallies_of(survey)) reading.bindings.push_back(tally.as("tally"));
    return reading;
}

}  // namespace

Property snapshot_voting() {
    return {"snapshot-voting",
            {"tally", "snapshot", "balances"},
            {"high",
             "Weigh each vote at the proposal's stored snapshot, and save a balance before it "
             "first changes after one."},
            read,
            watch_lookups};
}

}  // namespace assay::check::properties
