// A real chain under the world of a test. What no entry of the world covers is read from there.
// Where the address or the slot is symbolic, and the path leaves it more than one value, what is
// read is arbitrary, which covers whatever the chain holds. It is never taken as zero.
#pragma once

#include <memory>
#include <optional>

#include "symbolic/cursor.hpp"

namespace assay::symbolic {

/// Every proof assumes that all ether together is no more.
inline constexpr assay::Word most_ether = (assay::Word{1} << 128) - 1;

/// Threads share it, and an answer never changes. If it has none, it throws an unknown Stop.
class Chain {
public:
    struct Holder {
        uint64_t nonce = 0;
        assay::Word balance;
        /// Lasts as long as the chain.
        ByteView code;
    };

    virtual ~Chain() = default;
    virtual Holder holder(const assay::Address& address) = 0;
    virtual assay::Word storage(const assay::Address& address, const assay::Word& key) = 0;
    virtual Hash block_hash(const assay::Word& number) = 0;
};

/// The chain of the cursor's theory, as terms. With no chain, all is empty.
class Forked {
public:
    explicit Forked(Cursor& cursor) : cursor_(cursor), chain_(cursor.theory.chain) {}

    // What is read where there is no entry: the given values if there are any, or else the chain's.
    // The result may be null, and lasts as long as this does.
    const ArbitraryStorage* balances(const ArbitraryStorage* given);
    const ArbitraryStorage* nonces(const ArbitraryStorage* given);
    const ArbitraryStorage* storage(Term account, const ArbitraryStorage* given);

    /// The code that is listed, or else the chain's, or else null. `listed` may be null. A path on
    /// which the chain has code at a symbolic address ends as unknown.
    std::shared_ptr<const Code> code(Term account, const Account* listed);
    // These need a chain.
    Term code_size(Term account);
    /// Only where the size is not zero.
    Term code_hash(Term account);
    Term block_hash(Term number);

    /// Hides the chain's code and storage from an account that has been deleted.
    void erase(Account& account);

private:
    std::optional<assay::Word> pin(Term term);
    std::optional<Chain::Holder> holder(Term account);
    Term arbitrary(const char* name, const assay::Word& max, std::span<const Term> arguments);
    const ArbitraryStorage* reading(const ArbitraryStorage* given, const auto& read);

    Cursor& cursor_;
    Chain* chain_;
    std::optional<ArbitraryStorage> values_;
};

}  // namespace assay::symbolic
