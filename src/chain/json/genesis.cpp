#include "chain/json/genesis.hpp"

#include <array>
#include <string>

#include "base/strings.hpp"
#include "chain/commitments.hpp"
#include "chain/json/records.hpp"
#include "chain/trie/state_trie.hpp"

namespace assay::chain {
namespace {

struct ConfiguredFork {
    std::string_view name;
    /// What its keys start with.
    std::string_view key;
};

constexpr auto forks_by_number = std::to_array<ConfiguredFork>({
    {"Homestead", "homestead"},
    {"TangerineWhistle", "eip150"},
    {"SpuriousDragon", "eip158"},
    {"Byzantium", "byzantium"},
    {"Constantinople", "constantinople"},
    {"Petersburg", "petersburg"},
    {"Istanbul", "istanbul"},
    {"MuirGlacier", "muirGlacier"},
    {"Berlin", "berlin"},
    {"London", "london"},
    {"ArrowGlacier", "arrowGlacier"},
    {"GrayGlacier", "grayGlacier"},
});

constexpr auto forks_by_time = std::to_array<ConfiguredFork>({
    {"Shanghai", "shanghai"},
    {"Cancun", "cancun"},
    {"Prague", "prague"},
    {"Osaka", "osaka"},
    {"BPO1", "bpo1"},
    {"BPO2", "bpo2"},
    {"BPO3", "bpo3"},
    {"BPO4", "bpo4"},
    {"BPO5", "bpo5"},
});

/// Geth reads these keys in any case.
std::optional<Json> find_activation(const Json& config, const std::string& key) {
    for (const auto& [name, value] : config.members()) {
        if (lower_case(name) == lower_case(key) && !value.is_null()) return value;
    }
    return std::nullopt;
}

void add_forks_by_number(Schedule& schedule, const Json& config) {
    for (const auto& [name, key] : forks_by_number) {
        std::optional<Json> block = find_activation(config, std::string(key) + "Block");
        // As in geth, Petersburg comes with Constantinople unless it is given a block of its own.
        if (!block && key == "petersburg") block = find_activation(config, "constantinopleBlock");
        if (block) schedule.activations.emplace_back(*find_fork(name), block->uint64());
    }
}

void add_forks_by_time(Schedule& schedule, const Json& config, uint64_t earliest_block) {
    const std::optional<Json> blob_schedule = config.find("blobSchedule");
    for (const auto& [name, key] : forks_by_time) {
        const std::optional<Json> time = find_activation(config, std::string(key) + "Time");
        if (!time) continue;
        const bool changes_only_blobs = key.starts_with("bpo");
        evm::Rules rules = find_fork(changes_only_blobs ? "Osaka" : name)->rules;
        if (const auto parameters = blob_schedule ? blob_schedule->find(key) : std::nullopt) {
            read_blob_parameters(*parameters, rules);
        } else if (changes_only_blobs) {
            time->fail("blobSchedule has no entry for this fork");
        }
        schedule.activations.emplace_back(NamedRules{name, rules}, earliest_block, time->uint64());
    }
}

}  // namespace

void read_blob_parameters(const Json& parameters, evm::Rules& rules) {
    rules.target_blobs = Natural{parameters["target"].uint64()};
    rules.max_blobs = Natural{parameters["max"].uint64()};
    const Json fraction = parameters["baseFeeUpdateFraction"];
    if (fraction.uint64() == 0) fraction.fail("must be at least 1");
    rules.blob_fee_update_fraction = Natural{fraction.uint64()};
}

Genesis read_genesis(const Json& json, Schedule schedule) {
    constexpr uint64_t usual_gas_limit = 4'712'388;
    constexpr uint64_t usual_difficulty = 131'072;
    constexpr uint64_t usual_base_fee = 1'000'000'000;
    const auto natural = [&](std::string_view key, uint64_t fallback = 0) {
        return Natural{json.value_or(key, fallback)};
    };
    Genesis genesis{.header = {}, .state = read_accounts(json["alloc"])};
    Header& header = genesis.header;
    if (natural("number").value != 0) json["number"].fail("a genesis must be block 0");
    header.parent_hash = to_word(json.value_or("parentHash", Hash{}));
    header.coinbase = json.value_or("coinbase", Address{});
    header.prev_randao = to_word(json.value_or("mixHash", json.value_or("mixhash", Hash{})));
    header.difficulty = json.value_or("difficulty", Word{usual_difficulty});
    header.gas_limit = natural("gasLimit", usual_gas_limit);
    header.gas_used = natural("gasUsed");
    header.timestamp = natural("timestamp");
    header.nonce = natural("nonce");
    header.extra_data = json.value_or("extraData", Bytes{});
    header.ommers_hash = no_ommers_hash;
    header.state_root = state_root(genesis.state);
    header.transactions_root = header.receipts_root = empty_trie_root();

    // A chain that starts after the Merge often has a difficulty in its genesis all the same.
    schedule.merges_by_difficulty = false;
    const evm::Rules& rules = schedule.fork_of(header).rules;
    header.layout = header_layout(rules);
    if (rules.base_fee) header.base_fee = json.value_or("baseFeePerGas", Word{usual_base_fee});
    if (rules.withdrawals) header.withdrawals_root = empty_trie_root();
    if (rules.blobs) {
        header.blob_gas_used = natural("blobGasUsed");
        header.excess_blob_gas = natural("excessBlobGas");
    }
    if (rules.requests) header.requests_hash = requests_hash({});
    return genesis;
}

Schedule read_schedule(const Json& config) {
    Schedule schedule{.activations = {{*find_fork("Frontier")}},
                      .chain_id = config["chainId"].word(),
                      .merges_by_difficulty = true};
    if (const auto support = config.find("daoForkSupport"); support && support->boolean()) {
        config.read("daoForkBlock", schedule.dao_block);
    }
    if (const auto contract = config.find("depositContractAddress")) {
        schedule.deposit_contract = contract->as<Address>();
    }
    add_forks_by_number(schedule, config);
    const std::optional<Json> london = config.find("londonBlock");
    const uint64_t earliest_merge = london ? london->uint64() : 0;
    if (config.find("terminalTotalDifficulty") || config.find("mergeNetsplitBlock")) {
        schedule.activations.emplace_back(*find_fork("Paris"), earliest_merge);
    }
    add_forks_by_time(schedule, config, earliest_merge);
    return schedule;
}

}  // namespace assay::chain
