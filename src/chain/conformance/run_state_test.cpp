#include "chain/conformance/run_state_test.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <mutex>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/parallel.hpp"
#include "chain/encoding.hpp"
#include "chain/schedule.hpp"
#include "chain/trie/state_trie.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {
namespace {

/// The vectors' convention, since they have no chain.
std::optional<Hash> made_up_block_hash(uint64_t number) {
    return crypto::keccak256(as_bytes(std::to_string(number)));
}

/// The older generator pays a reward of zero even after a rejection, which before EIP-161 creates
/// the coinbase. The newer one does not, and is told apart by how it names exceptions.
bool creates_coinbase_on_rejection(const StateCase& state_case) {
    return !state_case.rules->clears_empty_accounts &&
           !state_case.exception.value_or("").starts_with("TransactionException");
}

Hash logs_hash(const evm::Evm& evm) {
    Bytes encoded;
    encode(encoded, evm.receipts().empty() ? std::span<const evm::Log>{} : evm.receipts()[0].logs);
    return crypto::keccak256(encoded);
}

CaseResult run_case(evm::Evm& evm, const StateTest& test, const StateCase& state_case) {
    if (!state_case.rules) return {.error = "skipped: unknown fork"};
    evm::State state = test.pre;
    try {
        return judge_case(evm, state, state_case, execute_case(evm, state, test, state_case));
    } catch (const InputError& error) {
        return {.error = error.what()};
    }
}

bool is_selected(const std::string& fork, const VectorOptions& options) {
    if (!options.fork || fork == *options.fork) return true;
    const std::optional<NamedRules> wanted = find_fork(*options.fork);
    const std::optional<NamedRules> found = find_fork(fork);
    return wanted && found && wanted->name == found->name;
}

std::vector<CaseResult> run_file(evm::Evm& evm, const std::filesystem::path& path,
                                 const VectorOptions& options) {
    const JsonFile file(path);
    std::vector<CaseResult> results;
    for (const JsonMember& member : file.root().members()) {
        const StateTest test = read_state_test(member);
        for (const StateCase& state_case : test.cases) {
            if (!is_selected(state_case.fork, options)) continue;
            CaseResult& result = results.emplace_back(run_case(evm, test, state_case));
            result.file = file.name();
            result.name = test.name;
            result.fork = state_case.fork;
            result.index = state_case.index;
        }
    }
    return results;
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
    } else if (const Hash logs = logs_hash(evm); logs != state_case.logs_hash) {
        result.error = fmt::format("the logs hash is {}; expected {}", to_hex(logs),
                                   to_hex(state_case.logs_hash));
    }
    return result;
}

std::vector<CaseResult> run_state_tests(std::span<const std::filesystem::path> files,
                                        const VectorOptions& options) {
    std::vector<std::vector<CaseResult>> by_file(files.size());
    std::mutex observer;
    for_each_in_parallel<evm::Evm>(files.size(), options.jobs, [&](evm::Evm& evm, size_t index) {
        by_file[index] = run_file(evm, files[index], options);
        const std::scoped_lock lock(observer);
        if (options.on_file) options.on_file();
    });
    std::vector<CaseResult> results;
    for (auto& cases : by_file) std::ranges::move(cases, std::back_inserter(results));
    return results;
}

}  // namespace assay::chain
