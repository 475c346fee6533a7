#include "hooks/tokens.hpp"

namespace assay::hooks {
namespace {

// The hash of each name with "(address,address,uint256)" or "(address,uint256)".
constexpr Word transfer_event =
    0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef_w;
constexpr Word deposit_event = 0xe1fffcc4923d04b559f4d29a8bfc6cda04eb5b0d3c460751c2402c5c5cc9109c_w;
constexpr Word withdrawal_event =
    0x7fcf532c15f0a6db0bd6d0e038bea71d30d808c7d98cb3bf7268a95bf5081b65_w;
constexpr Word mint_event = 0x0f6798a560793a54c3bcfe86a93cde1e73087d944c0ea20544137d4121396885_w;
constexpr Word burn_event = 0xcc16f5dbb4873280815c1ee09dbd06736cffcc184412cf7a71a0fdb75d397ca5_w;

bool has_shape(const evm::Log& log, size_t topics, size_t words) {
    return log.topics.size() == topics && log.data.size() == words * sizeof(Word);
}

TokenTransfer transfer_of(const evm::Log& log, const Word& value) {
    return {log.address, to_address(log.topics[1]), to_address(log.topics[2]), value};
}

}  // namespace

std::optional<TokenTransfer> erc20_transfer(const evm::Log& log) {
    if (!has_shape(log, 3, 1) || log.topics[0] != transfer_event) return std::nullopt;
    return transfer_of(log, data_word(log, 0));
}

std::optional<TokenTransfer> erc721_transfer(const evm::Log& log) {
    if (!has_shape(log, 4, 0) || log.topics[0] != transfer_event) return std::nullopt;
    return transfer_of(log, log.topics[3]);
}

std::optional<TokenTransfer> supply_change(const evm::Log& log) {
    const bool is_indexed = has_shape(log, 2, 1);
    if (!is_indexed && !has_shape(log, 1, 2)) return std::nullopt;
    const Address holder = to_address(is_indexed ? log.topics[1] : data_word(log, 0));
    const Word value = data_word(log, is_indexed ? 0 : 1);
    const Word& event = log.topics[0];
    if (event == deposit_event || event == mint_event) return {{log.address, {}, holder, value}};
    if (event == withdrawal_event || event == burn_event) return {{log.address, holder, {}, value}};
    return std::nullopt;
}

}  // namespace assay::hooks
