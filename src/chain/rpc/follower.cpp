#include "chain/rpc/follower.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace assay::chain {
namespace {

constexpr uint64_t most_blocks_at_once = 256;
/// Far deeper than a chain that finalises can reorganise.
constexpr size_t remembered_blocks = 8192;

}  // namespace

Follower::Follower(Node& node, uint64_t first, Options options)
    : node_(node), first_(first), next_(first), options_(std::move(options)) {}

Follower::News Follower::poll() {
    try {
        return look();
    } catch (const SourceError& error) {
        // A node that was never there is more likely misnamed than away.
        if (!chain_id_) throw;
        note_trouble(error.what());
        return {};
    }
}

bool Follower::wait() const { return pause_for(options_.interval, node_.client().options().stop); }

void Follower::go_back_to(uint64_t number, const std::string& cause) {
    next_ = std::min(next_, number);
    given_.erase(given_.lower_bound(next_), given_.end());
    note_trouble(cause);
}

void Follower::note_trouble(const std::string& cause) {
    if (std::exchange(lost_at_, next_) == next_ || node_.client().options().stop.stop_requested())
        return;
    if (options_.on_trouble) options_.on_trouble(cause);
}

uint64_t Follower::find_fork(const HashedHeader& tip) {
    if (given_.empty()) return next_;
    const uint64_t oldest = given_.begin()->first;
    const uint64_t top = std::min(tip.number(), next_ - 1);
    // A node that is only behind, as after a restart, has taken nothing back yet.
    if (top < oldest) return next_;
    for (uint64_t number = top + 1; number-- > oldest;) {
        const Hash hash = number == tip.number() ? tip.hash : node_.header(number).hash;
        if (hash == given_.at(number)) return number == top ? next_ : number + 1;
    }
    if (oldest == first_) return first_;
    throw InputError(fmt::format("{}: its chain has changed by more than {} blocks", node_.name(),
                                 remembered_blocks));
}

Follower::News Follower::look() {
    const HashedHeader tip = node_.tip();
    // Asked each time, since a restart can pass unseen between two looks.
    const Word id = node_.chain_id();
    if (chain_id_.value_or(id) != id) {
        throw InputError(fmt::format("{}: its chain id has changed from {} to {}", node_.name(),
                                     to_decimal(*chain_id_), to_decimal(id)));
    }
    chain_id_ = id;

    const uint64_t from = find_fork(tip);
    const uint64_t end = tip.number() + 1 - std::min(options_.confirmations, tip.number() + 1);
    std::vector<uint64_t> numbers(std::min(end - std::min(from, end), most_blocks_at_once));
    std::iota(numbers.begin(), numbers.end(), from);
    News news{.added = node_.headers(numbers)};
    std::optional<Hash> parent = lookup_in(given_)(from - 1);
    for (const HashedHeader& block : news.added) {
        if (parent.value_or(to_hash(block.header.parent_hash)) !=
            to_hash(block.header.parent_hash)) {
            throw SourceError(fmt::format("{}: its block {} is not the child of the one before",
                                          node_.name(), block.number()));
        }
        parent = block.hash;
    }

    if (from < next_) news.retracted = from;
    given_.erase(given_.lower_bound(from), given_.end());
    for (const HashedHeader& block : news.added) given_.emplace(block.number(), block.hash);
    while (given_.size() > remembered_blocks) given_.erase(given_.begin());
    next_ = from + news.added.size();
    return news;
}

}  // namespace assay::chain
