// Cheatcodes for private keys and signatures.
#include <algorithm>

#include "check/cheats/cheatcodes.hpp"
#include "crypto/secp256k1.hpp"

namespace assay::check {
namespace {

/// Its words are the address, the two of the public key, and the private key.
constexpr std::string_view wallet = "(address,uint256,uint256,uint256)";
constexpr size_t key_in_wallet = 3;

Term address_of_key(const Cheat& cheat, Term key) {
    Host& host = cheat.host;
    constexpr const char* fault = "a private key is out of range";
    const Term is_key = host.theory.signatures.is_key(key);
    // forge-std's `makeAddr` hashes a name, and no name is known whose hash is out of range.
    if (cheat.is_strict() && host.theory.hashes.is_hash(key)) {
        cheat.assumptions.insert("a hash that is used as a private key is in range");
    } else if (cheat.is_strict() && !host.decide(is_key)) {
        cheat.refuse(fault);
    }
    host.assume(is_key, fault);
    const Term address = host.theory.signatures.address_of(key);
    host.assume(address, "a key has the address zero");
    return address;
}

void addr(const Cheat& cheat) { cheat.answer({address_of_key(cheat, cheat.word(0))}); }

void remember(const Cheat& cheat) { cheat.answer({remember_key(cheat)}); }

Term public_key(Host& host, Term key, size_t coordinate) {
    const auto real = [coordinate](std::span<const Word> arguments) {
        const auto point = crypto::public_key_of(arguments[0]);
        return point ? point->at(coordinate) : Word{};
    };
    symbolic::Symbols& symbols = host.theory.symbols;
    const term::Function function =
        symbols.function({.name = coordinate == 0 ? "public x" : "public y", .usual = real},
                         symbolic::Symbols::Nature::real);
    return symbols.call(function, {&key, 1});
}

/// It is given a key, a label, or both. The key of a label is its hash.
void create_wallet(const Cheat& cheat) {
    Host& host = cheat.host;
    const std::vector<project::AbiType>& inputs = cheat.signature.inputs;
    const Term key = inputs.front().is_dynamic() ? host.keccak(cheat.bytes(0)) : cheat.word(0);
    const Term address = address_of_key(cheat, key);
    if (inputs.back().is_dynamic()) set_label(cheat, address, inputs.size() - 1);
    cheat.answer({address, public_key(host, key, 0), public_key(host, key, 1), key});
}

/// The digest follows a key or a wallet.
symbolic::Signature signature_for(const Cheat& cheat) {
    Host& host = cheat.host;
    symbolic::Signatures& signatures = host.theory.signatures;
    const size_t index = cheat.signature.inputs[0].components.empty() ? 0 : key_in_wallet;
    const Term key = cheat.word(index);
    const Term digest = cheat.word(index + 1);
    const Term signer = address_of_key(cheat, key);
    const symbolic::Signature made = signatures.sign(key, digest);
    host.assume(host.store.eq(signatures.recover(digest, made), signer),
                "a signature does not recover its signer");
    return made;
}

void sign(const Cheat& cheat) {
    const auto [parity, r, s] = signature_for(cheat);
    cheat.answer({cheat.host.store.add(parity, term::small(27)), r, s});
}

/// As in EIP-2098, the parity is the top bit of s.
void sign_compactly(const Cheat& cheat) {
    term::Store& store = cheat.host.store;
    const auto [parity, r, s] = signature_for(cheat);
    cheat.answer(
        {r, store.make(term::Op::Or, store.mul(parity, store.constant(Word{1} << 255)), s)});
}

}  // namespace

Term remember_key(const Cheat& cheat) {
    const Term address = address_of_key(cheat, cheat.word(0));
    if (std::ranges::contains(cheat.host.cheats().signers, address)) return address;
    CheatState state = cheat.host.cheats();
    state.signers.push_back(address);
    cheat.host.set_cheats(std::move(state));
    return address;
}

std::optional<Term> sole_signer(Host& host) {
    const std::vector<Term> signers = host.cheats().signers;
    const auto is_first = [&](Term signer) {
        return host.decide(host.store.eq(signer, signers[0]));
    };
    if (signers.empty() || !std::ranges::all_of(signers, is_first)) return std::nullopt;
    return signers[0];
}

Cheatcodes key_cheatcodes() {
    Cheatcodes table{{"addr(uint256)", addr},
                     {"rememberKey(uint256)", remember},
                     {"createWallet(string)", create_wallet},
                     {"createWallet(uint256)", create_wallet},
                     {"createWallet(uint256,string)", create_wallet}};
    for (const std::string& signer : {std::string("uint256"), std::string(wallet)}) {
        table.push_back({"sign(" + signer + ",bytes32)", sign});
        table.push_back({"signCompact(" + signer + ",bytes32)", sign_compactly});
    }
    return table;
}

}  // namespace assay::check
