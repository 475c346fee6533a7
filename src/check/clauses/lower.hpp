// Turns the expressions of clauses into terms, for one run.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "check/contract/scene.hpp"
#include "lang/expression.hpp"

namespace assay::check::clauses {

using contract::Scene;
using contract::Snapshot;
using contract::Wide;
using symbolic::Data;
using term::Term;

/// Where a value is.
struct Place {
    enum class Kind : uint8_t {
        /// `at` is the value itself, as the ABI or the stack has it. It need not be clean.
        word,
        /// `at` is its first slot, in which it lies `shift` bits from the low end.
        storage,
        transient,
        /// `at` is where its ABI encoding starts in `data`. For a dynamic array or `bytes`, that is
        /// where the items start, and `length` counts them.
        encoded,
        /// `at` is the pointer to a struct, an array or `bytes` in `memory`.
        memory,
    };

    Kind kind = Kind::word;
    Term at;
    Term shift{};
    Data data{};
    Term length{};
    std::shared_ptr<const symbolic::Buffer> memory{};
    /// False if an index on the way to it is out of range.
    Term is_defined = term::one;
};

/// What an expression's names stand for. The snapshots must last as long as the scene.
struct Frame {
    const Snapshot* now = nullptr;
    const Snapshot* old = nullptr;
    /// Of an `argument`, `result` or `local` variable. It is kept, so it must own what it captures.
    std::function<Place(Scene&, const lang::Expr& variable)> place_of{};
    /// If there is one, it is told of what cannot be put into terms. Such a part may then have any
    /// value, so nothing that depends on it is proved or refuted.
    std::shared_ptr<std::string> obstacle{};
    /// It may bound an exponent. Where it is false, a power is undefined.
    Term given = term::one;
};

/// That the condition is defined and true. The expression must last as long as the scene.
Term holds(Scene& scene, const Frame& frame, const lang::Expr& condition);

/// Field number `index` of a tuple of these types whose encoding starts at `start`.
Place field_of_tuple(Scene& scene, const Data& data, Term start,
                     std::span<const lang::TypeRef> types, size_t index);

/// That every enum in a run's arguments, which have these types, is one of its members. The ABI has
/// a `uint8` there, but the decoder refuses any other.
Term has_valid_enums(Scene& scene, std::span<const lang::TypeRef> types);

/// The arguments of a run's own calldata, and the results in its output.
Frame outer_frame(const Snapshot& now, const Snapshot& old, std::vector<lang::TypeRef> arguments,
                  std::vector<lang::TypeRef> results);

/// The work behind `holds`. What it cannot do, it throws as a symbolic::Stop.
class Lowering {
public:
    struct Value {
        Wide number;
        Term is_defined = term::one;
        /// The same number as the ABI has it, where it was read as such.
        std::optional<Term> word{};
    };

    Lowering(Scene& scene, Frame frame)
        : scene_(scene), store_(scene.store), frame_(std::move(frame)) {}

    Value value(const lang::Expr& node);
    /// Of a variable, or a part of one.
    Place place(const lang::Expr& node);

private:
    [[nodiscard]] const Snapshot& moment_of(const lang::Expr& node) const {
        return node.is_old ? *frame_.old : *frame_.now;
    }

    // In lower.cpp
    Term truth(const Value& value) { return scene_.integers().low_word(value.number); }
    Value context(const lang::Expr& node);
    Value logical(const lang::Expr& node);
    /// It may be any where the condition is false.
    Value value_where(Term condition, const lang::Expr& node);
    Value quantified(const lang::Expr& node);
    Value unary(const lang::Expr& node, const Value& operand);
    Value binary(const lang::Expr& node, const Wide& a, const Wide& b);
    Value power(const Wide& base, const Wide& exponent);
    Wide bitwise(lang::Expr::Kind kind, const Wide& a, const Wide& b);
    Wide constant(const lang::Integer& number);

    // In places.cpp
    Value from_word(const lang::Type& type, Term word);
    Value from_bits(const lang::Type& type, Term bits);
    /// Its word, and whether the type has such a value.
    std::pair<Term, Term> to_word(const lang::Type& type, const Value& value,
                                  const lang::Type& from);
    Value read(const lang::Type& type, const Place& place, const Snapshot& moment);
    Term load(const Place& place, Term slot, const Snapshot& moment);
    Term length_of(const lang::Type& type, const Place& place, const Snapshot& moment);
    Place member(const lang::Type& type, Place whole, const lang::Field& field);
    Place item(const lang::Type& type, Place whole, Term index, const Snapshot& moment);
    Place entry(const lang::Expr& node, Place whole);
    Place immutable(const lang::Variable& variable);
    Value total(const lang::Expr& node);
    Data bytes_of(const lang::Expr& node, Term& is_defined);
    Term hash(const Data& data);

    Scene& scene_;
    term::Store& store_;
    Frame frame_;
    /// The values of the variables of the `forall`s around.
    std::vector<Value> bound_;
    /// Where the part that is being lowered is evaluated at all.
    Term is_needed_ = term::one;
};

}  // namespace assay::check::clauses
