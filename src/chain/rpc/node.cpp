#include "chain/rpc/node.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/hex.hpp"
#include "chain/commitments.hpp"
#include "chain/json/records.hpp"
#include "chain/trie/trie.hpp"

namespace assay::chain {
namespace {

/// The nodes behind one address may be this many blocks apart.
constexpr uint64_t most_lag = 2;

HashedHeader read_hashed_header(const Json& json) {
    HashedHeader read{json["hash"].as<Hash>(), read_header(json)};
    if (const Hash hash = header_hash(read.header); hash != read.hash) {
        throw InputError(fmt::format("the header of block {} hashes to {}, not to the stated {}",
                                     read.number(), to_hex(hash), to_hex(read.hash)));
    }
    return read;
}

RpcCall block_call(const std::string& which, bool with_transactions) {
    return {"eth_getBlockByNumber", fmt::format("[{},{}]", which, with_transactions)};
}

}  // namespace

bool HashedHeader::commits_to_state() const {
    return number() > 0 || header.state_root != empty_trie_root();
}

std::string quantity(uint64_t number) { return fmt::format("\"{:#x}\"", number); }

bool Ability::attempt(const std::function<void()>& use, const std::stop_token& stop) {
    if (known_ == Known::absent) return false;
    try {
        use();
        known_ = Known::present;
        return true;
    } catch (const SourceError& error) {
        Known expected = Known::untried;
        const bool is_sign =
            sign_ == Sign::any_failure || dynamic_cast<const RpcError*>(&error) != nullptr;
        if (!is_sign || stop.stop_requested()) throw;
        if (!known_.compare_exchange_strong(expected, Known::absent) && expected == Known::present)
            throw;
        return false;
    }
}

Node::Node(std::string url, const NodeOptions& options)
    : client_(Url(std::move(url)), options.rpc),
      cache_(options.cache, name(), options.cache_limit) {}

Word Node::chain_id() { return client_.call({"eth_chainId"}, &Json::word); }

std::optional<Schedule> Node::schedule() {
    const Word id = chain_id();
    std::optional<Schedule> found;
    // anvil may pass for mainnet, whose schedule its own blocks do not follow, unless it forks it.
    const auto read_info = [&](size_t, const Json& info) {
        const std::optional<Json> fork = info.find("forkConfig");
        if (id == 1 && fork && fork->find("forkUrl")) return;
        if (const auto rules = find_fork(info["hardFork"].string())) {
            found = {.activations = {{*rules}}, .chain_id = id};
        }
    };
    try {
        const auto is_anvil = [](const Json& version) {
            return version.string().starts_with("anvil");
        };
        if (client_.call({"web3_clientVersion"}, is_anvil)) {
            client_.call_each(std::array{RpcCall{"anvil_nodeInfo"}}, read_info);
        }
    } catch (const SourceError&) {
        found.reset();
    }
    return !found && id == 1 ? mainnet_schedule() : found;
}

HashedHeader Node::tip() {
    return client_.call(block_call("\"latest\"", false), read_hashed_header);
}

HashedHeader Node::header(uint64_t number) { return headers({&number, 1}).front(); }

std::vector<HashedHeader> Node::headers(std::span<const uint64_t> numbers) {
    std::vector<RpcCall> calls;
    for (const uint64_t number : numbers) {
        calls.push_back(block_call(quantity(number), false));
        calls.back().may_be_null = true;
    }
    std::vector<HashedHeader> found(numbers.size());
    std::optional<uint64_t> missing;
    const auto read = [&](size_t index, const Json& result) {
        found[index] = read_hashed_header(result);
        if (found[index].number() == numbers[index]) return;
        throw InputError(fmt::format("asked for block {}, it gave block {}", numbers[index],
                                     found[index].number()));
    };
    client_.call_each(calls, [&](size_t index, const Json& result) {
        if (!result.is_null()) return read(index, result);
        missing = std::max(missing.value_or(0), numbers[index]);
    });
    if (!missing) return found;
    if (const uint64_t newest = tip().number(); *missing > newest + most_lag) {
        throw SourceError(
            fmt::format("{}: it has no block {}; its newest is {}", name(), *missing, newest));
    }
    client_.call_each(calls, [&](size_t index, const Json& result) {
        if (result.is_null()) throw InputError(fmt::format("it has no block {}", numbers[index]));
        read(index, result);
    });
    return found;
}

std::vector<HashedHeader> Node::ancestors(const Header& block, uint64_t oldest) {
    std::vector<uint64_t> numbers;
    for (uint64_t number = block.number.value; number > oldest;) numbers.push_back(--number);
    std::vector<HashedHeader> line = headers(numbers);
    const Header* child = &block;
    for (const HashedHeader& ancestor : line) {
        if (ancestor.hash != to_hash(child->parent_hash)) {
            throw SourceError(fmt::format("{}: its block {} is not the parent of block {}", name(),
                                          ancestor.number(), child->number.value));
        }
        child = &ancestor.header;
    }
    return line;
}

BlockFile Node::block(const HashedHeader& header) {
    size_t ommer_count = 0;
    BlockFile file =
        client_.call(block_call(quantity(header.number()), true), [&](const Json& json) {
            if (read_hashed_header(json).hash != header.hash) {
                throw InputError(
                    fmt::format("block {} is no longer {}", header.number(), to_hex(header.hash)));
            }
            if (header.header.has_ommers && json.find("uncles"))
                ommer_count = json["uncles"].items().size();
            return read_block_alone(json);
        });
    if (ommer_count == 0) return file;
    std::vector<RpcCall> calls;
    calls.reserve(ommer_count);
    for (size_t i = 0; i < ommer_count; ++i) {
        calls.emplace_back("eth_getUncleByBlockHashAndIndex",
                           fmt::format("[\"{}\",{}]", to_hex(header.hash), quantity(i)));
    }
    std::vector<Header> ommers(ommer_count);
    try {
        client_.call_each(
            calls, [&](size_t index, const Json& json) { ommers[index] = read_header(json); });
    } catch (const RpcRefusal&) {
        return file;
    }
    file.block.ommers = std::move(ommers);
    file.ommers_are_known = true;
    return file;
}

void Node::call_at(const HashedHeader& block,
                   const std::function<std::vector<RpcCall>(const std::string&)>& make,
                   const RpcClient::Reader& read) {
    bool has_refused_hash = false;
    if (takes_hashes_) {
        try {
            return client_.call_each(
                make(fmt::format(R"({{"blockHash":"{}"}})", to_hex(block.hash))), read);
        } catch (const RpcRefusal&) {
            has_refused_hash = true;
        }
    }
    client_.call_each(make(quantity(block.number())), read);
    require_canonical(block);
    if (has_refused_hash) takes_hashes_ = false;
}

void Node::require_canonical(const HashedHeader& block) {
    if (header(block.number()).hash == block.hash) return;
    throw SourceError(fmt::format("{}: block {} has left its chain", name(), block.number()));
}

}  // namespace assay::chain
