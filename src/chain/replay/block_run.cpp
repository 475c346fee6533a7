#include "chain/replay/block_run.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "chain/commitments.hpp"
#include "chain/execute.hpp"
#include "chain/printed_rules.hpp"
#include "chain/replay/checks.hpp"
#include "chain/source_error.hpp"

namespace assay::chain {
namespace {

constexpr Word anvil_chain_id = 31337;

constexpr std::array layout_names = {"before London", "of London", "of Shanghai", "of Cancun",
                                     "of Prague"};

/// Shows an EVM's frames and instructions to a watcher for as long as it lasts.
class Attachment {
public:
    Attachment(evm::Evm& evm, BlockWatcher* watcher) : evm_(evm) {
        if (watcher == nullptr) return;
        evm.set_interceptor(watcher->interceptor());
        evm.set_tracer(watcher->tracer());
    }
    Attachment(const Attachment&) = delete;
    Attachment& operator=(const Attachment&) = delete;
    ~Attachment() {
        evm_.set_interceptor(nullptr);
        evm_.set_tracer(nullptr);
    }

private:
    evm::Evm& evm_;
};

}  // namespace

BlockRun::BlockRun(evm::Evm& evm, const Block& block, const Schedule& schedule, Observer* observer)
    : evm_(evm),
      block_(block),
      schedule_(schedule),
      rules_(schedule.fork_of(block.header).rules),
      result_{.number = block.header.number.value,
              .hash = header_hash(block.header),
              .fork = schedule.fork_of(block.header).name,
              .transactions = block.transactions.size()} {
    if (observer != nullptr) watcher_ = observer->watch(block, rules_);
    wants_state_ = watcher_ && watcher_->wants_state();
}

bool BlockRun::is_on_development_chain() const {
    // Under another chain id, anvil is known only as a node that has one fork.
    return schedule_.chain_id_of(block_) == anvil_chain_id ||
           (is_from_node_ && schedule_.activations.size() == 1);
}

void BlockRun::set_source(std::string name, StateTrust trust) {
    result_.source = std::move(name);
    result_.state = trust;
    is_from_node_ = trust == StateTrust::from_node;
}

void BlockRun::attempt(const std::function<void()>& steps) {
    try {
        steps();
    } catch (const Stop& stop) {
        result_.error = stop.what();
    } catch (const MissingNode& missing) {
        result_.error = fmt::format("the witness is incomplete: {}", missing.what());
    } catch (const SourceError&) {
        throw;
    } catch (const InputError& error) {
        // A false input can lead execution anywhere, so this is a failed block, not a bad file.
        result_.error = error.what();
    }
}

void BlockRun::check_ommers_hash() {
    compare(result_, "sha3Uncles", block_.header.ommers_hash, ommers_hash(block_.ommers));
}

void BlockRun::check_form() const {
    const HeaderLayout layout = block_.header.layout;
    if (layout != header_layout(rules_)) {
        throw Stop(
            fmt::format("the header has the fields {}, but the schedule says {}; "
                        "for another chain, pass --genesis or --fork",
                        layout_names.at(std::to_underlying(layout)), result_.fork));
    }
    if (!rules_.withdrawals && !block_.withdrawals.empty()) {
        throw Stop(fmt::format("the block has withdrawals, which {} lacks", result_.fork));
    }
    if (const auto limit = find_broken_limit(evm_, block_, schedule_)) throw Stop(*limit);
}

void BlockRun::check_parent(const Header& parent, const Hash& parent_hash, const char* if_another) {
    const Header& header = block_.header;
    compare(result_, "parentHash", to_hash(header.parent_hash), parent_hash);
    if (parent_hash != to_hash(header.parent_hash)) throw Stop(if_another);
    const evm::Rules& parent_rules = schedule_.fork_of(parent).rules;
    const evm::Exit fault = evm_.validate_header(rules_, parent_rules, header, parent);
    // anvil repeats timestamps, and its base fee goes its own way at the start and after a
    // rollback.
    const bool is_anvils =
        fault == evm::Exit::invalid_base_fee || header.timestamp == parent.timestamp;
    if (is_anvils && is_on_development_chain() && header.number == parent.number + 1_n) return;
    result_.checked.emplace_back("headerRules");
    if (fault != evm::Exit::none) {
        throw Stop(fmt::format("the header does not follow its parent: {}", name_of(fault)));
    }
}

void BlockRun::require_signed(std::optional<size_t> invalid) {
    if (invalid) throw Stop(fmt::format("transaction {} has an invalid signature", *invalid));
}

ChangeSet BlockRun::execute(evm::State& state, evm::Source& start,
                            const std::function<void(const ChangeSet&)>& root_after) {
    ChangeSet changes;
    ChangeSet unrooted;
    if (wants_state_) history_.emplace(start);
    const auto end_step = [&] {
        if (history_) history_->record(state);
        if (root_after) unrooted.note(state);
        changes.take(state);
    };
    const auto end_transaction = [&] {
        end_step();
        if (root_after) root_after(std::exchange(unrooted, {}));
        if (watcher_) watcher_->end_transaction(evm_.receipts().size() - 1, evm_.receipts().back());
    };

    evm_.set_state(state);
    begin_block(evm_, block_, schedule_);
    end_step();
    std::optional<std::string> fault;
    {
        const Attachment attachment(evm_, watcher_.get());
        const bool is_followed = watcher_ || root_after;
        fault =
            run_transactions(evm_, block_, is_followed ? end_transaction : std::function<void()>{});
    }
    if (!fault) fault = end_block(evm_, block_, schedule_);
    result_.gas_used = evm_.gas_used();
    if (fault) throw Stop(*fault);
    end_step();
    changes.drop_repeats();
    return changes;
}

void BlockRun::check_outcome(std::span<const Hash> receipt_roots) {
    chain::check_outcome(result_, block_, rules_, evm_, receipt_roots);
}

Replayed BlockRun::finish(const BlockHashLookup& block_hashes) {
    if (!result_.ok()) watcher_.reset();
    if (watcher_) {
        watcher_->finish({block_, result_, schedule_, evm_.receipts(), block_hashes,
                          history_ ? &*history_ : nullptr});
    }
    return {std::move(result_), std::move(watcher_)};
}

}  // namespace assay::chain
