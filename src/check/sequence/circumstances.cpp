#include "check/sequence/circumstances.hpp"

#include <utility>

#include "check/ether.hpp"

namespace assay::check {
namespace {

using enum Circumstance;

class Circumstances {
public:
    Circumstances(Host& host, Circumstance last) : host_(host) {
        static const std::vector<project::AbiType> types =
            project::parse_type("(uint64,uint64,address,uint128,bool,address)").components;
        const size_t count = std::to_underlying(last) + 1;
        const Data data = host.grant({.types = {types.begin(), types.begin() + count}});
        words_ = words_of(host.path, data, count * symbolic::word_size);
        raise(Setting::timestamp, (*this)[timestamp]);
        raise(Setting::number, (*this)[block_number]);
    }

    Term operator[](Circumstance which) const { return words_[std::to_underlying(which)]; }

private:
    void raise(Setting setting, Term least) {
        const Term now = host_.get(setting);
        host_.set(setting, host_.store.ite(host_.store.lt(now, least), least, now));
    }

    Host& host_;
    std::vector<Term> words_;
};

Term is_among(term::Store& store, Term account, std::span<const Address> addresses) {
    Term any = term::zero;
    for (const Address& address : addresses) {
        any = store.either(any, store.eq(account, store.constant(to_word(address))));
    }
    return any;
}

Term may_send(term::Store& store, const Invocation& move, Term account) {
    const Senders& senders = *move.senders;
    if (!senders.only.empty()) return is_among(store, account, senders.only);
    // A contract is called by itself only where its own code makes that call.
    return store.is_zero(store.either(is_among(store, account, senders.excluded),
                                      is_among(store, account, {&move.target, 1})));
}

/// Only a cheatcode makes an account richer than the whole world, and then it can still be paid.
void assume_room(Host& host, Term balance, Term amount) {
    term::Store& store = host.store;
    const Term most = store.constant(all_ether);
    const Term fits = store.ite(store.lt(balance, most), store.lt(store.add(balance, amount), most),
                                store.is_zero(store.add_overflows(balance, amount)));
    host.assume(fits, "there is more ether than 2^128 wei");
}

void pay(Host& host, const Invocation& move, Term sender, Term amount) {
    term::Store& store = host.store;
    const Term target = store.constant(to_word(move.target));
    assume_room(host, host.balance(target), amount);
    const Term funds = host.balance(sender);
    const Term is_contract = is_among(store, sender, move.senders->contracts);
    assume_room(host, funds, store.ite(is_contract, amount, term::zero));
    const Term topped_up = store.ite(store.lt(funds, amount), amount, funds);
    host.set_balance(sender, store.ite(is_contract, store.add(funds, amount), topped_up));
    host.set_payment(target, amount);
}

}  // namespace

void arrange_move(Host& host, const Invocation& move) {
    term::Store& store = host.store;
    const Circumstances chosen(host, origin);
    const Term sender = chosen[account];
    const Term signer = store.ite(chosen[is_relayed], chosen[origin], sender);
    host.assume(may_send(store, move, sender), "no sender is allowed");
    if (signer != sender) {
        host.assume(may_send(store, move, signer), "no origin is allowed");
        host.warm(signer);
    }
    host.set_caller(sender);
    host.set(Setting::origin, signer);
    host.warm(sender);
    if (move.takes_value) pay(host, move, sender, chosen[value]);
}

void arrange_wait(Host& host) {
    const Circumstances chosen(host, value);
    const Term balance = host.balance(chosen[account]);
    assume_room(host, balance, chosen[value]);
    host.set_balance(chosen[account], host.store.add(balance, chosen[value]));
    host.set_payment(chosen[account], chosen[value]);
}

}  // namespace assay::check
