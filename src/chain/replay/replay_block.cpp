#include "chain/replay/replay_block.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "chain/commitments.hpp"
#include "chain/execute.hpp"
#include "chain/printed_rules.hpp"
#include "chain/replay/checks.hpp"
#include "chain/replay/proven_state.hpp"
#include "chain/senders.hpp"

namespace assay::chain {
namespace {

/// The block cannot be taken any further.
class Stop : public std::runtime_error {
    using std::runtime_error::runtime_error;
};

constexpr std::array layout_names = {"before London", "of London", "of Shanghai", "of Cancun",
                                     "of Prague"};

class BlockReplay {
public:
    BlockReplay(evm::Evm& evm, BlockFile& file, const Schedule& schedule, BlockResult& result)
        : evm_(evm),
          file_(file),
          header_(file.block.header),
          schedule_(schedule),
          rules_(schedule.fork_of(header_).rules),
          result_(result) {}

    void run(const Witness* witness) {
        check_hashes();
        check_form();
        check_senders();
        if (witness == nullptr) {
            evm_.set_block_hashes(lookup_in(file_.block_hashes));
            execute(file_.prestate);
        } else {
            execute_proven(*witness);
        }
    }

private:
    void check_hashes() {
        if (file_.stated_hash) compare(result_, "hash", *file_.stated_hash, result_.hash);
        if (file_.ommers_are_known) {
            compare(result_, "sha3Uncles", header_.ommers_hash, ommers_hash(file_.block.ommers));
        }
        check_listed_hash(header_.number.value - 1, to_hash(header_.parent_hash));
    }

    void check_listed_hash(uint64_t number, const Hash& hash) {
        const auto [listed, is_new] = file_.block_hashes.emplace(number, hash);
        if (listed->second == hash) return;
        result_.mismatches.emplace_back(fmt::format("blockHashes.{}", number),
                                        to_hex(listed->second), to_hex(hash));
    }

    void check_form() const {
        if (header_.layout != header_layout(rules_)) {
            throw Stop(
                fmt::format("the header has the fields {}, but the schedule says {}; "
                            "for another chain, pass --genesis or --fork",
                            layout_names.at(std::to_underlying(header_.layout)), result_.fork));
        }
        if (!rules_.withdrawals && !file_.block.withdrawals.empty()) {
            throw Stop(fmt::format("the block has withdrawals, which {} lacks", result_.fork));
        }
        if (const auto limit = find_broken_limit(evm_, file_.block, schedule_)) throw Stop(*limit);
    }

    void check_senders() {
        std::vector<Transaction>& transactions = file_.block.transactions;
        if (const auto invalid = recover_senders(transactions, rules_)) {
            throw Stop(fmt::format("transaction {} has an invalid signature", *invalid));
        }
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

    void execute(evm::State& state) {
        evm_.set_state(state);
        const std::optional<std::string> fault = execute_block(evm_, file_.block, schedule_);
        result_.gas_used = evm_.gas_used();
        if (fault) throw Stop(*fault);
        check_outcome(result_, file_.block, rules_, evm_);
    }

    void execute_proven(const Witness& witness) {
        const Header& parent = check_parent(witness);
        const BlockHashes hashes = ancestor_hashes(witness);
        const size_t earlier_mismatches = result_.mismatches.size();
        ProvenState proven(file_.prestate, parent.state_root, witness.nodes, result_);
        // What a false pre-state leads to would only bury the cause.
        if (result_.mismatches.size() > earlier_mismatches) {
            throw Stop("the pre-state is not the one that the witness proves");
        }
        evm_.set_block_hashes([&](uint64_t number) {
            const std::string place = fmt::format("blockHashes.{}", number);
            if (!hashes.contains(number) && !std::ranges::contains(result_.unproved, place)) {
                result_.unproved.push_back(place);
            }
            return lookup_in(hashes.contains(number) ? hashes : file_.block_hashes)(number);
        });
        execute(proven.state());
        if (result_.unproved.empty()) result_.checked.emplace_back("prestate");
        if (file_.ommers_are_known)
            compare(result_, "stateRoot", header_.state_root, proven.root());
    }

    const Header& check_parent(const Witness& witness) {
        const Header& parent = *std::ranges::max_element(witness.headers, {}, &Header::number);
        const Hash parent_hash = header_hash(parent);
        compare(result_, "parentHash", to_hash(header_.parent_hash), parent_hash);
        if (parent_hash != to_hash(header_.parent_hash)) {
            throw Stop("the witness does not start from this block's parent");
        }
        result_.checked.emplace_back("headerRules");
        const evm::Rules& parent_rules = schedule_.fork_of(parent).rules;
        const evm::Exit fault = evm_.validate_header(rules_, parent_rules, header_, parent);
        if (fault != evm::Exit::none) {
            throw Stop(fmt::format("the header does not follow its parent: {}", name_of(fault)));
        }
        return parent;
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
    const Schedule& schedule_;
    const evm::Rules& rules_;
    BlockResult& result_;
};

}  // namespace

BlockResult replay_block(evm::Evm& evm, BlockFile file, const Witness* witness,
                         const Schedule& schedule) {
    const Header& header = file.block.header;
    BlockResult result{.number = header.number.value,
                       .hash = header_hash(header),
                       .fork = schedule.fork_of(header).name,
                       .transactions = file.block.transactions.size()};
    try {
        BlockReplay(evm, file, schedule, result).run(witness);
    } catch (const Stop& stop) {
        result.error = stop.what();
    } catch (const MissingNode& missing) {
        result.error = fmt::format("the witness is incomplete: {}", missing.what());
    } catch (const InputError& error) {
        // A false input can lead execution anywhere, so this is a failed block, not a bad file.
        result.error = error.what();
    }
    return result;
}

}  // namespace assay::chain
