// The test does not inherit from the contract that it is about, or it would repeat all that
// contract's tests. It builds the contract at its own address, where the counterexample expects it.
#include "report/forge_test.hpp"

#include <fmt/format.h>

#include "base/file.hpp"
#include "base/hex.hpp"
#include "check/foundry/foundry.hpp"
#include "project/abi.hpp"
#include "project/host.hpp"
#include "report/text.hpp"

namespace assay::report {
namespace {

namespace fs = std::filesystem;
using check::Call;
using check::Script;
using project::with_checksum;

constexpr std::string_view mark = "// Written by assay, which may replace this file.\n";

// It needs no library. It suits every compiler since 0.5.3, or since 0.8 if `svm` is used.
constexpr std::string_view layout = R"(// SPDX-License-Identifier: UNLICENSED
pragma solidity >=0.5.3;

import {{{contract} as Subject}} from "{path}";

interface AssayVm {{
    function chainId(uint256) external;
    function deal(address, uint256) external;
    function etch(address, bytes calldata) external;
    function getNonce(address) external returns (uint64);
    function prank(address, address) external;
    function roll(uint256) external;
    function setNonceUnsafe(address, uint64) external;
    function startBroadcast(address) external;
    function stopBroadcast() external;
    function store(address, bytes32, bytes32) external;
    function warp(uint256) external;
}}

contract AssayCaller {{
    AssayVm constant vm = AssayVm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);

    function run(address to, uint256 value, bytes memory data)
        internal
        returns (bool ok, bytes memory output)
    {{
        uint256 size;
        assembly {{
            ok := call(gas(), to, value, add(data, 32), mload(data), 0, 0)
            size := returndatasize()
        }}
        output = new bytes(size);
        assembly {{
            returndatacopy(add(output, 32), 0, size)
        }}
    }}
}}

// Stands in a sender's account until it is called. A prank would forbid the callee its own pranks.
contract AssayRelay is AssayCaller {{
    function relay(bytes memory code, uint64 nonce, address to, uint256 value, bytes memory data)
        public
        returns (bool, bytes memory)
    {{
        vm.stopBroadcast();
        vm.setNonceUnsafe(tx.origin, nonce);
        vm.etch(address(this), code);
        return run(to, value, data);
    }}
}}

contract {name} is AssayCaller {{
    address constant SUBJECT = {subject};
    address constant DEPLOYER = {deployer};
    address constant SENDER = 0x1804c8AB1F12E6bbf3894d4083f33e07309d1f38;

    // {failure}
    function test_counterexample() external {{
        bool ok;
        bytes memory output;
{body}    }}

    function deploy() private {{
        vm.chainId({chain_id});
        vm.warp({timestamp});
        vm.roll({number});
        vm.deal(SUBJECT, {balance});
        vm.setNonceUnsafe(SUBJECT, 1);
        vm.etch(SUBJECT, type(Subject).creationCode);
        (bool ok, bytes memory code) = send(DEPLOYER, DEPLOYER, SUBJECT, 0, "");
        if (!ok) fail(code);
        vm.etch(SUBJECT, code);
    }}

    function send(address sender, address origin, address to, uint256 value, bytes memory data)
        private
        returns (bool, bytes memory)
    {{
        if (sender.balance < value) vm.deal(sender, value);
        bytes memory code = codeOf(sender);
        (bool canRelay,) = address(vm).call(
            abi.encodeWithSelector(vm.etch.selector, sender, type(AssayRelay).runtimeCode)
        );
        if (!canRelay) {{
            vm.prank(sender, origin);
            return run(to, value, data);
        }}
        uint64 nonce = vm.getNonce(origin);
        vm.startBroadcast(origin);
        return AssayRelay(sender).relay(code, nonce, to, value, data);
    }}

    function codeOf(address account) private view returns (bytes memory code) {{
        uint256 size;
        assembly {{
            size := extcodesize(account)
        }}
        code = new bytes(size);
        assembly {{
            extcodecopy(account, add(code, 32), 0, size)
        }}
    }}

    function fail(bytes memory reason) private pure {{
        assembly {{
            revert(add(reason, 32), mload(reason))
        }}
    }}
}}
{stand_in})";

constexpr std::string_view stand_in_layout = R"(
interface AssayMocks {{
    function mockCalls(address, bytes calldata, bytes[] calldata) external;
}}

// Stands at the address of `svm`. The calls that return a value are mocked.
contract AssaySvm {{
    AssayVm constant vm = AssayVm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D);
    uint256 calls;

    function enableSymbolicStorage(address{account}) external {{
        calls += 1;
{stores}    }}
}}
)";

constexpr std::string_view svm = "0xF3993A62377BCd56AE39D773740A5390411E8BC9";

std::string literal(ByteView bytes) { return "hex\"" + to_hex(bytes).substr(2) + "\""; }

/// For the inside of a string literal.
std::string escaped(std::string_view text) {
    std::string result;
    for (const unsigned char letter : text) {
        const bool is_plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
        result += is_plain ? std::string(1, letter) : fmt::format("\\x{:02x}", letter);
    }
    return result;
}

/// For a line comment. Forge reads settings, `ffi` among them, from comments that name it.
std::string commented(std::string_view text) {
    std::string result = printable(text);
    for (const std::string_view word : {"forge-config:", "SPDX-License-Identifier:"}) {
        for (size_t at = 0; (at = result.find(word, at)) != std::string::npos;) {
            result.replace(at + word.size() - 1, 1, "\\x3a");
        }
    }
    return result;
}

class Body {
public:
    explicit Body(const check::Counterexample& found) {
        const Script& script = found.script;
        for (const check::NamedValue& value : found.values) {
            add("// " + commented(value.name + " = " + value.value));
        }
        needs_stand_in(script) ? add_answers(script)
                               : add(fmt::format("vm.etch({}, hex\"00\");", svm));
        add("deploy();");
        for (const Bytes& calldata : script.set_up) {
            add("(ok, output) = send(SENDER, SENDER, SUBJECT, 0, " + literal(calldata) + ");");
            add("if (!ok) fail(output);");
        }
        for (const Call& call : found.calls) add_call(call);
        if (found.calls.back().function != "constructor") add_verdict(script);
    }

    static bool needs_stand_in(const Script& script) {
        return !script.answers.empty() || !script.storages.empty();
    }

    std::string text;

private:
    void add(const std::string& line) { text += "        " + line + "\n"; }

    void add_answers(const Script& script) {
        add(fmt::format("vm.etch({}, type(AssaySvm).runtimeCode);", svm));
        add("bytes[] memory answers;");
        for (const auto& [request, answers] : script.answers) {
            add(fmt::format("answers = new bytes[]({});", answers.size()));
            for (size_t i = 0; i < answers.size(); ++i) {
                add(fmt::format("answers[{}] = {};", i, literal(answers[i])));
            }
            add(fmt::format("AssayMocks(address(vm)).mockCalls({}, {}, answers);", svm,
                            literal(request)));
        }
    }

    /// One before the last may revert once the fault is mended.
    void add_call(const Call& call) {
        if (call.function == "constructor") return;
        text += "\n";
        if (call.timestamp) add("vm.warp(" + to_decimal(*call.timestamp) + ");");
        if (call.block_number) add("vm.roll(" + to_decimal(*call.block_number) + ");");
        const std::string to = with_checksum(call.to);
        if (call.is_wait) {
            return add(fmt::format("vm.deal({0}, address({0}).balance + {1});", to,
                                   to_decimal(call.value)));
        }
        std::string arguments;
        for (const check::NamedValue& argument : call.arguments) {
            arguments += arguments.empty() ? "" : ", ";
            arguments += (argument.name.empty() ? "" : argument.name + " = ") + argument.value;
        }
        add("// " + commented(call.contract + "." + call.function + "(" + arguments + ")"));
        add("(ok, output) = send(");
        add(fmt::format("    {}, {},", with_checksum(call.sender),
                        with_checksum(call.origin.value_or(call.sender))));
        add(fmt::format("    {}, {},", to, to_decimal(call.value)));
        add("    " + literal(call.calldata));
        add(");");
    }

    void add_verdict(const Script& script) {
        if (script.only_failure) {
            add("if (!ok && keccak256(output) == keccak256(" + literal(*script.only_failure) +
                ")) fail(output);");
        } else {
            add("if (!ok) fail(output);");
        }
        if (script.must_return_true)
            add("require(abi.decode(output, (bool)), \"it returns false\");");
        if (!script.has_failure_flag) return;
        add("(ok, output) = SUBJECT.call(abi.encodeWithSignature(\"failed()\"));");
        add("require(!abi.decode(output, (bool)), \"the DSTest failure flag is set\");");
    }
};

std::string stand_in_for(const Script& script) {
    if (!Body::needs_stand_in(script)) return "";
    std::string stores;
    for (size_t i = 0; i < script.storages.size(); ++i) {
        for (const auto& [key, value] : script.storages[i]) {
            stores += fmt::format("        if (calls == {}) vm.store(account, {}, {});\n", i + 1,
                                  literal(to_hash(key)), literal(to_hash(value)));
        }
    }
    return fmt::format(stand_in_layout, fmt::arg("account", stores.empty() ? "" : " account"),
                       fmt::arg("stores", stores));
}

}  // namespace

std::string quoted_for_shell(const std::string& word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("_-./").contains(letter);
    };
    if (std::ranges::all_of(word, is_plain)) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    return quoted + "'";
}

std::optional<std::string> replace_written_test(const fs::path& file, const std::string& test) try {
    if (fs::is_symlink(file) || (fs::exists(file) && !read_file(file).starts_with(mark))) {
        return file.string() + " is in the way";
    }
    project::write_file(file, std::string(mark) + test);
    return std::nullopt;
} catch (const std::runtime_error& error) {
    return error.what();
}

std::expected<fs::path, std::string> write_forge_test(const check::Result& result,
                                                      const fs::path& folder,
                                                      const project::Project& project) try {
    const fs::path root = project.root;
    const project::TestBlock& block = project.test_block;
    const project::TestSettings settings = project::read_test_settings(root);
    const check::Counterexample& found = *result.counterexample;
    if (found.start != check::Counterexample::Start::deployment) {
        return std::unexpected("it starts from an assumed state");
    }
    if (!found.script.obstacle.empty()) return std::unexpected(found.script.obstacle);

    // Overloads, and contracts of one name, each get a file of their own.
    const auto tag = project::selector_of(result.contract_id() + "." + result.signature);
    const std::string name = fmt::format("{}_{}_{:08x}", result.contract, result.name, tag);
    const fs::path file = folder / (name + ".t.sol");
    const fs::path subject = (root / result.contract_file).lexically_relative(folder);
    const auto obstacle = replace_written_test(
        file, fmt::format(layout, fmt::arg("contract", result.contract),
                          fmt::arg("path", escaped("./" + subject.string())),
                          fmt::arg("name", name), fmt::arg("failure", commented(found.failure)),
                          fmt::arg("subject", with_checksum(check::test_address(settings))),
                          fmt::arg("deployer", with_checksum(to_address(settings.sender))),
                          fmt::arg("balance", to_decimal(settings.initial_balance)),
                          fmt::arg("chain_id", to_decimal(block.chain_id)),
                          fmt::arg("timestamp", to_decimal(block.timestamp)),
                          fmt::arg("number", to_decimal(block.number)),
                          fmt::arg("body", Body(found).text),
                          fmt::arg("stand_in", stand_in_for(found.script))));
    if (obstacle) return std::unexpected(*obstacle);
    return file.lexically_relative(root);
} catch (const std::runtime_error& error) {
    return std::unexpected(error.what());
}

}  // namespace assay::report
