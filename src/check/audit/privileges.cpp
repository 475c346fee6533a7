#include "check/audit/privileges.hpp"

#include <algorithm>
#include <ranges>

#include "check/audit/effects.hpp"

namespace assay::check::properties {
namespace {

using term::Op;
using Rank = Privilege::Rank;

constexpr Words roots = {
    "owner",  "admin",  "administrator", "governance", "governor", "gov",   "authority",
    "ward",   "dao",    "timelock",      "deployer",   "creator",  "chair", "root",
    "master", "super*", "controller",    "council",    "multisig", "sudo",  "founder"};
constexpr Words managers = {"manager",   "registrar", "curator", "issuer",  "organiser",
                            "organizer", "setter",    "factory", "steward", "director"};
constexpr Words officers = {"minter",    "burner",   "pauser",   "operator", "guardian",
                            "keeper",    "upgrader", "executor", "proposer", "signer",
                            "role",      "auth*",    "bridge",   "relayer",  "sweeper",
                            "treasurer", "trusted",  "moderator"};

constexpr Words masks = {"ward",       "role",         "userrole", "rolesof",
                         "permission", "capabilities", "right",    "privilege"};

Rank rank_of(const std::string& name) {
    std::vector<std::string> words = words_in(name);
    std::erase_if(words, [](const std::string& word) {
        return word.size() == 1 || mentions(word, {"is", "current", "contract", "address",
                                                   "default", "role", "proxy", "the"});
    });
    const auto is_root = [](const std::string& word) { return mentions(word, roots); };
    if (!words.empty() && std::ranges::all_of(words, is_root)) return Rank::root;
    if (mentions(name, {"pending", "proposed", "nominated", "future", "next", "new"})) {
        return Rank::officer;
    }
    if (mentions(name, roots) || mentions(name, managers)) return Rank::manager;
    return mentions(name, officers) ? Rank::officer : Rank::member;
}

/// Whether the formula picks some bits out of a word, as no field of a struct is picked.
bool tests_bits(const term::Store& store, Term formula) {
    return std::ranges::any_of(term::subterms(store, {&formula, 1}), [&](Term part) {
        const Op op = store.op(part);
        if (op == Op::And)
            return !store.is_boolean(store.operand(part, 0)) &&
                   store.operand(part, 1).is_constant();
        return op == Op::Slice && store.operand(part, 2).id < 8;
    });
}

/// The comparisons that a condition is made of.
std::vector<Term> atoms_of(term::Store& store, Term condition) {
    std::vector<Term> atoms;
    std::vector<Term> open{condition};
    while (!open.empty()) {
        const Term part = open.back();
        open.pop_back();
        const std::vector<Term> operands(std::from_range, store.operands(part));
        const Op op = store.op(part);
        const auto is_boolean = [&](Term term) { return store.is_boolean(term); };
        if (op == Op::Eq && operands[1] == term::zero) {
            open.push_back(operands[0]);
        } else if (op == Op::Or || op == Op::Ite ||
                   (op == Op::And && std::ranges::all_of(operands, is_boolean))) {
            open.append_range(operands);
        } else if (!part.is_constant()) {
            atoms.push_back(store.truth(part));
        }
    }
    return atoms;
}

class Finder {
public:
    explicit Finder(Survey& survey) : survey_(survey), store_(survey.store) {}

    std::vector<Privilege> find() {
        add_standard_ones();
        for (const Run& run : survey_.session.runs()) {
            if (is_call(run.door) && !run.door.is_view() && !run.is_malformed) add_checks_of(run);
        }
        add_unchecked_masks();
        std::erase_if(found_, [&](const Privilege& one) {
            return one.rank == Rank::member && !one.is_role && !gates_.contains(one.is_held);
        });
        for (Privilege& privilege : found_) find_changes(privilege);
        const std::vector<Privilege> all = found_;
        std::erase_if(found_, [&](const Privilege& one) { return is_open_to_all(one, all); });
        return std::move(found_);
    }

private:
    void add_holder(const Variable& variable, Rank rank) {
        add({.name = variable.name,
             .is_held = store_.eq(survey_.caller, variable.value),
             .holder = variable.value,
             .rank = rank});
    }

    /// These count even if a broken check never looks at them.
    void add_standard_ones() {
        if (const auto bound = bound_variable(survey_, "admin", 0)) add_holder(*bound, Rank::root);
        for (const Variable& variable : variables_of(survey_)) {
            const Rank rank = rank_of(variable.name);
            if (variable.type == "bool" && variable.has_keys({"address"}) && rank != Rank::member) {
                add({.name = variable.name,
                     .is_held = store_.truth(entry_of(survey_, variable, {survey_.caller})),
                     .rank = rank});
            }
            if (variable.type != "address" || !variable.keys.empty()) continue;
            if (is_called(variable.name, {"owner", "admin", "governance"})) {
                add_holder(variable, Rank::root);
            }
        }
        if (const auto owner = getter(survey_, "address", {"owner"}))
            add_holder(*owner, Rank::root);
        has_role_ = getter(survey_, "hasRole(bytes32,address)");
        if (!has_role_) return;
        const auto add_role = [&](const std::string& name, Term role) {
            const Term is_held = entry_of(survey_, *has_role_, {role, survey_.caller});
            const Rank rank = std::clamp(rank_of(name), Rank::officer, Rank::manager);
            add({.name = name,
                 .is_held = store_.truth(is_held),
                 .rank = role == term::zero ? Rank::root : rank,
                 .is_role = true});
        };
        add_role("DEFAULT_ADMIN_ROLE", term::zero);
        for (const project::Function& function : survey_.contract.functions) {
            if (!function.inputs.empty() || !mentions(function.name, {"role"})) continue;
            const auto role = getter(survey_, function);
            if (role && role->type == "bytes32") add_role(function.name, role->value);
        }
    }

    /// The optimiser drops a test of bits that cannot fail.
    void add_unchecked_masks() {
        for (const Variable& mask : variables_of(survey_)) {
            const auto is_in_it = [&](const Privilege& known) {
                return known.name == mask.name || known.name.starts_with(mask.name + ".");
            };
            if (!mask.is_number() || !mask.has_keys({"address"}) || !is_called(mask.name, masks) ||
                std::ranges::any_of(found_, is_in_it))
                continue;
            add({.name = mask.name,
                 .is_held = store_.truth(entry_of(survey_, mask, {survey_.caller})),
                 .rank = Rank::officer});
        }
    }

    Privilege& add(Privilege privilege) {
        const auto known = std::ranges::find_if(found_, [&](const Privilege& other) {
            return other.is_held == privilege.is_held &&
                   (!other.is_keyed || other.checked_in == privilege.checked_in);
        });
        return known != found_.end() ? *known : found_.emplace_back(std::move(privilege));
    }

    void add_checks_of(const Run& run) {
        // The checks just before a revert are what it is for.
        bool is_gate = run.outcome == contract::Outcome::revert;
        for (const Term condition : run.path.conditions | std::views::reverse) {
            const Term asked = term::substitute(store_, condition, origin_as_sender(run));
            bool is_about_identity = false;
            for (const Term atom : atoms_of(store_, asked)) {
                if (!survey_.contains(atom, run.sender)) continue;
                const std::optional<Term> formula = survey_.formula_of(run, atom);
                if (!formula) continue;
                std::optional<Privilege> privilege = privilege_in(*formula);
                is_about_identity |= privilege || survey_.reads_in(*formula).empty();
                if (!privilege) continue;
                const Term lacks = privilege->is_held == *formula ? store_.is_zero(atom) : atom;
                if (is_gate && store_.both(asked, lacks) != term::zero &&
                    asked != store_.is_zero(lacks)) {
                    gates_.insert(privilege->is_held);
                }
                privilege->checked_in = {run.door};
                std::vector<Door>& doors = add(*std::move(privilege)).checked_in;
                if (!std::ranges::contains(doors, run.door)) doors.push_back(run.door);
            }
            is_gate &= is_about_identity;
        }
    }

    /// A check of tx.origin is meant for the caller, and fails at that.
    static term::Substitution origin_as_sender(const Run& run) {
        if (run.origin.is_constant()) return {};
        return {{run.origin, run.sender}};
    }

    std::optional<Privilege> privilege_in(Term formula) {
        const auto [known, is_new] = judged_.try_emplace(formula);
        if (!is_new) return known->second;
        const auto is_choice = [&](Term part) { return store_.op(part) == Op::Ite; };
        if (survey_.has_time(formula) ||
            std::ranges::any_of(term::subterms(store_, {&formula, 1}), is_choice)) {
            return std::nullopt;
        }
        const std::vector<Term> sides(std::from_range, store_.operands(formula));
        const bool is_comparison =
            store_.op(formula) == Op::Eq && std::ranges::contains(sides, survey_.caller);
        std::optional<Privilege>& privilege = known->second;
        privilege =
            is_comparison ? held_by(sides[sides[0] == survey_.caller ? 1 : 0]) : flag(formula);
        if (privilege) {
            privilege->is_keyed =
                survey_.has_input(survey_.with(formula, {{survey_.caller, survey_.any_account()}}));
            if (privilege->is_keyed) privilege->rank = std::min(privilege->rank, Rank::officer);
        }
        return privilege;
    }

    std::optional<Privilege> held_by(Term holder) {
        if (holder == term::zero || holder == survey_.session.scene().self()) return std::nullopt;
        if (survey_.has_input(holder, false) || survey_.contains(holder, survey_.caller))
            return std::nullopt;
        // Who has a non-fungible token, or may move it, is a balance or an allowance.
        if (survey_.has_input(holder) &&
            survey_.contract.find_function("ownerOf(uint256)") != nullptr) {
            return std::nullopt;
        }
        const std::string name = name_of_holder(holder);
        return Privilege{.name = name,
                         .is_held = store_.eq(survey_.caller, holder),
                         .holder = holder,
                         .rank = rank_of(name.substr(name.rfind('.') + 1))};
    }

    std::string name_of_holder(Term holder) {
        const std::vector<const Variable*> used = variables_in(survey_, holder);
        for (const Variable* variable : used) {
            if (variable->type == "address") return variable->name;
        }
        for (const project::Function& function : survey_.contract.functions) {
            if (!function.inputs.empty() || function.outputs.size() != 1) continue;
            if (function.outputs.front().kind != project::AbiType::Kind::address) continue;
            const auto view = getter(survey_, function);
            if (view && view->value == holder) return view->name;
        }
        if (holder.is_constant()) return "a fixed admin";
        const bool is_own_slot = !survey_.has_input(holder);
        return is_own_slot ? "an admin in a slot of its own" : "an address outside the layout";
    }

    std::optional<Privilege> flag(Term formula) {
        if (survey_.has_input(formula, false)) return std::nullopt;
        term::Substitution empty;
        std::optional<Term> slot;
        for (const Term read : survey_.reads_in(formula)) {
            empty[read] = term::zero;
            if (survey_.contains(read, survey_.caller)) slot = store_.operand(read, 0);
        }
        const Term at_first = survey_.with(formula, empty);
        if (!slot || !at_first.is_constant()) return std::nullopt;
        Privilege privilege{.name = "flags outside the layout",
                            .is_held = at_first == term::zero ? formula : store_.is_zero(formula)};
        if (has_role_ && keys_in(survey_, *has_role_, *slot)) {
            return Privilege{.name = "a role",
                             .is_held = privilege.is_held,
                             .rank = Rank::officer,
                             .is_role = true};
        }
        for (const Variable* variable : variables_in(survey_, formula)) {
            if (!keys_in(survey_, *variable, *slot)) continue;
            privilege.name = variable->name;
            privilege.rank = rank_of(variable->last_name());
            // A set, such as OpenZeppelin's, knows its members by their places in an array.
            if (variable->name.contains('.') &&
                is_called(variable->last_name(), {"position", "indexes"}) &&
                variable->keys.size() == 1) {
                privilege.name.resize(privilege.name.find('.'));
                privilege.rank = rank_of(privilege.name);
                return privilege;
            }
            const bool is_small = variable->type == "bool" || variable->type == "uint8" ||
                                  variable->type.starts_with("enum ");
            const bool is_approval = variable->has_keys({"address", "address"});
            const bool is_level = is_called(variable->last_name(), masks) ||
                                  mentions(variable->last_name(), {"level"}) ||
                                  privilege.rank == Rank::root || tests_bits(store_, formula);
            if (is_approval || (!is_small && !is_level)) return std::nullopt;
            name_after_constant(privilege, *variable);
            return privilege;
        }
        const auto token = getter(survey_, "balanceOf(address)");
        const bool has_other_keys =
            survey_.has_input(survey_.with(*slot, {{survey_.caller, survey_.any_account()}}));
        if (has_other_keys || (token && keys_in(survey_, *token, *slot))) return std::nullopt;
        return privilege;
    }

    /// One number may hold several privileges, as bits or levels, which their constants rank.
    void name_after_constant(Privilege& privilege, const Variable& holder) {
        const std::vector<Term> reads = survey_.reads_in(privilege.is_held);
        if (holder.type == "bool" || reads.size() != 1) return;
        const auto is_held_with = [&](const Word& value) {
            const Term word = store_.constant(value << holder.place->field.from);
            return survey_.with(privilege.is_held, {{reads.front(), word}}) == term::one;
        };
        const bool is_mask = tests_bits(store_, privilege.is_held);
        std::vector<const Variable*> named;
        const std::vector<Variable> members = members_of(survey_, holder);
        for (const Variable& constant : holder.is_number() ? variables_of(survey_) : members) {
            const bool is_plain = mentions(constant.name, {"member", "user", "guest", "basic"});
            if (constant.home != Variable::Home::constant ||
                (rank_of(constant.name) == Rank::member && !is_plain))
                continue;
            const Word value = store_.value(constant.value);
            if (is_held_with(value) && !is_held_with(is_mask ? ~value : value - 1))
                named.push_back(&constant);
        }
        if (named.size() != 1) return;
        privilege.name += "." + named.front()->name;
        privilege.rank = rank_of(named.front()->name);
    }

    void find_changes(Privilege& privilege) {
        const Term holders = holders_of(survey_, privilege);
        for (const Run* run : survey_.actions()) {
            if (std::ranges::contains(privilege.changed_in, run->door)) continue;
            if (own_change(survey_, survey_.session.scene(*run), holders) == term::zero) continue;
            privilege.changed_in.push_back(run->door);
        }
    }

    /// State that callers set for themselves alone, such as being registered or the highest bidder.
    bool is_open_to_all(const Privilege& privilege, std::span<const Privilege> all) {
        if (privilege.rank != Rank::member || privilege.is_keyed) return false;
        const Term is_held =
            survey_.with(privilege.is_held, {{survey_.caller, survey_.any_account()}});
        bool has_open_door = false;
        for (const Door& door : privilege.changed_in) {
            const auto guards = [&](const Privilege& other) {
                return other.is_held != privilege.is_held &&
                       std::ranges::contains(other.checked_in, door);
            };
            for (const Run* run : survey_.actions(door)) {
                Scene& scene = survey_.session.scene(*run);
                const Term gains = store_.both(own_change(survey_, scene, is_held),
                                               survey_.at(scene, run->end, is_held));
                const Term account = survey_.any_account();
                if (!survey_.is_possible(*run, store_.both(gains, account))) continue;
                if (std::ranges::any_of(all, guards)) return false;
                const Term is_other = store_.both(store_.ne(account, run->sender), account);
                if (survey_.is_possible(*run, store_.both(gains, is_other))) return false;
                has_open_door = true;
            }
        }
        return has_open_door;
    }

    Survey& survey_;
    term::Store& store_;
    std::optional<Variable> has_role_;
    std::vector<Privilege> found_;
    std::map<Term, std::optional<Privilege>> judged_;
    /// Those for lack of which some run reverts.
    std::set<Term> gates_;
};

std::vector<Privilege> find_privileges(Survey& survey) { return Finder(survey).find(); }

Term holds_any(Survey& survey, Scene& scene) {
    Term holds = term::zero;
    for (const Privilege& privilege : privileges_of(survey)) {
        holds =
            scene.store.either(holds, scene.path().recall(caller_holds(survey, scene, privilege)));
    }
    return holds;
}

struct Relay {
    /// A stranger can have the contract call any of its own functions.
    bool is_open = false;
};

Relay find_relay(Survey& survey) {
    return {std::ranges::any_of(survey.actions(), [&](const Run* run) {
        Scene& scene = survey.session.scene(*run);
        const auto is_any_own_call = [&](const Event& call) {
            return is_outward(call) && call.target == scene.self() && !selector_of(scene, call) &&
                   survey.reads_in(scene.word(call.data, term::zero)).empty();
        };
        // Anyone may be meant to make a call that has been queued or voted for.
        const auto looks_it_up = [&](Term condition) {
            if (survey.reads_in(condition).empty()) return false;
            const std::optional<Term> formula = survey.formula_of(*run, condition);
            return !formula ||
                   survey.has_input(survey.with(*formula, {{survey.caller, survey.any_account()}}));
        };
        return !run->is_own_call && std::ranges::any_of(run->events, is_any_own_call) &&
               std::ranges::none_of(run->path.conditions, looks_it_up) && !is_vouched_for(scene) &&
               !survey.is_certain(*run, holds_any(survey, scene));
    })};
}

}  // namespace

const std::vector<Privilege>& privileges_of(Survey& survey) { return survey.once(find_privileges); }

Term holders_of(Survey& survey, const Privilege& privilege) {
    return survey.for_any_arguments(privilege.holder.value_or(
        survey.with(privilege.is_held, {{survey.caller, survey.any_account()}})));
}

Term caller_holds(Survey& survey, Scene& scene, const Privilege& privilege) {
    if (privilege.is_keyed && privilege.checked_in.front() != scene.run.door) return term::zero;
    return survey.at(scene, scene.run.entry, privilege.is_held);
}

Term caller_is_holder(Survey& survey, Scene& scene) {
    return scene.store.either(is_own_decision(survey, scene), holds_any(survey, scene));
}

Term is_own_decision(Survey& survey, Scene& scene) {
    // The search follows such a call from the stranger's door, whose run then has its deeds.
    if (scene.run.is_own_call && !scene.run.is_concrete && survey.once(find_relay).is_open)
        return term::zero;
    return scene.store.eq(scene.run.sender, scene.self());
}

bool is_guarded(Survey& survey, const Door& door) {
    return std::ranges::any_of(privileges_of(survey), [&](const Privilege& privilege) {
        return std::ranges::contains(privilege.checked_in, door);
    });
}

bool is_vouched_for(Scene& scene) {
    constexpr project::Selector owner = 0x8da5cb5b;
    constexpr project::Selector owner_of = 0x6352211e;
    const auto asks = [&](const Event* call) {
        const auto selector = selector_of(scene, *call);
        if (call->call_kind != symbolic::CallKind::static_call || selector == selectors::balance_of)
            return false;
        return selector == owner || selector == owner_of ||
               argument_of(scene, *call, 0) == scene.run.sender ||
               argument_of(scene, *call, 1) == scene.run.sender;
    };
    return checks_signature(scene) ||
           std::ranges::any_of(events_of(scene.run, Event::Kind::call), asks);
}

std::vector<NamedValue> privilege_bindings(Survey& survey) {
    std::vector<NamedValue> bindings;
    for (const Privilege& privilege : privileges_of(survey)) {
        if (privilege.is_role && privilege.is_keyed) continue;
        if (std::ranges::contains(bindings, privilege.name, &NamedValue::value)) continue;
        bindings.push_back({privilege.rank == Rank::root ? "admin" : "privilege",
                            privilege.holder ? "address" : "set", privilege.name});
    }
    return bindings;
}

}  // namespace assay::check::properties
