#include "chain/conformance/state_test.hpp"

#include <utility>

#include "base/error.hpp"
#include "chain/conformance/network.hpp"
#include "chain/encoding.hpp"
#include "chain/json/records.hpp"
#include "chain/schedule.hpp"
#include "chain/senders.hpp"
#include "crypto/secp256k1.hpp"

namespace assay::chain {
namespace {

/// What geth takes where a vector that predates London is run on it.
constexpr uint64_t default_base_fee = 10;

evm::Header read_environment(const Json& env) {
    evm::Header header = read_current_block(env);
    if (!env.find("currentRandom")) header.prev_randao = header.difficulty;
    if (!env.find("currentBaseFee")) header.base_fee = default_base_fee;
    return header;
}

std::optional<evm::Rules> read_rules(std::string_view fork, const std::optional<Json>& config,
                                     const evm::Header& header) {
    const std::optional<Schedule> schedule = find_network(fork, config);
    return schedule ? std::optional{schedule->fork_of(header).rules} : std::nullopt;
}

Json pick(const Json& choices, const Json& index) {
    const std::vector<Json> items = choices.items();
    if (index.uint64() >= items.size()) index.fail("the transaction has no variant of this index");
    return items[index.uint64()];
}

Address read_sender(const Json& json) {
    if (const auto sender = json.find("sender")) return sender->as<Address>();
    const std::optional<Address> address = crypto::address_of_key(json["secretKey"].slot());
    if (!address) json["secretKey"].fail("this is not a private key");
    return *address;
}

/// The variant that `indexes` picks. Its type follows from the fields that it has.
Transaction build_transaction(const Json& json, const Json& indexes, const Word& chain_id) {
    Transaction tx{};
    TransactionType type = TransactionType::legacy;
    json.read("nonce", tx.nonce.value);
    tx.data = pick(json["data"], indexes["data"]).bytes();
    tx.gas.value = pick(json["gasLimit"], indexes["gas"]).uint64();
    tx.value = pick(json["value"], indexes["value"]).word();
    tx.is_creation = !json.find("to") || json["to"].string().empty();
    if (!tx.is_creation) json.read("to", tx.to);
    if (const auto lists = json.find("accessLists")) {
        if (const Json list = pick(*lists, indexes["data"]); !list.is_null()) {
            type = TransactionType::access_list;
            tx.access_list = read_access_list(list);
        }
    }
    if (json.find("maxFeePerGas")) {
        type = TransactionType::fee_market;
        json.read("maxFeePerGas", tx.max_fee_per_gas);
        json.read("maxPriorityFeePerGas", tx.max_priority_fee_per_gas);
    } else {
        tx.max_fee_per_gas = tx.max_priority_fee_per_gas = json["gasPrice"].word();
    }
    if (const auto hashes = json.find("blobVersionedHashes")) {
        type = TransactionType::blob;
        tx.blob_hashes = hashes->map(&Json::slot);
        json.read("maxFeePerBlobGas", tx.max_fee_per_blob_gas);
    }
    if (const auto authorizations = json.find("authorizationList")) {
        type = TransactionType::set_code;
        tx.signed_authorizations = read_authorizations(*authorizations);
    }
    tx.type.value = std::to_underlying(type);
    tx.has_chain_id = type != TransactionType::legacy;
    tx.chain_id = chain_id;
    recover_authorities(tx);
    tx.sender = read_sender(json);
    return tx;
}

void decode_signed(StateCase& target, ByteView encoded) {
    try {
        Transaction transaction = decode_transaction(encoded);
        if (recover_senders({&transaction, 1}, *target.rules))
            throw InputError("invalid signature");
        target.transaction = std::move(transaction);
    } catch (const InputError& error) {
        target.fault = error.what();
    }
}

}  // namespace

StateTest read_state_test(const JsonMember& member) {
    const Json& json = member.value;
    const std::optional<Json> config = json.find("config");
    StateTest test{.name = std::string(member.key),
                   .chain_id = config ? config->value_or("chainid", Word{1}) : 1,
                   .header = read_environment(json["env"]),
                   .pre = read_accounts(json["pre"])};
    for (const auto& [fork, entries] : json["post"].members()) {
        const std::optional<evm::Rules> rules = read_rules(fork, config, test.header);
        size_t index = 0;
        for (const Json& entry : entries.items()) {
            StateCase& added = test.cases.emplace_back(std::string(fork), index++, rules);
            entry.read("hash", added.state_root);
            entry.read("logs", added.logs_hash);
            if (const auto exception = entry.find("expectException")) {
                added.exception = exception->string();
            }
            if (!rules) continue;
            // The signed bytes, where a vector has them, also put decoding and recovery to the
            // test.
            const std::optional<Json> encoded = entry.find("txbytes");
            added.marks_exceptions = encoded.has_value();
            if (encoded) {
                decode_signed(added, encoded->bytes());
            } else {
                added.transaction =
                    build_transaction(json["transaction"], entry["indexes"], test.chain_id);
            }
        }
    }
    return test;
}

}  // namespace assay::chain
