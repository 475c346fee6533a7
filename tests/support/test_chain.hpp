// Builds valid blocks, for tests to import as they are or to spoil first.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bytecode.hpp"
#include "chain/block_tree.hpp"
#include "chain/conformance/network.hpp"
#include "chain/encoding.hpp"
#include "chain/senders.hpp"
#include "chain/transition/transition.hpp"
#include "crypto/secp256k1.hpp"
#include "generated/system_calls.hpp"

namespace assay::testing {

inline constexpr Word private_key = 1;
inline const Address callee = to_address(Word{0xc0de});

struct Plan {
    std::vector<chain::Transaction> transactions{};
    std::vector<chain::Header> ommers{};
    uint64_t seconds = 12;
    std::string extra_data{};
};

struct TestChain {
    explicit TestChain(std::string_view network)
        : schedule(chain::find_network(network, std::nullopt).value()) {
        pre.set_account(crypto::address_of_key(private_key).value(), {.balance = Word{1} << 100});
        deploy(to_address(generated::withdrawal_requests_address), op::STOP);
        deploy(to_address(generated::consolidation_requests_address), op::STOP);
        genesis.gas_limit = 200'000'000_n;
        genesis.ommers_hash = chain::no_ommers_hash;
        const evm::Rules& first = schedule.activations[0].fork.rules;
        genesis.layout = chain::header_layout(first);
        genesis.base_fee = first.base_fee ? 7 : 0;
        genesis.difficulty = first.proof_of_stake ? 0 : 0x40000;
    }

    void deploy(const Address& address, const Bytecode& code) {
        pre.set_account(address, {.nonce = 1, .code = evm::make_code(code.bytes)});
    }

    /// Call this once `pre` and `genesis` are as wanted.
    chain::Header start() {
        genesis.state_root = chain::state_root(pre);
        tree.emplace(evm, schedule, genesis, pre);
        states[chain::header_hash(genesis)] = pre;
        return genesis;
    }

    static chain::Transaction transaction(chain::TransactionType type, uint64_t gas = 100'000) {
        chain::Transaction made{};
        made.type = Natural{uint64_t{std::to_underlying(type)}};
        made.has_chain_id = type != chain::TransactionType::legacy;
        made.chain_id = 1;
        made.gas = Natural{gas};
        made.to = callee;
        made.max_fee_per_gas = made.max_priority_fee_per_gas = 2'000'000'000;
        return made;
    }

    /// Gives the transactions their nonces and signatures. `built` says which were left out.
    chain::Block build(const chain::Header& parent, Plan plan = {}) {
        chain::Header header = header_after(parent, plan);
        const evm::Rules& rules = schedule.fork_of(header).rules;
        evm::State state = states.at(chain::header_hash(parent));
        uint64_t nonce = state.account(crypto::address_of_key(private_key).value())->nonce;
        std::vector<chain::Candidate> candidates;
        for (chain::Transaction& offered : plan.transactions) {
            offered.nonce = Natural{nonce++};
            if (chain::sign(offered, private_key)) candidates.emplace_back(offered);
        }
        chain::Environment environment{.header = header, .rules = rules};
        for (const chain::Header& ommer : plan.ommers) {
            environment.ommers.emplace_back(ommer.coinbase, (header.number - ommer.number).value);
        }
        chain::TransitionOptions options{.schedule = schedule};
        if (!rules.proof_of_stake) options.reward = rules.block_reward.value;
        built = chain::run_transition(evm, state, environment, candidates, options);

        header.state_root = built.state_root;
        header.transactions_root = built.commitments.transactions_root;
        header.receipts_root = built.commitments.receipts_root;
        header.withdrawals_root = built.commitments.withdrawals_root;
        header.bloom = built.commitments.bloom;
        header.requests_hash = chain::requests_hash(built.requests);
        header.gas_used = Natural{built.gas_used};
        header.blob_gas_used = Natural{built.blob_gas_used};
        states[chain::header_hash(header)] = state;
        return {header, built.block.transactions, plan.ommers, {}};
    }

    static Bytes encoded(const chain::Block& block) {
        Bytes bytes;
        chain::encode(bytes, block);
        return bytes;
    }

    /// "valid", or why the block is not.
    std::string import(const chain::Block& block) {
        return tree->import(encoded(block)).value_or("valid");
    }

    /// Builds and imports a block that must be valid.
    chain::Header extend(const chain::Header& parent, const Plan& plan = {}) {
        const chain::Block block = build(parent, plan);
        if (const std::string verdict = import(block); verdict != "valid") {
            throw std::runtime_error(verdict);
        }
        return block.header;
    }

    chain::Header header_after(const chain::Header& parent, const Plan& plan) {
        chain::Header header{};
        header.parent_hash = to_word(chain::header_hash(parent));
        header.number = parent.number + 1_n;
        header.timestamp = parent.timestamp + Natural{plan.seconds};
        header.gas_limit = parent.gas_limit;
        header.extra_data = to_bytes(as_bytes(plan.extra_data));
        header.ommers_hash = chain::ommers_hash(plan.ommers);
        header.has_ommers = !plan.ommers.empty();
        header.difficulty = is_mining ? 1 : 0;
        const evm::Rules& rules = schedule.fork_of(header).rules;
        header.layout = chain::header_layout(rules);
        header.difficulty =
            rules.proof_of_stake ? 0 : chain::next_difficulty(evm, rules, parent, header.timestamp);
        if (rules.base_fee) {
            header.base_fee = chain::next_base_fee(evm, schedule.fork_of(parent).rules, parent);
        }
        if (rules.blobs) header.excess_blob_gas = chain::next_excess_blob_gas(evm, rules, parent);
        return header;
    }

    chain::Schedule schedule;
    /// Matters only where the Merge comes at a total difficulty.
    bool is_mining = true;
    evm::State pre;
    chain::Header genesis{};
    evm::Evm evm;
    std::optional<chain::BlockTree> tree;
    std::map<Hash, evm::State> states;
    chain::Transition built;
};

}  // namespace assay::testing
