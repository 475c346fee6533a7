#include "symbolic/domain.hpp"

#include <algorithm>

#include "crypto/keccak.hpp"
#include "symbolic/forked.hpp"
#include "symbolic/stop.hpp"
#include "term/walk.hpp"

namespace assay::symbolic {
namespace {

using term::zero;

constexpr uint64_t largest_memory = uint64_t{1} << 32U;
constexpr uint64_t plenty_of_gas = uint64_t{1} << 60U;

}  // namespace

Hash made_up_block_hash(const Word& number) {
    return crypto::keccak256(as_bytes(to_decimal(number)));
}

Types::Words Domain::pop_many(size_t count) {
    for (size_t i = 0; i < count; ++i) topics_.at(i) = pop();
    return std::span(topics_).first(count);
}

Exit Domain::charge(const Nat& amount) {
    if (!is_metered()) {
        return amount.is_constant() && amount.value() > ample_gas ? Exit::out_of_gas : Exit::none;
    }
    const Bool lacks = frame().gas < amount;
    if (decide(lacks.term())) return Exit::out_of_gas;
    if (frame().gas.is_constant() && amount.is_constant()) {
        frame().gas = frame().gas - amount;
    } else {
        frame().gas = {store, store.sub(frame().gas.term(store), amount.term(store))};
    }
    return Exit::none;
}

/// A limit that ample gas would not reach is no limit, nor is one that grows with `gasleft()`.
void Domain::fix_gas() {
    const Term gas = frame().gas.term(store);
    const auto& caller = state.machine.waiting;
    if (!gas.is_constant() && caller && caller->frame.gas.is_ample()) {
        const Term is_ample = store.le(store.constant(ample_gas), gas);
        Term has_plenty = term::one;
        for (const Term part : subterms(store, {&gas, 1})) {
            if (!theory.is_gas_reading(part)) continue;
            has_plenty = store.both(has_plenty, store.le(store.constant(plenty_of_gas), part));
        }
        const bool is_share =
            !implies(store.is_zero(has_plenty)) && implies(store.implies(has_plenty, is_ample));
        if (is_share || decide(is_ample)) {
            frame().gas = Nat::ample();
            return;
        }
    }
    if (const auto value = only_value(gas)) frame().gas = Nat{*value};
}

Exit Domain::jump_to(Term destination) {
    const Code& code = *frame().code;
    if (!destination.is_constant() && !decide(store.lt(destination, code.data().size))) {
        return Exit::invalid_jump;
    }
    const assay::Word pc = choose(destination);
    if (!code.is_destination(pc)) return Exit::invalid_jump;
    frame().next_pc = pc.low();
    return Exit::none;
}

void Domain::open_frame(const Message& message) {
    lose_undo();
    Machine& machine = state.machine;
    Frame child{.message = message, .checkpoint = machine.world, .gas = message.gas};
    if (machine.phase != Phase::done) {
        machine.waiting = std::make_shared<const Waiting>(std::move(frame()), machine.waiting);
    }
    frame() = std::move(child);
    machine.phase = Phase::entering;
}

void Domain::close_frame() {
    const std::shared_ptr<const Waiting> parent = state.machine.waiting;
    frame() = parent->frame;
    state.machine.waiting = parent->next;
}

void Domain::set_target(Term target) {
    // An address made from a hash is not that of a precompile, or zero.
    const Term is_large = store.lt(store.constant(UINT32_MAX), target);
    assume(is_large, "a new contract has the address of a precompile");
    frame().message.target = resolve(target);
}

void Domain::load_init_code(const Data& code) {
    const int64_t size = choose_size(code.size, "bytes of creation code");
    frame().code = std::make_shared<const Code>(*this, code, size);
}

void Domain::load_code(Term account) {
    account = resolve(account);
    if (is_stranger(account) && decide(get_code_size(account).term(store))) {
        unsupported("running unknown code");
    }
    const auto code = Forked(*this).code(account, find(account));
    frame().code = code ? code : std::make_shared<Code>();
    if (is_metered() && state.machine.world->has_lost_prices && !frame().code->bytes().empty()) {
        unsupported("a limit on the gas of known code after unknown code has run");
    }
}

Nat Domain::get_memory_size() {
    if (state.machine.is_havocked) unsupported("MSIZE after a loop that is not unrolled");
    Term size = store.constant(frame().extent.least);
    for (const auto& [offset, length] : frame().extent.ranges) {
        // The path has shown a range that is not empty to be small, and the slice says so.
        const Term last = store.slice(store.add(store.add(offset, length), term::small(31)), 5, 64);
        const Term end = store.ite(length, store.shl(last, term::small(5)), zero);
        size = store.ite(store.lt(size, end), end, size);
    }
    return {store, size};
}

/// No gas buys a range past 2^40, and ample gas is taken not to buy one that is surely past 2^32.
Bool Domain::memory_covers(Term offset, Term size) {
    if (size == zero) return true;
    const term::Facts start = store.facts(offset);
    const term::Facts length = store.facts(size);
    if (start.max > farthest_offset || length.max > farthest_offset) {
        const Term limit = store.constant(farthest_offset);
        const Term is_far = store.either(store.lt(limit, offset), store.lt(limit, size));
        if (decide(store.both(size, is_far))) throw OutOfGas{};
    }
    if ((start.min > largest_memory || length.min > largest_memory) && decide(size)) {
        throw OutOfGas{};
    }
    if (!is_metered()) {
        grow_memory(offset, size);
        return true;
    }
    return start.is_exact() && length.is_exact() && start.min + length.min <= frame().extent.least;
}

void Domain::grow_memory(Term offset, Term size) {
    if (size == zero) return;
    Extent& extent = frame().extent;
    if (offset.is_constant() && size.is_constant()) {
        const uint64_t end = store.value(offset).low() + store.value(size).low();
        extent.least = std::max(extent.least, (end + word_size - 1) / word_size * word_size);
    } else if (!std::ranges::contains(extent.ranges, Entry{offset, size})) {
        extent.ranges.push_back({offset, size});
    }
}

Types::Slot Domain::find_own_slot(Term key) {
    // When solc folds the hash of a mapping's key, it mostly still writes the input to memory.
    if (key.is_constant() && frame().memory.below == nullptr &&
        theory.hashes.is_unexplained(store.value(key))) {
        const std::array input{read_word(zero), read_word(term::small(word_size))};
        if (std::ranges::all_of(input, &Term::is_constant)) {
            theory.hashes.keccak(input, 2 * word_size);
        }
    }
    return find_slot(frame().message.target, key);
}

Term Domain::get_block_hash(Term number) {
    if (theory.chain != nullptr) return Forked(*this).block_hash(number);
    const auto real = [](std::span<const assay::Word> arguments) {
        return to_word(made_up_block_hash(arguments[0]));
    };
    const term::Function function =
        theory.symbols.function({.name = "blockhash", .usual = real}, Symbols::Nature::real);
    return theory.symbols.call(function, {&number, 1});
}

}  // namespace assay::symbolic
