#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/hex.hpp"
#include "crypto/keccak.hpp"
#include "project/digest.hpp"
#include "project/packed_syntax.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// The member, or null: compilers leave out what is empty, and older ones lack some members.
const Json& optional(const Json& object, const std::string& key) {
    static const Json absent;
    const auto found = object.find(key);
    return found == object.end() ? absent : *found;
}

void throw_compile_errors(const Json& output, const fs::path& file) {
    std::string messages;
    for (const Json& error : optional(output, "errors")) {
        if (error.at("severity") != "error") continue;
        messages += "\n" + error.value("formattedMessage", error.value("message", ""));
    }
    if (!messages.empty()) throw InputError(file.string() + ": does not compile" + messages);
}

/// The declarations of one run of the compiler, by the ids of their syntax nodes.
class Declarations {
public:
    explicit Declarations(const Json& sources) {
        for (const Json& source : sources) add(source.at("ast"));
    }

    [[nodiscard]] const Json& at(int64_t id) const { return *nodes_.at(id); }

    /// Where a declaration is; null for any other id.
    [[nodiscard]] Json place_of(const Json& id) const {
        const auto found = id.is_number() ? nodes_.find(id) : nodes_.end();
        return found == nodes_.end() ? Json() : found->second->at("src");
    }

    /// The most derived definition. Before 0.6 the tree has no selectors, so the name must do.
    [[nodiscard]] const Json& function(const Json& contract, const std::string& signature,
                                       const Json& selector) const {
        const std::string name = signature.substr(0, signature.find('('));
        for (const Json& base : contract.at("linearizedBaseContracts")) {
            for (const Json& member : at(base).at("nodes")) {
                const Json& visibility = optional(member, "visibility");
                const Json& declared = optional(member, "functionSelector");
                if (optional(member, "name") == name &&
                    (visibility == "public" || visibility == "external") &&
                    (declared.is_null() || declared == selector)) {
                    return member;
                }
            }
        }
        return at(contract.at("id"));
    }

private:
    void add(const Json& node) {
        nodes_[node.at("id")] = &node;
        for (const Json& child : optional(node, "nodes")) add(child);
    }

    std::map<int64_t, const Json*> nodes_;
};

Json digest_code(const Json& code, const Declarations& declarations) {
    std::string hex = code.at("object");
    if (hex.starts_with("0x")) hex.erase(0, 2);
    const auto add = [&](Json& list, const std::string& name, const Json& places,
                         const Json& src = {}) {
        for (const Json& place : places) {
            const size_t offset = place.at("start");
            const size_t length = place.at("length");
            hex.replace(2 * offset, 2 * length, 2 * length, '0');
            list.push_back({{"name", name}, {"offset", offset}, {"length", length}, {"src", src}});
        }
    };
    Json libraries = Json::array();
    for (const auto& [file, in_file] : optional(code, "linkReferences").items()) {
        for (const auto& [name, places] : in_file.items())
            add(libraries, file + ":" + name, places);
    }
    Json immutables = Json::array();
    for (const auto& [id, places] : optional(code, "immutableReferences").items()) {
        // Under via-IR, a library's own address is an immutable with a name in place of an id.
        const bool is_id = id.find_first_not_of("0123456789") == std::string::npos;
        const Json& node = is_id ? declarations.at(std::stoll(id)) : Json::object();
        add(immutables, node.value("name", id), places, optional(node, "src"));
    }
    return {{"hex", hex},
            {"libraries", libraries},
            {"immutables", immutables},
            {"sourceMap", code.value("sourceMap", "")}};
}

Json digest_layout(Json layout, const Declarations& declarations) {
    if (!layout.contains("storage")) return layout;
    for (Json& variable : layout["storage"]) {
        variable["src"] = declarations.place_of(variable.at("astId"));
    }
    return layout;
}

/// Drops what nothing reads, and returns the lowest id of a node.
int64_t prune(Json& tree) {
    int64_t lowest = INT64_MAX;
    if (tree.is_object()) {
        for (const char* key : {"argumentTypes", "memberLocation", "nameLocation", "nameLocations",
                                "nativeSrc", "typeIdentifier"}) {
            tree.erase(key);
        }
        // A SourceUnit's table of symbols may have one named "id".
        if (optional(tree, "id").is_number()) lowest = tree["id"];
    }
    for (Json& part : tree) {
        if (part.is_structured()) lowest = std::min(lowest, prune(part));
    }
    return lowest;
}

Json digest_tree(Json tree) {
    const int64_t first = prune(tree);
    return {{"first", first}, {"last", tree.at("id")}, {"packed", pack_tree(tree.dump())}};
}

Json digest_contract(const Json& node, const Json& compiled, const Declarations& declarations) {
    const Json& evm = compiled.at("evm");
    // Forge drops custom tags from the compiler's own devdoc, but not from this copy of it.
    const std::string metadata_text = compiled.value("metadata", "");
    const Json metadata = metadata_text.empty() ? Json() : Json::parse(metadata_text);
    Json functions = Json::object();
    for (const auto& [signature, selector] : optional(evm, "methodIdentifiers").items()) {
        const Json& definition = declarations.function(node, signature, selector);
        functions[signature] = {{"src", definition.at("src")},
                                {"getter", definition.at("nodeType") == "VariableDeclaration"}};
    }
    const Json runtime = digest_code(evm.at("deployedBytecode"), declarations);
    const bool is_abstract =
        node.at("contractKind") == "contract" && runtime.value("hex", "").empty();
    return {{"name", node.at("name")},
            {"kind", is_abstract ? Json("abstract") : node.at("contractKind")},
            {"src", node.at("src")},
            {"evmVersion", optional(optional(metadata, "settings"), "evmVersion")},
            {"devdoc", optional(optional(metadata, "output"), "devdoc")},
            {"abi", compiled.at("abi")},
            {"functions", functions},
            {"version", optional(optional(metadata, "compiler"), "version")},
            {"settings", optional(metadata, "settings")},
            {"storageLayout", digest_layout(optional(compiled, "storageLayout"), declarations)},
            {"transientLayout",
             digest_layout(optional(compiled, "transientStorageLayout"), declarations)},
            {"creation", digest_code(evm.at("bytecode"), declarations)},
            {"runtime", runtime}};
}

/// One run of the compiler. `describe` gives the path and text of a source from its name there.
template <class Describe>
Json digest_run(const Json& output, const Describe& describe) {
    const Json& sources = optional(output, "sources");
    const Declarations declarations(sources);
    Json files = Json::array();
    for (const auto& [name, source] : sources.items()) {
        Json file = describe(name);
        file["name"] = name;
        file["number"] = source.at("id");
        file["tree"] = digest_tree(source.at("ast"));
        file["contracts"] = file["imports"] = Json::array();
        for (const Json& node : source.at("ast").at("nodes")) {
            if (node.at("nodeType") == "ImportDirective") {
                file["imports"].push_back(node.at("absolutePath"));
            }
            if (node.at("nodeType") != "ContractDefinition") continue;
            const Json& compiled = output.at("contracts").at(name).at(node.value("name", ""));
            file["contracts"].push_back(digest_contract(node, compiled, declarations));
        }
        files.push_back(std::move(file));
    }
    return files;
}

/// Guards against a file that was saved while the compiler ran, by the hashes that it reports.
void check_unchanged(const Json& output, const Json& files) {
    std::map<std::string, std::string> hashes;
    for (const Json& file : files) {
        const std::string text = file.at("text");
        hashes[file.at("name")] = to_hex(crypto::keccak256(as_bytes(text)));
    }
    for (const Json& in_file : optional(output, "contracts")) {
        for (const Json& compiled : in_file) {
            const std::string text = compiled.value("metadata", "");
            const Json metadata = text.empty() ? Json() : Json::parse(text);
            for (const auto& [name, source] : optional(metadata, "sources").items()) {
                if (source.at("keccak256") == hashes[name]) continue;
                throw InputError(name + ": changed while it was being compiled");
            }
        }
    }
}

/// Adds a file of one run to the names wanted, and all that it imports.
void want_with_imports(const Json& files, const std::string& name, std::set<std::string>& wanted) {
    if (!wanted.insert(name).second) return;
    for (const Json& file : files) {
        if (file.at("name") != name) continue;
        for (const Json& imported : file.at("imports")) want_with_imports(files, imported, wanted);
    }
}

std::string checked_utf8(std::string text, const fs::path& file) {
    try {
        std::ignore = Json(text).dump();
    } catch (const Json::type_error& error) {
        throw InputError(fmt::format("{}: is not UTF-8 text: {}", file.string(), error.what()));
    }
    return text;
}

[[noreturn]] void reject_output(const fs::path& place, const Json::exception& error) {
    throw InputError(
        fmt::format("{}: cannot read the compiler's output: {}", place.string(), error.what()));
}

}  // namespace

std::string solc_request(const Build& build, const fs::path& file,
                         const std::vector<std::string>& remappings) {
    const Json wanted = {"abi",
                         "metadata",
                         "storageLayout",
                         "transientStorageLayout",
                         "evm.methodIdentifiers",
                         "evm.bytecode.object",
                         "evm.bytecode.sourceMap",
                         "evm.bytecode.linkReferences",
                         "evm.deployedBytecode.object",
                         "evm.deployedBytecode.sourceMap",
                         "evm.deployedBytecode.linkReferences",
                         "evm.deployedBytecode.immutableReferences"};
    Json request;
    request["language"] = "Solidity";
    // The compiler would read imports itself, but it stumbles on a byte-order mark.
    std::vector<fs::path> waiting{file};
    for (const auto& [path, text] : build.replaced) waiting.push_back(build.root / path);
    for (std::set<fs::path> added; !waiting.empty();) {
        const fs::path source = waiting.back();
        waiting.pop_back();
        if (!added.insert(source).second) continue;
        const std::string text = checked_utf8(build.read(source), source);
        const std::set<std::string_view> imports = imports_of(text);
        for (const std::string_view quoted : imports) {
            const std::string_view name = quoted.substr(1, quoted.size() - 2);
            const fs::path imported = (source.parent_path() / name).lexically_normal();
            std::error_code absent;
            const bool is_relative = name.starts_with("./") || name.starts_with("../");
            if (is_relative && fs::is_regular_file(imported, absent)) waiting.push_back(imported);
        }
        // The name is hashed into the code, which so stays the same wherever such a file lies.
        const bool stands_alone = source == file && imports.empty();
        request["sources"][(stands_alone ? source.filename() : source).string()]["content"] = text;
    }
    request["settings"]["remappings"] = remappings;
    request["settings"]["outputSelection"]["*"] = {{"", Json::array({"ast"})}, {"*", wanted}};
    return request.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string digest_solc_output(const Build& build, const std::string& output,
                               const fs::path& file) try {
    const Json parsed = Json::parse(output);
    throw_compile_errors(parsed, file);
    const fs::path root = file.parent_path();
    Json files = digest_run(parsed, [&](const std::string& name) {
        const fs::path source = (root / name).lexically_normal();
        return Json{{"path", source.lexically_relative(root).string()},
                    {"text", checked_utf8(build.read(source), source)}};
    });
    if (files.empty()) throw InputError(file.string() + ": the compiler gave no output");
    check_unchanged(parsed, files);
    return Json::array({std::move(files)}).dump();
} catch (const Json::exception& error) {
    reject_output(file, error);
}

std::string digest_forge_reports(const std::vector<fs::path>& reports, const fs::path& root,
                                 const fs::path& mirror) try {
    Json runs = Json::array();
    for (const fs::path& report : reports) {
        const Json parsed = Json::parse(read_file(report));
        runs.push_back(digest_run(parsed.at("output"), [&](const std::string& name) {
            const size_t skipped = name.starts_with(mirror.native()) ? mirror.native().size() : 0;
            const fs::path source = (root / name.substr(skipped)).lexically_normal();
            const Json& sent = optional(parsed.at("input").at("sources"), name);
            return Json{{"path", source.lexically_relative(root).string()},
                        {"text", sent.is_null() ? Json(checked_utf8(read_file(source), source))
                                                : sent.at("content")}};
        }));
    }
    return runs.dump();
} catch (const Json::exception& error) {
    reject_output(root, error);
}

std::optional<std::string> merge_digests(const std::string& fresh, const std::string& earlier,
                                         const std::set<std::string>& reusable) {
    Json runs = Json::parse(fresh);
    std::map<std::string, Json> texts;
    for (const Json& files : runs) {
        for (const Json& file : files) texts.emplace(file.at("path"), file.at("text"));
    }
    for (Json& files : Json::parse(earlier)) {
        std::set<std::string> wanted;
        for (const Json& file : files) {
            const std::string path = file.at("path");
            if (reusable.contains(path) && !texts.contains(path)) {
                want_with_imports(files, file.at("name"), wanted);
            }
        }
        Json kept = Json::array();
        for (Json& file : files) {
            if (!wanted.contains(file.at("name"))) continue;
            const Json& text = file.at("text");
            if (texts.emplace(file.at("path"), text).first->second != text) return std::nullopt;
            kept.push_back(std::move(file));
        }
        if (!kept.empty()) runs.push_back(std::move(kept));
    }
    return runs.dump();
}

}  // namespace assay::project
