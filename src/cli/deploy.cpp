#include "tools/deploy/deploy.hpp"

#include <fmt/format.h>

#include <iostream>

#include "base/strings.hpp"
#include "cli/chain_flags.hpp"
#include "cli/console.hpp"
#include "cli/effort_flags.hpp"
#include "cli/options.hpp"
#include "gate/gate.hpp"
#include "project/host.hpp"
#include "report/gate.hpp"
#include "report/text.hpp"
#include "tools/simulate/bundle.hpp"

namespace assay::cli {
namespace {

class Deploy final : public Command {
public:
    Usage usage() override {
        Usage usage = effort_.added_to(chain_.added_to(
            {"deploy",
             "Run the gate, and only on SHIP deploy through cast and check the code on chain",
             {{"PATH", &path_, "A Foundry project or one .sol file", "", true},
              {"WALLET", &order_.wallet, "After --, how cast signs: --account NAME, --ledger, …"},
              {"--contract", &order_.contract, "The contract, where there are several", "NAME"},
              {"--from", &sender_, "The account that will sign", "ADDRESS", true},
              {"--arg", &order_.arguments, "The constructor's next argument, as cast takes it",
               "VALUE"},
              {"--value", &value_, "Wei for the constructor, or as in \"1.5 ether\"", "AMOUNT"},
              {"--library", &libraries_, "Where a linked library is", "NAME=ADDRESS"},
              {"--yes", &is_confirmed_, "Send without asking"},
              {"--key", &key_file_, "The key that signs the certificate; not a wallet's", "FILE"},
              {"--cert", &certificate_file_, "A new file for the certificate", "FILE"},
              {"--policy", &gate_.policy, "Read this in place of the project's assay.toml", "FILE"},
              {"--lean", &gate_.uses_lean,
               "Check the Lean proofs in proofs/, which runs their code"},
              solc_option(gate_.solc)}}));
        std::erase_if(usage.options, [](const Option& option) { return option.name == "--cache"; });
        return usage;
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"Sign with an account of Foundry's keystore",
                 "assay deploy . --contract Token --arg 1000000 "
                 R"(--rpc "$ETH_RPC_URL" --from "$SENDER" -- --account deployer)"}};
    }

    ExitStatus run() override {
        settle_options();
        // Without the user's key, the certificate serves only the checks that follow.
        const project::ScratchFolder scratch;
        const auto key = key_file_ ? gate::PrivateKey::read(*key_file_)
                                   : gate::PrivateKey::generate(scratch.path() / "key");
        // The rehearsal is part of the decision, which rests on no cache.
        chain_.node_flags().refuse_cache();
        chain_.connect();

        const bool colour = report::wants_colour(stdout);
        gate_.on_stage = [&](const gate::Stage& stage) {
            std::cout << report::stage_text(stage, colour) << std::flush;
        };
        gate_.on_build = std::bind_front(deploy::check_against_build, std::cref(order_));
        const gate::Decision decision = gate::decide(gate_);
        for (const std::string& warning : decision.warnings) warn(warning);
        std::cout << '\n' << report::decision_text(decision, colour);
        if (!decision.ships()) return refuse("`assay gate` shows why");
        const std::string sealed = gate::issue_certificate(decision, key);
        const gate::Certificate certificate = gate::open_certificate(sealed, key).value();

        const deploy::Deployment deployment =
            deploy::rehearse(order_, decision, certificate, chain_.node(), chain_.schedule());
        if (deployment.obstacle) return refuse("in simulation, " + *deployment.obstacle);
        if (!confirms(deployment)) return refuse("it was not confirmed");
        if (certificate_file_) write_atomically(*certificate_file_, sealed);
        const auto sent = deploy::send(order_, deployment, *chain_.url());
        if (!sent) {
            std::cout
                << "cast failed. Look at the account before you try again, as it may have sent.\n"
                << report::printable_lines(sent.error()) << '\n';
            return exit_undecided;
        }
        std::cout << fmt::format("Sent {}, for {}\n", to_hex(*sent), to_hex(deployment.address))
                  << std::flush;
        const gate::Verification verification =
            gate::verify_deployment(certificate, chain_.node().client(),
                                    {deployment.address, *sent, deployment.contract->id});
        std::cout << report::verification_text(verification, colour);
        if (verification.outcome == gate::Verification::Outcome::mismatch) return exit_failed;
        return verification.is_verified() ? exit_passed : exit_undecided;
    }

private:
    void settle_options() {
        deploy::check_order(order_);
        order_.sender = read_option("--from", sender_, parse_address);
        order_.value = simulate::parse_amount(value_, "--value");
        for (const std::string& text : libraries_) {
            order_.libraries.insert(read_option("--library", text, [](std::string_view whole) {
                const auto [name, address] = split_option(whole, '=', "NAME=ADDRESS");
                return std::pair(name, parse_address(address));
            }));
        }
        if (key_file_.has_value() != certificate_file_.has_value()) {
            throw InputError("--key and --cert go together");
        }
        if (certificate_file_ && std::filesystem::exists(*certificate_file_)) {
            throw InputError(*certificate_file_ +
                             ": it exists, and may certify a deployed contract");
        }
        gate_.path = path_;
        gate_.effort = effort_.settle({});
        gate_.jobs = effort_.jobs();
    }

    static ExitStatus refuse(const std::string& why) {
        std::cout << "Nothing was sent: " << report::printable(why) << ".\n";
        return exit_failed;
    }

    bool confirms(const deploy::Deployment& deployment) {
        std::cout << fmt::format(
            "\n{} will be at {}\n  on chain {}, through {}\n  from {}, with {} wei and about {} "
            "gas\n",
            report::printable(deployment.contract->id), project::with_checksum(deployment.address),
            to_decimal(deployment.chain_id), chain_.node().name(),
            project::with_checksum(order_.sender), to_decimal(order_.value), deployment.gas_used);
        for (size_t i = 0; i < order_.arguments.size(); ++i) {
            std::cout << report::printable(fmt::format(
                             "  {} = {}", deployment.contract->constructor_inputs[i].name,
                             order_.arguments[i]))
                      << '\n';
        }
        if (is_confirmed_) return true;
        std::cout << "Type yes to send it: " << std::flush;
        std::string answer;
        return std::getline(std::cin, answer) && trimmed(answer) == "yes";
    }

    std::string path_;
    std::string sender_;
    std::string value_ = "0";
    std::vector<std::string> libraries_;
    std::optional<std::string> key_file_;
    std::optional<std::string> certificate_file_;
    bool is_confirmed_ = false;
    deploy::Order order_;
    gate::Options gate_;
    EffortFlags effort_;
    ChainFlags chain_;
};

}  // namespace

std::unique_ptr<Command> deploy_command() { return std::make_unique<Deploy>(); }

}  // namespace assay::cli
