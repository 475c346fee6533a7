#include "chain/rpc/replay_node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <semaphore>
#include <utility>

#include "base/in_order.hpp"
#include "chain/commitments.hpp"
#include "chain/replay/conflicts.hpp"
#include "chain/replay/replay_block.hpp"
#include "chain/replay/save.hpp"
#include "chain/rpc/node_state.hpp"

namespace assay::chain {
namespace {

constexpr size_t headers_at_once = 1024;
/// A block that fails is fetched again, since a node's fault may pass.
constexpr unsigned most_fetches = 3;

/// Holds one of a limited number of places.
class Turn {
public:
    explicit Turn(std::counting_semaphore<>& places) : places_(places) { places_.acquire(); }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { places_.release(); }

private:
    std::counting_semaphore<>& places_;
};

struct Outcome {
    Replayed block;
    std::optional<SavedBlock> saved;
};

class NodeReplay {
public:
    NodeReplay(Node& node, const ReplayOptions& options, const NodeReplayOptions& how)
        : node_(node),
          options_(options),
          how_(how),
          fetcher_(node, options.schedule, how.authenticates),
          log_(options),
          cores_(options.jobs),
          kind_(fmt::format("{}{}", std::to_underlying(how.method), how.authenticates ? "" : "t")) {
    }

    ReplayResult run() {
        BlockRange range = options_.blocks;
        // The genesis is not executed.
        range.first = std::max<uint64_t>(range.first, 1);
        if (!how_.follow && range.last == BlockRange::open) range.last = node_.tip().number();
        if (range.first > range.last) {
            throw InputError(fmt::format("{}: there is no block from {} to {} to replay",
                                         node_.name(), options_.blocks.first, range.last));
        }
        if (options_.observer != nullptr) options_.observer->begin({&range, 1});
        how_.follow ? follow(range) : run_range(range);
        return log_.finish();
    }

private:
    void run_range(const BlockRange& range) {
        bool is_first = true;
        for (uint64_t number = range.first; number <= range.last;) {
            std::vector<uint64_t> numbers;
            for (; number <= range.last && numbers.size() < headers_at_once; ++number) {
                if (is_needed(number)) numbers.push_back(number);
            }
            // A range that ends past the tip should fail before hours of work, not after.
            const bool has_more = std::exchange(is_first, false) && number <= range.last;
            if (has_more) node_.header(range.last);
            run_blocks(node_.headers(numbers));
        }
    }

    bool is_needed(uint64_t number) {
        const bool needs = options_.needs(number);
        log_.result().skipped += needs || number > options_.blocks.last ? 0 : 1;
        return needs;
    }

    void follow(const BlockRange& range) {
        Follower follower(node_, range.first, *how_.follow);
        bool is_flushed = true;
        while (follower.next_number() <= range.last && log_.result().ok()) {
            Follower::News news = follower.poll();
            if (news.retracted) retract(*news.retracted);
            const bool is_idle = news.empty();
            if (is_idle && !std::exchange(is_flushed, true)) {
                if (options_.observer != nullptr) options_.observer->flush();
                if (how_.on_tip) how_.on_tip(follower.next_number() - 1);
            }
            is_flushed = is_idle;
            std::erase_if(news.added,
                          [&](const HashedHeader& block) { return !is_needed(block.number()); });
            if ((!run_followed(follower, news.added) || is_idle) && !follower.wait()) break;
        }
    }

    /// False if the node let it down.
    bool run_followed(Follower& follower, std::span<const HashedHeader> blocks) {
        if (blocks.empty()) return true;
        next_ = blocks.front().number();
        try {
            run_blocks(blocks);
            return true;
        } catch (const SourceError& error) {
            follower.go_back_to(next_, error.what());
            return false;
        }
    }

    void retract(uint64_t first) {
        last_.reset();
        if (options_.observer != nullptr) options_.observer->retract(first);
        for (uint64_t number = first; options_.save && number < next_; ++number) {
            remove_saved_block(*options_.save, number);
        }
        std::erase_if(log_.result().blocks,
                      [&](const BlockResult& block) { return block.number >= first; });
        log_.result().reorganisations.push_back(first);
        if (how_.on_reorganisation) how_.on_reorganisation(first);
    }

    void run_blocks(std::span<const HashedHeader> blocks) {
        const std::optional<HashedHeader> earlier = last_;
        const auto work = [&](evm::Evm& evm, size_t index) {
            std::optional<HashedHeader> parent = index > 0 ? blocks[index - 1] : earlier;
            if (parent && parent->number() + 1 != blocks[index].number()) parent.reset();
            return verify(evm, blocks[index], parent);
        };
        size_t delivered = 0;
        // Most of the time goes to waiting for the node, so there are more threads than jobs.
        const unsigned threads = std::max(options_.jobs, node_.client().options().connections);
        map_in_order<evm::Evm>(blocks.size(), threads, work, [&](Outcome outcome) {
            const BlockResult& result = outcome.block.result;
            if (options_.save && result.ok())
                save_block(*options_.save, result.number, *outcome.saved);
            log_.add(std::move(outcome.block));
            last_ = blocks[delivered++];
            next_ = last_->number() + 1;
        });
    }

    Outcome verify(evm::Evm& evm, const HashedHeader& block, std::optional<HashedHeader>& parent) {
        if (std::optional<FetchedBlock> cached = find_cached(block)) {
            if (!parent && !cached->witness) parent = node_.header(block.number() - 1);
            Outcome outcome = replay(evm, *std::move(cached), parent, options_.save.has_value());
            if (outcome.block.result.ok()) return outcome;
        }
        const bool keeps_text = options_.save || node_.cache().is_on();
        Outcome outcome =
            replay(evm, fetcher_.fetch(evm, block, parent, how_.method), parent, keeps_text);
        for (unsigned fetches = 1; fetches < most_fetches && !outcome.block.result.ok();
             ++fetches) {
            const std::vector<Mismatch>& mismatches = outcome.block.result.mismatches;
            if (mismatches.size() == 1 && mismatches[0].field == "stateRoot")
                fetcher_.proves_outcomes = true;
            outcome =
                replay(evm, fetcher_.fetch(evm, block, parent, how_.method), parent, keeps_text);
        }
        if (!outcome.block.result.ok()) {
            // A block that a reorganisation overtook is not to blame.
            if (how_.follow) node_.require_canonical(block);
        } else if (outcome.saved) {
            if (outcome.saved->witness)
                node_.cache().put(block.hash, "witness" + kind_, *outcome.saved->witness);
            node_.cache().put(block.hash, (outcome.saved->witness ? "block" : "trusted") + kind_,
                              outcome.saved->block);
        }
        return outcome;
    }

    std::optional<FetchedBlock> find_cached(const HashedHeader& block) {
        const auto witness = node_.cache().find(block.hash, "witness" + kind_);
        const auto file = node_.cache().find(block.hash, (witness ? "block" : "trusted") + kind_);
        if (!file) return std::nullopt;
        try {
            FetchedBlock found{read_block_file(*file), std::nullopt};
            if (witness) found.witness = read_witness(*witness);
            if (header_hash(found.file.block.header) == block.hash) return found;
        } catch (const InputError&) {
            return std::nullopt;
        }
        return std::nullopt;
    }

    Outcome replay(evm::Evm& evm, FetchedBlock fetched, const std::optional<HashedHeader>& parent,
                   bool keeps_text) {
        const Turn turn(cores_);
        const Witness* witness = fetched.witness ? &*fetched.witness : nullptr;
        Outcome outcome;
        if (keeps_text) outcome.saved = to_json(fetched.file, witness);
        std::optional<NodeState> beyond;
        if (parent || witness != nullptr) {
            const Header& header = witness != nullptr ? witness->parent() : parent->header;
            beyond.emplace(
                node_, HashedHeader{header_hash(header), header},
                NodeState::Options{.authenticates = how_.authenticates, .is_cached = false});
        }
        std::optional<ConflictGraph> conflicts;
        if (options_.finds_conflicts) conflicts = find_conflicts(fetched.file, options_.schedule);
        if (options_.is_parallel) evm.set_parallelism(evm::Parallelism{});
        outcome.block = replay_block(evm, std::move(fetched.file), witness, options_.schedule,
                                     {.source = node_.name(),
                                      .trust = StateTrust::from_node,
                                      .observer = options_.observer,
                                      .beyond = beyond ? &*beyond : nullptr,
                                      .parent = parent ? &parent->header : nullptr});
        evm.set_parallelism(std::nullopt);
        outcome.block.result.conflicts = std::move(conflicts);
        return outcome;
    }

    Node& node_;
    const ReplayOptions& options_;
    const NodeReplayOptions& how_;
    PrestateFetcher fetcher_;
    ReplayLog log_;
    std::counting_semaphore<> cores_;
    /// Keeps apart, in the cache, what different options fetched.
    std::string kind_;
    /// The last block delivered, and the number after it.
    std::optional<HashedHeader> last_;
    uint64_t next_ = 0;
};

}  // namespace

ReplayResult replay_node(Node& node, const ReplayOptions& options, const NodeReplayOptions& how) {
    return NodeReplay(node, options, how).run();
}

}  // namespace assay::chain
