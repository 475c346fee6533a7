#include "check/machine/concrete_run.hpp"

#include "check/cheats/expectations.hpp"
#include "check/machine/forked_chain.hpp"
#include "check/machine/machine_host.hpp"
#include "check/search/arbitrary.hpp"
#include "evm/machine.hpp"
#include "symbolic/domain.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using symbolic::Stop;

struct Convert {
    symbolic::Reasoner& path;
    evm::Machine& machine;

    [[nodiscard]] Term lift(const Word& value) const { return path.store.constant(value); }
    [[nodiscard]] Term lift(const Address& value) const { return lift(to_word(value)); }
    [[nodiscard]] Term lift(Natural value) const { return lift(Word{value.value}); }
    [[nodiscard]] Data lift(ByteView value) const {
        return symbolic::constant_data(path.store, value);
    }
    [[nodiscard]] Word word(Term term) const { return path.store.value(term); }
    [[nodiscard]] Address address(Term term) const { return to_address(word(term)); }
    [[nodiscard]] Natural nat(Term term) const { return Natural{word(term)}; }
    [[nodiscard]] ByteView bytes(const Data& data) const {
        return machine.keep(evaluate(path.store, term::Model(path.store), data));
    }
    void assign(Word& field, Term term) const { field = word(term); }
    void assign(Address& field, Term term) const { field = address(term); }
};

class ConcreteHost final : public MachineHost<evm::Machine, Convert> {
public:
    ConcreteHost(symbolic::Theory& terms, symbolic::Reasoner& reasoner, evm::Machine& machine,
                 ConcreteRun& run)
        : MachineHost(terms, reasoner, machine, {reasoner, machine}), run_(run) {}

    bool decide(Term condition) override { return condition != term::zero; }
    void assume(Term condition, const std::string& otherwise) override {
        if (!decide(condition)) throw Stop{Stop::Kind::discarded, otherwise};
    }
    int64_t choose_size(Term size, const std::string& /*what*/) override {
        return static_cast<int64_t>(store.value(size).low());
    }

    Data grant(Wish wish) override {
        const ByteView value = run_.supply(wish);
        if (!has_stated_lengths(wish, value))
            throw Stop{Stop::Kind::discarded, "an argument has a length that was not asked for"};
        return symbolic::constant_data(store, value);
    }

    void make_storage_arbitrary(Term account, const project::Contract* /*contract*/) override {
        for (const auto& [key, value] : run_.supply_storage(to_address(store.value(account)))) {
            set_storage(account, store.constant(key), store.constant(value));
        }
    }

    ByteView code(Term account) override {
        return domain_.get_code(to_address(store.value(account)));
    }
    const CheatState& cheats() override { return cheats_; }
    void set_cheats(CheatState state) override { cheats_ = std::move(state); }
    std::pair<ByteView, size_t> position() override {
        return {domain_.get_own_code(), domain_.program_counter().low()};
    }

private:
    ConcreteRun& run_;
    CheatState cheats_;
};

}  // namespace

ConcreteRun::ConcreteRun(const Obligation& obligation)
    : obligation_(obligation),
      theory_(nullptr),
      reasoner_(theory_.store),
      host_(std::make_unique<ConcreteHost>(theory_, reasoner_, evm_.machine(), *this)),
      referee_(obligation),
      slot_tracer_(*host_) {
    evm_.set_state(state_);
    evm_.set_rules(obligation.start->rules);
    evm_.set_block({.gas_limit = Natural{block_gas_limit}});
    evm_.set_block_hashes([](uint64_t number) { return symbolic::made_up_block_hash(number); });
    if (ForkedChain* forked = chain_of(*obligation.start)) {
        theory_.chain = forked;
        state_ = evm::State(*forked);
        evm_.set_block_hashes([forked](uint64_t number) { return forked->block_hash(number); });
    }
    evm_.set_interceptor(this);
}

evm::Outcome ConcreteRun::send(size_t step, uint64_t gas) {
    referee_.step = step;
    evm_.set_tracer(tracer_);
    const Invocation& call = obligation_.call(step);
    const Address target = call.creates() ? Address{} : call.target;
    const evm::TransactionEnvironment transaction = evm_.machine().get_transaction();
    return evm_.run_message({.kind = call.creates() ? CallKind::create : CallKind::call,
                             .caller = call.sender,
                             .target = target,
                             .code_address = target,
                             .gas = Natural{gas}},
                            transaction);
}

ConcreteRun::Snapshot ConcreteRun::save() {
    return {state_, evm_.machine().get_block(), evm_.machine().get_transaction(), host_->cheats()};
}

void ConcreteRun::restore(const Snapshot& snapshot) {
    state_ = snapshot.state;
    evm_.set_block(snapshot.block);
    evm_.machine().set_transaction(snapshot.transaction);
    host_->set_cheats(snapshot.cheats);
}

std::optional<Exit> ConcreteRun::enter_frame(evm::Machine& /*machine*/) {
    const std::optional<Exit> answer = referee_.enter_frame(*host_);
    if (host_->cheats().watches_slots()) evm_.set_tracer(&slot_tracer_.in_front_of(tracer_));
    return answer;
}

Exit ConcreteRun::exit_frame(evm::Machine& /*machine*/, Exit exit) {
    return referee_.exit_frame(*host_, exit);
}

void ConcreteRun::log(evm::Machine& machine, const evm::Log& log) {
    if (!host_->cheats().watches_logs()) return;
    const Convert convert{reasoner_, machine};
    LogEntry entry{.emitter = convert.lift(log.address), .data = convert.lift(log.data)};
    for (const Word& topic : log.topics) entry.topics.push_back(convert.lift(topic));
    watch_log(*host_, std::move(entry));
}

}  // namespace assay::check
