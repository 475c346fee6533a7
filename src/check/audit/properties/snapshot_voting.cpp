// A vote weighs what its voter held at that proposal's snapshot, whatever moved since.
#include <algorithm>

#include "check/audit/ballots.hpp"
#include "check/audit/effects.hpp"
#include "check/audit/ledgers.hpp"
#include "check/audit/lookups.hpp"
#include "check/audit/own_holdings.hpp"

namespace assay::check::properties {
namespace {

constexpr project::Selector get_votes = 0x9ab24eb0;
constexpr const char* trusts_checkpoints =
    "what the token reports for a past time is what the voter had then";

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

void check_snapshot_stays(Survey& survey, Scene& scene, const Variable& snapshot,
                          std::span<const Variable* const> receipts, Statement& statement) {
    const Run& run = scene.run;
    term::Store& store = scene.store;
    for (const Change& change : changes_in(survey, snapshot, run)) {
        Term has_votes = term::zero;
        for (const Variable& tally : tallies_of(survey))
            has_votes = store.either(
                has_votes, tally.keys.size() > 1
                               ? term::one
                               : field_at(survey, scene, run.end, tally, proposal_of(change.keys)));
        // A weight that has been noted is as good as cast.
        for (const Variable* receipt : receipts) {
            const size_t voter = receipt->keys.front().type == "address" ? 0 : 1;
            const Term slot =
                survey.with(receipt->place->pattern,
                            {{receipt->keys[voter].placeholder,
                              survey.at(scene, run.end, survey.any_account())},
                             {receipt->keys[1 - voter].placeholder, proposal_of(change.keys)}});
            has_votes = store.either(has_votes,
                                     receipt->place->field.in(store, scene.storage(run.end, slot)));
        }
        statement.checks.push_back({.holds = store.implies(store.both(has_votes, change.before),
                                                           store.eq(change.before, change.after)),
                                    .failure = "the snapshot moves after votes have been cast"});
    }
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
        if (std::ranges::contains(movers, run.door))
            check_snapshot_stays(survey, scene, *snapshot, receipts, statement);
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
    return {.claim = is_as_reported(survey, snapshot),
            .bindings = {snapshot->as("snapshot")},
            .assumptions = {trusts_checkpoints}};
}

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

std::optional<Variable> holdings_of(Survey& survey, const project::Function* query) {
    std::optional<Variable> holdings =
        query != nullptr ? getter(survey, "getVotes(address)") : std::nullopt;
    if (!holdings && balances_of(survey).size() == 1) holdings = balances_of(survey).front();
    for (const Variable& ledger : ledgers_of(survey)) {
        if (!holdings && ledger.has_keys({"address"}) &&
            mentions(ledger.name, {"stake*", "power", "weight", "deposit*", "locked"}))
            holdings = ledger;
    }
    return holdings;
}

Claim weighs_holdings(const std::shared_ptr<const OwnHoldings>& own, std::string text,
                      bool only_from_nothing) {
    const auto judge = [own, only_from_nothing](Scene& scene, Statement& statement) {
        own->judge(scene, statement, only_from_nothing);
    };
    return Claim{.text = std::move(text), .of_run = judge, .concerns = [](const Door& door) {
                     return is_call(door) && !door.is_view();
                 }};
}

Reading as_opened(const std::shared_ptr<const OwnHoldings>& own, const Variable& holdings) {
    return {
        .claim = weighs_holdings(
            own, "A vote adds its voter's " + holdings.name + " as the proposal was opened", false),
        .hints = own->hints(),
        .bindings = {holdings.as("balances")}};
}

/// Votes read a snapshot, but nothing keeps what was held at it.
Reading without_checkpoints(Survey& survey, const std::shared_ptr<const OwnHoldings>& own,
                            const Variable& holdings, const Variable* snapshot, Term clock) {
    Reading reading = as_opened(own, holdings);
    reading.bindings.push_back(snapshot->as("snapshot"));
    reading.reason =
        "a vote need not weigh what was held as the proposal opened, but none was found to differ "
        "from what was held at " +
        snapshot->name;
    reading.hints.push_back(hint(survey, "no snapshot is in the future",
                                 survey.store.le(field_of(survey, *snapshot, own->id()), clock)));
    reading.weakest = {weighs_holdings(own, reading.claim->text, true), *reading.claim};
    for (Claim& search : reading.weakest) {
        search.confirms = [&survey, snapshot,
                           holding = entry_of(survey, holdings, {survey.caller})](
                              contract::Session&, const contract::Scenario&,
                              const contract::Replay& replay, Counterexample&) {
            return differs_from_history(survey, holding, *snapshot, replay);
        };
    }
    return reading;
}

Reading with_checkpoints(Survey& survey, const std::shared_ptr<const OwnHoldings>& own,
                         const Variable& holdings, const Variable* snapshot, Term clock) {
    // One who held nothing as the proposal opened is likely to have held nothing at its snapshot.
    Reading reading{.claim = is_as_reported(survey, snapshot),
                    .is_guess = true,
                    .hints = {lies_in_past(survey, *snapshot, clock)},
                    .bindings = {snapshot->as("snapshot")},
                    .assumptions = {trusts_checkpoints},
                    .reason =
                        "a vote is not weighed by looking up a past snapshot, but none was found "
                        "to differ from that"};
    Claim search = weighs_holdings(own, reading.claim->text, true);
    search.confirms = [&survey, query = past_query_of(survey.contract), snapshot,
                       holding = entry_of(survey, holdings, {survey.caller})](
                          contract::Session&, const contract::Scenario& scenario,
                          const contract::Replay& replay, Counterexample&) {
        return query != nullptr
                   ? differs_from_checkpoint(survey, *query, *snapshot, scenario, replay)
                   : differs_from_history(survey, holding, *snapshot, replay);
    };
    reading.weakest = {search};
    return reading;
}

/// Where what a voter holds is kept only as a history.
Reading of_checkpoints_alone(Survey& survey, const project::Function* query) {
    const Variable* snapshot = snapshot_of(survey);
    const std::optional<Term> clock =
        snapshot != nullptr ? clock_of(survey, *snapshot) : std::nullopt;
    Reading reading = coverage_only("it is not clear what a voter holds; bind `balances`");
    if (!clock || (query == nullptr && lookup_sites(survey.project, survey.contract).empty()))
        return reading;
    reading.claim = is_as_reported(survey, snapshot);
    reading.is_guess = true;
    reading.hints = {lies_in_past(survey, *snapshot, *clock)};
    reading.bindings = {snapshot->as("snapshot")};
    reading.assumptions = {trusts_checkpoints};
    if (query == nullptr) return reading;
    reading.weakest = {*reading.claim};
    reading.weakest.front().confirms = [&survey, query, snapshot](
                                           contract::Session&, const contract::Scenario& scenario,
                                           const contract::Replay& replay, Counterexample&) {
        return differs_from_checkpoint(survey, *query, *snapshot, scenario, replay);
    };
    return reading;
}

Reading of_own_holdings(Survey& survey) {
    const project::Function* query = past_query_of(survey.contract);
    const std::optional<Variable> holdings = holdings_of(survey, query);
    if (!holdings || holdings->keys.size() != 1) return of_checkpoints_alone(survey, query);
    const auto own = std::make_shared<const OwnHoldings>(survey, *holdings);
    if (!own->has_openings()) return coverage_only("no function was found to open a proposal");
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
        return as_opened(own, *holdings);
    }
    if (const auto door = has_checkpoints ? skips_checkpoint(survey, *holdings) : std::nullopt) {
        Reading reading = without_checkpoints(survey, own, *holdings, snapshot, *clock);
        reading.claim.reset();
        reading.reason = door->name() + " changes " + holdings->name +
                         " for an account and writes no checkpoint for it";
        return reading;
    }
    return has_checkpoints ? with_checkpoints(survey, own, *holdings, snapshot, *clock)
                           : without_checkpoints(survey, own, *holdings, snapshot, *clock);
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
