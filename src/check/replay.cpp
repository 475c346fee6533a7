#include "check/replay.hpp"

#include "base/error.hpp"
#include "base/hex.hpp"
#include "check/line_tracer.hpp"
#include "check/machine_host.hpp"
#include "check/referee.hpp"
#include "evm/evm.hpp"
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

std::vector<NamedValue> name_values(std::span<const project::AbiType> types, ByteView data) {
    std::vector<NamedValue> named;
    const auto values = project::decode(types, data);
    for (size_t i = 0; values && i < types.size(); ++i) {
        named.push_back(
            {types[i].name, types[i].canonical(), project::format_value(types[i], (*values)[i])});
    }
    return named;
}

NamedValue describe(const Wish& wish, ByteView bytes) {
    if (wish.kind == Wish::Kind::values) {
        const std::vector<NamedValue> values = name_values(wish.types, bytes);
        if (values.size() == 1) return {wish.name, values[0].type, values[0].value};
    }
    for (const project::Function* function : wish.functions) {
        if (const auto arguments = project::decode_call(*function, bytes)) {
            return {wish.name, "bytes", project::format_call(*function, *arguments)};
        }
    }
    return {wish.name, "bytes", to_hex(bytes)};
}

class ConcreteHost final : public MachineHost<evm::Machine, Convert> {
public:
    ConcreteHost(symbolic::Theory& terms, symbolic::Reasoner& reasoner, evm::Machine& machine,
                 std::span<const Given> inputs)
        : MachineHost(terms, reasoner, machine, {reasoner, machine}), inputs_(inputs) {}

    bool decide(Term condition) override { return condition != term::zero; }
    void assume(Term condition, const std::string& otherwise) override {
        if (!decide(condition)) throw Stop{Stop::Kind::discarded, otherwise};
    }
    int64_t choose_size(Term size, const std::string& /*what*/) override {
        return static_cast<int64_t>(store.value(size).low());
    }

    Data grant(Wish wish) override {
        const Bytes& bytes = next().bytes;
        if (wish.name.empty()) {
            arguments = bytes;
        } else {
            found.values.push_back(describe(wish, bytes));
        }
        return symbolic::constant_data(store, bytes);
    }

    void make_storage_arbitrary(Term account, const project::Contract* /*contract*/) override {
        for (const auto& [key, value] : next().slots) {
            set_storage(account, store.constant(key), store.constant(value));
            const std::string owner = to_hex(to_address(store.value(account)));
            found.values.push_back(
                {"slot " + to_hex(key) + " of " + owner, "bytes32", to_hex(value)});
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

    /// Those of the running transaction.
    Bytes arguments;
    Counterexample found;

private:
    const Given& next() {
        if (inputs_.empty()) throw Stop{Stop::Kind::discarded, "it asks for another input"};
        const Given& given = inputs_.front();
        inputs_ = inputs_.subspan(1);
        return given;
    }

    std::span<const Given> inputs_;
    CheatState cheats_;
};

class Replay final : public evm::Interceptor {
public:
    Replay(const Obligation& obligation, std::span<const Given> inputs, const solve::Limits& limits)
        : obligation_(obligation),
          theory_(nullptr),
          reasoner_(theory_.store),
          host_(theory_, reasoner_, evm_.machine(), inputs),
          referee_(obligation),
          tracer_(*obligation.start->project, referee_.locator, limits) {
        evm_.set_state(state_);
        evm_.set_rules(obligation.start->rules);
        evm_.set_block({.gas_limit = Natural{block_gas_limit}});
        evm_.set_block_hashes([](uint64_t number) { return symbolic::made_up_block_hash(number); });
        evm_.set_interceptor(this);
    }

    std::expected<Counterexample, std::string> run(size_t last_step) {
        try {
            for (size_t& step = referee_.step; step <= last_step; ++step) {
                if (step == last_step) {
                    tracer_.pass_over_other_tests(obligation_.call(step));
                    evm_.set_tracer(&tracer_);
                }
                const evm::Outcome outcome = send(obligation_.call(step));
                if (outcome.exit != Exit::success) {
                    return std::unexpected("it ends in " + std::string(name_of(outcome.exit)));
                }
            }
        } catch (const Stop& stop) {
            if (stop.kind == Stop::Kind::failed) return counterexample(stop.reason);
            return std::unexpected(stop.reason);
        } catch (const InputError& error) {
            return std::unexpected(error.what());
        }
        return std::unexpected("the test passes");
    }

private:
    std::optional<Exit> enter_frame(evm::Machine& /*machine*/) override {
        return referee_.enter_frame(host_);
    }

    Exit exit_frame(evm::Machine& machine, Exit exit) override {
        source_ = tracer_.origin_of(machine.get_output());
        referee_.exit_frame(host_, exit);
        source_.reset();
        return exit;
    }

    evm::Outcome send(const Invocation& call) {
        const bool creates = call.function == nullptr;
        const Address target = creates ? Address{} : call.target;
        const evm::TransactionEnvironment transaction = evm_.machine().get_transaction();
        return evm_.run_message({.kind = creates ? CallKind::create : CallKind::call,
                                 .caller = call.sender,
                                 .target = target,
                                 .code_address = target,
                                 .gas = Natural{symbolic::ample_gas}},
                                transaction);
    }

    Counterexample counterexample(const std::string& failure) {
        const Invocation& last = obligation_.call(referee_.step);
        Call call{.sender = last.sender,
                  .to = last.target,
                  .calldata = last.creation_code,
                  .contract = last.contract->name,
                  .function = "constructor"};
        if (last.function != nullptr) {
            const Hash selector = to_hash(last.function->selector);
            call.calldata = to_bytes(ByteView{selector}.last(sizeof(project::Selector)));
            append(call.calldata, host_.arguments);
            call.function = last.function->name;
            call.arguments = name_values(last.function->inputs, host_.arguments);
        }
        Counterexample found = std::move(host_.found);
        found.calls = {std::move(call)};
        found.failure = failure;
        if (!source_) source_ = tracer_.last_own();
        if (source_) found.source = referee_.locator.line_of(*source_);
        return found;
    }

    const Obligation& obligation_;
    evm::State state_;
    evm::Evm evm_;
    symbolic::Theory theory_;
    symbolic::Reasoner reasoner_;
    ConcreteHost host_;
    Referee referee_;
    LineTracer tracer_;
    std::optional<project::SourceRange> source_;
};

}  // namespace

std::expected<Counterexample, std::string> replay(const Obligation& obligation, size_t last_step,
                                                  std::span<const Given> inputs,
                                                  const solve::Limits& limits) {
    return Replay(obligation, inputs, limits).run(last_step);
}

}  // namespace assay::check
