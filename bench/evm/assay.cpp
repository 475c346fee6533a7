// assay's side of the benchmark. `run`, beside this file, describes the requests that it answers.
#include <fmt/format.h>

#include <cstdint>
#include <ctime>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/hex.hpp"
#include "chain/commitments.hpp"
#include "chain/conformance/run_state_test.hpp"
#include "chain/execute.hpp"
#include "chain/replay/block_file.hpp"
#include "chain/replay/checks.hpp"
#include "chain/senders.hpp"
#include "chain/trie/state_trie.hpp"

namespace assay::chain {
namespace {

void recover(Block& block, const evm::Rules& rules) {
    if (recover_senders(block.transactions, rules)) throw std::runtime_error("invalid signature");
}

class Bench {
public:
    std::string answer(const std::string& request, const std::string& argument) {
        if (request == "load-block") return std::to_string(load_block(argument));
        if (request == "load-kernels") return std::to_string(load_kernels(argument));
        if (request == "execution" || request == "verified") {
            return std::to_string(time(blocks_.at(std::stoul(argument)), request == "verified"));
        }
        if (request == "kernels") return std::to_string(time(kernels_.at(std::stoul(argument))));
        if (request == "outcome") return outcome(kernels_.at(std::stoul(argument)));
        if (request == "root") return to_hex(state_root(state_));
        if (request == "counts") {
            const auto [first, second, direct] = evm_.parallel_counts();
            return fmt::format("{} {} {}", first, second, direct);
        }
        if (request == "threads") {
            set_threads(std::stoul(argument));
        } else if (request == "forget") {
            evm_.clear_cache();
        } else {
            throw std::runtime_error("unknown request: " + request);
        }
        return "0";
    }

private:
    /// In nanoseconds.
    [[nodiscard]] int64_t now() const {
        timespec time{};
        clock_gettime(clock_, &time);
        return (time.tv_sec * 1'000'000'000) + time.tv_nsec;
    }

    void set_threads(unsigned threads) {
        clock_ = CLOCK_MONOTONIC;
        if (threads > 1) evm_.set_parallelism(evm::Parallelism{.threads = threads});
    }

    size_t load_block(const std::string& path) {
        Block& block = blocks_.emplace_back(read_block_file(path)).block;
        recover(block, schedule_.fork_of(block.header).rules);
        return blocks_.size();
    }

    size_t load_kernels(const std::string& path) {
        const JsonFile file(path);
        for (const JsonMember& member : file.root().members()) {
            const StateTest test = read_state_test(member);
            for (const StateCase& state_case : test.cases) {
                if (!state_case.rules) throw std::runtime_error("unknown fork " + state_case.fork);
                kernels_.emplace_back(test).cases = {state_case};
            }
        }
        return kernels_.size();
    }

    int64_t time(const BlockFile& file, bool verified) {
        state_ = file.prestate;
        Block block = file.block;
        const evm::Rules& rules = schedule_.fork_of(block.header).rules;
        evm_.set_state(state_);
        evm_.set_block_hashes(lookup_in(file.block_hashes));
        BlockResult result;

        const int64_t start = now();
        if (verified) recover(block, rules);
        if (const auto fault = execute_block(evm_, block, schedule_))
            throw std::runtime_error(*fault);
        const int64_t executed = now();
        check_outcome(result, block, rules, evm_);
        const int64_t end = verified ? now() : executed;

        if (!result.ok()) throw std::runtime_error(result.mismatches[0].field + " differs");
        return end - start;
    }

    std::string outcome(const StateTest& kernel) {
        state_ = kernel.pre;
        if (const auto rejection = execute_case(evm_, state_, kernel, kernel.cases[0])) {
            throw std::runtime_error(*rejection);
        }
        const evm::Receipt& receipt = evm_.receipts().back();
        return fmt::format("{} {} {} {}", to_hex(state_root(state_)),
                           to_hex(logs_hash(receipt.logs)), receipt.gas_used,
                           name_of(receipt.outcome));
    }

    int64_t time(const StateTest& kernel) {
        state_ = kernel.pre;
        const int64_t start = now();
        const auto rejection = execute_case(evm_, state_, kernel, kernel.cases[0]);
        const int64_t end = now();
        const CaseResult result = judge_case(evm_, state_, kernel.cases[0], rejection);
        if (!result.passed()) throw std::runtime_error(result.error);
        return end - start;
    }

    const Schedule schedule_ = mainnet_schedule();
    /// Other programs disturb the thread's CPU time less than the wall clock.
    clockid_t clock_ = CLOCK_THREAD_CPUTIME_ID;
    evm::Evm evm_;
    evm::State state_;
    std::vector<BlockFile> blocks_;
    /// Each has one case.
    std::vector<StateTest> kernels_;
};

}  // namespace
}  // namespace assay::chain

int main() try {
    assay::chain::Bench bench;
    std::string request;
    std::string argument;
    while (std::cin >> request && std::getline(std::cin, argument)) {
        std::cout << bench.answer(request, argument.erase(0, 1)) << '\n' << std::flush;
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << "assay-bench: " << error.what() << '\n';
    return 1;
}
