// An expression of the clause language, typed and with its names resolved.
//
// A node may be undefined, as noted below. Then so is all that evaluates it, and a clause that is
// undefined is false. `&&`, `||` and `?:` evaluate from the left, and only what they need.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "lang/type.hpp"

namespace assay::lang {

/// What the transaction and its block say.
enum class Context : uint8_t {
    self,
    sender,
    value,
    /// `msg.sig`
    selector,
    /// `msg.data.length`
    calldata_size,
    origin,
    gas_price,
    timestamp,
    number,
    chain_id,
    coinbase,
    base_fee,
    blob_base_fee,
    gas_limit,
    prevrandao,
};

struct Variable {
    enum class Kind : uint8_t {
        /// In storage or transient storage, at `slot` and `offset`.
        state,
        /// Its `declaration` has the range that `Placeholder::declaration` gives.
        immutable,
        /// The function's parameter number `index`. Outside a loop's clause, as it was on entry.
        argument,
        /// Its return value number `index`.
        result,
        local,
        /// Bound by the `forall` that has `index` others around it.
        bound,
        /// A name that some other Scope brought, and knows by `index`.
        custom,
    };

    Kind kind = Kind::custom;
    std::string name;
    size_t index = 0;
    Word slot;
    /// In bytes, from the low end of the slot.
    unsigned offset = 0;
    /// Its VariableDeclaration, where it has one.
    const project::Node* declaration = nullptr;
};

/// Where the data of a variable, or of a part of one, lies. An argument or a local that is in
/// `storage` is a pointer: its word is the slot.
enum class Location : uint8_t { none, storage, transient, memory, calldata };

struct Expr {
    enum class Kind : uint8_t {
        /// `value`. Literals, constants, enum members and all that is computed from them alone.
        constant,
        /// `bytes`: a string literal, found only as a mapping's key or within `keccak`.
        text,
        variable,
        context,
        /// operands[0][operands[1]], of a mapping, an array or `bytes`. Undefined out of range, or
        /// when a key does not fit the mapping's key type.
        index,
        /// The `field` of the struct operands[0].
        member,
        /// Of a dynamic array or `bytes`.
        length,
        /// Over all the values of the mapping, or items of the array, operands[0]. `field` is the
        /// integer within each that is summed: a member, or the whole value at slot and offset 0.
        sum,
        /// Of the address operands[0].
        balance,
        code_size,
        /// Of the operands one after another. A scalar gives `type->bits / 8` bytes, in two's
        /// complement; `text` and `bytes` give all of theirs.
        keccak,
        /// The value of `type` that equals operands[0] modulo 2^bits. To an enum, it is instead
        /// undefined out of range. Nothing else wraps.
        cast,
        negate,
        add,
        subtract,
        multiply,
        /// Rounds towards zero. Undefined for a divisor of zero.
        divide,
        /// Has the sign of the dividend. Undefined for a divisor of zero.
        remainder,
        /// These three are undefined when operands[1] is negative. 0 ** 0 is 1.
        power,
        /// a * 2^b
        shift_left,
        /// a / 2^b, rounded down.
        shift_right,
        /// In two's complement without end. `~a` arrives as a subtraction.
        bit_and,
        bit_or,
        bit_xor,
        /// Of two scalars, Booleans included.
        equal,
        not_equal,
        less,
        less_equal,
        greater,
        greater_equal,
        logical_not,
        logical_and,
        /// `a ==> b` arrives as `!a || b`.
        logical_or,
        /// operands[0] ? operands[1] : operands[2], of scalars.
        conditional,
        /// operands[1] for every value of the bound variable operands[0] in its type. Undefined if
        /// it is so for any.
        forall,
    };

    Kind kind = Kind::constant;
    TypeRef type;
    std::vector<Expr> operands;
    /// Whether this node reads the state on entry. `old(e)` has no node: it sets this on all of
    /// `e`, and an `index`, `member`, `length` or `sum` has it if operands[0] does.
    bool is_old = false;
    /// Of a `variable`, `index` or `member`. One of scalar type stands for the value that is there.
    Location location = Location::none;

    Integer value;
    Bytes bytes;
    Variable variable;
    Context context = Context::self;
    Field field;

    /// As it was written, for messages.
    std::string text;

    [[nodiscard]] bool is_stored() const {
        return location == Location::storage || location == Location::transient;
    }
};

Expr constant(Integer value, TypeRef type = unbounded_integer());
Expr variable(Variable named, TypeRef type, Location location = Location::none);

/// The expression and all within it, parents first.
std::vector<const Expr*> parts_of(const Expr& expression);

}  // namespace assay::lang
