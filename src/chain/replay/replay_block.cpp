#include "chain/replay/replay_block.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/hex.hpp"
#include "chain/commitments.hpp"
#include "chain/replay/checks.hpp"
#include "chain/replay/empty_leaves.hpp"
#include "chain/replay/known_state.hpp"
#include "chain/replay/proven_state.hpp"
#include "chain/senders.hpp"

namespace assay::chain {
namespace {

class BlockReplay {
public:
    BlockReplay(evm::Evm& evm, BlockFile& file, const Schedule& schedule,
                const Surroundings& around)
        : evm_(evm),
          file_(file),
          header_(file.block.header),
          around_(around),
          run_(evm, file.block, schedule, around.observer),
          result_(run_.result()) {
        run_.set_source(around.source, around.trust);
    }

    Replayed run(const Witness* witness) {
        run_.attempt([&] {
            check_hashes();
            run_.check_form();
            check_senders();
            check_line(witness);
            if (witness == nullptr) {
                execute_listed();
            } else {
                execute_proven(*witness);
            }
        });
        if (run_.wants_state() && result_.ok()) {
            known_.close(proven_ ? proven_->state() : copy_, around_.beyond, result_);
        }
        return run_.finish([&](uint64_t number) {
            const std::optional<Hash> listed = lookup_in(file_.block_hashes)(number);
            return listed || around_.beyond == nullptr ? listed
                                                       : around_.beyond->block_hash(number);
        });
    }

private:
    void check_hashes() {
        if (file_.stated_hash) compare(result_, "hash", *file_.stated_hash, result_.hash);
        if (file_.ommers_are_known) run_.check_ommers_hash();
        check_listed_hash(header_.number.value - 1, to_hash(header_.parent_hash));
    }

    void check_listed_hash(uint64_t number, const Hash& hash) {
        const auto [listed, is_new] = file_.block_hashes.emplace(number, hash);
        if (listed->second == hash) return;
        result_.mismatches.emplace_back(fmt::format("blockHashes.{}", number),
                                        to_hex(listed->second), to_hex(hash));
    }

    void check_senders() {
        std::vector<Transaction>& transactions = file_.block.transactions;
        BlockRun::require_signed(recover_senders(transactions, run_.rules()));
        for (size_t i = 0; i < transactions.size(); ++i) {
            const std::optional<Address>& stated = file_.stated_senders[i];
            if (!stated || *stated == transactions[i].sender) continue;
            result_.mismatches.emplace_back(fmt::format("transactions[{}].from", i),
                                            to_hex(*stated), to_hex(transactions[i].sender));
        }
        if (!std::ranges::contains(file_.stated_senders, std::optional<Address>{})) {
            result_.checked.emplace_back("senders");
        }
    }

    /// A witness brings a parent of its own, which is then the one that counts as checked.
    void check_line(const Witness* witness) {
        if (around_.parent == nullptr) return;
        const Hash hash = header_hash(*around_.parent);
        if (witness != nullptr && hash == to_hash(header_.parent_hash)) return;
        run_.check_parent(*around_.parent, hash, "it is not the child of the block before it");
    }

    void execute_listed() {
        evm_.set_block_hashes(lookup_in(file_.block_hashes));
        if (run_.wants_state()) copy_ = file_.prestate;
        run_.execute(run_.wants_state() ? copy_ : file_.prestate, known_);
        run_.check_outcome();
    }

    void execute_proven(const Witness& witness) {
        const Header& parent = witness.parent();
        run_.check_parent(parent, header_hash(parent),
                          "the witness does not start from this block's parent");
        const BlockHashes hashes = ancestor_hashes(witness);
        const size_t earlier_mismatches = result_.mismatches.size();
        proven_.emplace(file_.prestate, parent.state_root, witness.nodes, result_);
        // What a false pre-state leads to would only bury the cause.
        if (result_.mismatches.size() > earlier_mismatches) {
            throw BlockRun::Stop("the pre-state is not the one that the witness proves");
        }
        evm_.set_block_hashes([&](uint64_t number) {
            const std::string place = fmt::format("blockHashes.{}", number);
            if (!hashes.contains(number) && !std::ranges::contains(result_.unproved, place)) {
                result_.unproved.push_back(place);
            }
            return lookup_in(hashes.contains(number) ? hashes : file_.block_hashes)(number);
        });
        ChangeSet changes = run_.execute(proven_->state(), known_);
        run_.check_outcome();
        if (result_.unproved.empty()) {
            result_.checked.emplace_back("prestate");
            result_.state = StateTrust::authenticated;
        }
        if (!file_.ommers_are_known) return;
        Hash root = proven_->root(std::move(changes));
        if (root != header_.state_root && run_.is_on_development_chain() &&
            differs_only_by_empty_leaves(proven_->state(), parent.state_root, header_.state_root,
                                         witness.nodes)) {
            root = header_.state_root;
            result_.checked.emplace_back("emptyLeaves");
        }
        compare(result_, "stateRoot", header_.state_root, root);
    }

    /// The hashes that an unbroken line of headers proves.
    BlockHashes ancestor_hashes(const Witness& witness) {
        BlockHashes proven{{header_.number.value - 1, to_hash(header_.parent_hash)}};
        std::vector<Header> ancestors = witness.headers;
        std::ranges::sort(ancestors, std::greater{}, &Header::number);
        for (const Header& ancestor : ancestors) {
            const uint64_t number = ancestor.number.value;
            if (number == 0 || lookup_in(proven)(number) != header_hash(ancestor)) continue;
            if (proven.emplace(number - 1, to_hash(ancestor.parent_hash)).second) {
                check_listed_hash(number - 1, to_hash(ancestor.parent_hash));
            }
        }
        return proven;
    }

    evm::Evm& evm_;
    BlockFile& file_;
    const Header& header_;
    const Surroundings& around_;
    KnownState known_{file_.prestate};
    BlockRun run_;
    BlockResult& result_;
    std::optional<ProvenState> proven_;
    /// What runs in place of the file's state, when that must stay as it was.
    evm::State copy_;
};

}  // namespace

Replayed replay_block(evm::Evm& evm, BlockFile file, const Witness* witness,
                      const Schedule& schedule, const Surroundings& surroundings) {
    return BlockReplay(evm, file, schedule, surroundings).run(witness);
}

}  // namespace assay::chain
