// The symbolic domain, fed constants, on Ethereum's state tests. It has no fees, refunds, logs or
// trie, so it runs the transaction's message, from the state in which the concrete EVM began it. It
// must leave what the concrete EVM left, and that run must give the vector's state root.
#include <gtest/gtest.h>

#include <cstdlib>

#include "base/hex.hpp"
#include "chain/conformance/run_state_test.hpp"
#include "evm/machine.hpp"
#include "symbolic/domain.hpp"
#include "symbolic/stop.hpp"

namespace assay::symbolic {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t most_gas = 2'000'000;
constexpr uintmax_t largest_file = 100'000;

/// Runs the symbolic domain beside the outermost frame of the concrete EVM.
class Shadow final : public evm::Interceptor {
public:
    Shadow(const evm::State& state, const chain::StateCase& state_case)
        : state_(state),
          transaction_(*state_case.transaction),
          domain_(theory_, {.rules = *state_case.rules}, nullptr) {}

    std::optional<Exit> enter_frame(evm::Machine& machine) override {
        if (depth_++ > 0) return std::nullopt;
        copy_accounts();
        copy_environment(machine);
        const auto& message = machine.get_message();
        gas_ = message.gas.value;
        domain_.open_frame({.kind = message.kind,
                            .caller = lift(message.caller),
                            .target = lift(message.target),
                            .code_address = lift(message.code_address),
                            .value = lift(message.value),
                            .gas = message.gas,
                            .data = constant_data(store_, message.data),
                            .init_code = constant_data(store_, message.init_code)});
        return std::nullopt;
    }

    Exit report_frame(evm::Machine& machine, Exit exit) override {
        if (--depth_ > 0 || gas_ - machine.gas_left().value > most_gas) return exit;
        try {
            while (domain_.state.machine.phase != Phase::done) domain_.step();
        } catch (const Stop& stop) {
            // A price that does not fit in a word is unknown, where the concrete EVM lacks the gas.
            EXPECT_EQ(stop.kind, Stop::Kind::unknown);
            EXPECT_TRUE(stop.reason.contains("untracked amount of gas")) << stop.reason;
            has_stopped = true;
            return exit;
        }
        const Machine& shadow = domain_.state.machine;
        EXPECT_TRUE(domain_.pending.empty());
        EXPECT_EQ(shadow.exit == Exit::success, exit == Exit::success);
        EXPECT_EQ(shadow.exit == Exit::revert, exit == Exit::revert);
        EXPECT_EQ(shadow.frame.gas.value(), Word{machine.gas_left().value});
        EXPECT_EQ(hex_of(shadow.frame.output), to_hex(machine.get_output()));
        compare_accounts();
        has_compared = true;
        return exit;
    }

    bool has_compared = false;
    bool has_stopped = false;

private:
    Term lift(const Word& value) { return store_.constant(value); }
    Term lift(const Address& address) { return lift(to_word(address)); }
    std::string hex_of(const Data& data) {
        return to_hex(evaluate(store_, term::Model(store_), data));
    }

    void copy_accounts() {
        for (const evm::AccountEntry& account : state_.accounts()) {
            const Term address = lift(account.address);
            domain_.set_balance(address, lift(account.balance));
            domain_.set_nonce(address, Natural{account.nonce});
            domain_.set_code(address, constant_data(store_, account.code_bytes()));
            state_.for_each_slot(account, [&](const evm::SlotEntry& slot) {
                domain_.set_storage({address, lift(slot.key)}, lift(slot.value));
            });
        }
        domain_.commit();
    }

    void copy_environment(evm::Machine& machine) {
        const auto& block = machine.get_block();
        domain_.edit_block() = {
            lift(block.chain_id),    lift(block.coinbase), lift(block.number),
            lift(block.timestamp),   block.gas_limit,      lift(block.difficulty),
            lift(block.prev_randao), lift(block.base_fee), lift(block.blob_base_fee)};
        for (const Word& hash : transaction_.blob_hashes) blob_hashes_.push_back(lift(hash));
        domain_.edit_transaction() = {lift(transaction_.sender),
                                      lift(machine.get_transaction().gas_price), blob_hashes_};
        domain_.warm_account(lift(transaction_.sender));
        if (!transaction_.is_creation) domain_.warm_account(lift(transaction_.to));
        if (domain_.get_rules().warm_coinbase) domain_.warm_account(lift(block.coinbase));
        for (const auto& entry : transaction_.access_list) {
            domain_.warm_account(lift(entry.address));
            for (const Word& key : entry.keys) domain_.warm_slot({lift(entry.address), lift(key)});
        }
    }

    void compare_accounts() {
        for (const evm::AccountEntry& account : state_.accounts()) {
            SCOPED_TRACE(to_hex(account.address));
            const Term address = lift(account.address);
            EXPECT_EQ(store_.value(domain_.get_balance(address)), account.balance);
            EXPECT_EQ(domain_.get_nonce(address).value(), Word{account.nonce});
            EXPECT_EQ(hex_of(domain_.get_code(address)), to_hex(account.code_bytes()));
            state_.for_each_slot(account, [&](const evm::SlotEntry& slot) {
                EXPECT_EQ(store_.value(domain_.get_storage({address, lift(slot.key)})), slot.value);
            });
        }
    }

    const evm::State& state_;
    const chain::Transaction& transaction_;
    Literals literals_;
    Theory theory_{[this]() -> const Literals& { return literals_; }};
    term::Store& store_ = theory_.store;
    Domain domain_;
    std::vector<Term> blob_hashes_;
    unsigned depth_ = 0;
    uint64_t gas_ = 0;
};

/// Delegations are made, and warmed, before the message begins.
bool is_in_scope(const chain::StateTest& test, const chain::StateCase& state_case) {
    if (!state_case.rules || !state_case.rules->clears_empty_accounts) return false;
    if (!state_case.transaction || state_case.exception) return false;
    const evm::AccountEntry* target = test.pre.account(state_case.transaction->to);
    const bool may_delegate = target != nullptr && target->code_bytes().size() == 23;
    return state_case.transaction->authorizations.empty() && !may_delegate;
}

struct Counts {
    int compared = 0;
    int stopped = 0;
};

void run_file(evm::Evm& evm, const fs::path& path, Counts& counts) {
    const chain::JsonFile file(path);
    for (const chain::JsonMember& member : file.root().members()) {
        const chain::StateTest test = chain::read_state_test(member);
        for (const chain::StateCase& state_case : test.cases) {
            if (!is_in_scope(test, state_case)) continue;
            SCOPED_TRACE(test.name + " " + state_case.fork + " " +
                         std::to_string(state_case.index));
            evm::State state = test.pre;
            Shadow shadow(state, state_case);
            evm.set_interceptor(&shadow);
            const auto rejection = execute_case(evm, state, test, state_case);
            evm.set_interceptor(nullptr);
            EXPECT_EQ(judge_case(evm, state, state_case, rejection).error, "");
            counts.compared += shadow.has_compared ? 1 : 0;
            counts.stopped += shadow.has_stopped ? 1 : 0;
        }
    }
}

TEST(StateVectors, GiveTheSameStateFromConstants) {
    const char* folder = std::getenv("ASSAY_VECTORS");
    if (folder == nullptr || !fs::exists(folder)) {
        GTEST_SKIP() << "ASSAY_VECTORS does not name a folder of state tests";
    }
    const char* wanted = std::getenv("ASSAY_VECTOR_STRIDE");
    const size_t stride = wanted == nullptr ? 8 : std::stoull(wanted);
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.path().extension() == ".json" && entry.file_size() <= largest_file) {
            files.push_back(entry.path());
        }
    }
    std::ranges::sort(files);
    evm::Evm evm;
    Counts counts;
    for (size_t i = 0; i < files.size() && !HasFailure(); i += stride) {
        run_file(evm, files[i], counts);
    }
    RecordProperty("compared", counts.compared);
    RecordProperty("stopped", counts.stopped);
    EXPECT_GT(counts.compared, 25 * counts.stopped);
}

}  // namespace
}  // namespace assay::symbolic
