#include "chain/transition/environment.hpp"

#include <fmt/format.h>

#include "chain/json/records.hpp"

namespace assay::chain {
namespace {

Natural natural_or_zero(const Json& json, std::string_view key) {
    return Natural{json.value_or<uint64_t>(key, 0)};
}

evm::Header read_parent(const Json& json, const evm::Header& header) {
    const Hash ommers = json.value_or("parentUncleHash", no_ommers_hash);
    return {.has_ommers = ommers != no_ommers_hash && !ommers.is_zero(),
            .difficulty = json.value_or("parentDifficulty", Word{}),
            .number = header.number - 1_n,
            .gas_limit = natural_or_zero(json, "parentGasLimit"),
            .gas_used = natural_or_zero(json, "parentGasUsed"),
            .timestamp = natural_or_zero(json, "parentTimestamp"),
            .base_fee = json.value_or("parentBaseFee", Word{}),
            .blob_gas_used = natural_or_zero(json, "parentBlobGasUsed"),
            .excess_blob_gas = natural_or_zero(json, "parentExcessBlobGas")};
}

/// For a value of the block that is not given, and so must follow from the parent's.
void require_parent(const Json& json, const evm::Header& header, std::string_view value) {
    if (!json.find(fmt::format("parent{}", value))) {
        json.fail(fmt::format(R"("current{0}" or "parent{0}" is needed in this fork)", value));
    }
    if (header.number.value == 0) json.fail(fmt::format(R"(block 0 needs "current{}")", value));
}

Word derive_difficulty(evm::Evm& evm, const Json& json, const Environment& env,
                       const evm::Header& parent) {
    require_parent(json, env.header, "Difficulty");
    if (env.header.timestamp <= parent.timestamp) {
        json["currentTimestamp"].fail("must be later than parentTimestamp");
    }
    return next_difficulty(evm, env.rules, parent, env.header.timestamp);
}

OmmerReward read_ommer(const Json& json) {
    const OmmerReward ommer{json["address"].as<Address>(), json["delta"].uint64()};
    if (ommer.age > oldest_rewarded_ommer) {
        json["delta"].fail(fmt::format("must be at most {}", oldest_rewarded_ommer));
    }
    return ommer;
}

void read_block_hashes(const Json& json, Environment& env) {
    if (const auto hashes = json.find("blockHashes")) {
        for (const JsonMember& entry : hashes->members()) {
            env.block_hashes[entry.key_as_number()] = entry.value.as<Hash>();
        }
    }
    const auto parent = env.block_hashes.find(env.header.number.value - 1);
    if (parent != env.block_hashes.end()) {
        env.header.parent_hash = to_word(parent->second);
    } else {
        // There is nothing to put in the history.
        env.rules.block_hash_history = false;
    }
}

}  // namespace

Environment read_environment(evm::Evm& evm, const Json& json, const Schedule& schedule) {
    Environment env{.header = read_current_block(json)};
    evm::Header& header = env.header;
    const evm::Rules& rules = env.rules = schedule.fork_of(header).rules;
    const evm::Header parent = read_parent(json, header);

    if (rules.proof_of_stake) {
        json.read("currentRandom", header.prev_randao);
        if (!header.difficulty.is_zero()) {
            json["currentDifficulty"].fail("must be zero or absent after the Merge");
        }
    } else if (!json.find("currentDifficulty")) {
        header.difficulty = derive_difficulty(evm, json, env, parent);
    }
    if (rules.base_fee && !json.find("currentBaseFee")) {
        const evm::Rules& parent_rules = schedule.fork_of(parent).rules;
        if (parent_rules.base_fee) require_parent(json, header, "BaseFee");
        header.base_fee = next_base_fee(evm, parent_rules, parent);
    }
    env.has_base_fee = rules.base_fee || json.find("currentBaseFee");
    if (rules.blobs && !json.find("currentExcessBlobGas")) {
        header.excess_blob_gas = next_excess_blob_gas(evm, rules, parent);
    }
    env.has_blob_gas =
        rules.blobs && (json.find("currentExcessBlobGas") || json.find("parentExcessBlobGas"));
    if (rules.beacon_roots) {
        header.parent_beacon_root = to_word(json["parentBeaconBlockRoot"].as<Hash>());
    }
    if (rules.withdrawals) env.withdrawals = read_withdrawals(json["withdrawals"]);
    if (const auto ommers = json.find("ommers")) env.ommers = ommers->map(read_ommer);
    read_block_hashes(json, env);
    return env;
}

}  // namespace assay::chain
