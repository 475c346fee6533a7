#include "protocol.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "chain/encoding.hpp"
#include "chain/trie/state_trie.hpp"
#include "crypto/keccak.hpp"
#include "evm/values.hpp"
#include "generated/block_limits.hpp"
#include "tools/drt/json.hpp"

namespace assay::differential {
namespace {

using drt::Json;

constexpr std::array<std::string_view, generated::all_rules.size()> fork_names = {
    "Frontier",          "Homestead", "EIP150",      "EIP158", "Byzantium", "Constantinople",
    "ConstantinopleFix", "Istanbul",  "MuirGlacier", "Berlin", "London",    "ArrowGlacier",
    "GrayGlacier",       "Paris",     "Shanghai",    "Cancun", "Prague",    "Osaka"};

// Each record lists its fields once, for a Writer and a Reader alike. A field that is zero is left
// out. `when` is a field that is there exactly if a flag has the given value.

void fields(auto& io, evm::Header& header) {
    io("parentHash", header.parent_hash);
    io("hasOmmers", header.has_ommers);
    io("coinbase", header.coinbase);
    io("difficulty", header.difficulty);
    io("number", header.number);
    io("gasLimit", header.gas_limit);
    io("gasUsed", header.gas_used);
    io("timestamp", header.timestamp);
    io("extraData", header.extra_data);
    io("prevRandao", header.prev_randao);
    io("nonce", header.nonce);
    io("baseFee", header.base_fee);
    io("blobGasUsed", header.blob_gas_used);
    io("excessBlobGas", header.excess_blob_gas);
    io("parentBeaconRoot", header.parent_beacon_root);
}

void fields(auto& io, evm::AccessEntry& entry) {
    io("address", entry.address);
    io("keys", entry.keys);
}

void fields(auto& io, evm::Authorization& authorization) {
    io("chainId", authorization.chain_id);
    io("delegate", authorization.delegate);
    io("nonce", authorization.nonce);
    io.when(authorization.is_signed, true, "authority", authorization.authority);
}

void fields(auto& io, evm::Transaction& tx) {
    io("type", tx.type);
    io.when(tx.has_chain_id, true, "chainId", tx.chain_id);
    io("sender", tx.sender);
    io("nonce", tx.nonce);
    io("gas", tx.gas);
    io("maxFee", tx.max_fee_per_gas);
    io("priorityFee", tx.max_priority_fee_per_gas);
    io.when(tx.is_creation, false, "to", tx.to);
    io("value", tx.value);
    io("data", tx.data);
    io("accessList", tx.access_list);
    io("maxBlobFee", tx.max_fee_per_blob_gas);
    io("blobHashes", tx.blob_hashes);
    io("authorizations", tx.authorizations);
}

void fields(auto& io, evm::Withdrawal& withdrawal) {
    io("address", withdrawal.address);
    io("gwei", withdrawal.gwei);
}

void fields(auto& io, Case::Body& body) {
    io("isDao", body.is_dao);
    io("ommers", body.ommers);
    io("withdrawals", body.withdrawals);
}

void fields(auto& io, Case::Limits& limits) {
    io("ommers", limits.ommers);
    io("size", limits.size);
    io("daoBlock", limits.dao_block);
}

bool is_within(const Case::Limits& limits, const evm::Rules& rules, const evm::Header& header) {
    evm::Values values;
    const auto is_young = [&](const evm::Header& ommer) {
        return generated::allows_ommer_age(values, header, ommer);
    };
    return generated::allows_ommer_count(values, limits.ommers) &&
           std::ranges::all_of(limits.ommers, is_young) &&
           generated::allows_block_size(values, rules, limits.size) &&
           generated::allows_extra_data(values, limits.dao_block, header);
}

class Writer {
public:
    std::string text;

    template <typename Value>
    void operator()(std::string_view key, const Value& value) {
        if constexpr (requires { value.empty(); }) {
            if (!value.empty()) member(key, value);
        } else if (value != Value{}) {
            member(key, value);
        }
    }

    void when(bool flag, bool wanted, std::string_view key, const auto& value) {
        if (flag == wanted) member(key, value);
    }

    void member(std::string_view key, const auto& value) {
        name(key);
        write(value);
    }

    void object(const auto& write_members) {
        text += '{';
        write_members();
        text += '}';
    }

private:
    void name(std::string_view key) {
        text.append(text.back() == '{' ? "\"" : ",\"").append(key).append("\":");
    }
    void string(std::string_view inside) { text.append("\"").append(inside).append("\""); }

    void write(bool value) { text += value ? "true" : "false"; }
    void write(const Word& value) { string(to_hex(value)); }
    void write(Natural value) { write(Word{value.value}); }
    void write(const Address& value) { write(to_word(value)); }
    void write(const Bytes& value) { string(to_hex(value)); }
    void write(evm::Fork fork) { string(fork_names[static_cast<size_t>(fork)]); }

    template <typename Item>
    void write(const std::vector<Item>& items) {
        text += '[';
        for (const Item& item : items) {
            if (text.back() != '[') text += ',';
            write(item);
        }
        text += ']';
    }

    template <typename Record>
    void write(const Record& record) {
        object([&] { fields(*this, const_cast<Record&>(record)); });
    }

    void write(const evm::State& state) {
        object([&] {
            for (const evm::AccountEntry& account : state.accounts()) {
                name(to_hex(to_word(account.address)));
                object([&] { write_account(state, account); });
            }
        });
    }

    void write_account(const evm::State& state, const evm::AccountEntry& account) {
        (*this)("nonce", Word{account.nonce});
        (*this)("balance", account.balance);
        (*this)("code", to_bytes(account.code_bytes()));
        if (account.newest_slot == evm::no_index) return;
        name("storage");
        object([&] {
            state.for_each_slot(account, [&](const evm::SlotEntry& slot) {
                (*this)(to_hex(slot.key), slot.value);
            });
        });
    }
};

class Reader {
public:
    explicit Reader(const Json& object) : object_(object) {}

    void operator()(std::string_view key, auto& value) const {
        if (const Json* json = object_.find(key)) read(*json, value);
    }

    void when(bool& flag, bool wanted, std::string_view key, auto& value) const {
        flag = (object_.find(key) != nullptr) == wanted;
        (*this)(key, value);
    }

private:
    static void read(const Json& json, bool& value) { value = json.text == "true"; }
    static void read(const Json& json, Word& value) { value = parse_word(json.text); }
    static void read(const Json& json, Natural& value) { value = Natural{parse_word(json.text)}; }
    static void read(const Json& json, Address& value) {
        value = to_address(parse_word(json.text));
    }
    static void read(const Json& json, Bytes& value) { value = parse_hex(json.text); }

    static void read(const Json& json, evm::Fork& fork) {
        const auto* found = std::ranges::find(fork_names, json.text);
        if (found == fork_names.end()) throw InputError("the fork " + json.text + " is unknown");
        fork = static_cast<evm::Fork>(found - fork_names.begin());
    }

    template <typename Item>
    static void read(const Json& json, std::vector<Item>& items) {
        for (const Json& item : json.items) read(item, items.emplace_back());
    }

    template <typename Record>
    static void read(const Json& json, Record& record) {
        const Reader inner(json);
        fields(inner, record);
    }

    static void read(const Json& json, evm::State& state) {
        for (size_t i = 0; i < json.keys.size(); ++i) {
            const Address address = to_address(parse_word(json.keys[i]));
            const Reader account(json.items[i]);
            Natural nonce;
            Word balance;
            Bytes code;
            account("nonce", nonce);
            account("balance", balance);
            account("code", code);
            state.set_account(address, {nonce.value, balance, evm::make_code(code)});
            const Json* storage = json.items[i].find("storage");
            for (size_t slot = 0; storage != nullptr && slot < storage->keys.size(); ++slot) {
                state.set_storage(address, parse_word(storage->keys[slot]),
                                  parse_word(storage->items[slot].text));
            }
        }
    }

    const Json& object_;
};

}  // namespace

std::string write_case(const Case& written) {
    Writer out;
    out.object([&] {
        out.member("fork", written.fork);
        out.member("header", written.header);
        if (written.limits) return out.member("limits", *written.limits);
        if (written.parent) {
            out.member("parentFork", written.parent->fork);
            out.member("parent", written.parent->header);
            return;
        }
        out.member("accounts", written.state);
        out("transactions", written.transactions);
        if (written.body) out.member("body", *written.body);
    });
    return std::move(out.text);
}

Case read_case(std::string_view line) {
    const auto json = drt::parse_json(line);
    if (!json) throw InputError(json.error());
    const Reader in(*json);
    Case found;
    in("fork", found.fork);
    in("header", found.header);
    if (json->find("parent")) {
        found.parent = Case::Parent{};
        in("parentFork", found.parent->fork);
        in("parent", found.parent->header);
    }
    if (json->find("limits")) in("limits", *(found.limits = Case::Limits{}));
    in("accounts", found.state);
    in("transactions", found.transactions);
    if (json->find("body")) in("body", *(found.body = Case::Body{}));
    return found;
}

void enter(evm::Evm& evm, const Case& entered, evm::State& state) {
    evm.set_state(state);
    evm.set_rules(evm::rules_of(entered.fork));
    evm.set_block_hashes(
        [](uint64_t number) { return crypto::keccak256(as_bytes(std::to_string(number))); });
    evm.enter_block(chain_id, entered.header);
}

bool execute(evm::Evm& evm, Case& executed) {
    enter(evm, executed, executed.state);
    if (executed.limits)
        return is_within(*executed.limits, evm::rules_of(executed.fork), executed.header);
    if (const auto& parent = executed.parent) {
        return evm.validate_header(evm::rules_of(executed.fork), evm::rules_of(parent->fork),
                                   executed.header, parent->header) == evm::Exit::none;
    }
    const auto& body = executed.body;
    if (body) evm.begin_block(chain_id, executed.header, body->is_dao);
    for (const evm::Transaction& tx : executed.transactions) {
        if (evm.process_transaction(tx) != evm::Exit::none && body) return false;
    }
    return !body || evm.end_block(to_address(deposit_contract), body->ommers, body->withdrawals) ==
                        evm::Exit::none;
}

std::string reply_to(evm::Evm& evm, Case asked) {
    if (!execute(evm, asked)) return R"("invalid")";
    std::string reply = R"({"receipts":[)";
    for (const evm::Receipt& receipt : evm.receipts()) {
        Bytes logs;
        chain::encode(logs, receipt.logs);
        reply += reply.ends_with('[') ? R"({"succeeded":)" : R"(,{"succeeded":)";
        reply += receipt.outcome == evm::Exit::success ? "true" : "false";
        reply += R"(,"gas":)" + std::to_string(receipt.cumulative_gas_used);
        reply += R"(,"logs":")" + to_hex(crypto::keccak256(logs)) + R"("})";
    }
    reply += R"(],"blobGas":)" + std::to_string(evm.blob_gas_used()) + R"(,"requests":[)";
    for (const Bytes& data : evm.requests()) {
        reply += (reply.ends_with('[') ? "\"" : ",\"") + to_hex(data) + '"';
    }
    return reply + R"(],"root":")" + to_hex(chain::state_root(asked.state)) + R"("})";
}

}  // namespace assay::differential
