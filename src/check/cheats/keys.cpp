// Cheatcodes for private keys and signatures.
#include "check/cheats/cheatcodes.hpp"

namespace assay::check {
namespace {

void addr(const Cheat& cheat) { cheat.answer({address_of_key(cheat)}); }

symbolic::Signature signature_for(const Cheat& cheat) {
    Host& host = cheat.host;
    symbolic::Signatures& signatures = host.theory.signatures;
    const Term signer = address_of_key(cheat);
    const symbolic::Signature made = signatures.sign(cheat.word(0), cheat.word(1));
    host.assume(host.store.eq(signatures.recover(cheat.word(1), made), signer),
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

Term address_of_key(const Cheat& cheat) {
    Host& host = cheat.host;
    constexpr const char* fault = "a private key is out of range";
    const Term is_key = host.theory.signatures.is_key(cheat.word(0));
    // forge-std's `makeAddr` hashes a name, and no name is known whose hash is out of range.
    if (cheat.is_strict() && host.theory.hashes.is_hash(cheat.word(0))) {
        cheat.assumptions.insert("a hash that is used as a private key is in range");
    } else if (cheat.is_strict() && !host.decide(is_key)) {
        cheat.refuse(fault);
    }
    host.assume(is_key, fault);
    const Term address = host.theory.signatures.address_of(cheat.word(0));
    host.assume(address, "a key has the address zero");
    return address;
}

Cheatcodes key_cheatcodes() {
    return {
        {"addr(uint256)", addr},
        {"rememberKey(uint256)", addr},
        {"sign(uint256,bytes32)", sign},
        {"signCompact(uint256,bytes32)", sign_compactly},
    };
}

}  // namespace assay::check
