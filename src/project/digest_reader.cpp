#include <algorithm>
#include <tuple>
#include <utility>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "project/digest.hpp"
#include "project/output_json.hpp"
#include "project/packed_syntax.hpp"

namespace assay::project {
namespace {

std::map<std::string, std::string> read_tags(Lookup devdoc) {
    std::map<std::string, std::string> tags;
    if (!devdoc.is_object()) return tags;
    for (const auto [tag, text] : devdoc.get_object()) {
        if (text.is_string() && tag != "kind") tags.emplace(tag, text.get_string().value());
    }
    return tags;
}

CompilerSettings read_settings(Element contract) {
    const Element settings = contract["settings"];
    // Where any detail is unusual, solc lists them all, and leaves out "enabled".
    const auto is_on = [&](const char* pointer) {
        return value_of<bool>(settings["optimizer"].at_pointer(pointer));
    };
    return {.version = text_of(contract["version"]),
            .optimizer = is_on("/enabled") || is_on("/details/cse") || is_on("/details/inliner"),
            .via_ir = value_of<bool>(settings["viaIR"]),
            .json = simdjson::minify(settings)};
}

/// Reads one run of the compiler. A project whose files need several versions has several.
class RunReader {
public:
    RunReader(Project& project, Element files) : project_(project), files_(files) {}

    std::vector<PackedTree> read() {
        std::vector<PackedTree> trees;
        std::vector<Element> new_files;
        for (const Element file : files_) {
            const std::string path = text_of(file["path"]);
            auto& sources = project_.sources;
            const auto index = std::ranges::find(sources, path, &Source::path) - sources.begin();
            numbers_[file["number"].get_int64()] = static_cast<uint32_t>(index);
            paths_[text_of(file["name"])] = path;
            trees.push_back({.source = static_cast<uint32_t>(index),
                             .first_id = file["tree"]["first"],
                             .last_id = file["tree"]["last"],
                             .packed = text_of(file["tree"]["packed"])});
            if (std::cmp_less(index, sources.size())) {
                note_other_builds(file, path);
                continue;
            }
            sources.push_back({.path = path, .text = text_of(file["text"])});
            new_files.push_back(file);
        }
        for (const Element file : new_files) {
            project_.sources[numbers_.at(file["number"].get_int64())].imports = list_of(
                file["imports"],
                [&](Element name) { return paths_.at(std::string(name.get_string().value())); });
            for (const Element entry : file["contracts"]) {
                project_.contracts.push_back(read_contract(entry, text_of(file["path"])));
            }
        }
        return trees;
    }

private:
    /// Forge compiles a file once for each version and profile of the files that import it.
    void note_other_builds(Element file, const std::string& path) {
        for (const Element entry : file["contracts"]) {
            const std::string id = path + ":" + text_of(entry["name"]);
            const auto kept = std::ranges::find(project_.contracts, id, &Contract::id);
            if (kept == project_.contracts.end() || kept->kind != Contract::Kind::contract)
                continue;
            const CompilerSettings other = read_settings(entry);
            if (other.version == kept->compiler.version && other.json == kept->compiler.json)
                continue;
            const std::string warning =
                id +
                " is compiled in several ways, and its results are about one; give its file as "
                "the PATH for the code that `forge create` deploys";
            if (!std::ranges::contains(project_.warnings, warning))
                project_.warnings.push_back(warning);
        }
    }

    [[nodiscard]] SourceRange read_range(Lookup src) const {
        const std::string text = text_of(src);
        const size_t first = text.find(':');
        return {.source = numbers_.at(std::stoll(text.substr(text.rfind(':') + 1))),
                .offset = static_cast<uint32_t>(std::stoul(text)),
                .length = static_cast<uint32_t>(std::stoul(text.substr(first + 1)))};
    }

    [[nodiscard]] std::optional<SourceRange> optional_range(Lookup src) const {
        return src.is_string() ? std::optional(read_range(src)) : std::nullopt;
    }

    [[nodiscard]] StorageLayout read_storage(Lookup entry) const {
        const auto read_declared = [&](Element item) {
            StorageVariable variable = read_variable(item);
            variable.declaration = optional_range(item["src"]).value_or(SourceRange{});
            return variable;
        };
        return {list_of(entry["storage"], read_declared), read_types(entry["types"])};
    }

    [[nodiscard]] Code read_code(Element entry) const {
        Code code{.bytes = parse_hex(entry["hex"].get_string().value()),
                  .source_map = text_of(entry["sourceMap"])};
        if (!code.bytes.empty()) code.source_numbers = numbers_;
        const auto read_placeholder = [&](Element item) {
            Placeholder placeholder{text_of(item["name"]), item["offset"].get_uint64(),
                                    item["length"].get_uint64(), optional_range(item["src"])};
            if (placeholder.offset + placeholder.length > code.bytes.size()) {
                throw InputError("a reference lies outside its code in the compiler's output");
            }
            return placeholder;
        };
        code.immutables = list_of(entry["immutables"], read_placeholder);
        code.libraries = list_of(entry["libraries"], read_placeholder);
        for (Placeholder& library : code.libraries) {
            const size_t colon = library.name.rfind(':');
            library.name.replace(0, colon, paths_.at(library.name.substr(0, colon)));
        }
        return code;
    }

    [[nodiscard]] Function read_function(Element entry, Element contract) const {
        Function function = read_abi_function(entry);
        const std::string signature = function.canonical();
        const Element definition = contract["functions"][signature];
        function.is_getter = definition["getter"].get_bool();
        function.definition = read_range(definition["src"]);
        function.devdoc = read_tags(contract["devdoc"]["methods"][signature]);
        return function;
    }

    void read_abi(Element entry, Contract& contract) const {
        for (const Element item : entry["abi"]) {
            read_other_abi_entry(item, contract);
            if (text_of(item["type"]) == "function" && contract.kind != Contract::Kind::library) {
                contract.functions.push_back(read_function(item, entry));
            }
        }
        std::ranges::sort(contract.functions, {}, [&](const Function& function) {
            const SourceRange& place = function.definition;
            return std::tie(project_.sources[place.source].path, place.offset);
        });
    }

    [[nodiscard]] Contract read_contract(Element entry, const std::string& path) const {
        using Kind = Contract::Kind;
        Contract contract{
            .name = text_of(entry["name"]),
            .id = path + ":" + text_of(entry["name"]),
            .kind = choice<Kind>(text_of(entry["kind"]), {{"contract", Kind::contract},
                                                          {"abstract", Kind::abstract_contract},
                                                          {"interface", Kind::interface},
                                                          {"library", Kind::library}}),
            .definition = read_range(entry["src"]),
            .evm_version = text_of(entry["evmVersion"]),
            .compiler = read_settings(entry),
            .creation = read_code(entry["creation"]),
            .runtime = read_code(entry["runtime"]),
            .storage = read_storage(entry["storageLayout"]),
            .transient_storage = read_storage(entry["transientLayout"]),
            .devdoc = read_tags(entry["devdoc"])};
        read_abi(entry, contract);
        return contract;
    }

    Project& project_;
    Element files_;
    std::map<int64_t, uint32_t> numbers_;
    /// From the compiler's name for each source to ours.
    std::map<std::string, std::string> paths_;
};

}  // namespace

Project read_digest(const std::string& text) {
    const auto damaged = [](const std::exception& error) {
        return InputError(std::string("cannot read the compiler's output: ") + error.what());
    };
    try {
        simdjson::dom::parser parser;
        Project project;
        std::vector<std::vector<PackedTree>> runs;
        for (const Element files : parser.parse(text)) {
            runs.push_back(RunReader(project, files).read());
        }
        std::vector<std::string> texts;
        texts.reserve(project.sources.size());
        for (const Source& source : project.sources) texts.push_back(source.text);
        project.syntax = make_syntax(std::move(runs), std::move(texts));
        std::ranges::stable_sort(project.contracts, {}, [&](const Contract& contract) {
            return std::string_view(project.sources[contract.definition.source].path);
        });
        return project;
    } catch (const simdjson::simdjson_error& error) {
        throw damaged(error);
    } catch (const std::logic_error& error) {
        throw damaged(error);
    }
}

}  // namespace assay::project
