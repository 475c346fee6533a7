// Cheatcodes that look beyond the EVM: at variables, commands and the compiler's artifacts.
#include <algorithm>
#include <filesystem>
#include <ranges>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/strings.hpp"
#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/strings.hpp"
#include "check/foundry/foundry.hpp"
#include "check/machine/outside.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

using project::AbiType;
using project::AbiValue;
using Kind = AbiType::Kind;
using symbolic::constant_data;
using symbolic::Stop;

[[noreturn]] void give_up(const Cheat& cheat, const std::string& why) {
    throw Stop{Stop::Kind::unknown, "vm." + cheat.signature.name + " " + why};
}

/// A list's delimiter is the second argument.
AbiValue parse_variable(const Cheat& cheat, const AbiType& type, const std::string& text) try {
    if (type.kind != Kind::dynamic_array) return parse_value(type, text);
    AbiValue list;
    const std::string delimiter = cheat.text(1);
    for (const auto piece : std::views::split(text, delimiter)) {
        const std::string_view item = trimmed(std::string_view(piece));
        // Forge takes such a list for an empty one.
        if (item.empty() && list.items.empty()) break;
        list.items.push_back(parse_value(type.components[0], item));
    }
    return list;
} catch (const InputError&) {
    // The value may be a secret, so it is not shown.
    give_up(cheat, "cannot read $" + cheat.text(0) + " as a " + type.canonical());
}

bool answer_variable(const Cheat& cheat, const AbiType& type) {
    const auto text = cheat.start.outside->variable(cheat.text(0));
    if (!text) return false;
    cheat.answer_constant(type, parse_variable(cheat, type, *text));
    return true;
}

auto required_variable(const std::string& type_name) {
    return [type = project::parse_type(type_name)](const Cheat& cheat) {
        if (!answer_variable(cheat, type)) give_up(cheat, "finds no variable $" + cheat.text(0));
    };
}

/// The default is the last argument, so its encoding is all that follows its offset.
void optional_variable(const Cheat& cheat) {
    Host& host = cheat.host;
    const auto& inputs = cheat.signature.inputs;
    if (answer_variable(cheat, inputs.back())) return;
    const Term last = cheat.word(inputs.size() - 1);
    if (!inputs.back().is_dynamic()) return cheat.answer({last});
    if (!host.decide(host.store.lt(last, cheat.arguments.size))) give_up(cheat, "is malformed");
    const Data tail =
        slice(host.path, cheat.arguments, last, host.store.sub(cheat.arguments.size, last));
    host.set_output(concat(host.path, symbolic::word_data(term::small(symbolic::word_size)), tail));
}

void variable_exists(const Cheat& cheat) {
    cheat.answer({cheat.start.outside->variable(cheat.text(0)) ? term::one : term::zero});
}

void ffi(const Cheat& cheat) {
    const std::vector<AbiValue> values = cheat.constants();
    std::vector<std::string> command;
    for (const AbiValue& word : values.front().items) command.emplace_back(as_text(word.bytes));
    cheat.host.drop_if_infeasible();
    const Outside::Output output = cheat.start.outside->run(command);
    if (!output) give_up(cheat, output.error());

    const std::string_view text = trimmed(*output);
    const std::string_view digits = text.substr(hex_prefix_size(text));
    const bool is_hex =
        digits.size() % 2 == 0 && digits.find_first_not_of("0123456789abcdefABCDEF") == digits.npos;
    const Bytes bytes = is_hex ? parse_hex(text) : to_bytes(as_bytes(text));
    cheat.answer_bytes(constant_data(cheat.host.store, bytes));
}

/// Takes "Vault", "Vault.sol", "Vault.sol:Vault" or "out/Vault.sol/Vault.json".
const project::Contract& artifact(const Cheat& cheat) {
    std::string name = cheat.text(0);
    const std::filesystem::path path = name;
    if (name.ends_with(".json")) {
        name = path.parent_path().filename().string() + ":" + path.stem().string();
    }
    auto found = cheat.start.outside->find_contracts(cheat.project, name);
    if (found.size() > 1 && name.ends_with(".sol")) {
        found = cheat.project.find_contracts(name + ":" + path.stem().string());
    }
    if (found.size() == 1) return *found.front();
    give_up(cheat, "finds " + std::to_string(found.size()) + " contracts named " + name);
}

/// Deploys the libraries that the test itself does not use.
Data linked(const Cheat& cheat, const project::Code& code) {
    Host& host = cheat.host;
    for (const project::Placeholder& link : code.libraries) {
        const Term address = host.store.constant(to_word(library_address(link.name)));
        if (!host.code(address).empty()) continue;
        const auto found = cheat.project.find_contracts(link.name);
        if (found.empty()) give_up(cheat, "lacks the library " + link.name);
        // Until it is linked, so that libraries which name each other are deployed once.
        host.set_code(address, {.size = term::one});
        host.set_code(address, linked(cheat, found.front()->runtime));
    }
    return constant_data(host.store, code.link(library_address));
}

Data code_of(const Cheat& cheat, project::Code project::Contract::* part) {
    const project::Code& code = artifact(cheat).*part;
    if (code.bytes.empty() && cheat.is_strict()) cheat.refuse("the contract has no code");
    return linked(cheat, code);
}

auto get_code(project::Code project::Contract::* part) {
    return [part](const Cheat& cheat) { cheat.answer_bytes(code_of(cheat, part)); };
}

}  // namespace

Data creation_code(const Cheat& cheat) { return code_of(cheat, &project::Contract::creation); }

Cheatcodes outside_cheatcodes() {
    Cheatcodes table{{"envExists(string)", variable_exists},
                     {"ffi(string[])", ffi},
                     {"getCode(string)", get_code(&project::Contract::creation)},
                     {"getDeployedCode(string)", get_code(&project::Contract::runtime)}};
    const std::map<std::string, std::string> types{
        {"envBool", "bool"},       {"envUint", "uint256"},    {"envInt", "int256"},
        {"envAddress", "address"}, {"envBytes32", "bytes32"}, {"envString", "string"},
        {"envBytes", "bytes"}};
    for (const auto& [name, type] : types) {
        table.push_back({name + "(string)", required_variable(type)});
        table.push_back({name + "(string,string)", required_variable(type + "[]")});
        table.push_back({"envOr(string," + type + ")", optional_variable});
        table.push_back({"envOr(string,string," + type + "[])", optional_variable});
    }
    return table;
}

}  // namespace assay::check
