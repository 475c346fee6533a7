#include "project/artifact_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/hex.hpp"
#include "base/line_ends.hpp"
#include "base/strings.hpp"
#include "base/text.hpp"
#include "crypto/keccak.hpp"
#include "project/output_json.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

constexpr size_t longest_code = size_t{1} << 20U;
constexpr size_t link_digits = 2 * Address::size();

/// The first of these members that is there.
Lookup first_of(Element object, std::initializer_list<const char*> pointers) {
    for (const char* pointer : pointers) {
        if (Lookup found = object.at_pointer(pointer); found.error() == simdjson::SUCCESS)
            return found;
    }
    return simdjson::NO_SUCH_FIELD;
}

/// A library that is not linked leaves `__$hash$__` in the hex.
Code read_hex(std::string_view spaced) {
    std::string text = without_blanks(spaced);
    if (text.size() > 2 * longest_code) throw InputError("the code is longer than 1 MiB");
    const size_t prefix = hex_prefix_size(text);
    Code code;
    for (size_t at = text.find("__"); at != std::string::npos; at = text.find("__", at)) {
        if (at + link_digits > text.size() || at % 2 != 0) break;
        code.libraries.push_back(
            {text.substr(at, link_digits), (at - prefix) / 2, Address::size()});
        text.replace(at, link_digits, link_digits, '0');
    }
    code.bytes = parse_hex(text);
    return code;
}

void add_places(const Code& code, const std::string& name, Element places,
                std::vector<Placeholder>& list) {
    for (const Element place : places) {
        const Placeholder placeholder{name, place["start"].get_uint64(),
                                      place["length"].get_uint64()};
        if (placeholder.length > Hash::size() || placeholder.offset > code.bytes.size() ||
            placeholder.offset + placeholder.length > code.bytes.size()) {
            throw InputError("a reference to " + name + " lies outside the code");
        }
        list.push_back(placeholder);
    }
}

/// The names of state variables, by the ids of their syntax nodes.
using Names = std::map<std::string, std::string>;

void collect_names(Element node, Names& names) {
    if (text_of(node["nodeType"]) == "VariableDeclaration") {
        names[std::to_string(node["id"].get_int64().value())] = text_of(node["name"]);
    }
    if (!node["nodes"].is_array()) return;
    for (const Element child : node["nodes"]) collect_names(child, names);
}

Code read_code(Lookup entry, Lookup links, Lookup immutables, const Names& names) {
    Code code = read_hex(entry.is_object() ? text_of(entry["object"]) : text_of(entry));
    if (entry.is_object()) links = entry["linkReferences"];
    if (entry.is_object()) immutables = entry["immutableReferences"];
    if (links.is_object()) {
        code.libraries.clear();
        for (const auto [file, in_file] : links.get_object()) {
            for (const auto [name, places] : in_file.get_object()) {
                add_places(code, fmt::format("{}:{}", file, name), places, code.libraries);
            }
        }
    }
    if (!immutables.is_object()) return code;
    std::vector<std::string> ids;
    for (const auto [id, places] : immutables.get_object()) ids.emplace_back(id);
    std::ranges::sort(ids, {}, [](const std::string& id) { return std::pair(id.size(), id); });
    std::set<std::string> used;
    for (size_t i = 0; i < ids.size(); ++i) {
        const auto name = names.find(ids[i]);
        const bool is_named = name != names.end() && used.insert(name->second).second;
        add_places(code, is_named ? name->second : fmt::format("#{}", i + 1), immutables[ids[i]],
                   code.immutables);
    }
    return code;
}

Contract read_contract(Element entry, const std::string& id, const Names& names) {
    const Lookup absent = simdjson::NO_SUCH_FIELD;
    Contract contract{
        .name = id.substr(id.rfind(':') + 1),
        .id = id,
        .creation =
            read_code(first_of(entry, {"/bytecode", "/evm/bytecode", "/bin", "/data/bytecode"}),
                      entry["linkReferences"], absent, names),
        .runtime =
            read_code(first_of(entry, {"/deployedBytecode", "/evm/deployedBytecode", "/bin-runtime",
                                       "/bytecode_runtime", "/data/deployedBytecode"}),
                      entry["deployedLinkReferences"], entry["immutableReferences"], names)};
    if (Lookup layout = first_of(entry, {"/storageLayout", "/storage-layout"});
        layout["storage"].is_array()) {
        contract.storage = {list_of(layout["storage"], read_variable), read_types(layout["types"])};
    }
    if (!entry["abi"].is_array()) return contract;
    for (const Element item : entry["abi"]) {
        try {
            read_other_abi_entry(item, contract);
            if (text_of(item["type"]) == "function")
                contract.functions.push_back(read_abi_function(item));
        } catch (const InputError&) {
            // The ABI only gives names, and a library's has types that no call can encode.
            continue;
        }
    }
    return contract;
}

Names names_in(Element output) {
    Names names;
    if (output["ast"].is_object()) collect_names(output["ast"], names);
    if (!output["sources"].is_object()) return names;
    for (const auto [file, source] : output["sources"].get_object()) {
        Lookup tree = first_of(source, {"/ast", "/AST"});
        if (tree.is_object()) collect_names(tree.value(), names);
    }
    return names;
}

/// Where the linker's mark is only the hash of a library's id, gives the id in its place.
void name_libraries(std::vector<Contract>& contracts, std::vector<std::string> ids) {
    for (const Contract& contract : contracts) ids.push_back(contract.id);
    std::map<std::string, std::string> by_mark;
    for (const std::string& id : ids) {
        by_mark["__$" + to_hex(crypto::keccak256(as_bytes(id))).substr(2, 34) + "$__"] = id;
    }
    for (Contract& contract : contracts) {
        for (Code* code : {&contract.creation, &contract.runtime}) {
            for (Placeholder& library : code->libraries) {
                if (by_mark.contains(library.name)) library.name = by_mark.at(library.name);
            }
        }
    }
}

/// The standard or combined JSON of a compiler.
std::vector<Contract> read_output(Element output) {
    const Names names = names_in(output);
    std::vector<Contract> contracts;
    for (const auto [key, entry] : output["contracts"].get_object()) {
        if (first_of(entry, {"/bin", "/bin-runtime"}).is_string()) {
            contracts.push_back(read_contract(entry, std::string(key), names));
            continue;
        }
        if (!entry.is_object()) continue;
        for (const auto [name, inner] : entry.get_object()) {
            if (!inner.is_object()) continue;
            contracts.push_back(read_contract(inner, fmt::format("{}:{}", key, name), names));
        }
    }
    name_libraries(contracts, {});
    return contracts;
}

/// The file that has the compiler's whole output for a Hardhat artifact. It need not exist.
fs::path build_info_of(Element artifact, const fs::path& file) {
    if (const std::string id = text_of(artifact["buildInfoId"]); !id.empty()) {
        const fs::path below = fs::path(text_of(artifact["sourceName"])) / file.filename();
        fs::path folder = fs::absolute(file).lexically_normal();
        for ([[maybe_unused]] const fs::path& part : below) folder = folder.parent_path();
        return folder / "build-info" / (id + ".output.json");
    }
    const fs::path pointer = fs::path(file).replace_extension(".dbg.json");
    if (!fs::is_regular_file(pointer)) return {};
    simdjson::dom::parser parser;
    return file.parent_path() / text_of(parser.parse(read_text(pointer))["buildInfo"]);
}

/// Hardhat 2 leaves the immutables out of an artifact, and Hardhat 3 their names.
void add_from_build_info(Contract& contract, Element artifact, const fs::path& file) {
    const fs::path build_info = build_info_of(artifact, file);
    if (!fs::is_regular_file(build_info)) return;
    simdjson::dom::parser parser;
    const Element output = parser.parse(read_text(build_info))["output"];
    const std::string source = text_of(first_of(artifact, {"/inputSourceName", "/sourceName"}));
    Lookup entry = output["contracts"][source][contract.name];
    if (!entry.is_object()) return;
    Contract whole = read_contract(entry.value(), contract.id, names_in(output));
    if (whole.runtime.bytes == contract.runtime.bytes) contract = std::move(whole);
}

/// Forge calls a file A.0.8.30.json or A.default.json if it has compiled A in several ways.
std::string id_of(Element artifact, const fs::path& file) {
    const Lookup target = artifact["metadata"]["settings"]["compilationTarget"];
    if (target.is_object()) {
        for (const auto [source, name] : target.get_object()) {
            return fmt::format("{}:{}", source, name.get_string().value());
        }
    }
    const std::string name = text_of(artifact["contractName"]);
    return name.empty() ? file.stem().string() : name;
}

/// Gives the code in a node's answer to eth_getCode, or else the document itself.
Element without_envelope(Element root) {
    if (root.is_array() && root.get_array().size() == 1) root = root.at(0);
    if (!root["jsonrpc"].is_string()) return root;
    if (root["result"].is_string()) return root["result"];
    const std::string error = text_of(first_of(root, {"/error/message", "/error"}));
    throw InputError(error.empty() ? "the node's answer holds no code"
                                   : "the node answered with an error: " + error);
}

void reject_failed_compilation(Element output) {
    if (!output["errors"].is_array()) return;
    for (const Element error : output["errors"]) {
        if (text_of(error["severity"]) != "error") continue;
        throw InputError("the compiler gave an error: " + text_of(error["message"]));
    }
}

std::vector<Contract> read_json(const std::string& text, const fs::path& file) try {
    simdjson::dom::parser parser;
    Element root = without_envelope(parser.parse(text));
    if (root.is_string()) return {contract_from_hex(file.stem(), root.get_string())};
    if (!root.is_object()) {
        throw InputError("is a list, such as an ABI or a batch of answers, and not one artifact");
    }
    const std::string format = text_of(root["_format"]);
    if (format == "hh3-sol-build-info-1" || format == "hh-sol-dbg-1") {
        const fs::path other = format.starts_with("hh3") ? file.stem().concat(".output.json")
                                                         : file.stem().replace_extension(".json");
        throw InputError(fmt::format("holds no code; {} beside it does", other.string()));
    }
    if (root["output"].is_object()) root = root["output"];
    reject_failed_compilation(root);
    if (root["contracts"].is_object()) return read_output(root);
    Contract contract = read_contract(root, id_of(root, file), names_in(root));
    if (format.starts_with("hh")) add_from_build_info(contract, root, file);
    return {contract};
} catch (const simdjson::simdjson_error& error) {
    throw InputError(std::string("cannot be read as JSON from a compiler: ") + error.what());
}

/// Hex alone; or as `solc --bin` prints it, below headings and above a list of its libraries.
std::vector<Contract> read_listing(std::string_view text, const std::string& stem) {
    struct Section {
        std::string id;
        std::string creation{};
        std::string runtime{};
    };
    constexpr std::string_view rule = "=======";
    std::vector<Section> sections;
    std::vector<std::string> libraries;
    std::string plain;
    std::string* digits = &plain;
    for (const std::string_view piece : pieces_of(text, '\n')) {
        const std::string_view line = trimmed(piece);
        if (line.starts_with(rule) && line.size() > 2 * rule.size()) {
            sections.emplace_back(
                std::string(trimmed(line.substr(rule.size(), line.size() - (2 * rule.size())))));
            digits = nullptr;
        } else if (line.starts_with("// $") && line.contains(" -> ")) {
            libraries.emplace_back(line.substr(line.find(" -> ") + 4));
        } else if (!sections.empty() && line.starts_with("Binary")) {
            digits =
                line.contains("runtime") ? &sections.back().runtime : &sections.back().creation;
        } else if (digits != nullptr) {
            *digits += line;
            if (!sections.empty()) digits = nullptr;
        }
    }
    std::vector<Contract> contracts;
    if (sections.empty()) contracts.push_back(contract_from_hex(stem, plain));
    for (const auto& [id, creation, runtime] : sections) {
        contracts.push_back({.name = id.substr(id.rfind(':') + 1),
                             .id = id,
                             .creation = read_hex(creation),
                             .runtime = read_hex(runtime)});
    }
    name_libraries(contracts, libraries);
    return contracts;
}

}  // namespace

Contract contract_from_hex(const std::string& name, std::string_view text) {
    const Code code = read_hex(text);
    return {.name = name, .id = name, .creation = code, .runtime = code};
}

std::vector<Contract> read_contracts(const std::string& text, const fs::path& file) {
    const size_t first = text.find_first_not_of(" \t\r\n");
    const bool is_json = first != std::string::npos && text.find_first_of("{[\"") == first;
    return is_json ? read_json(text, file) : read_listing(without_bare_cr(text), file.stem());
}

}  // namespace assay::project
