// A call that pays, lends or mints on a feed's answer reverts unless that answer is positive, no
// older than the contract's maximum age, and within its stated bounds.
#include <algorithm>

#include "check/audit/counterpart.hpp"
#include "check/audit/effects.hpp"
#include "check/audit/feeds.hpp"
#include "check/audit/property.hpp"

namespace assay::check::properties {
namespace {

using term::Op;

/// How many arguments of a call are looked at for an answer.
constexpr size_t most_arguments = 4;

std::vector<Term> effects_of(Scene& scene) {
    std::vector<Term> effects;
    for (const Event* write : events_of(scene.run, Event::Kind::write))
        effects.push_back(write->value);
    for (const Payment& payment : payments_of(scene)) effects.push_back(payment.amount);
    for (const Event& call : scene.run.events) {
        for (size_t i = 0; i < most_arguments && is_outward(call); ++i)
            effects.push_back(argument_of(scene, call, i));
    }
    return effects;
}

class Oracle {
public:
    explicit Oracle(Survey& survey) : limits(survey), survey_(survey), store_(survey.store) {
        find_cache();
        const auto keep = [this](std::string name, Term (*part)(const Quote&)) {
            return contract::Ghost{
                std::move(name), [this, part](Scene& scene, const Segment& segment, Term before) {
                    const std::optional<Quote> quote = cached_by(scene);
                    return quote && segment.to->position == scene.run.end.position ? part(*quote)
                                                                                   : before;
                }};
        };
        is_kept_ = keep("has answer", [](const Quote&) { return term::one; });
        answer_ = keep("answer", [](const Quote& quote) { return quote.answer; });
        updated_at_ = keep(
            "updated at", [](const Quote& quote) { return quote.updated_at.value_or(term::zero); });
    }
    Oracle(const Oracle&) = delete;
    Oracle& operator=(const Oracle&) = delete;

    const Limits limits;
    /// A variable in which one door leaves an answer, for another to act on without asking the
    /// feed.
    const Variable* cache = nullptr;
    /// Whether a single feed's answer is all that it ever holds.
    bool is_cache_plain = true;

    /// Of a symbolic run.
    void judge_fresh(Scene& scene, Statement& statement, bool is_lenient) const {
        // What follows a turn of a loop is in another run.
        if (!lasts(scene.run) || (scene.run.succeeds() && effects_of(scene).empty())) return;
        if (cached_by(scene) && only_caches(scene)) return;
        const std::vector<Quote> quotes = quotes_in(survey_, scene);
        for (const Quote& quote : quotes) {
            auto all = demands(scene, quote, is_lenient);
            // One that is only validated may have been set aside.
            if ((quotes.size() > 1 || is_lenient) && !is_priced_with(scene, quote.answer) &&
                (quotes.size() > 1 || is_found_wanting(scene, quote))) {
                if (quotes.size() == 1 || !is_trigger(scene.run, quote.answer)) continue;
                // The bounds are those of the feed that gives the price.
                all.resize(2);
            }
            for (const auto& [holds, fault] : all)
                statement.checks.push_back(
                    {.holds = holds,
                     .failure = scene.run.door.name() + " acts on an answer that is " + fault});
        }
    }

    void judge_cached(Scene& scene, Statement& statement, bool is_lenient) const {
        const Run& run = scene.run;
        if (cache == nullptr || !is_cache_plain || !lasts(run)) return;
        const Run* general = run.is_concrete ? counterpart_of(survey_, run) : &run;
        if (general == nullptr || !acts_on(*cache, *general)) return;
        auto all = demands(scene, kept_at(scene, run.entry), is_lenient);
        // The bounds may be at the scale of what is stored.
        if (is_lenient && is_scaled_) all.resize(2);
        for (const auto& [holds, fault] : all) {
            statement.checks.push_back(
                {.holds = store_.implies(scene.ghost(run.entry, is_kept_), holds),
                 .failure = run.door.name() + " acts on a stored answer that is " + fault});
        }
    }

    [[nodiscard]] std::vector<Claim> hints() const {
        std::vector<Claim> hints;
        const auto add = [&](std::function<Term(Scene&, const Quote&)> fact) {
            hints.push_back(
                hint("what is stored of an answer is true of it",
                     [this, fact = std::move(fact)](Scene& scene, const Snapshot& moment) {
                         return store_.implies(scene.ghost(moment, is_kept_),
                                               fact(scene, kept_at(scene, moment)));
                     }));
        };
        if (cache == nullptr) return hints;
        add([this](Scene&, const Quote& kept) { return kept.is_positive(store_); });
        for (const Limit::Kind kind : {Limit::Kind::least, Limit::Kind::greatest})
            add([this, kind](Scene& scene, const Quote& kept) {
                return limits.keeps(scene, kept, kind, false);
            });
        add([this](Scene& scene, const Quote& kept) {
            return store_.eq(scene.at(*kept.moment, cache->value), kept.answer);
        });
        for (const Variable* time : times_) {
            add([this, time](Scene& scene, const Quote& kept) {
                return store_.le(scene.at(*kept.moment, time->value), *kept.updated_at);
            });
        }
        return hints;
    }

private:
    std::vector<std::pair<Term, std::string>> demands(Scene& scene, const Quote& quote,
                                                      bool is_lenient) const {
        const auto keeps = [&](Limit::Kind kind) {
            return limits.keeps(scene, quote, kind, is_lenient);
        };
        return {{quote.is_positive(store_), "not positive"},
                {keeps(Limit::Kind::age), "too old"},
                {keeps(Limit::Kind::least), "below the least price"},
                {keeps(Limit::Kind::greatest), "above the greatest price"}};
    }

    /// Whether the run's own conditions show the answer to be bad.
    bool is_found_wanting(Scene& scene, const Quote& quote) const {
        Term all = term::one;
        for (const auto& [holds, fault] : demands(scene, quote, false))
            all = store_.both(all, holds);
        return !survey_.is_possible(scene.run, all);
    }

    /// Whether the door succeeds only with the answer on one side of a threshold, as of a peg.
    [[nodiscard]] bool is_trigger(const Run& run, Term answer) const {
        const auto has_threshold = [&](Term part) {
            const auto sides = store_.operands(part);
            return (store_.op(part) == Op::Lt || store_.op(part) == Op::Slt) &&
                   std::ranges::contains(sides, answer) &&
                   std::ranges::all_of(sides, [](Term side) { return side > term::small(2); });
        };
        return std::ranges::any_of(run.path.conditions, [&](Term condition) {
            const auto requires_it = [&](const Run* other) {
                return std::ranges::contains(other->path.conditions, condition);
            };
            return std::ranges::any_of(term::subterms(store_, {&condition, 1}), has_threshold) &&
                   std::ranges::all_of(survey_.actions(run.door), requires_it);
        });
    }

    bool is_priced_with(Scene& scene, Term answer) const {
        const auto has_it = [&](Term term) { return survey_.contains(term, answer); };
        if (std::ranges::any_of(effects_of(scene), has_it)) return true;
        const auto is_at_stake = [&](Term side) {
            return !side.is_constant() && !has_it(side) && !limits.is_in(side);
        };
        return std::ranges::any_of(
            term::subterms(store_, scene.run.path.conditions), [&](Term part) {
                const Op op = store_.op(part);
                if (op == Op::Mul || op == Op::Div || op == Op::MulDiv) return has_it(part);
                return (op == Op::Lt || op == Op::Slt) &&
                       std::ranges::contains(store_.operands(part), answer) &&
                       std::ranges::any_of(store_.operands(part), is_at_stake);
            });
    }

    [[nodiscard]] bool acts_on(const Variable& variable, const Run& run) const {
        Scene& scene = survey_.session.scene(run);
        const auto read = keys_used(survey_, variable, run, Event::Kind::read);
        return is_call(run.door) && !run.door.is_view() &&
               changes_in(survey_, variable, run).empty() && !read.empty() &&
               (quotes_in(survey_, scene).empty() ||
                !is_priced_with(scene, quotes_in(survey_, scene).front().answer)) &&
               is_priced_with(scene, entry_of(survey_, variable, read.front()));
    }

    /// Whether all that it does with the answer is to store it.
    bool only_caches(Scene& scene) const {
        const Term answer = quotes_in(survey_, scene).front().answer;
        const auto is_priced = [&](const Event* write) {
            return survey_.contains(write->value, answer) && !keys_in(survey_, *cache, write->slot);
        };
        return payments_of(scene).empty() && is_cache_plain &&
               std::ranges::none_of(events_of(scene.run, Event::Kind::write), is_priced);
    }

    void find_cache() {
        for (const Variable& variable : variables_of(survey_)) {
            const auto stores_answer = [&](const Change& change) {
                return !survey_.contains(change.after, change.before) &&
                       std::ranges::any_of(quotes_in(survey_, survey_.session.scene(*change.run)),
                                           [&](const Quote& quote) {
                                               return survey_.contains(change.after, quote.answer);
                                           });
            };
            const std::vector<Change> changes = changes_of(survey_, variable);
            const bool is_by_asset = variable.has_keys({"address"}) &&
                                     mentions(variable.name, {"price", "answer", "rate"}) &&
                                     std::ranges::none_of(changes, [](const Change& change) {
                                         return change.keys.front() == change.run->sender;
                                     });
            if ((!variable.keys.empty() && !is_by_asset) ||
                std::ranges::none_of(changes, stores_answer) ||
                std::ranges::none_of(survey_.actions(),
                                     [&](const Run* run) { return acts_on(variable, *run); }))
                continue;
            // A price that is fixed for good, as at an option's expiry, is not meant to be fresh.
            const auto is_first = [&](const Change& change) {
                return survey_.is_certain(*change.run, store_.is_zero(change.before));
            };
            if (std::ranges::all_of(changes, is_first) ||
                mentions(variable.name, {"settle*", "strike", "final*", "entry", "open*", "clos*"}))
                continue;
            is_cache_plain =
                cache == nullptr && std::ranges::all_of(changes, [&](const Change& change) {
                    return stores_answer(change) &&
                           quotes_in(survey_, survey_.session.scene(*change.run)).size() == 1;
                });
            cache = &variable;
            const Run& storing = *std::ranges::find_if(changes, stores_answer)->run;
            is_signed_ = quotes_in(survey_, survey_.session.scene(storing)).front().is_signed;
            is_cache_plain &= variable.keys.empty();
            const term::Op op = store_.op(changes.front().after);
            is_scaled_ = op == Op::Mul || op == Op::Div || op == Op::Sdiv;
            for (const Variable& time : variables_of(survey_)) {
                if (&time != cache && time.keys.empty() &&
                    !changes_in(survey_, time, *changes.front().run).empty())
                    times_.push_back(&time);
            }
        }
    }

    std::optional<Quote> cached_by(Scene& scene) const {
        if (cache == nullptr || keys_used(survey_, *cache, scene.run, Event::Kind::write).empty())
            return std::nullopt;
        const std::vector<Quote> quotes = quotes_in(survey_, scene);
        const Run* general =
            scene.run.is_concrete ? counterpart_of(survey_, scene.run) : &scene.run;
        if (quotes.empty() || (general != nullptr && changes_in(survey_, *cache, *general).empty()))
            return std::nullopt;
        return quotes.front();
    }

    Quote kept_at(Scene& scene, const Snapshot& moment) const {
        return {term::zero, &moment, scene.ghost(moment, answer_), scene.ghost(moment, updated_at_),
                is_signed_};
    }

    Survey& survey_;
    term::Store& store_;
    bool is_scaled_ = false;
    bool is_signed_ = true;
    /// What is stored along with the answer.
    std::vector<const Variable*> times_;
    contract::Ghost is_kept_;
    contract::Ghost answer_;
    contract::Ghost updated_at_;
};

Reading read(Survey& survey) {
    const auto asks = [&](const Run* run) {
        return !quotes_in(survey, survey.session.scene(*run)).empty();
    };
    if (std::ranges::none_of(survey.actions(), asks))
        return not_found(survey, "it acts on no price feed");
    const auto oracle = std::make_shared<const Oracle>(survey);
    const auto claim = [&](bool is_lenient) {
        const Judge fresh =
            through_counterparts(survey, [oracle, is_lenient](Scene& scene, Statement& statement) {
                oracle->judge_fresh(scene, statement, is_lenient);
            });
        const auto judge = [oracle, fresh, is_lenient](Scene& scene, Statement& statement) {
            fresh(scene, statement);
            oracle->judge_cached(scene, statement, is_lenient);
        };
        return Claim{.text =
                         "A call that changes storage or pays on a feed's answer reverts unless "
                         "the answer is positive, fresh and within its bounds",
                     .of_run = judge,
                     .concerns = [](const Door& door) { return is_call(door) && !door.is_view(); }};
    };
    Reading reading{.weakest = {claim(true)}, .bindings = oracle->limits.bindings()};
    if (!oracle->is_cache_plain) {
        reading.reason =
            "an answer is kept in " + oracle->cache->name + ", which may hold other prices too";
    } else if (!oracle->limits.has(Limit::Kind::age)) {
        reading.reason = "no maximum age was found; bind `max_age`";
    } else {
        reading.claim = claim(false);
        reading.hints = oracle->hints();
        reading.reason =
            "it is not clear which limit is for which feed, or whether a bad answer is acted on";
    }
    return reading;
}

}  // namespace

Property oracle() {
    return {"oracle",
            {"max_age", "min_price", "max_price"},
            {"high",
             "Revert unless the answer is above zero and within its bounds, and updatedAt is "
             "within the maximum age."},
            read};
}

}  // namespace assay::check::properties
