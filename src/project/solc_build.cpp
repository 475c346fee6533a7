#include <fmt/format.h>

#include <algorithm>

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
    SolcBuild(const fs::path& file, Compiler solc)
        : file_(file), solc_(std::move(solc)), remappings_(package_remappings(file.parent_path())) {
        root = file.parent_path();
    }

    [[nodiscard]] Fingerprint fingerprint() const override {
        std::string setup = solc_.fingerprint + file_.filename().string() + "\n";
        for (const std::string& remapping : remappings_) setup += remapping + "\n";
        return {.setup = setup, .sources = read(file_)};
    }

    [[nodiscard]] std::string compile(const std::vector<std::string>& /*sources*/) const override {
        // The file goes by its absolute path: solc drops any ".." that climbs out of a relative
        // one.
        const Completion done = run({.program = solc_.program,
                                     .arguments = {"--standard-json", "--allow-paths", "/"},
                                     .folder = root,
                                     .input = solc_request(*this, file_, remappings_),
                                     .stop = stop});
        if (done.status != 0) {
            throw InputError(fmt::format("{}: {} ended with status {}\n{}", file_.string(),
                                         solc_.program.string(), done.status, done.errors));
        }
        return digest_solc_output(*this, done.output, file_);
    }

    [[nodiscard]] Source::Role role_of(const fs::path& source) const override {
        if (source != file_.filename()) return Source::Role::dependency;
        const bool is_test = source.native().ends_with(".t.sol") || root.filename() == "test";
        return is_test ? Source::Role::test : Source::Role::source;
    }

private:
    fs::path file_;
    Compiler solc_;
    std::vector<std::string> remappings_;
};

}  // namespace

std::unique_ptr<Build> plan_solc_build(const fs::path& file,
                                       const std::optional<std::string>& solc) {
    const auto compiler = find_compiler(solc);
    if (!compiler) {
        throw InputError(file.string() +
                         ": no Solidity compiler found; put solc on the PATH, or pass --solc FILE");
    }
    return std::make_unique<SolcBuild>(file, *compiler);
}

}  // namespace assay::project
