#include <fmt/format.h>

#include <map>
#include <set>

#include "evm/machine.hpp"
#include "generated/accounts.hpp"
#include "generated/opcodes.hpp"
#include "generator.hpp"

namespace assay::differential {
namespace {

using evm::Exit;

/// Counts the cases in which each thing happens.
class Reach final : public evm::Tracer {
public:
    std::map<std::string, std::map<std::string, uint64_t>> counts;
    uint64_t instructions = 0;
    uint64_t frames = 0;

    void note(std::string_view topic, std::string_view what) { seen_.emplace(topic, what); }

    void end_case() {
        for (size_t opcode = 0; opcode < completed_.size(); ++opcode) {
            if (std::exchange(completed_[opcode], false))
                note("opcode", generated::opcode_table[opcode].name);
        }
        for (const auto& [topic, what] : seen_) ++counts[topic][what];
        seen_.clear();
    }

    void enter_frame(evm::Machine& machine) override {
        ++frames;
        const evm::Message& message = machine.get_message();
        note("frame", name_of(message.kind));
        if (std::ranges::contains(depths, message.depth.value)) {
            note("depth", fmt::format("{:4}", message.depth.value));
        }
    }

    void before_instruction(evm::Machine& /*machine*/, const evm::Step& step) override {
        ++instructions;
        opcode_ = step.opcode;
    }

    void after_instruction(uint64_t /*cost*/, Exit exit) override {
        if (exit == Exit::none || exit <= Exit::revert || opcode_ == generated::op::INVALID) {
            completed_[opcode_] = true;
        }
    }

    void exit_frame(evm::Machine& machine, Exit exit) override {
        note("exit", name_of(exit));
        const Address& callee = machine.get_message().code_address;
        if (exit == Exit::success && !machine.get_output().empty() &&
            generated::is_precompile(machine, machine.get_rules(), callee)) {
            note("precompile", fmt::format("{:3}", to_word(callee).low()));
        }
    }

    static constexpr std::array<uint64_t, 6> depths = {1, 2, 3, 4, 8, 1024};

private:
    std::set<std::pair<std::string, std::string>> seen_;
    std::array<bool, 256> completed_{};
    uint8_t opcode_ = 0;
};

void observe(evm::Evm& evm, Case observed, Reach& reach) {
    reach.note("fork", name_of(observed.fork));
    if (observed.parent || observed.limits || observed.body) {
        const char* kind = observed.body ? "block" : "header";
        reach.note("case",
                   fmt::format("{} {}", execute(evm, observed) ? "valid" : "invalid", kind));
    } else {
        reach.note("case", "transactions");
        enter(evm, observed, observed.state);
        for (const evm::Transaction& tx : observed.transactions) {
            const Exit exit = evm.process_transaction(tx);
            if (exit != Exit::none) reach.note("rejection", name_of(exit));
            if (exit == Exit::none) reach.note("type", std::to_string(tx.type.value));
        }
    }
    for (const evm::Receipt& receipt : evm.receipts()) {
        reach.note("receipt", receipt.outcome == Exit::success ? "succeeded" : "failed");
    }
    reach.end_case();
}

/// How many different things there are to reach under each topic.
std::map<std::string, size_t> goals() {
    const auto span = [](Exit first, Exit last) {
        return static_cast<size_t>(last) - static_cast<size_t>(first) + 1;
    };
    const auto exists = [](const generated::OpcodeInfo& info) { return !info.name.empty(); };
    const evm::Rules& newest = generated::all_rules.back();
    return {{"case", 5},
            {"depth", Reach::depths.size()},
            {"exit", 1 + span(Exit::revert, Exit::precompile_failure)},
            {"fork", generated::all_rules.size()},
            {"frame", static_cast<size_t>(evm::CallKind::system) + 1},
            {"opcode", std::ranges::count_if(generated::opcode_table, exists)},
            {"precompile", newest.last_precompile.value + 1},
            {"receipt", 2},
            // A nonce and init code can be too large for a transaction, as for a frame.
            {"rejection", 2 + span(Exit::type_not_supported, Exit::no_authorizations)},
            {"type", newest.last_transaction_type.value + 1}};
}

}  // namespace

bool measure_reach(const drt::Generator& generator, uint64_t seed, uint64_t cases,
                   std::ostream& out) {
    Reach reach;
    evm::Evm evm;
    evm.set_tracer(&reach);
    for (uint64_t number = 0; number < cases; ++number) {
        observe(evm, read_case(drt::generate(generator, seed, number).input), reach);
    }
    const auto per_case = [&](uint64_t count) {
        return static_cast<double>(count) / static_cast<double>(cases);
    };
    out << fmt::format("{} cases, with a mean of {:.0f} instructions in {:.1f} frames\n", cases,
                       per_case(reach.instructions), per_case(reach.frames));
    bool is_complete = true;
    for (const auto& [topic, goal] : goals()) {
        const auto& counts = reach.counts[topic];
        is_complete = is_complete && counts.size() == goal;
        out << fmt::format("{} ({} of {}):", topic, counts.size(), goal);
        const auto rarest =
            std::ranges::min_element(counts, {}, [](const auto& count) { return count.second; });
        for (const auto& [what, count] : counts) {
            if (topic == "opcode" && what != rarest->first) continue;
            out << fmt::format(" {}{} {:.3g}%;", topic == "opcode" ? "the rarest is " : "",
                               what.substr(what.find_first_not_of(' ')), 100 * per_case(count));
        }
        out << '\n';
    }
    return is_complete;
}

}  // namespace assay::differential
