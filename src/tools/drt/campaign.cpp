#include "tools/drt/campaign.hpp"

#include <algorithm>
#include <utility>

#include "tools/drt/shrink.hpp"

namespace assay::drt {
namespace {

using Kind = Failure::Kind;

/// How many cases are on their way at once, so that a system call moves many of them.
constexpr uint64_t widest_window = 512;
/// The most cases that are replayed before one whose failure depends on them.
constexpr uint64_t longest_history = 1U << 16U;

Sample sample_of(const Campaign& campaign, uint64_t number) {
    return generate(campaign.generator, campaign.seed, number);
}

struct Search {
    uint64_t sent = 0;
    uint64_t agreed = 0;
    std::optional<Failure> failure;
};

Search search(const Campaign& campaign) {
    Pair pair(campaign.commands);
    Search found;
    while (found.agreed < campaign.cases) {
        // It opens gradually, so a program that does not flush shows itself at the first case.
        const uint64_t window = std::min(found.agreed + 1, widest_window);
        if (2 * (found.sent - found.agreed) < window) {
            const uint64_t end = std::min(found.agreed + window, campaign.cases);
            while (found.sent < end) pair.send(sample_of(campaign, found.sent++).input);
        }
        found.failure = pair.receive();
        if (found.failure) return found;
        ++found.agreed;
    }
    found.failure = pair.finish();
    if (found.failure) --found.agreed;
    return found;
}

/// Asks about one input at a time, and starts the programs anew whenever one has broken down.
class Prober {
public:
    explicit Prober(const Commands& commands) : commands_(commands) {}

    std::optional<Failure> ask(const std::string& input) {
        if (!pair_) pair_.emplace(commands_);
        pair_->send(input);
        std::optional<Failure> failure = pair_->receive();
        if (failure && failure->kind != Kind::difference) pair_.reset();
        return failure;
    }

private:
    const Commands& commands_;
    std::optional<Pair> pair_;
};

/// Finds one case that fails by itself, and shrinks it.
std::optional<Outcome> isolate(const Campaign& campaign, const Search& found) {
    // A program that breaks down can take with it replies that it had not yet written out.
    const Kind kind = found.failure->kind;
    const uint64_t end = kind == Kind::crash || kind == Kind::hang ? found.sent : found.agreed + 1;
    std::optional<Prober> prober(campaign.commands);
    for (uint64_t number = found.agreed; number < end; ++number) {
        const Sample sample = sample_of(campaign, number);
        const std::optional<Failure> first = prober->ask(sample.input);
        if (!first) continue;
        const auto fails_alike = [&](const std::string& input) {
            const std::optional<Failure> failure = prober->ask(input);
            return failure && failure->kind == first->kind && failure->side == first->side;
        };
        const Shrunk shrunk = shrink(campaign.generator, sample, fails_alike,
                                     std::chrono::duration<double>(campaign.shrink_seconds));
        prober.reset();
        if (auto failure = replay(campaign.commands, {&shrunk.input, 1})) {
            return Outcome{number, std::move(failure), shrunk.is_minimal};
        }
        break;
    }
    return std::nullopt;
}

/// For programs that remember: replays ever more of the cases that came before.
Outcome recall(const Campaign& campaign, const Search& found) {
    const uint64_t end = found.agreed + 1;
    std::vector<std::string> inputs;
    for (uint64_t length = 1; inputs.size() < std::min(end, longest_history); length *= 2) {
        inputs.clear();
        for (uint64_t number = end - std::min(length, end); number < end; ++number) {
            inputs.push_back(sample_of(campaign, number).input);
        }
        if (auto failure = replay(campaign.commands, inputs)) return {found.agreed, failure};
    }
    Failure failure = *found.failure;
    failure.inputs = {inputs.back()};
    failure.is_repeatable = false;
    return {found.agreed, failure};
}

}  // namespace

Outcome run(const Campaign& campaign) {
    Search found = search(campaign);
    if (!found.failure) return {.agreed = found.agreed};
    if (campaign.shrink_seconds == 0) {
        found.failure->inputs = {sample_of(campaign, found.agreed).input};
        return {found.agreed, found.failure};
    }
    if (campaign.on_failure) campaign.on_failure();
    std::optional<Outcome> isolated = isolate(campaign, found);
    return isolated ? *isolated : recall(campaign, found);
}

}  // namespace assay::drt
