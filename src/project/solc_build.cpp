#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "project/build.hpp"
#include "project/compiler.hpp"
#include "project/digest.hpp"
#include "project/foundry_config.hpp"
#include "project/host.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;

/// Lets a file import the packages of the nearest node_modules, as it could under Hardhat.
std::vector<std::string> package_remappings(const fs::path& folder) {
    std::vector<std::string> remappings;
    std::error_code absent;
    for (const fs::path& package : fs::directory_iterator(nearest_node_modules(folder), absent)) {
        remappings.push_back(fmt::format("{}/={}/", package.filename().string(), package.string()));
    }
    std::ranges::sort(remappings);
    return remappings;
}

class SolcBuild final : public Build {
public:
    SolcBuild(const fs::path& file, std::vector<fs::path> compilers)
        : file_(file),
          compilers_(std::move(compilers)),
          programs_(identify_compiler(compilers_.front()).fingerprint),
          remappings_(package_remappings(file.parent_path())) {
        for (const fs::path& spare : compilers_ | std::views::drop(1))
            programs_ += program_fingerprint(spare);
        root = file.parent_path();
    }

    [[nodiscard]] Fingerprint fingerprint() const override {
        std::string setup = programs_ + file_.filename().string() + "\n";
        for (const std::string& remapping : remappings_) setup += remapping + "\n";
        return {.setup = setup, .sources = read(file_)};
    }

    [[nodiscard]] std::string compile(const std::vector<std::string>& /*sources*/) const override {
        std::string output;
        for (const fs::path& compiler : compilers_) {
            output = output_of(compiler);
            if (!output.contains("Source file requires different compiler version")) break;
        }
        return digest_solc_output(*this, output, file_);
    }

    [[nodiscard]] Source::Role role_of(const fs::path& source) const override {
        if (source != file_.filename()) return Source::Role::dependency;
        const bool is_test = source.native().ends_with(".t.sol") || root.filename() == "test";
        return is_test ? Source::Role::test : Source::Role::source;
    }

private:
    [[nodiscard]] std::string output_of(const fs::path& compiler) const {
        // The file goes by its absolute path: solc drops any ".." that climbs out of a relative
        // one.
        Completion done = run({.program = compiler,
                               .arguments = {"--standard-json", "--allow-paths", "/"},
                               .folder = root,
                               .input = solc_request(*this, file_, remappings_),
                               .stop = stop});
        if (done.status != 0) {
            throw InputError(fmt::format("{}: {} ended with status {}\n{}", file_.string(),
                                         compiler.string(), done.status, done.errors));
        }
        return std::move(done.output);
    }

    fs::path file_;
    std::vector<fs::path> compilers_;
    std::string programs_;
    std::vector<std::string> remappings_;
};

}  // namespace

std::unique_ptr<Build> plan_solc_build(const fs::path& file,
                                       const std::optional<std::string>& solc) {
    std::vector<fs::path> compilers = compilers_to_try(solc);
    if (compilers.empty()) {
        throw InputError(file.string() + ": no Solidity compiler found; pass --solc FILE, " +
                         how_to_get_solc);
    }
    return std::make_unique<SolcBuild>(file, std::move(compilers));
}

}  // namespace assay::project
