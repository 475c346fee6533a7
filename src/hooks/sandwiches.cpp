#include "hooks/sandwiches.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "lang/integer.hpp"

namespace assay::hooks {
namespace {

using lang::to_integer;

/// By how many percent what is sold may differ from what was bought. Taxes on transfers take some.
constexpr unsigned leeway_of_one_sender = 10;
/// Where only a contract links the two, the amounts have to do more of the linking.
constexpr unsigned leeway_of_one_holder = 1;

auto pool_of(const Swap& swap) { return std::pair(swap.pool, swap.pool_id); }

/// Adds a later swap on the same pool, in either direction.
void merge(Trade& trade, const Swap& swap) {
    trade.parts.push_back(swap);
    const bool is_along = trade.sells_first == swap.sells_first;
    trade.amount_in += is_along ? swap.amount_in : -swap.amount_out;
    trade.amount_out += is_along ? swap.amount_out : -swap.amount_in;
    if (trade.amount_in.is_negative() && trade.amount_out.is_negative()) {
        const Word amount_in = -trade.amount_out;
        const Word amount_out = -trade.amount_in;
        static_cast<Swap&>(trade) = swap;
        trade.amount_in = amount_in;
        trade.amount_out = amount_out;
    }
}

bool is_exchange(const Trade& trade) {
    return slt(Word{}, trade.amount_in) && slt(Word{}, trade.amount_out);
}

/// Whether one party sells in `back` what it bought in `front`, at a better price.
bool closes(const Trade& front, const Trade& back) {
    if (front.sells_first == back.sells_first) return false;
    const bool is_one_sender = back.sender == front.sender || back.sender == front.recipient;
    // A bot may be driven from many accounts. A router serves many people too, but keeps nothing.
    const bool is_one_holder = front.is_kept && front.recipient == back.recipient;
    if (!is_one_sender && !is_one_holder) return false;
    const lang::Integer bought = to_integer(front.amount_out);
    const lang::Integer sold = to_integer(back.amount_in);
    const unsigned leeway = is_one_sender ? leeway_of_one_sender : leeway_of_one_holder;
    return abs(sold - bought) * 100 <= bought * leeway &&
           to_integer(back.amount_out) * bought > to_integer(front.amount_in) * sold;
}

/// A bot may make other swaps on the pool in the same transactions, so single ones are tried too.
std::optional<Sandwich> pair_up(const Trade& front, const Trade& back) {
    if (closes(front, back)) return Sandwich{.front = front, .back = back};
    if (front.sells_first == back.sells_first || front.parts.size() + back.parts.size() == 2) {
        return std::nullopt;
    }
    for (const Swap& bought : front.parts) {
        if (bought.sells_first != front.sells_first) continue;
        const Trade first{bought, front.transaction, front.sender, {}};
        for (const Swap& sold : back.parts) {
            const Trade last{sold, back.transaction, back.sender, {}};
            if (closes(first, last)) return Sandwich{.front = first, .back = last};
        }
    }
    return std::nullopt;
}

bool is_victim(const Trade& trade, const Trade& front, const Trade& back) {
    const bool is_own = trade.sender == front.sender || trade.sender == back.sender ||
                        (front.is_kept && trade.recipient == front.recipient);
    return trade.sells_first == front.sells_first && !is_own;
}

/// Pairs each trade with the latest open one that it closes.
void find_on_pool(std::span<const Trade* const> trades, std::vector<Sandwich>& found) {
    std::vector<bool> is_paired(trades.size());
    for (size_t back = 0; back < trades.size(); ++back) {
        for (size_t front = back; front-- > 0 && !is_paired[back];) {
            if (is_paired[front]) continue;
            std::optional<Sandwich> paired = pair_up(*trades[front], *trades[back]);
            if (!paired) continue;
            is_paired[front] = is_paired[back] = true;
            Sandwich& sandwich = *paired;
            for (const Trade* between : trades.subspan(front + 1, back - front - 1)) {
                if (is_victim(*between, sandwich.front, sandwich.back)) {
                    sandwich.victims.push_back(*between);
                }
            }
            if (!sandwich.victims.empty()) found.push_back(std::move(sandwich));
        }
    }
}

}  // namespace

void SandwichFinder::add(size_t index, const Address& sender, std::span<const evm::Log> logs) {
    std::vector<Trade> own;
    for (const Swap& swap : swaps_in(logs)) {
        const auto earlier = std::ranges::find(own, pool_of(swap), pool_of);
        if (earlier == own.end()) {
            own.push_back({swap, index, sender, {swap}});
        } else {
            merge(*earlier, swap);
        }
    }
    std::ranges::copy_if(own, std::back_inserter(trades_), is_exchange);
}

std::vector<Sandwich> SandwichFinder::sandwiches() const {
    std::map<std::pair<Address, std::optional<Word>>, std::vector<const Trade*>> pools;
    for (const Trade& trade : trades_) pools[pool_of(trade)].push_back(&trade);
    std::vector<Sandwich> found;
    for (const auto& [pool, trades] : pools) find_on_pool(trades, found);
    std::ranges::stable_sort(found, {}, [](const Sandwich& one) { return one.front.transaction; });
    return found;
}

}  // namespace assay::hooks
