#include "tools/simulate/simulator.hpp"

#include "chain/commitments.hpp"
#include "chain/execute.hpp"
#include "chain/printed_rules.hpp"
#include "chain/rpc/discovery.hpp"
#include "hooks/viewer.hpp"
#include "project/abi.hpp"

namespace assay::simulate {
namespace {

constexpr Natural seconds_per_block = 12_n;
/// By EIP-7825, no transaction may have more.
constexpr Natural most_gas = Natural{uint64_t{1} << 24U};
constexpr uint64_t view_gas = 2'000'000;
/// Code can tell a simulation by a tip of zero.
constexpr Word usual_tip = 1'000'000'000;

/// Reads a state that rests on the node's.
class Fetching final : public chain::SlowState {
public:
    Fetching(chain::NodeState& state, evm::Source& view) : state_(state), view_(view) {}

    std::optional<evm::Account> account(const Address& address) override {
        return view_.account(address);
    }
    Word storage(const Address& address, const Word& key) override {
        return view_.storage(address, key);
    }
    bool is_at_hand(const Address& address, const Word* key) override {
        return key == nullptr ? state_.holds(address) : state_.holds(address, *key);
    }
    void prefetch(const chain::Places& places) override { state_.prefetch(places); }

private:
    chain::NodeState& state_;
    evm::Source& view_;
};

}  // namespace

Step::Step(chain::Transaction tried, hooks::Rehearsal outcome)
    : transaction(std::move(tried)),
      rehearsal(std::move(outcome)),
      before(rehearsal.history.after_steps(0)),
      after(rehearsal.history.after_steps(1)) {
    for (const hooks::TracedLog& log : rehearsal.trace.logs) {
        if (!calls()[log.call].is_reverted) logs.push_back({log.address, log.topics, log.data});
    }
    rehearsal.receipt.logs = logs;
}

hooks::ExecutedTransaction Step::executed(size_t index) const {
    return {.index = index,
            .hash = chain::transaction_hash(transaction),
            .transaction = &transaction,
            .receipt = rehearsal.receipt,
            .trace = &rehearsal.trace,
            .history = &rehearsal.history};
}

chain::Schedule schedule_of(chain::Node& node, const std::optional<std::string>& fork) {
    std::optional<chain::Schedule> schedule =
        fork ? chain::single_fork_schedule(*fork) : node.schedule();
    if (!schedule) throw InputError(node.name() + ": its chain is not mainnet; name its --fork");
    if (!schedule->chain_id) schedule->chain_id = node.chain_id();
    return *schedule;
}

Simulator::Simulator(chain::Node& node, const chain::Schedule& schedule, chain::HashedHeader parent)
    : schedule_(schedule), parent_(node, std::move(parent)), chain_id_(schedule.chain_id.value()) {
    evm_.set_block_hashes([this](uint64_t number) { return parent_.block_hash(number); });
}

void Simulator::offer(const evm::State& known) {
    for (const evm::AccountEntry& account : known.accounts()) {
        if (account.exists) parent_.offer(account.address, account);
    }
    for (const evm::SlotEntry& slot : known.slots()) {
        if (slot.origin == evm::Origin::unread) continue;
        parent_.offer(known.accounts()[slot.account].address, slot.key, slot.value);
    }
}

void Simulator::begin(chain::Block block) {
    block_ = std::move(block);
    Fetching fetching(parent_, parent_);
    chain::discover_reads(evm_, block_, schedule_, fetching);
    start_block();
}

void Simulator::begin_next() {
    const chain::Header& parent = parent_.block().header;
    chain::Header& header = block_.header = parent;
    header.parent_hash = to_word(parent_.block().hash);
    header.number += 1_n;
    header.timestamp += seconds_per_block;
    header.gas_used = header.blob_gas_used = {};
    if (header.layout >= chain::HeaderLayout::london) {
        header.base_fee = chain::next_base_fee(evm_, schedule_.fork_of(parent).rules, parent);
    }
    start_block();
}

void Simulator::start_block() {
    evm::State begun(state_);
    evm_.set_state(begun);
    chain::begin_block(evm_, block_, schedule_);
    chain::StateHistory history(state_);
    history.record(begun);
    state_.apply(history.changes(0));
}

void Simulator::anticipate(std::vector<chain::Transaction> transactions,
                           std::span<const Override> overrides) {
    chain::Places named;
    for (const chain::Transaction& transaction : transactions) named[transaction.sender];
    for (const Override& given : overrides) named[given.address];
    parent_.prefetch(named);
    Overlay state(&state_);
    for (const Override& given : overrides) state.apply(given);

    std::map<Address, uint64_t> sent;
    for (chain::Transaction& transaction : transactions) {
        const uint64_t earlier = sent[transaction.sender]++;
        if (!transaction.signature.r.is_zero()) continue;
        const evm::Account sender = state.account(transaction.sender).value_or(evm::Account{});
        transaction.nonce = Natural{sender.nonce + earlier};
        if (transaction.gas == Natural{}) transaction.gas = min(block_.header.gas_limit, most_gas);
    }
    chain::Block trial{.header = block_.header, .transactions = std::move(transactions)};
    trial.header.base_fee = 0;
    trial.header.gas_limit = block_.header.gas_limit * Natural{trial.transactions.size()};
    Fetching fetching(parent_, state);
    chain::discover_reads(evm_, trial, schedule_, fetching);
    evm_.enter_block(chain_id_, block_.header);
}

void Simulator::set_time(uint64_t time) {
    block_.header.timestamp = Natural{time};
    evm_.enter_block(chain_id_, block_.header);
}

std::unique_ptr<Step> Simulator::run(const chain::Transaction& transaction, evm::Source* state,
                                     uint64_t extra_gas) {
    // Each has the whole block's gas to itself.
    evm_.enter_block(chain_id_, block_.header);
    return std::make_unique<Step>(
        transaction,
        hooks::rehearse(evm_, state != nullptr ? *state : state_, transaction, extra_gas));
}

std::unique_ptr<Step> Simulator::run_unsigned(chain::Transaction transaction) {
    chain::Header& header = block_.header;
    const evm::Account sender = state_.account(transaction.sender).value_or(evm::Account{});
    transaction.nonce = Natural{sender.nonce};
    const bool has_gas = transaction.gas != Natural{};
    if (!has_gas) transaction.gas = min(header.gas_limit, most_gas);

    const Word base_fee = std::exchange(header.base_fee, 0);
    std::unique_ptr<Step> unpaid = run(transaction);
    header.base_fee = base_fee;
    evm_.enter_block(chain_id_, header);
    if (!unpaid->is_valid()) return unpaid;

    const Natural ample = transaction.gas;
    const Natural used{unpaid->rehearsal.receipt.gas_used};
    // The second is for a sender that has little to spare.
    for (const auto& [gas, tip] :
         {std::pair(used * 2_n, usual_tip), std::pair(used * 5_n / 4_n, Word{1})}) {
        if (!has_gas) transaction.gas = min(ample, gas);
        transaction.max_fee_per_gas = transaction.max_priority_fee_per_gas = base_fee + tip;
        std::unique_ptr<Step> paid = run(transaction, nullptr, (ample - transaction.gas).value);
        if (paid->is_valid()) return paid;
    }
    unpaid->is_free = true;
    return unpaid;
}

std::optional<Bytes> Simulator::call(evm::Source& state, const Address& contract,
                                     std::string_view signature,
                                     std::initializer_list<Word> words) {
    Bytes calldata = project::encode_call({.selector = project::selector_of(signature)}, {});
    for (const Word& word : words) append(calldata, to_hash(word));
    hooks::View answer = hooks::view(evm_, state, contract, calldata, view_gas);
    if (answer.exit != evm::Exit::success) return std::nullopt;
    return std::move(answer.output);
}

std::optional<Word> Simulator::ask(evm::Source& state, const Address& contract,
                                   std::string_view signature, std::initializer_list<Word> words) {
    const std::optional<Bytes> output = call(state, contract, signature, words);
    if (!output || output->size() < sizeof(Word)) return std::nullopt;
    return Word::load(output->data());
}

hooks::ExecutedBlock Simulator::executed() {
    return {.block = block_,
            .hash = chain::header_hash(block_.header),
            .chain_id = chain_id_,
            .evm = evm_};
}

}  // namespace assay::simulate
