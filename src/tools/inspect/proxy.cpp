#include "tools/inspect/proxy.hpp"

#include "base/hex.hpp"
#include "chain/proxies.hpp"
#include "crypto/keccak.hpp"
#include "hooks/recorder.hpp"
#include "hooks/viewer.hpp"

namespace assay::inspect {
namespace {

constexpr uint64_t probe_gas = 300'000;
constexpr Word bare_account = 0xc0dec0de;
/// What every slot of bare code holds, and what every other contract answers it.
constexpr Word stand_in = 0x57a2d1257a2d1257a2d1257a2d1257a2d1257a2d_w;

class BareCode final : public evm::Source {
public:
    explicit BareCode(ByteView code) : code_(evm::make_code(code)) {
        // PUSH20 stand_in, and return that word.
        answer_ = evm::make_code(
            parse_hex("73" + to_hex(to_address(stand_in)).substr(2) + "60005260206000f3"));
    }

    std::optional<evm::Account> account(const Address& address) override {
        return evm::Account{.nonce = 1, .code = to_word(address) == bare_account ? code_ : answer_};
    }
    Word storage(const Address& /*address*/, const Word& /*key*/) override { return stand_in; }

private:
    evm::SharedCode code_;
    evm::SharedCode answer_;
};

/// The kind is told by the slot that the target, or the beacon that gave it, was read from.
Proxy kind_of(const Address& account, const Address& target, const hooks::View& probe) {
    Proxy proxy{.kind = "custom", .target = target};
    for (const auto& [address, key, value] : probe.reads) {
        if (address != account) continue;
        for (const chain::ProxySlot& known : chain::proxy_slots()) {
            if (known.slot == key) return {std::string(known.kind), target, key};
        }
        if (to_address(value) == target) proxy.slot = key;
    }
    return proxy;
}

}  // namespace

std::optional<Proxy> find_proxy(evm::Evm& evm, evm::Source& state, const Address& account) {
    const evm::Account found = state.account(account).value_or(evm::Account{});
    if (!found.code) return std::nullopt;
    if (const auto fixed = chain::fixed_proxy(found.code_bytes())) {
        return Proxy{std::string(fixed->kind), fixed->implementation};
    }
    const Hash no_function = crypto::keccak256(as_bytes("no function has this name"));
    // A diamond forwards only the selectors that it knows, and each knows `facets()`.
    for (const Bytes& calldata : {to_bytes(no_function), parse_hex("7a0ed627")}) {
        hooks::Recorder recorder;
        evm.set_interceptor(&recorder);
        const std::unique_ptr<evm::Evm, void (*)(evm::Evm*)> detach(
            &evm, [](evm::Evm* used) { used->set_interceptor(nullptr); });
        const hooks::View probe = hooks::view(evm, state, account, calldata, probe_gas);
        for (const hooks::Call& call : recorder.take().calls) {
            const bool forwards = (call.action == hooks::Action::delegate_call ||
                                   call.action == hooks::Action::call_code) &&
                                  std::ranges::starts_with(call.input, calldata);
            if (call.depth != 1 || !forwards) continue;
            if (calldata.size() == 4) return Proxy{"EIP-2535 diamond"};
            Proxy proxy = kind_of(account, call.to, probe);
            // masterCopy()
            if (proxy.slot == Word{0} &&
                std::ranges::contains_subrange(found.code_bytes(), parse_hex("a619486e"))) {
                proxy.kind = "Safe";
            }
            return proxy;
        }
    }
    return std::nullopt;
}

std::optional<Proxy> find_proxy(ByteView code) {
    BareCode state(code);
    evm::Evm evm;
    evm.set_block({});
    evm.set_block_hashes([](uint64_t /*number*/) { return Hash{}; });
    std::optional<Proxy> proxy = find_proxy(evm, state, to_address(bare_account));
    if (proxy && proxy->target == to_address(stand_in)) proxy->target.reset();
    return proxy;
}

}  // namespace assay::inspect
