// Runs the dispatcher on any selector, and notes each path that leaves it one value. That finds the
// functions however they are looked up: in turn, by halves, or through a table.
#include "check/engine.hpp"
#include "check/equiv/inputs.hpp"
#include "symbolic/stop.hpp"
#include "term/walk.hpp"

namespace assay::check::equiv {
namespace {

using namespace std::chrono_literals;

constexpr auto longest_search = 10s;
constexpr unsigned most_paths = 2048;
/// A path with more conditions than this since the last on the selector is in the fallback.
constexpr size_t most_other_conditions = 6;

std::optional<Word> follow(symbolic::Domain& domain, Term selector) {
    const std::vector<Term>& conditions = domain.state.path.conditions;
    const auto is_on_selector = [&](Term condition) {
        return std::ranges::contains(subterms(domain.store, {&condition, 1}), selector);
    };
    size_t seen = 0;
    while (domain.state.machine.phase != symbolic::Phase::done) {
        if (domain.settings.limits.reached()) throw symbolic::OutOfTime{};
        domain.step();
        if (conditions.size() == seen) continue;
        seen = conditions.size();
        if (const auto value = domain.only_value(selector)) return value;
        const auto recent = std::span(conditions).last(std::min(seen, most_other_conditions));
        if (seen > 2 * most_other_conditions && std::ranges::none_of(recent, is_on_selector)) break;
    }
    return std::nullopt;
}

}  // namespace

std::set<project::Selector> find_selectors(const Match& match, size_t side) {
    Inputs inputs(match);
    const solve::Limits limits =
        symbolic::within(limits_from_now(match.options.effort), longest_search);
    symbolic::Domain domain(inputs.theory, {rules_of_comparison(), limits}, nullptr);
    domain.most_forks = 2;
    domain.stops_at_landings = true;
    const Term selector = inputs.store.variable("selector", 8 * selector_size);
    Path path = inputs.facts;
    const Data calldata = inputs.calldata("calldata", selector, path);
    domain.pending.push_back({inputs.start(side, calldata), path});

    std::set<project::Selector> selectors;
    for (unsigned paths = 0; paths < most_paths && !domain.pending.empty(); ++paths) {
        domain.state = std::move(domain.pending.back());
        domain.pending.pop_back();
        try {
            if (const auto value = follow(domain, selector)) selectors.insert(value->low());
        } catch (const symbolic::OutOfTime&) {
            break;
        } catch (const symbolic::Stop&) {
            continue;
        } catch (const symbolic::Pause&) {
            continue;
        }
    }
    return selectors;
}

}  // namespace assay::check::equiv
