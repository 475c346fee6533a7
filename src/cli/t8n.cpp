#include <deque>
#include <iostream>

#include "base/error.hpp"
#include "chain/conformance/network.hpp"
#include "chain/json/records.hpp"
#include "chain/transition/transition.hpp"
#include "cli/command.hpp"
#include "cli/evm_flags.hpp"
#include "cli/options.hpp"
#include "project/host.hpp"
#include "report/evm_json.hpp"

namespace assay::cli {
namespace {

/// Each input is a file, or a member of the one object on standard input.
class Inputs {
public:
    chain::Json read(const std::string& source, std::string_view member) {
        return source == "stdin" ? piped()[member] : files_.emplace_back(source).root();
    }

    std::vector<chain::Candidate> candidates(const std::string& source, const Word& chain_id) {
        if (source != "stdin") return chain::read_candidates(read(source, "txs"), chain_id);
        std::optional<chain::Json> json = piped().find("txsRlp");
        if (!json || json->string().empty()) json = piped().find("txs");
        return json ? chain::read_candidates(*json, chain_id) : std::vector<chain::Candidate>{};
    }

private:
    chain::Json piped() {
        if (!piped_) piped_.emplace("/dev/stdin");
        return piped_->root();
    }

    std::deque<chain::JsonFile> files_;
    std::optional<chain::JsonFile> piped_;
};

/// Each output is a file, or a member of one object on a standard stream.
class Outputs {
public:
    explicit Outputs(std::filesystem::path folder) : folder_(std::move(folder)) {}

    void add(const std::string& target, const std::string& member, const auto& to_json) {
        if (target == "stdout" || target == "stderr") {
            std::string& members = target == "stdout" ? output_ : errors_;
            members += (members.empty() ? "{\"" : ",\n\"") + member + "\": " + to_json();
        } else if (!target.empty()) {
            project::write_file(folder_ / target, to_json() + "\n");
        }
    }

    void print() const {
        if (!output_.empty()) std::cout << output_ << "}\n" << std::flush;
        if (!errors_.empty()) std::cerr << errors_ << "}\n";
    }

private:
    std::filesystem::path folder_;
    std::string output_;
    std::string errors_;
};

class Transition final : public Command {
public:
    Usage usage() override {
        // Test generators look in the help for the name of the fork that they want.
        const std::string forks = chain::fork_names() +
                                  "; also EIP150, EIP158, ConstantinopleFix, Merge, and a "
                                  "transition such as BerlinToLondonAt5 (default: GrayGlacier)";
        return {
            "t8n",
            "Apply transactions to a state, and print the new state and the block's results",
            {{"--input.alloc", &alloc_, "The accounts (default: alloc.json)", "FILE|stdin"},
             {"--input.env", &env_, "The block (default: env.json)", "FILE|stdin"},
             {"--input.txs", &txs_, "The transactions (default: txs.json)", "FILE|stdin"},
             {"--output.basedir", &folder_, "Where output files go", "FOLDER"},
             {"--output.alloc", &new_alloc_, "The new accounts (default: alloc.json)", target},
             {"--output.result", &result_, "Roots and receipts (default: result.json)", target},
             {"--output.body", &body_, "The RLP of the included transactions", target},
             {"--opcode.count", &counts_, "How often each opcode ran", target},
             {"--state.fork", &fork_, forks, "FORK"},
             {"--state.chainid", &chain_id_, "The chain id (default: 1)", "N"},
             {"--state.reward", &reward_, "The block reward, or -1 for none (default: 0)", "N"},
             {"--trace", &traces_, "Write an EIP-3155 trace file for each transaction"},
             {"--trace.nostack", &no_stack_, "Leave the stack out of traces"},
             {"--trace.memory", &trace_.memory, "Include memory in traces"},
             {"--trace.returndata", &trace_.return_data, "Include return data in traces"},
             {"--trace.callframes", &trace_.frames, "Include the start of each frame in traces"}}};
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"Apply txs.json to alloc.json in the block of env.json",
                 "assay evm t8n --state.fork Osaka --output.basedir out"}};
    }

    ExitStatus run() override {
        const chain::TransitionOptions options = read_options();
        evm::Evm evm;
        Inputs inputs;
        evm::State state = chain::read_accounts(inputs.read(alloc_, "alloc"));
        auto environment = chain::read_environment(evm, inputs.read(env_, "env"), options.schedule);
        auto candidates = inputs.candidates(txs_, *options.schedule.chain_id);
        make_folder();
        const chain::Transition done = chain::run_transition(evm, state, std::move(environment),
                                                             std::move(candidates), options);
        Outputs outputs(folder());
        outputs.add(new_alloc_, "alloc", [&] { return report::alloc_json(state); });
        outputs.add(result_, "result", [&] { return report::result_json(done); });
        outputs.add(body_, "body", [&] { return report::body_json(done); });
        outputs.add(counts_, "opcodeCount", [&] { return report::opcode_counts_json(done); });
        outputs.print();
        return exit_passed;
    }

private:
    static constexpr const char* target = "FILE|stdout|stderr";

    [[nodiscard]] std::filesystem::path folder() const { return folder_.empty() ? "." : folder_; }

    void make_folder() const {
        std::error_code error;
        std::filesystem::create_directories(folder(), error);
        if (error) throw InputError(folder_ + ": cannot make the folder: " + error.message());
    }

    [[nodiscard]] chain::TransitionOptions read_options() const {
        const std::optional<chain::Schedule> schedule = chain::find_network(fork_, std::nullopt);
        if (!schedule) {
            throw InputError("--state.fork: unknown fork \"" + fork_ + "\"; the forks are " +
                             chain::fork_names());
        }
        chain::TransitionOptions options{
            .schedule = *schedule, .trace = trace_, .counts_opcodes = !counts_.empty()};
        options.schedule.chain_id = read_option("--state.chainid", chain_id_, parse_word);
        if (reward_ != "-1") options.reward = read_option("--state.reward", reward_, parse_uint64);
        if (traces_) options.trace_folder = folder();
        options.trace.stack = !no_stack_;
        return options;
    }

    std::string alloc_ = "alloc.json";
    std::string env_ = "env.json";
    std::string txs_ = "txs.json";
    std::string folder_;
    std::string new_alloc_ = "alloc.json";
    std::string result_ = "result.json";
    std::string body_;
    std::string counts_;
    std::string fork_ = "GrayGlacier";
    std::string chain_id_ = "1";
    std::string reward_ = "0";
    bool traces_ = false;
    bool no_stack_ = false;
    chain::TraceOptions trace_;
};

}  // namespace

std::unique_ptr<Command> t8n_command() { return std::make_unique<Transition>(); }

}  // namespace assay::cli
