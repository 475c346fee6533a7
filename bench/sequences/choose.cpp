// Prints src/evm/threaded/fused_sequences.hpp from what runs in the given block files.
//
//     choose-sequences COUNT FILE...
//
// The decoder always takes the longest sequence that it can. So this splits the recorded code as
// the decoder would, adds the extension of a sequence that saves the most, and goes round again.

#include <algorithm>
#include <bit>
#include <cmath>
#include <iostream>
#include <map>
#include <ranges>
#include <set>
#include <span>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "chain/execute.hpp"
#include "chain/replay/block_file.hpp"
#include "chain/senders.hpp"
#include "evm/machine.hpp"
#include "evm/threaded/sequence.hpp"

namespace assay::evm {
namespace {

using generated::opcode_table;

/// Opcodes as they are decoded, one to a character.
using Run = std::string;
using RunView = std::string_view;

/// Longer sequences would fit single contracts.
constexpr size_t longest = 8;

/// Counts the runs of light instructions within basic blocks, for each contract.
class Recorder : public Tracer {
public:
    void before_instruction(Machine& machine, const Step& step) override {
        if (step.opcode == op::JUMPDEST) {
            if (!run_.empty()) run_ += static_cast<char>(fall_through);
            return end_run();
        }
        if (!is_light(step.opcode)) return end_run();
        if (run_.empty()) contract_ = &counts_[machine.get_own_code().size()];
        run_ += static_cast<char>(decoded_as(step.opcode));
        if (opcode_table[step.opcode].ends_block) end_run();
    }

    void exit_frame(Machine& /*machine*/, Exit /*exit*/) override { end_run(); }

    /// Counts are damped, so that what many contracts do outweighs the hot loop of one.
    [[nodiscard]] std::map<Run, double> weights() const {
        std::map<Run, double> weights;
        for (const Counts& counts : counts_ | std::views::values) {
            for (const auto& [run, count] : counts) weights[run] += std::pow(count, 0.75);
        }
        return weights;
    }

private:
    using Counts = std::unordered_map<Run, uint64_t>;

    void end_run() {
        if (run_.size() > 1) ++(*contract_)[run_];
        run_.clear();
    }

    /// The size of its code tells one contract from another well enough.
    std::map<size_t, Counts> counts_;
    Counts* contract_ = nullptr;
    Run run_;
};

/// Roughly in cycles: a dispatch, and the words that the handler reads from and leaves in memory.
double cost_of(RunView sequence) {
    uint64_t read = 0;
    uint64_t written = 0;
    int height = 40;
    const auto at = [&](int depth) { return uint64_t{1} << (height - depth); };
    for (const uint8_t opcode : sequence) {
        const generated::OpcodeInfo& info = opcode_table[opcode];
        if (opcode >= op::SWAP1 && opcode <= op::SWAP16) {
            read |= (at(1) | at(info.stack_need)) & ~written;
            written |= at(1) | at(info.stack_need);
            continue;
        }
        const bool copies = opcode >= op::DUP1 && opcode <= op::DUP16;
        for (int depth = copies ? info.stack_need : 1; depth <= info.stack_need; ++depth) {
            if (opcode != op::POP) read |= at(depth) & ~written;
        }
        height += info.stack_change;
        if (info.stack_need + info.stack_change > 0) written |= at(1);
    }
    return 3 + (0.5 * std::popcount(read)) + (1.5 * std::popcount(written & (at(0) - 1)));
}

/// Where the symbol that starts here ends: a PUSH and its jump are one.
size_t symbol_end(RunView run, size_t start) {
    const bool is_static_jump = start + 2 == run.size() && run[start] == short_push &&
                                is_jump(static_cast<uint8_t>(run.back()));
    return start + (is_static_jump ? 2 : 1);
}

class Chooser {
public:
    explicit Chooser(std::map<Run, double> weights) : weights_(std::move(weights)) {}

    /// Adds the best few extensions, none of which starts or ends as another does.
    void extend() {
        std::unordered_map<RunView, Candidate> candidates;
        for (const auto& [run, weight] : weights_) weigh_extensions(run, weight, candidates);
        std::vector<std::pair<RunView, Candidate>> ranked(candidates.begin(), candidates.end());
        std::ranges::sort(ranked, std::greater{}, [](const auto& entry) {
            return std::pair{entry.second.gain / entry.second.new_handlers, entry.first};
        });
        if (ranked.empty() || ranked[0].second.gain <= 0)
            throw std::runtime_error("too few blocks");
        std::set<Run> ends;
        for (const RunView sequence : ranked | std::views::keys | std::views::take(8)) {
            const Run first{sequence.substr(0, 2)};
            const Run last{sequence.substr(sequence.size() - 2)};
            if (ends.contains(first) || ends.contains(last)) continue;
            ends.insert({first, last});
            for (size_t end = symbol_end(sequence, 0); end < sequence.size();) {
                end = symbol_end(sequence, end);
                chosen_.insert(sequence.substr(0, end));
            }
        }
    }

    [[nodiscard]] const std::unordered_set<RunView>& chosen() const { return chosen_; }

private:
    struct Candidate {
        double gain = 0;
        int new_handlers = 0;
    };

    void weigh_extensions(RunView run, double weight,
                          std::unordered_map<RunView, Candidate>& candidates) const {
        // For each position: where the decoder's sequence ends, and what the rest of the run costs.
        std::vector<size_t> ends(run.size());
        std::vector<double> rest(run.size() + 1);
        for (size_t start = run.size(); start-- > 0;) {
            size_t& end = ends[start] = symbol_end(run, start);
            while (end < run.size() &&
                   chosen_.contains(run.substr(start, symbol_end(run, end) - start))) {
                end = symbol_end(run, end);
            }
            rest[start] = cost_of(run.substr(start, end - start)) + rest[end];
        }
        for (size_t start = 0; start < run.size(); start = ends[start]) {
            size_t end = ends[start];
            for (int added = 1; added <= 3 && end < run.size(); ++added) {
                end = symbol_end(run, end);
                if (end - start > longest) break;
                const RunView sequence = run.substr(start, end - start);
                Candidate& candidate = candidates[sequence];
                candidate.gain += weight * (rest[start] - cost_of(sequence) - rest[end]);
                candidate.new_handlers = added;
            }
        }
    }

    const std::map<Run, double> weights_;
    /// Views of the runs.
    std::unordered_set<RunView> chosen_;
};

std::map<Run, double> record(std::span<char*> paths) {
    const chain::Schedule schedule = chain::mainnet_schedule();
    Recorder recorder;
    Evm evm;
    evm.set_tracer(&recorder);
    for (const char* path : paths) {
        chain::BlockFile file = chain::read_block_file(path);
        evm.set_state(file.prestate);
        evm.set_block_hashes(chain::lookup_in(file.block_hashes));
        const Rules& rules = schedule.fork_of(file.block.header).rules;
        if (chain::recover_senders(file.block.transactions, rules) ||
            chain::execute_block(evm, file.block, schedule)) {
            throw std::runtime_error(std::string(path) + " holds an invalid block");
        }
    }
    return recorder.weights();
}

void print(const std::set<RunView>& sequences) {
    std::cout << "// Printed by bench/sequences/choose.cpp, as docs/evm.md describes.\n"
                 "#pragma once\n\n#include \"evm/threaded/sequence.hpp\"\n\n"
                 "namespace assay::evm::fused {\n\nusing enum op::Opcode;\n\n"
                 "// clang-format off\ninline constexpr Sequence sequences[] = {\n";
    std::string line = "   ";
    for (const RunView sequence : sequences) {
        std::string item;
        for (const uint8_t opcode : sequence) {
            item += item.empty() ? " {" : ", ";
            item += opcode_table[opcode].name;
        }
        if (line.size() + item.size() > 98) std::cout << std::exchange(line, "   ") << '\n';
        line += item + "},";
    }
    std::cout << line << "\n};\n// clang-format on\n\n}  // namespace assay::evm::fused\n";
}

}  // namespace
}  // namespace assay::evm

int main(int argc, char** argv) try {
    const std::span arguments{argv, static_cast<size_t>(argc)};
    if (arguments.size() < 3) throw std::runtime_error("usage: choose-sequences COUNT FILE...");
    const size_t count = std::stoul(arguments[1]);
    assay::evm::Chooser chooser(assay::evm::record(arguments.subspan(2)));
    while (chooser.chosen().size() < count) chooser.extend();
    assay::evm::print({chooser.chosen().begin(), chooser.chosen().end()});
    return 0;
} catch (const std::exception& error) {
    std::cerr << "choose-sequences: " << error.what() << '\n';
    return 2;
}
