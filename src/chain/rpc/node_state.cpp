#include "chain/rpc/node_state.hpp"

#include <fmt/format.h>

#include <functional>

#include "base/file.hpp"
#include "base/hex.hpp"
#include "base/rlp.hpp"
#include "chain/trie/state_trie.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {
namespace {

constexpr uint64_t reach_of_blockhash = 256;

std::optional<evm::Account> unless_empty(std::optional<evm::Account> account) {
    const bool is_empty =
        account && account->nonce == 0 && account->balance.is_zero() && !account->code;
    return is_empty ? std::nullopt : std::move(account);
}

}  // namespace

NodeState::NodeState(Node& node, HashedHeader block, const Options& options)
    : node_(node),
      block_(std::move(block)),
      options_(options),
      hashes_{{block_.number(), block_.hash}},
      is_authenticated_(options.authenticates && block_.commits_to_state()) {
    options_.is_cached = options.is_cached && !options.authenticates && node.cache().is_on() &&
                         block_.number() < node.tip().number();
    if (options_.is_cached) load();
}

NodeState::~NodeState() {
    if (options_.is_cached && has_news_) store();
}

bool NodeState::holds(const Address& address) const {
    const std::scoped_lock lock(mutex_);
    return held_.accounts.contains(address);
}

bool NodeState::holds(const Address& address, const Word& key) const {
    const std::scoped_lock lock(mutex_);
    return held_.slots.contains({address, key});
}

void NodeState::offer(const Address& address, const std::optional<evm::Account>& account) {
    const std::scoped_lock lock(mutex_);
    held_.accounts.emplace(address, unless_empty(account));
}

void NodeState::offer(const Address& address, const Word& key, const Word& value) {
    const std::scoped_lock lock(mutex_);
    held_.slots.emplace(std::pair(address, key), value);
}

std::optional<evm::Account> NodeState::account(const Address& address) {
    if (!holds(address)) prefetch({{address, {}}});
    const std::scoped_lock lock(mutex_);
    return held_.accounts.at(address);
}

Word NodeState::storage(const Address& address, const Word& key) {
    if (!holds(address, key)) prefetch({{address, {key}}});
    const std::scoped_lock lock(mutex_);
    return held_.slots.at({address, key});
}

std::optional<Hash> NodeState::block_hash(uint64_t number) {
    if (number > block_.number() || block_.number() - number > reach_of_blockhash)
        return std::nullopt;
    const std::scoped_lock lock(mutex_);
    if (!hashes_.contains(number)) {
        for (const HashedHeader& ancestor : node_.ancestors(block_.header, number)) {
            hashes_.emplace(ancestor.number(), ancestor.hash);
        }
    }
    return hashes_.at(number);
}

void NodeState::prefetch(const Places& places) {
    Values wanted;
    for (const auto& [address, keys] : places) {
        if (!holds(address)) wanted.accounts[address].emplace();
        for (const Word& key : keys) {
            if (!holds(address, key)) wanted.slots[{address, key}] = 0;
        }
    }
    if (wanted.accounts.empty() && wanted.slots.empty()) return;
    fill(wanted);
    if (is_authenticated_) authenticate(wanted);
    for (auto& [address, account] : wanted.accounts) account = unless_empty(account);
    const std::scoped_lock lock(mutex_);
    held_.accounts.merge(wanted.accounts);
    held_.slots.merge(wanted.slots);
    has_news_ = true;
}

void NodeState::fill(Values& values) {
    std::vector<std::function<void(const Json&)>> readers;
    const auto make = [&](const std::string& at) {
        std::vector<RpcCall> calls;
        readers.clear();
        const auto ask = [&](const char* method, const std::string& subject, auto read) {
            calls.emplace_back(method, fmt::format("[\"{}\",{}]", subject, at));
            readers.emplace_back(read);
        };
        for (auto& [address, account] : values.accounts) {
            const std::string name = to_hex(address);
            ask("eth_getBalance", name, [&](const Json& json) { account->balance = json.word(); });
            ask("eth_getTransactionCount", name,
                [&](const Json& json) { account->nonce = json.uint64(); });
            ask("eth_getCode", name,
                [&](const Json& json) { account->code = evm::make_code(json.bytes()); });
        }
        for (auto& [place, value] : values.slots) {
            const std::string name = to_hex(place.first) + "\",\"" + to_hex(to_hash(place.second));
            ask("eth_getStorageAt", name, [&](const Json& json) { value = json.slot(); });
        }
        return calls;
    };
    node_.call_at(block_, make, [&](size_t index, const Json& result) { readers[index](result); });
}

void NodeState::authenticate(const Values& values) {
    Places places;
    for (const auto& [address, account] : values.accounts) places[address];
    for (const auto& [place, value] : values.slots) places[place.first].insert(place.second);
    ByteStrings proofs;
    const auto fetch = [&] { fetch_proofs(node_, block_, places, proofs); };
    if (!node_.proofs.attempt(fetch, node_.client().options().stop)) {
        is_authenticated_ = false;
        return;
    }
    const NodeSet nodes(std::move(proofs));
    StateTrie trie(block_.header.state_root, nodes);
    const auto require = [&](const Address& address, const auto& matches) {
        std::string cause = "it differs from the node's own proof";
        try {
            if (matches()) return;
        } catch (const std::runtime_error& error) {
            cause = error.what();
        }
        throw SourceError(
            fmt::format("{}: what it says of {} does not match the state root of block {}: {}",
                        node_.name(), to_hex(address), block_.number(), cause));
    };
    for (const auto& [address, account] : values.accounts) {
        require(address, [&] {
            const AccountLeaf leaf =
                trie.account(address).value_or(AccountLeaf{.code_hash = crypto::empty_keccak256});
            return leaf.nonce == account->nonce && leaf.balance == account->balance &&
                   leaf.code_hash == account->code_hash();
        });
    }
    for (const auto& [place, value] : values.slots) {
        require(place.first, [&] { return trie.storage(place.first, place.second) == value; });
    }
}

void NodeState::load() {
    const auto file = node_.cache().find(block_.hash, "state");
    if (!file) return;
    try {
        const std::string content = read_maybe_compressed(*file);
        rlp::Reader entries = rlp::read_list(as_bytes(content));
        while (!entries.empty()) {
            rlp::Reader fields = entries.list();
            const Address address = fields.address();
            if (fields.count() == 2) {
                const Word key = fields.word();
                offer(address, key, fields.word());
            } else {
                offer(address,
                      evm::Account{fields.uint64(), fields.word(), evm::make_code(fields.bytes())});
            }
        }
    } catch (const InputError&) {
        held_ = {};
    }
}

void NodeState::store() const {
    Bytes content;
    const size_t start = rlp::begin_list(content);
    for (const auto& [address, held] : held_.accounts) {
        const evm::Account account = held.value_or(evm::Account{});
        rlp::encode_list(content, address, account.nonce, account.balance, account.code_bytes());
    }
    for (const auto& [place, value] : held_.slots)
        rlp::encode_list(content, place.first, place.second, value);
    rlp::end_list(content, start);
    node_.cache().put(block_.hash, "state", as_text(content));
}

}  // namespace assay::chain
