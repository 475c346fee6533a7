#include "tools/drt/theorems.hpp"

#include <algorithm>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "project/host.hpp"
#include "tools/drt/json.hpp"

namespace assay::drt {
namespace {

namespace fs = std::filesystem;

constexpr unsigned char script[] = {
#embed "Axioms.lean"
};

std::string run_lake(const fs::path& folder, const std::vector<std::string>& arguments) {
    const auto lake = project::find_program("lake");
    if (!lake) throw InputError("--project needs Lean's lake on the PATH");
    project::Invocation invocation{.program = *lake, .arguments = arguments, .folder = folder};
    for (const char* name : {"ELAN_HOME", "ELAN_TOOLCHAIN"}) {
        const auto value = environment_variable(name);
        if (value) invocation.environment.push_back(name + ("=" + *value));
    }
    const project::Completion done = project::run(invocation);
    if (done.status == 0) return done.output;
    throw InputError(folder.string() + ": lake " + arguments[0] + " failed:\n" + done.output +
                     done.errors);
}

/// Relative to the folder, and in order. What is hidden, as Lake's own folder is, is left out.
std::vector<fs::path> files_under(const fs::path& folder, std::string_view extension) {
    std::vector<fs::path> files;
    std::error_code absent;
    for (fs::recursive_directory_iterator entry(folder, absent), end; entry != end; ++entry) {
        const fs::path& path = entry->path();
        if (path.filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (path.extension() == extension) {
            files.push_back(path.lexically_relative(folder));
        }
    }
    std::ranges::sort(files);
    return files;
}

/// The module that Lake built from a source, whose path may start with a `srcDir`.
std::optional<std::string> module_of(const fs::path& source, const std::vector<fs::path>& built) {
    const std::string wanted = "/" + fs::path(source).replace_extension(".olean").string();
    std::optional<std::string> module;
    for (const fs::path& file : built) {
        if (!wanted.ends_with("/" + file.string())) continue;
        std::string name = fs::path(file).replace_extension().string();
        std::ranges::replace(name, '/', '.');
        if (!module || name.size() > module->size()) module = name;
    }
    return module;
}

Declaration read_declaration(std::string_view line) {
    const auto json = parse_json(line);
    if (!json || json->items.size() != 4) throw InputError("Lean printed " + std::string(line));
    const std::vector<Json>& fields = json->items;
    Declaration declaration{fields[0].text, fields[1].text, fields[2].text == "true", {}};
    for (const Json& axiom : fields[3].items) declaration.axioms.push_back(axiom.text);
    return declaration;
}

}  // namespace

bool Declaration::has_sorry() const { return std::ranges::contains(axioms, "sorryAx"); }

bool Declaration::is_proved() const {
    return std::ranges::all_of(axioms, [](const std::string& axiom) {
        return axiom == "propext" || axiom == "Classical.choice" || axiom == "Quot.sound";
    });
}

Audit audit(const fs::path& project) {
    if (!fs::exists(project / "lakefile.toml") && !fs::exists(project / "lakefile.lean")) {
        throw InputError(project.string() + ": there is no lakefile.toml or lakefile.lean here");
    }
    run_lake(project, {"build"});
    const std::vector<fs::path> built = files_under(project / ".lake/build/lib/lean", ".olean");
    Audit found;
    std::vector<std::string> modules;
    for (const fs::path& source : files_under(project, ".lean")) {
        if (const auto module = module_of(source, built)) {
            modules.push_back(*module);
        } else if (source != "lakefile.lean") {
            found.unbuilt_files.push_back(source);
        }
    }
    if (modules.empty()) throw InputError(project.string() + ": lake build made no Lean module");

    // What is no default target may have been built from an older source.
    std::vector<std::string> refresh{"build"};
    for (const std::string& module : modules) refresh.push_back("+" + module);
    run_lake(project, refresh);

    const project::ScratchFolder scratch;
    const fs::path program = scratch.path() / "Axioms.lean";
    project::write_file(program, std::string(std::begin(script), std::end(script)));
    modules.insert(modules.begin(), {"env", "lean", "--run", program});
    const std::string output = run_lake(project, modules);
    for (const std::string_view line : pieces_of(output, '\n')) {
        found.declarations.push_back(read_declaration(line));
    }
    return found;
}

}  // namespace assay::drt
