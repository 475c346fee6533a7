#include "evm/values.hpp"
#include "generated/block_limits.hpp"
#include "generated/header.hpp"
#include "generator.hpp"

namespace assay::differential {
namespace {

constexpr uint64_t gas_per_blob = generated::gas::per_blob.value;

/// Where the difficulty bomb steps, on every fork that has one.
uint64_t random_height(const Scene& scene) {
    const uint64_t period = scene.choices.below(30);
    const uint64_t start = scene.choices.one_in(5) ? 0 : scene.rules.bomb_delay.value;
    return start + (100'000 * period) +
           std::max<uint64_t>(scene.choices.below(4), 2 - std::min<uint64_t>(2, start + period)) -
           2;
}

evm::Header random_parent(const Scene& scene, const evm::Rules& rules) {
    drt::Choices& choices = scene.choices;
    evm::Header parent;
    parent.number.value = random_height(scene);
    parent.timestamp.value = scene.number(0, 1U << 31U);
    parent.has_ommers = !rules.proof_of_stake && choices.one_in(2);
    if (!rules.proof_of_stake) parent.difficulty = scene.number(1U << 17U, uint64_t{1} << 60U);
    // EELS has no greatest gas limit.
    const uint64_t most =
        generated::max_gas_limit.value / (scene.audience == Audience::eels ? 4 : 1);
    const bool doubles = scene.rules.base_fee && !rules.base_fee;
    const uint64_t limit = parent.gas_limit.value = scene.number(5000, doubles ? most / 2 : most);
    parent.gas_used.value =
        choices.one_in(3) ? (limit / 2) + choices.below(3) - 1 : scene.number(0, limit);
    if (rules.base_fee)
        parent.base_fee = scene.number(0, uint64_t{1} << (choices.one_in(2) ? 7U : 50U));
    if (rules.blobs) {
        parent.blob_gas_used.value = gas_per_blob * choices.below(rules.max_blobs.value + 1);
        parent.excess_blob_gas.value = gas_per_blob * scene.number(0, choices.one_in(2) ? 8 : 900);
        if (choices.one_in(3)) {
            // Where the reserve price of EIP-7918 sets in.
            evm::Values values;
            parent.base_fee =
                (16 * generated::blob_gas_price(values, rules, parent.excess_blob_gas)) +
                choices.below(2);
        }
    }
    return parent;
}

evm::Header fitting_child(const Scene& scene, const Case::Parent& parent) {
    drt::Choices& choices = scene.choices;
    evm::Values values;
    const evm::Rules& rules = scene.rules;
    const evm::Rules& before = evm::rules_of(parent.fork);
    evm::Header header;
    header.number = parent.header.number + 1_n;
    header.timestamp =
        parent.header.timestamp +
        Natural{choices.one_in(4) ? 880 + choices.below(150) : 1 + choices.below(31)};
    header.extra_data.resize(scene.number(0, 32));
    const uint64_t limit =
        parent.header.gas_limit.value * (rules.base_fee && !before.base_fee ? 2 : 1);
    const uint64_t step = choices.pick<uint64_t>({0, 1, (limit / 1024) - 1, limit / 1024});
    header.gas_limit.value = choices.one_in(2) ? limit + step : limit - step;
    header.gas_used.value = scene.number(0, header.gas_limit.value);
    if (rules.base_fee) header.base_fee = generated::next_base_fee(values, before, parent.header);
    if (rules.blobs)
        header.excess_blob_gas = generated::next_excess_blob_gas(values, rules, parent.header);
    if (!rules.proof_of_stake) {
        header.difficulty =
            generated::next_difficulty(values, rules, parent.header, header.timestamp);
        header.nonce.value = choices.below(2);
        header.has_ommers = choices.one_in(2);
    }
    return header;
}

void spoil(const Scene& scene, evm::Header& header, const evm::Header& parent) {
    switch (scene.choices.below(9)) {
        case 0: header.number.value += scene.choices.one_in(2) ? 1 : -1; break;
        case 1: header.timestamp = parent.timestamp; break;
        case 2: header.extra_data.resize(33); break;
        case 3: header.gas_used = header.gas_limit + 1_n; break;
        case 4: header.base_fee += 1; break;
        case 5: header.excess_blob_gas += 1_n; break;
        case 6: header.difficulty += 1; break;
        case 7: header.nonce = 1_n; break;
        default: header.has_ommers = true; break;
    }
}

void make_limits_case(const Scene& scene, Case& made) {
    drt::Choices& choices = scene.choices;
    Case::Limits& limits = *(made.limits = Case::Limits{});
    const uint64_t number = made.header.number.value = 100;
    choices.repeat({.most = 3}, [&] {
        limits.ommers.push_back(
            {.number = Natural{number - choices.pick<uint64_t>({1, 1, 1, 6, 6, 6, 0, 7})}});
    });
    limits.size = generated::max_block_size + Natural{choices.below(2)};
    limits.dao_block.value = number - choices.pick<uint64_t>({0, 9, 10, 11});
    made.header.extra_data = to_bytes(as_bytes("dao-hard-fork"));
    if (choices.one_in(3)) made.header.extra_data.resize(12 + (2 * choices.below(2)));
}

}  // namespace

evm::Header random_environment(const Scene& scene) {
    drt::Choices& choices = scene.choices;
    evm::Header header;
    header.coinbase = to_address(choices.one_in(5) ? scene.any_address() : cast::coinbase);
    header.number.value = choices.one_in(2) ? scene.number(8, 300) : scene.number(8, 1U << 30U);
    header.timestamp.value = scene.number(0, 1U << 31U);
    header.gas_limit.value = 60'000'000;
    header.difficulty = scene.number(0, 1U << 30U);
    header.prev_randao = scene.number(0, 1U << 30U);
    header.base_fee = scene.number(0, 100);
    if (scene.rules.blobs) {
        header.excess_blob_gas.value = scene.number(0, 100'000'000);
        header.parent_beacon_root = scene.word();
    }
    return header;
}

void make_header_case(const Scene& scene, Case& made) {
    // EELS checks these in the midst of importing a block.
    if (scene.audience == Audience::assay && scene.choices.one_in(4))
        return make_limits_case(scene, made);
    const bool is_first = made.fork != evm::Fork::frontier && scene.choices.one_in(5);
    const auto before = static_cast<evm::Fork>(static_cast<int>(made.fork) - (is_first ? 1 : 0));
    made.parent = {before, random_parent(scene, evm::rules_of(before))};
    made.header = fitting_child(scene, *made.parent);
    if (scene.choices.one_in(3)) spoil(scene, made.header, made.parent->header);
}

}  // namespace assay::differential
