// Printed from spec/Evm/Rules.lean by ./dev generate. Do not edit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/natural.hpp"

namespace assay::generated {

/// The forks of mainnet that changed the rules, oldest first.
enum class Fork : uint8_t {
    frontier,
    homestead,
    tangerine_whistle,
    spurious_dragon,
    byzantium,
    constantinople,
    petersburg,
    istanbul,
    muir_glacier,
    berlin,
    london,
    arrow_glacier,
    gray_glacier,
    paris,
    shanghai,
    cancun,
    prague,
    osaka,
};

constexpr std::string_view name_of(Fork value) {
    constexpr std::array names = {"frontier", "homestead", "tangerine_whistle", "spurious_dragon",
        "byzantium", "constantinople", "petersburg", "istanbul", "muir_glacier", "berlin", "london",
        "arrow_glacier", "gray_glacier", "paris", "shanghai", "cancun", "prague", "osaka"};
    return names[static_cast<size_t>(value)];
}

/// How the price of the modular exponentiation precompile is computed.
enum class ModexpPricing : uint8_t {
    eip198,
    eip2565,
    eip7883,
};

constexpr std::string_view name_of(ModexpPricing value) {
    constexpr std::array names = {"eip198", "eip2565", "eip7883"};
    return names[static_cast<size_t>(value)];
}

/// How the difficulty of a block follows from its parent's.
enum class DifficultyRule : uint8_t {
    frontier,
    eip2,
    eip100,
};

constexpr std::string_view name_of(DifficultyRule value) {
    constexpr std::array names = {"frontier", "eip2", "eip100"};
    return names[static_cast<size_t>(value)];
}

/// All that differs between forks. The defaults are Frontier's.
struct Rules {
    Fork fork{};
    Natural balance_gas{};
    Natural external_code_gas{};
    Natural external_code_hash_gas{};
    Natural call_gas{};
    Natural exponent_byte_gas{};
    Natural storage_read_gas{};
    Natural storage_reset_gas{};
    Natural storage_clear_refund{};
    Natural self_destruct_gas{};
    Natural self_destruct_new_account_gas{};
    Natural self_destruct_refund{};
    /// EIP-1283: SSTORE is priced against the slot's value at the start of the transaction.
    bool net_storage_gas{};
    /// EIP-2200: SSTORE fails unless more than the call stipend is left.
    bool storage_sentry{};
    /// EIP-2929: the first access to an account or slot costs more.
    bool cold_access{};
    /// EIP-150: a frame keeps a 64th of its gas when it calls or creates.
    bool retains_gas{};
    /// EIP-6780: only a contract made in this transaction is deleted by SELFDESTRUCT.
    bool self_destruct_only_new{};
    /// EIP-161: an empty account counts as absent, and is deleted when touched.
    bool clears_empty_accounts{};
    /// EIP-2: a creation that cannot pay for its code fails.
    bool unpaid_code_fails{};
    /// EIP-170.
    bool limits_code_size{};
    /// EIP-3860.
    bool limits_init_code{};
    /// EIP-3541: new code may not start with 0xEF.
    bool reserves_code_prefix{};
    /// EIP-7702: an account's code may point to another's.
    bool delegation{};
    Natural last_precompile{};
    /// EIP-7951.
    bool p256_precompile{};
    ModexpPricing modexp_pricing{};
    /// EIP-7823.
    bool limits_modexp{};
    Natural bn254_add_gas{};
    Natural bn254_mul_gas{};
    Natural bn254_pairing_gas{};
    Natural bn254_pair_gas{};
    Natural last_transaction_type{};
    /// EIP-2: a signature's `s` is in the lower half of its range.
    bool low_signatures{};
    /// EIP-155: a legacy signature may name a chain.
    bool replay_protection{};
    Natural transaction_create_gas{};
    Natural non_zero_data_gas{};
    /// EIP-7623: the least that a token of calldata costs.
    Natural floor_token_gas{};
    Natural refund_quotient{};
    /// EIP-3651.
    bool warm_coinbase{};
    /// EIP-7825.
    bool limits_transaction_gas{};
    /// EIP-658: a receipt holds a status in place of a state root.
    bool receipt_status{};
    /// EIP-1559.
    bool base_fee{};
    /// EIP-3675, with EIP-4399's PREVRANDAO.
    bool proof_of_stake{};
    Natural block_reward{};
    DifficultyRule difficulty_rule{};
    Natural bomb_delay{};
    /// EIP-4895.
    bool withdrawals{};
    /// EIP-4844.
    bool blobs{};
    Natural target_blobs{};
    Natural max_blobs{};
    Natural blob_fee_update_fraction{};
    /// EIP-7594: a limit on the blobs of one transaction.
    bool limits_transaction_blobs{};
    /// EIP-7918.
    bool blob_reserve_price{};
    /// EIP-4788.
    bool beacon_roots{};
    /// EIP-2935.
    bool block_hash_history{};
    /// EIP-7685, with the requests of EIP-6110, EIP-7002 and EIP-7251.
    bool requests{};
    /// EIP-7934.
    bool limits_block_size{};
};

constexpr Rules frontier_rules() {
    Rules rules;
    rules.fork = Fork::frontier;
    rules.balance_gas = 20_n;
    rules.external_code_gas = 20_n;
    rules.external_code_hash_gas = 400_n;
    rules.call_gas = 40_n;
    rules.exponent_byte_gas = 10_n;
    rules.storage_read_gas = 50_n;
    rules.storage_reset_gas = 5000_n;
    rules.storage_clear_refund = 15000_n;
    rules.self_destruct_gas = 0_n;
    rules.self_destruct_new_account_gas = 0_n;
    rules.self_destruct_refund = 24000_n;
    rules.net_storage_gas = false;
    rules.storage_sentry = false;
    rules.cold_access = false;
    rules.retains_gas = false;
    rules.self_destruct_only_new = false;
    rules.clears_empty_accounts = false;
    rules.unpaid_code_fails = false;
    rules.limits_code_size = false;
    rules.limits_init_code = false;
    rules.reserves_code_prefix = false;
    rules.delegation = false;
    rules.last_precompile = 4_n;
    rules.p256_precompile = false;
    rules.modexp_pricing = ModexpPricing::eip198;
    rules.limits_modexp = false;
    rules.bn254_add_gas = 500_n;
    rules.bn254_mul_gas = 40000_n;
    rules.bn254_pairing_gas = 100000_n;
    rules.bn254_pair_gas = 80000_n;
    rules.last_transaction_type = 0_n;
    rules.low_signatures = false;
    rules.replay_protection = false;
    rules.transaction_create_gas = 0_n;
    rules.non_zero_data_gas = 68_n;
    rules.floor_token_gas = 0_n;
    rules.refund_quotient = 2_n;
    rules.warm_coinbase = false;
    rules.limits_transaction_gas = false;
    rules.receipt_status = false;
    rules.base_fee = false;
    rules.proof_of_stake = false;
    rules.block_reward = 5000000000000000000_n;
    rules.difficulty_rule = DifficultyRule::frontier;
    rules.bomb_delay = 0_n;
    rules.withdrawals = false;
    rules.blobs = false;
    rules.target_blobs = 0_n;
    rules.max_blobs = 0_n;
    rules.blob_fee_update_fraction = 1_n;
    rules.limits_transaction_blobs = false;
    rules.blob_reserve_price = false;
    rules.beacon_roots = false;
    rules.block_hash_history = false;
    rules.requests = false;
    rules.limits_block_size = false;
    return rules;
}

constexpr Rules homestead_rules() {
    Rules rules = frontier_rules();
    rules.fork = Fork::homestead;
    rules.unpaid_code_fails = true;
    rules.low_signatures = true;
    rules.transaction_create_gas = 32000_n;
    rules.difficulty_rule = DifficultyRule::eip2;
    return rules;
}

constexpr Rules tangerine_whistle_rules() {
    Rules rules = homestead_rules();
    rules.fork = Fork::tangerine_whistle;
    rules.balance_gas = 400_n;
    rules.external_code_gas = 700_n;
    rules.call_gas = 700_n;
    rules.storage_read_gas = 200_n;
    rules.self_destruct_gas = 5000_n;
    rules.self_destruct_new_account_gas = 25000_n;
    rules.retains_gas = true;
    return rules;
}

constexpr Rules spurious_dragon_rules() {
    Rules rules = tangerine_whistle_rules();
    rules.fork = Fork::spurious_dragon;
    rules.exponent_byte_gas = 50_n;
    rules.clears_empty_accounts = true;
    rules.limits_code_size = true;
    rules.replay_protection = true;
    return rules;
}

constexpr Rules byzantium_rules() {
    Rules rules = spurious_dragon_rules();
    rules.fork = Fork::byzantium;
    rules.last_precompile = 8_n;
    rules.receipt_status = true;
    rules.block_reward = 3000000000000000000_n;
    rules.difficulty_rule = DifficultyRule::eip100;
    rules.bomb_delay = 3000000_n;
    return rules;
}

constexpr Rules constantinople_rules() {
    Rules rules = byzantium_rules();
    rules.fork = Fork::constantinople;
    rules.net_storage_gas = true;
    rules.block_reward = 2000000000000000000_n;
    rules.bomb_delay = 5000000_n;
    return rules;
}

constexpr Rules petersburg_rules() {
    Rules rules = constantinople_rules();
    rules.fork = Fork::petersburg;
    rules.net_storage_gas = false;
    return rules;
}

constexpr Rules istanbul_rules() {
    Rules rules = petersburg_rules();
    rules.fork = Fork::istanbul;
    rules.balance_gas = 700_n;
    rules.external_code_hash_gas = 700_n;
    rules.storage_read_gas = 800_n;
    rules.net_storage_gas = true;
    rules.storage_sentry = true;
    rules.last_precompile = 9_n;
    rules.bn254_add_gas = 150_n;
    rules.bn254_mul_gas = 6000_n;
    rules.bn254_pairing_gas = 45000_n;
    rules.bn254_pair_gas = 34000_n;
    rules.non_zero_data_gas = 16_n;
    return rules;
}

constexpr Rules muir_glacier_rules() {
    Rules rules = istanbul_rules();
    rules.fork = Fork::muir_glacier;
    rules.bomb_delay = 9000000_n;
    return rules;
}

constexpr Rules berlin_rules() {
    Rules rules = muir_glacier_rules();
    rules.fork = Fork::berlin;
    rules.balance_gas = 100_n;
    rules.external_code_gas = 100_n;
    rules.external_code_hash_gas = 100_n;
    rules.call_gas = 100_n;
    rules.storage_read_gas = 100_n;
    rules.storage_reset_gas = 2900_n;
    rules.cold_access = true;
    rules.modexp_pricing = ModexpPricing::eip2565;
    rules.last_transaction_type = 1_n;
    return rules;
}

constexpr Rules london_rules() {
    Rules rules = berlin_rules();
    rules.fork = Fork::london;
    rules.storage_clear_refund = 4800_n;
    rules.self_destruct_refund = 0_n;
    rules.reserves_code_prefix = true;
    rules.last_transaction_type = 2_n;
    rules.refund_quotient = 5_n;
    rules.base_fee = true;
    rules.bomb_delay = 9700000_n;
    return rules;
}

constexpr Rules arrow_glacier_rules() {
    Rules rules = london_rules();
    rules.fork = Fork::arrow_glacier;
    rules.bomb_delay = 10700000_n;
    return rules;
}

constexpr Rules gray_glacier_rules() {
    Rules rules = arrow_glacier_rules();
    rules.fork = Fork::gray_glacier;
    rules.bomb_delay = 11400000_n;
    return rules;
}

constexpr Rules paris_rules() {
    Rules rules = gray_glacier_rules();
    rules.fork = Fork::paris;
    rules.proof_of_stake = true;
    return rules;
}

constexpr Rules shanghai_rules() {
    Rules rules = paris_rules();
    rules.fork = Fork::shanghai;
    rules.limits_init_code = true;
    rules.warm_coinbase = true;
    rules.withdrawals = true;
    return rules;
}

constexpr Rules cancun_rules() {
    Rules rules = shanghai_rules();
    rules.fork = Fork::cancun;
    rules.self_destruct_only_new = true;
    rules.last_precompile = 10_n;
    rules.last_transaction_type = 3_n;
    rules.blobs = true;
    rules.target_blobs = 3_n;
    rules.max_blobs = 6_n;
    rules.blob_fee_update_fraction = 3338477_n;
    rules.beacon_roots = true;
    return rules;
}

constexpr Rules prague_rules() {
    Rules rules = cancun_rules();
    rules.fork = Fork::prague;
    rules.delegation = true;
    rules.last_precompile = 17_n;
    rules.last_transaction_type = 4_n;
    rules.floor_token_gas = 10_n;
    rules.target_blobs = 6_n;
    rules.max_blobs = 9_n;
    rules.blob_fee_update_fraction = 5007716_n;
    rules.block_hash_history = true;
    rules.requests = true;
    return rules;
}

constexpr Rules osaka_rules() {
    Rules rules = prague_rules();
    rules.fork = Fork::osaka;
    rules.p256_precompile = true;
    rules.modexp_pricing = ModexpPricing::eip7883;
    rules.limits_modexp = true;
    rules.limits_transaction_gas = true;
    rules.limits_transaction_blobs = true;
    rules.blob_reserve_price = true;
    rules.limits_block_size = true;
    return rules;
}

inline constexpr std::array all_rules = {frontier_rules(), homestead_rules(),
    tangerine_whistle_rules(), spurious_dragon_rules(), byzantium_rules(), constantinople_rules(),
    petersburg_rules(), istanbul_rules(), muir_glacier_rules(), berlin_rules(), london_rules(),
    arrow_glacier_rules(), gray_glacier_rules(), paris_rules(), shanghai_rules(), cancun_rules(),
    prague_rules(), osaka_rules()};

constexpr const Rules& rules_of(Fork fork) {
    return all_rules[static_cast<size_t>(fork)];
}

}  // namespace assay::generated
