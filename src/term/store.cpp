#include "term/store.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <utility>

#include "term/rewrite.hpp"

namespace assay::term {
namespace {

/// Rules build terms, which fire rules. Past this depth a term is kept as it is, which bounds the
/// stack however deep the operands are.
constexpr unsigned max_rewrite_depth = 200;

/// An operation and its operands.
using Key = std::pair<uint64_t, uint64_t>;

uint64_t pack(uint32_t high, uint32_t low) { return (uint64_t{high} << 32U) | low; }

}  // namespace

struct Store::Tables {
    absl::flat_hash_map<Word, Term, std::hash<Word>> constants;
    /// What each request gave, so no term is rewritten twice.
    absl::flat_hash_map<Key, Term> built;
    /// Keyed by the function, then the arguments.
    absl::flat_hash_map<absl::InlinedVector<uint32_t, 6>, Term> applications;
    std::vector<std::string> names;
    std::vector<FunctionInfo> functions;
    std::vector<uint64_t> rule_counts = std::vector<uint64_t>(rules().size());
    unsigned rewrite_depth = 0;
};

Store::Store() : tables_(std::make_unique<Tables>()) {
    for (unsigned value = 0; value <= largest_small; ++value) constants_.emplace_back(value);
}

Store::Store(const Store& other)
    : constants_(other.constants_),
      nodes_(other.nodes_),
      facts_(other.facts_),
      arguments_(other.arguments_),
      tables_(std::make_unique<Tables>(*other.tables_)) {}

Store::~Store() = default;

Term Store::constant(const Word& value) {
    if (value.fits_uint64() && value.low() <= largest_small) return small(value.low());
    const Term next{static_cast<uint32_t>(constants_.size())};
    const auto [entry, is_new] = tables_->constants.try_emplace(value, next);
    if (is_new) constants_.push_back(value);
    return entry->second;
}

Term Store::variable(std::string name, unsigned bits) {
    return variable_between(std::move(name), 0, low_mask(bits));
}

Term Store::variable_between(std::string name, const Word& min, const Word& max) {
    assert(min <= max);
    if (min == max) return constant(min);
    const Term name_index{static_cast<uint32_t>(tables_->names.size())};
    tables_->names.push_back(std::move(name));
    return append({Op::Variable, {name_index}}, Facts::between(min, max));
}

Function Store::declare(FunctionInfo info) {
    assert(info.min <= info.max);
    tables_->functions.push_back(std::move(info));
    return {static_cast<uint32_t>(tables_->functions.size() - 1)};
}

Term Store::apply(Function function, std::span<const Term> arguments) {
    absl::InlinedVector<uint32_t, 6> key{function.id};
    for (const Term argument : arguments) key.push_back(argument.id);
    const auto [entry, is_new] = tables_->applications.try_emplace(key);
    if (!is_new) return entry->second;

    const Term start{static_cast<uint32_t>(arguments_.size())};
    const Term count{static_cast<uint32_t>(arguments.size())};
    // Read from the key, since `arguments` may lie in the vector that is growing.
    for (const uint32_t id : std::span(key).subspan(1)) arguments_.push_back(Term{id});
    const FunctionInfo& declared = info(function);
    entry->second = append({Op::Apply, {Term{function.id}, start, count}},
                           Facts::between(declared.min, declared.max));
    return entry->second;
}

Term Store::make(Op op, Term a, Term b, Term c) {
    assert(arity(op) > 0);
    if (a.is_constant() && b.is_constant() && c.is_constant()) {
        return constant(compute(op, constants_[a.id], constants_[b.id], constants_[c.id]));
    }
    if (commutes(op) && a < b) std::swap(a, b);
    const Key key{pack(static_cast<uint32_t>(op), a.id), pack(b.id, c.id)};
    if (const auto found = tables_->built.find(key); found != tables_->built.end()) {
        return found->second;
    }
    const Term result = simplify({op, {a, b, c}});
    return tables_->built.try_emplace(key, result).first->second;
}

Term Store::simplify(const Node& node) {
    const auto& [a, b, c] = node.operands;
    const Facts known = infer(node.op, facts(a), facts(b), facts(c));
    if (known.is_exact()) return constant(known.min);
    if (tables_->rewrite_depth == max_rewrite_depth) return append(node, known);

    ++tables_->rewrite_depth;
    const std::optional<Rewrite> rewritten = rewrite(*this, node.op, node.operands);
    --tables_->rewrite_depth;
    if (!rewritten) return append(node, known);
    ++tables_->rule_counts[rewritten->rule];
    return rewritten->result;
}

Term Store::remake(Term term, std::span<const Term> operands) {
    if (op(term) == Op::Apply) return apply(function(term), operands);
    if (operands.empty()) return term;
    const auto at = [&](size_t i) { return i < operands.size() ? operands[i] : zero; };
    return make(op(term), at(0), at(1), at(2));
}

Term Store::make_verbatim(Op op, Term a, Term b, Term c) {
    return append({op, {a, b, c}}, infer(op, facts(a), facts(b), facts(c)));
}

Term Store::append(const Node& node, const Facts& facts) {
    nodes_.push_back(node);
    facts_.push_back(facts);
    return {static_cast<uint32_t>(Term::first_symbolic + nodes_.size() - 1)};
}

Function Store::function(Term application) const {
    assert(op(application) == Op::Apply);
    return {node(application).operands[0].id};
}

const FunctionInfo& Store::info(Function function) const { return tables_->functions[function.id]; }

const std::string& Store::name(Term variable) const {
    assert(op(variable) == Op::Variable);
    return tables_->names[node(variable).operands[0].id];
}

std::span<const uint64_t> Store::rule_counts() const { return tables_->rule_counts; }

}  // namespace assay::term
