#include "chain/conformance/network.hpp"

#include <string>

#include "base/strings.hpp"
#include "chain/json/genesis.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {
namespace {

std::optional<NamedRules> configured_fork(std::string_view name,
                                          const std::optional<Json>& config) {
    const auto schedule = config ? config->find("blobSchedule") : std::nullopt;
    const auto blobs = schedule ? schedule->find(name) : std::nullopt;
    std::optional<NamedRules> fork = find_fork(name);
    if (!fork && blobs && name.starts_with("BPO")) fork = find_fork("Osaka");
    if (fork && blobs) read_blob_parameters(*blobs, fork->rules);
    return fork;
}

/// Reads the likes of "5" and "15k".
std::optional<uint64_t> parse_point(std::string_view text, int radix) {
    const uint64_t scale = text.ends_with('k') ? 1000 : 1;
    if (scale != 1) text.remove_suffix(1);
    const auto number = parse_number<uint32_t>(text, radix);
    return number ? std::optional(*number * scale) : std::nullopt;
}

std::optional<Schedule> find_transition(std::string_view name, const std::optional<Json>& config) {
    const size_t to = name.find("To");
    const size_t at = name.find("At", to);
    if (at == std::string_view::npos) return std::nullopt;
    const std::string_view target = name.substr(to + 2, at - to - 2);
    const std::string_view when = name.substr(at + 2);
    const bool by_time = when.starts_with("Time");
    const bool by_difficulty = when.starts_with("Diff");

    const auto before = configured_fork(name.substr(0, to), config);
    const auto after = target == "Dao" ? before : configured_fork(target, config);
    const auto point =
        parse_point(when.substr(by_time || by_difficulty ? 4 : 0), by_difficulty ? 16 : 10);
    if (!before || !after || !point) return std::nullopt;

    Schedule schedule{.activations = {{*before}, {*after}}, .merges_by_difficulty = by_difficulty};
    if (by_difficulty) {
        schedule.terminal_difficulty = *point;
    } else {
        (by_time ? schedule.activations[1].time : schedule.activations[1].block) = *point;
    }
    if (target == "Dao") schedule.dao_block = point;
    return schedule;
}

}  // namespace

std::optional<Schedule> find_network(std::string_view name, const std::optional<Json>& config) {
    const std::optional<NamedRules> fork = configured_fork(name, config);
    std::optional<Schedule> schedule =
        fork ? Schedule{.activations = {{*fork}}} : find_transition(name, config);
    if (!schedule) return std::nullopt;
    schedule->chain_id = 1;
    if (config) config->read("chainid", schedule->chain_id);
    return schedule;
}

std::optional<Hash> made_up_block_hash(uint64_t number) {
    return crypto::keccak256(as_bytes(std::to_string(number)));
}

}  // namespace assay::chain
