#include "project/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/line_ends.hpp"
#include "base/text.hpp"
#include "project/lexemes.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

bool stays_inside(std::string_view quoted, const fs::path& root, const fs::path& importer) {
    const std::string_view name = quoted.substr(1, quoted.size() - 2);
    if (!name.ends_with(".sol") || name.starts_with('/')) return false;
    if (name.find_first_of("\\:") != std::string_view::npos) return false;
    const bool is_relative = name.starts_with("./") || name.starts_with("../");
    const fs::path path = is_relative ? (importer.parent_path() / name).lexically_normal() : name;
    // A remapping could turn even dots inside a name into a step upwards.
    if (path.native().contains("..")) return false;
    if (!fs::exists(root / path)) return true;
    // Only a library may lie behind a link that leaves the project.
    const fs::path real = fs::canonical(root / path);
    const bool is_library = *path.begin() == "lib" || *path.begin() == "node_modules";
    return real.extension() == ".sol" &&
           (is_library || *real.lexically_relative(root).begin() != "..");
}

}  // namespace

std::set<std::string_view> imports_of(std::string_view text) {
    std::set<std::string_view> imports;
    bool is_importing = false;
    for (const Lexeme& lexeme : split_solidity(text)) {
        if (lexeme.text == "import" || lexeme.text == ";") is_importing = lexeme.text != ";";
        if (is_importing && lexeme.kind == Lexeme::Kind::string) imports.insert(lexeme.text);
    }
    return imports;
}

std::string Build::read(const fs::path& source) const {
    const fs::path file = (root / source).lexically_normal();
    const auto found = replaced.find(file.lexically_relative(root));
    if (found == replaced.end()) return read_text(file);
    return std::string(without_byte_order_mark(found->second));
}

void Build::replace(const fs::path& source, const std::string& text) {
    const fs::path file = (root / source).lexically_normal();
    const fs::path path = file.lexically_relative(root);
    if (*path.begin() == ".." || path.extension() != ".sol" || !fs::is_regular_file(file)) {
        throw InputError(source.string() + ": is not a Solidity file of the project");
    }
    // This comes before compiling, since an error would quote the file that was imported.
    const std::string original = read_file(file);
    const std::set<std::string_view> known = imports_of(original);
    for (const std::string_view name : imports_of(text)) {
        if (known.contains(name) || stays_inside(name, root, path)) continue;
        throw InputError(
            fmt::format("{}: imports {}, which is not a Solidity file of the project "
                        "or of its libraries",
                        path.string(), name));
    }
    replaced[path] = text;
}

Project Build::complete(Project project) const {
    project.root = root;
    for (Source& source : project.sources) {
        source.role = role_of(source.path);
        // The compiler has had the file as it is. All that counts lines from here on looks for LF.
        source.text = without_bare_cr(std::move(source.text));
        if (source.role == Source::Role::source) continue;
        // What a digest says about a contract matters only if that contract ships.
        std::erase_if(project.warnings, [&](const std::string& warning) {
            return warning.starts_with(source.path + ":");
        });
    }
    for (const std::string& warning : warnings) project.warnings.push_back(warning);
    return project;
}

}  // namespace assay::project
