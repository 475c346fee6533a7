#include "tools/drt/shrink.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/clock.hpp"

namespace assay::drt {
namespace {

using Script = std::vector<Word>;
using Part = Trace::Part;

struct OutOfTime {};

bool is_simpler(const Script& one, const Script& other) {
    return one.size() != other.size() ? one.size() < other.size() : one < other;
}

/// Each pass reads `best` afresh after every attempt, since a success replaces its whole trace.
class Shrinker {
public:
    const Generator& generator;
    const std::function<bool(const std::string&)>& fails;
    Clock::time_point deadline;
    Sample best;
    /// By the hash of the input.
    std::unordered_map<size_t, bool> verdicts{};

    void run() {
        // The later passes cost more, so they wait until the earlier ones find nothing.
        const auto passes = {&Shrinker::delete_items,       &Shrinker::simplify_parts,
                             &Shrinker::lower_equals,       &Shrinker::lower_each,
                             &Shrinker::order_items,        &Shrinker::lower_pairs,
                             &Shrinker::delete_and_renumber};
        for (const auto* pass = passes.begin(); pass != passes.end();) {
            const Script before = values();
            (this->**pass)();
            pass = values() == before ? pass + 1 : passes.begin();
        }
    }

private:
    [[nodiscard]] const Script& values() const { return best.trace.values; }
    [[nodiscard]] const std::vector<Part>& parts() const { return best.trace.parts; }
    [[nodiscard]] Word excess(size_t index) const {
        return values()[index] - best.trace.floors[index];
    }

    bool attempt(const Script& script) {
        if (Clock::now() >= deadline) throw OutOfTime{};
        Choices choices(script);
        Sample sample;
        try {
            sample.input = generator(choices);
        } catch (const DeadEnd&) {
            return false;
        }
        sample.trace = choices.take_trace();
        if (!is_simpler(sample.trace.values, values())) return false;
        const auto [verdict, is_new] = verdicts.try_emplace(std::hash<std::string>{}(sample.input));
        if (is_new) verdict->second = sample.input == best.input || fails(sample.input);
        if (verdict->second) best = std::move(sample);
        return verdict->second;
    }

    [[nodiscard]] Script replaced(size_t begin, size_t end, std::span<const Word> with = {}) const {
        Script script(values().begin(), values().begin() + begin);
        script.insert(script.end(), with.begin(), with.end());
        script.insert(script.end(), values().begin() + end, values().end());
        return script;
    }

    /// The item after this one in its list, if there is one.
    [[nodiscard]] std::optional<size_t> next_item(size_t index) const {
        const size_t end = parts()[index].end;
        for (size_t i = index + 1; i < parts().size() && parts()[i].begin <= end; ++i) {
            if (parts()[i].is_item && parts()[i].begin == end) return i;
        }
        return std::nullopt;
    }

    void delete_items() {
        for (size_t index = 0, run = 1; index < parts().size();) {
            size_t last = index;
            for (size_t taken = 1; taken < run; ++taken) last = next_item(last).value_or(last);
            if (parts()[index].is_item &&
                attempt(replaced(parts()[index].begin, parts()[last].end))) {
                run = std::min(2 * run, parts().size());
            } else if (run > 1) {
                run = 1;
            } else {
                ++index;
            }
        }
    }

    /// An item may go only together with a change to a number that counts the items, or to all
    /// those of one kind that point at a later one.
    void delete_and_renumber() {
        constexpr uint64_t largest_index = 1000;
        // NOLINTNEXTLINE(modernize-loop-convert): an accepted change replaces the parts
        for (size_t index = 0; index < parts().size(); ++index) {
            const Part item = parts()[index];
            if (!item.is_item) continue;
            const Script shorter = replaced(item.begin, item.end);
            const std::vector<size_t> kinds = kinds_of_choices();
            std::map<size_t, Script> renumbered;
            for (const size_t place : free_choices()) {
                const bool is_gone = place >= item.begin && place < item.end;
                if (is_gone || values()[place] > largest_index) continue;
                const size_t at = place < item.begin ? place : place - (item.end - item.begin);
                renumbered.try_emplace(kinds[place], shorter).first->second[at] -= 1;
                Script script = shorter;
                script[at] -= 1;
                if (attempt(script)) return;
            }
            for (const auto& [kind, script] : renumbered) {
                if (attempt(script)) return;
            }
        }
    }

    /// For each choice, a number that stands for the label of the innermost part around it.
    [[nodiscard]] std::vector<size_t> kinds_of_choices() const {
        std::vector<size_t> kinds(values().size());
        std::map<const void*, size_t> numbers;
        for (const Part& part : parts()) {
            const size_t number = numbers.try_emplace(part.label, numbers.size() + 1).first->second;
            std::fill(kinds.begin() + part.begin, kinds.begin() + part.end, number);
        }
        return kinds;
    }

    /// Replaces a part by the simplest of its kind, or by one of its kind that lies inside it.
    void simplify_parts() {
        for (size_t index = 0; index < parts().size(); ++index) {
            const Part outer = parts()[index];
            if (outer.is_item || outer.begin == outer.end) continue;
            if (attempt_simplest(index)) continue;
            for (size_t i = index + 1; i < parts().size() && parts()[i].begin < outer.end; ++i) {
                const Part inner = parts()[i];
                const auto kept = std::span(values()).subspan(inner.begin, inner.end - inner.begin);
                if (inner.label == outer.label && attempt(replaced(outer.begin, outer.end, kept)))
                    break;
            }
        }
    }

    bool attempt_simplest(size_t index) {
        // Playing back only what comes before the part shows how many choices the simplest takes.
        const Part part = parts()[index];
        Choices choices(std::span(values()).first(part.begin));
        try {
            generator(choices);
        } catch (const DeadEnd&) {
            return false;
        }
        const Trace simplest = choices.take_trace();
        if (index >= simplest.parts.size() || simplest.parts[index].begin != part.begin)
            return false;
        return attempt(
            replaced(part.begin, part.end, Script(simplest.parts[index].end - part.begin)));
    }

    /// Finds the most by which `lowered` can all go down, and `raised` up, by bisection.
    void lower(const std::vector<size_t>& lowered, std::optional<size_t> raised = std::nullopt) {
        const Script start = values();
        if (std::max(std::ranges::max(lowered), raised.value_or(0)) >= start.size()) return;
        Word most = Word::max();
        for (const size_t index : lowered) most = std::min(most, excess(index));
        const auto works = [&](const Word& amount) {
            Script script = start;
            for (const size_t index : lowered) script[index] -= amount;
            if (raised) script[*raised] += amount;
            return attempt(script);
        };
        for (uint64_t left = 0; left < 3 && left < most; ++left) {
            if (works(most - left)) return;
        }
        // A step of 2 keeps parity, and one of 10 the last digit.
        for (const Word step : {1U, 2U, 10U}) {
            if (most <= step) return;
            const bool is_lone = lowered.size() == 1 && !raised && step == 1;
            if (!is_lone && !works(step)) continue;
            Word good = is_lone ? 0 : 1;
            for (Word bad = most / step; bad - good > 1;) {
                const Word middle = good + ((bad - good) >> 1U);
                (works(middle * step) ? good : bad) = middle;
            }
            if (!good.is_zero()) return;
        }
    }

    void lower_each() {
        for (size_t index = 0; index < values().size(); ++index) lower({index});
    }

    void lower_equals() {
        std::map<Word, std::vector<size_t>> places;
        for (const size_t index : free_choices()) places[values()[index]].push_back(index);
        for (const auto& [value, indices] : places) {
            if (indices.size() > 1) lower(indices);
        }
    }

    /// For a failure that depends on a difference, or on a sum.
    void lower_pairs() {
        constexpr size_t reach = 8;
        const std::vector<size_t> free = free_choices();
        for (size_t i = 0; i < free.size(); ++i) {
            for (size_t j = i + 1; j < std::min(free.size(), i + reach); ++j) {
                lower({free[i], free[j]});
                lower({free[i]}, free[j]);
            }
        }
    }

    /// Those above their floor, but for the marks that start items.
    [[nodiscard]] std::vector<size_t> free_choices() const {
        std::vector<bool> is_mark(values().size());
        for (const Part& part : parts()) {
            if (part.is_item) is_mark[part.begin] = true;
        }
        std::vector<size_t> free;
        for (size_t index = 0; index < values().size(); ++index) {
            if (!is_mark[index] && !excess(index).is_zero()) free.push_back(index);
        }
        return free;
    }

    void order_items() {
        for (size_t index = 0; index < parts().size(); ++index) {
            const auto next = parts()[index].is_item ? next_item(index) : std::nullopt;
            if (!next) continue;
            Script script = values();
            std::rotate(script.begin() + parts()[index].begin, script.begin() + parts()[index].end,
                        script.begin() + parts()[*next].end);
            if (script < values()) attempt(script);
        }
    }
};

}  // namespace

Shrunk shrink(const Generator& generator, Sample sample,
              const std::function<bool(const std::string&)>& fails,
              std::chrono::duration<double> time_limit) {
    const auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(time_limit);
    Shrinker shrinker{generator, fails, deadline, std::move(sample)};
    try {
        shrinker.run();
    } catch (const OutOfTime&) {
        return {std::move(shrinker.best.input), false};
    }
    return {std::move(shrinker.best.input), true};
}

}  // namespace assay::drt
