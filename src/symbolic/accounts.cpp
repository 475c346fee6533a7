#include "symbolic/accounts.hpp"

#include <algorithm>
#include <ranges>

#include "generated/accounts.hpp"
#include "generated/opcodes.hpp"
#include "symbolic/forked.hpp"
#include "symbolic/stop.hpp"

namespace assay::symbolic {
namespace {

using term::one;
using term::zero;

void write(Entries& entries, Term key, Term value) {
    std::erase_if(entries, [&](const Entry& entry) { return entry.key == key; });
    entries.push_back({key, value});
}

}  // namespace

Term Accounts::same(Keys keys, Term a, Term b) {
    if (a == b) return one;
    if (a.is_constant() && b.is_constant()) return zero;
    return recall(keys == Keys::slots ? theory.hashes.same_slot(*this, a, b)
                                      : theory.hashes.same_account(*this, a, b));
}

Term Accounts::read_arbitrary(const ArbitraryStorage& storage, Term key) {
    if (storage.read) return storage.read(*this, key);
    const Term value = store.apply(storage.values, {&key, 1});
    if (storage.is_length) {
        const Term fits = store.le(value, store.constant(UINT64_MAX));
        state.path.add(store, store.implies(storage.is_length(theory, key), fits));
    }
    return value;
}

Term Accounts::read(const Entries& entries, Keys keys, Term key,
                    const ArbitraryStorage* otherwise) {
    // Newest first, each with the condition under which it is the one.
    Entries candidates;
    for (const Entry& entry : entries | std::views::reverse) {
        const Term condition = same(keys, key, entry.key);
        if (condition != zero) candidates.push_back({condition, entry.value});
        if (condition == one) break;
    }
    const bool is_written = !candidates.empty() && candidates.back().key == one;
    Term value = otherwise != nullptr && !is_written ? read_arbitrary(*otherwise, key) : zero;
    for (const Entry& candidate : candidates | std::views::reverse) {
        value = store.ite(candidate.key, candidate.value, value);
    }
    return value;
}

const Account* Accounts::find(Term account) const {
    const auto found = std::ranges::find(world().accounts, account, &Account::address);
    return found == world().accounts.end() ? nullptr : found->get();
}

Term Accounts::resolve(Term account) {
    if (find(account) != nullptr) return account;
    for (const auto& listed : world().accounts) {
        if (decide(same(Keys::accounts, account, listed->address))) return listed->address;
    }
    return account;
}

Account& Accounts::edit(Term account) {
    auto& accounts = edit_world().accounts;
    const auto found = std::ranges::find(accounts, account, &Account::address);
    const auto copy =
        std::make_shared<Account>(found == accounts.end() ? Account{.address = account} : **found);
    (found == accounts.end() ? accounts.emplace_back() : *found) = copy;
    return *copy;
}

Term Accounts::get_balance(Term account) {
    return read(world().balances, Keys::accounts, account,
                Forked(*this).balances(world().arbitrary_balances.get()));
}

void Accounts::set_balance(Term account, Term balance) {
    if (balance != get_balance(account)) write(edit_world().balances, account, balance);
}

Nat Accounts::get_nonce(Term account) {
    return {store, read(world().nonces, Keys::accounts, account,
                        Forked(*this).nonces(world().arbitrary_nonces.get()))};
}

void Accounts::set_nonce(Term account, const Nat& nonce) {
    write(edit_world().nonces, account, nonce.term(store));
}

bool Accounts::is_stranger(Term account) const {
    const Account* listed = find(account);
    return world().unknown_code && (listed == nullptr || (!listed->code && !listed->is_created));
}

template <typename Property>
Term Accounts::of_code(Term account, Term otherwise, const Property& property) {
    const Code none;
    if (const Account* listed = find(account)) {
        const bool is_elsewhere =
            is_stranger(account) || (theory.chain != nullptr && !listed->code);
        return is_elsewhere ? otherwise : property(listed->code ? *listed->code : none);
    }
    for (const auto& listed : world().accounts) {
        if (!listed->code && (!world().unknown_code || !listed->is_created)) continue;
        const Term is_it = same(Keys::accounts, account, listed->address);
        if (is_it == zero) continue;
        otherwise = store.ite(is_it, property(listed->code ? *listed->code : none), otherwise);
    }
    return otherwise;
}

Term Accounts::of_unknown_code(Term account,
                               const std::function<Term(const UnknownCode&)>& property) {
    if (!is_stranger(account)) return zero;
    Term value = zero;
    for (const UnknownCode* at = world().unknown_code.get(); at != nullptr;
         at = at->earlier.get()) {
        const Term has_code = recall(store.apply(at->sizes, {&account, 1}));
        value = store.ite(has_code, property(*at), value);
    }
    const Bool is_precompile = generated::is_precompile(*this, settings.rules, account);
    return store.ite(recall(is_precompile.term()), zero, value);
}

Term Accounts::unknown_code_size(Term account) {
    if (theory.chain != nullptr) return Forked(*this).code_size(account);
    return of_unknown_code(
        account, [&](const UnknownCode& code) { return store.apply(code.sizes, {&account, 1}); });
}

Data Accounts::get_code(Term account) {
    // A call reads code to find a delegate, which is unknown code too, and differs only in price.
    const Frame& frame = state.machine.frame;
    const bool needs_bytes =
        state.machine.phase == Phase::running &&
        (is_metered() || frame.code->opcode_at(frame.pc) == generated::op::EXTCODECOPY);
    const auto has_code = [](const auto& listed) { return listed->code != nullptr; };
    if (!needs_bytes && theory.chain == nullptr && std::ranges::none_of(world().accounts, has_code))
        return {};
    account = resolve(account);
    if (!is_stranger(account)) {
        const auto code = Forked(*this).code(account, find(account));
        return code ? code->data() : Data{};
    }
    if (!needs_bytes) return {};
    const UnknownCode* code = world().unknown_code.get();
    for (const UnknownCode* at = code->earlier.get(); at != nullptr; at = at->earlier.get()) {
        if (decide(store.apply(at->sizes, {&account, 1}))) code = at;
    }
    const auto word = [account, words = code->words](term::Store& terms, Term index) {
        return terms.apply(words, std::array{account, index});
    };
    return generated_data(word, unknown_code_size(account));
}

Nat Accounts::get_code_size(Term account) {
    const auto size = [](const Code& code) { return code.data().size; };
    return {store, of_code(account, unknown_code_size(account), size)};
}

Term Accounts::get_code_hash(Term account) {
    const Term of_nothing = keccak({});
    Term unknown = of_unknown_code(account, [&](const UnknownCode& code) {
        const Term hash = store.apply(code.hashes, {&account, 1});
        return store.ite(store.eq(hash, of_nothing), store.bit_not(of_nothing), hash);
    });
    if (theory.chain != nullptr) unknown = Forked(*this).code_hash(account);
    return of_code(account, store.ite(unknown_code_size(account), unknown, of_nothing),
                   [&](const Code& code) { return keccak(code.data()); });
}

void Accounts::set_code(Term account, const Data& code) {
    const int64_t size = choose_size(code.size, "bytes of a contract's code");
    auto made = std::make_shared<const Code>(*this, code, size);
    edit(resolve(account)).code = std::move(made);
}

Bool Accounts::has_storage(Term account) {
    const Account* listed = find(resolve(account));
    if (listed == nullptr) return false;
    if (listed->arbitrary) unsupported("creating a contract where storage is arbitrary");
    Term any = zero;
    for (const Entry& entry : listed->storage) {
        any = store.either(any, read(listed->storage, Keys::slots, entry.key));
    }
    return {store, any};
}

Term Accounts::get_storage(const Slot& slot) {
    const Account* listed = find(slot.address);
    const Account unlisted;
    const Account& owner = listed != nullptr ? *listed : unlisted;
    return read(owner.storage, Keys::slots, slot.key,
                Forked(*this).storage(slot.address, owner.arbitrary.get()));
}

Term Accounts::get_original_storage(const Slot& slot) {
    // Only prices depend on it, so any value will do where nothing is charged.
    if (!is_metered()) return theory.symbols.variable("untracked", assay::Word::max());
    const Account* listed = find(slot.address);
    if (listed == nullptr || !listed->original) return get_storage(slot);
    return read(*listed->original, Keys::slots, slot.key,
                Forked(*this).storage(slot.address, listed->arbitrary.get()));
}

void Accounts::set_storage(const Slot& slot, Term value) {
    Account& account = edit(slot.address);
    if (!account.original) account.original = std::make_shared<const Entries>(account.storage);
    write(account.storage, slot.key, value);
}

Term Accounts::get_transient(Term key) {
    const Account* listed = find(resolve(state.machine.frame.message.target));
    if (listed == nullptr) return zero;
    return read(listed->transient, Keys::slots, key, listed->arbitrary_transient.get());
}

void Accounts::set_transient(Term key, Term value) {
    write(edit(resolve(state.machine.frame.message.target)).transient, key, value);
}

Bool Accounts::is_new(std::span<const Term> seen, Keys keys, Term key) {
    if (!is_metered()) return Bool::untracked();
    Term any = zero;
    for (const Term other : seen) any = store.either(any, same(keys, key, other));
    return {store, store.is_zero(any)};
}

Bool Accounts::warm_account(Term account) {
    if (std::ranges::contains(world().warm_accounts, account)) return false;
    const Bool is_cold = is_new(world().warm_accounts, Keys::accounts, account);
    edit_world().warm_accounts.push_back(account);
    return is_cold;
}

Bool Accounts::warm_slot(const Slot& slot) {
    const Account* listed = find(slot.address);
    const Words seen = listed == nullptr ? Words{} : listed->warm_slots;
    if (std::ranges::contains(seen, slot.key)) return false;
    const Bool is_cold = is_new(seen, Keys::slots, slot.key);
    edit(slot.address).warm_slots.push_back(slot.key);
    return is_cold;
}

Bool Accounts::is_created(Term account) {
    const Account* listed = find(resolve(account));
    return listed != nullptr && listed->is_created;
}

Bool Accounts::is_doomed(Term account) {
    const Account* listed = find(resolve(account));
    return listed != nullptr && listed->is_doomed;
}

Bool Accounts::account_exists(Term /*account*/) { unsupported("a fork before Spurious Dragon"); }

void Accounts::commit() {
    World& next = edit_world();
    next.warm_accounts.clear();
    next.has_lost_prices = false;
    for (auto& account : next.accounts) {
        Account kept{.address = account->address};
        if (account->is_doomed) {
            write(next.balances, kept.address, zero);
            write(next.nonces, kept.address, zero);
            Forked(*this).erase(kept);
        } else {
            kept.code = account->code;
            kept.storage = account->storage;
            kept.arbitrary = account->arbitrary;
        }
        account = std::make_shared<const Account>(std::move(kept));
    }
}

}  // namespace assay::symbolic
