#include "check/equiv/equiv.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <ranges>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "check/dispatch.hpp"
#include "check/equiv/decide.hpp"
#include "generated/opcodes.hpp"

namespace assay::check::equiv {
namespace {

constexpr std::chrono::seconds longest_dispatch_search{10};

struct NoWorker {};

/// A result that says what it is about, and no more.
Result blank_result(const Match& match, const Door& door) {
    const auto& [a, b] = match.sides;
    Result result{.kind = ClaimKind::equivalence,
                  .contract = a->name == b->name ? a->name : a->name + " and " + b->name};
    if (door.kind != Door::Kind::function) {
        result.name = door.kind == Door::Kind::fallback ? "fallback" : "constructor";
        return result;
    }
    const auto signature = match.signature_of(door.selector);
    result.name = signature ? signature->name : fmt::format("0x{:08x}", door.selector);
    if (signature) result.signature = signature->canonical();
    for (const Side* side : match.sides) {
        if (side->contract == nullptr || side->project == nullptr) continue;
        const project::Function* function = side->contract->find_function(door.selector);
        if (function == nullptr || function->definition.length == 0) continue;
        const project::Location place = side->project->locate(function->definition);
        result.source = {place.file, place.line, place.text};
    }
    return result;
}

bool is_called(const Match& match, const Door& door, const std::string& name) {
    const Result result = blank_result(match, door);
    return name == result.name || name == result.signature ||
           (door.kind == Door::Kind::function && name == fmt::format("0x{:08x}", door.selector));
}

/// The fallback's result covers any selector that is missed.
void find_all_selectors(Match& match) {
    std::array<std::set<project::Selector>, 2> found;
    for_each_in_parallel<NoWorker>(2, match.options.jobs, [&](NoWorker&, size_t side) {
        const project::Contract* contract = match.sides[side]->contract;
        if (contract == nullptr || contract->functions.empty()) {
            const Dispatch dispatch = find_dispatch(match.code(side).bytes, longest_dispatch_search,
                                                    match.options.effort.stop);
            found[side].insert_range(dispatch.entries | std::views::keys);
            return;
        }
        for (const project::Function& function : contract->functions)
            found[side].insert(function.selector);
    });
    for (const auto& selectors : found) match.selectors.insert_range(selectors);
}

std::vector<Door> all_doors(const Match& match) {
    if (match.options.create) return {{.kind = Door::Kind::constructor}};
    std::vector<Door> doors;
    doors.reserve(match.selectors.size() + 1);
    for (const project::Selector selector : match.selectors)
        doors.push_back({.selector = selector});
    std::ranges::stable_sort(doors, {},
                             [&](const Door& door) { return blank_result(match, door).name; });
    doors.push_back({.kind = Door::Kind::fallback});
    return doors;
}

std::vector<Door> chosen_doors(const Match& match, std::vector<Door> doors) {
    const std::vector<std::string>& names = match.options.functions;
    for (const std::string& name : names) {
        if (std::ranges::none_of(doors,
                                 [&](const Door& door) { return is_called(match, door, name); })) {
            throw InputError(fmt::format("neither {} nor {} has a function `{}`",
                                         match.sides[0]->name, match.sides[1]->name, name));
        }
    }
    std::erase_if(doors, [&](const Door& door) {
        const auto is_it = [&](const std::string& name) { return is_called(match, door, name); };
        return !names.empty() && std::ranges::none_of(names, is_it);
    });
    return doors;
}

/// Whether it has a PUSH32 of zero, which is how a compiler leaves room for an immutable.
bool has_blank_word(ByteView code) {
    const std::array<uint8_t, 33> push{generated::op::PUSH32};
    return std::ranges::contains_subrange(code, push);
}

std::vector<std::string> assumptions_of(const Match& match) {
    std::set<std::string> assumptions;
    if (match.options.create) assumptions.insert("the code that the two deploy is equivalent");
    for (const size_t index : both_sides) {
        const Side* side = match.sides[index];
        if (!match.has_sources(index) && side->runtime.immutables.empty() &&
            has_blank_word(side->runtime.bytes)) {
            assumptions.insert(
                fmt::format("the words of zeros in {} are not unset immutables", side->name));
        }
    }
    for (const auto& blanks : match.blanks) {
        for (const Blank& blank : blanks) {
            if (blank.name.starts_with("library ")) {
                assumptions.insert("both are linked to one " + blank.name);
            } else if (blank.name.contains('#')) {
                assumptions.insert("immutables that have no names are the same in order");
            }
        }
    }
    return {std::from_range, assumptions};
}

/// A DELEGATECALL can come back to any function with a `msg.value` that has been spent since, which
/// is a state that no comparison of that function alone starts from.
void check_delegations(const Match& match, std::span<const Door> doors,
                       std::span<Decision> decisions) {
    const auto delegates = [](const Decision& decision) { return decision.reentry.is_delegated; };
    if (std::ranges::none_of(decisions, delegates)) return;
    for (size_t i = 0; i < doors.size(); ++i) {
        const Result& entered = decisions[i].result;
        if (entered.verdict != Verdict::proved || !decisions[i].reentry.has_used_balance ||
            agree_without_the_ether(match, doors[i])) {
            continue;
        }
        const std::string reason = fmt::format(
            "the two may differ if a DELEGATECALL reaches `{}` once `msg.value` has been spent",
            entered.name);
        for (Decision& decision : decisions | std::views::filter(delegates)) {
            decision.result.verdict = Verdict::unknown;
            decision.result.reason = reason;
            decision.result.bounds.clear();
            decision.result.assumptions.clear();
            decision.reentry.is_shared = false;
            decision.gas.reset();
        }
        return;
    }
}

/// Functions are compared in calls that are not static, but a callee may make one that is.
std::optional<std::string> assumption_on_static_calls(std::span<const Decision> decisions) {
    std::set<std::string> names;
    for (const Decision& decision : decisions) {
        if (decision.reentry.may_differ_if_static) names.insert(decision.result.name);
    }
    if (names.empty()) return std::nullopt;
    return fmt::format("no static call re-enters `{}`, where one side may write and the other not",
                       fmt::join(names, "` or `"));
}

}  // namespace

std::vector<Result> compare(const Side& a, const Side& b, const Options& options) {
    Match match(a, b, options);
    for (const size_t side : both_sides) {
        if (!match.code(side).bytes.empty()) continue;
        throw InputError(fmt::format("{}: has no {} code", match.sides[side]->name,
                                     options.create ? "creation" : "runtime"));
    }
    if (!options.create) find_all_selectors(match);
    const std::vector<Door> all = all_doors(match);
    const std::vector<Door> doors = chosen_doors(match, all);

    std::vector<Decision> decisions(doors.size());
    for_each_in_parallel<NoWorker>(doors.size(), options.jobs, [&](NoWorker&, size_t index) {
        const auto began = Clock::now();
        decisions[index] = decide(match, doors[index], blank_result(match, doors[index]));
        decisions[index].result.seconds = seconds_since(began);
    });

    check_delegations(match, doors, decisions);
    const std::optional<std::string> not_static = assumption_on_static_calls(decisions);
    // What a result assumes of the other functions is known only once all have one.
    const auto is_proved = [](const Decision& decision) {
        return decision.result.verdict == Verdict::proved;
    };
    const bool is_whole = doors.size() == all.size() && std::ranges::all_of(decisions, is_proved);
    std::vector<Result> results;
    for (Decision& decision : decisions) {
        Result& result = decision.result;
        if (result.verdict == Verdict::proved || result.verdict == Verdict::bounded) {
            result.assumptions.append_range(assumptions_of(match));
        }
        if (decision.reentry.is_shared && not_static) result.assumptions.push_back(*not_static);
        if (decision.reentry.is_shared && !is_whole) {
            result.assumptions.emplace_back("the functions that a callee re-enters are equivalent");
        }
        if (decision.gas) options.on_gas(result, (*decision.gas)[0], (*decision.gas)[1]);
        if (decision.forge_test) options.on_forge_test(result, *decision.forge_test);
        if (options.on_result) options.on_result(result);
        results.push_back(std::move(result));
    }
    return results;
}

}  // namespace assay::check::equiv
