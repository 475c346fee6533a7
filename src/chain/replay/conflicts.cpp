#include "chain/replay/conflicts.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "chain/execute.hpp"
#include "chain/senders.hpp"
#include "evm/machine.hpp"
#include "evm/parallel/speculation.hpp"

namespace assay::chain {
namespace {

using evm::Speculation;

/// Remembers who wrote each place, and turns what a transaction relied on into edges.
class History {
public:
    void add(const Speculation& run, size_t transaction, std::vector<ConflictGraph::Edge>& edges) {
        causes_.clear();
        for (const Speculation::Read& read : run.reads()) {
            std::visit([&](const auto& each) { follow(run, each, transaction); }, read);
        }
        const evm::State& written = run.written();
        for (const evm::Index index : written.changed_slots()) {
            const evm::SlotEntry& slot = written.slots()[index];
            slot_writers_[{written.accounts()[slot.account].address, slot.key}] = transaction;
        }
        for (const auto& [writer, places] : causes_) {
            edges.push_back({writer, transaction, {places.begin(), places.end()}});
        }
    }

private:
    struct AccountHistory {
        Word first_balance;
        std::optional<size_t> writer;
        /// Those who changed the balance. They need not depend on each other.
        std::vector<size_t> payers;
    };

    void follow(const Speculation& /*run*/, const Speculation::SlotRead& read, size_t /*reader*/) {
        const auto found = slot_writers_.find({read.address, read.key});
        if (found == slot_writers_.end()) return;
        causes_[found->second].insert(to_hex(read.address) + ".storage." +
                                      to_hex(to_hash(read.key)));
    }

    void follow(const Speculation& run, const Speculation::AccountRead& read, size_t reader) {
        AccountHistory& account = accounts_.try_emplace(read.address, read.balance).first->second;
        if (account.writer) causes_[*account.writer].insert(to_hex(read.address));

        const Word shift = account.first_balance - read.balance;
        const bool needs_payments =
            std::ranges::any_of(run.reliances(), [&](const evm::Reliance& reliance) {
                return reliance.account == read.own && !reliance.holds_after(shift);
            });
        if (needs_payments) {
            for (const size_t payer : account.payers) {
                causes_[payer].insert(to_hex(read.address) + ".balance");
            }
        }

        const evm::AccountEntry& after = run.written().accounts()[read.own];
        if (Speculation::identity_of(run.written(), after) != read.identity) {
            account.writer = reader;
        }
        if (after.balance != read.balance) {
            // Whoever depends on this transaction then depends on those, too.
            if (needs_payments) account.payers.clear();
            account.payers.push_back(reader);
        }
    }

    std::map<Address, AccountHistory> accounts_;
    std::map<std::pair<Address, Word>, size_t> slot_writers_;
    std::map<size_t, std::set<std::string>> causes_;
};

void find_critical_path(ConflictGraph& graph) {
    if (graph.gas_used.empty()) return;
    std::vector<uint64_t> longest = graph.gas_used;
    std::vector<std::optional<size_t>> before(longest.size());
    for (const ConflictGraph::Edge& edge : graph.edges) {
        const uint64_t through = longest[edge.from] + graph.gas_used[edge.to];
        if (through <= longest[edge.to]) continue;
        longest[edge.to] = through;
        before[edge.to] = edge.from;
    }
    const auto end = std::ranges::max_element(longest);
    graph.critical_gas = *end;
    for (std::optional<size_t> step = end - longest.begin(); step; step = before[*step]) {
        graph.critical_path.push_back(*step);
    }
    std::ranges::reverse(graph.critical_path);
}

}  // namespace

ConflictGraph find_conflicts(BlockFile file, const Schedule& schedule) {
    std::vector<Transaction>& transactions = file.block.transactions;
    const evm::Rules& rules = schedule.fork_of(file.block.header).rules;
    transactions.resize(recover_senders(transactions, rules).value_or(transactions.size()));
    const Header& header = file.block.header;
    file.block_hashes.emplace(header.number.value - 1, to_hash(header.parent_hash));
    evm::State& state = file.prestate;
    evm::Evm evm;
    evm::Evm worker;
    evm.set_state(state);
    evm.set_block_hashes(lookup_in(file.block_hashes));
    worker.set_block_hashes(lookup_in(file.block_hashes));

    ConflictGraph graph;
    History history;
    Speculation run;
    const evm::Drafts no_drafts;
    evm::SpinLock lock;
    try {
        begin_block(evm, file.block, schedule);
        worker.set_rules(rules);
        for (const Transaction& transaction : transactions) {
            const std::array<const evm::Transaction*, 1> alone{&transaction};
            run.run(worker, evm.machine().get_block(), {&state, &no_drafts, &lock}, alone);
            if (run.commit(evm.machine()) != Speculation::Verdict::committed) break;
            history.add(run, graph.gas_used.size(), graph.edges);
            graph.gas_used.push_back(evm.receipts().back().gas_used);
        }
    } catch (const InputError&) {
        // A system call could not be run. The replay itself says why.
        return {};
    }
    find_critical_path(graph);
    return graph;
}

}  // namespace assay::chain
