#include <fmt/format.h>

#include "base/hex.hpp"
#include "check/equiv/scenario.hpp"
#include "generated/opcodes.hpp"

namespace assay::check::equiv {
namespace {

namespace op = generated::op;
using Kind = Event::Kind;

// It needs no library. The storage at each call is summed up from Forge's record of accesses.
constexpr std::string_view layout = R"(// SPDX-License-Identifier: UNLICENSED
pragma solidity >=0.8.0;

interface AssayVm {{
    struct Chain {{ uint256 fork; uint256 id; }}
    struct Log {{ bytes32[] topics; bytes data; address emitter; }}
    struct Slot {{
        address account; bytes32 slot; bool isWrite; bytes32 before; bytes32 value; bool reverted;
    }}
    struct Access {{
        Chain chain; uint8 kind; address account; address accessor; bool initialized;
        uint256 oldBalance; uint256 newBalance; bytes code; uint256 value; bytes data;
        bool reverted; Slot[] slots; uint64 depth;
    }}
    function chainId(uint256) external;
    function coinbase(address) external;
    function deal(address, uint256) external;
    function etch(address, bytes calldata) external;
    function fee(uint256) external;
    function getRecordedLogs() external returns (Log[] memory);
    function prank(address, address) external;
    function prevrandao(bytes32) external;
    function recordLogs() external;
    function roll(uint256) external;
    function startStateDiffRecording() external;
    function stopAndReturnStateDiff() external returns (Access[] memory);
    function store(address, bytes32, bytes32) external;
    function txGasPrice(uint256) external;
    function warp(uint256) external;
}}

contract AssayDifference {{
    AssayVm constant vm = AssayVm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);
    address constant SUBJECT = {self};
    bytes constant FIRST = hex"{first}";
    bytes constant SECOND = hex"{second}";

    function test_same() external {{
        require(keccak256(observe(FIRST)) == keccak256(observe(SECOND)), "{failure}");
    }}

    // Each run reverts with what it saw, so that the next starts from the same state.
    function observe(bytes memory code) private returns (bytes memory seen) {{
        (, seen) = address(this).call(abi.encodeWithSelector(this.run.selector, code));
    }}

    function run(bytes calldata code) external {{
{set_up}        vm.etch(SUBJECT, code);
        vm.recordLogs();
        vm.startStateDiffRecording();
        vm.prank({sender}, {origin});
        (bool ok, bytes memory seen) = SUBJECT.call{{value: {value}}}(hex"{calldata}");
        bytes32 effects = sumUp(vm.stopAndReturnStateDiff());
        AssayVm.Log[] memory logs = vm.getRecordedLogs();
        seen = ok ? abi.encode(ok, seen, effects, logs) : abi.encode(ok, seen);
        assembly {{ revert(add(seen, 32), mload(seen)) }}
    }}

    function runSubject() private {{
        (bool ok,) = SUBJECT.call("");
        require(ok);
    }}

    function sumUp(AssayVm.Access[] memory accesses) private pure returns (bytes32 calls) {{
        bytes32 written;
        for (uint256 i = 0; i < accesses.length; i++) {{
            AssayVm.Access memory access = accesses[i];
            if (access.accessor == SUBJECT && access.kind < 6) {{
                bytes32 message = keccak256(abi.encode(access.kind, access.value, access.data));
                calls = keccak256(abi.encode(calls, written, access.account, message));
            }}
            for (uint256 j = 0; j < access.slots.length; j++) {{
                AssayVm.Slot memory slot = access.slots[j];
                if (!slot.isWrite || slot.reverted || slot.account != SUBJECT) continue;
                written ^= keccak256(abi.encode(slot.slot, slot.before));
                written ^= keccak256(abi.encode(slot.slot, slot.value));
            }}
        }}
        return calls ^ written;
    }}
}}
)";

std::string digits(ByteView bytes) { return to_hex(bytes).substr(2); }

/// Whether they differ in something that the test looks at.
bool shows_under_forge(Observations observations) {
    for (Observation& seen : observations) {
        std::erase_if(seen.events,
                      [](const Event& event) { return event.kind == Kind::transient_write; });
        for (Event& event : seen.events) event.gas.reset();
        // Logs and calls are recorded apart.
        std::ranges::stable_partition(seen.events,
                                      [](const Event& event) { return event.kind == Kind::log; });
    }
    return differ(observations);
}

std::string set_up(const Scenario& scenario, const Observations& observations) {
    std::string text;
    const auto add = [&](const std::string& line) { text += "        " + line + ";\n"; };
    const auto& [a, b] = observations;
    const evm::BlockEnvironment& block = scenario.block;
    const auto set = [&](op::Opcode opcode, const char* cheat, const std::string& value) {
        if (a.has_run[opcode] || b.has_run[opcode]) add(fmt::format("vm.{}({})", cheat, value));
    };
    set(op::TIMESTAMP, "warp", to_decimal(block.timestamp));
    set(op::NUMBER, "roll", to_decimal(block.number));
    set(op::CHAINID, "chainId", to_decimal(block.chain_id));
    set(op::COINBASE, "coinbase", project::with_checksum(block.coinbase));
    set(op::PREVRANDAO, "prevrandao", to_hex(to_hash(block.prev_randao)));
    set(op::BASEFEE, "fee", to_decimal(block.base_fee));
    set(op::GASPRICE, "txGasPrice", to_decimal(scenario.gas_price));
    for (const auto& [address, account] : scenario.accounts) {
        if (address != scenario.self && address != scenario.sender && address != clock_address() &&
            !a.accounts.contains(address) && !b.accounts.contains(address)) {
            continue;
        }
        const std::string name = project::with_checksum(address);
        add(fmt::format("vm.deal({}, {})", name, to_decimal(account.balance)));
        if (!account.code.empty())
            add(fmt::format(R"(vm.etch({}, hex"{}"))", name, digits(account.code)));
    }
    for (const auto& [key, value] : scenario.storage) {
        if (!a.slots.contains(key) && !b.slots.contains(key)) continue;
        add(fmt::format("vm.store(SUBJECT, {}, {})", to_hex(to_hash(key)), to_hex(to_hash(value))));
    }
    for (const auto& [key, value] : scenario.transient) {
        // PUSH32 value PUSH32 key TSTORE
        add(fmt::format(R"(vm.etch(SUBJECT, hex"7f{}7f{}5d"))", digits(to_hash(value)),
                        digits(to_hash(key))));
        add("runSubject()");
    }
    return text;
}

}  // namespace

std::expected<std::string, std::string> forge_test(const Scenario& scenario,
                                                   const Observations& observations,
                                                   const std::string& failure) {
    if (scenario.creates) return std::unexpected("Forge cannot create both at one address");
    if (!shows_under_forge(observations)) {
        return std::unexpected(
            "Forge records no gas limits, transient storage or order of logs among calls");
    }
    const auto address = project::with_checksum;
    return fmt::format(
        layout, fmt::arg("self", address(scenario.self)),
        fmt::arg("first", digits(scenario.codes[0])), fmt::arg("second", digits(scenario.codes[1])),
        fmt::arg("failure", failure), fmt::arg("set_up", set_up(scenario, observations)),
        fmt::arg("sender", address(scenario.sender)), fmt::arg("origin", address(scenario.origin)),
        fmt::arg("value", to_decimal(scenario.value)),
        fmt::arg("calldata", digits(scenario.calldata)));
}

}  // namespace assay::check::equiv
