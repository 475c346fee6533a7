#include "hooks/swaps.hpp"

#include <algorithm>
#include <array>

#include "hooks/tokens.hpp"

namespace assay::hooks {
namespace {

enum class Layout : uint8_t {
    /// Each token's amount in, and then each one's amount out.
    in_and_out,
    /// What the pool gained of each token.
    pool_gains,
    /// What the trader gained of each, in the pool that the first topic names.
    trader_gains,
};

struct SwapEvent {
    Word topic;
    size_t words;
    Layout layout;
    std::string_view protocol;
};

constexpr std::array swap_events = {
    SwapEvent{0xd78ad95fa46c994b6551d0da85fc275fe613ce37657fb8d5e3d130840159d822_w, 4,
              Layout::in_and_out, "uniswap_v2"},
    SwapEvent{0xb3e2773606abfd36b5bd91394b3a54d1398336c65005baf7bf7a05efeffaf75b_w, 4,
              Layout::in_and_out, "solidly"},
    SwapEvent{0xc42079f94a6350d7e6235f29174924f928cc2ac818eb64fed8004e115fbcca67_w, 5,
              Layout::pool_gains, "uniswap_v3"},
    // PancakeSwap adds its fees.
    SwapEvent{0x19b47279256b2a23a1665c810c8d55a1758940ee09377d4f8d26497a3577dc83_w, 7,
              Layout::pool_gains, "uniswap_v3"},
    SwapEvent{0x40e9cecb9f5f1f1c5b9c97dec2917b7ee92e57ba5563708daca94dd84ad7112f_w, 6,
              Layout::trader_gains, "uniswap_v4"},
};

/// In two's complement.
Word gain_of_pool(const evm::Log& log, Layout layout, size_t token) {
    const Word word = data_word(log, token);
    if (layout == Layout::in_and_out) return word - data_word(log, 2 + token);
    return layout == Layout::pool_gains ? word : -word;
}

std::optional<Swap> swap_in(const evm::Log& log) {
    if (log.topics.size() != 3) return std::nullopt;
    const auto* event = std::ranges::find(swap_events, log.topics[0], &SwapEvent::topic);
    if (event == swap_events.end() || log.data.size() != event->words * sizeof(Word)) {
        return std::nullopt;
    }
    const Word first = gain_of_pool(log, event->layout, 0);
    const Word second = gain_of_pool(log, event->layout, 1);
    if (first.is_zero() || second.is_zero() || first.is_negative() == second.is_negative()) {
        return std::nullopt;
    }
    const bool sells_first = second.is_negative();
    Swap swap{.protocol = event->protocol,
              .pool = log.address,
              .sells_first = sells_first,
              .amount_in = sells_first ? first : second,
              .amount_out = -(sells_first ? second : first),
              .recipient = to_address(log.topics[2])};
    if (event->layout == Layout::trader_gains) swap.pool_id = log.topics[1];
    return swap;
}

void name_tokens(Swap& swap, std::span<const TokenTransfer> transfers) {
    bool is_sent = false;
    for (const TokenTransfer& transfer : transfers) {
        if (transfer.to == swap.pool && transfer.value == swap.amount_in) {
            swap.token_in = transfer.token;
        }
        if (transfer.from == swap.pool && transfer.value == swap.amount_out) {
            swap.token_out = transfer.token;
            is_sent = is_sent || transfer.to == swap.recipient;
        }
    }
    swap.is_kept = is_sent && std::ranges::none_of(transfers, [&](const TokenTransfer& transfer) {
                       return transfer.token == swap.token_out && transfer.from == swap.recipient;
                   });
}

}  // namespace

std::vector<Swap> swaps_in(std::span<const evm::Log> logs) {
    std::vector<Swap> swaps;
    for (const evm::Log& log : logs) {
        if (const std::optional<Swap> swap = swap_in(log)) swaps.push_back(*swap);
    }
    if (swaps.empty()) return swaps;
    std::vector<TokenTransfer> transfers;
    for (const evm::Log& log : logs) {
        if (const auto transfer = erc20_transfer(log)) transfers.push_back(*transfer);
        if (const auto change = supply_change(log); change && change->to.is_zero()) {
            transfers.push_back(*change);
        }
    }
    for (Swap& swap : swaps) name_tokens(swap, transfers);
    return swaps;
}

}  // namespace assay::hooks
