#include "report/evm_json.hpp"

#include <nlohmann/json.hpp>

#include "base/hex.hpp"
#include "base/json_text.hpp"
#include "chain/encoding.hpp"
#include "chain/trie/state_trie.hpp"
#include "crypto/keccak.hpp"

namespace assay::report {
namespace {

/// Its objects are sorted maps, so that a large state is written in order and in n log n.
using Json = nlohmann::json;

/// The block has no hash yet, and this is what geth puts in its place.
constexpr Hash placeholder_block_hash = to_hash(Word{0x1337} << 240U);

std::string quantity(const Word& number) { return to_hex(number); }
std::string padded(const Word& word) { return to_hex(to_hash(word)); }

/// Without the prefix and without leading zero bytes.
std::string shortest(const Word& word) { return padded(word).substr(66 - (2 * byte_length(word))); }

void add_code_and_storage(Json& json, const evm::State& state, const evm::AccountEntry& account,
                          std::string (*write_value)(const Word&)) {
    if (!account.code_bytes().empty()) json["code"] = to_hex(account.code_bytes());
    state.for_each_slot(account, [&](const evm::SlotEntry& slot) {
        if (!slot.value.is_zero()) json["storage"][padded(slot.key)] = write_value(slot.value);
    });
}

Json dump_of(evm::State state) {
    chain::RunningRoot trie;
    Json json = {{"root", to_hex(trie.update(state)).substr(2)}, {"accounts", Json::object()}};
    for (const evm::AccountEntry& account : state.accounts()) {
        if (!account.exists) continue;
        Json& entry = json["accounts"][to_hex(account.address)];
        entry["balance"] = to_decimal(account.balance);
        entry["nonce"] = account.nonce;
        entry["root"] = to_hex(trie.storage_root(account.address));
        entry["codeHash"] = to_hex(account.code_hash());
        entry["address"] = to_hex(account.address);
        entry["key"] = to_hex(crypto::keccak256(account.address));
        add_code_and_storage(entry, state, account, shortest);
    }
    return json;
}

/// What a receipt and each of its logs say about where they are.
Json place_of(const chain::Transition& transition, size_t index) {
    return {{"transactionHash", to_hex(transition.included[index].hash)},
            {"transactionIndex", quantity(index)},
            {"blockHash", to_hex(placeholder_block_hash)},
            {"blockNumber", quantity(transition.environment.header.number.value)}};
}

Json logs_of(const chain::Transition& transition, size_t index, size_t& log_count) {
    Json logs = Json::array();
    for (const evm::Log& log : transition.included[index].receipt.logs) {
        Json& json = logs.emplace_back(place_of(transition, index));
        json["address"] = to_hex(log.address);
        json["topics"] = Json::array();
        for (const Word& topic : log.topics) json["topics"].push_back(padded(topic));
        json["data"] = to_hex(log.data);
        json["blockTimestamp"] = quantity(transition.environment.header.timestamp.value);
        json["logIndex"] = quantity(log_count++);
        json["removed"] = false;
    }
    return logs;
}

Json receipts_of(const chain::Transition& transition) {
    Json receipts = Json::array();
    size_t log_count = 0;
    for (size_t i = 0; i < transition.included.size(); ++i) {
        const auto& [hash, receipt, contract, blob_gas] = transition.included[i];
        Json& json = receipts.emplace_back(place_of(transition, i));
        const uint64_t type = transition.block.transactions[i].type.value;
        if (type != 0) json["type"] = quantity(type);
        json["root"] =
            transition.receipt_roots.empty() ? "0x" : to_hex(transition.receipt_roots[i]);
        json["status"] = receipt.outcome == evm::Exit::success ? "0x1" : "0x0";
        json["cumulativeGasUsed"] = quantity(receipt.cumulative_gas_used);
        json["logsBloom"] = to_hex(transition.commitments.receipt_blooms[i]);
        json["logs"] = logs_of(transition, i, log_count);
        json["contractAddress"] = to_hex(contract);
        json["gasUsed"] = quantity(receipt.gas_used);
        json["effectiveGasPrice"] = nullptr;
        if (blob_gas == 0) continue;
        json["blobGasUsed"] = quantity(blob_gas);
        json["blobGasPrice"] = quantity(transition.blob_gas_price);
    }
    return receipts;
}

void add_fields_of_fork(Json& json, const chain::Transition& transition) {
    const chain::Environment& env = transition.environment;
    json["currentDifficulty"] = json["requests"] = nullptr;
    if (!env.rules.proof_of_stake) json["currentDifficulty"] = quantity(env.header.difficulty);
    if (env.has_base_fee) json["currentBaseFee"] = quantity(env.header.base_fee);
    if (env.rules.withdrawals) {
        json["withdrawalsRoot"] = to_hex(transition.commitments.withdrawals_root);
    }
    if (env.has_blob_gas || transition.blob_gas_used != 0) {
        json["currentExcessBlobGas"] = quantity(env.header.excess_blob_gas.value);
        json["blobGasUsed"] = quantity(transition.blob_gas_used);
    }
    if (env.rules.requests) {
        json["requestsHash"] = to_hex(chain::requests_hash(transition.requests));
        json["requests"] = Json::array();
        for (const Bytes& request : chain::typed_requests(transition.requests)) {
            json["requests"].push_back(to_hex(request));
        }
    }
}

}  // namespace

std::string to_json(std::span<const chain::CaseResult> cases) {
    // One case to a line, so that grep finds the failures among a hundred thousand.
    std::string text = "[";
    for (const chain::CaseResult& result : cases) {
        Json json;
        json["name"] = result.name;
        json["fork"] = result.fork;
        json["index"] = result.index;
        json["pass"] = result.passed();
        json["error"] = result.error;
        json["file"] = result.file;
        if (result.state_root) json["stateRoot"] = to_hex(*result.state_root);
        if (result.state) json["state"] = dump_of(*result.state);
        text += (&result == cases.data() ? "\n" : ",\n") + json_line(json);
    }
    return text + "\n]\n";
}

std::string dump_json(const evm::State& state) { return json_text(dump_of(state)); }

std::string alloc_json(const evm::State& state) {
    Json json = Json::object();
    for (const evm::AccountEntry& account : state.accounts()) {
        if (!account.exists) continue;
        Json& entry = json[to_hex(account.address)];
        entry["balance"] = quantity(account.balance);
        if (account.nonce != 0) entry["nonce"] = quantity(account.nonce);
        add_code_and_storage(entry, state, account, padded);
    }
    return json_text(json);
}

std::string result_json(const chain::Transition& transition) {
    Json json;
    json["stateRoot"] = to_hex(transition.state_root);
    json["txRoot"] = to_hex(transition.commitments.transactions_root);
    json["receiptsRoot"] = to_hex(transition.commitments.receipts_root);
    json["logsHash"] = to_hex(transition.logs_hash);
    json["logsBloom"] = to_hex(transition.commitments.bloom);
    json["receipts"] = receipts_of(transition);
    json["gasUsed"] = quantity(transition.gas_used);
    for (const auto& [index, error] : transition.rejected) {
        json["rejected"].push_back({{"index", index}, {"error", error}});
    }
    if (transition.fault) json["blockException"] = *transition.fault;
    add_fields_of_fork(json, transition);
    return json_text(json);
}

std::string body_json(const chain::Transition& transition) {
    Bytes encoded;
    chain::encode(encoded, transition.block.transactions);
    return json_text(Json(to_hex(encoded)));
}

std::string opcode_counts_json(const chain::Transition& transition) {
    Json json = Json::object();
    for (size_t opcode = 0; opcode < transition.opcode_counts.size(); ++opcode) {
        const uint64_t count = transition.opcode_counts[opcode];
        if (count != 0) json[chain::opcode_name(opcode)] = count;
    }
    return json_text(json);
}

}  // namespace assay::report
