// What a call is answered. While the two sides have made the same calls from the same storage, the
// callee cannot tell them apart, so one answer serves both. That holds of a callee that re-enters
// too, by induction on the depth of calls, since every function is compared from every state. Once
// they have parted, each is answered by itself.
#include "check/call_kind.hpp"
#include "check/equiv/differences.hpp"
#include "generated/accounts.hpp"
#include "generated/opcodes.hpp"
#include "symbolic/strangers.hpp"

namespace assay::check::equiv {
namespace {

using namespace std::chrono_literals;
namespace op = generated::op;
using symbolic::CallKind;
using symbolic::Domain;
using symbolic::Message;
using symbolic::Phase;
using term::small;
using term::zero;

/// A question that takes longer comes back at the end of the path, as one about a parted pair.
constexpr auto comparison_budget = 2s;
constexpr unsigned sha256_address = 2;
constexpr unsigned ripemd160_address = 3;
constexpr unsigned identity_address = 4;
/// What a stranger runs once its own call has returned: it answers if that succeeded.
constexpr std::array<uint8_t, 6> after_reentry{op::PUSH1,    4,       op::JUMPI, op::INVALID,
                                               op::JUMPDEST, op::STOP};

const Message& message_of(const Pair& pair, size_t side) {
    return pair.sides[side].machine.frame.message;
}

bool borrows_code(CallKind kind) {
    return kind == CallKind::delegate_call || kind == CallKind::call_code;
}

void move_value(Domain& domain) {
    const Message message = domain.get_message();
    if (message.kind != CallKind::call) return;
    generated::move_ether(domain, message.caller, message.target, message.value);
}

Pair given(term::Store& store, Pair pair, Term condition) {
    pair.path.add(store, condition);
    return pair;
}

}  // namespace

void Stepper::answer(Pair pair, std::vector<Pair>& out) try {
    if (pair.has_parted || pair.has(Pose::ended)) {
        pair.has_parted = true;
        const size_t side = pair.sides[0].pose == Pose::calling ? 0 : 1;
        return answer_alike(std::move(pair), std::span(both_sides).subspan(side, 1), out);
    }
    for (Runner& runner : pair.sides) runner.passes = 0;
    Term differs = zero;
    for (const Term condition : differences_in_calls(*this, pair)) {
        const solve::Limits brief = symbolic::within(limits(), comparison_budget);
        if (!is_ruled_out(inputs, pair.path, condition, brief)) {
            differs = store.either(differs, condition);
        }
    }
    Pair together = given(store, pair, store.is_zero(differs));
    if (differs != term::one) {
        ++together.calls;
        // The nth reading of gas after a call is the same on both sides.
        auto& [a, b] = together.sides;
        symbolic::Waiting first = *a.machine.waiting;
        symbolic::Waiting second = *b.machine.waiting;
        first.frame.gas_readings = second.frame.gas_readings =
            std::max(first.frame.gas_readings, second.frame.gas_readings);
        a.machine.waiting = std::make_shared<const symbolic::Waiting>(std::move(first));
        b.machine.waiting = std::make_shared<const symbolic::Waiting>(std::move(second));
        answer_alike(std::move(together), both_sides, out);
    }
    if (differs != zero) {
        out.push_back(given(store, std::move(pair), differs));
        out.back().has_parted = true;
    }
} catch (const symbolic::Stop& stop) {
    if (stop.kind != symbolic::Stop::Kind::infeasible) throw;
}

void Stepper::answer_alike(Pair pair, Sides sides, std::vector<Pair>& out) try {
    for (const size_t side : sides) pair.sides[side].pose = Pose::running;
    const CallKind kind = message_of(pair, sides[0]).kind;
    const bool pays = kind == CallKind::call && message_of(pair, sides[0]).value != zero;
    inputs.reentry.may_differ_if_static |= sides.size() == 1 && (pays || is_creation(kind));
    if (is_creation(kind)) return answer_creation(pair, sides, out);
    if (answer_as_known(pair, sides, out)) return;
    has_met_callee = true;
    inputs.reentry.is_shared |= sides.size() == 2 && !inputs.match.options.create;
    inputs.reentry.is_delegated |= inputs.reentry.is_shared && borrows_code(kind);
    Term succeeds = zero;
    Exchange exchange = any_exchange(pair, sides[0], succeeds);
    for (const bool is_success : {false, true}) {
        Pair next = given(store, pair, is_success ? succeeds : store.is_zero(succeeds));
        exchange.succeeds = is_success;
        if (is_success && callees_ == Callees::meddling && sides.size() == 2) {
            meddle(next, exchange, out);
        }
        if (is_success) {
            for (const size_t side : sides) on(next, side, move_value);
            if (callees_ == Callees::any) forget(next, sides);
        }
        conclude(next, sides, exchange);
        out.push_back(std::move(next));
    }
} catch (const symbolic::Stop& stop) {
    if (stop.kind != symbolic::Stop::Kind::infeasible) throw;
}

/// Lets the EVM run a precompile, and in a search the contract itself. Says whether that leaves no
/// other case.
bool Stepper::answer_as_known(Pair& pair, Sides sides, std::vector<Pair>& out) {
    const Message message = message_of(pair, sides[0]);
    const Term callee = message.code_address;
    const auto admit = [&](Pair next, Term address) {
        for (const size_t side : sides) {
            next.sides[side].is_admitted = true;
            next.sides[side].machine.frame.message.code_address = address;
            if (!borrows_code(message.kind))
                next.sides[side].machine.frame.message.target = address;
        }
        out.push_back(std::move(next));
    };
    const symbolic::Bool is_precompile =
        generated::is_precompile(domain_, domain_.get_rules(), callee);
    if (is_precompile.is(true)) {
        // Every length would need a path of its own, and a proof seldom needs the true answer.
        const bool is_too_varied = callees_ == Callees::any && callee != small(identity_address) &&
                                   !on(pair, sides[0], [&](Domain& domain) {
                                       return domain.only_value(message.data.size);
                                   });
        if (!is_too_varied) admit(std::move(pair), callee);
        return !is_too_varied;
    }
    if (callees_ == Callees::any) return false;

    const Term is_self = store.eq(callee, inputs.self);
    const bool may_meddle = callees_ == Callees::meddling && !pair.has_been_meddled_with;
    if (!inputs.match.options.create && (is_self == term::one || may_meddle)) {
        Pair next = given(store, pair, is_self);
        next.has_been_meddled_with |= is_self != term::one;
        for (const size_t side : sides) run_own_code(next, side);
        out.push_back(std::move(next));
    }
    for (unsigned address = 1; may_meddle && address <= identity_address; ++address) {
        Pair next = given(store, pair, store.eq(callee, small(address)));
        next.has_been_meddled_with = true;
        admit(std::move(next), small(address));
    }
    pair.path.add(store, store.is_zero(store.either(is_self, is_precompile.term())));
    return is_self == term::one;
}

void Stepper::run_own_code(Pair& pair, size_t side) {
    on(pair, side, move_value);
    Machine& machine = pair.sides[side].machine;
    machine.frame.message.target = inputs.self;
    machine.frame.code = inputs.codes[side];
    machine.frame.serial = machine.frame.message.depth.value().low();
    machine.phase = Phase::running;
}

/// Real code knows a call only by its data and by what has changed, so in a search the answer is a
/// function of parts of those.
Exchange Stepper::any_exchange(Pair& pair, size_t side, Term& succeeds) {
    const Message message = message_of(pair, side);
    Exchange exchange{.callee = message.code_address,
                      .calldata = message.data,
                      .is_static = message.is_static.is(true)};
    if (pair.sides[side].machine.frame.gas.is_ample()) exchange.epoch = pair.sides[side].epoch;
    on(pair, side, [&](Domain& domain) {
        std::string name = inputs.fresh_name();
        std::vector<Term> keys;
        if (callees_ != Callees::any) {
            name = "answer " + (exchange.epoch ? std::to_string(*exchange.epoch) : "");
            keys = {exchange.callee, message.data.size, zero, zero};
            if (message.data.size.is_constant()) {
                keys[2] = store.shr(domain.word_at(message.data, zero), small(224));
                keys[3] = domain.word_at(message.data, small(selector_size));
            }
        }
        exchange.output = inputs.tape(name, keys);
        const term::Function fails = inputs.theory.symbols.function(
            {.name = name + " fails", .max = 1}, symbolic::Symbols::Nature::arbitrary);
        succeeds =
            store.is_zero(keys.empty() ? store.variable("fails", 1) : store.apply(fails, keys));
        const bool is_hash =
            exchange.callee == small(sha256_address) || exchange.callee == small(ripemd160_address);
        if (is_hash && exchange.epoch) {
            succeeds = term::one;
            domain.state.path.add(store,
                                  store.eq(exchange.output.size, small(symbolic::word_size)));
            exchange.output.size = small(symbolic::word_size);
        }
        const Term is_silent = store.both(succeeds, store.is_zero(exchange.output.size));
        domain.state.path.add(store, store.implies(symbolic::is_codeless(domain), is_silent));
    });
    return exchange;
}

void Stepper::conclude(Pair& pair, Sides sides, const Exchange& exchange) {
    for (const size_t side : sides) {
        on(pair, side, [&](Domain& domain) {
            const Term succeeds = exchange.succeeds ? term::one : zero;
            domain.state.machine.exit = answer_call(domain, "callee", succeeds, exchange.output);
            domain.state.machine.phase = Phase::leaving;
        });
        if (exchange.succeeds && exchange.epoch && !exchange.is_static) ++pair.sides[side].epoch;
    }
    pair.exchanges.push_back(exchange);
}

/// A stipend pays for no write to storage, no transfer and no creation. No call re-enters a
/// constructor, whose contract has no code yet.
void Stepper::forget(Pair& pair, Sides sides) {
    const Message message = message_of(pair, sides[0]);
    if (message.is_static.is(true)) return;
    const bool has_only_stipend = on(pair, sides[0], [&](Domain& domain) {
        const symbolic::Nat gas = domain.gas_left();
        return !gas.is_ample() && domain.implies((gas <= generated::gas::call_stipend).term());
    });
    const bool reaches_storage = !inputs.match.options.create || borrows_code(message.kind);
    const bool may_keep = find_kept && sides.size() == 2 && !borrows_code(message.kind);
    const Kept kept = reaches_storage && may_keep ? find_kept(pair) : Kept{};
    const std::string name = inputs.fresh_name();
    for (const size_t side : sides) {
        on(pair, side, [&](Domain& domain) {
            const auto entries = [&](std::span<const Term> keys, bool is_transient) {
                symbolic::Entries values;
                for (const Term key : keys) {
                    values.push_back({key, read_slot(domain, inputs.self, is_transient, key)});
                }
                return values;
            };
            const symbolic::Entries storage = entries(kept.storage, false);
            const symbolic::Entries transient = entries(kept.transient, true);
            symbolic::Account& account = domain.edit(inputs.self);
            if (reaches_storage) {
                symbolic::forget_transient(inputs.theory, account, name);
                account.transient = transient;
            }
            if (has_only_stipend) return;
            if (reaches_storage) {
                inputs.forget_storage(account, name);
                account.storage = storage;
            }
            symbolic::World& world = domain.edit_world();
            symbolic::forget_balances(inputs.theory, world, name);
            symbolic::forget_nonces(inputs.theory, world, name);
            symbolic::forget_code(inputs.theory, world, name);
        });
    }
}

/// The creation code is run by neither side: it is unknown code, and gives any address.
void Stepper::answer_creation(const Pair& pair, Sides sides, std::vector<Pair>& out) {
    has_met_callee = true;
    inputs.reentry.is_shared |= sides.size() == 2 && !inputs.match.options.create;
    const Term address = store.variable_between("created", last_reserved_address + 1,
                                                term::low_mask(symbolic::address_bits));
    const Data reason = inputs.tape(inputs.fresh_name());
    const Term fails = store.variable("fails", 1);
    for (const bool is_success : {false, true}) {
        Pair next = given(store, pair, is_success ? store.is_zero(fails) : fails);
        if (is_success && callees_ == Callees::any) forget(next, sides);
        for (const size_t side : sides) {
            on(next, side, [&](Domain& domain) {
                if (is_success && callees_ != Callees::any) {
                    generated::debit(domain, inputs.self, domain.get_message().value);
                }
                domain.close_frame();
                domain.set_return_data(is_success ? Data{} : reason);
                domain.push(is_success ? address : zero);
                domain.state.machine.phase = Phase::running;
            });
        }
        out.push_back(std::move(next));
    }
}

/// The ways, beyond answering, in which a callee that succeeds can make itself felt.
void Stepper::meddle(const Pair& pair, const Exchange& exchange, std::vector<Pair>& out) {
    if (pair.has_been_meddled_with || exchange.is_static) return;
    Pair paid = pair;
    paid.has_been_meddled_with = true;
    paid.path.add(store, store.is_zero(on(paid, 0, symbolic::is_codeless)));
    for (const size_t side : both_sides) on(paid, side, move_value);

    Pair next = paid;
    Exchange act = exchange;
    if (borrows_code(message_of(pair, 0).kind)) {
        act.write = {store.variable("slot"), store.variable("value")};
    } else {
        act.gift = store.variable("gift", 100);
    }
    for (const size_t side : both_sides) {
        on(next, side, [&](Domain& domain) {
            if (act.write) domain.set_storage({inputs.self, act.write->key}, act.write->value);
            generated::credit(domain, inputs.self, act.gift);
        });
    }
    conclude(next, both_sides, act);
    if (exchange.epoch) out.push_back(std::move(next));
    if (act.write || inputs.match.options.create) return;

    for (const project::Selector selector : inputs.match.selectors) {
        out.push_back(reenter(paid, exchange, selector));
    }
}

Pair Stepper::reenter(Pair pair, Exchange act, project::Selector selector) {
    act.reentry = {inputs.calldata(inputs.fresh_name(), store.constant(selector), pair.path),
                   store.variable("value", 100)};
    for (const size_t side : both_sides) {
        on(pair, side, [&](Domain& domain) {
            const Data code = symbolic::constant_data(store, after_reentry);
            domain.state.machine.frame.code =
                std::make_shared<const symbolic::Code>(domain, code, after_reentry.size());
            domain.set_output(act.output);
            // A counterexample gives the callee the ether that it sends.
            generated::credit(domain, act.callee, act.reentry->value);
            domain.open_frame({.kind = CallKind::call,
                               .caller = act.callee,
                               .target = inputs.self,
                               .code_address = inputs.self,
                               .value = act.reentry->value,
                               .gas = symbolic::Nat::ample(),
                               .depth = domain.get_message().depth + Natural{1},
                               .data = act.reentry->calldata});
        });
        run_own_code(pair, side);
        if (act.epoch) ++pair.sides[side].epoch;
    }
    pair.exchanges.push_back(act);
    return pair;
}

}  // namespace assay::check::equiv
