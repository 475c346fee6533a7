#include "check/equiv/inputs.hpp"

#include "check/search/layout.hpp"
#include "symbolic/strangers.hpp"
#include "term/walk.hpp"

namespace assay::check::equiv {
namespace {

using namespace std::chrono_literals;
using solve::Status;
using symbolic::word_size;
using term::small;
using term::zero;
using Nature = symbolic::Symbols::Nature;

constexpr auto alignment_budget = 500ms;

}  // namespace

generated::Rules rules_of_comparison() { return generated::rules_of(generated::Fork::osaka); }

Inputs::Inputs(const Match& compared, Ether ether)
    : match(compared), theory(match.literals), store(theory.store) {
    const Word last_address = term::low_mask(symbolic::address_bits);
    self = store.variable_between("this", last_reserved_address + 1, last_address);
    sender = variable("msg.sender", symbolic::address_bits);
    value = variable("msg.value", 128);
    for (Term& hash : blob_hashes_) hash = store.variable("blobhash");
    machine.transaction = {.origin = variable("tx.origin", symbolic::address_bits),
                           .gas_price = variable("tx.gasprice"),
                           .blob_hashes = blob_hashes_};
    machine.block = {.chain_id = variable("block.chainid"),
                     .coinbase = variable("block.coinbase", symbolic::address_bits),
                     .number = variable("block.number"),
                     .timestamp = variable("block.timestamp"),
                     .gas_limit = {store, variable("block.gaslimit", 63)},
                     .prev_randao = variable("block.prevrandao"),
                     .base_fee = variable("block.basefee"),
                     .blob_base_fee = variable("block.blobbasefee")};
    if (match.options.create) arguments = tape("arguments");
    for (const size_t side : both_sides) load_code(side);
    make_world(ether);
}

Term Inputs::variable(const std::string& name, unsigned bits) {
    return theory.symbols.variable(name, term::low_mask(bits));
}

Term Inputs::blank(const std::string& name) {
    const auto found = match.paddings.find(name);
    const Padding padding = found == match.paddings.end() ? Padding{} : found->second;
    Term word = variable(name, padding.bits);
    if (padding.kind == Padding::Kind::zeros_below) {
        word = store.shl(word, small(256 - padding.bits));
    } else if (padding.kind == Padding::Kind::sign_above) {
        word = store.sign_extend(word, small((padding.bits / 8) - 1));
    }
    return blanks[name] = word;
}

void Inputs::load_code(size_t side) {
    symbolic::Reasoner anywhere(store);
    const Bytes& bytes = match.code(side).bytes;
    symbolic::Buffer buffer;
    buffer.copy(anywhere, zero, symbolic::constant_data(store, bytes));
    for (const Blank& place : match.blanks[side]) {
        buffer.write(store, store.constant(place.offset), blank(place.name), place.length);
    }
    const Data linked = buffer.read(anywhere, zero, store.constant(bytes.size()));
    symbolic::Code code(anywhere, linked, std::ssize(bytes));
    if (match.options.create) code.append(anywhere, arguments);
    codes[side] = std::make_shared<const symbolic::Code>(std::move(code));
}

/// The contract's own code is not listed, so both sides see one size and one hash at its address.
void Inputs::make_world(Ether ether) {
    symbolic::World world;
    symbolic::admit_strangers(theory, world, "first");
    symbolic::forget_balances(theory, world, "first");
    symbolic::forget_nonces(theory, world, "first");
    symbolic::Account account{.address = self};
    if (match.options.create) {
        account.code = std::make_shared<const symbolic::Code>();
        world.nonces.push_back({self, term::one});
    } else {
        forget_storage(account, "first");
        symbolic::forget_transient(theory, account, "first");
        facts.add(store, store.apply(world.unknown_code->sizes, {&self, 1}));
    }
    const Term balance = store.apply(world.arbitrary_balances->values, {&self, 1});
    if (ether == Ether::has_arrived) facts.add(store, store.le(value, balance));
    world.accounts.push_back(std::make_shared<const symbolic::Account>(std::move(account)));
    machine.world = std::make_shared<const symbolic::World>(std::move(world));
}

/// What one side calls the length of an array, the other may use for any number.
Term Inputs::is_declared_length(symbolic::Theory& terms, Term slot) {
    std::vector<Term> opinions;
    for (const Side* side : match.sides) {
        if (side->contract == nullptr || side->contract->storage.variables.empty()) continue;
        opinions.push_back(is_array_length(terms, side->contract->storage, slot));
    }
    if (opinions.empty()) return zero;
    if (opinions.size() == 1 && opinions[0] != zero) assumptions.insert(guessed_length);
    return store.both(opinions.front(), opinions.back());
}

void Inputs::forget_storage(symbolic::Account& account, const std::string& name) {
    symbolic::forget_storage(theory, account, name);
    symbolic::ArbitraryStorage storage = *account.arbitrary;
    storages_.insert(storage.values);
    storage.is_length = std::bind_front(&Inputs::is_declared_length, this);
    account.arbitrary = std::make_shared<const symbolic::ArbitraryStorage>(std::move(storage));
}

bool Inputs::is_stored_value(Term term) const {
    return store.op(term) == term::Op::Apply && storages_.contains(store.function(term));
}

Machine Inputs::start(size_t side, const Data& data) const {
    Machine started = machine;
    started.phase = symbolic::Phase::running;
    started.frame = {.message = {.kind = symbolic::CallKind::call,
                                 .caller = sender,
                                 .target = self,
                                 .code_address = self,
                                 .value = value,
                                 .gas = symbolic::Nat::ample(),
                                 .data = data},
                     .checkpoint = machine.world,
                     .code = codes[side],
                     .gas = symbolic::Nat::ample()};
    return started;
}

Data Inputs::tape(const std::string& name, std::vector<Term> keys) {
    const term::Function words = theory.symbols.function({.name = name}, Nature::arbitrary);

    const term::Function sizes =
        theory.symbols.function({.name = name + " size", .max = UINT32_MAX}, Nature::arbitrary);
    tapes_[words] = [this, name, sizes](std::span<const Term> given) {
        return given.empty() ? variable(name + " size", 32) : store.apply(sizes, given);
    };
    const Term size = tapes_[words](keys);
    const auto word_at = [words, keys](term::Store& terms, Term offset) {
        std::vector<Term> operands = keys;
        operands.push_back(offset);
        return terms.apply(words, operands);
    };
    return {std::make_shared<const symbolic::Layer>(symbolic::Tape{word_at}), zero, size};
}

bool Inputs::is_tape_word(Term term) const {
    return store.op(term) == term::Op::Apply && tapes_.contains(store.function(term));
}

/// The selector ends the tape's first word, so that each argument is a whole one.
Data Inputs::calldata(const std::string& name, Term selector, Path& path) {
    const symbolic::Generator any = std::get<symbolic::Tape>(tape(name).layers->write).word_at;
    path.add(store, store.eq(any(store, zero), selector));
    const auto word_at = [any, selector](term::Store& terms, Term offset) {
        return offset == zero ? selector : any(terms, offset);
    };
    const Term start = small(word_size - selector_size);
    const Term size = store.add(theory.symbols.variable(name + " size", UINT32_MAX - selector_size),
                                small(selector_size));
    tapes_[store.function(any(store, zero))] = [end = store.add(start, size)](auto) { return end; };
    return {std::make_shared<const symbolic::Layer>(symbolic::Tape{word_at}), start, size};
}

std::pair<Term, Term> Inputs::conditions_on(Term tape_word) {
    const term::Function words = store.function(tape_word);
    std::vector<Term> operands(std::from_range, store.operands(tape_word));
    const Term offset = operands.back();
    const Term end = tapes_.at(words)(std::span(operands).first(operands.size() - 1));
    const Term left = store.ite(store.lt(offset, end), store.sub(end, offset), zero);
    const Term lead = store.slice(offset, 0, 5);
    const Term is_whole = store.le(small(word_size), left);
    const Term is_past = store.both(store.is_zero(left), store.is_zero(tape_word));

    const Term shift = store.shl(lead, small(3));
    operands.back() = store.bit_and(offset, store.constant(~Word{word_size - 1}));
    const Term first = store.shl(store.apply(words, operands), shift);
    operands.back() = store.add(operands.back(), small(word_size));
    const Term second = store.shr(store.apply(words, operands), store.sub(small(256), shift));
    const Term lost = store.shr(store.constant(Word::max()), store.shl(left, small(3)));
    return {store.both(store.is_zero(lead), store.either(is_whole, is_past)),
            store.eq(tape_word, store.bit_and(store.bit_or(first, second), store.bit_not(lost)))};
}

solve::Answer Inputs::solve(std::vector<Term>& conditions, const solve::Witness& hint,
                            const solve::Limits& limits) {
    solve::Answer answer = theory.solver.check(conditions, hint, limits);
    if (answer.status != Status::Sat) return answer;
    std::vector<Term> aligned = conditions;
    std::vector<Term> lemmas;
    for (const Term term : subterms(store, conditions)) {
        if (!is_tape_word(term)) continue;
        const Term offset = store.operands(term).back();
        if (offset.is_constant() && store.slice(offset, 0, 5) == zero) continue;
        const auto [is_easy, is_exact] = conditions_on(term);
        aligned.push_back(is_easy);
        lemmas.push_back(is_exact);
    }
    if (lemmas.empty()) return answer;
    solve::Answer easy =
        theory.solver.check(aligned, answer.model, symbolic::within(limits, alignment_budget));
    if (easy.status == Status::Sat) {
        conditions = std::move(aligned);
        return easy;
    }
    conditions.append_range(lemmas);
    return theory.solver.check(conditions, answer.model, limits);
}

}  // namespace assay::check::equiv
