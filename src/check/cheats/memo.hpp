// Words that few tests need cheatcodes to remember. They lie in the storage of the cheatcodes' own
// account, so they cost other tests nothing, and paths that differ in them can be merged.
#pragma once

#include "check/cheats/cheatcodes.hpp"

namespace assay::check::memo {

/// How many times any has changed.
inline constexpr Term changes = term::small(0);
inline constexpr Term excess_blob_gas = term::small(1);
inline constexpr Term signer = term::small(2);

/// These lie beyond the others.
inline Term of_account(term::Store& store, Term account, size_t index) {
    const Term first = store.mul(store.add(account, term::one), store.constant(Word{1} << 64));
    return store.add(first, store.constant(index));
}

/// Zero at first.
Term read(Host& host, Term key);
/// A revert would undo it here and not under Forge, so such a path is unknown.
void write(const Cheat& cheat, Term key, Term value);

}  // namespace assay::check::memo
