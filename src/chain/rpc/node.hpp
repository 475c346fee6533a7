// A chain, as a node tells it. Every header is checked against its hash.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/atomic_file.hpp"
#include "chain/replay/block_file.hpp"
#include "chain/rpc/cache.hpp"
#include "chain/rpc/client.hpp"
#include "chain/schedule.hpp"

namespace assay::chain {

struct NodeOptions {
    RpcOptions rpc;
    std::optional<std::filesystem::path> cache = user_cache_folder();
    uint64_t cache_limit = uint64_t{2} << 30U;
};

struct HashedHeader {
    Hash hash;
    Header header;

    [[nodiscard]] uint64_t number() const { return header.number.value; }
    /// anvil's genesis states the root of no accounts, whatever it has.
    [[nodiscard]] bool commits_to_state() const;
};

/// The JSON of a block's number, for parameters.
std::string quantity(uint64_t number);

/// Whether a node has something that not all nodes have, as far as is known yet.
class Ability {
public:
    /// What shows that the node lacks it, if it has never worked.
    enum class Sign : uint8_t { any_failure, error_answer };

    explicit Ability(Sign sign) : sign_(sign) {}

    /// Runs `use` and returns true, or false if the node lacks the ability. Throws other failures.
    bool attempt(const std::function<void()>& use, const std::stop_token& stop);

private:
    enum class Known : uint8_t { untried, present, absent };

    Sign sign_;
    std::atomic<Known> known_ = Known::untried;
};

/// Threads may share it. It throws SourceError.
class Node {
public:
    /// Talks to the node only when it is first asked something. Throws InputError for a bad URL.
    explicit Node(std::string url, const NodeOptions& options = {});

    RpcClient& client() { return client_; }
    RpcCache& cache() { return cache_; }
    /// Its address without any key.
    [[nodiscard]] const std::string& name() const { return client_.url().origin(); }

    Word chain_id();
    /// Mainnet's, or the one fork that anvil runs. Nothing for any other chain.
    std::optional<Schedule> schedule();

    HashedHeader tip();
    HashedHeader header(uint64_t number);
    std::vector<HashedHeader> headers(std::span<const uint64_t> numbers);
    /// Those from the block's parent down to `oldest`, newest first, checked to be in one line.
    std::vector<HashedHeader> ancestors(const Header& block, uint64_t oldest);
    /// The block with its transactions and ommers, but with no pre-state.
    BlockFile block(const HashedHeader& header);

    /// Makes calls about one block, which `make` is to name by the given JSON. That is the block's
    /// hash, by EIP-1898; if the node takes only numbers, the hash is checked afterwards.
    void call_at(const HashedHeader& block,
                 const std::function<std::vector<RpcCall>(const std::string&)>& make,
                 const RpcClient::Reader& read);
    /// Throws unless the block is still on the node's chain.
    void require_canonical(const HashedHeader& block);

    /// Whether it has `eth_getProof`. An outage is no reason to start trusting it.
    Ability proofs{Ability::Sign::error_answer};

private:
    RpcClient client_;
    RpcCache cache_;
    std::atomic<bool> takes_hashes_ = true;
};

}  // namespace assay::chain
