#include "check/contract/recorder.hpp"

#include <algorithm>

#include "check/call_kind.hpp"
#include "check/contract/outline.hpp"
#include "check/contract/tables.hpp"
#include "check/ether.hpp"
#include "generated/opcodes.hpp"
#include "symbolic/strangers.hpp"
#include "term/walk.hpp"

namespace assay::check::contract {
namespace {

using symbolic::CallKind;
using symbolic::Domain;
using symbolic::Exit;
using symbolic::Frame;
using term::zero;

/// A call of the contract by itself is followed only this deep.
constexpr uint64_t deepest_self_call = 3;

uint64_t depth_of(const Frame& frame) { return frame.message.depth.value().low(); }

/// What a skipped number of turns leads to in memory is slow to find, and seldom matters. Nor does
/// the text of a constructor's strings. So any word is loaded in its place.
void skip_vague_load(Domain& domain, bool stores_strings) {
    term::Store& store = domain.store;
    Frame& frame = domain.state.machine.frame;
    if (frame.height == 0 || frame.code->opcode_at(frame.pc) != generated::op::MLOAD) return;
    const auto is_vague = [&](Term part) {
        return store.op(part) == term::Op::Variable &&
               (stores_strings || store.name(part).starts_with("turns of "));
    };
    if (std::ranges::none_of(term::subterms(store, std::array{domain.peek(0)}), is_vague)) return;
    frame.stack[frame.height - 1] = store.variable("loaded");
    frame.next_pc = ++frame.pc;
}

/// Whether some have any length, and all those are strings or `bytes`.
bool are_strings(std::span<const project::AbiType> types) {
    const auto is_string = [](const project::AbiType& type) {
        return type.is_dynamic() && type.components.empty();
    };
    const auto count = std::ranges::count_if(types, &project::AbiType::is_dynamic);
    return count > 0 && count == std::ranges::count_if(types, is_string);
}

}  // namespace

const Trail& trail_of(const symbolic::Machine& machine) {
    return static_cast<const Trail&>(*machine.attachment);
}

Trail& Recorder::edit_trail() {
    const auto copy = std::make_shared<Trail>(trail());
    domain_->state.machine.attachment = copy;
    return *copy;
}

std::string Recorder::next_name(const std::string& what) const {
    return (deploys() ? "first " : "") + what + "@" + std::to_string(trail().journal.size() + 1);
}

Snapshot Recorder::snapshot_of(const symbolic::State& state) {
    const symbolic::Machine& machine = state.machine;
    symbolic::Accounts accounts(subject_.theory, subject_.settings());
    accounts.state.machine.world = machine.world;
    accounts.state.path = state.path;
    const symbolic::Account& own = *accounts.find(subject_.self);
    const auto storage = std::static_pointer_cast<const Contents>(own.arbitrary);
    return {.storage = {own.storage, storage},
            .transient = {own.transient,
                          std::static_pointer_cast<const Contents>(own.arbitrary_transient)},
            .balance = accounts.get_balance(subject_.self),
            .timestamp = machine.block.timestamp,
            .number = machine.block.number,
            .position = trail_of(machine).journal.size(),
            .since = storage ? storage->since : 0,
            .world = machine.world};
}

void Recorder::place(Event& event, const Frame& frame) const {
    event.pc = frame.pc;
    event.depth = depth_of(frame);
    event.is_in_own_code = event.depth == 0 || frame.code == subject_.code;
}

void Recorder::add(Event event) {
    place(event, domain_->state.machine.frame);
    edit_trail().journal.add(std::move(event));
}

void Recorder::add_moment(Event::Kind kind, size_t tag) {
    const Frame& frame = domain_->state.machine.frame;
    add({.kind = kind,
         .words = {std::from_range, std::span(frame.stack).first(frame.height)},
         .memory = std::make_shared<const symbolic::Buffer>(frame.memory),
         .tag = tag,
         .before = snapshot()});
}

void Recorder::before_instruction(Domain& domain) {
    domain_ = &domain;
    symbolic::Machine& machine = domain.state.machine;
    Frame& frame = machine.frame;
    // An instruction is shown again after it has forked, and none can follow itself.
    if (machine.instructions == frame.pc + 1) return;
    if (machine.instructions == 0 && deploys()) {
        // The address comes from a fixed creator; all else sees any sender and any arguments.
        frame.message.caller = sender_;
        const auto whole = std::make_shared<symbolic::Code>(*frame.code);
        whole->append(domain, trail().calldata);
        frame.code = whole;
    }
    const Options& options = subject_.options;
    const auto& watched = deploys() ? options.watched_in_constructor : options.watched;
    if (outlines && depth_of(frame) == 0) {
        machine.is_havocked = true;
        while (!watched.contains(frame.pc) && skip_data_instruction(domain)) {
        }
    } else if (machine.is_havocked && !watched.contains(frame.pc)) {
        skip_vague_load(domain, deploys() && are_strings(subject_.contract.constructor_inputs));
    }
    if (depth_of(frame) == 0 || frame.code == subject_.code) {
        const bool is_watched = watched.contains(frame.pc);
        if (is_watched) add_moment(Event::Kind::instruction, 0);
        if (monitor_ != nullptr && (is_watched || monitor_->asks_for(door_, frame.pc))) {
            monitor_->before_instruction(*this);
        }
    }
    machine.instructions = frame.pc + 1;
    const uint8_t opcode = frame.code->opcode_at(frame.pc);
    if (opcode == generated::op::KECCAK256 && frame.height >= 2) {
        has_streams |= !domain.peek(1).is_constant();
    }
    if (!is_eventful(opcode) || frame.message.target != subject_.self) return;
    const auto load = [&](Term slot, bool is_transient) {
        return is_transient ? domain.get_transient(slot)
                            : domain.get_storage(domain.find_own_slot(slot));
    };
    const Instruction instruction{opcode, frame.height, [&](size_t at) { return domain.peek(at); },
                                  load, [&] { return snapshot(); }};
    if (auto event = event_of(store_, subject_.self, instruction)) add(*std::move(event));
}

void Recorder::log(Domain& domain, Term account, std::span<const Term> topics, const Data& data) {
    domain_ = &domain;
    if (account != subject_.self) return;
    add({.kind = Event::Kind::log, .data = data, .words = {std::from_range, topics}});
}

std::optional<Exit> Recorder::enter_frame(Domain& domain) {
    domain_ = &domain;
    symbolic::Machine& machine = domain.state.machine;
    if (!machine.waiting) {
        const Data input = input_(domain);
        edit_trail().calldata = input;
        if (!deploys()) domain.edit_message().data = input;
        return std::nullopt;
    }
    const symbolic::Message message = domain.get_message();
    Event call{.kind = Event::Kind::call,
               .value = message.kind == CallKind::delegate_call ? zero : message.value,
               .target = message.code_address,
               .data = is_creation(message.kind) ? message.init_code : message.data,
               .call_kind = message.kind};
    place(call, machine.waiting->frame);
    if (calls_stranger(domain) || is_opaque_self_call()) return answer(std::move(call));
    if (message.kind == CallKind::create && !deploys()) {
        // The nonce may be any, and so may the address.
        domain.edit_message().kind = CallKind::create2;
        domain.edit_message().salt =
            subject_.theory.symbols.variable(next_name("nonce"), Word::max());
    }
    if (!is_creation(message.kind)) call.target = domain.resolve(call.target);
    call.before = snapshot();
    edit_trail().journal.open(std::move(call));
    return std::nullopt;
}

/// One whose function or price is not known is treated as a call to a stranger who enters as the
/// contract.
bool Recorder::is_opaque_self_call() {
    const symbolic::Message message = domain_->get_message();
    if (deploys() || is_creation(message.kind)) return false;
    if (domain_->resolve(message.code_address) != subject_.self) return false;
    const Term selector = store_.slice(word_at(*domain_, message.data, zero), 224, 32);
    // Prices are not known once turns of a loop have been skipped.
    if (domain_->gas_left().is_ample() || !domain_->state.machine.is_havocked) {
        const symbolic::Machine& machine = domain_->state.machine;
        const bool can_be_priced = machine.frame.gas.is_ample() ||
                                   (!machine.world->has_lost_prices && !machine.is_havocked);
        if (!can_be_priced && domain_->resolve(message.target) == subject_.self) return true;
        if (selector.is_constant() && message.depth.value() <= deepest_self_call) return false;
        if (follows_any_self_call && message.depth.value() == 1) return false;
    }
    if (domain_->resolve(message.target) != subject_.self) {
        symbolic::unsupported("another account's delegating any call to the contract");
    }
    return true;
}

Reach Recorder::reach_of_call() {
    Domain& domain = *domain_;
    const symbolic::Message message = domain.get_message();
    const Term callee = domain.resolve(message.code_address);
    const symbolic::Nat gas = domain.gas_left();
    const bool has_only_stipend =
        !gas.is_ample() && domain.implies(store_.le(gas.term(store_), store_.constant(stipend)));
    // What another account delegates to does not run as the contract.
    // Nor is its own code a stranger's, unless it sees ether that no call of it would bring.
    const bool keeps_value = message.kind == CallKind::delegate_call && message.value != zero;
    const bool is_plain =
        (callee == subject_.self && !keeps_value) || message.target != subject_.self;
    if (domain.recall(domain.get_code_size(callee).term(store_)) == zero) return Reach::none;
    return reach_of(is_plain ? CallKind::call : message.kind,
                    domain.decide(message.is_static.term()), has_only_stipend, deploys());
}

Exit Recorder::answer(Event call) {
    Domain& domain = *domain_;
    symbolic::Symbols& symbols = subject_.theory.symbols;
    call.target = domain.resolve(call.target);
    call.before = call.after = snapshot();
    const std::string name = next_name("call");
    std::optional<Exit> exit = begin_unknown_call(domain);
    if (!exit) {
        call.reach = reach_of_call();
        call.before = snapshot();
        call.succeeds = domain.decide(symbols.variable(name + " succeeds", 1));
        call.output = symbolic::any_bytes(subject_.theory, name + " output");
        // With only a stipend, it can do no more as itself than anyone can.
        const bool is_powerless = call.reach == Reach::stipend && !subject_.has_transient;
        calls_itself |= call.target == subject_.self && !is_powerless;
        if (call.succeeds) {
            if (call.reach == Reach::open || call.reach == Reach::total) {
                forget_all();
            } else if (call.reach == Reach::none && deploys()) {
                forget_ether();
            } else if (call.reach == Reach::stipend && subject_.has_transient) {
                symbolic::Account& own = domain.edit(subject_.self);
                own.transient.clear();
                own.arbitrary_transient = next_contents(true);
            }
            call.after = snapshot();
        }
        exit = answer_call(domain, name, call.succeeds ? term::one : zero, call.output);
    }
    call.after.starts_segment = call.after.since == ++call.after.position;
    Trail& trail = edit_trail();
    trail.journal.add(std::move(call));
    trail.is_answered = true;
    return *exit;
}

Exit Recorder::exit_frame(Domain& domain, Exit exit) {
    domain_ = &domain;
    const bool has_output = exit == Exit::success || exit == Exit::revert;
    const Snapshot now = snapshot();
    Trail& trail = edit_trail();
    if (!domain.state.machine.waiting) {
        trail.end = now;
    } else if (!std::exchange(trail.is_answered, false)) {
        trail.journal.close(exit == Exit::success, has_output ? domain.get_output() : Data{});
    }
    return exit;
}

std::shared_ptr<const Contents> Recorder::next_contents(bool is_transient) {
    const size_t since = trail().journal.size() + 1;
    return std::make_shared<const Contents>(subject_.contents(is_transient, since, deploys()));
}

/// Also what strangers can do to all other accounts.
void Recorder::forget_ether() {
    symbolic::Theory& theory = subject_.theory;
    const std::string name = next_name("world");
    symbolic::World& world = domain_->edit_world();
    forget_balances(theory, world, name);
    world.balances = {{subject_.self, theory.symbols.variable(next_name("ether"), all_ether - 1)}};
    subject_.forget_code(world, name);
    size_t children = 0;
    for (const auto& account : std::vector(world.accounts)) {
        if (!account->is_created || account->address == subject_.self) continue;
        const std::string child = name + " child " + std::to_string(children++);
        forget_storage(theory, domain_->edit(account->address), child);
        forget_transient(theory, domain_->edit(account->address), child);
    }
}

void Recorder::forget_all() {
    forget_ether();
    symbolic::Account& own = domain_->edit(subject_.self);
    own.storage.clear();
    own.transient.clear();
    own.original = nullptr;
    own.arbitrary = next_contents(false);
    own.arbitrary_transient = next_contents(true);
}

void Recorder::add_gap(Oblivion oblivion, std::vector<Term> patterns, size_t tag) {
    const Frame& frame = domain_->state.machine.frame;
    Event gap{.kind = Event::Kind::gap,
              .words = {std::from_range, std::span(frame.stack).first(frame.height)},
              .tag = tag,
              .before = snapshot()};
    if (oblivion == Oblivion::everything) {
        forget_all();
    } else {
        if (oblivion == Oblivion::ether) forget_ether();
        const auto contents =
            partly(subject_, *next_contents(false), gap.before.storage, std::move(patterns));
        symbolic::Account& own = domain_->edit(subject_.self);
        own.storage.clear();
        own.original = nullptr;
        own.arbitrary = contents;
    }
    gap.after = snapshot();
    ++gap.after.position;
    gap.after.starts_segment = true;
    add(std::move(gap));
    edit_trail().is_general = true;
}

void Recorder::forget(std::vector<Term> patterns) {
    add_gap(Oblivion::slots, std::move(patterns), 0);
}

void Recorder::forget_everything() { add_gap(Oblivion::everything, {}, 0); }

void Recorder::skip_turns(Domain& domain, Oblivion oblivion, std::vector<Term> patterns) {
    domain_ = &domain;
    add_gap(oblivion, std::move(patterns), skipped_turns);
}

std::string Recorder::name_for(Domain& domain, const std::string& what) {
    domain_ = &domain;
    return next_name(what);
}

void Recorder::set_note(std::shared_ptr<const symbolic::Attachment> note) {
    edit_trail().note = std::move(note);
}

void Recorder::mark(size_t tag) { add_moment(Event::Kind::mark, tag); }

void Recorder::cut() { throw symbolic::Stop{symbolic::Stop::Kind::discarded, cut_by_monitor}; }

}  // namespace assay::check::contract
