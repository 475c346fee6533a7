// Verifies what is at an address: its code, its libraries, whether it is a proxy, and its creation.
#include <fmt/format.h>

#include "base/hex.hpp"
#include "chain/proxies.hpp"
#include "chain/rpc/client.hpp"
#include "chain/source_error.hpp"
#include "crypto/keccak.hpp"
#include "gate/cert/matching.hpp"

namespace assay::gate {
namespace {

using chain::Json;
using chain::minimal_proxy;

/// The factory through which Forge deploys with CREATE2. It takes a salt, and then the code.
constexpr Word common_factory = 0x4e59b44847b379578588920ca78fbf26c0b4956c_w;

struct Creation {
    bool has_succeeded = false;
    /// Nothing if the transaction is no creation that we can follow.
    std::optional<Address> address;
    Bytes code;
};

bool has_immutables(const CertifiedContract& contract) {
    return std::ranges::contains(contract.runtime.blanks, Blank::Kind::immutable, &Blank::kind);
}

class Chain {
public:
    explicit Chain(chain::RpcClient& node) : node_(node) {}

    Bytes code_at(const Address& address) {
        return node_.call({"eth_getCode", fmt::format(R"(["{}","latest"])", to_hex(address))},
                          &Json::bytes);
    }

    std::optional<Proxy> proxy_at(const Address& address, ByteView code) {
        if (const auto fixed = chain::fixed_proxy(code)) {
            return Proxy{std::string(fixed->kind), fixed->implementation};
        }
        for (const auto& [kind, slot, is_beacon] : chain::proxy_slots()) {
            const auto target = pointer(address, slot);
            if (target) return Proxy{std::string(kind), is_beacon ? ask_beacon(*target) : *target};
        }
        return std::nullopt;
    }

    std::optional<Creation> creation_in(const Hash& transaction) {
        const std::string parameters = fmt::format(R"(["{}"])", to_hex(transaction));
        auto creation =
            node_.call({"eth_getTransactionReceipt", parameters, true}, [](const Json& receipt) {
                std::optional<Creation> read;
                if (receipt.is_null()) return read;
                read = Creation{.has_succeeded = receipt.value_or<uint64_t>("status", 1) == 1};
                receipt.read("contractAddress", read->address);
                return read;
            });
        if (!creation) return std::nullopt;
        const auto [target, input] =
            node_.call({"eth_getTransactionByHash", parameters}, [](const Json& sent) {
                std::optional<Address> to;
                sent.read("to", to);
                return std::pair{to, sent["input"].bytes()};
            });
        creation->code = input;
        if (!target) return creation;
        creation->address.reset();
        if (*target != to_address(common_factory) || input.size() < Hash::size()) return creation;
        creation->code = to_bytes(ByteView(input).subspan(Hash::size()));
        Bytes preimage{0xff};
        append(preimage, *target);
        append(preimage, ByteView(input).first(Hash::size()));
        append(preimage, crypto::keccak256(creation->code));
        creation->address = to_address(crypto::keccak256(preimage));
        return creation;
    }

    /// Only nodes with Otterscan's calls, such as anvil, know which transaction made a contract.
    std::optional<Hash> find_creation(const Address& address) try {
        const auto found =
            node_.call({"ots_getContractCreator", fmt::format(R"(["{}"])", to_hex(address)), true},
                       [](const Json& creator) {
                           std::optional<Hash> hash;
                           if (!creator.is_null()) hash = creator["hash"].as<Hash>();
                           return hash;
                       });
        const auto creation = found ? creation_in(*found) : std::nullopt;
        return creation && creation->address == address ? found : std::nullopt;
    } catch (const chain::SourceError&) {
        return std::nullopt;
    }

private:
    /// Its `implementation()`.
    Address ask_beacon(const Address& beacon) {
        const std::string call =
            fmt::format(R"([{{"to":"{}","data":"0x5c60da1b"}},"latest"])", to_hex(beacon));
        const Bytes answer = node_.call({"eth_call", call}, &Json::bytes);
        return answer.size() == Hash::size() ? to_address(to_word(answer)) : Address{};
    }

    std::optional<Address> pointer(const Address& address, const Word& key) {
        const std::string parameters =
            fmt::format(R"(["{}","{}","latest"])", to_hex(address), to_hex(to_hash(key)));
        const Word value = node_.call({"eth_getStorageAt", parameters}, &Json::slot);
        return value.is_zero() ? std::nullopt : std::optional{to_address(value)};
    }

    chain::RpcClient& node_;
};

class Verifier {
public:
    /// With no history, there must be no creation transaction to check.
    Verifier(const Certificate& certificate, const Accounts& accounts, Chain* history,
             const Deployment& deployment)
        : certificate_(certificate),
          accounts_(accounts),
          history_(history),
          deployment_(deployment),
          candidates_(contracts_named(certificate, deployment.contract)) {}

    Verification verify() {
        Verification found = begin_verification(certificate_);
        const std::string address = to_hex(deployment_.address);
        const Bytes code = accounts_.code_at(deployment_.address);
        found.code_hash = crypto::keccak256(code);
        if (code.empty()) {
            found.fail("there is no code at " + address);
            return found;
        }
        found.proxy = accounts_.proxy_at(deployment_.address, code);
        if (found.proxy) {
            found.notes.push_back(fmt::format("{} is a proxy ({}) for {}", address,
                                              found.proxy->kind,
                                              to_hex(found.proxy->implementation)));
        }
        const std::string what =
            fmt::format("the code at {}, with the hash {},", address, to_hex(*found.code_hash));
        // Two contracts may differ only in their constructors.
        std::optional<Verification> best;
        for (const CertifiedContract* contract : candidates_) {
            Verification attempt = found;
            if (!check_code(*contract, deployment_.address, code, what, attempt)) continue;
            check_creation(*contract, attempt);
            if (!best || attempt.outcome > best->outcome) best = std::move(attempt);
        }
        if (!found.proxy && !best) {
            found.fail(what + " is not " +
                       (deployment_.contract.empty() ? "in the certificate"
                                                     : "that of " + deployment_.contract));
        }
        if (found.proxy) check_implementation(best ? *best : found, best.has_value());
        return best.value_or(found);
    }

private:
    bool check_code(const CertifiedContract& contract, const Address& address, ByteView code,
                    const std::string& what, Verification& found) {
        const auto fillings = match(contract.runtime, code);
        if (!fillings) return false;
        record_match(certificate_, contract, what, *fillings, found);
        check_links(*fillings, address, found);
        return true;
    }

    void check_links(const std::vector<Filling>& fillings, const Address& self, Verification& found,
                     size_t depth = 0) {
        for (const auto& [blank, value] : fillings) {
            if (blank->kind == Blank::Kind::own_address && value != to_word(self)) {
                found.fail(fmt::format("the library at {} takes another address for its own",
                                       to_hex(self)));
            }
            if (blank->kind != Blank::Kind::library) continue;
            const Address address = to_address(value);
            const auto library =
                std::ranges::find(certificate_.contracts, blank->name, &CertifiedContract::id);
            // Libraries cannot link one another in a ring.
            const bool is_known =
                library != certificate_.contracts.end() && depth < certificate_.contracts.size();
            const auto links =
                is_known ? match(library->runtime, accounts_.code_at(address)) : std::nullopt;
            const std::string line = fmt::format("the library at {} is {}{}", to_hex(address),
                                                 links ? "" : "not ", blank->name);
            if (!links) return found.fail(line);
            if (!std::ranges::contains(found.checked, line)) found.checked.push_back(line);
            check_links(*links, address, found, depth + 1);
        }
    }

    void check_creation(const CertifiedContract& contract, Verification& found) {
        std::optional<Hash> transaction = deployment_.creation_transaction;
        if (!transaction && history_ != nullptr) {
            transaction = history_->find_creation(deployment_.address);
        }
        if (!transaction) {
            found.unchecked.emplace_back(
                "the starting state and any immutables: the proofs hold only if the certified "
                "constructor set them, which --creation-tx checks");
            return;
        }
        const std::string name = "the transaction " + to_hex(*transaction);
        const auto creation = history_->creation_in(*transaction);
        if (!creation) return found.fail("the node knows nothing of " + name);
        if (!creation->has_succeeded) return found.fail(name + " failed");
        if (!creation->address)
            return found.doubt("the starting state: " + name +
                               " is a call, and what it creates cannot be seen");
        if (creation->address != deployment_.address)
            return found.fail(name + " created " + to_hex(*creation->address) + " instead");
        const auto fillings = match_creation(contract, creation->code);
        if (!fillings) return found.fail(name + " ran other code than the certified constructor");
        check_links(*fillings, deployment_.address, found);
        const ByteView arguments = ByteView(creation->code).subspan(contract.creation.size);
        found.is_start_checked = true;
        found.checked.push_back(name + " ran the certified constructor" +
                                (arguments.empty() ? "" : ", with " + to_hex(arguments)));
    }

    void check_implementation(Verification& found, bool is_proxy_certified) {
        const Address address = found.proxy->implementation;
        const Bytes code = accounts_.code_at(address);
        const std::string what = fmt::format("the implementation's code, with the hash {},",
                                             to_hex(crypto::keccak256(code)));
        for (const CertifiedContract* contract :
             is_proxy_certified ? contracts_named(certificate_, "") : candidates_) {
            if (!check_code(*contract, address, code, what, found)) continue;
            if (has_immutables(*contract)) {
                found.unchecked.push_back(
                    "that the constructor set the implementation's immutables: verify " +
                    to_hex(address) + " too");
            }
            if (!contract->is_proved_from_empty_storage) {
                found.doubt("the starting state: behind a proxy, no constructor runs, and " +
                            contract->id + " was not proved from empty storage");
            }
            if (found.proxy->kind != minimal_proxy) {
                found.doubt(
                    "the proxy: what it does besides forwarding, what it ran before, and who can "
                    "point it elsewhere");
            } else if (contract->is_proved_from_empty_storage) {
                found.unchecked.emplace_back(
                    "the starting state: the proofs hold only if the proxy began with empty "
                    "storage");
            }
            return;
        }
        found.fail(what + " is not in the certificate");
    }

    const Certificate& certificate_;
    const Accounts& accounts_;
    Chain* history_;
    const Deployment& deployment_;
    std::vector<const CertifiedContract*> candidates_;
};

}  // namespace

Verification verify_deployment(const Certificate& certificate, chain::RpcClient& node,
                               const Deployment& deployment) {
    Chain chain(node);
    const Accounts accounts{std::bind_front(&Chain::code_at, &chain),
                            std::bind_front(&Chain::proxy_at, &chain)};
    return Verifier(certificate, accounts, &chain, deployment).verify();
}

Verification verify_account(const Certificate& certificate, const Accounts& accounts,
                            const Address& address) {
    return Verifier(certificate, accounts, nullptr, {address}).verify();
}

}  // namespace assay::gate
