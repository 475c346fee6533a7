#include "lang/evaluate.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "crypto/keccak.hpp"
#include "lang/arithmetic.hpp"

namespace assay::lang {
namespace {

using enum Expr::Kind;
using project::AbiValue;
using Number = std::optional<Integer>;

constexpr size_t most_steps = 4'000'000;
/// A `forall` tries every index of an array up to this length.
constexpr unsigned most_indices = 4096;

[[noreturn]] void lacks(const std::string& what) { throw InputError(what + " is not known here"); }

Word hash_of(Bytes prefix, const Word& slot) {
    append(prefix, to_hash(slot));
    return to_word(crypto::keccak256(prefix));
}

/// What arithmetic on a long number costs, in steps, beyond that on a word.
size_t excess_of(const Integer& number) {
    const size_t limbs = mpz_size(number.get_mpz_t());
    return limbs <= 8 ? 0 : limbs;
}

Word entry_slot(const Word& key, const Word& slot) { return hash_of(to_bytes(to_hash(key)), slot); }

/// Whether it has no variable that the `forall` at this depth, or one within it, binds.
bool is_fixed(const Expr& expression, size_t depth) {
    return std::ranges::none_of(parts_of(expression), [&](const Expr* part) {
        return part->kind == Expr::Kind::variable && part->variable.kind == Variable::Kind::bound &&
               part->variable.index >= depth;
    });
}

/// The `limit` of `forall (uintN k) k < limit && ... ==> ...`, past which nothing need be tried.
const Expr* limit_of(const Expr& quantified) {
    const Expr& bound = quantified.operands[0];
    const Expr* test = &quantified.operands[1];
    if (bound.type->is_signed() || test->kind != logical_or) return nullptr;
    if (test->operands[0].kind != logical_not) return nullptr;
    test = test->operands[0].operands.data();
    while (test->kind == logical_and) test = test->operands.data();
    if (test->kind != less && test->kind != less_equal) return nullptr;
    const Expr& left = test->operands[0];
    const bool is_bound =
        left.kind == Expr::Kind::variable && !is_fixed(left, bound.variable.index);
    return is_bound && is_fixed(test->operands[1], bound.variable.index) ? &test->operands[1]
                                                                         : nullptr;
}

class Evaluator {
public:
    explicit Evaluator(Environment& environment) : environment_(environment) {}

    Evaluation run(const Expr& expression) {
        result_.value = value(expression);
        if (result_.value) result_.fault.clear();
        return std::move(result_);
    }

    std::optional<StoragePlace> place(const Expr& node) {
        if (node.kind == Expr::Kind::variable) {
            if (node.variable.kind == Variable::Kind::state) {
                return StoragePlace{node.variable.slot, node.variable.offset};
            }
            const AbiValue* pointer = held(node);
            return pointer == nullptr ? std::nullopt : std::optional(StoragePlace{pointer->word});
        }
        const Expr& whole = node.operands[0];
        const auto start = place(whole);
        if (!start) return std::nullopt;
        if (node.kind == member)
            return StoragePlace{start->slot + node.field.slot, node.field.offset};
        if (whole.type->kind == Type::Kind::mapping) return entry(node, start->slot);
        const Number position = checked_index(node);
        if (!position) return std::nullopt;
        return item_place(whole, start->slot, wrap_to_word(*position));
    }

private:
    std::nullopt_t undefined(const Expr& node, const char* why) {
        result_.fault = "`" + node.text + "` " + why;
        return std::nullopt;
    }

    void step(size_t count = 1) {
        steps_ += count;
        if (steps_ <= most_steps) return;
        throw InputError("the expression takes more than " + std::to_string(most_steps) +
                         " steps to evaluate");
    }

    Number value(const Expr& node) {
        step();
        switch (node.kind) {
            case Expr::Kind::constant: return node.value;
            case Expr::Kind::variable:
                if (node.variable.kind == Variable::Kind::bound)
                    return bound_.at(node.variable.index);
                return read(node);
            case index:
            case member: return read(node);
            case context: return to_integer(environment_.context(node.context, node.is_old));
            case length: return length_of(node.operands[0]);
            case sum: return total(node);
            case keccak: return hash(node);
            case forall: return for_all(node);
            case logical_and:
            case logical_or:
            case conditional: return choose(node);
            default: break;
        }
        const Number first = value(node.operands[0]);
        if (!first) return std::nullopt;
        if (node.operands.size() == 1) return of_one(node, *first);
        const Number second = value(node.operands[1]);
        if (!second) return std::nullopt;
        if (Number result = apply(node.kind, *first, *second)) {
            step(excess_of(*first) + excess_of(*result));
            return result;
        }
        return undefined(node, *second == 0 ? "divides by zero" : "has a negative exponent");
    }

    Number of_one(const Expr& node, const Integer& operand) {
        if (node.kind == negate) return -operand;
        if (node.kind == logical_not) return Integer(operand == 0 ? 1 : 0);
        if (node.kind == cast) {
            Number converted = convert(*node.type, operand);
            return converted ? converted : undefined(node, "is out of range");
        }
        const Address account = to_address(wrap_to_word(operand));
        return to_integer(node.kind == balance ? environment_.balance(account, node.is_old)
                                               : environment_.code_size(account, node.is_old));
    }

    Number choose(const Expr& node) {
        const bool was_sampled = result_.is_sampled;
        Number first = value(node.operands[0]);
        if (!first) return std::nullopt;
        if (node.kind == conditional) return value(node.operands[*first != 0 ? 1 : 2]);
        const int decisive = node.kind == logical_or ? 1 : 0;
        if (*first == decisive) return first;
        const bool first_is_sampled = std::exchange(result_.is_sampled, was_sampled);
        Number second = value(node.operands[1]);
        if (second != decisive) result_.is_sampled |= first_is_sampled;
        return second;
    }

    Number read(const Expr& node) {
        if (!node.is_stored()) {
            if (node.kind == index && node.operands[0].type->kind == Type::Kind::bytes) {
                const Number position = checked_index(node);
                if (!position) return std::nullopt;
                return Integer((*bytes_of(node.operands[0]))[position->get_ui()]);
            }
            const AbiValue* found = held(node);
            return found == nullptr ? Number() : from_abi_word(*node.type, found->word);
        }
        const auto found = place(node);
        return found ? load(node, *node.type, *found) : Number();
    }

    /// From the storage, and at the time, that `within` reads.
    Word load(const Expr& within, const Word& slot) {
        step();
        return environment_.load(within.location, slot, within.is_old);
    }

    Integer load(const Expr& within, const Type& type, const StoragePlace& at) {
        const Word word = load(within, at.slot) >> (8 * at.offset);
        return from_abi_word(
            type, type.kind == Type::Kind::fixed_bytes ? word << (256 - type.bits) : word);
    }

    /// A value outside storage, or null.
    const AbiValue* held(const Expr& node) {
        if (node.kind == Expr::Kind::variable) return held_variable(node);
        const AbiValue* whole = held(node.operands[0]);
        if (whole == nullptr) return nullptr;
        if (node.kind == member) return &whole->items.at(node.field.index);
        const Number position = checked_index(node);
        return position ? &whole->items.at(position->get_ui()) : nullptr;
    }

    const AbiValue* held_variable(const Expr& node) {
        const auto known = std::ranges::find(held_, &node, &Held::node);
        if (known != held_.end()) return known->value.get();
        std::optional<AbiValue> found = environment_.value(node.variable, node.is_old);
        if (!found) {
            undefined(node, "has no value");
            return nullptr;
        }
        if (node.type->is_scalar()) return &(scalar_ = std::move(*found));
        return held_.emplace_back(&node, std::make_unique<AbiValue>(std::move(*found))).value.get();
    }

    Number length_of(const Expr& whole) {
        if (whole.kind == text) return Integer(whole.bytes.size());
        if (whole.type->kind == Type::Kind::fixed_array) return to_integer(whole.type->length);
        const bool is_bytes = whole.type->kind == Type::Kind::bytes;
        if (!whole.is_stored()) {
            const AbiValue* found = held(whole);
            if (found == nullptr) return std::nullopt;
            return Integer(is_bytes ? found->bytes.size() : found->items.size());
        }
        const auto start = place(whole);
        if (!start) return std::nullopt;
        const Word head = load(whole, start->slot);
        return to_integer(!is_bytes ? head : (head.bit(0) ? head : head & 0xff) >> 1);
    }

    Number checked_index(const Expr& node) {
        const Number size = length_of(node.operands[0]);
        Number position = size ? value(node.operands[1]) : Number();
        if (!position) return std::nullopt;
        return *position >= 0 && *position < *size ? position : undefined(node, "is out of range");
    }

    StoragePlace item_place(const Expr& whole, const Word& slot, const Word& position) {
        const Type& item = *whole.type->item;
        const auto [row, column] = assay::divide(position, item.per_slot());
        const auto offset = static_cast<unsigned>(column.low() * item.bits / 8);
        if (whole.type->kind == Type::Kind::bytes) {
            const bool is_long = load(whole, slot).bit(0);
            return {is_long ? hash_of({}, slot) + row : slot, 31 - offset};
        }
        const bool is_inline = whole.type->kind == Type::Kind::fixed_array;
        return {(is_inline ? slot : hash_of({}, slot)) + (row * item.slots), offset};
    }

    std::optional<StoragePlace> entry(const Expr& node, const Word& slot) {
        const Type& type = *node.operands[0].type->key;
        if (!type.is_scalar()) {
            const auto key = bytes_of(node.operands[1]);
            return key ? std::optional(StoragePlace{hash_of(*key, slot)}) : std::nullopt;
        }
        const Number key = value(node.operands[1]);
        if (!key) return std::nullopt;
        if (!fits(type, *key)) return undefined(node, "has a key that is out of range");
        return StoragePlace{entry_slot(to_abi_word(type, *key), slot)};
    }

    std::optional<Bytes> bytes_of(const Expr& node) {
        step(node.bytes.size() / Hash::size());
        if (node.kind == text) return node.bytes;
        if (node.type->is_scalar()) {
            const Number number = value(node);
            if (!number) return std::nullopt;
            return to_bytes(ByteView(to_hash(wrap_to_word(*number))).last(node.type->bits / 8));
        }
        const Number size = length_of(node);
        if (!size) return std::nullopt;
        if (!node.is_stored()) {
            step(size->get_ui() / Hash::size());
            return held(node)->bytes;
        }
        const Word slot = place(node)->slot;
        Bytes bytes;
        while (bytes.size() < *size) {
            append(bytes, to_hash(load(node, item_place(node, slot, bytes.size()).slot)));
        }
        bytes.resize(size->get_ui());
        return bytes;
    }

    Number hash(const Expr& node) {
        Bytes input;
        for (const Expr& operand : node.operands) {
            const auto bytes = bytes_of(operand);
            if (!bytes) return std::nullopt;
            append(input, *bytes);
        }
        return to_integer(to_word(crypto::keccak256(input)));
    }

    Number total(const Expr& node) {
        const Expr& whole = node.operands[0];
        const Field& field = node.field;
        Integer all;
        if (!whole.is_stored()) {
            const AbiValue* array = held(whole);
            if (array == nullptr) return std::nullopt;
            step(array->items.size());
            for (const AbiValue& item : array->items) {
                const bool is_member = !whole.type->item->is_scalar();
                all += from_abi_word(*field.type,
                                     (is_member ? item.items.at(field.index) : item).word);
            }
            return all;
        }
        const auto start = place(whole);
        if (!start) return std::nullopt;
        const auto count_in = [&](const StoragePlace& item) {
            all += load(whole, *field.type, {item.slot + field.slot, item.offset + field.offset});
        };
        if (whole.type->is_array()) {
            const Integer size = *length_of(whole);
            for (size_t i = 0; i < size; ++i) count_in(item_place(whole, start->slot, i));
            return all;
        }
        const Type& type = *whole.type->key;
        for (const Word& key : std::set(std::from_range, environment_.keys(start->slot))) {
            const Integer number = from_abi_word(type, key);
            if (!fits(type, number) || to_abi_word(type, number) != key) continue;
            count_in({entry_slot(key, start->slot)});
        }
        return all;
    }

    /// Says whether they are all that matter.
    bool gather_candidates(const Expr& node, std::set<Integer>& values) {
        const Type& type = *node.operands[0].type;
        const auto add_up_to = [&](const Integer& last) {
            for (Integer next = 0; next <= last && next <= most_indices; ++next) {
                step();
                values.insert(next);
            }
        };
        if (type.bits <= 8) {
            for (Integer next = type.min(); next <= type.max(); ++next) values.insert(next);
            return true;
        }
        if (const Expr* limit = limit_of(node)) {
            const Number last = value(*limit);
            values.insert(0);
            add_up_to(last.value_or(0));
            if (!last || *last <= most_indices) return true;
        }
        values.insert({type.min(), type.max(), 0, 1});
        for (const Word& word : environment_.witnesses(type))
            values.insert(from_abi_word(type, word));
        for (const Expr* part : parts_of(node.operands[1])) {
            if (!is_fixed(*part, bound_.size())) continue;
            if (part->type->is_array() || part->type->kind == Type::Kind::bytes) {
                add_up_to(length_of(*part).value_or(0));
            } else if (part->type->is_scalar() && part->kind <= sum) {
                const Integer near = value(*part).value_or(0);
                values.insert({near - 1, near, near + 1});
            }
        }
        return false;
    }

    Number for_all(const Expr& node) {
        const Expr& bound = node.operands[0];
        const bool was_sampled = result_.is_sampled;
        std::set<Integer> candidates;
        bool is_sampled = !gather_candidates(node, candidates);
        step(candidates.size());
        for (const Integer& candidate : candidates) {
            if (!fits(*bound.type, candidate)) continue;
            result_.is_sampled = was_sampled;
            result_.witnesses.clear();
            bound_.push_back(candidate);
            Number truth = value(node.operands[1]);
            bound_.pop_back();
            if (truth != 1) {
                result_.witnesses.emplace(result_.witnesses.begin(), bound.variable.name,
                                          candidate);
                return truth;
            }
            is_sampled |= result_.is_sampled;
        }
        result_.is_sampled = is_sampled;
        return Integer(1);
    }

    struct Held {
        const Expr* node;
        std::unique_ptr<AbiValue> value;
    };

    Environment& environment_;
    Evaluation result_;
    std::vector<Integer> bound_;
    std::vector<Held> held_;
    /// The last scalar variable that was read.
    AbiValue scalar_;
    size_t steps_ = 0;
};

}  // namespace

std::optional<AbiValue> Environment::value(const Variable& variable, bool /*is_old*/) {
    lacks("`" + variable.name + "`");
}
Word Environment::context(Context /*which*/, bool /*is_old*/) { lacks("the transaction"); }
Word Environment::load(Location /*location*/, const Word& /*slot*/, bool /*is_old*/) {
    lacks("storage");
}
Word Environment::balance(const Address& /*account*/, bool /*is_old*/) { lacks("a balance"); }
Word Environment::code_size(const Address& /*account*/, bool /*is_old*/) { lacks("code"); }
std::vector<Word> Environment::keys(const Word& /*slot*/) { lacks("the sum of a mapping"); }
std::vector<Word> Environment::witnesses(const Type& /*type*/) { return {}; }

Evaluation evaluate(const Expr& expression, Environment& environment) {
    return Evaluator(environment).run(expression);
}

std::optional<StoragePlace> locate(const Expr& place, Environment& environment) {
    return Evaluator(environment).place(place);
}

}  // namespace assay::lang
