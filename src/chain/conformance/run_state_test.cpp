#include "chain/conformance/run_state_test.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "chain/commitments.hpp"
#include "chain/conformance/network.hpp"
#include "chain/trie/state_trie.hpp"

namespace assay::chain {
namespace {

/// The older generator pays a reward of zero even after a rejection, which before EIP-161 creates
/// the coinbase. The newer one does not, and is told apart by how it names exceptions.
bool creates_coinbase_on_rejection(const StateCase& state_case) {
    return !state_case.rules->clears_empty_accounts &&
           !state_case.exception.value_or("").starts_with("TransactionException");
}

std::span<const evm::Log> logs_of(const evm::Evm& evm) {
    return evm.receipts().empty() ? std::span<const evm::Log>{} : evm.receipts()[0].logs;
}

CaseResult run_case(evm::Evm& evm, const StateTest& test, const StateCase& state_case,
                    bool keeps_state) {
    if (!state_case.rules) return {.error = "skipped: unknown fork"};
    evm::State state = test.pre;
    try {
        const std::optional<std::string> rejection = execute_case(evm, state, test, state_case);
        CaseResult result = judge_case(evm, state, state_case, rejection);
        if (keeps_state) result.state = std::make_shared<evm::State>(std::move(state));
        return result;
    } catch (const InputError& error) {
        return {.error = error.what()};
    }
}

}  // namespace

std::optional<std::string> execute_case(evm::Evm& evm, evm::State& state, const StateTest& test,
                                        const StateCase& state_case) {
    evm.set_state(state);
    evm.set_rules(*state_case.rules);
    evm.set_block_hashes(made_up_block_hash);
    evm.enter_block(test.chain_id, test.header);
    std::string rejection = state_case.fault;
    if (state_case.transaction) {
        const evm::Exit exit = evm.process_transaction(*state_case.transaction);
        if (exit == evm::Exit::none) return std::nullopt;
        rejection = name_of(exit);
    }
    const Address& coinbase = test.header.coinbase;
    if (creates_coinbase_on_rejection(state_case) && state.account(coinbase) == nullptr) {
        state.set_account(coinbase, {});
    }
    return rejection;
}

CaseResult judge_case(const evm::Evm& evm, const evm::State& state, const StateCase& state_case,
                      const std::optional<std::string>& rejection) {
    CaseResult result{.state_root = state_root(state)};
    if (state_case.exception && !rejection) {
        result.error = "the transaction was accepted; expected " + *state_case.exception;
    } else if (rejection && !state_case.exception &&
               (state_case.marks_exceptions || result.state_root != state_case.state_root)) {
        result.error = "the transaction was rejected: " + *rejection;
    } else if (result.state_root != state_case.state_root) {
        result.error = fmt::format("the state root is {}; expected {}", to_hex(*result.state_root),
                                   to_hex(state_case.state_root));
    } else if (const Hash logs = logs_hash(logs_of(evm)); logs != state_case.logs_hash) {
        result.error = fmt::format("the logs hash is {}; expected {}", to_hex(logs),
                                   to_hex(state_case.logs_hash));
    }
    return result;
}

void run_state_test(evm::Evm& evm, const JsonMember& member, const VectorOptions& options,
                    const CaseSink& sink) {
    const StateTest test = read_state_test(member);
    for (const StateCase& state_case : test.cases) {
        if (!options.selects(state_case.fork, state_case.index)) continue;
        CaseResult result = run_case(evm, test, state_case, options.keeps_states);
        result.fork = state_case.fork;
        result.index = state_case.index;
        sink(std::move(result));
    }
}

}  // namespace assay::chain
