#include "report/artifact.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "base/hex.hpp"
#include "project/syntax.hpp"

namespace assay::report {
namespace {

using Json = nlohmann::ordered_json;
using project::AbiType;

constexpr const char* version_key = "assayArtifact";
constexpr int artifact_version = 1;

Json parameters(const std::vector<AbiType>& types) {
    Json all = Json::array();
    for (const AbiType& type : types) {
        Json entry = {
            {"name", type.name}, {"type", type.canonical()}, {"internalType", type.internal_type}};
        const AbiType* item = &type;
        while (item->kind != AbiType::Kind::tuple && !item->components.empty())
            item = item->components.data();
        if (item->kind == AbiType::Kind::tuple) {
            entry["type"] = "tuple" + type.canonical().substr(item->canonical().size());
            entry["components"] = parameters(item->components);
        }
        all.push_back(std::move(entry));
    }
    return all;
}

Json entry_of(const char* type, const project::Signature& signature) {
    return {{"type", type}, {"name", signature.name}, {"inputs", parameters(signature.inputs)}};
}

Json abi_of(const project::Project& project, const project::Contract& contract) {
    constexpr std::array mutabilities = {"pure", "view", "nonpayable", "payable"};
    Json abi = Json::array();
    for (const project::Node* member : project.syntax->of(contract).children("nodes")) {
        const std::string_view kind = member->text("kind");
        if (kind != "constructor" && kind != "receive") continue;
        abi.push_back({{"type", kind}, {"stateMutability", member->text("stateMutability")}});
        if (kind == "constructor") abi.back()["inputs"] = parameters(contract.constructor_inputs);
    }
    for (const project::Function& function : contract.functions) {
        abi.push_back(entry_of("function", function));
        abi.back()["outputs"] = parameters(function.outputs);
        abi.back()["stateMutability"] = mutabilities.at(static_cast<size_t>(function.mutability));
    }
    for (const project::Event& event : contract.events) {
        abi.push_back(entry_of("event", event));
        for (size_t i = 0; i < event.inputs.size(); ++i) {
            abi.back()["inputs"][i]["indexed"] = static_cast<bool>(event.is_indexed[i]);
        }
        abi.back()["anonymous"] = false;
    }
    for (const project::Signature& error : contract.errors) abi.push_back(entry_of("error", error));
    return abi;
}

}  // namespace

std::string to_artifact(const project::Project& project, const project::Contract& contract,
                        const std::string& proof) {
    const Json artifact = {{version_key, artifact_version},
                           {"contractName", contract.name},
                           {"abi", abi_of(project, contract)},
                           {"bytecode", {{"object", to_hex(contract.creation.bytes)}}},
                           {"deployedBytecode", {{"object", to_hex(contract.runtime.bytes)}}},
                           {"metadata",
                            {{"compiler", {{"version", contract.compiler.version}}},
                             {"settings", Json::parse(contract.compiler.json)}}},
                           {"proof", Json::parse(proof)}};
    return artifact.dump(2) + "\n";
}

bool is_artifact(const std::string& text) {
    return Json::parse(text, nullptr, false).contains(version_key);
}

}  // namespace assay::report
