#include "chain/json/records.hpp"

#include <array>
#include <string_view>
#include <utility>

#include "chain/byte_strings.hpp"
#include "chain/fields.hpp"

namespace assay::chain {
namespace {

/// Clients and test vectors differ on these names.
constexpr auto other_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"yParity", "v"},
    {"input", "data"},
    {"mixHash", "prevRandao"},
    {"sha3Uncles", "uncleHash"},
    {"miner", "coinbase"},
    {"transactionsRoot", "transactionsTrie"},
    {"receiptsRoot", "receiptTrie"},
    {"logsBloom", "bloom"},
});

Json member(const Json& object, std::string_view name) {
    if (const auto found = object.find(name)) return *found;
    for (const auto& [usual, other] : other_names) {
        if (usual == name && object.find(other)) return object[other];
    }
    return object[name];
}

template <typename Record>
void read_record(const Json& json, Record& record);

void read(const Json& json, Natural& number) { number = Natural{json.uint64()}; }
void read(const Json& json, Word& number) { number = json.word(); }
void read(const Json& json, Bytes& bytes) { bytes = json.bytes(); }
void read(const Json& json, Padded<Word> padded) { padded.field = to_word(json.as<Hash>()); }
void read(const Json& json, Padded<Natural> padded) { read(json, padded.field); }

template <size_t Size>
void read(const Json& json, FixedBytes<Size>& fixed) {
    json.read_exactly(fixed.bytes);
}

void read(const Json& json, Padded<std::vector<Word>> padded) {
    padded.field = json.map([](const Json& item) { return to_word(item.as<Hash>()); });
}

template <typename Record>
void read(const Json& json, std::vector<Record>& records) {
    for (const Json& item : json.items()) read_record(item, records.emplace_back());
}

template <typename Record>
void read_record(const Json& json, Record& record) {
    visit_fields(record, [&]<typename Field>(std::string_view name, Field&& field) {
        if constexpr (std::is_same_v<Field, Recipient<Transaction>>) {
            const std::optional<Json> to = json.find(name);
            field.transaction.is_creation = !to || to->string().empty() || to->string() == "0x";
            if (!field.transaction.is_creation) read(*to, field.transaction.to);
        } else if (name != "accessList" || json.find(name)) {
            read(member(json, name), field);
        }
    });
}

HeaderLayout layout_of(const Json& header) {
    for (const char* later : {"blockAccessListHash", "slotNumber"}) {
        if (const auto field = header.find(later))
            field->fail("the block is of a fork after Osaka");
    }
    if (header.find("requestsHash")) return HeaderLayout::prague;
    if (header.find("blobGasUsed")) return HeaderLayout::cancun;
    if (header.find("withdrawalsRoot")) return HeaderLayout::shanghai;
    return header.find("baseFeePerGas") ? HeaderLayout::london : HeaderLayout::frontier;
}

void read_storage(const Json& storage, const Address& address, evm::State& state) {
    for (const JsonMember& slot : storage.members()) {
        const size_t known = state.slots().size();
        state.set_storage(address, slot.key_as_slot(), slot.value.slot());
        if (state.slots().size() == known) slot.value.fail("this slot is listed twice");
    }
}

}  // namespace

Header read_header(const Json& json) {
    Header header{};
    header.layout = layout_of(json);
    read_record(json, header);
    complete(header);
    return header;
}

Transaction read_transaction(const Json& json) {
    if (json.is_string()) json.fail("expected a whole transaction, but found only its hash");
    Transaction transaction{};
    if (const auto type = json.find("type")) {
        if (type->word() > std::to_underlying(TransactionType::set_code)) {
            type->fail("unknown transaction type; Ethereum's are 0 to 4");
        }
        read(*type, transaction.type);
    }
    read_record(json, transaction);
    complete(transaction);
    return transaction;
}

Block read_block(const Json& json) {
    const auto read_whole = [](const Json& transaction) {
        if (transaction.is_string()) {
            transaction.fail(
                "this is only a hash; ask for the block with whole transactions, as "
                "`cast block --full --json` does");
        }
        return read_transaction(transaction);
    };
    Block block{.header = read_header(json), .transactions = json["transactions"].map(read_whole)};
    if (const auto withdrawals = json.find("withdrawals")) read(*withdrawals, block.withdrawals);
    return block;
}

evm::Header read_current_block(const Json& env) {
    return {.coinbase = env["currentCoinbase"].as<Address>(),
            .difficulty = env.value_or("currentDifficulty", Word{}),
            .number = Natural{env["currentNumber"].uint64()},
            .gas_limit = Natural{env["currentGasLimit"].uint64()},
            .timestamp = Natural{env["currentTimestamp"].uint64()},
            .prev_randao = env.value_or("currentRandom", Word{}),
            .base_fee = env.value_or("currentBaseFee", Word{}),
            .excess_blob_gas = Natural{env.value_or<uint64_t>("currentExcessBlobGas", 0)}};
}

std::vector<evm::Withdrawal> read_withdrawals(const Json& json) {
    std::vector<evm::Withdrawal> withdrawals;
    read(json, withdrawals);
    return withdrawals;
}

std::vector<evm::AccessEntry> read_access_list(const Json& json) {
    std::vector<evm::AccessEntry> entries;
    read(json, entries);
    return entries;
}

std::vector<SignedAuthorization> read_authorizations(const Json& json) {
    std::vector<SignedAuthorization> authorizations;
    read(json, authorizations);
    return authorizations;
}

evm::State read_accounts(const Json& json) {
    const std::vector<JsonMember> listed = json.members();
    ByteStrings codes;
    for (const JsonMember& entry : listed) {
        codes.add([&](Bytes& out) {
            if (const auto code = entry.value.find("code")) code->append_bytes(out);
        });
    }
    const std::vector<Hash> code_hashes = codes.hashes();

    evm::State state;
    for (size_t i = 0; i < listed.size(); ++i) {
        const Address address = listed[i].key_as_address();
        const Json& fields = listed[i].value;
        if (state.account(address) != nullptr) fields.fail("this account is listed twice");
        evm::Account account{.code = evm::make_code(codes[i], code_hashes[i])};
        if (const auto nonce = fields.find("nonce")) account.nonce = nonce->uint64();
        if (const auto balance = fields.find("balance")) account.balance = balance->word();
        state.set_account(address, std::move(account));
        if (const auto storage = fields.find("storage")) read_storage(*storage, address, state);
    }
    return state;
}

}  // namespace assay::chain
