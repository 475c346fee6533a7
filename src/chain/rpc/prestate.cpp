#include "chain/rpc/prestate.hpp"

#include <fmt/format.h>

#include <unordered_map>
#include <utility>

#include "base/hex.hpp"
#include "chain/commitments.hpp"
#include "chain/json/records.hpp"
#include "chain/rpc/discovery.hpp"
#include "chain/rpc/node_state.hpp"
#include "chain/rpc/traces.hpp"
#include "chain/senders.hpp"
#include "chain/trie/state_trie.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {

/// The fetching of one block. It reads the witness where that reaches, and otherwise asks the node.
class PrestateFetcher::Job final : private SlowState {
public:
    Job(PrestateFetcher& fetcher, evm::Evm& evm, const HashedHeader& block)
        : fetcher_(fetcher),
          node_(fetcher.node_),
          evm_(evm),
          block_(block),
          file_(node_.block(block)) {}

    FetchedBlock run(std::optional<HashedHeader>& parent, FetchMethod method) {
        const Schedule& schedule = fetcher_.schedule_;
        const evm::Rules& rules = schedule.fork_of(block_.header).rules;
        // The replay will say what is wrong with such a block, and needs no state for that.
        if (block_.header.layout != header_layout(rules) ||
            recover_senders(file_.block.transactions, rules)) {
            return {std::move(file_), std::nullopt};
        }
        use(fetcher_.witnesses_, FetchMethod::witness, method, [&] { fetch_witness(); });
        if (!parent) {
            parent = witness_ ? HashedHeader{to_hash(block_.header.parent_hash), witness_->parent()}
                              : node_.header(block_.number() - 1);
        }
        asked_.emplace(node_, *parent, NodeState::Options{.is_cached = false});
        evm_.set_block_hashes([&](uint64_t number) { return block_hash(number); });
        if (!witness_ && !file_.block.transactions.empty()) {
            use(fetcher_.tracer_, FetchMethod::tracer, method, [&] { fetch_traces(); });
        }
        const evm::State executed = discover_reads(evm_, file_.block, schedule, *this);
        file_.prestate = prestate_of(executed, *this);
        if (!witness_ && fetcher_.authenticates_ && parent->commits_to_state()) {
            node_.proofs.attempt([&] { prove(executed, *parent); }, stop());
        }
        return {std::move(file_), std::move(witness_)};
    }

private:
    [[nodiscard]] const std::stop_token& stop() const { return node_.client().options().stop; }

    void use(Ability& ability, FetchMethod offered, FetchMethod wanted,
             const std::function<void()>& fetch) {
        if (wanted == offered) fetch();
        if (wanted == FetchMethod::automatic) ability.attempt(fetch, stop());
    }

    void fetch_witness() {
        const RpcCall call{"debug_executionWitness", "[" + quantity(block_.number()) + "]"};
        witness_ = node_.client().call(call, [&](const Json& json) {
            const std::optional<Json> codes = json.find("codes");
            for (const Json& code : codes ? listed_in(*codes) : std::vector<Json>{}) {
                if (const auto made = evm::make_code(code.bytes()))
                    codes_.emplace(made->hash(), made);
            }
            return read_witness(json);
        });
        trie_.emplace(witness_->parent().state_root, witness_->nodes);
    }

    void fetch_traces() {
        std::vector<evm::State> traces;
        const auto ask = [&](const char* method, const std::string& block) {
            const RpcCall call{method, fmt::format(R"([{},{{"tracer":"prestateTracer"}}])", block)};
            traces = node_.client().call(call, [&](const Json& json) {
                if (json.items().size() != file_.block.transactions.size())
                    json.fail("there is not one trace for each transaction");
                return json.map([](const Json& trace) { return read_accounts(trace["result"]); });
            });
        };
        try {
            ask("debug_traceBlockByHash", '"' + to_hex(block_.hash) + '"');
        } catch (const RpcRefusal&) {
            ask("debug_traceBlockByNumber", quantity(block_.number()));
            node_.require_canonical(block_);
        }
        adopt_traces(evm_, file_.block, fetcher_.schedule_, traces, *asked_);
    }

    void prove(const evm::State& executed, const HashedHeader& parent) {
        Places read;
        Places deleted;
        for (const evm::AccountEntry& account : executed.accounts()) {
            if (account.origin == evm::Origin::unread) continue;
            std::set<Word>& keys = read[account.address];
            if (account.is_wiped && !account.exists) deleted[account.address];
            executed.for_each_slot(account, [&](const evm::SlotEntry& slot) {
                if (slot.origin != evm::Origin::fetched) return;
                keys.insert(slot.key);
                if (slot.value.is_zero() &&
                    !file_.prestate.storage(account.address, slot.key).is_zero()) {
                    deleted[account.address].insert(slot.key);
                }
            });
        }
        const bool proves_outcome = fetcher_.proves_outcomes;
        const Places named = proves_outcome ? places_in(executed) : Places{};
        ByteStrings nodes;
        fetch_proofs(node_, parent, proves_outcome ? named : read, nodes);
        if (proves_outcome) fetch_proofs(node_, block_, named, nodes);
        if (!deleted.empty()) {
            ByteStrings after;
            fetch_proofs(node_, block_, deleted, after);
            add_unmerged_nodes(after, nodes);
        }
        Witness witness{NodeSet(std::move(nodes)), {parent.header}};
        if (!file_.block_hashes.empty()) {
            for (const HashedHeader& older :
                 node_.ancestors(parent.header, file_.block_hashes.begin()->first)) {
                witness.headers.push_back(older.header);
            }
        }
        witness_ = std::move(witness);
        // Plain calls cannot tell an empty account from none. One that is listed may be either.
        for (const auto& [address, keys] : read) {
            if (file_.prestate.account(address) == nullptr && exists(address, parent))
                file_.prestate.set_account(address, {});
        }
    }

    static Places places_in(const evm::State& state) {
        Places places;
        for (const evm::AccountEntry& account : state.accounts()) {
            std::set<Word>& keys = places[account.address];
            state.for_each_slot(account,
                                [&](const evm::SlotEntry& slot) { keys.insert(slot.key); });
        }
        return places;
    }

    bool exists(const Address& address, const HashedHeader& parent) {
        if (!trie_) trie_.emplace(parent.header.state_root, witness_->nodes);
        const auto leaf = from_witness([&] { return trie_->account(address); });
        return leaf && *leaf;
    }

    std::optional<Hash> block_hash(uint64_t number) {
        std::optional<Hash> hash;
        if (number + 1 == block_.number()) hash = to_hash(block_.header.parent_hash);
        for (const Header& header : witness_ ? std::span(witness_->headers) : std::span<Header>{}) {
            if (header.number.value == number + 1) hash = to_hash(header.parent_hash);
        }
        if (!hash) hash = asked_->block_hash(number);
        if (hash) file_.block_hashes.emplace(number, *hash);
        return hash;
    }

    /// Nothing if there is no witness, or if it does not reach. The replay finds a malformed one.
    template <typename Read>
    std::optional<std::invoke_result_t<Read>> from_witness(const Read& read) {
        try {
            if (trie_) return read();
        } catch (const std::runtime_error&) {
            return std::nullopt;
        }
        return std::nullopt;
    }

    /// The outer level is nothing unless the witness has the account and its code.
    std::optional<std::optional<evm::Account>> witnessed(const Address& address) {
        const auto leaf = from_witness([&] { return trie_->account(address); });
        if (!leaf) return std::nullopt;
        if (!*leaf) return std::optional<evm::Account>{};
        const auto& [nonce, balance, storage_root, code_hash] = **leaf;
        const auto code = codes_.find(code_hash);
        if (code == codes_.end() && code_hash != crypto::empty_keccak256) return std::nullopt;
        return evm::Account{nonce, balance, code == codes_.end() ? nullptr : code->second,
                            storage_root != empty_trie_root()};
    }

    std::optional<Word> witnessed(const Address& address, const Word& key) {
        return from_witness([&] { return trie_->storage(address, key); });
    }

    bool is_at_hand(const Address& address, const Word* key) override {
        if (key == nullptr) return asked_->holds(address) || witnessed(address);
        return asked_->holds(address, *key) || witnessed(address, *key);
    }

    std::optional<evm::Account> account(const Address& address) override {
        if (auto found = witnessed(address)) return *std::move(found);
        return asked_->account(address);
    }

    Word storage(const Address& address, const Word& key) override {
        const std::optional<Word> found = witnessed(address, key);
        return found ? *found : asked_->storage(address, key);
    }

    void prefetch(const Places& places) override {
        Places missing = places;
        std::erase_if(missing, [&](const auto& place) {
            return place.second.empty() && is_at_hand(place.first, nullptr);
        });
        try {
            asked_->prefetch(missing);
        } catch (const RpcRefusal&) {
            if (!witness_) throw;
            // A witness leaves out only what has no effect, or else the state root will not match.
            // The replay lists each of these as unproved.
            for (const auto& [address, keys] : missing) {
                asked_->offer(address, std::nullopt);
                for (const Word& key : keys) asked_->offer(address, key, 0);
            }
        }
    }

    PrestateFetcher& fetcher_;
    Node& node_;
    evm::Evm& evm_;
    const HashedHeader& block_;
    BlockFile file_;
    std::optional<Witness> witness_;
    std::optional<StateTrie> trie_;
    std::unordered_map<Hash, evm::SharedCode> codes_;
    std::optional<NodeState> asked_;
};

FetchedBlock PrestateFetcher::fetch(evm::Evm& evm, const HashedHeader& block,
                                    std::optional<HashedHeader>& parent, FetchMethod method) {
    return Job(*this, evm, block).run(parent, method);
}

}  // namespace assay::chain
