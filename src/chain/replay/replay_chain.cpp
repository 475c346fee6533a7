#include "chain/replay/replay_chain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <thread>
#include <utility>
#include <variant>

#include "base/hex.hpp"
#include "base/in_order.hpp"
#include "chain/archive/receipts.hpp"
#include "chain/archive/sequence.hpp"
#include "chain/commitments.hpp"
#include "chain/encoding.hpp"
#include "chain/replay/checks.hpp"
#include "chain/replay/conflicts.hpp"
#include "chain/replay/save.hpp"
#include "chain/senders.hpp"
#include "chain/store/chain_state.hpp"

namespace assay::chain {
namespace {

constexpr size_t bytes_read_at_once = size_t{2} << 20U;

/// What can be done for a block before its turn.
struct Prepared {
    Block block;
    std::optional<size_t> invalid_signature;
    const ArchiveSequence::Entry* entry = nullptr;
};

/// A block that has passed all but its state root, which another thread is computing.
struct PendingRoot {
    BlockResult result;
    Hash stated;
    std::future<Hash> computed;
    std::jthread thread;
};

/// Thrown to end the replay after a block has failed.
struct Halt {};

class ChainReplay {
public:
    ChainReplay(std::span<const std::filesystem::path> files, const Genesis& genesis,
                const ReplayOptions& options, const StoreOptions& store)
        : options_(options),
          store_(store),
          log_(options),
          archives_(files),
          state_(genesis, store.folder, store.memory),
          resumed_at_(state_.head().number.value) {
        evm_.set_block_hashes(block_hashes_);
        if (options.is_parallel)
            evm_.set_parallelism(evm::Parallelism{.threads = std::max(2U, options.jobs)});
    }

    ReplayResult run() {
        begin();
        try {
            while (run_batch()) {
            }
            settle_root();
            check_resumed_root();
        } catch (const Halt&) {
            return finish();
        }
        ReplayResult result = finish();
        const uint64_t wanted =
            options_.blocks.last == BlockRange::open ? first_ : options_.blocks.last;
        if (reached_ >= wanted) return result;
        throw InputError(
            fmt::format("the files end at block {}, before block {}", reached_, wanted));
    }

private:
    [[nodiscard]] uint64_t head() const { return state_.head().number.value; }

    void begin() {
        const BlockRange held = archives_.range();
        const BlockRange range{std::max({options_.blocks.first, held.first, uint64_t{1}}),
                               std::min(options_.blocks.last, held.last)};
        if (range.first > range.last)
            throw InputError("the files hold no block to replay within --blocks");
        if (Observer* observer = options_.observer) {
            observer->begin({&range, 1});
            for (uint64_t number = range.first; number <= std::min(head(), range.last); ++number) {
                if (!observer->needs(number)) continue;
                throw InputError(
                    fmt::format("{}: the store is at block {}, but the output lacks block {}; use "
                                "a new store, or --blocks {}:",
                                store_.folder->string(), head(), number, head() + 1));
            }
        }
        first_ = range.first;
        archives_.select(std::min(head(), range.last), range.last);
    }

    bool run_batch() {
        const std::vector<ArchiveSequence::Entry> entries = archives_.take(bytes_read_at_once);
        map_in_order<std::monostate>(
            entries.size(), options_.jobs,
            [&](auto, size_t index) { return prepare(entries[index]); },
            [&](const Prepared& prepared) {
                take(prepared, archives_.is_done() && prepared.entry == &entries.back());
            });
        return !entries.empty();
    }

    [[nodiscard]] Prepared prepare(const ArchiveSequence::Entry& entry) const {
        const ArchivedBlock& archived = entry.block;
        Prepared prepared{.entry = &entry};
        try {
            if (archived.number <= resumed_at_) {
                prepared.block.header =
                    decode_header(rlp::read_list(archived.encoded).item().encoded);
                return prepared;
            }
            prepared.block = decode_block(archived.encoded);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: block {} is malformed: {}", entry.source,
                                         archived.number, error.what()));
        }
        const evm::Rules& rules = options_.schedule.fork_of(prepared.block.header).rules;
        prepared.invalid_signature = recover_senders(prepared.block.transactions, rules);
        return prepared;
    }

    void take(const Prepared& prepared, bool is_last) {
        const uint64_t number = prepared.block.header.number.value;
        const std::string& source = prepared.entry->source;
        reached_ = std::max(reached_, number);
        if (number > head() + 1) {
            throw InputError(fmt::format(
                "{}: block {} cannot follow block {}; the blocks between are needed for its state",
                source, number, head()));
        }
        if (number > head()) return replay(prepared, is_last);
        const Hash hash = header_hash(prepared.block.header);
        if (const Hash known = state_.block_hash(number).value_or(Hash{}); hash != known) {
            throw InputError(
                fmt::format("{}: its block {} is {}, but {} {}", source, number, to_hex(hash),
                            number == 0 ? "the genesis file gives" : "the one already replayed is",
                            to_hex(known)));
        }
        if (number >= first_ && number <= resumed_at_) log_.result().skipped = number - first_ + 1;
    }

    void replay(const Prepared& prepared, bool is_last) {
        const Header& header = prepared.block.header;
        const uint64_t number = header.number.value;
        const bool is_root_due =
            state_.is_stored() && (is_last || number % store_.root_interval == 0);
        if (is_root_due || (pending_ && pending_->computed.wait_for(std::chrono::seconds(0)) ==
                                            std::future_status::ready))
            settle_root();

        BlockRun run(evm_, prepared.block, options_.schedule,
                     options_.needs(number) ? options_.observer : nullptr);
        run.result().source = prepared.entry->source;
        run.result().state = StateTrust::computed;
        evm::State state(state_.source());
        ChangeSet changes;
        run.attempt([&] { changes = execute(run, prepared, state); });
        if (!run.result().ok()) fail(run.finish(block_hashes_));
        keep(run.result(), prepared.block, state);

        // The watcher reads the state before the block, so it finishes before that moves on.
        Replayed replayed = run.finish(block_hashes_);
        state_.advance(header, state, changes);
        if (is_root_due && is_last) {
            is_spoilt_ = !check_root(replayed.result, header.state_root, state_.root_job()({}));
            if (is_spoilt_) fail({std::move(replayed.result), nullptr});
        }
        log_.deliver(replayed);
        if (is_root_due && !is_last) {
            start_root(std::move(replayed.result), header.state_root);
        } else {
            record(std::move(replayed.result));
        }
        if (state_.is_stored()) commit_if_due();
    }

    ChangeSet execute(BlockRun& run, const Prepared& prepared, evm::State& state) {
        const ByteView archived_receipts = prepared.entry->block.receipts;
        run.check_ommers_hash();
        run.check_form();
        run.check_parent(state_.head(), *state_.block_hash(head()),
                         "it is not the child of the block before it");
        BlockRun::require_signed(prepared.invalid_signature);

        std::vector<Hash> roots;
        std::function<void(const ChangeSet&)> root_after;
        if (!run.rules().receipt_status && !state_.is_stored()) {
            root_after = [&](const ChangeSet& changes) {
                roots.push_back(state_.update_root(state, changes));
            };
        } else if (!run.rules().receipt_status && !archived_receipts.empty()) {
            roots = state_roots_in(archived_receipts);
        }
        ChangeSet changes = run.execute(state, state_.source(), root_after);
        if (roots.size() != evm_.receipts().size()) roots.clear();
        run.check_outcome(roots);
        if (!archived_receipts.empty())
            check_receipts(run.result(), archived_receipts, prepared.block, evm_.receipts(), roots);
        if (!state_.is_stored()) {
            compare(run.result(), "stateRoot", prepared.block.header.state_root,
                    state_.update_root(state, changes));
        }
        return changes;
    }

    /// Does what needs the block as a block file.
    void keep(BlockResult& result, const Block& block, const evm::State& executed) {
        const BlockHashes hashes = std::exchange(hashes_read_, {});
        if ((!options_.save && !options_.finds_conflicts) ||
            !options_.blocks.contains(result.number))
            return;
        BlockFile file{block, prestate_of(executed, state_.source()), hashes, true, result.hash,
                       {}};
        for (const Transaction& transaction : block.transactions)
            file.stated_senders.emplace_back(transaction.sender);
        if (options_.save) save_block(*options_.save, result.number, to_json(file, nullptr));
        if (options_.finds_conflicts)
            result.conflicts = find_conflicts(std::move(file), options_.schedule);
    }

    void record(BlockResult result) {
        if (options_.blocks.contains(result.number) || !result.ok()) log_.record(std::move(result));
    }

    [[noreturn]] void fail(Replayed failed) {
        // An earlier state root that does not match would be the cause.
        settle_root();
        log_.add(std::move(failed));
        throw Halt{};
    }

    void commit_if_due() {
        Observer* observer = options_.observer;
        const bool must = state_.needs_commit();
        if (!must && !state_.wants_commit()) return;
        if (observer != nullptr && !observer->is_durable()) {
            if (!must) return;
            observer->flush();
        }
        state_.commit();
    }

    bool check_root(BlockResult& result, const Hash& stated, const Hash& computed) {
        compare(result, "stateRoot", stated, computed);
        if (stated == computed) {
            state_.checked_through = result.number;
            return true;
        }
        state_.condemn(result.number);
        log_.result().notes.push_back(fmt::format(
            "the state root last matched at block {}; the cause lies somewhere after it",
            state_.checked_through));
        retract_unchecked();
        return false;
    }

    /// Any block since the last root that matched may have run on a false state.
    void retract_unchecked() {
        if (options_.observer == nullptr) return;
        try {
            options_.observer->retract(state_.checked_through + 1);
        } catch (const InputError& error) {
            // The mismatch must still be reported.
            log_.result().notes.emplace_back(error.what());
        }
    }

    void start_root(BlockResult result, const Hash& stated) {
        std::packaged_task<Hash(const std::stop_token&)> task(state_.root_job());
        std::future<Hash> computed = task.get_future();
        pending_.emplace(std::move(result), stated, std::move(computed),
                         std::jthread(std::move(task)));
    }

    /// Waits for the root that is being computed, if there is one.
    void settle_root() {
        if (!pending_) return;
        PendingRoot root = *std::exchange(pending_, std::nullopt);
        if (check_root(root.result, root.stated, root.computed.get()))
            return record(std::move(root.result));
        is_spoilt_ = true;
        log_.add({std::move(root.result), nullptr});
        throw Halt{};
    }

    /// A run that was killed, or whose last blocks came twice, leaves a head that is unchecked.
    void check_resumed_root() {
        if (!state_.is_stored()) return;
        const Hash stated = state_.head().state_root;
        if (state_.checked_through < head()) {
            BlockResult result{.number = head(),
                               .hash = header_hash(state_.head()),
                               .source = store_.folder->string(),
                               .fork = options_.schedule.fork_of(state_.head()).name,
                               .state = StateTrust::computed};
            is_spoilt_ = !check_root(result, stated, state_.root_job()({}));
            if (is_spoilt_) fail({std::move(result), nullptr});
        }
        log_.result().store_head = {head(), stated};
    }

    ReplayResult finish() {
        ReplayResult result = log_.finish();
        if (state_.is_stored() && !is_spoilt_) state_.commit();
        return result;
    }

    const ReplayOptions& options_;
    const StoreOptions& store_;
    ReplayLog log_;
    ArchiveSequence archives_;
    ChainState state_;
    const uint64_t resumed_at_;
    /// The first block that is wanted, and the last that the files have given.
    uint64_t first_ = 0;
    uint64_t reached_ = 0;
    evm::Evm evm_;
    BlockHashes hashes_read_;
    const BlockHashLookup block_hashes_ = [this](uint64_t number) {
        const std::optional<Hash> hash = state_.block_hash(number);
        if (hash) hashes_read_.emplace(number, *hash);
        return hash;
    };
    /// Whether the state is known to be wrong, and so is not to be committed.
    bool is_spoilt_ = false;
    /// Comes last, since its thread reads the store.
    std::optional<PendingRoot> pending_;
};

}  // namespace

ReplayResult replay_chain(std::span<const std::filesystem::path> files, const Genesis& genesis,
                          const ReplayOptions& options, const StoreOptions& store) {
    return ChainReplay(files, genesis, options, store).run();
}

}  // namespace assay::chain
