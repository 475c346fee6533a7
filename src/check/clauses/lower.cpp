#include "check/clauses/lower.hpp"

#include <algorithm>

#include "check/contract/subject.hpp"

namespace assay::check::clauses {
namespace {

using contract::Arithmetic;
using contract::Limbs;
using lang::Expr;
using Kind = Expr::Kind;
using symbolic::unsupported;
using term::one;
using term::zero;

/// A power with a greater exponent is too wide to reason about.
constexpr unsigned greatest_exponent = 512;
constexpr size_t most_limbs = 64;
constexpr Word sign_bit = Word{1} << 255U;

/// The condition, or else one that may be anything.
template <class Lower>
Term attempt(term::Store& store, const Frame& frame, const Lower& lower) {
    try {
        return lower();
    } catch (const symbolic::Stop& stop) {
        if (frame.obstacle) *frame.obstacle = stop.reason;
        return store.variable("unsupported", 1);
    }
}

/// The number in two's complement, if the path shows that a word holds it so.
std::optional<Term> signed_word(Scene& scene, const Lowering::Value& value) {
    if (value.word) return value.word;
    Arithmetic& integers = scene.integers();
    const Wide limit = scene.store.constant(sign_bit);
    const Term fits = scene.store.both(integers.less(value.number, limit),
                                       integers.at_most(Arithmetic::negate(limit), value.number));
    if (!scene.path().implies(fits)) return std::nullopt;
    return integers.low_word(value.number);
}

/// How many bits of a word in two's complement are more than copies of its sign, at most.
unsigned significant_bits(const term::Store& store, Term word) {
    if (store.op(word) == term::Op::SignExtend && store.operand(word, 1).is_constant()) {
        const Word bytes = std::min(store.value(store.operand(word, 1)), Word{31}) + 1;
        return 8 * static_cast<unsigned>(bytes.low());
    }
    const term::Facts facts = store.facts(word);
    return 1 + std::min<unsigned>(bit_length(facts.max), bit_length(~facts.min));
}

/// A signed product, quotient or remainder as the code computes it, where that cannot overflow. The
/// solver is slow to see that the one on magnitudes is the same.
std::optional<Lowering::Value> on_signed_words(Scene& scene, Kind kind,
                                               const Lowering::Value& first,
                                               const Lowering::Value& second) {
    if (kind != Kind::multiply && kind != Kind::divide && kind != Kind::remainder) return {};
    if (!first.word && !second.word) return {};
    const auto a = signed_word(scene, first);
    const auto b = signed_word(scene, second);
    if (!a || !b) return {};
    term::Store& store = scene.store;
    const auto negates_least = [&](Term x, Term y) {
        return store.both(store.eq(x, store.constant(sign_bit)),
                          store.eq(y, store.constant(Word::max())));
    };
    const Term word = kind == Kind::multiply ? store.mul(*a, *b)
                      : kind == Kind::divide ? store.sdiv(*a, *b)
                                             : store.smod(*a, *b);
    const auto divides_back = [&](Term x, Term y) {
        return scene.path().implies(
            store.both(store.implies(store.truth(x), store.eq(store.sdiv(word, x), y)),
                       store.is_zero(negates_least(y, x))));
    };
    if (kind == Kind::divide && !scene.path().implies(store.is_zero(negates_least(*a, *b))))
        return {};
    if (kind == Kind::multiply && significant_bits(store, *a) + significant_bits(store, *b) > 256 &&
        !divides_back(*a, *b) && !divides_back(*b, *a)) {
        return {};
    }
    return Lowering::Value{scene.integers().from_signed(word, 256),
                           kind == Kind::multiply ? one : store.truth(*b), word};
}

}  // namespace

Wide Lowering::constant(const lang::Integer& number) {
    Limbs limbs;
    for (lang::Integer rest = abs(number); rest != 0; rest >>= 256U) {
        limbs.push_back(store_.constant(lang::wrap_to_word(rest)));
    }
    return number < 0 ? Wide{{}, limbs} : Wide{limbs, {}};
}

Lowering::Value Lowering::value(const Expr& node) {
    switch (node.kind) {
        case Kind::constant: return {constant(node.value)};
        case Kind::variable:
            if (node.variable.kind == lang::Variable::Kind::bound)
                return bound_.at(node.variable.index);
            [[fallthrough]];
        case Kind::index:
        case Kind::member: return read(*node.type, place(node), moment_of(node));
        case Kind::context: return context(node);
        case Kind::length: {
            const Expr& whole = node.operands[0];
            if (whole.kind == Kind::text) return {store_.constant(whole.bytes.size())};
            const Place found = place(whole);
            return {length_of(*whole.type, found, moment_of(whole)), found.is_defined};
        }
        case Kind::sum: return total(node);
        case Kind::keccak: {
            Term is_defined = one;
            Data input;
            for (const Expr& part : node.operands) {
                input = concat(scene_.path(), input, bytes_of(part, is_defined));
            }
            return {hash(input), is_defined};
        }
        case Kind::forall: return quantified(node);
        case Kind::logical_and:
        case Kind::logical_or:
        case Kind::conditional: return logical(node);
        default: break;
    }
    const Value first = value(node.operands[0]);
    if (node.operands.size() == 1) {
        Value result = unary(node, first);
        result.is_defined = store_.both(first.is_defined, result.is_defined);
        return result;
    }
    const Value second = value(node.operands[1]);
    const auto on_words = on_signed_words(scene_, node.kind, first, second);
    Value result = on_words ? *on_words : binary(node, first.number, second.number);
    result.is_defined =
        store_.both(store_.both(first.is_defined, second.is_defined), result.is_defined);
    return result;
}

Lowering::Value Lowering::context(const Expr& node) {
    const contract::Run& run = scene_.run;
    const bool deploys = run.door.kind == contract::Door::Kind::deployment;
    using enum lang::Context;
    switch (node.context) {
        case self: return {scene_.self()};
        case sender: return {run.sender};
        case lang::Context::value: return {run.value};
        case selector:
            return {deploys ? zero : store_.slice(scene_.word(run.calldata, zero), 224, 32)};
        case calldata_size: return {deploys ? zero : run.calldata.size};
        case origin: return {run.origin};
        case gas_price: return {run.gas_price};
        case timestamp: return {moment_of(node).timestamp};
        case number: return {moment_of(node).number};
        default: break;
    }
    // Two blocks may differ in these, and a wait has only the terms of one.
    if (run.door.kind == contract::Door::Kind::wait && !run.is_concrete &&
        &moment_of(node) == &run.end) {
        return {scene_.theory.symbols.variable("later " + node.text, Word::max())};
    }
    switch (node.context) {
        case chain_id: return {run.block.chain_id};
        case coinbase: return {run.block.coinbase};
        case base_fee: return {run.block.base_fee};
        case blob_base_fee: return {run.block.blob_base_fee};
        case gas_limit: return {run.block.gas_limit.term(store_)};
        default: return {run.block.prev_randao};
    }
}

Lowering::Value Lowering::value_where(Term condition, const Expr& node) {
    const Term outer = std::exchange(is_needed_, store_.both(is_needed_, condition));
    Value found = value(node);
    is_needed_ = outer;
    return found;
}

Lowering::Value Lowering::logical(const Expr& node) {
    const Value first = value(node.operands[0]);
    const Term is_true = truth(first);
    const Term goes_on = node.kind == Kind::logical_or ? store_.is_zero(is_true) : is_true;
    const Value second = value_where(goes_on, node.operands[1]);
    if (node.kind == Kind::conditional) {
        const Value third = value_where(store_.is_zero(is_true), node.operands[2]);
        return {scene_.integers().select(is_true, second.number, third.number),
                store_.both(first.is_defined,
                            store_.ite(is_true, second.is_defined, third.is_defined))};
    }
    const bool is_and = node.kind == Kind::logical_and;
    return {is_and ? store_.both(is_true, truth(second)) : store_.either(is_true, truth(second)),
            store_.both(first.is_defined, store_.implies(goes_on, second.is_defined))};
}

Lowering::Value Lowering::quantified(const Expr& node) {
    const Expr& variable = node.operands[0];
    const lang::Type& type = *variable.type;
    const unsigned bits = type.kind == lang::Type::Kind::boolean ? 1 : type.bits;
    const auto body = [outer = *this, &node, &type](bool is_about_truth, Term key) {
        Lowering inner = outer;
        term::Store& store = inner.store_;
        return attempt(store, inner.frame_, [&] {
            inner.bound_.push_back(inner.from_bits(type, key));
            const Value found = inner.value(node.operands[1]);
            const Term holds = is_about_truth ? store.both(found.is_defined, inner.truth(found))
                                              : found.is_defined;
            const bool is_enum = type.kind == lang::Type::Kind::enumeration;
            return is_enum ? store.implies(store.lt(key, store.constant(type.enumerators.size())),
                                           holds)
                           : holds;
        });
    };
    const std::string& name = variable.variable.name;
    const Term is_true = scene_.forall(name, bits, std::bind_front(body, true));
    if (body(false, store_.variable(name, bits)) == one) return {is_true};
    // Where it is true it is defined, which spares a second quantifier in the usual case.
    return {is_true,
            store_.either(is_true, scene_.forall(name, bits, std::bind_front(body, false)))};
}

Lowering::Value Lowering::unary(const Expr& node, const Value& operand) {
    Arithmetic& integers = scene_.integers();
    if (node.kind == Kind::negate) return {Arithmetic::negate(operand.number)};
    const Term low = integers.low_word(operand.number);
    if (node.kind == Kind::logical_not) return {store_.is_zero(low)};
    if (node.kind == Kind::balance) return {scene_.balance_of(moment_of(node), low)};
    if (node.kind == Kind::code_size) return {scene_.code_size(moment_of(node), low)};
    const lang::Type& type = *node.type;
    if (type.kind == lang::Type::Kind::enumeration)
        return {low, to_word(type, operand, *node.operands[0].type).second};
    if (type.kind == lang::Type::Kind::integer) return operand;
    return from_bits(type, store_.slice(low, 0, type.bits));
}

Lowering::Value Lowering::binary(const Expr& node, const Wide& a, const Wide& b) {
    Arithmetic& integers = scene_.integers();
    switch (node.kind) {
        case Kind::add: return {integers.add(a, b)};
        case Kind::subtract: return {integers.subtract(a, b)};
        case Kind::multiply: return {integers.multiply(a, b)};
        case Kind::divide:
        case Kind::remainder: {
            const auto [quotient, remainder] = integers.divide(a, b);
            return {node.kind == Kind::divide ? quotient : remainder,
                    store_.is_zero(integers.equal(b, {}))};
        }
        case Kind::power: return power(a, b);
        case Kind::shift_left:
        case Kind::shift_right: {
            const Value scale = power(term::small(2), b);
            if (node.kind == Kind::shift_left)
                return {integers.multiply(a, scale.number), scale.is_defined};
            const auto [quotient, remainder] = integers.divide(a, scale.number);
            return {integers.subtract(quotient, integers.less(remainder, {})), scale.is_defined};
        }
        case Kind::equal: return {integers.equal(a, b)};
        case Kind::not_equal: return {store_.is_zero(integers.equal(a, b))};
        case Kind::less: return {integers.less(a, b)};
        case Kind::less_equal: return {integers.at_most(a, b)};
        case Kind::greater: return {integers.less(b, a)};
        case Kind::greater_equal: return {integers.at_most(b, a)};
        default: return {bitwise(node.kind, a, b)};
    }
}

Lowering::Value Lowering::power(const Wide& base, const Wide& exponent) {
    Arithmetic& integers = scene_.integers();
    const Term is_defined = store_.both(frame_.given, store_.is_zero(integers.less(exponent, {})));
    const Term matters = store_.both(frame_.given, is_needed_);
    const Term count = integers.low_word(exponent);
    const auto is_at_most = [&](unsigned most) {
        return scene_.path().implies(
            store_.implies(matters, integers.at_most(exponent, store_.constant(most))));
    };
    if (base.minus.empty() && base.plus == Limbs{term::small(2)} && is_at_most(255)) {
        return {store_.shl(one, count), is_defined};
    }
    // A table of the powers, up to the first that the exponent cannot pass.
    Wide result = one;
    Wide step = one;
    for (unsigned next = 1; !is_at_most(next - 1); ++next) {
        if (next > greatest_exponent || step.plus.size() + step.minus.size() > most_limbs) {
            unsupported("a power or a shift whose exponent may be large");
        }
        step = integers.multiply(step, base);
        result = integers.select(store_.eq(count, store_.constant(next)), step, result);
    }
    return {result, is_defined};
}

/// In two's complement, over one word more than either number needs.
Wide Lowering::bitwise(Kind kind, const Wide& a, const Wide& b) {
    Arithmetic& integers = scene_.integers();
    const term::Op op = kind == Kind::bit_and  ? term::Op::And
                        : kind == Kind::bit_or ? term::Op::Or
                                               : term::Op::Xor;
    const size_t size =
        std::max({a.plus.size(), a.minus.size(), b.plus.size(), b.minus.size()}) + 1;
    const auto words_of = [&](Wide number) {
        number.plus.resize(size);
        Limbs words = integers.natural(number);
        words.resize(size);
        return words;
    };
    Limbs words = words_of(a);
    const Limbs others = words_of(b);
    for (size_t i = 0; i < size; ++i) words[i] = store_.make(op, words[i], others[i]);
    Limbs sign(size - 1, zero);
    sign.push_back(store_.truth(words.back()));
    words.pop_back();
    return integers.add({words, sign}, {});
}

Term holds(Scene& scene, const Frame& frame, const Expr& condition) {
    return attempt(scene.store, frame, [&] {
        const Lowering::Value found = Lowering(scene, frame).value(condition);
        return scene.store.both(found.is_defined, scene.integers().low_word(found.number));
    });
}

}  // namespace assay::check::clauses
