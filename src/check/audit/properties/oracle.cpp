// A call that pays, lends or mints on a feed's answer reverts unless that answer is positive, no
// older than the contract's maximum age, and within its stated bounds.
#include <algorithm>

#include "check/audit/counterpart.hpp"
#include "check/audit/effects.hpp"
#include "check/audit/property.hpp"
#include "check/audit/variables.hpp"

namespace assay::check::properties {
namespace {

using term::Op;

constexpr project::Selector latest_answer = 0x50d25bcd;

struct Quote {
    const Event* call = nullptr;
    Term answer;
    /// `latestAnswer` gives none.
    std::optional<Term> updated_at;
};

std::vector<Quote> quotes_in(Scene& scene) {
    std::vector<Quote> quotes;
    for (const Event* call : events_of(scene.run, Event::Kind::call)) {
        if (!call->succeeds || call->reach == Reach::known) continue;
        const auto selector = selector_of(scene, *call);
        if (selector == latest_answer)
            quotes.push_back({call, returned_word(scene, *call, 0), std::nullopt});
        if (selector == selectors::latest_round_data)
            quotes.push_back(
                {call, returned_word(scene, *call, 1), returned_word(scene, *call, 3)});
    }
    return quotes;
}

std::vector<Term> effects_of(Scene& scene) {
    std::vector<Term> effects;
    for (const Event* write : events_of(scene.run, Event::Kind::write))
        effects.push_back(write->value);
    for (const Payment& payment : payments_of(scene)) effects.push_back(payment.amount);
    return effects;
}

/// Of several answers, one that is only validated may have been set aside for another.
bool is_priced_with(Survey& survey, Scene& scene, Term answer) {
    std::vector<Term> terms = effects_of(scene);
    if (std::ranges::any_of(terms, [&](Term effect) { return survey.contains(effect, answer); }))
        return true;
    return std::ranges::any_of(term::subterms(scene.store, scene.run.path.conditions),
                               [&](Term part) {
                                   const Op op = scene.store.op(part);
                                   return (op == Op::Mul || op == Op::Div || op == Op::MulDiv) &&
                                          survey.contains(part, answer);
                               });
}

struct Limit {
    enum class Kind : uint8_t { age, least, greatest };

    Kind kind = Kind::age;
    Variable variable;
    /// What it is compared with, as a formula in `Survey::value` for the answer.
    std::optional<Term> scaled{};
};

std::optional<Limit::Kind> kind_by_name(const std::string& name) {
    const bool is_price = mentions(name, {"price", "answer", "rate", "bound"});
    if (mentions(name, {"age", "heartbeat", "stale*", "timeout", "fresh*", "maxdelay",
                        "oracledelay", "pricedelay", "validity", "ttl"}))
        return Limit::Kind::age;
    if (mentions(name, {"deviation", "change", "impact", "bps", "interest", "fee"}))
        return std::nullopt;
    if ((is_price && mentions(name, {"min*", "low*", "floor"})) || is_called(name, {"floor"}))
        return Limit::Kind::least;
    if ((is_price && mentions(name, {"max*", "high*", "upper", "ceil*", "cap"})) ||
        is_called(name, {"ceiling"}))
        return Limit::Kind::greatest;
    return std::nullopt;
}

class Oracle {
public:
    explicit Oracle(Survey& survey) : survey_(survey), store_(survey.store) {
        for (const auto& [role, kind] : {std::pair("max_age", Limit::Kind::age),
                                         {"min_price", Limit::Kind::least},
                                         {"max_price", Limit::Kind::greatest}}) {
            if (auto bound = bound_variable(survey, role, 0)) {
                limits_.push_back({kind, *std::move(bound)});
                continue;
            }
            for (const Variable& variable : variables_of(survey)) {
                if (variable.type.contains("int") && variable.keys.size() < 2 &&
                    kind_by_name(variable.last_name()) == kind)
                    limits_.push_back({kind, variable});
            }
        }
        for (const Run& run : survey.session.runs()) {
            for (const Quote& quote : quotes_in(survey.session.scene(run))) learn_from(run, quote);
        }
        // A constant that only bounds a setting, as MAX_HEARTBEAT does, is no limit on answers.
        const std::vector<Limit> all = limits_;
        std::erase_if(limits_, [&](const Limit& limit) {
            const auto is_setting = [&](const Limit& other) {
                return other.kind == limit.kind && other.variable.home != Variable::Home::constant;
            };
            return limit.variable.home == Variable::Home::constant &&
                   std::ranges::any_of(all, is_setting);
        });
    }

    [[nodiscard]] bool has_age() const {
        return std::ranges::contains(limits_, Limit::Kind::age, &Limit::kind);
    }

    [[nodiscard]] std::vector<NamedValue> bindings() const {
        constexpr std::array roles{"max_age", "min_price", "max_price"};
        std::vector<NamedValue> bindings;
        bindings.reserve(limits_.size());
        for (const Limit& limit : limits_)
            bindings.push_back(limit.variable.as(roles.at(std::to_underlying(limit.kind))));
        return bindings;
    }

    void judge(Scene& scene, Statement& statement, bool is_lenient) const {
        // What follows a turn of a loop is in another run.
        if (!lasts(scene.run) || (scene.run.succeeds() && effects_of(scene).empty())) return;
        const std::vector<Quote> quotes = quotes_in(scene);
        for (const Quote& quote : quotes) {
            if (quotes.size() > 1 && !is_priced_with(survey_, scene, quote.answer)) continue;
            const auto check = [&](Term holds, const std::string& fault) {
                statement.checks.push_back(
                    {.holds = holds,
                     .failure = scene.run.door.name() + " acts on an answer that is " + fault});
            };
            check(store_.slt(term::zero, quote.answer), "not positive");
            check(keeps(scene, quote, Limit::Kind::age, is_lenient), "too old");
            check(keeps(scene, quote, Limit::Kind::least, is_lenient), "below the least price");
            check(keeps(scene, quote, Limit::Kind::greatest, is_lenient),
                  "above the greatest price");
        }
    }

private:
    /// Limits that have no usual name, and the scale at which a bound is compared.
    void learn_from(const Run& run, const Quote& quote) {
        for (const Term part : term::subterms(store_, run.path.conditions)) {
            if (store_.op(part) != Op::Lt && store_.op(part) != Op::Slt) continue;
            const bool is_of_age = quote.updated_at && survey_.contains(part, *quote.updated_at) &&
                                   survey_.contains(part, run.entry.timestamp);
            if (is_of_age && !has_age()) learn_age(part, *quote.updated_at);
            for (Limit& limit : limits_) {
                for (const size_t side : {0, 1}) {
                    const Term other = store_.operand(part, 1 - side);
                    if (store_.operand(part, side) != limit.variable.value ||
                        store_.op(other) != Op::Mul)
                        continue;
                    if (!survey_.contains(other, quote.answer)) continue;
                    const Term scaled = survey_.with(other, {{quote.answer, survey_.value}});
                    if (survey_.session.is_about_state(
                            survey_.with(other, {{quote.answer, term::one}})))
                        limit.scaled = scaled;
                }
            }
        }
    }

    void learn_age(Term comparison, Term updated_at) {
        for (const Variable* variable : variables_in(survey_, survey_.rewound(comparison))) {
            if (variable->is_number() && variable->keys.size() < 2)
                limits_.push_back({Limit::Kind::age, *variable});
        }
        for (const Term part : term::subterms(store_, {&comparison, 1})) {
            for (const Term operand : store_.operands(part)) {
                if (has_age() || !operand.is_constant() || operand <= term::one ||
                    !survey_.contains(part, updated_at))
                    continue;
                if (store_.op(part) == Op::Slice || !store_.value(operand).fits_uint64()) continue;
                limits_.push_back({Limit::Kind::age,
                                   {.home = Variable::Home::constant,
                                    .name = to_decimal(store_.value(operand)) + " seconds",
                                    .type = "uint256",
                                    .value = operand}});
            }
        }
    }

    /// Where each feed has its own, they share a key or a word of their names.
    std::vector<std::pair<const Limit*, Term>> limits_for(Scene& scene, const Quote& quote,
                                                          Limit::Kind kind) const {
        const std::vector<const Variable*> feeds =
            variables_in(survey_, survey_.rewound(quote.call->target));
        std::vector<std::pair<const Limit*, Term>> all;
        std::vector<std::pair<const Limit*, Term>> own;
        for (const Limit& limit : limits_) {
            if (limit.kind != kind) continue;
            Term value = limit.variable.value;
            if (!limit.variable.keys.empty()) {
                const std::vector<Term> reads = survey_.reads_in(quote.call->target);
                const auto keys =
                    feeds.empty() || reads.empty()
                        ? std::nullopt
                        : keys_in(survey_, *feeds.front(), store_.operand(reads.back(), 0));
                value = entry_of(survey_, limit.variable,
                                 {keys && keys->size() == 1 ? keys->front() : quote.call->target});
            }
            value = scene.at(quote.call->before, value);
            if (limit.variable.place && !limit.variable.is_number())
                value = store_.sign_extend(
                    value, term::small((limit.variable.place->field.width / 8) - 1));
            all.emplace_back(&limit, value);
            const auto is_shared = [&](const std::string& word) {
                return !mentions(word, {"price", "feed", "oracle"}) && !feeds.empty() &&
                       mentions(feeds.front()->name, {word});
            };
            if (std::ranges::any_of(words_in(limit.variable.name), is_shared))
                own.push_back(all.back());
        }
        return own.empty() ? all : own;
    }

    Term keeps(Scene& scene, const Quote& quote, Limit::Kind kind, bool is_lenient) const {
        contract::Arithmetic& integers = scene.integers();
        Term all = term::one;
        Term any = term::zero;
        for (const auto& [limit, value] : limits_for(scene, quote, kind)) {
            Term holds = term::zero;
            if (kind != Limit::Kind::age) {
                const Term price =
                    limit->scaled ? survey_.with(*limit->scaled, {{survey_.value, quote.answer}})
                                  : quote.answer;
                const auto [low, high] =
                    kind == Limit::Kind::least ? std::pair(value, price) : std::pair(price, value);
                holds = limit->variable.is_number() ? store_.le(low, high) : store_.sle(low, high);
            } else if (quote.updated_at) {
                holds = integers.at_most(scene.run.entry.timestamp,
                                         integers.add(*quote.updated_at, value));
            }
            all = store_.both(all, holds);
            any = store_.either(any, holds);
        }
        return is_lenient ? store_.either(all, any) : all;
    }

    Survey& survey_;
    term::Store& store_;
    std::vector<Limit> limits_;
};

/// A variable in which one door leaves an answer, for another to act on without asking the feed.
const Variable* cache_of(Survey& survey) {
    for (const Variable& variable : variables_of(survey)) {
        const auto stores_answer = [&](const Change& change) {
            return !survey.contains(change.after, change.before) &&
                   std::ranges::any_of(quotes_in(survey.session.scene(*change.run)),
                                       [&](const Quote& quote) {
                                           return survey.contains(change.after, quote.answer);
                                       });
        };
        const auto acts_on_it = [&](const Run* run) {
            Scene& scene = survey.session.scene(*run);
            return quotes_in(scene).empty() &&
                   !keys_used(survey, variable, *run, Event::Kind::read).empty() &&
                   is_priced_with(survey, scene, variable.value);
        };
        if (variable.keys.empty() &&
            std::ranges::any_of(changes_of(survey, variable), stores_answer) &&
            std::ranges::any_of(survey.actions(), acts_on_it))
            return &variable;
    }
    return nullptr;
}

Reading read(Survey& survey) {
    const auto asks = [&](const Run* run) {
        return !quotes_in(survey.session.scene(*run)).empty();
    };
    if (std::ranges::none_of(survey.actions(), asks))
        return not_found(survey, "it acts on no price feed");
    const auto oracle = std::make_shared<const Oracle>(survey);
    const auto claim = [&](bool is_lenient) {
        const auto judge = [oracle, is_lenient](Scene& scene, Statement& statement) {
            oracle->judge(scene, statement, is_lenient);
        };
        return Claim{.text =
                         "A call that changes storage or pays after asking a feed reverts unless "
                         "the answer is positive, fresh and within its bounds",
                     .of_run = through_counterparts(survey, judge),
                     .concerns = [](const Door& door) { return is_call(door) && !door.is_view(); }};
    };
    Reading reading{.weakest = {claim(true)}, .bindings = oracle->bindings()};
    if (const Variable* cache = cache_of(survey)) {
        reading.reason =
            "an answer is kept in " + cache->name + ", and its age when it is used is not stated";
    } else if (!oracle->has_age()) {
        reading.reason = "no maximum age was found; bind `max_age`";
    } else {
        reading.claim = claim(false);
        reading.reason = "it is not clear which limit is for which feed";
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
