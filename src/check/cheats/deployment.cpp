#include "check/cheats/deployment.hpp"

#include <algorithm>

#include "base/hex.hpp"
#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/lasting.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using Kind = project::AbiType::Kind;

/// Its calldata is the value, the salt and the creation code.
Bytes deployer_code(bool has_salt) {
    std::string code = "602035";         // The salt.
    code += "604036038060406000376000";  // The rest is copied to memory; its size and offset.
    code += "600035";                    // The value.
    code += has_salt ? "f5" : "f0";      // CREATE2 or CREATE
    code += "80602157";                  // Unless it has given an address,
    code += "3d600060003e3d6000fd";      // its revert is passed on.
    code += "5b60005260206000f3";        // The address is returned.
    return parse_hex(code);
}

Term creator_of(const Cheat& cheat) {
    const FrameView frame = cheat.host.frame();
    const CheatState& state = cheat.host.cheats();
    if (state.expected_revert) symbolic::unsupported("vm.deployCode after vm.expectRevert");
    Term creator = frame.caller;
    for (const Prank& prank : state.pranks) {
        if (!prank.lasts || prank.origin || prank.depth != frame.depth ||
            prank.account != frame.caller)
            symbolic::unsupported("vm.deployCode during this kind of prank or broadcast");
        creator = prank.sender;
    }
    return creator;
}

void deploy(const Cheat& cheat) {
    Host& host = cheat.host;
    Data code = creation_code(cheat);
    Term value = term::zero;
    std::optional<Term> salt;
    for (size_t i = 1; i < cheat.signature.inputs.size(); ++i) {
        switch (cheat.signature.inputs[i].kind) {
            case Kind::bytes: code = concat(host.path, code, cheat.bytes(i)); break;
            case Kind::unsigned_integer: value = cheat.word(i); break;
            default: salt = cheat.word(i);
        }
    }
    const Term creator = creator_of(cheat);
    const Term deployer = host.store.constant(deployer_address);
    const std::array head{value, salt.value_or(term::zero)};
    host.set_calldata(concat(host.path, symbolic::words_data(host.store, head), code));
    host.set_code(deployer, symbolic::constant_data(host.store, deployer_code(salt.has_value())));
    host.set_callee(deployer);
    host.set_payment(creator, term::zero);
}

}  // namespace

/// Under Forge there is no such frame, so its revert undoes nothing: the nonce stays used.
void end_deployment(Host& host, const FrameView& frame) {
    host.set_code(frame.callee, {});
    host.commit();
    carry_lasting_changes(host, frame, Exit::success);
}

Cheatcodes deployment_cheatcodes() {
    Cheatcodes table;
    for (const std::string arguments : {"", ",bytes"}) {
        for (const char* rest : {")", ",uint256)", ",bytes32)", ",uint256,bytes32)"})
            table.push_back({"deployCode(string" + arguments + rest, deploy});
    }
    return table;
}

}  // namespace assay::check
