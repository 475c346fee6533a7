// A call reverts when block.timestamp exceeds its deadline argument.
#include <algorithm>

#include "base/error.hpp"
#include "check/audit/effects.hpp"
#include "check/audit/property.hpp"

namespace assay::check::properties {
namespace {

constexpr unsigned index_bits = 32;

struct Deadline {
    Door door;
    Argument argument;
    bool is_block_number = false;
    /// It is stored and never checked, so it may be meant for later calls.
    bool is_doubtful = false;
};

bool is_named_deadline(const std::string& name) {
    return mentions(name, {"deadline", "expir*", "validuntil", "validbefore", "validto",
                           "validthrough", "validtill", "notafter", "cutoff", "goodtil*",
                           "gooduntil", "dueby", "validthru", "goodthr*", "executeby", "fillby",
                           "latesttime*", "maxtimestamp"}) &&
           !mentions(name, {"new", "duration", "period", "window", "delay", "offset", "extension",
                            "expirein", "expiresin", "expiryin", "expirationin", "deadlinein"});
}

/// Whether some run succeeds only because the argument has not passed, and none because it has.
bool is_enforced(Survey& survey, const Door& door, const Argument& argument) {
    return std::ranges::any_of(survey.actions(door), [&](const Run* run) {
        const Term word = argument.in(survey.session.scene(*run)).word;
        const Term now = run->entry.timestamp;
        const auto compares = [&](Term condition) {
            return survey.contains(condition, word) && survey.contains(condition, now);
        };
        return std::ranges::any_of(run->path.conditions, compares) &&
               survey.is_certain(*run, survey.store.le(now, word));
    });
}

/// Such an argument says when something else ends: an auction, a lock, an allowance.
bool is_stored(Survey& survey, const Door& door, const Argument& argument) {
    return std::ranges::any_of(survey.actions(door), [&](const Run* run) {
        const Term word = argument.in(survey.session.scene(*run)).word;
        return std::ranges::any_of(events_of(*run, Event::Kind::write), [&](const Event* write) {
            return contains_unhashed(survey, write->value, word);
        });
    });
}

/// Whether it is part of what an order is known by, and no limit on this call.
bool describes_order(Survey& survey, const Door& door, const Argument& argument) {
    const auto is_signer = [&](Term part) {
        return survey.store.op(part) == term::Op::Apply && !survey.theory.hashes.is_hash(part) &&
               !std::ranges::contains(survey.reads_in(part), part);
    };
    return argument.path.contains('.') ||
           std::ranges::any_of(survey.actions(door), [&](const Run* run) {
               const Term word = argument.in(survey.session.scene(*run)).word;
               std::vector<Term> uses = run->path.conditions;
               for (const Event* write : events_of(*run, Event::Kind::write))
                   uses.append_range(std::array{write->slot, write->value});
               return std::ranges::any_of(
                   uses, [&](Term use) { return contains_outside(survey, use, word, is_signer); });
           });
}

std::vector<Deadline> find_deadlines(Survey& survey) {
    const project::Binding* bound = survey.binding("deadline");
    std::vector<Deadline> numbers;
    std::set<std::string> enforced;
    for (const project::Function& function : survey.contract.functions) {
        const Door door{Door::Kind::function, &function};
        if (door.is_view()) continue;
        for (const Argument& argument : arguments_of(&function)) {
            if (!argument.is_number()) continue;
            numbers.push_back({door, argument, mentions(argument.name, {"block", "height"})});
            if (bound == nullptr && !argument.name.empty() && is_enforced(survey, door, argument) &&
                !is_stored(survey, door, argument)) {
                enforced.insert(argument.name);
            }
        }
    }
    std::vector<Deadline> deadlines;
    for (Deadline& number : numbers) {
        const std::string& name = number.argument.name;
        if (bound != nullptr ? name != bound->name
                             : !is_named_deadline(name) && !enforced.contains(name))
            continue;
        if (bound == nullptr && !is_enforced(survey, number.door, number.argument)) {
            const std::string door = name_of(number.door);
            // What has expired may still be cleared away.
            if (mentions(door,
                         {"cancel*", "invalidate*", "revoke*", "refund*", "reclaim*", "expire*"}) &&
                describes_order(survey, number.door, number.argument))
                continue;
            number.is_doubtful = is_stored(survey, number.door, number.argument);
            if (number.is_doubtful &&
                mentions(door, {"set", "update", "extend", "create", "start", "open", "init*",
                                "configure", "launch", "list", "approve", "grant", "propose"}))
                continue;
        }
        deadlines.push_back(number);
    }
    if (bound != nullptr && deadlines.empty()) {
        throw InputError(bound->place + ": no function of " + survey.contract.name +
                         " takes a number named `" + bound->name + "`");
    }
    return deadlines;
}

Claim claim_for(const std::vector<Deadline>& deadlines, Term index) {
    const auto judge = [deadlines, index](Scene& scene, Statement& statement) {
        const Run& run = scene.run;
        for (const auto& [door, argument, is_block_number, is_doubtful] : deadlines) {
            if (door != run.door || !run.succeeds()) continue;
            const auto [deadline, exists] = argument.in(scene, scene.at(run.entry, index));
            const Term now = is_block_number ? run.entry.number : run.entry.timestamp;
            statement.checks.push_back(
                {.holds = scene.store.implies(exists, scene.store.le(now, deadline)),
                 .failure =
                     name_of(door) + " succeeds although `" + argument.path + "` has passed"});
        }
    };
    const auto has_deadline = [deadlines](const Door& door) {
        return std::ranges::contains(deadlines, door, &Deadline::door);
    };
    return {.text = "A call reverts if its deadline has passed",
            .of_run = judge,
            .concerns = has_deadline};
}

Reading read(Survey& survey) {
    const std::vector<Deadline> deadlines = find_deadlines(survey);
    if (deadlines.empty()) return does_not_apply("no function takes a deadline");
    Reading reading;
    Term index = term::zero;
    for (const auto& [door, argument, is_block_number, is_doubtful] : deadlines) {
        reading.bindings.push_back(
            {"deadline", argument.type->canonical(), argument.path + " of " + name_of(door)});
        if (argument.is_in_array() && index == term::zero)
            index = survey.session.rigid("i", index_bits);
    }
    reading.claim = claim_for(deadlines, index);
    std::vector<Deadline> certain = deadlines;
    if (std::erase_if(certain, [](const Deadline& one) { return one.is_doubtful; }) > 0) {
        reading.weakest = {claim_for(certain, index)};
        reading.reason = "a deadline that has passed can be stored, which may be meant";
    }
    return reading;
}

}  // namespace

Property deadline() {
    return {"deadline",
            {"deadline"},
            {"medium",
             "On every path, revert unless block.timestamp <= the deadline that the caller gave."},
            read};
}

}  // namespace assay::check::properties
