// Cheatcodes that read and change the block and accounts.
#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/lasting.hpp"
#include "check/ether.hpp"
#include "check/foundry/forge_settings.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using symbolic::Stop;

/// "failed", as a bytes32.
constexpr Word failure_slot = 0x6661696c6564_w << 208;
/// Up to this much, blob gas has its least price under every fork.
constexpr uint64_t small_excess_blob_gas = uint64_t{1} << 21U;

auto setter(Setting setting) {
    return [setting](const Cheat& cheat) { cheat.host.set(setting, cheat.word(0)); };
}

/// For those that Forge keeps in 64 bits.
auto narrow_setter(Setting setting) {
    return [setting](const Cheat& cheat) {
        Host& host = cheat.host;
        const Term fits = host.store.le(cheat.word(0), host.store.constant(UINT64_MAX));
        if (cheat.is_strict() && !host.decide(fits)) cheat.refuse("it must be less than 2^64");
        host.set(setting, cheat.word(0));
    };
}

auto getter(Setting setting) {
    return [setting](const Cheat& cheat) { cheat.answer({cheat.host.get(setting)}); };
}

void ignore(const Cheat& /*cheat*/) {}

void coinbase(const Cheat& cheat) { cheat.host.set(Setting::coinbase, cheat.address(0)); }

/// Since the Merge, the two are one opcode.
void prevrandao(const Cheat& cheat) {
    // Forge may run a later EVM than an old compiler builds for.
    if (cheat.is_strict() && cheat.start.rules.fork < generated::Fork::paris)
        symbolic::unsupported("vm." + cheat.signature.name + " in code for an EVM before Paris");
    if (cheat.is_strict() && cheat.signature.name == "difficulty")
        cheat.refuse("use vm.prevrandao since Paris");
    cheat.host.set(Setting::difficulty, cheat.word(0));
    cheat.host.set(Setting::prev_randao, cheat.word(0));
}

/// In spite of their names, these two are about the excess from which the fee follows.
void set_blob_base_fee(const Cheat& cheat) {
    Host& host = cheat.host;
    if (!host.decide(host.store.le(cheat.word(0), host.store.constant(small_excess_blob_gas))))
        symbolic::unsupported("vm.blobBaseFee of more than 2^21");
    CheatState state = host.cheats();
    state.excess_blob_gas = cheat.word(0);
    host.set_cheats(std::move(state));
    host.set(Setting::blob_base_fee, term::one);
}

void get_blob_base_fee(const Cheat& cheat) {
    if (cheat.host.theory.chain != nullptr) symbolic::unsupported("vm.getBlobBaseFee on a fork");
    cheat.answer({cheat.host.cheats().excess_blob_gas.value_or(term::zero)});
}

void deal(const Cheat& cheat) {
    Host& host = cheat.host;
    const Term balance = cheat.word(1);
    const Term is_small = host.store.lt(balance, host.store.constant(all_ether));
    if (!balance.is_constant() && !host.path.implies(is_small)) {
        cheat.assumptions.insert("vm.deal gives less than 2^128 wei");
        host.assume(is_small, "vm.deal gives 2^128 wei or more");
    }
    note_lasting_deal(host, cheat.warmed_account(), balance);
    host.set_balance(cheat.address(0), balance);
}

/// The first argument, as an account whose code or storage is to be used.
Term ordinary_account(const Cheat& cheat) {
    const Term account = cheat.warmed_account();
    if (cheat.is_strict() && cheat.host.is_precompile(account)) cheat.refuse("it is a precompile");
    return account;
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
    const Term account = ordinary_account(cheat);
    host.warm_slot(account, cheat.word(1));
    host.set_storage(account, cheat.word(1), cheat.word(2));
}

void load(const Cheat& cheat) {
    const Term account = ordinary_account(cheat);
    cheat.host.warm_slot(account, cheat.word(1));
    cheat.answer({cheat.host.storage(account, cheat.word(1))});
}

/// Whether the code starts as an EIP-7702 delegation does, and is none.
Term is_bad_delegation(Host& host, const Data& code) {
    term::Store& store = host.store;
    const Term head = word_at(host.path, code, term::zero);
    const auto starts = [&](const Word& prefix, unsigned size) {
        return store.eq(store.slice(head, 256 - (8 * size), 8 * size), store.constant(prefix));
    };
    const Term is_good = store.both(starts(0xef0100, 3), store.eq(code.size, term::small(23)));
    return store.both(starts(0xef01, 2), store.is_zero(is_good));
}

void etch(const Cheat& cheat) {
    Host& host = cheat.host;
    const Term account = ordinary_account(cheat);
    if (cheat.is_strict() && host.decide(is_bad_delegation(host, cheat.bytes(1))))
        cheat.refuse("the code is a malformed delegation");
    // Forge undoes it by leaving no code at all.
    if (can_be_reverted(host) && !host.code(account).empty()) note_lasting(host, "etch");
    host.set_code(account, cheat.bytes(1));
}

void get_nonce(const Cheat& cheat) {
    if (cheat.is_strict() && isolates(cheat.start, cheat.call))
        symbolic::unsupported("vm.getNonce where `isolate` is set");
    cheat.answer({cheat.host.nonce(cheat.warmed_account())});
}

void change_nonce(const Cheat& cheat, Term nonce) {
    note_lasting(cheat.host, cheat.signature.name);
    cheat.host.set_nonce(cheat.warmed_account(), nonce);
}

auto nonce_setter(bool may_fall) {
    return [may_fall](const Cheat& cheat) {
        Host& host = cheat.host;
        const Term nonce = host.store.slice(cheat.word(1), 0, 64);
        if (!may_fall && host.decide(host.store.lt(nonce, host.nonce(cheat.address(0))))) {
            cheat.refuse("a nonce may not fall");
        }
        change_nonce(cheat, nonce);
    };
}

void reset_nonce(const Cheat& cheat) {
    change_nonce(cheat, cheat.host.code(cheat.address(0)).empty() ? term::zero : term::one);
}

void create_address(const Cheat& cheat) {
    Host& host = cheat.host;
    const Term nonce = host.store.slice(cheat.word(1), 0, 64);
    if (!host.decide(host.store.eq(nonce, cheat.word(1)))) cheat.refuse("the nonce is too large");
    cheat.answer({host.create_address(cheat.address(0), nonce)});
}

/// The specification's function takes the code itself, where this is given its hash.
void create2_address(const Cheat& cheat) {
    Host& host = cheat.host;
    const bool has_creator = cheat.signature.inputs.size() == 3;
    const Term creator = has_creator ? cheat.address(2) : host.store.constant(create2_factory);
    Data input = symbolic::word_data(term::small(0xff), 1);
    input = concat(host.path, input, symbolic::word_data(creator, sizeof(Address)));
    input = concat(host.path, input,
                   symbolic::words_data(host.store, std::array{cheat.word(0), cheat.word(1)}));
    cheat.answer({host.store.slice(host.keccak(input), 0, 160)});
}

void skip(const Cheat& cheat) {
    if (!cheat.host.decide(cheat.word(0))) return;
    if (cheat.host.frame().depth > 1) cheat.refuse("only the test itself may call it");
    throw Stop{Stop::Kind::unknown, "the test is skipped by vm.skip"};
}

}  // namespace

Cheatcodes environment_cheatcodes() {
    return {
        {"warp(uint256)", setter(Setting::timestamp)},
        {"roll(uint256)", setter(Setting::number)},
        {"fee(uint256)", narrow_setter(Setting::base_fee)},
        {"blobBaseFee(uint256)", set_blob_base_fee},
        {"chainId(uint256)", narrow_setter(Setting::chain_id)},
        {"txGasPrice(uint256)", narrow_setter(Setting::gas_price)},
        {"coinbase(address)", coinbase},
        {"difficulty(uint256)", prevrandao},
        {"prevrandao(bytes32)", prevrandao},
        {"prevrandao(uint256)", prevrandao},
        {"getBlockTimestamp()", getter(Setting::timestamp)},
        {"getBlockNumber()", getter(Setting::number)},
        {"getBlobBaseFee()", get_blob_base_fee},
        {"getChainId()", getter(Setting::chain_id)},
        {"deal(address,uint256)", deal},
        {"store(address,bytes32,bytes32)", store},
        {"load(address,bytes32)", load},
        {"etch(address,bytes)", etch},
        {"getNonce(address)", get_nonce},
        {"getNonce((address,uint256,uint256,uint256))", get_nonce},
        {"setNonce(address,uint64)", nonce_setter(false)},
        {"setNonceUnsafe(address,uint64)", nonce_setter(true)},
        {"resetNonce(address)", reset_nonce},
        {"computeCreateAddress(address,uint256)", create_address},
        {"computeCreate2Address(bytes32,bytes32)", create2_address},
        {"computeCreate2Address(bytes32,bytes32,address)", create2_address},
        {"skip(bool)", skip},
        {"skip(bool,string)", skip},
        {"breakpoint(string)", ignore},
        {"breakpoint(string,bool)", ignore},
        {"pauseTracing()", ignore},
        {"resumeTracing()", ignore},
        // These matter only to gas reports and to forks of a chain.
        {"pauseGasMetering()", ignore},
        {"resumeGasMetering()", ignore},
        {"resetGasMetering()", ignore},
        {"makePersistent(address)", ignore},
        {"allowCheatcodes(address)", ignore},
    };
}

}  // namespace assay::check
