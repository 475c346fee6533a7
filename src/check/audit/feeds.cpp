#include "check/audit/feeds.hpp"

#include <algorithm>

#include "check/audit/effects.hpp"

namespace assay::check::properties {
namespace {

using term::Op;

std::optional<Limit::Kind> side_by_name(const std::string& name) {
    if (mentions(name, {"deviation", "change", "impact", "bps", "interest", "fee"}))
        return std::nullopt;
    if (mentions(name, {"min", "minimum", "lo", "low*", "floor", "bottom"}))
        return Limit::Kind::least;
    if (mentions(name, {"max*", "hi", "high*", "upper", "ceil*", "cap", "top"}))
        return Limit::Kind::greatest;
    return std::nullopt;
}

std::optional<Limit::Kind> kind_by_name(const Variable& variable) {
    const std::string name = variable.last_name();
    if (mentions(name, {"age", "heartbeat", "stale*", "timeout", "fresh*", "maxdelay",
                        "oracledelay", "pricedelay", "validity", "ttl"}))
        return Limit::Kind::age;
    const bool is_price = mentions(name, {"price", "answer", "rate", "bound", "peg", "band"}) ||
                          is_called(name, {"floor", "ceiling"});
    return is_price ? side_by_name(name) : std::nullopt;
}

bool is_for(const std::string& limit, const std::string& feed) {
    return std::ranges::any_of(words_in(limit), [&](const std::string& word) {
        return !mentions(word, {"price", "feed", "oracle", "s", "i"}) && mentions(feed, {word});
    });
}

}  // namespace

Limits::Limits(Survey& survey) : survey_(survey), store_(survey.store) {
    for (const auto& [role, kind] : {std::pair("max_age", Limit::Kind::age),
                                     {"min_price", Limit::Kind::least},
                                     {"max_price", Limit::Kind::greatest}}) {
        if (auto bound = bound_variable(survey, role, 0)) {
            compared_.insert(bound->name);
            limits_.push_back({kind, *std::move(bound)});
            continue;
        }
        for (const Variable& variable : variables_of(survey)) {
            if (variable.type.contains("int") && variable.keys.size() < 2 &&
                kind_by_name(variable) == kind)
                limits_.push_back({kind, variable});
        }
    }
    std::set<Term> seen;
    for (const Run& run : survey.session.runs()) {
        for (const Quote& quote : quotes_in(survey, survey.session.scene(run))) {
            for (const Variable* feed : variables_in(survey, survey.rewound(quote.feed)))
                feeds_.insert(feed->name);
            for (const Term part : term::subterms(store_, run.path.conditions)) {
                if (store_.op(part) != Op::Lt && store_.op(part) != Op::Slt) continue;
                if (quote.updated_at && survey.contains(part, *quote.updated_at) &&
                    survey.has_time(part)) {
                    if (seen.insert(part).second) learn_age(part, *quote.updated_at);
                } else if (survey.contains(part, quote.answer) && seen.insert(part).second) {
                    learn_bound(part, quote.answer);
                }
            }
        }
    }
    add_opposites();
    drop_unrelated();
}

bool Limits::uses(Term term, const Variable& variable) const {
    if (variable.home != Variable::Home::constant)
        return std::ranges::contains(variables_in(survey_, survey_.rewound(term)), variable.name,
                                     &Variable::name);
    // The optimiser may move a constant by one.
    const auto is_near = [&](Term one) {
        return one.is_constant() && store_.value(one) - store_.value(variable.value) + 1 <= Word{2};
    };
    return is_near(term) || std::ranges::any_of(term::subterms(store_, {&term, 1}), [&](Term part) {
               return store_.op(part) != Op::Slice &&
                      std::ranges::any_of(store_.operands(part), is_near);
           });
}

bool Limits::is_in(Term term) const {
    return std::ranges::any_of(limits_,
                               [&](const Limit& limit) { return uses(term, limit.variable); });
}

void Limits::learn_age(Term comparison, Term updated_at) {
    const bool is_named = has(Limit::Kind::age);
    for (const Variable& variable : variables_of(survey_)) {
        if (!variable.is_number() || variable.keys.size() > 1) continue;
        const bool is_grace =
            is_named && variable.keys.empty() && !mentions(variable.name, {"sequencer"}) &&
            mentions(variable.name, {"grace", "buffer", "slack", "leeway", "margin", "tolerance"});
        // The compiler adds two constants at once.
        const auto is_added_to = [&](const Limit& age) {
            return variable.value.is_constant() && age.variable.value.is_constant() &&
                   uses(comparison,
                        literal(store_, store_.add(variable.value, age.variable.value)));
        };
        const bool is_used = uses(comparison, variable);
        if (is_grace && !kind_by_name(variable) &&
            (is_used || std::ranges::any_of(limits_, is_added_to)))
            grace_ = &variable;
        if (!is_used) continue;
        compared_.insert(variable.name);
        if (!is_named) limits_.push_back({Limit::Kind::age, variable});
    }
    for (const Term part : term::subterms(store_, {&comparison, 1})) {
        for (const Term operand : store_.operands(part)) {
            if (!has(Limit::Kind::age) && operand.is_constant() && operand > term::one &&
                survey_.contains(part, updated_at) && store_.op(part) != Op::Slice &&
                store_.value(operand).fits_uint64())
                limits_.push_back({Limit::Kind::age, literal(store_, operand)});
        }
    }
}

/// Bounds that have no usual name, and the scale at which a bound is compared.
void Limits::learn_bound(Term comparison, Term answer) {
    const bool is_first = survey_.contains(store_.operand(comparison, 0), answer);
    const Term price = store_.operand(comparison, is_first ? 0 : 1);
    const Term bound = store_.operand(comparison, is_first ? 1 : 0);
    const bool is_of_state =
        survey_.session.is_about_state(survey_.with(price, {{answer, term::one}}));
    for (const Variable& variable : variables_of(survey_)) {
        if (!variable.type.contains("int") || variable.keys.size() > 1 || !uses(bound, variable))
            continue;
        const auto is_it = [&](const Limit& limit) { return limit.variable.name == variable.name; };
        const auto side = side_by_name(variable.last_name());
        if (side && price == answer && variable.keys.empty() &&
            std::ranges::none_of(limits_, is_it))
            limits_.push_back({*side, variable});
        const auto limit = std::ranges::find_if(limits_, is_it);
        if (limit == limits_.end()) continue;
        compared_.insert(variable.name);
        if (!is_of_state || (store_.op(price) != Op::Mul && store_.op(price) != Op::Div)) continue;
        for (Limit& any : limits_) {
            if (&any == &*limit ||
                (any.kind != Limit::Kind::age && !compared_.contains(any.variable.name)))
                any.scaled = survey_.with(price, {{answer, survey_.value}});
        }
    }
}

/// Such as MAX_USD beside MIN_USD, though nothing is compared with it.
void Limits::add_opposites() {
    const auto subject_of = [](const Variable& variable) {
        std::vector<std::string> words = words_in(variable.name);
        std::erase_if(words,
                      [](const std::string& word) { return side_by_name(word).has_value(); });
        return words;
    };
    for (const Variable& variable : variables_of(survey_)) {
        const auto side = side_by_name(variable.last_name());
        if (!side || !variable.type.contains("int") || !variable.keys.empty()) continue;
        std::set<Limit::Kind> known;
        for (const Limit& limit : limits_) {
            if (limit.kind != Limit::Kind::age &&
                subject_of(limit.variable) == subject_of(variable))
                known.insert(limit.kind);
        }
        if (!known.empty() && !known.contains(*side)) limits_.push_back({*side, variable});
    }
}

void Limits::drop_unrelated() {
    const std::vector<Limit> all = limits_;
    std::erase_if(limits_, [&](const Limit& limit) {
        const std::string& name = limit.variable.name;
        const auto names_feed = [&](const std::string& feed) { return is_for(name, feed); };
        if (compared_.contains(name) ||
            (feeds_.size() > 1 && std::ranges::any_of(feeds_, names_feed)))
            return false;
        // A constant may only bound a setting, as MAX_HEARTBEAT does, and a time-out may be
        // anything's.
        return std::ranges::any_of(all, [&](const Limit& other) {
            if (other.kind != limit.kind || other.variable.name == name) return false;
            return (limit.variable.home == Variable::Home::constant &&
                    other.variable.home != Variable::Home::constant) ||
                   (mentions(name, {"timeout", "validity", "ttl", "rate"}) &&
                    compared_.contains(other.variable.name));
        });
    });
}

std::vector<NamedValue> Limits::bindings() const {
    constexpr std::array roles{"max_age", "min_price", "max_price"};
    std::vector<NamedValue> bindings;
    bindings.reserve(limits_.size());
    for (const Limit& limit : limits_)
        bindings.push_back(limit.variable.as(roles.at(std::to_underlying(limit.kind))));
    if (grace_ != nullptr) bindings.push_back(grace_->as("grace"));
    return bindings;
}

/// Where each feed has its own, they share a key or a word of their names.
std::vector<std::pair<const Limit*, Term>> Limits::limits_for(Scene& scene, const Quote& quote,
                                                              Limit::Kind kind) const {
    const std::vector<const Variable*> feeds = variables_in(survey_, survey_.rewound(quote.feed));
    std::vector<std::pair<const Limit*, Term>> all;
    std::vector<std::pair<const Limit*, Term>> own;
    for (const Limit& limit : limits_) {
        if (limit.kind != kind) continue;
        const auto names_it = [&](const std::string& feed) {
            return is_for(limit.variable.name, feed);
        };
        const bool is_own = !feeds.empty() && names_it(feeds.front()->name);
        if (!is_own && !feeds.empty() && kind != Limit::Kind::age &&
            std::ranges::any_of(feeds_, names_it))
            continue;
        Term value = limit.variable.value;
        if (!limit.variable.keys.empty()) {
            const std::vector<Term> reads = survey_.reads_in(quote.feed);
            const auto keys =
                feeds.empty() || reads.empty()
                    ? std::nullopt
                    : keys_in(survey_, *feeds.front(), store_.operand(reads.back(), 0));
            value = entry_of(survey_, limit.variable,
                             {keys && keys->size() == 1 ? keys->front() : quote.feed});
        }
        value = scene.at(*quote.moment, value);
        if (limit.variable.place && !limit.variable.is_number())
            value =
                store_.sign_extend(value, term::small((limit.variable.place->field.width / 8) - 1));
        all.emplace_back(&limit, value);
        if (is_own) own.push_back(all.back());
    }
    return own.empty() ? all : own;
}

/// The answer, at the scale at which this run or another compares it with the bound.
Term Limits::price_for(Scene& scene, const Quote& quote, const Limit& limit, Term bound) const {
    for (const Term part : term::subterms(store_, scene.run.path.conditions)) {
        if (store_.op(part) != Op::Lt && store_.op(part) != Op::Slt) continue;
        for (const size_t side : {0, 1}) {
            const Term price = store_.operand(part, side);
            const Term other = store_.operand(part, 1 - side);
            const Op op = store_.op(price);
            if ((op == Op::Mul || op == Op::Div || op == Op::Sdiv || op == Op::MulDiv) &&
                survey_.contains(price, quote.answer) &&
                (other == bound || (other.is_constant() && uses(other, limit.variable))))
                return price;
        }
    }
    return limit.scaled ? survey_.with(scene.at(*quote.moment, *limit.scaled),
                                       {{survey_.value, quote.answer}})
                        : quote.answer;
}

Term Limits::keeps(Scene& scene, const Quote& quote, Limit::Kind kind, bool is_lenient) const {
    contract::Arithmetic& integers = scene.integers();
    Term all = term::one;
    Term any = term::zero;
    for (const auto& [limit, value] : limits_for(scene, quote, kind)) {
        Term holds = term::zero;
        if (kind != Limit::Kind::age) {
            const Term price = price_for(scene, quote, *limit, value);
            const auto [low, high] =
                kind == Limit::Kind::least ? std::pair(value, price) : std::pair(price, value);
            holds = limit->variable.is_number() ? store_.le(low, high) : store_.sle(low, high);
            // A ceiling of zero may be no ceiling.
            if (is_lenient) holds = store_.either(holds, store_.is_zero(value));
        } else if (quote.updated_at) {
            Wide expiry = integers.add(*quote.updated_at, value);
            if (grace_ != nullptr)
                expiry = integers.add(expiry, scene.at(*quote.moment, grace_->value));
            holds = integers.at_most(quote.moment->timestamp, expiry);
        }
        all = store_.both(all, holds);
        any = store_.either(any, holds);
    }
    return is_lenient ? store_.either(all, any) : all;
}

}  // namespace assay::check::properties
