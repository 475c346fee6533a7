// The amount credited, minted or passed to `transfer` is at least the caller's minimum.
#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "check/audit/effects.hpp"
#include "check/audit/ledgers.hpp"

namespace assay::check::properties {
namespace {

/// One way in which a door gives something to its caller, or to whom the caller names.
struct Outlet {
    enum class Kind : uint8_t { ether, token, ledger };

    Kind kind = Kind::ether;
    std::string name;
    // Formulas. The first is the payee, or for a ledger the slot.
    Term where;
    std::optional<Term> token{};
    Field field{};
    /// Of a ledger: the other slots of it that the door debits, which may be the same slot.
    std::vector<Term> debited{};

    // What it gives on each symbolic run
    std::vector<std::pair<const Run*, Term>> amounts{};
};

struct Minimum {
    Door door;
    Argument argument;
    std::vector<Outlet> outlets;
};

bool is_named_minimum(const std::string& name) {
    return mentions(name, {"min", "minimum", "atleast", "least", "floor"}) &&
           !mentions(name, {"new", "delay", "duration", "period", "time*", "block", "gas", "age",
                            "bps", "tick", "in"});
}

/// What the run needs to be at least the argument.
std::vector<Term> compared_with(Survey& survey, const Run& run, Term argument) {
    term::Store& store = survey.store;
    std::vector<Term> compared;
    for (const Term condition : run.path.conditions) {
        if (store.op(condition) != term::Op::Eq || store.operand(condition, 1) != term::zero)
            continue;
        const Term less = store.operand(condition, 0);
        if (store.op(less) != term::Op::Lt || !survey.contains(store.operand(less, 1), argument))
            continue;
        if (!survey.contains(store.operand(less, 0), argument))
            compared.push_back(store.operand(less, 0));
    }
    return compared;
}

/// Whether the argument gets into storage or a payment, as a setting or an amount does. A door that
/// trades at once may hash it too, to name the order that it fills.
bool is_used_as_value(Survey& survey, const Door& door, const Argument& argument, bool trades) {
    return std::ranges::any_of(survey.actions(door), [&](const Run* run) {
        Scene& scene = survey.session.scene(*run);
        const Term word = argument.in(scene).word;
        const auto stores = [&](const Event* write) {
            if (!trades)
                return survey.contains(write->value, word) || survey.contains(write->slot, word);
            const auto entry = survey.theory.hashes.derive(write->slot);
            return contains_unhashed(survey, write->value, word) ||
                   (entry && std::ranges::contains(entry->input.words, word));
        };
        const auto pays = [&](const Payment& payment) {
            return survey.contains(payment.amount, word);
        };
        return std::ranges::any_of(events_of(*run, Event::Kind::write), stores) ||
               std::ranges::any_of(payments_of(scene), pays);
    });
}

/// Whether the door checks the argument, or sends tokens out.
bool trades_at_once(Survey& survey, const Door& door, const Argument& argument) {
    return std::ranges::any_of(survey.actions(door), [&](const Run* run) {
        Scene& scene = survey.session.scene(*run);
        return !compared_with(survey, *run, argument.in(scene).word).empty() ||
               std::ranges::any_of(payments_of(scene), [&](const Payment& payment) {
                   return payment.token && payment.from == scene.self();
               });
    });
}

bool is_recipient(Survey& survey, const Door& door, Term account) {
    if (account == survey.caller) return true;
    const std::vector<Argument> arguments = arguments_of(door.function);
    for (size_t i = 0; i < arguments.size(); ++i) {
        if (!arguments[i].is_address() || !survey.reads_in(account).empty() ||
            !survey.contains(account, survey.argument(i)))
            continue;
        return !mentions(arguments[i].name,
                         {"refer*", "fee", "treasury", "affiliate", "partner", "token", "asset",
                          "relayer", "pool", "pair", "maker", "seller", "refund*"});
    }
    return false;
}

void add_outlet(std::vector<Outlet>& outlets, Outlet outlet, const Run& run, Term amount) {
    auto known = std::ranges::find_if(outlets, [&](const Outlet& other) {
        return other.kind == outlet.kind && other.where == outlet.where &&
               other.token == outlet.token && other.name == outlet.name;
    });
    if (known == outlets.end()) known = outlets.insert(known, std::move(outlet));
    known->amounts.emplace_back(&run, amount);
}

void add_credits(Survey& survey, const Door& door, const Variable& ledger,
                 std::vector<Outlet>& outlets) {
    const size_t first = outlets.size();
    std::vector<Term> debited;
    for (const Change& change : changes_of(survey, ledger)) {
        const Run& run = *change.run;
        const auto slot =
            run.door == door ? survey.formula_of(run, change.write->slot) : std::nullopt;
        if (!slot) continue;
        if (can_fall(survey, change)) {
            debited.push_back(*slot);
            continue;
        }
        const auto is_theirs = [&](Term key) {
            return is_recipient(survey, door, *survey.formula_of(run, key));
        };
        if (change.write->depth > 0 || std::ranges::none_of(change.keys, is_theirs)) continue;
        add_outlet(outlets,
                   {Outlet::Kind::ledger, ledger.name, *slot, std::nullopt, ledger.place->field},
                   run, survey.store.sub(change.after, change.before));
    }
    for (Outlet& outlet : std::span(outlets).subspan(first)) {
        outlet.debited = debited;
        std::erase(outlet.debited, outlet.where);
    }
}

std::vector<Outlet> outlets_of(Survey& survey, const Door& door) {
    std::vector<Outlet> outlets;
    for (const Variable& ledger : ledgers_of(survey)) {
        if (!mentions(ledger.last_name(), {"nonce", "count", "volume", "spent", "paid", "total"}))
            add_credits(survey, door, ledger, outlets);
    }
    for (const Run* run : survey.actions(door)) {
        for (const Payment& payment : payments_of(survey.session.scene(*run))) {
            const auto payee = survey.formula_of(*run, payment.to);
            // A token may be the contract itself, for all that one run shows.
            if (!payee || payment.event->reach == Reach::known ||
                !is_recipient(survey, door, *payee))
                continue;
            Outlet outlet{.name = "ether", .where = *payee};
            if (payment.token) {
                outlet.kind = Outlet::Kind::token;
                outlet.token = survey.formula_of(*run, *payment.token);
                const auto named = outlet.token ? variables_in(survey, *outlet.token)
                                                : std::vector<const Variable*>{};
                outlet.name = named.size() == 1 ? named.front()->name : "a token";
            }
            add_outlet(outlets, std::move(outlet), *run, payment.amount);
        }
    }
    return outlets;
}

/// Whether the outlet is a ledger that only takes note of a trade: of what was paid in, of a debt
/// or a bonus, or of a number that nothing else uses.
bool is_note(Survey& survey, const Door& door, const Outlet& outlet) {
    if (outlet.kind != Outlet::Kind::ledger ||
        std::ranges::contains(balances_of(survey), outlet.name, &Variable::name))
        return false;
    const Variable& ledger = *std::ranges::find(ledgers_of(survey), outlet.name, &Variable::name);
    const auto is_input = [&](const auto& credit) {
        return survey.store.op(credit.second) == term::Op::Variable;
    };
    const auto draws_on_it = [&](const Run* run) {
        const std::vector<Change> changes = changes_in(survey, ledger, *run);
        if (changes.empty())
            return run->door != door && !keys_used(survey, ledger, *run, Event::Kind::read).empty();
        return std::ranges::any_of(changes,
                                   [&](const Change& one) { return can_fall(survey, one); });
    };
    return mentions(outlet.name, {"debt", "borrow*", "loan", "point", "loyalty", "bonus"}) ||
           std::ranges::all_of(outlet.amounts, is_input) ||
           std::ranges::none_of(survey.actions(), draws_on_it);
}

/// The caller's minimum is about the assets that it gets, unless it is named after such a note.
void drop_notes(Survey& survey, Minimum& minimum) {
    const auto is_named = [&](const std::string& word) {
        return mentions(minimum.argument.name, {word}) &&
               !mentions(word, {"amount", "token", "out"});
    };
    std::vector<Outlet> rest = minimum.outlets;
    std::erase_if(rest, [&](const Outlet& outlet) {
        return std::ranges::none_of(words_in(outlet.name), is_named) &&
               is_note(survey, minimum.door, outlet);
    });
    // Ether that goes back to a buyer is its change.
    const auto is_asset = [&](const Outlet& outlet) {
        return outlet.kind != Outlet::Kind::ether ||
               minimum.door.function->mutability != project::Mutability::payable;
    };
    if (std::ranges::any_of(rest, is_asset)) minimum.outlets = std::move(rest);
}

/// How surely the minimum is about this outlet. The check may be what is broken, so an amount that
/// is only related to what it compares counts too.
unsigned affinity(Survey& survey, const Argument& argument, const Outlet& outlet, const Run& run,
                  Term amount) {
    unsigned score = 0;
    for (const Term compared :
         compared_with(survey, run, argument.in(survey.session.scene(run)).word)) {
        if (compared == amount) score = std::max(score, 2U);
        if (!compared.is_constant() &&
            (survey.contains(amount, compared) || survey.contains(compared, amount)))
            score = std::max(score, 1U);
    }
    // The names decide where they pair up, as `amount0Min` does with `token0`.
    const auto tag_of = [](const std::string& name) {
        const size_t digit = name.find_first_of("0123456789");
        if (digit != std::string::npos) return std::vector{name.substr(digit, 1)};
        std::vector<std::string> words = words_in(name);
        std::erase_if(words, [](const std::string& word) {
            return mentions(word, {"min", "minimum", "amount", "token", "out", "of"});
        });
        if (mentions(name, {"eth", "ether", "native"})) words = {"ether"};
        return words;
    };
    if (outlet.name != "a token" && !tag_of(argument.name).empty() &&
        tag_of(argument.name) == tag_of(outlet.name))
        score += 4;
    return score;
}

/// Keeps, of the outlets of each run, the one that the minimum is about. Says whether that is
/// clear.
bool choose_outlets(Survey& survey, Minimum& minimum) {
    std::set<size_t> chosen;
    bool is_clear = true;
    for (const Run* run : survey.actions(minimum.door)) {
        std::map<size_t, unsigned> scores;
        for (size_t i = 0; i < minimum.outlets.size(); ++i) {
            for (const auto& [giver, amount] : minimum.outlets[i].amounts) {
                if (giver == run)
                    scores[i] = std::max(scores[i], affinity(survey, minimum.argument,
                                                             minimum.outlets[i], *run, amount));
            }
        }
        if (scores.empty()) continue;
        const unsigned best = std::ranges::max(scores | std::views::values);
        std::erase_if(scores, [&](const auto& score) { return score.second < best; });
        is_clear &= scores.size() == 1;
        chosen.insert_range(scores | std::views::keys);
    }
    // One that is alone on a path, since the other gave nothing there, is no better for that.
    const auto shares_run = [&](size_t a, size_t b) {
        return a != b && std::ranges::any_of(minimum.outlets[a].amounts, [&](const auto& amount) {
                   return std::ranges::contains(minimum.outlets[b].amounts | std::views::keys,
                                                amount.first);
               });
    };
    const auto best_of = [&](size_t i) {
        unsigned best = 0;
        for (const auto& [run, amount] : minimum.outlets[i].amounts)
            best = std::max(best,
                            affinity(survey, minimum.argument, minimum.outlets[i], *run, amount));
        return best;
    };
    std::vector<Outlet> kept;
    for (const size_t i : chosen) {
        const auto beats_it = [&](size_t other) {
            return shares_run(i, other) && best_of(other) > best_of(i);
        };
        if (std::ranges::none_of(chosen, beats_it)) kept.push_back(minimum.outlets[i]);
    }
    minimum.outlets = std::move(kept);
    return is_clear;
}

Term credits_at_least(Survey& survey, Scene& scene, const Outlet& outlet, Term minimum) {
    term::Store& store = scene.store;
    contract::Arithmetic& integers = scene.integers();
    const auto slot_of = [&](Term formula) { return survey.at(scene, scene.run.entry, formula); };
    const Term slot = slot_of(outlet.where);
    for (const Event* gap : events_of(scene.run, Event::Kind::gap)) {
        if (scene.storage(gap->before, slot) != scene.storage(gap->after, slot)) return term::zero;
    }
    Wide net;
    Term has_one = term::zero;
    for (const Event* write : events_of(scene.run, Event::Kind::write)) {
        if (write->is_transient) continue;
        const Term is_it =
            scene.path().recall(scene.theory.hashes.same_slot(scene.path(), write->slot, slot));
        if (is_it == term::zero) continue;
        const Wide step = integers.subtract(outlet.field.in(store, write->value),
                                            outlet.field.in(store, write->old));
        net = integers.add(net, integers.select(is_it, step, {}));
        if (write->slot == slot) has_one = store.either(has_one, integers.at_most(minimum, step));
    }
    // What the caller pays with may be in the same slot, and then the credit alone counts.
    Term is_shared = term::zero;
    for (const Term other : outlet.debited) {
        is_shared = store.either(is_shared,
                                 scene.theory.hashes.same_slot(scene.path(), slot_of(other), slot));
    }
    return store.either(integers.at_most(minimum, net), store.both(is_shared, has_one));
}

Term gives_at_least(Survey& survey, Scene& scene, const Outlet& outlet, Term minimum) {
    if (outlet.kind == Outlet::Kind::ledger)
        return credits_at_least(survey, scene, outlet, minimum);
    term::Store& store = scene.store;
    contract::Arithmetic& integers = scene.integers();
    Wide paid;
    for (const Payment& payment : payments_of(scene)) {
        if (payment.token.has_value() != (outlet.kind == Outlet::Kind::token)) continue;
        const auto is = [&](Term actual, Term formula) {
            return store.either(store.eq(actual, survey.at(scene, scene.run.entry, formula)),
                                store.eq(actual, survey.at(scene, payment.event->before, formula)));
        };
        Term counts = is(payment.to, outlet.where);
        if (outlet.token) counts = store.both(counts, is(*payment.token, *outlet.token));
        paid = integers.add(paid, integers.select(counts, payment.amount, {}));
    }
    return integers.at_most(minimum, paid);
}

bool is_minimum(Survey& survey, const Door& door, const Argument& argument) {
    if (!argument.is_number()) return false;
    if (const project::Binding* bound = survey.binding("minimum"))
        return argument.name == bound->name;
    const auto bounds_something = [&](const Run* run) {
        const auto is_computed = [&](Term compared) {
            const term::Op op = survey.store.op(compared);
            return op == term::Op::Div || op == term::Op::MulDiv || op == term::Op::Sub ||
                   op == term::Op::Mul;
        };
        return std::ranges::any_of(
            compared_with(survey, *run, argument.in(survey.session.scene(*run)).word), is_computed);
    };
    const bool is_named = is_named_minimum(argument.name);
    if (!is_named && (mentions(argument.name, {"max*", "time*", "after", "start"}) ||
                      std::ranges::none_of(survey.actions(door), bounds_something)))
        return false;
    const bool trades = is_named && trades_at_once(survey, door, argument);
    if (mentions(name_of(door), {"set", "create", "place", "list", "update"}))
        return !is_used_as_value(survey, door, argument, false);
    return (trades && mentions(argument.name, {"out", "output", "return*", "receive*", "share"})) ||
           !is_used_as_value(survey, door, argument, trades);
}

/// Whether the door ignores it, and another takes a minimum of that name.
bool is_ignored_minimum(Survey& survey, const Door& door, const Argument& argument) {
    const auto checks_it = [&](const Run* run) {
        return std::ranges::contains(term::subterms(survey.store, run->path.conditions),
                                     argument.in(survey.session.scene(*run)).word);
    };
    const auto has_namesake = [&](const Door& other) {
        return std::ranges::any_of(arguments_of(other.function), [&](const Argument& its) {
            return its.name == argument.name && is_minimum(survey, other, its);
        });
    };
    return argument.is_number() && !argument.name.empty() &&
           std::ranges::none_of(survey.actions(door), checks_it) &&
           !is_used_as_value(survey, door, argument, false) &&
           std::ranges::any_of(survey.doors(), has_namesake);
}

/// Of two minimums that are compared with one amount, one is meant for another.
bool bound_the_same(const Minimum& a, const Minimum& b) {
    return a.door == b.door &&
           std::ranges::equal(a.outlets, b.outlets, {}, &Outlet::amounts, &Outlet::amounts);
}

Reading read(Survey& survey) {
    Reading reading;
    std::vector<Minimum> minimums;
    for (const Door& door : survey.doors()) {
        for (const Argument& argument : arguments_of(door.function)) {
            if (!is_minimum(survey, door, argument) && !is_ignored_minimum(survey, door, argument))
                continue;
            const std::string place = argument.path + " of " + name_of(door);
            Minimum minimum{door, argument, outlets_of(survey, door)};
            if (minimum.outlets.empty() || argument.is_in_array() ||
                mentions(argument.name, {"price", "rate", "ratio"})) {
                reading.reason =
                    place + " bounds no one amount that is credited or sent to the caller";
                continue;
            }
            drop_notes(survey, minimum);
            const bool has_several = minimum.outlets.size() > 1;
            const auto is_rival = [&](const Minimum& other) {
                return has_several && bound_the_same(minimum, other);
            };
            if (!choose_outlets(survey, minimum) || std::ranges::any_of(minimums, is_rival))
                reading.reason = "it is not clear which amount " + place + " bounds";
            std::set<std::string> names;
            for (const Outlet& outlet : minimum.outlets) names.insert(outlet.name);
            reading.bindings.push_back({"minimum", argument.type->canonical(),
                                        place + ", for " + in_prose({names.begin(), names.end()})});
            minimums.push_back(std::move(minimum));
        }
    }
    if (minimums.empty()) {
        if (!reading.reason.empty()) return coverage_only(reading.reason);
        if (const project::Binding* bound = survey.binding("minimum")) {
            throw InputError(bound->place + ": no function of " + survey.contract.name +
                             " takes a number named `" + bound->name + "`");
        }
        return not_found(survey, "no function takes a minimum");
    }
    const auto judge = [&survey, minimums](Scene& scene, Statement& statement) {
        for (const auto& [door, argument, outlets] : minimums) {
            if (door != scene.run.door || !scene.run.succeeds()) continue;
            const Term least = argument.in(scene).word;
            Term is_met = term::zero;
            for (const Outlet& outlet : outlets)
                is_met = scene.store.either(is_met, gives_at_least(survey, scene, outlet, least));
            statement.checks.push_back(
                {.holds = is_met,
                 .failure = name_of(door) + " gives less than `" + argument.path + "`"});
        }
    };
    // A door with no successful run is not among the minimums, but may have been cut short.
    const auto has_minimum = [minimums](const Door& door) {
        const auto is_named = [](const Argument& argument) {
            return argument.is_number() && is_named_minimum(argument.name);
        };
        return std::ranges::contains(minimums, door, &Minimum::door) ||
               (!door.is_view() && std::ranges::any_of(arguments_of(door.function), is_named));
    };
    const Claim claim{
        .text = "What a call credits or sends to its recipient is at least the caller's minimum",
        .of_run = judge,
        .concerns = has_minimum};
    if (reading.reason.empty()) {
        reading.claim = claim;
    } else {
        reading.weakest = {claim};
    }
    reading.hints = sum_hints(survey);
    return reading;
}

}  // namespace

Property slippage() {
    return {"slippage",
            {"minimum"},
            {"high",
             "Compare the minimum with the amount that is really credited or sent, after every fee "
             "and cap."},
            read};
}

}  // namespace assay::check::properties
