#include "check/fuzz/companion.hpp"

#include "check/confirm/confirm.hpp"
#include "check/fuzz/fuzzer.hpp"
#include "check/machine/symbolic_host.hpp"
#include "term/walk.hpp"

namespace assay::check {
namespace {

using namespace std::chrono_literals;
using solve::Clock;

constexpr auto head_start = 50ms;
constexpr uint64_t calls_in_burst = 500;
constexpr uint64_t default_calls = 100'000;
/// Unless the user has asked for a number of calls, they are not waited for any longer.
constexpr auto longest_wait = 1s;
/// Once it has had its calls or this much time, the fuzzer rests between bursts.
constexpr auto eager_time = 1s;
constexpr int rest_per_burst = 7;

/// Those that wait for the fuzzer. Until it wakes, no more are worked out.
constexpr size_t most_offers = 64;
constexpr uint64_t largest_offer = 4096;
constexpr size_t most_passes = 16;

/// Sets the one variable of a word so that the word has this value, if it can.
void fit(term::Store& store, term::Model& model, Term word, const Word& value) {
    for (const Term part : term::subterms(store, {&word, 1})) {
        if (store.op(part) == term::Op::Apply) return model.set_application(part, value);
        if (store.op(part) != term::Op::Variable) continue;
        const Word mask = term::low_mask(bit_length(store.facts(part).max));
        model.set(part, value & mask);
        if (model.evaluate(word) != value) model.set(part, value >> (256 - bit_length(mask)));
        return;
    }
}

/// Only a hint: it is exact for inputs of fixed size.
term::Model model_of(term::Store& store, const symbolic::State& state,
                     std::span<const Given> givens) {
    term::Model model(store);
    symbolic::Reasoner nothing_known(store);
    const auto inputs = inputs_of(state);
    for (size_t i = 0; i < std::min(inputs.size(), givens.size()); ++i) {
        const auto* granted = std::get_if<GrantedWish>(inputs[i].get());
        if (granted == nullptr || !granted->value.data.size.is_constant()) continue;
        const Bytes& bytes = givens[i].bytes;
        for (size_t at = 0; at + symbolic::word_size <= bytes.size(); at += symbolic::word_size) {
            const Term word = word_at(nothing_known, granted->value.data, store.constant(at));
            fit(store, model, word, Word::load(&bytes[at]));
        }
    }
    return model;
}

}  // namespace

Companion::Companion(System system, const Effort& effort, const solve::Limits& limits)
    : system_(std::move(system)), effort_(effort), limits_(limits), on_cancel_(limits.stop, [this] {
          stops_solver_.request_stop();
          stops_fuzzer_.request_stop();
      }) {
    if (effort.fuzz_calls != 0U) thread_ = std::thread([this] { work(); });
}

Companion::~Companion() { finish(false); }

solve::Limits Companion::solver_limits() const {
    solve::Limits limits = limits_;
    limits.stop = stops_solver_.get_token();
    return limits;
}

bool Companion::has_counterexample() const {
    const std::scoped_lock lock(mutex_);
    return counterexample_.has_value();
}

void Companion::offer(term::Store& store, std::span<const Invocation> moves,
                      const symbolic::State& state) {
    if (!thread_.joinable() || offered_ >= most_offers + taken_) return;
    if (state.path.standing != symbolic::Path::Standing::witnessed) return;
    ++offered_;
    auto inputs = givens_in(store, *state.path.witness, state, largest_offer);
    if (!inputs) return;
    const std::scoped_lock lock(mutex_);
    offers_.push_back({{moves.begin(), moves.end()}, *std::move(inputs)});
}

void Companion::suggest_witness(term::Store& store, symbolic::State& state) {
    if (state.path.standing == symbolic::Path::Standing::witnessed) return;
    std::unique_lock lock(mutex_);
    const std::vector<std::vector<Given>> passes = passes_;
    lock.unlock();
    for (const std::vector<Given>& inputs : passes) {
        const auto hint = std::make_shared<const term::Model>(model_of(store, state, inputs));
        const auto holds = [&](Term condition) { return hint->holds(condition); };
        if (!std::ranges::all_of(state.path.conditions, holds)) continue;
        state.path.witness = hint;
        return;
    }
}

std::optional<Counterexample> Companion::finish(bool is_open) {
    if (thread_.joinable()) {
        if (!is_open) stops_fuzzer_.request_stop();
        {
            const std::scoped_lock lock(mutex_);
            awaited_since_ = Clock::now();
        }
        wakes_.notify_one();
        thread_.join();
    }
    return counterexample_;
}

void Companion::rest(Clock::duration span) {
    std::unique_lock lock(mutex_);
    wakes_.wait_for(lock, span, [&] { return awaited_since_.has_value(); });
}

void Companion::work() {
    rest(head_start);
    if (stops_fuzzer_.stop_requested()) return;
    try {
        fuzz();
    } catch (const std::exception&) {
        // Such as a lack of memory. No verdict rests on the fuzzer, so it may simply stop.
        return;
    }
}

void Companion::fuzz() {
    solve::Limits limits = limits_;
    limits.stop = stops_fuzzer_.get_token();
    Fuzzer fuzzer(system_, effort_.seed.value_or(0), limits);
    const uint64_t quota = effort_.fuzz_calls.value_or(default_calls);
    const Clock::time_point began = Clock::now();
    while (!fuzzer.is_done()) {
        std::unique_lock lock(mutex_);
        const std::vector<Offer> offers = std::exchange(offers_, {});
        taken_ += offers.size();
        const std::optional<Clock::time_point> awaited_since = awaited_since_;
        for (std::vector<Given>& inputs : std::exchange(fuzzer.passes, {})) {
            if (passes_.size() < most_passes) passes_.push_back(std::move(inputs));
        }
        lock.unlock();

        const Clock::time_point now = Clock::now();
        const bool has_had_enough =
            fuzzer.calls() >= quota ||
            (!effort_.fuzz_calls && now - awaited_since.value_or(now) > longest_wait);
        if (awaited_since && has_had_enough) break;
        for (const Offer& offer : offers) fuzzer.add({offer.moves, offer.inputs});
        fuzzer.run(calls_in_burst);
        if (fuzzer.counterexample) break;
        if (fuzzer.calls() >= quota || now - began > eager_time) {
            rest((Clock::now() - now) * rest_per_burst);
        }
    }
    const std::scoped_lock lock(mutex_);
    calls_ = fuzzer.calls();
    counterexample_ = std::move(fuzzer.counterexample);
    if (counterexample_) stops_solver_.request_stop();
}

}  // namespace assay::check
