#include "project/output_json.hpp"

namespace assay::project {
namespace {

AbiType read_parameter(Element entry) {
    AbiType type = parse_type(text_of(entry["type"]), list_of(entry["components"], read_parameter));
    type.name = text_of(entry["name"]);
    type.internal_type = text_of(entry["internalType"]);
    return type;
}

Signature read_signature(Element entry) {
    Signature signature{text_of(entry["name"]), list_of(entry["inputs"], read_parameter)};
    signature.selector = selector_of(signature.canonical());
    return signature;
}

Event read_event(Element entry) {
    const auto is_indexed = [](Element input) { return input["indexed"].get_bool().value(); };
    return {read_signature(entry), list_of(entry["inputs"], is_indexed)};
}

}  // namespace

Function read_abi_function(Element entry) {
    using enum Mutability;
    Function function;
    static_cast<Signature&>(function) = read_signature(entry);
    function.outputs = list_of(entry["outputs"], read_parameter);
    function.mutability =
        choice<Mutability>(text_of(entry["stateMutability"]), {{"pure", pure},
                                                               {"view", view},
                                                               {"nonpayable", nonpayable},
                                                               {"payable", payable},
                                                               {"", payable}});
    return function;
}

void read_other_abi_entry(Element entry, Contract& contract) {
    const std::string type = text_of(entry["type"]);
    if (type == "error") contract.errors.push_back(read_signature(entry));
    if (type == "event") contract.events.push_back(read_event(entry));
    if (type == "constructor") contract.constructor_inputs = read_signature(entry).inputs;
    contract.has_fallback |= type == "fallback";
    contract.has_receive |= type == "receive";
}

StorageVariable read_variable(Element entry) {
    return {.name = text_of(entry["label"]),
            .slot = parse_word(text_of(entry["slot"])),
            .offset = static_cast<unsigned>(entry["offset"].get_uint64().value()),
            .type = text_of(entry["type"])};
}

std::map<std::string, StorageType> read_types(Lookup entry) {
    using enum StorageType::Encoding;
    std::map<std::string, StorageType> types;
    if (!entry.is_object()) return types;
    for (const auto [name, type] : entry.get_object()) {
        types[std::string(name)] = {
            .encoding = choice<StorageType::Encoding>(text_of(type["encoding"]),
                                                      {{"inplace", inplace},
                                                       {"mapping", mapping},
                                                       {"dynamic_array", dynamic_array},
                                                       {"bytes", bytes}}),
            .label = text_of(type["label"]),
            .size_in_bytes = parse_word(text_of(type["numberOfBytes"])),
            .key = text_of(type["key"]),
            .value = text_of(type["value"]) + text_of(type["base"]),
            .members = list_of(type["members"], read_variable)};
    }
    return types;
}

}  // namespace assay::project
