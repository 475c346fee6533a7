#include "project/artifact.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/file.hpp"
#include "base/hex.hpp"
#include "project/build.hpp"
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
Code read_hex(std::string text) {
    std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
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
        .creation = read_code(first_of(entry, {"/bytecode", "/evm/bytecode", "/bin"}),
                              entry["linkReferences"], absent, names),
        .runtime = read_code(first_of(entry, {"/deployedBytecode", "/evm/deployedBytecode",
                                              "/bin-runtime", "/bytecode_runtime"}),
                             entry["deployedLinkReferences"], entry["immutableReferences"], names)};
    if (Lookup layout = entry["storageLayout"]; layout["storage"].is_array()) {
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

std::vector<Contract> read_json(const std::string& text, const std::string& stem) {
    simdjson::dom::parser parser;
    Element root = parser.parse(text);
    if (root["output"]["contracts"].is_object()) root = root["output"];
    Names names;
    if (root["ast"].is_object()) collect_names(root["ast"], names);
    if (root["sources"].is_object()) {
        for (const auto [file, source] : root["sources"].get_object()) {
            if (Lookup tree = first_of(source, {"/ast", "/AST"}); tree.is_object())
                collect_names(tree.value(), names);
        }
    }
    if (!root["contracts"].is_object()) {
        const std::string name = text_of(root["contractName"]);
        return {read_contract(root, name.empty() ? stem : name, names)};
    }
    std::vector<Contract> contracts;
    for (const auto [key, entry] : root["contracts"].get_object()) {
        if (first_of(entry, {"/bin", "/bin-runtime"}).is_string()) {
            contracts.push_back(read_contract(entry, std::string(key), names));
            continue;
        }
        for (const auto [name, inner] : entry.get_object()) {
            contracts.push_back(read_contract(inner, fmt::format("{}:{}", key, name), names));
        }
    }
    return contracts;
}

Project read_compiled(const fs::path& file) {
    std::string text = read_file(file);
    if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    Project project{.root = fs::absolute(file).parent_path(),
                    .sources = {{.path = file.filename()}}};
    const auto reject = [&](const std::exception& error) {
        return InputError(fmt::format("{}: {}", file.string(), error.what()));
    };
    try {
        const size_t first = text.find_first_not_of(" \t\r\n");
        if (file.extension() == ".json" || (first != std::string::npos && text[first] == '{')) {
            project.contracts = read_json(text, file.stem());
        } else {
            const Code code = read_hex(std::move(text));
            project.contracts = {
                {.name = file.stem(), .id = file.stem(), .creation = code, .runtime = code}};
        }
    } catch (const simdjson::simdjson_error& error) {
        throw reject(error);
    } catch (const InputError& error) {
        throw reject(error);
    }
    return project;
}

const Contract* choose(const Project& project, const fs::path& file, const std::string& name) {
    std::vector<const Contract*> chosen;
    std::vector<std::string> known;
    for (const Contract& contract : project.contracts) {
        const fs::path source =
            fs::path(project.root) / project.sources[contract.definition.source].path;
        std::error_code absent;
        if (!fs::equivalent(source, file, absent)) continue;
        const bool has_code = !contract.runtime.bytes.empty() || !contract.creation.bytes.empty();
        if (has_code) known.push_back(contract.name);
        const bool is_named = name == contract.name || name == contract.id;
        if (is_named && !has_code)
            throw InputError(fmt::format("{}: {} has no code", file.string(), name));
        if (has_code && (name.empty() || is_named)) chosen.push_back(&contract);
    }
    if (name.empty() && chosen.size() > 1) {
        std::erase_if(chosen, [](const Contract* contract) {
            return contract->kind == Contract::Kind::library;
        });
    }
    if (chosen.size() == 1) return chosen.front();
    if (known.empty()) throw InputError(file.string() + ": holds no code");
    const std::string problem =
        name.empty() || !chosen.empty()
            ? fmt::format("name one contract, as in {}:{}", file.string(), known.front())
            : "has no contract " + name;
    throw InputError(
        fmt::format("{}: {}; it has {}", file.string(), problem, fmt::join(known, ", ")));
}

}  // namespace

Artifact load_artifact(const std::string& name, const LoadOptions& options) {
    std::error_code absent;
    const size_t colon = fs::exists(name, absent) ? std::string::npos : name.find(':');
    const fs::path file = name.substr(0, colon);
    const auto project = std::make_shared<const Project>(
        file.extension() == ".sol" ? load(file, options) : read_compiled(file));
    return {project,
            choose(*project, file, colon == std::string::npos ? "" : name.substr(colon + 1))};
}

}  // namespace assay::project
