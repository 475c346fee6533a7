// Assumptions and assertions. A failed assertion fails the test at once, in whatever frame.
#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/rejection.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using Kind = project::AbiType::Kind;
using Claim = std::function<Term(const Cheat&)>;
using symbolic::Stop;

/// Only the concrete machine's words are shown to the user, and its arguments are all constant.
std::string describe(const Cheat& cheat) {
    const std::string name = "vm." + cheat.signature.name;
    const auto bytes = constant_bytes(cheat.host.path, cheat.arguments);
    const auto values = bytes ? project::decode(cheat.signature.inputs, *bytes) : std::nullopt;
    return (values ? "vm." + project::format_call(cheat.signature, *values) : name) + " failed";
}

/// Adds the cheatcode with and without a message.
void add(Cheatcodes& table, const std::string& name, const std::string& parameters,
         const Claim& claim) {
    const auto run = [claim](const Cheat& cheat) {
        if (!cheat.host.decide(claim(cheat))) throw Stop{Stop::Kind::failed, describe(cheat)};
    };
    table.push_back({name + "(" + parameters + ")", run});
    table.push_back({name + "(" + parameters + ",string)", run});
}

/// For `bytes[]` and `string[]`.
Term equal_lists(const Cheat& cheat) {
    Host& host = cheat.host;
    const auto count_of = [&](size_t index) { return cheat.bytes(index).size; };
    if (!host.decide(host.store.eq(count_of(0), count_of(1)))) return term::zero;
    // The items are laid out as the arguments of a call are.
    const auto items_of = [&](size_t index) {
        const Term start = host.store.add(cheat.word(index), term::small(symbolic::word_size));
        Cheat items = cheat;
        items.arguments = slice(host.path, cheat.arguments, start, cheat.arguments.size);
        return items;
    };
    const Cheat first = items_of(0);
    const Cheat second = items_of(1);
    Term all = term::one;
    for (int64_t i = host.choose_size(count_of(0), "items of a compared list"); i-- > 0;) {
        all = host.store.both(all, equal_data(host, first.bytes(i), second.bytes(i)));
    }
    return all;
}

Term are_equal(const Cheat& cheat) {
    const project::AbiType& type = cheat.signature.inputs[0];
    if (!type.is_dynamic()) {
        return cheat.host.theory.hashes.equal(cheat.host.path, cheat.word(0), cheat.word(1));
    }
    if (type.kind == Kind::dynamic_array && type.components[0].is_dynamic())
        return equal_lists(cheat);
    const unsigned item_size = type.kind == Kind::dynamic_array ? symbolic::word_size : 1;
    return equal_data(cheat.host, cheat.bytes(0, item_size), cheat.bytes(1, item_size));
}

Term is_less(const Cheat& cheat, size_t left, size_t right) {
    const bool is_signed = cheat.signature.inputs[0].kind == Kind::signed_integer;
    return cheat.host.store.make(is_signed ? term::Op::Slt : term::Op::Lt, cheat.word(left),
                                 cheat.word(right));
}

Term distance(const Cheat& cheat) {
    term::Store& store = cheat.host.store;
    const Term a = cheat.word(0);
    const Term b = cheat.word(1);
    return store.ite(is_less(cheat, 0, 1), store.sub(b, a), store.sub(a, b));
}

Term are_close(const Cheat& cheat) { return cheat.host.store.le(distance(cheat), cheat.word(2)); }

/// The distance is measured against the second value, and 10^18 is all of it.
Term are_relatively_close(const Cheat& cheat) {
    term::Store& store = cheat.host.store;
    Term size = cheat.word(1);
    if (cheat.host.decide(store.is_zero(size))) return store.is_zero(cheat.word(0));
    if (cheat.signature.inputs[1].kind == Kind::signed_integer) {
        const Term is_negative = store.make(term::Op::Slt, size, term::zero);
        size = store.ite(is_negative, store.sub(term::zero, size), size);
    }
    const Term whole = store.constant(1'000'000'000'000'000'000);
    if (!cheat.host.decide(
            store.le(distance(cheat), store.div(store.constant(Word::max()), whole)))) {
        symbolic::unsupported("vm.assertApproxEqRel of values that are 2^196 apart");
    }
    return store.le(store.div(store.mul(distance(cheat), whole), size), cheat.word(2));
}

Claim negated(const Claim& claim) {
    return [claim](const Cheat& cheat) { return cheat.host.store.is_zero(claim(cheat)); };
}

Data rejection(term::Store& store) {
    return symbolic::constant_data(store, as_bytes(std::string_view("FOUNDRY::ASSUME")));
}

void assume(const Cheat& cheat) {
    if (!follows_forge(cheat.call)) return cheat.host.assume(cheat.word(0), broken_assumption);
    if (cheat.host.decide(cheat.word(0))) return;
    set_rejection(cheat.host);
    Cheat::revert();
}

}  // namespace

void set_rejection(Host& host) { host.set_output(rejection(host.store)); }

bool is_rejection(Host& host, Exit exit) {
    return exit == Exit::revert &&
           host.decide(equal_data(host, rejection(host.store), host.output()));
}

Cheatcodes assertion_cheatcodes() {
    Cheatcodes table{{"assume(bool)", assume}};
    const Claim is_true = [](const Cheat& cheat) { return cheat.word(0); };
    add(table, "assertTrue", "bool", is_true);
    add(table, "assertFalse", "bool", negated(is_true));
    for (const std::string type :
         {"bool", "uint256", "int256", "address", "bytes32", "bytes", "string", "bool[]",
          "uint256[]", "int256[]", "address[]", "bytes32[]", "bytes[]", "string[]"}) {
        add(table, "assertEq", type + "," + type, are_equal);
        add(table, "assertNotEq", type + "," + type, negated(are_equal));
    }
    const Claim less = [](const Cheat& cheat) { return is_less(cheat, 0, 1); };
    const Claim greater = [](const Cheat& cheat) { return is_less(cheat, 1, 0); };
    for (const std::string pair : {"uint256,uint256", "int256,int256"}) {
        // The number of decimals only shapes Forge's message.
        const auto add_both = [&](const std::string& name, const std::string& more,
                                  const Claim& claim) {
            add(table, name, pair + more, claim);
            add(table, name + "Decimal", pair + more + ",uint256", claim);
        };
        add_both("assertLt", "", less);
        add_both("assertGt", "", greater);
        add_both("assertLe", "", negated(greater));
        add_both("assertGe", "", negated(less));
        add_both("assertApproxEqAbs", ",uint256", are_close);
        add_both("assertApproxEqRel", ",uint256", are_relatively_close);
        add(table, "assertEqDecimal", pair + ",uint256", are_equal);
        add(table, "assertNotEqDecimal", pair + ",uint256", negated(are_equal));
    }
    return table;
}

}  // namespace assay::check
