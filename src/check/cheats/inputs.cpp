// Cheatcodes that make symbolic values: Halmos's `svm.create*`, and Forge's `vm.random*`.
#include <algorithm>
#include <set>

#include "check/cheats/cheatcodes.hpp"
#include "check/foundry/foundry.hpp"
#include "check/machine/outside.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using project::AbiType;
using Contracts = std::vector<const project::Contract*>;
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
    if (cheat.is_strict() && cheat.host.decide(store.lt(cheat.word(last), cheat.word(last - 1))))
        cheat.refuse("the range is empty");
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

/// Of contracts that share a name, those whose files the test imports most directly.
Contracts nearest(const Cheat& cheat, const Contracts& namesakes) {
    const std::vector<project::Source>& sources = cheat.project.sources;
    std::set<std::string> files{
        sources[cheat.start.calls.front().contract->definition.source].path};
    for (size_t known = 0; known < files.size();) {
        known = files.size();
        Contracts found = namesakes;
        std::erase_if(found, [&](const project::Contract* contract) {
            return !files.contains(sources[contract->definition.source].path);
        });
        if (!found.empty()) return found;
        for (const std::string& file : std::set(files)) {
            files.insert_range(std::ranges::find(sources, file, &project::Source::path)->imports);
        }
    }
    return namesakes;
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
    const auto found = nearest(cheat, cheat.start.outside->find_contracts(cheat.project, name));
    if (found.size() == 1) return *found.front();
    throw symbolic::Stop{
        symbolic::Stop::Kind::unknown,
        "svm.createCalldata finds " + std::to_string(found.size()) + " contracts named " + name};
}

void calldata(const Cheat& cheat) {
    const auto& inputs = cheat.signature.inputs;
    const bool with_views =
        inputs.back().kind == Kind::boolean && cheat.host.decide(cheat.word(inputs.size() - 1));
    Wish wish{.kind = Wish::Kind::calldata,
              .name = "calldata",
              .contract = &chosen_contract(cheat),
              .lengths = &cheat.call.conduct.lengths};
    for (const project::Function& function : wish.contract->functions) {
        const bool writes = function.mutability >= project::Mutability::nonpayable;
        if (writes || with_views) wish.functions.push_back(&function);
    }
    cheat.answer_bytes(cheat.host.grant(std::move(wish)));
}

/// DSTest's failure flag is no part of the state under test, so it keeps its value.
void storage(const Cheat& cheat) {
    Host& host = cheat.host;
    term::Store& store = host.store;
    const Term account = cheat.address(0);
    const project::Contract* contract = deployed_at(cheat);
    const project::StorageVariable* flag = contract ? find_failure_flag(*contract) : nullptr;
    if (flag == nullptr) return host.make_storage_arbitrary(account, contract);
    const Term slot = store.constant(flag->slot);
    const Word mask = Word{0xff} << (8 * flag->offset);
    const auto part = [&](const Word& bits) {
        return store.make(term::Op::And, host.storage(account, slot), store.constant(bits));
    };
    const Term kept = part(mask);
    host.make_storage_arbitrary(account, contract);
    host.set_storage(account, slot, store.make(term::Op::Or, kept, part(~mask)));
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
