#include "project/hardhat.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/strings.hpp"
#include "base/text.hpp"
#include "project/output_json.hpp"
#include "project/place.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> json_files_in(const fs::path& folder) {
    std::vector<fs::path> files;
    std::error_code absent;
    for (const fs::path& file : fs::directory_iterator(folder, absent)) {
        if (file.extension() == ".json") files.push_back(file);
    }
    return files;
}

std::vector<fs::path> find_build_infos(const fs::path& root) {
    std::vector<fs::path> files = json_files_in(root / "artifacts/build-info");
    // `paths.artifacts` may name another folder.
    for (const fs::path& folder : fs::directory_iterator(root)) {
        for (const char* below : {"build-info", "artifacts/build-info"}) {
            if (files.empty()) files = json_files_in(folder / below);
        }
    }
    // Hardhat 3 keeps the output apart.
    std::erase_if(files, [](const fs::path& file) { return file.stem().extension() == ".output"; });
    return files;
}

toml::table details_of(Element object) {
    toml::table table;
    for (const auto [key, value] : object.get_object()) {
        if (value.is_object()) table.insert(key, details_of(value));
        if (value.is_bool()) table.insert(key, value.get_bool().value());
        if (value.is_string()) table.insert(key, value.get_string().value());
    }
    return table;
}

/// What solc takes if it is told nothing. Forge would take the latest that solc knows.
const char* default_evm_version(std::string_view solc) {
    std::vector<unsigned> version;
    for (const std::string_view part : pieces_of(solc, '.')) {
        version.push_back(parse_number<unsigned>(part).value_or(0));
    }
    const std::vector<std::pair<std::vector<unsigned>, const char*>> changes{
        {{0, 8, 31}, "osaka"},    {{0, 8, 30}, "prague"},   {{0, 8, 25}, "cancun"},
        {{0, 8, 20}, "shanghai"}, {{0, 8, 18}, "paris"},    {{0, 8, 7}, "london"},
        {{0, 8, 5}, "berlin"},    {{0, 5, 14}, "istanbul"}, {{0, 5, 5}, "petersburg"}};
    for (const auto& [since, name] : changes) {
        if (version >= since) return name;
    }
    return "byzantium";
}

toml::table settings_of(Element build_info) {
    const std::string solc = text_of(build_info["solcVersion"]);
    const Element used = build_info["input"]["settings"];
    Lookup optimizer = used["optimizer"];
    toml::table settings{
        {"solc", solc},
        {"evm_version", default_evm_version(solc)},
        {"optimizer", value_of<bool>(optimizer["enabled"])},
        {"optimizer_runs",
         optimizer["runs"].is_number() ? value_of<int64_t>(optimizer["runs"]) : 200},
        {"via_ir", value_of<bool>(used["viaIR"])},
        {"use_literal_content", value_of<bool>(used["metadata"]["useLiteralContent"])}};
    if (optimizer["details"].is_object()) {
        settings.insert("optimizer_details", details_of(optimizer["details"]));
    }
    if (used["metadata"]["appendCBOR"].is_bool()) {
        settings.insert("cbor_metadata", value_of<bool>(used["metadata"]["appendCBOR"]));
    }
    for (const auto& [key, pointer] : {std::pair{"evm_version", "/evmVersion"},
                                       std::pair{"bytecode_hash", "/metadata/bytecodeHash"},
                                       std::pair{"revert_strings", "/debug/revertStrings"}}) {
        const std::string text = text_of(used.at_pointer(pointer));
        if (!text.empty()) settings.insert_or_assign(key, text);
    }
    return settings;
}

/// By the path of each of the project's own files that has a contract.
using Compilations = std::map<fs::path, toml::table>;

/// A build holds the files that it imports too, whose own artifacts may come from another.
bool has_artifacts_from(const fs::path& build_info, std::string_view source) {
    const fs::path folder = build_info.parent_path().parent_path() / source;
    return std::ranges::any_of(json_files_in(folder), [&](const fs::path& artifact) {
        return read_file(artifact).contains(build_info.stem().native());
    });
}

void add_build_info(const fs::path& file, const fs::path& root, Compilations& compilations) try {
    simdjson::dom::parser parser;
    const Element info = parser.parse(read_text(file));
    const std::string format = text_of(info["_format"]);
    if (!format.starts_with("hh")) return;
    const toml::table settings = settings_of(info);
    const std::string_view prefix = format.starts_with("hh3") ? "project/" : "";
    for (const auto [name, content] : info["input"]["sources"].get_object()) {
        if (!name.starts_with(prefix)) continue;
        const std::string_view source = name.substr(prefix.size());
        std::error_code absent;
        if (fs::is_regular_file(root / source, absent) && has_artifacts_from(file, source)) {
            compilations[root / source] = settings;
        }
    }
} catch (const simdjson::simdjson_error& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
}

/// The folder below the root that holds the first source.
std::string source_folder(const fs::path& root, const Compilations& compilations) {
    if (fs::is_directory(root / "contracts")) return "contracts";
    return *compilations.begin()->first.lexically_relative(root).begin();
}

toml::array package_folders(const fs::path& root) {
    toml::array folders;
    for (fs::path folder = root; folder.has_relative_path(); folder = folder.parent_path()) {
        if (!fs::is_directory(folder / "node_modules")) continue;
        folders.push_back((folder / "node_modules").lexically_relative(root).string());
    }
    return folders;
}

/// A build that finds nothing to do writes only its cache.
bool is_newer_than_build(const fs::path& script, std::vector<fs::path> outputs) {
    outputs.append_range(json_files_in(script.parent_path() / "cache"));
    return std::ranges::all_of(outputs, [&](const fs::path& output) {
        return fs::last_write_time(output) < fs::last_write_time(script);
    });
}

}  // namespace

Settings read_hardhat_settings(const fs::path& script, const fs::path& target) {
    const fs::path root = script.parent_path();
    const std::vector<fs::path> build_infos = find_build_infos(root);
    Compilations compilations;
    for (const fs::path& file : build_infos) add_build_info(file, root, compilations);
    if (compilations.empty()) {
        throw InputError(script.string() +
                         ": the compiler's settings are read from artifacts/build-info; run `npx "
                         "hardhat compile` first, or state them in a foundry.toml");
    }
    const auto is_wanted = [&](const auto& entry) { return is_within(entry.first, target); };
    if (std::ranges::any_of(compilations, is_wanted)) {
        std::erase_if(compilations, std::not_fn(is_wanted));
    }
    std::vector<std::pair<size_t, toml::table>> ways;
    for (const toml::table& used : compilations | std::views::values) {
        const auto known = std::ranges::find(ways, used, &decltype(ways)::value_type::second);
        ++(known == ways.end() ? ways.emplace_back(0, used) : *known).first;
    }
    Settings settings{std::ranges::max(ways, {}, &decltype(ways)::value_type::first).second};
    for (const auto& [source, used] : compilations) {
        if (used == settings.values) continue;
        settings.warnings.push_back(
            fmt::format("Hardhat compiles {} with other settings than these results are about; "
                        "give that file as the PATH to use them",
                        source.lexically_relative(root).string()));
    }
    if (is_newer_than_build(script, build_infos)) {
        settings.warnings.push_back(script.filename().string() +
                                    " has changed since the build whose settings are used; run "
                                    "`npx hardhat compile`");
    }
    settings.values.insert("src", source_folder(root, compilations));
    settings.values.insert("libs", package_folders(root));
    return settings;
}

}  // namespace assay::project
