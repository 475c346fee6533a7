// Assumptions and assertions. A failed assertion fails the test at once, in whatever frame.
#include "check/cheats/cheatcodes.hpp"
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

Term equal_data(Host& host, const Data& a, const Data& b) {
    if (!host.decide(host.store.eq(a.size, b.size))) return term::zero;
    const int64_t size = host.choose_size(a.size, "bytes of a compared value");
    const std::vector<Term> first = words_of(host.path, a, size);
    const std::vector<Term> second = words_of(host.path, b, size);
    Term all = term::one;
    for (size_t i = 0; i < first.size(); ++i) {
        all = host.store.both(all, host.theory.hashes.equal(host.path, first[i], second[i]));
    }
    return all;
}

Term are_equal(const Cheat& cheat) {
    const project::AbiType& type = cheat.signature.inputs[0];
    if (!type.is_dynamic()) {
        return cheat.host.theory.hashes.equal(cheat.host.path, cheat.word(0), cheat.word(1));
    }
    const unsigned item_size = type.kind == Kind::dynamic_array ? symbolic::word_size : 1;
    return equal_data(cheat.host, cheat.bytes(0, item_size), cheat.bytes(1, item_size));
}

Term is_less(const Cheat& cheat, size_t left, size_t right) {
    const bool is_signed = cheat.signature.inputs[0].kind == Kind::signed_integer;
    return cheat.host.store.make(is_signed ? term::Op::Slt : term::Op::Lt, cheat.word(left),
                                 cheat.word(right));
}

Term are_close(const Cheat& cheat) {
    term::Store& store = cheat.host.store;
    const Term a = cheat.word(0);
    const Term b = cheat.word(1);
    return store.le(store.ite(is_less(cheat, 0, 1), store.sub(b, a), store.sub(a, b)),
                    cheat.word(2));
}

Claim negated(const Claim& claim) {
    return [claim](const Cheat& cheat) { return cheat.host.store.is_zero(claim(cheat)); };
}

void assume(const Cheat& cheat) { cheat.host.assume(cheat.word(0), "vm.assume cannot hold"); }

}  // namespace

Cheatcodes assertion_cheatcodes() {
    Cheatcodes table{{"assume(bool)", assume}};
    const Claim is_true = [](const Cheat& cheat) { return cheat.word(0); };
    add(table, "assertTrue", "bool", is_true);
    add(table, "assertFalse", "bool", negated(is_true));
    for (const std::string type :
         {"bool", "uint256", "int256", "address", "bytes32", "bytes", "string", "bool[]",
          "uint256[]", "int256[]", "address[]", "bytes32[]"}) {
        add(table, "assertEq", type + "," + type, are_equal);
        add(table, "assertNotEq", type + "," + type, negated(are_equal));
    }
    const Claim less = [](const Cheat& cheat) { return is_less(cheat, 0, 1); };
    const Claim greater = [](const Cheat& cheat) { return is_less(cheat, 1, 0); };
    for (const std::string pair : {"uint256,uint256", "int256,int256"}) {
        add(table, "assertLt", pair, less);
        add(table, "assertGt", pair, greater);
        add(table, "assertLe", pair, negated(greater));
        add(table, "assertGe", pair, negated(less));
        add(table, "assertApproxEqAbs", pair + ",uint256", are_close);
    }
    return table;
}

}  // namespace assay::check
