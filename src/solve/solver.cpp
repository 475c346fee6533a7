// The ladder: the hint; then, for each independent group of conditions that the hint breaks, the
// cache, rewriting, ranges, guesses and Z3; and last the caller's lemmas, which may start it over.
#include "solve/solver.hpp"

#include <map>
#include <utility>

#include "solve/guess.hpp"
#include "solve/linear.hpp"
#include "solve/portfolio.hpp"
#include "solve/simplify.hpp"
#include "term/walk.hpp"

namespace assay::solve {
namespace {

using term::Model;
using term::Op;
using term::Term;

/// About what Z3 would spend on the easiest query.
constexpr unsigned first_moves = 128;
/// Cheap means are tried for so long after a deadline. On long paths, even they add up.
constexpr std::chrono::seconds grace{1};

/// `model`, changed so that `conditions` and their subterms have the values they have in `source`.
Witness adopt(const term::Store& store, Model model, const Model& source,
              std::span<const Term> conditions) {
    std::vector<Word> arguments;
    for (const Term term : subterms(store, conditions)) {
        if (store.op(term) == Op::Variable) model.set(term, source.evaluate(term));
        if (store.op(term) != Op::Apply) continue;
        arguments.clear();
        for (const Term operand : store.operands(term))
            arguments.push_back(source.evaluate(operand));
        model.set(store.function(term), arguments, source.evaluate(term));
    }
    return std::make_shared<Model>(std::move(model));
}

/// The terms that the bounds leave one value, where putting it in would change another term.
term::Substitution fixed_by_bounds(term::Store& store, const Circuit& circuit,
                                   const Bounds& bounds) {
    term::Substitution fixed;
    for (Gate gate = 0; gate < circuit.size(); ++gate) {
        if (bounds[gate].facts.is_exact()) continue;
        for (const Gate input : circuit.inputs(gate)) {
            const Term term = circuit.term(input);
            if (term.is_constant() || !bounds[input].facts.is_exact()) continue;
            fixed.emplace(term, store.constant(bounds[input].facts.min));
        }
    }
    return fixed;
}

/// The conditions, and that each key of `fixed` has its value.
std::vector<Term> given(term::Store& store, std::span<const Term> conditions,
                        const term::Substitution& fixed) {
    std::vector<Term> result = substitute(store, conditions, fixed);
    for (const auto& [term, value] : std::map(fixed.begin(), fixed.end()))
        result.push_back(store.eq(term, value));
    return conjuncts(store, result);
}

}  // namespace

class Solver::Ladder {
public:
    explicit Ladder(term::Store& store)
        : blank(std::make_shared<Model>(store)), store_(store), portfolio_(statistics) {}

    Answer check(std::span<const Term> conditions, Witness model, const Limits& limits) {
        const Witness hint = model;
        vouchers.clear();
        std::vector<Term> query(conditions.begin(), conditions.end());
        while (true) {
            const std::vector<Term> applications = applications_in(query);
            if (!model->satisfies(query)) {
                Answer answer = solve_groups(conjuncts(store_, query), model, limits);
                if (answer.status != Status::Sat) return answer;
                model = answer.model;
                if (!model->satisfies(query)) return {.reason = "a model failed its check"};
            }
            if (!refine(*model, applications, query)) break;
            if (limits.reached()) return {.reason = limits.reason()};
        }
        if (model == hint) ++statistics.by_witness;
        return {.status = Status::Sat, .model = model};
    }

    [[nodiscard]] const term::Store& store() const { return store_; }

    /// The models that are found are copies of it, and so share one allowance of memory.
    const Witness blank;
    std::vector<Refiner> refiners;
    Statistics statistics;
    /// Of the last query: on whose word it is unsatisfiable, or the group that left it unknown.
    Vouchers vouchers;
    std::vector<Term> undecided;

private:
    struct Settled {
        Answer answer;
        Vouchers vouchers;
    };

    /// For the refiners.
    std::vector<Term> applications_in(std::span<const Term> query) {
        if (refiners.empty()) return {};
        std::vector<Term> terms = subterms(store_, query);
        std::erase_if(terms, [&](Term term) { return store_.op(term) != Op::Apply; });
        return terms;
    }

    /// Adds the refiners' lemmas that `model` breaks, and says whether there were any.
    bool refine(const Model& model, std::span<const Term> applications, std::vector<Term>& query) {
        std::vector<Term> offered;
        for (const Refiner& refiner : refiners) refiner(model, applications, offered);
        std::erase_if(offered, [&](Term lemma) { return model.holds(lemma); });
        query.insert(query.end(), offered.begin(), offered.end());
        statistics.refinements += offered.size();
        return !offered.empty();
    }

    Answer solve_groups(std::span<const Term> conditions, Witness model, const Limits& limits) {
        if (is_false(conditions)) {
            ++statistics.by_propagation;
            return {.status = Status::Unsat};
        }
        const Witness hint = model;
        for (const std::vector<Term>& group : independent_groups(Circuit(store_, conditions))) {
            if (hint->satisfies(group)) continue;
            if (Docket* docket = docket_of(limits); docket && docket->excludes(store_, group)) {
                return {.status = Status::Unsat};
            }
            Answer answer = solve_cached(group, *model, 0, limits);
            if (answer.status == Status::Unknown) undecided = group;
            if (answer.status != Status::Sat) return answer;
            model = adopt(store_, *model, *answer.model, group);
        }
        return {.status = Status::Sat, .model = model};
    }

    Answer solve_cached(const std::vector<Term>& group, const Model& start, unsigned splits,
                        const Limits& limits) {
        if (const auto found = cache_.find(group); found != cache_.end()) {
            ++statistics.by_cache;
            vouchers.insert_range(found->second.vouchers);
            return found->second.answer;
        }
        const Vouchers earlier = std::exchange(vouchers, {});
        Answer answer = solve(group, start, splits, limits);
        if (answer.status != Status::Unsat) vouchers.clear();
        if (answer.status != Status::Unknown) cache_.emplace(group, Settled{answer, vouchers});
        vouchers.insert_range(earlier);
        return answer;
    }

    Answer solve(const std::vector<Term>& group, const Model& start, unsigned splits,
                 const Limits& limits) {
        const std::vector<Term> simple = simplify(store_, group);
        const Circuit circuit(store_, simple);
        const std::optional<Bounds> bounds = find_bounds(circuit);
        if (!bounds || denies_identity(circuit)) {
            ++statistics.by_propagation;
            if (!is_false(simple)) vouchers.insert(bounds ? "sums" : "ranges");
            return {.status = Status::Unsat};
        }
        if (const term::Substitution fixed = fixed_by_bounds(store_, circuit, *bounds);
            !fixed.empty() && splits < max_splits) {
            vouchers.insert("ranges");
            return solve_cached(given(store_, simple, fixed), start, splits + 1, limits);
        }
        if (std::optional<Model> model = guess(circuit, *bounds, start, {first_moves}, limits)) {
            ++statistics.by_guessing;
            return {.status = Status::Sat, .model = std::make_shared<Model>(*std::move(model))};
        }
        if (limits.reached()) return {.reason = limits.reason()};
        if (limits.cheap_only) return {.reason = "not settled by cheap means"};
        const auto solve_case = [&](Term term, const Word& value, const Limits& slice) {
            const term::Substitution fixed{{term, store_.constant(value)}};
            return solve_cached(given(store_, simple, fixed), start, splits + 1, slice);
        };
        return portfolio_.solve({circuit, *bounds, start, splits, solve_case, vouchers}, limits);
    }

    term::Store& store_;
    Portfolio portfolio_;
    std::map<std::vector<Term>, Settled> cache_;
};

Solver::Solver(term::Store& store) : ladder_(std::make_unique<Ladder>(store)) {}
Solver::~Solver() = default;

Answer Solver::check(std::span<const Term> conditions, const Witness& hint, const Limits& limits) {
    const Clock::time_point began = Clock::now();
    ladder_->undecided.clear();
    Answer answer = began - grace > limits.deadline
                        ? Answer{.reason = limits.reason()}
                        : ladder_->check(conditions, hint ? hint : ladder_->blank, limits);
    if (Docket* docket = docket_of(limits)) {
        if (answer.status == Status::Unsat) docket->vouch(ladder_->vouchers);
        docket->note_undecided(ladder_->store(), ladder_->undecided);
    }
    Statistics& statistics = ladder_->statistics;
    ++statistics.queries;
    if (answer.status == Status::Unknown && !limits.cheap_only) ++statistics.unknown;
    statistics.time += Clock::now() - began;
    return answer;
}

void Solver::add_refiner(Refiner refiner) { ladder_->refiners.push_back(std::move(refiner)); }
const Statistics& Solver::statistics() const { return ladder_->statistics; }

}  // namespace assay::solve
