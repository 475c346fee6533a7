#include "tools/inspect/inspect.hpp"

#include <iostream>

#include "cli/chain_flags.hpp"
#include "cli/options.hpp"
#include "project/artifact.hpp"
#include "report/inspect.hpp"
#include "tools/simulate/decoder.hpp"

namespace assay::cli {
namespace {

class Inspect final : public Command {
public:
    Usage usage() override {
        return chain_.added_to(
            {"inspect",
             "Show what deployed code has and can do, without its source",
             {{"CODE", &subject_,
               "Hex, a file of it, an artifact, File.sol:Contract, or an address with --rpc", "",
               true},
              {"--disassemble", &disassembles_, "Print the instructions"},
              {"--dot", &draws_, "Print the control-flow graph, for Graphviz"},
              json_option(json_),
              {"--block", &block_, "Read an address after this block (default: the newest)", "N"},
              solc_option(loading_.solc)}},
            false);
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {
            {"The instructions of some bytecode", "assay inspect 0x602a5f5260205ff3 --disassemble"},
            {"The functions and powers of a deployed contract",
             R"(assay inspect "$ADDRESS" --rpc "$ETH_RPC_URL")"}};
    }

    ExitStatus run() override {
        if (int{disassembles_} + int{draws_} + int{json_} > 1) {
            throw InputError("give one of --disassemble, --dot and --json");
        }
        std::optional<inspect::Proxy> proxy;
        const Bytes code = is_address(subject_) ? fetch(proxy) : load(proxy);
        if (code.empty()) throw InputError(subject_ + ": there is no code");
        inspect::Inspection inspection = inspect::inspect(code);
        inspection.proxy = std::move(proxy);

        const simulate::Decoder common;
        report::Signatures names;
        for (const inspect::Function& found : inspection.functions) {
            if (!found.selector) continue;
            const auto* function = common.function_of(*found.selector, artifact_.contract);
            if (function != nullptr) names[*found.selector] = function->canonical();
        }
        if (json_) {
            std::cout << report::to_json(inspection, names) << '\n';
        } else if (draws_) {
            std::cout << report::to_dot(inspection, names);
        } else {
            std::cout << (disassembles_ ? report::disassembly_of : report::summary_of)(inspection,
                                                                                       names);
        }
        return exit_passed;
    }

private:
    Bytes fetch(std::optional<inspect::Proxy>& proxy) {
        const Address address = read_option("CODE", subject_, parse_address);
        chain_.connect();
        chain::Node& node = chain_.node();
        simulate::Simulator chain(node, chain_.schedule(),
                                  block_ ? node.header(*block_) : node.tip());
        chain.begin_next();
        proxy = inspect::find_proxy(chain.evm(), chain.state(), address);
        return to_bytes(chain.state().account(address).value_or(evm::Account{}).code_bytes());
    }

    Bytes load(std::optional<inspect::Proxy>& proxy) {
        if (chain_.url() || block_) throw InputError("--rpc and --block go with an address");
        artifact_ = project::load_artifact(subject_, loading_);
        Bytes code = artifact_.runtime().bytes;
        proxy = inspect::find_proxy(code);
        return code;
    }

    std::string subject_;
    std::optional<unsigned> block_;
    project::LoadOptions loading_;
    project::Artifact artifact_;
    ChainFlags chain_;
    bool disassembles_ = false;
    bool draws_ = false;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<Inspect>(); }

}  // namespace assay::cli
