#include "check/equiv/stepper.hpp"

#include "base/hex.hpp"
#include "check/equiv/bytes.hpp"
#include "generated/opcodes.hpp"
#include "symbolic/capacity.hpp"
#include "symbolic/havoc.hpp"
#include "term/walk.hpp"

namespace assay::check::equiv {
namespace {

namespace op = generated::op;
using symbolic::CallKind;
using symbolic::Domain;
using symbolic::Exit;
using symbolic::Phase;
using symbolic::Stop;

/// Freeing a trail recurses.
constexpr unsigned longest_trail = 4096;
/// A wider slice of a word is the word, multiplied or divided.
constexpr unsigned widest_field = 240;
constexpr uint64_t most_allocated = uint64_t{1} << 36U;

bool is_call_at(const symbolic::Code& code, size_t pc) {
    return pc < code.bytes().size() && is_call(code.bytes()[pc]);
}

/// After any number of turns a loop may have allocated any amount, but proofs assume that memory
/// stays small. So a side is not taken to fail for having allocated far more than that.
void rule_out_exhaustion(Domain& domain) {
    const Exit exit = domain.state.machine.exit;
    if (exit != Exit::out_of_gas && (exit != Exit::revert || !has_panicked_for_memory(domain)))
        return;
    const Term free = domain.read_word(term::small(symbolic::free_memory_pointer));
    domain.state.path.add(domain.store,
                          domain.store.le(free, domain.store.constant(most_allocated)));
}

}  // namespace

bool has_panicked_for_memory(Domain& domain) {
    const Data output = domain.get_output();
    return output.size == term::small(selector_size + symbolic::word_size) &&
           constant_bytes(domain, output) == parse_hex("4e487b71" + std::string(62, '0') + "41");
}

void resume(Runner& runner) {
    runner.pose = Pose::running;
    runner.machine.frame.sites.clear();
}

Stepper::Stepper(Inputs& symbols, Callees callees, const solve::Limits& limits)
    : inputs(symbols),
      store(symbols.store),
      callees_(callees),
      domain_(inputs.theory,
              {.rules = rules_of_comparison(),
               .limits = limits,
               .largest_size = inputs.match.options.effort.length.value_or(default_length),
               .shows_instructions = true,
               .hashes_any_length = callees == Callees::any},
              this) {
    domain_.stops_at_landings = true;
    domain_.most_forks = 2;
    for (const size_t side : both_sides) {
        const symbolic::Code& code = *inputs.codes[side];
        for (const Word& value : pushed_values(code.bytes())) {
            // The others are more likely offsets in memory or calldata.
            const uint64_t rest = value.low() % symbolic::word_size;
            if (value < code.bytes().size() && code.is_landing(value.low()) && value > 8 &&
                rest != 0 && rest != selector_size) {
                labels_[side].insert(store.constant(value));
            }
        }
    }
}

/// Only the search is steered by it, as long as one place has one instruction and one height.
Place Stepper::place_of(const symbolic::Frame& frame, size_t side) const {
    constexpr uint64_t multiplier = 0x9e3779b97f4a7c15;
    uint64_t callers = 0;
    for (const Term item : std::span(frame.stack).first(frame.height)) {
        if (item.is_constant() && labels_[side].contains(item)) {
            callers = (callers + item.id) * multiplier;
        }
    }
    return (callers & ~uint64_t{UINT32_MAX}) | ((frame.pc << 11U) + frame.height + 1);
}

void Stepper::advance(Pair pair, size_t side, std::vector<Pair>& out) {
    pair_ = &pair;
    side_ = side;
    domain_.pending.clear();
    try {
        const Mount mount(domain_.state, pair, side);
        pair.sides[side].pose = run(pair, side, out);
        domain_.settle();
    } catch (Stop& stop) {
        queue_forks(pair, side, out);
        if (stop.kind == Stop::Kind::infeasible) return;
        pair.stop = std::move(stop);
    }
    out.push_back(std::move(pair));
}

Pose Stepper::run(Pair& pair, size_t side, std::vector<Pair>& out) {
    Machine& machine = domain_.state.machine;
    Runner& runner = pair.sides[side];
    while (machine.phase != Phase::done) {
        if (limits().reached()) throw symbolic::OutOfTime{};
        if (has_too_many_values(store, machine.frame))
            symbolic::unsupported("a run with so many values");
        // The limit on a callee's gas is compared and never spent, so lost prices do not matter.
        machine.is_havocked = runner.has_skipped_turns && machine.phase != Phase::entering;
        std::optional<Pose> pose;
        try {
            domain_.step();
        } catch (const Arrival&) {
            pose = Pose::calling;
        } catch (const symbolic::Pause&) {
            domain_.state = domain_.before_step();
            pose = Pose::paused;
        }
        queue_forks(pair, side, out);
        if (pose) return *pose;
        if (machine.waiting != nullptr || !has_landed(machine)) continue;
        const Place place = place_of(machine.frame, side);
        if (runner.trail && runner.trail->length == longest_trail) runner.trail = nullptr;
        const unsigned length = runner.trail ? runner.trail->length + 1 : 1;
        runner.trail = std::make_shared<const Trail>(place, std::move(runner.trail), length);
        if (heads[side].contains(place)) return Pose::looping;
    }
    if (runner.has_skipped_turns) rule_out_exhaustion(domain_);
    return Pose::ended;
}

void Stepper::queue_forks(const Pair& pair, size_t side, std::vector<Pair>& out) {
    for (symbolic::State& state : domain_.pending) {
        Pair& other = out.emplace_back(pair);
        other.sides[side].machine = std::move(state.machine);
        other.sides[side].pose = Pose::running;
        other.path = std::move(state.path);
    }
    domain_.pending.clear();
}

/// A call that cannot be paid for reaches nobody, so it is no event.
std::optional<Exit> Stepper::enter_frame(Domain& domain) {
    if (pair_->sides[side_].is_admitted) return std::nullopt;
    const symbolic::Message message = domain.get_message();
    if (message.kind != CallKind::delegate_call && message.value != term::zero) {
        inputs.reentry.has_used_balance = true;
        if (domain.decide(store.lt(domain.get_balance(message.caller), message.value))) {
            pair_->sides[side_].has_written = true;
            return Exit::insufficient_balance;
        }
    }
    throw Arrival{};
}

Exit Stepper::exit_frame(Domain& /*domain*/, Exit exit) {
    pair_->sides[side_].is_admitted = false;
    return exit;
}

void Stepper::log(Domain& domain, Term /*account*/, std::span<const Term> topics,
                  const Data& data) {
    edit_record(domain.state.machine)
        .logs.push_back({pair_->calls, {topics.begin(), topics.end()}, data});
}

std::optional<Term> Stepper::recall_hash(Domain& domain, const Data& data) {
    if (callees_ != Callees::any || domain.only_value(data.size)) return std::nullopt;
    std::vector<Hashed> earlier = record_of(domain.state.machine).hashes;
    earlier.append_range(record_of(pair_->sides[1 - side_].machine).hashes);
    const auto is_impossible = [&](Term condition) {
        return domain.implies(store.is_zero(condition));
    };
    for (const auto& [input, hash] : earlier) {
        if (domain.implies(store.eq(input.size, data.size)) &&
            std::ranges::all_of(differences(inputs, domain, input, data), is_impossible)) {
            return hash;
        }
    }
    const Term hash = domain.Values::keccak(data);
    edit_record(domain.state.machine).hashes.push_back({data, hash});
    return hash;
}

void Stepper::before_instruction(Domain& domain) {
    const symbolic::Frame& frame = domain.state.machine.frame;
    const uint8_t opcode = frame.code->opcode_at(frame.pc);
    if (opcode == op::GAS && !is_call_at(*frame.code, frame.pc + 1)) {
        inputs.assumptions.insert("both sides read the same amounts of gas");
    }
    inputs.reentry.has_used_balance |= opcode == op::BALANCE || opcode == op::SELFBALANCE;
    pair_->sides[side_].has_written |=
        opcode == op::SSTORE || opcode == op::TSTORE || (opcode >= op::LOG0 && opcode <= op::LOG4);
    if (frame.height == 0) return;
    if (opcode == op::SLOAD || opcode == op::SSTORE) bound_length(domain.peek(0));
    if (opcode == op::SELFDESTRUCT) {
        edit_record(domain.state.machine).heir = domain.to_address(domain.peek(0));
    }
}

/// Bytecode has no layout, but a slot holds the length of an array if the code has weighed its
/// value as a whole on the way to that slot's hash. The slot of a string is taken apart instead.
void Stepper::bound_length(Term key) {
    const auto derived = inputs.theory.hashes.derive(key);
    if (!derived || derived->input.size != symbolic::word_size) return;
    Path& path = domain_.state.path;
    std::vector<Term> roots = path.conditions;
    roots.push_back(derived->offset);
    const std::vector<Term> parts = subterms(store, roots);
    for (const Term value : parts) {
        if (!inputs.is_stored_value(value) || store.operand(value, 0) != derived->input.words[0])
            continue;
        const auto is_field = [&](Term part) {
            return store.op(part) == term::Op::Slice && store.operand(part, 0) == value &&
                   store.operand(part, 2) < term::small(widest_field);
        };
        const Term fits = store.le(value, store.constant(UINT64_MAX));
        if (path.recall(store, fits) == term::one || std::ranges::any_of(parts, is_field)) continue;
        path.add(store, fits);
        inputs.assumptions.insert(guessed_length);
    }
}

}  // namespace assay::check::equiv
