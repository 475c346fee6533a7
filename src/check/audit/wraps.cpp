#include "check/audit/wraps.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "check/audit/effects.hpp"
#include "symbolic/stop.hpp"

namespace assay::check::properties {
namespace {

using term::Op;

/// The optimiser turns `x - 1` into an addition, so a constant this near the top is negative.
constexpr Word most_negated = Word{1} << 200;
constexpr unsigned most_returned_words = 5;
/// The walk over a term recurses.
constexpr unsigned deepest = 2048;

/// The greatest exponent at which a power of the base fits a word.
unsigned greatest_exponent(const Word& base) {
    unsigned exponent = 0;
    for (Word rest = Word::max(); rest >= base; rest = rest / base) ++exponent;
    return exponent;
}

/// Whether it stands for what the skipped turns of a loop have computed.
bool is_from_loop(const term::Store& store, Term word) {
    const Op op = store.op(word);
    return (op == Op::Variable && store.name(word).contains("loop")) ||
           (op == Op::Apply && store.info(store.function(word)).name.contains("loop"));
}

/// For one that a loop carries on the stack, its place there.
std::optional<size_t> place_on_stack(const term::Store& store, Term word) {
    constexpr std::string_view marker = " word ";
    if (store.op(word) != Op::Variable) return std::nullopt;
    const std::string_view name = store.name(word);
    const size_t at = name.rfind(marker);
    return at == std::string_view::npos ? std::nullopt
                                        : parse_number<size_t>(name.substr(at + marker.size()));
}

}  // namespace

Wraps::Wraps(Survey& survey, Scene& scene)
    : survey_(survey), scene_(scene), store_(scene.store), integers_(scene.integers()) {
    const Run& run = scene.run;
    using Kind = project::AbiType::Kind;
    for (const Term word : {run.value, run.entry.timestamp, run.entry.number, run.entry.balance})
        inputs_[word] = false;
    const auto add = [&](Term word, const project::AbiType& type) {
        if (type.kind == Kind::signed_integer || type.kind == Kind::unsigned_integer)
            inputs_[word] = type.kind == Kind::signed_integer;
    };
    for (const Argument& argument : arguments_of(run.door.function)) {
        for (unsigned i = 0; i < (argument.is_in_array() ? 4U : 1U); ++i)
            add(argument.in(scene, term::small(i)).word, *argument.type);
    }
    if (run.door.kind == Door::Kind::deployment) {
        size_t offset = 0;
        for (const project::AbiType& type : survey.contract.constructor_inputs) {
            add(scene.argument(offset / symbolic::word_size), type);
            offset += type.head_size();
        }
    }
    for (const Variable& variable : variables_of(survey)) {
        if (variable.home == Variable::Home::immutable && variable.type.contains("int"))
            inputs_[variable.value] = !variable.is_number();
    }
    for (const auto& [word, is_signed] : inputs_) {
        const std::optional<Term> low = is_signed ? extended_in(word) : std::nullopt;
        if (low) known_[*low] = leaf(word, true);
    }
    // A returned word is signed if the code compares it as such.
    std::set<Term> signed_words;
    for (const Term part : term::subterms(store_, run.path.conditions)) {
        if (store_.op(part) == Op::Slt) signed_words.insert_range(store_.operands(part));
    }
    for (const Event* call : events_of(run, Event::Kind::call)) {
        for (unsigned i = 0; call->reach != Reach::known && i < most_returned_words; ++i) {
            const Term word = returned_word(scene, *call, i);
            inputs_[word] = signed_words.contains(word) ||
                            (i == 1 && selector_of(scene, *call) == selectors::latest_round_data);
        }
    }
}

Term Wraps::is_exact(Term word, std::optional<bool> is_signed, unsigned bits) {
    holds_ = term::one;
    demand(word, is_signed, bits);
    // It is checked once, however often it is read back.
    if (is_signed && !word.is_constant()) known_[word] = leaf(word, *is_signed, bits);
    return holds_;
}

void Wraps::demand(Term word, std::optional<bool> is_signed, unsigned bits) {
    if (word.is_constant()) return;
    const Number number = number_of(word);
    Term fits = term::zero;
    if (is_signed != true) fits = integers_.equal(number.value, word);
    if (is_signed.value_or(number.may_be_negative)) {
        fits =
            store_.either(fits, integers_.equal(number.value, integers_.from_signed(word, bits)));
    }
    holds_ = store_.both(holds_, scene_.path().recall(fits));
}

Wraps::Number Wraps::leaf(Term word, bool is_signed, unsigned bits) {
    return {is_signed ? integers_.from_signed(word, bits) : Wide(word), is_signed};
}

Wraps::Number Wraps::number_of(Term word) {
    if (word.is_constant()) {
        const Word negated = -store_.value(word);
        if (negated.is_zero() || negated > most_negated) return {word};
        return {contract::Arithmetic::negate(store_.constant(negated))};
    }
    if (const auto found = known_.find(word); found != known_.end()) return found->second;
    if (depth_ == deepest)
        symbolic::unsupported("arithmetic more than " + std::to_string(deepest) +
                              " operations deep");
    ++depth_;
    Number number = compute(word);
    --depth_;
    return known_[word] = std::move(number);
}

const Variable* Wraps::variable_at(Term read, unsigned bit) {
    for (const Variable& variable : variables_of(survey_)) {
        if (!variable.place || ((variable.place->field.mask() >> bit) & Word{1}).is_zero())
            continue;
        if (keys_in(survey_, variable, store_.operand(read, 0))) return &variable;
    }
    return nullptr;
}

bool Wraps::is_number(Term word) const {
    constexpr std::array arithmetic{Op::Add,  Op::Sub,        Op::Mul,  Op::Div,
                                    Op::Sdiv, Op::Mod,        Op::Smod, Op::MulDiv,
                                    Op::Exp,  Op::SignExtend, Op::Sar,  Op::Shl};
    // An offset from a hash is a place, and no amount.
    if (survey_.theory.hashes.derive(word)) return false;
    return inputs_.contains(word) || is_from_loop(store_, word) ||
           std::ranges::contains(arithmetic, store_.op(word));
}

std::optional<Term> Wraps::extended_in(Term word) {
    const Op op = store_.op(word);
    if (op != Op::Concat && op != Op::SignExtend) return std::nullopt;
    const Term size = store_.operands(word).back();
    const unsigned bits = op == Op::Concat ? size.id : 8 * (size.id + 1);
    if (size > term::small(term::largest_small) || bits % 8 != 0 || bits == 0 || bits > 256)
        return std::nullopt;
    const Term low = store_.slice(word, 0, bits);
    return store_.sign_extend(low, term::small((bits / 8) - 1)) == word ? std::optional(low)
                                                                        : std::nullopt;
}

bool Wraps::is_typed(Term word) {
    const bool is_part = store_.op(word) == Op::Slice;
    const Term whole = is_part ? store_.operand(word, 0) : word;
    if (!std::ranges::contains(survey_.reads_in(whole), whole)) return is_number(whole);
    return variable_at(whole, is_part ? store_.operand(word, 1).id : 0) != nullptr;
}

Wraps::Number Wraps::slice(Term word) {
    const Term whole = store_.operand(word, 0);
    const unsigned from = store_.operand(word, 1).id;
    const unsigned width = store_.operand(word, 2).id;
    const auto demand_no_bits_up_to = [&](unsigned end) {
        if (end <= from + width) return;
        has_arithmetic = true;
        cuts.insert(width);
        holds_ = store_.both(holds_,
                             store_.is_zero(store_.slice(whole, from + width, end - from - width)));
    };
    if (store_.op(whole) == Op::Ite) {
        const std::vector<Term> parts(std::from_range, store_.operands(whole));
        const Number then = number_of(store_.slice(parts[1], from, width));
        const Number otherwise = number_of(store_.slice(parts[2], from, width));
        return {integers_.select(parts[0], then.value, otherwise.value),
                then.may_be_negative || otherwise.may_be_negative};
    }
    if (std::ranges::contains(survey_.reads_in(whole), whole)) {
        const Variable* variable = variable_at(whole, from);
        if (variable == nullptr || !variable->type.contains("int")) return {word};
        const Field field = variable->place->field;
        if (variable->is_number()) {
            demand_no_bits_up_to(field.from + field.width);
            return {word};
        }
        return from == field.from ? leaf(field.in(store_, whole), true, field.width) : Number{word};
    }
    if (!is_number(whole)) return {word};
    has_arithmetic = true;
    if (from == 0) {
        cuts.insert(width);
        return number_of(whole);
    }
    demand(whole, std::nullopt);
    demand_no_bits_up_to(256);
    return {word};
}

Wraps::Number Wraps::product(Term word, Term a, Term b) {
    const Number first = number_of(a);
    const Number second = number_of(b);
    const bool is_negated = b.is_constant() && second.value.plus.empty();
    if (first.may_be_negative || second.may_be_negative || is_negated) {
        return {integers_.multiply(first.value, second.value), true};
    }
    demand(a, false);
    demand(b, false);
    holds_ = store_.both(holds_, scene_.path().recall(store_.is_zero(store_.mul_overflows(a, b))));
    return {word};
}

Wraps::Number Wraps::compute(Term word) {
    if (const auto input = inputs_.find(word); input != inputs_.end())
        return leaf(word, input->second);
    const std::vector<Term> operands(std::from_range, store_.operands(word));
    const Op op = store_.op(word);
    has_arithmetic |= is_number(word);
    if (is_from_loop(store_, word)) {
        const std::optional<size_t> place = place_on_stack(store_, word);
        if (place) carried.insert(*place);
        if (!place) holds_ = term::zero;
    }
    if ((op == Op::Add || op == Op::Sub) && is_number(word)) {
        const Number a = number_of(operands[0]);
        const Number b = number_of(operands[1]);
        return {
            op == Op::Add ? integers_.add(a.value, b.value) : integers_.subtract(a.value, b.value),
            a.may_be_negative || b.may_be_negative};
    }
    if (op == Op::Mul) return product(word, operands[0], operands[1]);
    if (op == Op::Shl && operands[1].is_constant()) {
        return product(word, operands[0], store_.shl(term::one, operands[1]));
    }
    if (op == Op::Slice) return slice(word);
    if (const std::optional<Term> low = extended_in(word)) {
        const Number inner = number_of(*low);
        // Bits whose type is not known are taken to be signed already.
        const bool is_opaque = !inner.may_be_negative && inner.value.minus.empty() &&
                               inner.value.plus == contract::Limbs{*low} && !is_typed(*low);
        return is_opaque ? leaf(word, true) : Number{inner.value, true};
    }
    if (op == Op::Ite) {
        // What the branch that is not taken demands does not count.
        const Term before = std::exchange(holds_, term::one);
        const auto known = known_;
        const Number then = number_of(operands[1]);
        const Term if_then = std::exchange(holds_, term::one);
        known_ = known;
        const Number otherwise = number_of(operands[2]);
        known_ = known;
        holds_ = store_.both(before, store_.ite(operands[0], if_then, holds_));
        return {integers_.select(operands[0], then.value, otherwise.value),
                then.may_be_negative || otherwise.may_be_negative};
    }
    if (op == Op::Apply && std::ranges::contains(survey_.reads_in(word), word)) {
        const Variable* variable = variable_at(word, 0);
        return leaf(word, variable != nullptr && variable->type == "int256");
    }
    if (op == Op::Exp && operands[0].is_constant() && operands[0] > term::one) {
        holds_ = store_.both(
            holds_,
            store_.le(operands[1], term::small(greatest_exponent(store_.value(operands[0])))));
    }
    const bool is_signed = op == Op::Sdiv || op == Op::Smod || op == Op::Sar;
    const bool is_unsigned =
        op == Op::Div || op == Op::Mod || op == Op::MulDiv || op == Op::Shr || op == Op::Exp;
    for (const Term operand : operands) {
        if (is_signed || is_unsigned) demand(operand, is_signed);
        // These pack values into a word, or choose one without a branch.
        if (op == Op::Concat || op == Op::Or || op == Op::Xor)
            demand(operand, std::nullopt, bit_length(store_.facts(operand).max));
    }
    return leaf(word, is_signed);
}

}  // namespace assay::check::properties
