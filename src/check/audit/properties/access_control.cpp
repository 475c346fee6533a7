// Only its holder, administrator or nominee changes who holds a privilege, and only a holder
// upgrades, mints without payment or sweeps assets owed to others.
#include <algorithm>

#include "check/audit/administration.hpp"
#include "check/audit/delegation.hpp"
#include "check/audit/effects.hpp"
#include "check/audit/initialisers.hpp"
#include "check/audit/ledgers.hpp"
#include "check/audit/quotas.hpp"

namespace assay::check::properties {
namespace {

/// A slot under some account, such as its deposit, its grant or its allowance, that a door uses.
struct Record {
    // Formulas
    Term slot;
    std::vector<Term> keys;
    bool is_written = false;
    bool is_tokens = false;
};

struct Purpose {
    Door door;
    /// It asks for a privilege on some path.
    bool is_guarded = false;
    /// Some path on which it succeeds depends on the ether that it is sent.
    bool has_price = false;
    /// It looks at what the contract holds after it has paid, or has paid out nothing.
    bool counts_holdings = false;
    std::vector<Record> records{};
    /// Formulas for the payees that its caller does not choose.
    std::vector<Term> payees{};
};

/// The inputs of the hashes that make a slot.
std::vector<Term> keys_of(Survey& survey, Term slot) {
    std::vector<Term> keys;
    for (std::vector<Term> open{slot}; !open.empty();) {
        const Term part = open.back();
        open.pop_back();
        if (part.is_constant()) continue;
        if (const auto derived = survey.theory.hashes.derive(part)) {
            open.append_range(derived->input.words);
        } else {
            keys.push_back(survey.contains(part, survey.caller) && survey.reads_in(part).empty()
                               ? survey.caller
                               : part);
        }
    }
    return keys;
}

void add_records(Survey& survey, const Run& run, Purpose& purpose) {
    std::vector<Variable> tokens = balances_of(survey);
    if (auto allowances = allowances_of(survey)) tokens.push_back(*std::move(allowances));
    for (const Event& event : run.events) {
        const bool is_write = event.kind == Event::Kind::write;
        if ((!is_write && event.kind != Event::Kind::read) || event.slot.is_constant()) continue;
        const std::optional<Term> slot = survey.formula_of(run, event.slot);
        if (!slot || event.is_transient) continue;
        auto record = std::ranges::find(purpose.records, *slot, &Record::slot);
        if (record == purpose.records.end()) {
            const auto holds = [&](const Variable& token) {
                return keys_in(survey, token, *slot).has_value();
            };
            purpose.records.push_back(
                {*slot, keys_of(survey, *slot), false, std::ranges::any_of(tokens, holds)});
            record = purpose.records.end() - 1;
        }
        record->is_written |= is_write;
    }
}

bool counts_holdings(Scene& scene, const std::vector<Payment>& payments) {
    const std::span<const Event> events = scene.run.events;
    const size_t first =
        payments.empty() ? 0 : static_cast<size_t>(payments.back().event - events.data());
    return std::ranges::any_of(events.subspan(first), [&](const Event& event) {
        if (event.kind == Event::Kind::balance_read) return !payments.empty();
        return event.kind == Event::Kind::call &&
               selector_of(scene, event) == selectors::balance_of;
    });
}

bool reads_own_entry(Survey& survey, const Run& run, const Variable& quota) {
    return std::ranges::contains(keys_used(survey, quota, run, Event::Kind::read),
                                 std::vector{run.sender});
}

Purpose purpose_of(Survey& survey, const Door& door, std::span<const Variable> quotas) {
    const auto has_quota = [&](const Run* run) {
        return std::ranges::any_of(
            quotas, [&](const Variable& quota) { return reads_own_entry(survey, *run, quota); });
    };
    // To mint for any account at no price is for holders, even where the check has been lost.
    const bool issues = mentions(name_of(door), {"mint", "issue"}) &&
                        door.function->mutability != project::Mutability::payable &&
                        std::ranges::any_of(arguments_of(door.function), &Argument::is_address) &&
                        std::ranges::none_of(survey.actions(door), has_quota);
    Purpose purpose{.door = door, .is_guarded = issues || is_guarded(survey, door)};
    for (const Run* run : survey.actions(door)) {
        Scene& scene = survey.session.scene(*run);
        const auto is_price = [&](Term condition) {
            const std::optional<Term> formula = survey.formula_of(*run, condition);
            return formula && survey.contains(*formula, survey.value) &&
                   !survey.contains(*formula, survey.session.start().balance);
        };
        purpose.has_price |=
            !purpose.is_guarded && std::ranges::any_of(run->path.conditions, is_price);
        add_records(survey, *run, purpose);
        const std::vector<Payment> payments = payments_of(scene);
        purpose.counts_holdings |= counts_holdings(scene, payments);
        for (const Payment& payment : payments) {
            const std::optional<Term> payee = survey.formula_of(*run, payment.to);
            // One that is hashed into the id of a stored order was chosen with that order.
            const auto is_ordered = [&](const Event* write) {
                const auto derived = survey.theory.hashes.derive(write->slot);
                return derived && survey.theory.hashes.is_hash(derived->input.words.front()) &&
                       survey.contains(derived->input.words.front(), payment.to);
            };
            if (payee && (!survey.has_input(*payee, false) ||
                          std::ranges::any_of(events_of(*run, Event::Kind::write), is_ordered)))
                purpose.payees.push_back(*payee);
        }
    }
    return purpose;
}

/// That nobody may move a non-fungible token that has no owner, which would mint it.
std::vector<Claim> unminted_hints(Survey& survey, const Variable& owners) {
    std::vector<Claim> hints;
    const std::string text = "nobody is approved for a token that has no owner";
    if (const auto approved = getter(survey, "getApproved(uint256)")) {
        hints.push_back(hint(survey, text, owners.keys.front().placeholder,
                             survey.store.implies(approved->value, owners.value)));
    }
    if (const auto operators = getter(survey, "isApprovedForAll(address,address)")) {
        hints.push_back(hint(survey, text, operators->keys.back().placeholder,
                             survey.store.is_zero(entry_of(survey, *operators, {term::zero}))));
    }
    return hints;
}

class AccessControl {
public:
    explicit AccessControl(Survey& survey)
        : survey_(survey), administration_(survey), quotas_(quotas_of(survey)) {
        for (const Door& door : survey.doors())
            purposes_.push_back(purpose_of(survey, door, quotas_));
        for (const Variable& balances : balances_of(survey)) {
            const std::optional<Total> total = total_of(survey, balances);
            if (total && !total->is_guess) {
                supplies_.push_back(total->variable);
            } else if (auto owners = getter(survey, "ownerOf(uint256)")) {
                owners_ = std::move(owners);
                supplies_.push_back(balances);
            } else if (balances.home == Variable::Home::getter && balances.place) {
                supplies_.push_back(balances);
            }
        }
    }

    [[nodiscard]] std::vector<Claim> hints() const {
        std::vector<Claim> hints = administration_.hints();
        if (survey_.effort.starts_empty) hints.append_range(initialisation_hints(survey_));
        if (owners_) hints.append_range(unminted_hints(survey_, *owners_));
        return hints;
    }

    [[nodiscard]] std::vector<NamedValue> bindings() const {
        std::vector<NamedValue> bindings = privilege_bindings(survey_);
        for (const Variable& supply : supplies_)
            bindings.push_back(supply.as(supply.keys.empty() ? "total_supply" : "balances"));
        for (const Variable& quota : quotas_) bindings.push_back(quota.as("quota"));
        for (const auto& pointer : delegation_of(survey_).pointers)
            bindings.push_back({"code", "address", pointer.name});
        return bindings;
    }

    void judge(Scene& scene, Statement& statement, Leniency leniency) const {
        if (!lasts(scene.run)) return;
        note_reached(statement);
        if (leniency == Leniency::lenient && is_vouched_for(scene)) return;
        judge_deeds(scene, statement, leniency);
        const Term deploys = stands_for_constructor(survey_, scene);
        for (Statement::Check& check : statement.checks)
            check.holds = scene.store.either(check.holds, deploys);
    }

private:
    void judge_deeds(Scene& scene, Statement& statement, Leniency leniency) const {
        administration_.judge(scene, statement, leniency);
        const Term is_holder = caller_is_holder(survey_, scene);
        if (is_holder == term::one) return;
        const auto forbid = [&](Term happens, std::string deed, std::optional<size_t> pc = {}) {
            if (happens == term::zero) return;
            statement.checks.push_back(
                {.holds = scene.store.implies(happens, is_holder),
                 .failure = "a caller without any privilege " + std::move(deed),
                 .pc = pc});
        };
        for (const Delegation::Pointer& pointer : delegation_of(survey_).pointers) {
            forbid(changes_itself(survey_, scene, pointer.formula), "changes " + pointer.name);
        }
        const auto known = std::ranges::find(purposes_, scene.run.door, &Purpose::door);
        const Purpose purpose = known != purposes_.end() ? *known : Purpose{scene.run.door};
        const std::vector<Payment> payments = payments_of(scene);
        const Term is_free = scene.store.is_zero(pays_in(scene, payments));
        if (leniency == Leniency::lenient &&
            (purpose.has_price || (purpose.counts_holdings && !purpose.is_guarded)))
            return;
        for (const Variable& supply : supplies_) {
            const Term rises = scene.store.both(mints(scene, supply), is_free);
            if (rises == term::zero) continue;
            const Term may = scene.store.either(is_entitled(scene, purpose, leniency),
                                                is_within_quota(scene, supply, leniency));
            forbid(scene.store.both(rises, scene.store.is_zero(may)), "mints without payment");
        }
        for (const Variable& quota : quotas_) {
            forbid(scene.store.both(raises(scene, purpose, quota, leniency), is_free),
                   "raises " + quota.name + ", against which an account mints");
        }
        for (const Payment& payment : payments) {
            forbid(scene.store.both(sweeps(scene, purpose, payment, leniency), is_free),
                   payment.token ? "takes tokens that are not owed to it"
                                 : "takes ether that is not owed to it");
        }
    }

    static Term pays_in(Scene& scene, const std::vector<Payment>& payments) {
        term::Store& store = scene.store;
        Term pays = store.truth(scene.run.value);
        for (const Payment& payment : payments) {
            pays = store.either(pays, store.ne(payment.from, scene.self()));
        }
        return pays;
    }

    /// Whether some non-fungible token gets its first owner.
    Term mints_item(Scene& scene) const {
        const Term owner =
            entry_of(survey_, *owners_, {survey_.for_any_arguments(survey_.argument(0))});
        Term is_new = term::zero;
        for (const auto& [from, to] : own_stretches(scene.run)) {
            const Term before = survey_.at(scene, *from, owner);
            const Term after = survey_.at(scene, *to, owner);
            if (before != after)
                is_new = scene.store.either(is_new,
                                            scene.store.both(scene.store.is_zero(before), after));
        }
        return is_new;
    }

    /// Of a total, or of the sum of a mapping.
    Wide rise_of(Scene& scene, std::span<const Segment> stretches, const Variable& amount) const {
        if (amount.keys.empty()) return rise_over(survey_, scene, stretches, amount.value);
        contract::Arithmetic& integers = scene.integers();
        Wide rise;
        for (const auto& [from, to] : stretches) {
            rise = integers.add(rise, integers.subtract(scene.sum(*to, *amount.place),
                                                        scene.sum(*from, *amount.place)));
        }
        return rise;
    }

    Term mints(Scene& scene, const Variable& supply) const {
        if (owners_ && !supply.keys.empty()) return mints_item(scene);
        contract::Arithmetic& integers = scene.integers();
        if (!supply.keys.empty() &&
            own_change(survey_, scene, any_balance(survey_, supply)) == term::zero)
            return term::zero;
        Term rises = term::zero;
        for (const std::vector<Segment>& stretches : unbroken_stretches(scene.run)) {
            const Wide rise = rise_of(scene, stretches, supply);
            rises = scene.store.either(rises, integers.less(term::zero, rise));
        }
        return rises;
    }

    /// Whether the caller's quota falls by as much as the supply rises. One that is only a limit
    /// for each call may be meant.
    Term is_within_quota(Scene& scene, const Variable& supply, Leniency leniency) const {
        contract::Arithmetic& integers = scene.integers();
        Term is_within = term::zero;
        for (const Variable& quota : quotas_) {
            if (!supply.keys.empty() || !reads_own_entry(survey_, scene.run, quota)) continue;
            const Term own = entry_of(survey_, quota, {survey_.caller});
            Term covers = term::one;
            for (const std::vector<Segment>& stretches : unbroken_stretches(scene.run)) {
                const Wide rise = integers.add(rise_over(survey_, scene, stretches, supply.value),
                                               rise_over(survey_, scene, stretches, own));
                covers = scene.store.both(covers, integers.at_most(rise, term::zero));
            }
            if (leniency == Leniency::lenient) covers = survey_.at(scene, scene.run.entry, own);
            is_within = scene.store.either(is_within, covers);
        }
        return is_within;
    }

    /// Whether the quotas rise in all, by more than is burned.
    Term raises(Scene& scene, const Purpose& purpose, const Variable& quota,
                Leniency leniency) const {
        if (keys_used(survey_, quota, scene.run, Event::Kind::write).empty()) return term::zero;
        term::Store& store = scene.store;
        contract::Arithmetic& integers = scene.integers();
        Term rises = term::zero;
        for (const std::vector<Segment>& stretches : unbroken_stretches(scene.run)) {
            const Wide rise = rise_of(scene, stretches, quota);
            Term is_unpaid = integers.less(term::zero, rise);
            for (const Variable& supply : supplies_) {
                if (!supply.keys.empty()) continue;
                const Wide net = integers.add(rise, rise_of(scene, stretches, supply));
                is_unpaid = store.both(is_unpaid, integers.less(term::zero, net));
            }
            rises = store.either(rises, is_unpaid);
        }
        // What accrues to the caller is noted in another record of its own.
        Purpose others = purpose;
        std::erase_if(others.records, [&](const Record& record) {
            return keys_in(survey_, quota, record.slot).has_value();
        });
        return store.both(rises, store.is_zero(is_entitled(scene, others, leniency)));
    }

    /// Whether the run is seen to touch the record, and one of its keys is the account.
    Term uses(Scene& scene, const Record& record, Event::Kind how, Term account) const {
        term::Store& store = scene.store;
        const auto at_entry = [&](Term formula) {
            return survey_.at(scene, scene.run.entry, formula);
        };
        if (!std::ranges::contains(events_of(scene.run, how), at_entry(record.slot), &Event::slot))
            return term::zero;
        Term is_theirs = term::zero;
        for (const Term key : record.keys)
            is_theirs = store.either(is_theirs, store.eq(at_entry(key), account));
        return is_theirs;
    }

    /// Whether the caller draws on something that it had been granted.
    Term is_entitled(Scene& scene, const Purpose& purpose, Leniency leniency) const {
        term::Store& store = scene.store;
        Term writes = term::zero;
        Term had_some = leniency == Leniency::lenient ? term::one : term::zero;
        for (const Record& record : purpose.records) {
            if (purpose.is_guarded || record.is_tokens) continue;
            writes =
                store.either(writes, uses(scene, record, Event::Kind::write, scene.run.sender));
            const Term held =
                scene.storage(scene.run.entry, survey_.at(scene, scene.run.entry, record.slot));
            had_some = store.either(
                had_some,
                store.both(held, uses(scene, record, Event::Kind::read, scene.run.sender)));
        }
        return store.both(writes, had_some);
    }

    Term sweeps(Scene& scene, const Purpose& purpose, const Payment& payment,
                Leniency leniency) const {
        term::Store& store = scene.store;
        const std::string name = name_of(purpose.door);
        const bool is_lenient = leniency == Leniency::lenient;
        if (is_lenient && !purpose.is_guarded && mentions(name, {"skim"})) return term::zero;
        Term is_owed =
            store.either(store.ne(payment.from, scene.self()), store.eq(payment.to, scene.self()));
        for (const Record& record : purpose.records) {
            // An allowance without limit is only read.
            const Event::Kind how =
                record.is_tokens && record.keys.size() > 1 ? Event::Kind::read : Event::Kind::write;
            is_owed = store.either(is_owed, uses(scene, record, how, scene.run.sender));
            is_owed = store.either(is_owed, uses(scene, record, Event::Kind::write, payment.to));
        }
        const bool is_for_holders =
            purpose.is_guarded || mentions(name, {"sweep*", "drain*", "rescue*", "recover*",
                                                  "salvage*", "emergency", "skim"});
        if (!is_for_holders || (is_lenient && !purpose.is_guarded)) {
            for (const Term payee : purpose.payees) {
                is_owed = store.either(
                    is_owed, store.eq(payment.to, survey_.at(scene, scene.run.entry, payee)));
                is_owed = store.either(
                    is_owed, store.eq(payment.to, survey_.at(scene, payment.event->before, payee)));
            }
        }
        return store.both(payment.amount, store.is_zero(is_owed));
    }

    Survey& survey_;
    Administration administration_;
    std::vector<Variable> quotas_;
    std::vector<Purpose> purposes_;
    /// Totals, or else balances whose sum stands for one.
    std::vector<Variable> supplies_;
    std::optional<Variable> owners_;
};

Reading read(Survey& survey) {
    if (privileges_of(survey).empty() && quotas_of(survey).empty())
        return not_found(survey, "it checks no stored state against msg.sender");
    const auto rules = std::make_shared<const AccessControl>(survey);
    const auto claim = [&](Leniency leniency) {
        return Claim{
            .text =
                "Only its holder, administrator or nominee changes who holds a privilege. A caller "
                "that holds none cannot upgrade, and without paying it can neither mint nor have "
                "assets sent, except against its own or the payee's record or to a stored payee",
            .of_run = [rules, leniency](
                          Scene& scene,
                          Statement& statement) { rules->judge(scene, statement, leniency); },
            .concerns = is_call};
    };
    return {.claim = claim(Leniency::strict),
            .weakest = {claim(Leniency::lenient)},
            .hints = rules->hints(),
            .bindings = rules->bindings(),
            .assumptions = proxy_assumptions(survey),
            .reason =
                "the claim fails in a way that may be meant, such as a signed order, a free claim "
                "or one privilege managing another"};
}

}  // namespace

Property access_control() {
    return {"access-control",
            {"admin", "balances", "total_supply"},
            {"critical",
             "Make every path of this function revert unless msg.sender holds the privilege that "
             "it needs."},
            read};
}

}  // namespace assay::check::properties
