// Cheatcodes that read and change the block and accounts, and those for keys.
#include "check/cheats/cheatcodes.hpp"
#include "check/ether.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using symbolic::Stop;

/// "failed", as a bytes32.
constexpr Word failure_slot = 0x6661696c6564_w << 208;

auto setter(Setting setting) {
    return [setting](const Cheat& cheat) { cheat.host.set(setting, cheat.word(0)); };
}

auto getter(Setting setting) {
    return [setting](const Cheat& cheat) { cheat.answer({cheat.host.get(setting)}); };
}

void ignore(const Cheat& /*cheat*/) {}

void coinbase(const Cheat& cheat) { cheat.host.set(Setting::coinbase, cheat.address(0)); }

/// Since the Merge, the two are one opcode.
void prevrandao(const Cheat& cheat) {
    cheat.host.set(Setting::difficulty, cheat.word(0));
    cheat.host.set(Setting::prev_randao, cheat.word(0));
}

void deal(const Cheat& cheat) {
    Host& host = cheat.host;
    const Term balance = cheat.word(1);
    const Term is_small = host.store.lt(balance, host.store.constant(all_ether));
    if (!balance.is_constant() && !host.path.implies(is_small)) {
        cheat.assumptions.insert("vm.deal gives less than 2^128 wei");
        host.assume(is_small, "vm.deal gives 2^128 wei or more");
    }
    host.set_balance(cheat.address(0), balance);
}

void store(const Cheat& cheat) {
    Host& host = cheat.host;
    const auto is = [&](Term term, const Word& value) {
        return host.store.eq(term, host.store.constant(value));
    };
    const Term is_flag =
        host.store.both(is(cheat.address(0), vm_address), is(cheat.word(1), failure_slot));
    if (host.decide(host.store.both(is_flag, cheat.word(2)))) {
        throw Stop{Stop::Kind::failed, "the DSTest failure flag is set"};
    }
    host.set_storage(cheat.address(0), cheat.word(1), cheat.word(2));
}

void load(const Cheat& cheat) {
    cheat.answer({cheat.host.storage(cheat.address(0), cheat.word(1))});
}
void etch(const Cheat& cheat) { cheat.host.set_code(cheat.address(0), cheat.bytes(1)); }
void get_nonce(const Cheat& cheat) { cheat.answer({cheat.host.nonce(cheat.address(0))}); }

void set_nonce(const Cheat& cheat) {
    cheat.host.set_nonce(cheat.address(0), cheat.host.store.slice(cheat.word(1), 0, 64));
}

Term address_of_key(const Cheat& cheat) {
    Host& host = cheat.host;
    host.assume(host.theory.signatures.is_key(cheat.word(0)), "a private key is out of range");
    const Term address = host.theory.signatures.address_of(cheat.word(0));
    host.assume(address, "a key has the address zero");
    return address;
}

void addr(const Cheat& cheat) { cheat.answer({address_of_key(cheat)}); }

void sign(const Cheat& cheat) {
    Host& host = cheat.host;
    symbolic::Signatures& signatures = host.theory.signatures;
    const Term signer = address_of_key(cheat);
    const symbolic::Signature made = signatures.sign(cheat.word(0), cheat.word(1));
    host.assume(host.store.eq(signatures.recover(cheat.word(1), made), signer),
                "a signature does not recover its signer");
    cheat.answer({host.store.add(made.parity, term::small(27)), made.r, made.s});
}

}  // namespace

Cheatcodes environment_cheatcodes() {
    return {
        {"warp(uint256)", setter(Setting::timestamp)},
        {"roll(uint256)", setter(Setting::number)},
        {"fee(uint256)", setter(Setting::base_fee)},
        {"blobBaseFee(uint256)", setter(Setting::blob_base_fee)},
        {"chainId(uint256)", setter(Setting::chain_id)},
        {"txGasPrice(uint256)", setter(Setting::gas_price)},
        {"coinbase(address)", coinbase},
        {"difficulty(uint256)", prevrandao},
        {"prevrandao(bytes32)", prevrandao},
        {"prevrandao(uint256)", prevrandao},
        {"getBlockTimestamp()", getter(Setting::timestamp)},
        {"getBlockNumber()", getter(Setting::number)},
        {"getChainId()", getter(Setting::chain_id)},
        {"deal(address,uint256)", deal},
        {"store(address,bytes32,bytes32)", store},
        {"load(address,bytes32)", load},
        {"etch(address,bytes)", etch},
        {"getNonce(address)", get_nonce},
        {"setNonce(address,uint64)", set_nonce},
        {"setNonceUnsafe(address,uint64)", set_nonce},
        {"addr(uint256)", addr},
        {"sign(uint256,bytes32)", sign},
        {"label(address,string)", ignore},
        {"pauseTracing()", ignore},
        {"resumeTracing()", ignore},
        // These matter only to gas reports and to forks of a chain.
        {"pauseGasMetering()", ignore},
        {"resumeGasMetering()", ignore},
        {"makePersistent(address)", ignore},
        {"allowCheatcodes(address)", ignore},
    };
}

}  // namespace assay::check
