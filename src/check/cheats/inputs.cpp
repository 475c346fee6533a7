// Cheatcodes that make symbolic values: Halmos's `svm.create*`, and Forge's `vm.random*`.
#include <algorithm>

#include "check/cheats/cheatcodes.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using project::AbiType;
using Kind = AbiType::Kind;

constexpr uint64_t most_bytes = 1U << 16U;

/// The one string among the arguments, or else the cheatcode's own name.
std::string name_for(const Cheat& cheat) {
    const auto& inputs = cheat.signature.inputs;
    const auto text = std::ranges::find(inputs, Kind::string, &AbiType::kind);
    return text == inputs.end() ? cheat.signature.name : cheat.text(text - inputs.begin());
}

Term create(const Cheat& cheat, const AbiType& type) {
    const Data data = cheat.host.grant({.name = name_for(cheat), .types = {type}});
    cheat.host.set_output(data);
    return word_at(cheat.host.path, data, term::zero);
}

auto of_type(std::string_view name) {
    return [type = project::parse_type(name)](const Cheat& cheat) { create(cheat, type); };
}

auto of_width(Kind kind) {
    return [kind](const Cheat& cheat) {
        const uint64_t bits = cheat.number(0, 256);
        if (bits == 0) symbolic::unsupported("an integer of no bits");
        create(cheat, {.kind = kind, .size = bits});
    };
}

/// The bounds are the last two arguments.
void in_range(const Cheat& cheat) {
    term::Store& store = cheat.host.store;
    const size_t last = cheat.signature.inputs.size() - 1;
    const Term value = create(cheat, project::parse_type("uint256"));
    const Term fits =
        store.both(store.le(cheat.word(last - 1), value), store.le(value, cheat.word(last)));
    cheat.host.assume(fits, "the range given to " + cheat.signature.name + " is empty");
}

void bytes(const Cheat& cheat) {
    const auto size = static_cast<int64_t>(cheat.number(0, most_bytes));
    cheat.answer_bytes(
        cheat.host.grant({.kind = Wish::Kind::bytes, .name = name_for(cheat), .size = size}));
}

const project::Contract* deployed_at(const Cheat& cheat) {
    return cheat.project.find_by_runtime_code(cheat.host.code(cheat.address(0)));
}

/// The first arguments are an address, a name, or a file and a name.
const project::Contract& chosen_contract(const Cheat& cheat) {
    const auto& inputs = cheat.signature.inputs;
    if (inputs[0].kind == Kind::address) {
        if (const project::Contract* contract = deployed_at(cheat)) return *contract;
        symbolic::unsupported("svm.createCalldata for code that is not the project's");
    }
    const bool has_file = inputs.size() > 1 && inputs[1].kind == Kind::string;
    const std::string name = has_file ? cheat.text(0) + ":" + cheat.text(1) : cheat.text(0);
    const auto found = cheat.project.find_contracts(name);
    if (found.size() == 1) return *found.front();
    throw symbolic::Stop{
        symbolic::Stop::Kind::unknown,
        "svm.createCalldata finds " + std::to_string(found.size()) + " contracts named " + name};
}

void calldata(const Cheat& cheat) {
    const auto& inputs = cheat.signature.inputs;
    const bool with_views =
        inputs.back().kind == Kind::boolean && cheat.host.decide(cheat.word(inputs.size() - 1));
    Wish wish{
        .kind = Wish::Kind::calldata, .name = "calldata", .contract = &chosen_contract(cheat)};
    for (const project::Function& function : wish.contract->functions) {
        const bool writes = function.mutability >= project::Mutability::nonpayable;
        if (writes || with_views) wish.functions.push_back(&function);
    }
    cheat.answer_bytes(cheat.host.grant(std::move(wish)));
}

void storage(const Cheat& cheat) {
    cheat.host.make_storage_arbitrary(cheat.address(0), deployed_at(cheat));
}

}  // namespace

Cheatcodes input_cheatcodes() {
    return {
        {"createUint(uint256,string)", of_width(Kind::unsigned_integer)},
        {"createInt(uint256,string)", of_width(Kind::signed_integer)},
        {"createUint256(string)", of_type("uint256")},
        {"createUint256(string,uint256,uint256)", in_range},
        {"createInt256(string)", of_type("int256")},
        {"createBytes32(string)", of_type("bytes32")},
        {"createBytes4(string)", of_type("bytes4")},
        {"createAddress(string)", of_type("address")},
        {"createBool(string)", of_type("bool")},
        {"createBytes(uint256,string)", bytes},
        {"createString(uint256,string)", bytes},
        {"createCalldata(address)", calldata},
        {"createCalldata(address,bool)", calldata},
        {"createCalldata(string)", calldata},
        {"createCalldata(string,bool)", calldata},
        {"createCalldata(string,string)", calldata},
        {"createCalldata(string,string,bool)", calldata},
        {"enableSymbolicStorage(address)", storage},
        {"setArbitraryStorage(address)", storage},
        {"randomUint()", of_type("uint256")},
        {"randomUint(uint256)", of_width(Kind::unsigned_integer)},
        {"randomUint(uint256,uint256)", in_range},
        {"randomInt()", of_type("int256")},
        {"randomInt(uint256)", of_width(Kind::signed_integer)},
        {"randomAddress()", of_type("address")},
        {"randomBool()", of_type("bool")},
        {"randomBytes(uint256)", bytes},
        {"randomBytes4()", of_type("bytes4")},
        {"randomBytes8()", of_type("bytes8")},
    };
}

}  // namespace assay::check
