#include <iostream>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "chain/rpc/client.hpp"
#include "cli/command.hpp"
#include "cli/options.hpp"
#include "project/artifact.hpp"
#include "report/gate.hpp"
#include "report/text.hpp"

namespace assay::cli {
namespace {

class Keygen final : public Command {
public:
    Usage usage() override {
        return {"keygen",
                "Make a signing key, and its public half in FILE.pub",
                {{"FILE", &file_, "Where to write it; neither file may exist", "", true}}};
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"Write signing.key and signing.key.pub", "assay cert keygen signing.key"}};
    }

    ExitStatus run() override {
        const std::string id = gate::PrivateKey::generate(file_).id();
        const std::string name = report::printable(file_);
        std::cout << "Wrote the key " << id << "\nKeep " << name << " secret, and give " << name
                  << ".pub to whoever verifies.\n";
        return exit_passed;
    }

private:
    std::string file_;
};

class Verify final : public Command {
public:
    Usage usage() override {
        return {
            "verify",
            "Check a certificate's signature, and code in a file or on a chain",
            {{"CERTIFICATE", &file_, "As `assay gate --cert` wrote it", "", true},
             {"--key", &key_file_, "The public key to trust", "FILE", true},
             {"--bytecode", &code_file_, "Deployed or creation code, in hex", "FILE"},
             {"--rpc", &url_, "A node to ask for the code at --address", "URL"},
             {"--address", &address_, "Where the contract is deployed", "ADDRESS"},
             {"--creation-tx", &creation_,
              "Check that this transaction ran the certified constructor", "HASH"},
             {"--contract", &contract_, "Accept only this one of the certified contracts", "NAME"},
             {"--statement", &shows_statement_, "Print the signed statement, and nothing else"},
             json_option(json_)}};
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"Is this the code that was certified?",
                 "assay cert verify certificate.json --key signing.key.pub --bytecode code.hex"},
                {"Is it what runs at this address?",
                 "assay cert verify certificate.json --key signing.key.pub "
                 R"(--rpc "$ETH_RPC_URL" --address "$ADDRESS")"}};
    }

    ExitStatus run() override {
        if (url_.has_value() != address_.has_value())
            throw InputError("--rpc and --address go together");
        if (creation_ && !url_) throw InputError("--creation-tx needs --rpc and --address");
        if (code_file_ && url_) throw InputError("give --bytecode or --rpc, not both");
        if (!contract_.empty() && !code_file_ && !url_)
            throw InputError("--contract needs --bytecode or --rpc");
        const auto key = gate::PublicKey::read(key_file_);
        const auto certificate =
            gate::open_certificate(read_text(file_, gate::largest_certificate), key);
        gate::Verification verification;
        if (certificate) {
            verification = verify(*certificate);
        } else {
            verification.fail(file_ + ": " + certificate.error());
        }
        if (shows_statement_ && verification.is_verified()) {
            std::cout << report::printable_lines(certificate->statement) << '\n';
        } else if (json_) {
            std::cout << report::to_json(verification) << '\n';
        } else {
            std::cout << report::verification_text(verification, report::wants_colour(stdout));
        }
        if (verification.is_verified()) return exit_passed;
        return verification.faults.empty() ? exit_undecided : exit_failed;
    }

private:
    [[nodiscard]] gate::Verification verify(const gate::Certificate& certificate) const {
        if (code_file_) {
            const project::Artifact artifact = project::load_artifact(*code_file_);
            return gate::verify_code(certificate, artifact.runtime().bytes, contract_);
        }
        if (!url_) return gate::describe_certificate(certificate);
        gate::Deployment deployment{.address = read_option("--address", *address_, parse_address),
                                    .contract = contract_};
        if (creation_)
            deployment.creation_transaction = read_option("--creation-tx", *creation_, parse_hash);
        chain::RpcClient node(chain::Url(*url_), {.retries = 3});
        return gate::verify_deployment(certificate, node, deployment);
    }

    std::string file_;
    std::string key_file_;
    std::optional<std::string> code_file_;
    std::optional<std::string> url_;
    std::optional<std::string> address_;
    std::optional<std::string> creation_;
    std::string contract_;
    bool shows_statement_ = false;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> keygen_command() { return std::make_unique<Keygen>(); }
std::unique_ptr<Command> verify_command() { return std::make_unique<Verify>(); }

}  // namespace assay::cli
