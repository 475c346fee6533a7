#include "check/contract/witness.hpp"

#include <algorithm>

#include "check/call_kind.hpp"
#include "check/contract/home.hpp"
#include "evm/machine.hpp"
#include "generated/frames.hpp"
#include "generated/opcodes.hpp"

namespace assay::check::contract {
namespace {

using symbolic::CallKind;
using symbolic::Exit;

/// No mapping's key that is longer is looked for.
constexpr size_t longest_preimage = 512;
constexpr uint64_t steps_between_clocks = 4096;

Door door_of(const project::Contract& contract, const evm::Message& message) {
    if (is_creation(message.kind)) return {Door::Kind::deployment};
    const auto selector = project::leading_selector(message.data);
    const project::Function* function = selector ? contract.find_function(*selector) : nullptr;
    return {function != nullptr ? Door::Kind::function : Door::Kind::fallback, function};
}

}  // namespace

Witness::Witness(Subject& subject, const evm::State& state, CallTracer& calls)
    : known{subject.address},
      subject_(subject),
      store_(subject.store),
      state_(state),
      calls_(calls) {
    for (const Endowment& library : subject.libraries) known.insert(library.address);
    if (subject.home != nullptr)
        known.insert(subject.home->implementation.value_or(subject.address));
}

std::shared_ptr<const symbolic::Code> Witness::code_of(ByteView bytes) {
    std::shared_ptr<const symbolic::Code>& code = codes_[to_bytes(bytes)];
    symbolic::Reasoner anywhere(store_);
    if (!code) {
        code = std::make_shared<const symbolic::Code>(
            anywhere, symbolic::constant_data(store_, bytes), std::ssize(bytes));
    }
    return code;
}

Snapshot Witness::snapshot(evm::Machine& machine) {
    Snapshot now{.timestamp = lift(machine.get_block().timestamp),
                 .number = lift(machine.get_block().number)};
    now.storage.beneath = unread;
    symbolic::World world;
    for (const evm::AccountEntry& account : state_.accounts()) {
        if (!account.exists) continue;
        world.balances.push_back({lift(account.address), lift(account.balance)});
        world.accounts.push_back(std::make_shared<const symbolic::Account>(
            lift(account.address), code_of(account.code_bytes())));
        if (account.address != subject_.address) continue;
        now.balance = lift(account.balance);
        state_.for_each_slot(account, [&](const evm::SlotEntry& slot) {
            if (unread ? slot.origin != evm::Origin::unread : !slot.value.is_zero())
                now.storage.writes.push_back({lift(slot.key), lift(slot.value)});
        });
    }
    for (const auto& [key, value, account] : machine.transient_slots()) {
        if (state_.accounts()[account].address != subject_.address || value.is_zero()) continue;
        now.transient.writes.push_back({lift(key), lift(value)});
    }
    now.world = std::make_shared<const symbolic::World>(std::move(world));
    return now;
}

Snapshot Witness::snapshot_in(evm::Machine& machine, size_t run) {
    Snapshot now = snapshot(machine);
    now.position = journals_[run].size();
    now.since = since_[run];
    return now;
}

Run Witness::blank_run(evm::Machine& machine) {
    const evm::BlockEnvironment& block = machine.get_block();
    const evm::AccountEntry* own = state_.account(subject_.address);
    Run run{
        .origin = lift(machine.get_transaction().origin),
        .block = {lift(block.chain_id), lift(block.coinbase), lift(block.number),
                  lift(block.timestamp), block.gas_limit, lift(block.difficulty),
                  lift(block.prev_randao), lift(block.base_fee), lift(block.blob_base_fee)},
        .gas_price = lift(machine.get_transaction().gas_price),
        .code = own != nullptr && !own->code_bytes().empty() ? code_of(own->code_bytes()) : nullptr,
        .entry = snapshot(machine),
        .is_concrete = true};
    run.end = run.entry;
    run.entry.starts_segment = true;
    return run;
}

std::optional<SourceLine> Witness::line_of(const Frame& frame) {
    if (!frame.run || !frame.runs_own_code) return std::nullopt;
    return subject_.line_at(runs[*frame.run].door, frame.pc);
}

void Witness::begin_run(evm::Machine& machine, Frame& frame) {
    const evm::Message& message = machine.get_message();
    // A transaction warms these, and a bare message does not.
    machine.warm_account(subject_.address);
    machine.warm_account(message.caller);
    Run run = blank_run(machine);
    run.door = door_of(subject_.contract, message);
    run.sender = lift(message.caller);
    run.value = lift(message.value);
    const size_t code_size = subject_.contract.creation.bytes.size();
    run.calldata = symbolic::constant_data(
        store_, is_creation(message.kind) ? message.init_code.subspan(code_size) : message.data);
    if (const project::Function* function = run.door.function) {
        const bool is_payable = function->mutability == project::Mutability::payable;
        run.is_malformed = (!is_payable && !message.value.is_zero()) ||
                           !project::decode_call(*function, message.data);
    }
    run.is_nested = !frames_.empty();
    const auto host = std::ranges::find_last_if(
        frames_, [](const Frame& outer) { return outer.call.has_value(); });
    if (!host.empty()) host.front().call->entered.push_back(runs.size());
    frame.run = runs.size();
    frame.is_first = frame.runs_own_code = true;
    runs.push_back(std::move(run));
}

void Witness::begin_call(evm::Machine& machine, Frame& frame) {
    const evm::Message& message = machine.get_message();
    const Frame& caller = frames_.back();
    const Word value = message.kind == CallKind::delegate_call ? Word{} : message.value;
    Event call{.kind = Event::Kind::call,
               .pc = caller.pc,
               .is_in_own_code = caller.runs_own_code,
               .depth = caller.depth,
               .value = lift(value),
               .target = lift(message.code_address),
               .data = symbolic::constant_data(
                   store_, is_creation(message.kind) ? message.init_code : message.data),
               .call_kind = message.kind,
               .before = snapshot_in(machine, *caller.run)};
    const evm::AccountEntry* payer = state_.account(message.caller);
    const bool is_known = is_creation(message.kind) || known.contains(message.code_address) ||
                          generated::is_precompile(machine, subject_.rules, message.code_address);
    if (is_known || (payer != nullptr && payer->balance < value)) {
        journals_[*caller.run].open(std::move(call));
        frame.run = caller.run;
        frame.depth = caller.depth + 1;
        frame.runs_own_code =
            !is_creation(message.kind) && message.code_address == subject_.address;
        return;
    }
    const bool is_own = message.target == subject_.address;
    call.reach = reach_of(is_own ? message.kind : CallKind::call, message.is_static,
                          message.gas.value <= stipend,
                          runs[*caller.run].door.kind == Door::Kind::deployment);
    call.after = call.before;
    if (message.kind == CallKind::call && message.caller == subject_.address) {
        call.before.balance = store_.sub(call.before.balance, call.value);
    }
    frame.call = std::move(call);
}

std::optional<Exit> Witness::enter_frame(evm::Machine& machine) {
    const evm::Message& message = machine.get_message();
    calls_.enter(machine, nullptr, frames_.empty() ? std::nullopt : line_of(frames_.back()));
    calls_.start(machine);
    Frame frame{.first_inner = runs.size()};
    if (!frames_.empty() && frames_.back().run) {
        begin_call(machine, frame);
    } else if (is_creation(message.kind) ? frames_.empty()
                                         : message.code_address == subject_.address) {
        begin_run(machine, frame);
    }
    frames_.push_back(std::move(frame));
    return std::nullopt;
}

void Witness::end_run(evm::Machine& machine, size_t index, Exit exit) {
    Run& run = runs[index];
    run.end = snapshot_in(machine, index);
    run.events = journals_[index].events();
    run.outcome = exit == Exit::success ? Outcome::success : Outcome::revert;
    run.exit = exit;
    if (exit == Exit::success || exit == Exit::revert) {
        run.output = symbolic::constant_data(store_, machine.get_output());
    }
    if (is_creation(machine.get_message().kind) && run.succeeds())
        run.code = code_of(machine.get_output());
}

Exit Witness::exit_frame(evm::Machine& machine, Exit exit) {
    calls_.leave(machine, exit);
    Frame frame = std::move(frames_.back());
    frames_.pop_back();
    const bool succeeds = exit == Exit::success;
    const Data output = symbolic::constant_data(
        store_, succeeds || exit == Exit::revert ? machine.get_output() : ByteView{});
    if (frame.run && is_creation(machine.get_message().kind))
        known.insert(machine.get_message().target);
    for (size_t i = frame.first_inner + (frame.is_first ? 1 : 0); i < runs.size(); ++i) {
        runs[i].is_undone |= !succeeds;
    }
    if (frame.is_first) {
        end_run(machine, *frame.run, exit);
    } else if (frame.run) {
        journals_[*frame.run].close(succeeds, output);
    } else if (frame.call) {
        const size_t run = *frames_.back().run;
        Event& call = *frame.call;
        call.succeeds = succeeds;
        call.output = output;
        const bool starts_segment = succeeds && call.reach >= Reach::open;
        if (starts_segment) since_[run] = journals_[run].size() + 1;
        if (succeeds) call.after = snapshot_in(machine, run);
        ++call.after.position;
        call.after.starts_segment = starts_segment;
        journals_[run].add(std::move(call));
    }
    return exit;
}

void Witness::add(Event event) {
    const Frame& frame = frames_.back();
    event.pc = frame.pc;
    event.depth = frame.depth;
    event.is_in_own_code = frame.runs_own_code;
    journals_[*frame.run].add(std::move(event));
}

void Witness::log(evm::Machine& /*machine*/, const evm::Log& log) {
    calls_.log(log, line_of(frames_.back()));
    if (!frames_.back().run || log.address != subject_.address) return;
    Event event{.kind = Event::Kind::log, .data = symbolic::constant_data(store_, log.data)};
    for (const Word& topic : log.topics) event.words.push_back(lift(topic));
    add(std::move(event));
}

void Witness::before_instruction(evm::Machine& machine, const evm::Step& step) {
    if (++steps_ % steps_between_clocks == 0 && subject_.limits.reached()) {
        throw symbolic::Stop{.reason = "the concrete run timed out"};
    }
    Frame& frame = frames_.back();
    frame.pc = step.pc;
    if (!frame.run) return;
    Run& run = runs[*frame.run];
    const auto stack = [&] {
        std::vector<Term> words;
        for (const Word& word : step.stack) words.push_back(lift(word));
        return words;
    };
    const auto operand = [&](size_t depth) { return step.stack[step.stack.size() - 1 - depth]; };
    symbolic::Reasoner anywhere(store_);
    const bool deploys = run.door.kind == Door::Kind::deployment;
    if (frame.is_first && step.opcode == generated::op::JUMPI) run.last_branch = step.pc;
    if (frame.is_first &&
        (step.opcode == generated::op::REVERT || step.opcode == generated::op::INVALID)) {
        run.callers = callers_in(store_, *code_of(machine.get_own_code()), stack());
    }
    if (step.opcode == generated::op::KECCAK256 && step.stack.size() >= 2 &&
        operand(1) <= longest_preimage && operand(0) < step.memory.size()) {
        const auto size = static_cast<int64_t>(operand(1).low());
        const Data input = symbolic::constant_data(
            store_, step.memory.subspan(operand(0).low())
                        .first(std::min<size_t>(size, step.memory.size() - operand(0).low())));
        subject_.theory.hashes.keccak(words_of(anywhere, input, size), size);
    }
    const Options& options = subject_.options;
    if (frame.runs_own_code &&
        (deploys ? options.watched_in_constructor : options.watched).contains(step.pc)) {
        const auto memory = std::make_shared<symbolic::Buffer>();
        memory->copy(anywhere, term::zero, symbolic::constant_data(store_, step.memory));
        add({.kind = Event::Kind::instruction,
             .words = stack(),
             .memory = memory,
             .before = snapshot_in(machine, *frame.run)});
    }
    if (!is_eventful(step.opcode) || machine.get_message().target != subject_.address) return;
    const auto load = [&](Term slot, bool is_transient) {
        const Word key = store_.value(slot);
        if (!is_transient && subject_.home != nullptr &&
            state_.known_slot(subject_.address, key) == nullptr) {
            return lift(subject_.home->state.storage(subject_.address, key));
        }
        return lift(is_transient ? machine.get_transient(key)
                                 : state_.storage(subject_.address, key));
    };
    const Instruction instruction{step.opcode, step.stack.size(),
                                  [&](size_t depth) { return lift(operand(depth)); }, load,
                                  [&] { return snapshot_in(machine, *frame.run); }};
    if (auto event = event_of(store_, subject_.self, instruction)) add(*std::move(event));
}

}  // namespace assay::check::contract
