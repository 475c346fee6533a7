#include "check/audit/serial.hpp"

#include <algorithm>
#include <numeric>

#include "check/audit/effects.hpp"

namespace assay::check::properties {
namespace {

using contract::Answer;
using contract::Move;
using contract::Replay;
using contract::Scenario;
using contract::Session;

constexpr size_t most_calls = 4;
/// Each replay can show one more call of each move whose data has changed.
constexpr unsigned most_replays = 8;

/// In the order in which they begin, each without the moves that it lets in.
void flatten(const Move& move, const Move& outermost, std::vector<Move>& moves) {
    Move alone = move;
    alone.origin = outermost.origin;
    alone.timestamp = outermost.timestamp;
    alone.number = outermost.number;
    for (Answer& answer : alone.answers) answer.moves.clear();
    moves.push_back(std::move(alone));
    for (const Answer& answer : move.answers) {
        for (const Move& inner : answer.moves) flatten(inner, outermost, moves);
    }
}

/// Those from the transaction with this number on, up to another.
std::span<const Run> runs_of(const Replay& replay, size_t from, size_t to) {
    const auto start_of = [&](size_t transaction) {
        return std::ranges::find_if(
            replay.runs, [&](const Run& run) { return !run.is_nested && transaction-- == 0; });
    };
    return {start_of(from), start_of(to)};
}

/// By token and payee.
std::map<std::pair<std::optional<Term>, Term>, Word> totals_paid(Session& session,
                                                                 std::span<const Run> runs) {
    std::map<std::pair<std::optional<Term>, Term>, Word> totals;
    for (const Run& run : runs) {
        Scene scene(session.subject(), run);
        for (const Payment& payment : payments_of(scene)) {
            if (!run.succeeds() || run.is_undone || payment.amount == term::zero) continue;
            totals[{payment.token, payment.to}] += scene.store.value(payment.amount);
        }
    }
    return totals;
}

bool end_alike(Session& session, std::span<const Run> nested, std::span<const Run> serial) {
    if (!std::ranges::all_of(serial, &Run::succeeds)) return false;
    if (totals_paid(session, nested) != totals_paid(session, serial)) return false;
    Scene first(session.subject(), nested.front());
    Scene second(session.subject(), serial.back());
    for (const std::span<const Run> runs : {nested, serial}) {
        for (const Run& run : runs) {
            for (const Event* write : events_of(run, Event::Kind::write)) {
                if (first.storage(first.run.end, write->slot) !=
                    second.storage(second.run.end, write->slot))
                    return false;
            }
        }
    }
    return true;
}

/// In another order a call may have other data, and its callee is to answer it as before.
bool teach_answers(Session& session, const Run& run, Move& move) {
    Scene scene(session.subject(), run);
    bool has_changed = false;
    auto next = move.answers.begin();
    for (const Event& call : run.events) {
        if (call.kind != Event::Kind::call || call.reach == Reach::known) continue;
        const Bytes data = symbolic::constant_bytes(scene.path(), call.data).value_or(Bytes{});
        const auto answer = std::find_if(next, move.answers.end(), [&](const Answer& one) {
            return to_word(one.callee) == scene.store.value(call.target) &&
                   project::leading_selector(one.calldata) == project::leading_selector(data);
        });
        if (answer == move.answers.end()) continue;
        has_changed |= std::exchange(answer->calldata, data) != data;
        next = answer + 1;
    }
    return has_changed;
}

/// Where it cannot be played, it counts as an order that serves.
bool order_serves(Session& session, Scenario serial, size_t first, std::span<const Run> nested) {
    for (unsigned i = 0; i < most_replays; ++i) {
        const Replay replay = session.play(serial);
        const std::span<const Run> runs = runs_of(replay, first, serial.moves.size());
        if (runs.size() != serial.moves.size() - first) return true;
        bool has_changed = false;
        for (size_t k = 0; k < runs.size(); ++k)
            has_changed |= teach_answers(session, runs[k], serial.moves[first + k]);
        if (!has_changed) return end_alike(session, nested, runs);
    }
    return true;
}

bool is_serialisable(Session& session, const Scenario& scenario, const Replay& replay,
                     size_t transaction) {
    std::vector<Move> all;
    flatten(scenario.moves[transaction], scenario.moves[transaction], all);
    std::vector<Move> calls;
    const std::span<const Run> nested = runs_of(replay, transaction, transaction + 1);
    // Ether that arrives uninvited has no run of its own during a call.
    if (all.size() != nested.size())
        std::erase_if(all, [](const Move& move) { return !is_call(move.door); });
    if (all.size() != nested.size() || nested.empty() || !nested.front().succeeds()) return true;
    for (size_t i = 0; i < all.size(); ++i) {
        if (nested[i].succeeds() && !nested[i].is_undone) calls.push_back(all[i]);
    }
    const auto enters = [](const Move& move) { return is_call(move.door); };
    if (std::ranges::count_if(calls, enters) < 2 || calls.size() > most_calls) return true;
    std::vector<size_t> order(calls.size());
    std::ranges::iota(order, 0);
    for (bool has_more = true; has_more; has_more = std::ranges::next_permutation(order).found) {
        Scenario serial = scenario;
        serial.moves.resize(transaction);
        for (const size_t index : order) serial.moves.push_back(calls[index]);
        if (order_serves(session, std::move(serial), transaction, nested)) return true;
    }
    return false;
}

}  // namespace

bool has_no_serial_order(Session& session, const Scenario& scenario, const Replay& replay) {
    for (size_t transaction = 1; transaction < scenario.moves.size(); ++transaction) {
        if (!is_serialisable(session, scenario, replay, transaction)) return true;
    }
    return false;
}

}  // namespace assay::check::properties
