#include "tools/watch/watch.hpp"

#include <fmt/format.h>

#include <ranges>

#include "base/clock.hpp"
#include "base/hex.hpp"
#include "chain/commitments.hpp"
#include "chain/rpc/follower.hpp"
#include "chain/rpc/prestate.hpp"
#include "tools/watch/examiner.hpp"
#include "tools/watch/pool.hpp"

namespace assay::watch {
namespace {

using namespace std::chrono_literals;
using simulate::Simulator;

/// How long the pool may keep us from looking for a new block.
constexpr auto longest_turn = 2s;
/// A node that gives a block's header this often, and never its state, has pruned that state.
constexpr unsigned most_failures = 5;

/// Silence about a block would say that it is harmless.
Alert doubt(const chain::HashedHeader& header, const std::string& why) {
    return {"unchecked", "the block could not be run as the node ran it: " + why, header.number()};
}

class Watcher {
public:
    Watcher(chain::Node& node, const chain::Schedule& schedule, const Options& options)
        : node_(node),
          schedule_(schedule),
          options_(options),
          examiner_(options),
          follower_(node, options.first ? *options.first : node.tip().number() + 1,
                    {.interval = options.interval, .on_trouble = options.on_note}),
          fetcher_(node, schedule, false),
          pool_(node) {}

    uint64_t run() {
        const uint64_t first = follower_.next_number();
        stand_on(node_.header(first - 1));
        raise(look_at_code({}));
        // Until it has answered once, the node is taken to be misnamed, not away.
        chain::Follower::News news = follower_.poll();
        options_.on_note(fmt::format("watching from block {}", first));
        for (;; news = follower_.poll()) {
            if (news.retracted) {
                options_.on_alert({.kind = "reorganisation",
                                   .message = "this block and those after it have left the chain",
                                   .block = *news.retracted});
            }
            bool has_advanced = false;
            for (const chain::HashedHeader& header : news.added) {
                if (is_over(header.number())) return header.number();
                has_advanced = take_block(header);
                if (!has_advanced) break;
            }
            if (is_over(follower_.next_number())) break;
            if (has_advanced) continue;
            if (options_.reads_pool) take_pool();
            if (!follower_.wait()) break;
        }
        return follower_.next_number();
    }

private:
    [[nodiscard]] bool is_over(uint64_t next) const {
        return node_.client().options().stop.stop_requested() ||
               next > options_.last.value_or(next);
    }

    void raise(const std::vector<Alert>& alerts) const {
        std::ranges::for_each(alerts, options_.on_alert);
    }

    void stand_on(const chain::HashedHeader& header) {
        auto next = std::make_unique<Simulator>(node_, schedule_, header);
        next->begin_next();
        next_block_ = std::move(next);
        tried_.clear();
    }

    /// No alert is raised until all are known, so a block that is tried again repeats none.
    bool take_block(const chain::HashedHeader& header) {
        try {
            std::vector<Alert> alerts = run_block(header);
            stand_on(header);
            alerts.append_range(look_at_code(alerts));
            raise(alerts);
            failures_ = 0;
            return true;
        } catch (const chain::SourceError& error) {
            if (++failures_ >= most_failures && !is_over(header.number())) {
                failures_ = 0;
                raise({doubt(header, error.what())});
                return true;
            }
            follower_.go_back_to(header.number(), error.what());
            return false;
        }
    }

    std::vector<Alert> run_block(const chain::HashedHeader& header) {
        std::vector<Alert> alerts;
        if (header.header.gas_used == Natural{}) return alerts;
        std::optional<chain::HashedHeader> parent;
        chain::BlockFile file =
            fetcher_.fetch(evm_, header, parent, chain::FetchMethod::automatic).file;
        if (!parent)
            return {doubt(header, "it has another fork's header, or an invalid signature")};
        Simulator simulator(node_, schedule_, *parent);
        simulator.offer(file.prestate);
        simulator.begin(std::move(file.block));
        hooks::SandwichFinder finder;
        uint64_t gas = 0;
        for (const auto& [index, transaction] :
             std::views::enumerate(simulator.block().transactions)) {
            const auto step = simulator.run(transaction);
            gas += step->rehearsal.receipt.gas_used;
            alerts.append_range(examiner_.examine(*step, index, simulator));
            finder.add(index, transaction.sender, step->logs);
            simulator.keep(*step);
        }
        for (const hooks::Sandwich& sandwich : finder.sandwiches()) {
            if (auto alert = examiner_.examine(sandwich, simulator.block()))
                alerts.push_back(*alert);
        }
        if (gas != header.header.gas_used.value) {
            alerts.push_back(
                doubt(header, "on the node's state it does not use the gas it states"));
        }
        return alerts;
    }

    /// Tells of code that is uncertified at the start, or was replaced by no transaction.
    std::vector<Alert> look_at_code(const std::vector<Alert>& raised) {
        std::vector<Alert> alerts;
        auto flaws = flaws_;
        for (const Watched& contract : options_.contracts) {
            const auto flaw =
                examiner_.flaw_in_code(contract.address, next_block_->state(), *next_block_);
            if (std::exchange(flaws[contract.address], flaw) == flaw || !flaw) continue;
            const auto is_same = [&](const Alert& alert) {
                return alert.contract == contract.address && alert.message == flaw->message;
            };
            if (std::ranges::any_of(raised, is_same)) continue;
            alerts.push_back({.kind = flaw->kind,
                              .message = flaw->message,
                              .block = next_block_->block().header.number.value - 1,
                              .contract = contract.address});
        }
        flaws_ = std::move(flaws);
        return alerts;
    }

    void take_pool() {
        try {
            std::vector<std::vector<chain::Transaction>> queues;
            std::set<Hash> waiting;
            for (auto& [sender, queue] : pool_.read()) {
                for (const auto& one : queue) waiting.insert(chain::transaction_hash(one));
                queues.push_back(std::move(queue));
            }
            std::erase_if(told_, [&](const auto& told) { return !waiting.contains(told.first); });
            std::ranges::partition(queues, [&](const auto& queue) {
                return std::ranges::any_of(queue,
                                           [&](const auto& one) { return names_watched(one); });
            });
            const Clock::time_point deadline = Clock::now() + longest_turn;
            for (const auto& queue : queues) {
                if (Clock::now() < deadline) try_queue(queue);
            }
            has_lost_pool_ = false;
        } catch (const chain::SourceError& error) {
            if (std::exchange(has_lost_pool_, true)) return;
            options_.on_note(fmt::format("the pool cannot be read for now: {}", error.what()));
        }
    }

    [[nodiscard]] bool names_watched(const chain::Transaction& transaction) const {
        return std::ranges::any_of(options_.contracts, [&](const Watched& contract) {
            return transaction.to == contract.address ||
                   std::ranges::contains_subrange(transaction.data, contract.address);
        });
    }

    /// One sender's transactions, in turn, as if nobody else's came first.
    void try_queue(const std::vector<chain::Transaction>& queue) {
        const auto hashes = queue | std::views::transform(chain::transaction_hash);
        if (std::ranges::all_of(hashes, [&](const Hash& hash) { return tried_.contains(hash); })) {
            return;
        }
        simulate::Overlay state(&next_block_->state());
        for (chain::Transaction transaction : queue) {
            const Hash hash = chain::transaction_hash(transaction);
            // One that offers too little now may yet be mined.
            transaction.max_fee_per_gas =
                std::max(transaction.max_fee_per_gas, next_block_->block().header.base_fee);
            const auto step = next_block_->run(transaction, &state);
            for (Alert& alert : examiner_.examine(*step, 0, *next_block_)) {
                alert.is_pending = true;
                alert.transaction = hash;
                if (told_.emplace(hash, to_hex(*alert.contract) + alert.message).second)
                    options_.on_alert(alert);
            }
            state.apply(step->changes());
        }
        tried_.insert_range(hashes);
    }

    chain::Node& node_;
    const chain::Schedule& schedule_;
    const Options& options_;
    Examiner examiner_;
    chain::Follower follower_;
    chain::PrestateFetcher fetcher_;
    Pool pool_;
    evm::Evm evm_;
    /// On the state after the last block that was seen.
    std::unique_ptr<Simulator> next_block_;
    std::map<Address, std::optional<Flaw>> flaws_;
    /// The pending transactions that were run on that state, and the alerts that each has had.
    std::set<Hash> tried_;
    std::set<std::pair<Hash, std::string>> told_;
    bool has_lost_pool_ = false;
    unsigned failures_ = 0;
};

}  // namespace

uint64_t watch(chain::Node& node, const chain::Schedule& schedule, const Options& options) {
    return Watcher(node, schedule, options).run();
}

}  // namespace assay::watch
