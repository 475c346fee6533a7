// The primitives of spec/Evm/Primitive/World.lean. Balances, nonces and the sizes and hashes of
// code are read without forking; an address forks on its aliases only to reach code or storage.
#pragma once

#include "symbolic/values.hpp"

namespace assay::symbolic {

class Accounts : public Values {
public:
    using Values::Values;

    Term get_balance(Term account);
    void set_balance(Term account, Term balance);
    Nat get_nonce(Term account);
    void set_nonce(Term account, const Nat& nonce);

    Data get_code(Term account);
    Nat get_code_size(Term account);
    Term get_code_hash(Term account);
    void set_code(Term account, const Data& code);

    Bool has_storage(Term account);
    Slot find_slot(Term account, Term key) { return {resolve(account), key}; }
    Term get_storage(const Slot& slot);
    Term get_original_storage(const Slot& slot);
    void set_storage(const Slot& slot, Term value);
    Term get_transient(Term key);
    void set_transient(Term key, Term value);

    Bool warm_account(Term account);
    Bool warm_slot(const Slot& slot);
    void mark_created(Term account) { edit(resolve(account)).is_created = true; }
    Bool is_created(Term account);
    void mark_doomed(Term account) { edit(resolve(account)).is_doomed = true; }
    Bool is_doomed(Term account);

    // Since Spurious Dragon, code cannot tell an absent account from an empty one. Nor can it see
    // refunds.
    static Bool account_exists(Term account);
    static void touch(Term /*account*/) {}
    static Bool is_touched(Term /*account*/) { return false; }
    static void adjust_refund(const Nat& /*gain*/, const Nat& /*loss*/) {}

    /// Ends a transaction, and deletes the accounts that are doomed.
    void commit();

    /// The address under which an account is listed, or else the one given. This forks on aliases.
    Term resolve(Term account);
    // These take a resolved address.
    [[nodiscard]] const Account* find(Term account) const;
    Account& edit(Term account);
    using Cursor::edit_world;
    /// Whether the account may have code that is not listed.
    [[nodiscard]] bool is_stranger(Term account) const;

private:
    enum class Keys : uint8_t { accounts, slots };

    [[nodiscard]] const World& world() const { return *state.machine.world; }
    Term same(Keys keys, Term a, Term b);
    Term read(const Entries& entries, Keys keys, Term key,
              const ArbitraryStorage* otherwise = nullptr);
    Term read_arbitrary(const ArbitraryStorage& storage, Term key);
    Bool is_new(std::span<const Term> seen, Keys keys, Term key);
    template <typename Property>
    Term of_code(Term account, Term otherwise, const Property& property);
    /// Zero where there is no unknown code.
    Term of_unknown_code(Term account, const std::function<Term(const UnknownCode&)>& property);
    Term unknown_code_size(Term account);
};

}  // namespace assay::symbolic
