// Forge never runs in the project. It runs in a copy that holds only the Solidity files and their
// import settings, so .env, git hooks and Vyper scripts cannot act, and nothing is overwritten.
#include <fmt/ranges.h>

#include <algorithm>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/line_ends.hpp"
#include "base/strings.hpp"
#include "base/text.hpp"
#include "project/build.hpp"
#include "project/compiler.hpp"
#include "project/digest.hpp"
#include "project/foundry_config.hpp"
#include "project/fresh_build.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_entries = 1'000'000;

/// Finds the files that can affect a build, following links as Forge does.
class InputFinder {
public:
    explicit InputFinder(std::string settings) : settings_(std::move(settings)) {}

    std::vector<fs::path> find(const fs::path& folder) {
        ancestors_ = {fs::canonical(folder)};
        walk(folder);
        std::ranges::sort(files_, {}, &fs::path::native);
        return std::exchange(files_, {});
    }

private:
    void walk(const fs::path& folder) {
        std::error_code unreadable;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
            if (++entries_ > most_entries) {
                throw InputError(fmt::format("{}: the project has more than {} files",
                                             folder.string(), most_entries));
            }
            const std::string name = entry.path().filename();
            if (entry.is_directory(unreadable)) {
                if (!is_clutter(name)) enter(entry);
            } else if (name.ends_with(".sol") || name == "remappings.txt" ||
                       name == "foundry.toml") {
                if (entry.is_regular_file(unreadable)) files_.push_back(entry.path());
            }
        }
    }

    void enter(const fs::directory_entry& folder) {
        fs::path real = folder.is_symlink() ? fs::canonical(folder)
                                            : ancestors_.back() / folder.path().filename();
        if (std::ranges::contains(ancestors_, real)) return;
        ancestors_.push_back(std::move(real));
        walk(folder);
        ancestors_.pop_back();
    }

    [[nodiscard]] bool is_clutter(const std::string& name) const {
        return ancestors_.size() == 1 && name.starts_with('.') ? !settings_.contains(name)
                                                               : name == ".git" || name == ".pnpm";
    }

    std::string settings_;
    std::vector<fs::path> ancestors_;
    std::vector<fs::path> files_;
    size_t entries_ = 0;
};

std::string text_or_nothing(const fs::path& file) {
    return fs::is_regular_file(file) ? read_text(file) : "";
}

std::string read_remappings(const fs::path& root) {
    const fs::path file = root / "remappings.txt";
    std::string text = text_or_nothing(file);
    if (find_bare_cr(trimmed(text)) != std::string::npos) {
        throw InputError(file.string() +
                         ": a line ends in CR alone, so Forge joins it to the "
                         "next; save the file with LF or CR LF");
    }
    return text;
}

class ForgeBuild final : public Build {
public:
    ForgeBuild(const Place& place, const LoadOptions& options,
               const std::vector<std::string>* skip = nullptr)
        : target_(place.target),
          is_lone_file_(place.is_lone_file),
          config_(read_foundry_config(place, options, skip)) {
        root = place.root;
        warnings = config_.warnings;
        choose_programs(options.solc);
        for (const fs::path& own : {config_.source_folder, config_.test_folder}) {
            if (own.is_absolute() || !is_within(resolve(own), root)) {
                throw InputError(
                    fmt::format("{}/foundry.toml: `{}` must be a relative path inside "
                                "the project",
                                root.string(), own.string()));
            }
        }
        const std::string remappings = is_lone_file_ ? "" : read_remappings(root);
        InputFinder finder(
            fmt::format("{}{}{}", config_.safe_text, config_.environment, remappings));
        inputs_ = is_lone_file_ ? std::vector{target_} : finder.find(root);
        for (const fs::path& library : config_.library_folders) {
            const fs::path folder = resolve(library);
            if (is_within(folder, root) || !fs::is_directory(folder)) continue;
            outside_inputs_.append_range(finder.find(folder));
        }
    }

    [[nodiscard]] Fingerprint fingerprint() const override {
        const fs::path home = environment_variable("HOME").value_or("/");
        Fingerprint all{.setup = fmt::format("{}{}{}{}\n{}\n", programs_, config_.safe_text,
                                             config_.environment,
                                             text_or_nothing(home / ".foundry/foundry.toml"),
                                             target_.lexically_relative(root).string())};
        for (const auto* files : {&inputs_, &outside_inputs_}) {
            for (const fs::path& file : *files) {
                // Every name counts, since Forge derives remappings from the layout of libraries.
                const fs::path name = file.lexically_relative(root);
                all.setup += name.string() + '\0';
                const bool is_solidity = file.extension() == ".sol";
                if (!is_solidity) {
                    all.setup += text_of_copy(file) + '\0';
                } else if (role_of(name) != Source::Role::dependency) {
                    all.sources += read(file) + '\0';
                }
            }
        }
        return all;
    }

    [[nodiscard]] std::string compile(const std::vector<std::string>& sources) const override {
        const ScratchFolder scratch;
        return compile_in(scratch.path(), sources).first;
    }

    /// Gives the digest too.
    [[nodiscard]] std::pair<std::string, ForgeCopy> compile_in(
        const fs::path& scratch, const std::vector<std::string>& sources) const {
        const fs::path mirror = scratch / "mirror";
        const fs::path copy = mirror / root.relative_path();
        const fs::path reports = scratch / "build-info";
        copy_project(mirror);

        const std::vector<std::string> places{"--root",       copy,
                                              "--out",        scratch / "out",
                                              "--cache-path", scratch / "cache",
                                              "--build-info", "--build-info-path",
                                              reports};
        Invocation forge{
            .program = forge_,
            .arguments = {"build"},
            .environment = {"NO_COLOR=1", "GIT_CEILING_DIRECTORIES=" + scratch.string()},
            .folder = copy,
            .stop = stop};
        forge.arguments.append_range(places);
        for (const std::string& source : sources) forge.arguments.push_back(copy / source);
        if (sources.empty() && target_ != root) {
            forge.arguments.push_back(mirror / target_.relative_path());
        }
        forge.environment.append_range(config_.environment);
        Completion done = forge_chooses_ ? run(forge) : Completion{};
        const bool lacks_version = done.status != 0 && done.errors.contains("version");
        if (solc_ && (!forge_chooses_ || lacks_version)) {
            forge.environment.push_back("FOUNDRY_SOLC=" + solc_->program.string());
            done = run(forge);
        }
        if (done.status != 0) {
            std::string& message = done.errors.empty() ? done.output : done.errors;
            for (size_t at = 0; (at = message.find(mirror, at)) != std::string::npos;) {
                message.erase(at, mirror.native().size());
            }
            throw InputError(fmt::format("{}: forge build failed\n{}", root.string(), message));
        }

        std::vector<fs::path> report_files;
        std::error_code nothing_compiled;
        for (const fs::path& file : fs::directory_iterator(reports, nothing_compiled)) {
            report_files.push_back(file);
        }
        std::ranges::sort(report_files);
        forge.arguments = places;
        return {
            digest_forge_reports(report_files, root, mirror),
            {copy, report_files, forge, target_ == root ? "" : target_.lexically_relative(root)}};
    }

    [[nodiscard]] Source::Role role_of(const fs::path& source) const override {
        const fs::path file = resolve(source);
        const auto holds = [&](const fs::path& folder) { return is_within(file, resolve(folder)); };
        const bool in_tests = holds(config_.test_folder);
        const bool wanted = target_ != root
                                ? is_within(file, target_)
                                : (in_tests || holds(config_.source_folder)) && !in_library(file);
        if (!wanted) return Source::Role::dependency;
        const bool is_test = in_tests || file.native().ends_with(".t.sol");
        return is_test ? Source::Role::test : Source::Role::source;
    }

    [[nodiscard]] Project complete(Project project) const override {
        project.fails_on_revert = config_.fails_on_revert;
        project.allows_internal_expect_revert = config_.allows_internal_expect_revert;
        project.test_block = config_.test_block;
        return Build::complete(std::move(project));
    }

private:
    [[nodiscard]] fs::path resolve(const fs::path& path) const {
        return (root / path).lexically_normal();
    }

    /// A library folder that holds the tests, as `libs = ["."]` does, must not hide them.
    [[nodiscard]] bool in_library(const fs::path& file) const {
        return std::ranges::any_of(config_.library_folders, [&](const fs::path& library) {
            const fs::path folder = resolve(library);
            return is_within(file, folder) && !is_within(resolve(config_.test_folder), folder) &&
                   !is_within(resolve(config_.source_folder), folder);
        });
    }

    void choose_programs(const std::optional<std::string>& named_solc) {
        const std::string& wanted = config_.solc_version;
        solc_ = find_compiler(named_solc, wanted);
        if (solc_) {
            programs_ = solc_->fingerprint;
            if (!wanted.empty() && wanted != solc_->version) {
                warnings.push_back(
                    fmt::format("the project asks for solc {}, but these results "
                                "are about the code from {}",
                                wanted, solc_->version));
            }
        }
        if (wanted.empty() && !named_solc && !environment_variable("FOUNDRY_SOLC")) {
            // What ships is built by Forge's pick, for each file, among the compilers that it has.
            for (const fs::path& program : compilers_installed_by_forge()) {
                programs_ += program_fingerprint(program);
                forge_chooses_ = true;
            }
        }
        if (programs_.empty()) {
            throw InputError(root.string() + ": no Solidity compiler found; pass --solc FILE, " +
                             how_to_get_solc);
        }
        const auto forge = find_program("forge");
        if (!forge)
            throw InputError(root.string() + ": forge is not on the PATH; " + how_to_get_foundry);
        forge_ = *forge;
        programs_ += program_fingerprint(forge_);
    }

    /// A remapping to an absolute path in the project must lead into the copy.
    [[nodiscard]] std::string relocated(const std::string& settings) const {
        return replace_all(settings, "=" + root.string() + "/", "=");
    }

    [[nodiscard]] std::string text_of_copy(const fs::path& file) const {
        if (file.filename() == "foundry.toml") {
            return safe_dependency_settings(file.parent_path(), config_.variables);
        }
        if (file == root / "remappings.txt") return relocated(read(file));
        // Nothing may import a dependency's file, so a bad one is left for Forge to find.
        const fs::path name = file.lexically_relative(root);
        if (role_of(name) != Source::Role::dependency || replaced.contains(name)) return read(file);
        return std::string(without_byte_order_mark(read_file(file)));
    }

    /// Puts the copy at the project's own path below `mirror`, and links to the folders around it,
    /// so that a path such as ../../lib leads where it should.
    void copy_project(const fs::path& mirror) const {
        for (const fs::path& file : inputs_) {
            write_file(mirror / file.relative_path(), text_of_copy(file));
        }
        write_file(mirror / root.relative_path() / "foundry.toml", relocated(config_.safe_text));
        for (fs::path inner = is_lone_file_ ? target_ : root; inner.has_relative_path();
             inner = inner.parent_path()) {
            std::error_code skipped;
            for (const fs::path& sibling : fs::directory_iterator(inner.parent_path(), skipped)) {
                const bool is_hidden = sibling.filename().native().starts_with('.');
                const bool matters =
                    sibling.extension() == ".sol" || fs::is_directory(sibling, skipped);
                // Forge would take a folder of this name for its own.
                const bool is_forges = sibling == root / "cache";
                if (sibling == inner || is_hidden || is_forges || !matters) continue;
                fs::create_symlink(sibling, mirror / sibling.relative_path());
            }
        }
    }

    fs::path target_;
    bool is_lone_file_;
    FoundryConfig config_;
    std::optional<Compiler> solc_;
    /// Then `solc_` is used only if Forge has no compiler that suits.
    bool forge_chooses_ = false;
    fs::path forge_;
    std::string programs_;
    std::vector<fs::path> inputs_;
    std::vector<fs::path> outside_inputs_;
};

}  // namespace

std::unique_ptr<Build> plan_forge_build(const Place& place, const LoadOptions& options) {
    return std::make_unique<ForgeBuild>(place, options);
}

FreshBuild build_afresh(const fs::path& path, const fs::path& scratch,
                        const std::vector<std::string>& skip, const LoadOptions& options) {
    ForgeBuild build(place_of(path), options, &skip);
    build.stop = options.stop;
    auto [digest, copy] = build.compile_in(scratch, {});
    return {build.complete(read_digest(digest)), std::move(copy)};
}

}  // namespace assay::project
