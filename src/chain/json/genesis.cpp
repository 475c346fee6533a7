#include "chain/json/genesis.hpp"

#include <array>
#include <string>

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

void add_forks_by_number(Schedule& schedule, const Json& config) {
    for (const auto& [name, key] : forks_by_number) {
        std::optional<Json> block = config.find(std::string(key) + "Block");
        // As in geth, Petersburg comes with Constantinople unless it is given a block of its own.
        if (!block && key == "petersburg") block = config.find("constantinopleBlock");
        if (block) schedule.activations.emplace_back(*find_fork(name), block->uint64());
    }
}

void add_forks_by_time(Schedule& schedule, const Json& config, uint64_t earliest_block) {
    const std::optional<Json> blob_schedule = config.find("blobSchedule");
    for (const auto& [name, key] : forks_by_time) {
        const std::optional<Json> time = config.find(std::string(key) + "Time");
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
