#include "tools/watch/watch.hpp"

#include <fmt/format.h>

#include <iostream>

#include "base/text.hpp"
#include "cli/chain_flags.hpp"
#include "cli/interrupt.hpp"
#include "cli/options.hpp"
#include "project/artifact.hpp"
#include "report/simulate.hpp"
#include "report/text.hpp"

namespace assay::cli {
namespace {

void note(const std::string& text) { std::cerr << report::printable(text) + '\n'; }

class Watch final : public Command {
public:
    Usage usage() override {
        return chain_.added_to(
            {"watch",
             "Follow blocks and the pending pool, and print an alert for what harms a contract",
             {{"CONTRACT", &contracts_,
               "ADDRESS, or ADDRESS=File.sol:Contract to watch its clauses", "", true},
              {"--where", &options_.conditions,
               "A condition that must hold after each transaction that touches one", "EXPR"},
              {"--call", &probes_, "Name a view's result: \"price=0x… latest()(uint256)\"", "CALL"},
              {"--cert", &certificate_, "Tell when one runs code that this does not certify",
               "FILE"},
              {"--key", &key_, "The public key that signed the certificate", "FILE"},
              {"--from-block", &first_, "The first block (default: the next)", "N"},
              {"--to-block", &last_, "The last block (default: none)", "N"},
              {"--no-pending", &skips_pool_, "Leave the pending pool alone"},
              {"--interval", &interval_, "The pause between looks (default: 0.5)", "SECONDS"},
              solc_option(loading_.solc)}});
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"Tell when a transaction breaks one of a contract's clauses",
                 R"(assay watch "$TOKEN=src/Token.sol:Token" --rpc "$ETH_RPC_URL")"}};
    }

    ExitStatus run() override {
        const Interrupt interrupt;
        settle_options();
        chain_.connect(interrupt.token());
        for (const std::string& text : contracts_) add_contract(text);
        bool has_alerted = false;
        options_.on_note = note;
        options_.on_alert = [&](const watch::Alert& alert) {
            std::cout << report::to_json(alert) << '\n' << std::flush;
            if (!std::cout) throw InputError("standard output cannot be written");
            has_alerted |= alert.kind != "reorganisation";
        };
        const uint64_t next = watch::watch(chain_.node(), chain_.schedule(), options_);
        note(fmt::format("to go on from here, give --from-block {}", next));
        return has_alerted ? exit_failed : exit_passed;
    }

private:
    void settle_options() {
        if (first_ == 0U) throw InputError("--from-block must be at least 1");
        if (!(interval_ >= 0.01 && interval_ <= 3600)) {
            throw InputError("--interval must be from 0.01 to 3600 seconds");
        }
        options_.first = first_;
        options_.last = last_;
        options_.reads_pool = !skips_pool_;
        options_.interval = std::chrono::milliseconds(std::lround(interval_ * 1000));
        for (const std::string& probe : probes_)
            options_.probes.push_back(hooks::parse_probe(probe));
        if (certificate_.has_value() != key_.has_value()) {
            throw InputError("--cert and --key go together");
        }
        if (!certificate_) return;
        auto opened = gate::open_certificate(read_text(*certificate_, gate::largest_certificate),
                                             gate::PublicKey::read(*key_));
        if (!opened) throw InputError(*certificate_ + ": " + opened.error());
        options_.certificate = *std::move(opened);
    }

    void add_contract(const std::string& text) {
        const size_t equals = text.find('=');
        watch::Watched& watched = options_.contracts.emplace_back(
            read_option("CONTRACT", text.substr(0, equals), parse_address));
        if (equals == std::string::npos) return;
        const project::Artifact& artifact =
            artifacts_.emplace_back(project::load_artifact(text.substr(equals + 1), loading_));
        const watch::ClauseMonitor& clauses =
            watched.clauses.emplace(*artifact.project, *artifact.contract);
        std::ranges::for_each(clauses.unwatched(), note);
        if (clauses.clause_count() == 0) {
            throw InputError(text.substr(equals + 1) + ": it has no clause that can be watched");
        }
        if (!runs_code_of(watched.address, *artifact.contract)) {
            note(
                fmt::format("warning: {} does not run this build of {}, so its storage may be laid "
                            "out otherwise",
                            to_hex(watched.address), artifact.contract->name));
        }
    }

    bool runs_code_of(const Address& address, const project::Contract& contract) {
        simulate::Simulator chain(chain_.node(), chain_.schedule(), chain_.node().tip());
        chain.begin_next();
        return watch::deployed_build(contract, address, chain.state(), chain.evm()).has_value();
    }

    std::vector<std::string> contracts_;
    std::vector<std::string> probes_;
    std::optional<std::string> certificate_;
    std::optional<std::string> key_;
    std::optional<unsigned> first_;
    std::optional<unsigned> last_;
    bool skips_pool_ = false;
    double interval_ = 0.5;
    project::LoadOptions loading_;
    std::vector<project::Artifact> artifacts_;
    watch::Options options_;
    ChainFlags chain_;
};

}  // namespace

std::unique_ptr<Command> watch_command() { return std::make_unique<Watch>(); }

}  // namespace assay::cli
