// ECDSA on secp256k1, as real functions.
#pragma once

#include <array>

#include "symbolic/symbols.hpp"

namespace assay::symbolic {

struct Signature {
    Term parity;
    Term r;
    Term s;
};

class Signatures {
public:
    Signatures(term::Store& store, Symbols& symbols);

    /// The signer's address, or zero if there is none.
    Term recover(Term hash, const Signature& signature);
    [[nodiscard]] bool is_recovery(Term term) const;

    Term is_key(Term key);
    /// These two take a valid key.
    Term address_of(Term key);
    Signature sign(Term key, Term hash);

    /// The keys that have been given to `address_of` or `sign`.
    std::vector<Term> keys;

private:
    term::Store& store_;
    Symbols& symbols_;
    term::Function recover_;
    term::Function address_;
    /// The parity, r and s.
    std::array<term::Function, 3> sign_;
};

}  // namespace assay::symbolic
