#include "solve/race.hpp"

#include <algorithm>
#include <utility>

#include "solve/process.hpp"

namespace assay::solve {
namespace {

using namespace std::chrono_literals;

constexpr size_t longest_quote = 200;

std::unexpected<std::string> quote(std::string text) {
    text.resize(std::min(text.find_last_not_of(" \r\n") + 1, longest_quote));
    std::ranges::replace_if(text, [](char letter) { return letter < ' ' || letter > '~'; }, ' ');
    return std::unexpected(std::move(text));
}

/// Values take a second run. Asked for in the first, they would draw an error after each `unsat`,
/// and a solver that has printed an error is never believed.
std::expected<SmtResult, std::string> ask(const ExternalSolver& solver, const Script& script,
                                          const Limits& limits) {
    auto reply = run_on_file(solver.command, script.text, limits);
    if (!reply) return quote(reply.error());
    const std::optional<Status> status = read_status(*reply);
    if (!status) return quote(reply->empty() ? "it printed nothing" : "it printed: " + *reply);
    if (status != Status::Sat) return SmtResult{.status = *status};

    reply = run_on_file(solver.command, script.asking_for_values(), limits);
    if (!reply) return quote(reply.error());
    std::optional<std::vector<Word>> values = read_values(*reply, script);
    if (!values) return quote("it printed: " + *reply);
    return SmtResult{.status = Status::Sat, .values = *std::move(values)};
}

}  // namespace

std::optional<std::string> find_fault(const ExternalSolver& solver) {
    for (const bool is_possible : {true, false}) {
        const Script script{
            .text = std::string("(set-option :produce-models true)\n(set-logic QF_BV)\n"
                                "(declare-fun x () (_ BitVec 8))\n(assert (= (bvmul x ") +
                    (is_possible ? "#x03" : "#x02") + ") #x15))\n(check-sat)\n",
            .symbols = {"x"}};
        const Limits limits{.deadline = Clock::now() + 20s};
        const auto result = ask(solver, script, limits);
        if (!result) return limits.reached() ? "it gave no answer in 20 s" : result.error();
        const bool is_right =
            is_possible ? result->values == std::vector<Word>{7} : result->status == Status::Unsat;
        if (!is_right) return "it got an easy question wrong";
    }
    return std::nullopt;
}

Race::Race(std::span<const ExternalSolver> solvers, const Limits& limits,
           std::function<std::vector<Script>()> write_scripts)
    : solvers_(solvers),
      limits_(limits),
      write_scripts_(std::move(write_scripts)),
      on_cancel_(limits.stop, [this] { end_turn(); }) {
    limits_.externals = nullptr;  // The cases of a query are not raced again.
}

void Race::start() {
    if (solvers_.empty() || !scripts_.empty() || limits_.reached()) return;
    scripts_ = write_scripts_();
    for (const ExternalSolver& solver : solvers_) {
        for (const Script& script : scripts_) {
            if (script.encoding == Encoding::Integers && !solver.takes_integers) continue;
            const std::scoped_lock lock(mutex_);
            threads_.emplace_back([&](const std::stop_token& stop) { run(solver, script, stop); });
            ++running_;
        }
    }
}

void Race::run(const ExternalSolver& solver, const Script& script, const std::stop_token& stop) {
    const Limits limits{.deadline = limits_.deadline, .stop = stop};
    const auto result = ask(solver, script, limits);
    const std::scoped_lock lock(mutex_);
    if (result && result->status != Status::Unknown) {
        results_.push_back({solver.name, *result});
        turn_.request_stop();
    }
    if (!result && !limits.reached()) {
        failures_.insert("; " + solver.name + " failed (" + result.error() + ")");
    }
    --running_;
    changed_.notify_one();
}

void Race::end_turn() {
    const std::scoped_lock lock(mutex_);
    turn_.request_stop();
}

Limits Race::turn(Clock::duration length) {
    Limits slice = limits_;
    slice.deadline = std::min(limits_.deadline, Clock::now() + length);
    if (threads_.empty()) return slice;
    const std::scoped_lock lock(mutex_);
    turn_ = std::stop_source();
    if (!results_.empty() || limits_.stop.stop_requested()) turn_.request_stop();
    slice.stop = turn_.get_token();
    return slice;
}

bool Race::wait() {
    std::unique_lock lock(mutex_);
    // The runs end by themselves at the deadline.
    changed_.wait(lock, limits_.stop, [&] { return running_ == 0 || !results_.empty(); });
    return !results_.empty();
}

std::vector<Race::Reply> Race::take_results() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(results_, {});
}

std::string Race::failures() {
    const std::scoped_lock lock(mutex_);
    std::string all;
    for (const std::string& failure : failures_) all += failure;
    return all;
}

}  // namespace assay::solve
