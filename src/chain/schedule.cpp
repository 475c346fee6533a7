#include "chain/schedule.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace assay::chain {
namespace {

using evm::Fork;

constexpr uint64_t merge_block = 15'537'394;
constexpr uint64_t mainnet_dao_block = 1'920'000;

struct BlobParameters {
    uint64_t target;
    uint64_t max;
    uint64_t update_fraction;
};

struct MainnetFork {
    std::string_view name;
    /// What test vectors call it.
    std::string_view alias;
    Fork fork;
    uint64_t block;
    uint64_t time = 0;
    std::optional<BlobParameters> blobs = std::nullopt;
};

constexpr auto mainnet_forks = std::to_array<MainnetFork>({
    {"Frontier", "", Fork::frontier, 0},
    {"Homestead", "", Fork::homestead, 1'150'000},
    {"TangerineWhistle", "EIP150", Fork::tangerine_whistle, 2'463'000},
    {"SpuriousDragon", "EIP158", Fork::spurious_dragon, 2'675'000},
    {"Byzantium", "", Fork::byzantium, 4'370'000},
    {"Constantinople", "", Fork::constantinople, 7'280'000},
    {"Petersburg", "ConstantinopleFix", Fork::petersburg, 7'280'000},
    {"Istanbul", "", Fork::istanbul, 9'069'000},
    {"MuirGlacier", "", Fork::muir_glacier, 9'200'000},
    {"Berlin", "", Fork::berlin, 12'244'000},
    {"London", "", Fork::london, 12'965'000},
    {"ArrowGlacier", "", Fork::arrow_glacier, 13'773'000},
    {"GrayGlacier", "", Fork::gray_glacier, 15'050'000},
    {"Paris", "Merge", Fork::paris, merge_block},
    {"Shanghai", "", Fork::shanghai, merge_block, 1'681'338'455},
    {"Cancun", "", Fork::cancun, merge_block, 1'710'338'135},
    {"Prague", "", Fork::prague, merge_block, 1'746'612'311},
    {"Osaka", "", Fork::osaka, merge_block, 1'764'798'551},
    {"BPO1", "", Fork::osaka, merge_block, 1'765'290'071, {{10, 15, 8'346'193}}},
    {"BPO2", "", Fork::osaka, merge_block, 1'767'747'671, {{14, 21, 11'684'671}}},
});

NamedRules named_rules(const MainnetFork& fork) {
    evm::Rules rules = evm::rules_of(fork.fork);
    if (fork.blobs) {
        rules.target_blobs = Natural{fork.blobs->target};
        rules.max_blobs = Natural{fork.blobs->max};
        rules.blob_fee_update_fraction = Natural{fork.blobs->update_fraction};
    }
    return {fork.name, rules};
}

bool same_name(std::string_view given, std::string_view known) {
    const auto is_kept = [](char letter) { return !std::string_view(" _-").contains(letter); };
    return !known.empty() &&
           std::ranges::equal(lower_case(given) | std::views::filter(is_kept), lower_case(known));
}

}  // namespace

std::optional<NamedRules> find_fork(std::string_view name) {
    for (const MainnetFork& fork : mainnet_forks) {
        if (same_name(name, fork.name) || same_name(name, fork.alias)) return named_rules(fork);
    }
    return std::nullopt;
}

std::string fork_names() {
    std::string names;
    for (const MainnetFork& fork : mainnet_forks) {
        names.append(names.empty() ? "" : ", ").append(fork.name);
    }
    return names;
}

HeaderLayout header_layout(const evm::Rules& rules) {
    if (rules.requests) return HeaderLayout::prague;
    if (rules.blobs) return HeaderLayout::cancun;
    if (rules.withdrawals) return HeaderLayout::shanghai;
    return rules.base_fee ? HeaderLayout::london : HeaderLayout::frontier;
}

const NamedRules& Schedule::fork_of(const evm::Header& header) const {
    const bool is_mined = merges_by_difficulty && !header.difficulty.is_zero();
    for (const auto& [fork, block, time] : activations | std::views::reverse) {
        if (is_mined && fork.rules.proof_of_stake) continue;
        if (header.number.value >= block && header.timestamp.value >= time) return fork;
    }
    return activations.front().fork;
}

Word Schedule::chain_id_of(const Block& block) const {
    if (chain_id) return *chain_id;
    for (const Transaction& transaction : block.transactions) {
        if (transaction.has_chain_id) return transaction.chain_id;
    }
    return 1;
}

Schedule mainnet_schedule() {
    Schedule schedule{.chain_id = 1, .dao_block = mainnet_dao_block};
    for (const MainnetFork& fork : mainnet_forks) {
        schedule.activations.emplace_back(named_rules(fork), fork.block, fork.time);
    }
    return schedule;
}

Schedule single_fork_schedule(std::string_view name) {
    const std::optional<NamedRules> fork = find_fork(name);
    if (!fork) {
        throw InputError("unknown fork \"" + std::string(name) + "\"; the forks are " +
                         fork_names());
    }
    return {.activations = {{*fork}}};
}

}  // namespace assay::chain
