// Runs each side on the concrete EVM. Nothing symbolic has a say in whether they differ.
#include "base/error.hpp"
#include "check/call_kind.hpp"
#include "check/equiv/scenario.hpp"
#include "crypto/keccak.hpp"
#include "evm/evm.hpp"
#include "evm/machine.hpp"
#include "generated/opcodes.hpp"

namespace assay::check::equiv {
namespace {

namespace op = generated::op;
using evm::CallKind;
using evm::Exit;
using Kind = Event::Kind;

constexpr uint64_t gas_given = symbolic::ample_gas;

constexpr uint64_t most_memory = uint64_t{1} << 26U;

struct TooLong {};

class Watcher final : public evm::Interceptor {
public:
    Watcher(const Scenario& scenario, Observation& seen) : scenario_(scenario), seen_(seen) {}

    std::optional<Exit> enter_frame(evm::Machine& machine) override {
        const evm::Message& message = machine.get_message();
        if (frames_.empty()) {
            for (const auto& [key, value] : scenario_.transient) machine.set_transient(key, value);
            machine.warm_account(scenario_.self);
            machine.warm_account(scenario_.sender);
            last_ = {scenario_.storage, scenario_.transient};
        }
        const bool is_own = !frames_.empty() && frames_.back().runs_own_code;
        const bool can_pay = message.kind == CallKind::delegate_call ||
                             machine.ule(message.value, machine.get_balance(message.caller));
        const bool is_event = is_own && can_pay;
        if (is_event) {
            list_writes(machine);
            const bool creates = is_creation(message.kind);
            add({.kind = Kind::call,
                 .call_kind = message.kind,
                 .account = message.code_address,
                 .words = {message.salt},
                 .value = message.kind == CallKind::delegate_call ? Word{} : message.value,
                 .gas = !creates && fixes_gas ? std::optional(message.gas.value) : std::nullopt,
                 .data = to_bytes(creates ? message.init_code : message.data)});
        }
        const bool is_reentry =
            message.code_address == scenario_.self && message.target == scenario_.self;
        frames_.push_back({frames_.empty() || is_reentry, is_event, seen_.events.size(), last_});
        depth_ += is_event ? 1 : 0;
        return std::nullopt;
    }

    Exit exit_frame(evm::Machine& machine, Exit exit) override {
        const bool succeeds = exit == Exit::success;
        const Frame frame = std::move(frames_.back());
        frames_.pop_back();
        if (succeeds && (frames_.empty() || frame.is_event)) list_writes(machine);
        depth_ -= frame.is_event ? 1 : 0;
        if (!succeeds && !frames_.empty()) {
            seen_.events.resize(frame.events_before);
            last_ = frame.last;
        }
        if (!frame.is_event && !frames_.empty()) return exit;
        const evm::Message& message = machine.get_message();
        const bool creates = is_creation(message.kind);
        const bool has_data = exit == Exit::revert || (succeeds && !creates);
        if (frames_.empty()) deployed = to_bytes(machine.get_output());
        add({.kind = frames_.empty() ? Kind::outcome : Kind::answer,
             .call_kind = message.kind,
             .account = creates && succeeds ? message.target : Address{},
             .succeeds = succeeds,
             .data = has_data ? to_bytes(machine.get_output()) : Bytes{}});
        return exit;
    }

    void log(evm::Machine& /*machine*/, const evm::Log& log) override {
        if (log.address != scenario_.self) return;
        add({.words = {std::from_range, log.topics}, .data = to_bytes(log.data)});
    }

    void self_destruct(evm::Machine& /*machine*/, const Address& heir,
                       const Word& estate) override {
        if (runs_own_code()) add({.kind = Kind::destruction, .account = heir, .value = estate});
    }

    [[nodiscard]] bool runs_own_code() const { return frames_.back().runs_own_code; }

    /// Of the call that is about to be made.
    bool fixes_gas = false;
    Bytes deployed;

private:
    struct Frame {
        bool runs_own_code = false;
        bool is_event = false;
        size_t events_before = 0;
        std::array<Slots, 2> last;
    };

    void add(Event event) {
        event.depth = depth_;
        seen_.events.push_back(std::move(event));
    }

    void list_writes(evm::Machine& machine) {
        std::array<Slots, 2> now;
        const evm::State& state = machine.state();
        const auto is_own = [&](const auto& slot) {
            return state.accounts()[slot.account].address == scenario_.self;
        };
        for (const evm::SlotEntry& slot : state.slots()) {
            if (is_own(slot)) now[0][slot.key] = slot.value;
        }
        for (const auto& slot : machine.transient_slots()) {
            if (is_own(slot)) now[1][slot.key] = slot.value;
        }
        for (const size_t which : {0, 1}) {
            for (const auto& [key, value] : now[which]) {
                if (std::exchange(last_[which][key], value) == value) continue;
                add({.kind = which == 0 ? Kind::write : Kind::transient_write,
                     .words = {key},
                     .value = value});
            }
        }
    }

    const Scenario& scenario_;
    Observation& seen_;
    std::vector<Frame> frames_;
    /// The storage and transient storage, as the events so far leave them.
    std::array<Slots, 2> last_;
    unsigned depth_ = 0;
};

class Follower final : public evm::Tracer {
public:
    Follower(Watcher& watcher, Observation& seen, Patience patience)
        : watcher_(watcher), seen_(seen), instructions_left_(std::to_underlying(patience)) {}

    void before_instruction(evm::Machine& /*machine*/, const evm::Step& step) override {
        if (instructions_left_-- == 0 || step.memory.size() > most_memory) throw TooLong{};
        if (!watcher_.runs_own_code()) return;
        seen_.has_run[step.opcode] = true;
        seen_.minds_gas |=
            std::exchange(has_read_gas_, step.opcode == op::GAS) && !is_call(step.opcode);
        if (step.stack.size() < generated::opcode_table[step.opcode].stack_need) return;
        const auto argument = [&](size_t index) {
            return step.stack[step.stack.size() - 1 - index];
        };
        switch (step.opcode) {
            case op::SLOAD:
            case op::SSTORE: seen_.slots.insert(argument(0)); break;
            case op::TLOAD:
            case op::TSTORE: seen_.transient_slots.insert(argument(0)); break;
            case op::BALANCE:
            case op::EXTCODESIZE:
            case op::EXTCODECOPY:
            case op::EXTCODEHASH: seen_.accounts.insert(to_address(argument(0))); break;
            case op::KECCAK256: note_preimage(step.memory, argument(0), argument(1)); break;
            case op::CALL:
            case op::CALLCODE:
            case op::DELEGATECALL:
            case op::STATICCALL:
                seen_.accounts.insert(to_address(argument(1)));
                watcher_.fixes_gas = argument(0) < step.gas / 16;
                break;
            default: break;
        }
    }

private:
    void note_preimage(ByteView memory, const Word& offset, const Word& size) {
        if (offset > memory.size() || size > memory.size() - offset.low()) return;
        const ByteView input = memory.subspan(offset.low(), size.low());
        seen_.preimages.try_emplace(to_word(crypto::keccak256(input)), to_bytes(input));
    }

    Watcher& watcher_;
    Observation& seen_;
    uint32_t instructions_left_;
    bool has_read_gas_ = false;
};

void list_immutables(const Match& match, size_t side, ByteView deployed, Observation& seen) {
    std::map<std::string, Word> values;
    for (const Blank& blank : match.immutables[side]) {
        if (std::ranges::contains(match.immutables[1 - side], blank.name, &Blank::name) &&
            blank.offset + blank.length <= deployed.size()) {
            values.emplace(blank.name, to_word(deployed.subspan(blank.offset, blank.length)));
        }
    }
    for (const auto& [name, value] : values) {
        seen.events.insert(
            seen.events.end() - 1,
            {.kind = Kind::immutable, .value = value, .data = to_bytes(as_bytes(name))});
    }
}

void list_other_code(const Match& match, size_t side, Observation& seen) {
    if (!seen.deployed || !match.has_sources(side)) return;
    Bytes own = match.sides[side]->runtime.bytes;
    for (const Blank& blank : match.deployed_blanks[side]) {
        if (own.size() != seen.deployed->size()) break;
        std::copy_n(seen.deployed->data() + blank.offset, blank.length, own.data() + blank.offset);
    }
    if (own == *seen.deployed) return;
    seen.events.insert(seen.events.end() - 1, {.kind = Kind::deployment, .data = *seen.deployed});
}

Observation play_side(const Match& match, const Scenario& scenario, size_t side,
                      Patience patience) {
    evm::State state;
    for (const auto& [address, account] : scenario.accounts) {
        const bool is_own = address == scenario.self && !scenario.creates;
        state.set_account(address,
                          {.nonce = account.nonce,
                           .balance = account.balance,
                           .code = evm::make_code(is_own ? scenario.codes[side] : account.code)});
    }
    for (const auto& [key, value] : scenario.storage) state.set_storage(scenario.self, key, value);

    Observation seen;
    Watcher watcher(scenario, seen);
    Follower follower(watcher, seen, patience);
    evm::Evm evm;
    evm.set_state(state);
    evm.set_rules(rules_of_comparison());
    evm.set_block(scenario.block);
    evm.set_block_hashes([](uint64_t number) { return symbolic::made_up_block_hash(number); });
    evm.set_interceptor(&watcher);
    evm.set_tracer(&follower);
    evm::Message message{
        .caller = scenario.sender, .value = scenario.value, .gas = Natural{gas_given}};
    Bytes creation = scenario.codes[side];
    if (scenario.creates) {
        append(creation, scenario.calldata);
        message.kind = CallKind::create;
        message.init_code = creation;
    } else {
        message.target = message.code_address = scenario.self;
        message.data = scenario.calldata;
    }
    const evm::Outcome outcome =
        evm.run_message(message, {scenario.origin, scenario.gas_price, scenario.blob_hashes});
    seen.minds_gas |= outcome.exit == Exit::out_of_gas;
    seen.gas_used = gas_given - outcome.gas_left;
    if (scenario.creates && outcome.exit == Exit::success) {
        list_immutables(match, side, watcher.deployed, seen);
        seen.deployed = std::move(watcher.deployed);
    }
    return seen;
}

}  // namespace

std::optional<Observations> play(const Match& match, const Scenario& scenario,
                                 Patience patience) try {
    Observations seen{play_side(match, scenario, 0, patience),
                      play_side(match, scenario, 1, patience)};
    if (seen[0].deployed == seen[1].deployed) return seen;
    for (const size_t side : both_sides) list_other_code(match, side, seen[side]);
    return seen;
} catch (const TooLong&) {
    return std::nullopt;
} catch (const InputError&) {
    return std::nullopt;
}

bool differ(const Observations& observations) {
    const std::vector<Event>& first = observations[0].events;
    const std::vector<Event>& second = observations[1].events;
    return first.back().succeeds ? first != second : first.back() != second.back();
}

}  // namespace assay::check::equiv
