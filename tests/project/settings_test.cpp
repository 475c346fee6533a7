// Which settings a project has. Forge 1.7.1 gives the same answer in each case.
#include "base/hex.hpp"
#include "project/artifact.hpp"
#include "project/compiler.hpp"
#include "project/foundry_config.hpp"
#include "project/test_settings.hpp"
#include "solidity.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;
using test::Folder;
using test::has;
using test::ScopedVariable;

class Settings : public testing::Test {
protected:
    [[nodiscard]] FoundryConfig read(const std::string& path = "",
                                     const LoadOptions& options = {}) const {
        return read_foundry_config(place_of(folder / path), options);
    }

    /// As Hardhat 2 records a file; or Hardhat 3, if the name starts with "project/".
    void build_with_hardhat(const std::string& source, int runs) const {
        const bool is_new = source.starts_with("project/");
        const std::string path = source.substr(is_new ? 8 : 0);
        const std::string id = "id-" + fs::path(source).stem().string();
        folder.write(path, "contract C {}");
        folder.write("artifacts/" + path + "/C.json", '"' + id + '"');
        folder.write(
            "artifacts/build-info/" + id + ".json",
            std::string(R"({"solcVersion": "0.8.24", "_format": ")") + (is_new ? "hh3" : "hh") +
                R"(-sol-build-info-1", "input": {"sources": {")" + source +
                R"(": {}, "contracts/A.sol": {}}, "settings": {"viaIR": true,)" +
                R"("optimizer": {"enabled": true, "runs": )" + std::to_string(runs) + "}}}}");
    }

    Folder folder;
};

TEST_F(Settings, AProfileLiesOverTheDefaultAtAnyDepth) {
    folder.write("foundry.toml",
                 "\xEF\xBB\xBF[profile.default]\r\nsolc = '0.8.1'\r\nvia-ir = true\r\n"
                 "optimizer_details = {yul = false}\r\n"
                 "[profile.CI]\r\nsolc_version = '0.8.2'\r\noptimizer_details = {cse = false}\r\n");
    EXPECT_EQ(read().solc_version, "0.8.1");
    const ScopedVariable profile("FOUNDRY_PROFILE", "ci");
    const FoundryConfig config = read();
    EXPECT_EQ(config.solc_version, "0.8.2");
    for (const char* line : {"via_ir = true", "yul = false", "cse = false"}) {
        EXPECT_TRUE(has(config.safe_text, line));
    }
    EXPECT_TRUE(config.warnings.empty());
    const ScopedVariable misspelt("FOUNDRY_PROFILE", "ic");
    EXPECT_TRUE(has(read().warnings.at(0), "no profile `ic`"));
}

TEST_F(Settings, VariablesComeFirstThenDotenvThenTheFiles) {
    folder.write("home/.foundry/foundry.toml", "[profile.prod]\nvia_ir = true\nsrc = 'a'");
    folder.write("foundry.toml", "[profile.prod]\nsrc = 'b'\ntest = 'b'\noptimizer_runs = 1");
    folder.write(".env", "FOUNDRY_PROFILE=prod\r\nFOUNDRY_TEST=c\nFOUNDRY_OPTIMIZER_RUNS=2\n");
    const ScopedVariable home("HOME", folder / "home");
    const ScopedVariable runs("FOUNDRY_OPTIMIZER_RUNS", "3");
    const ScopedVariable libraries("FOUNDRY_LIBS", "[x, y z]");
    const ScopedVariable version("FOUNDRY_SOLC_VERSION", "0.8.3");
    const FoundryConfig config = read();
    EXPECT_TRUE(has(config.safe_text, "via_ir = true"));
    EXPECT_TRUE(has(config.safe_text, "optimizer_runs = 3"));
    EXPECT_EQ(config.source_folder, "b");
    EXPECT_EQ(config.test_folder, "c");
    EXPECT_EQ(config.library_folders, (std::vector<fs::path>{"x", "y z"}));
    EXPECT_EQ(config.solc_version, "0.8.3");
    EXPECT_EQ(read("", {.ignores_environment = true}).source_folder, "src");
}

TEST_F(Settings, DotenvHasQuotesEscapesAndVariables) {
    folder.write(".env",
                 "A=1\t# one\rexport\tB = \"x \\\"${A}\\\"\"\r\nKEY='-\nFOUNDRY_SRC=no\n$-'\n"
                 "WORDS=it's a phrase\nEMPTY= # none\nA=2\r");
    EXPECT_EQ(read_dotenv(folder.path()), (Variables{{"A", "1"},
                                                     {"B", "x \"1\""},
                                                     {"KEY", "-\nFOUNDRY_SRC=no\n$-"},
                                                     {"WORDS", "it's a phrase"},
                                                     {"EMPTY", ""}}));
}

TEST_F(Settings, WhatForgeWouldReadDifferentlyIsRefused) {
    folder.write("foundry.toml", "");
    const auto failure = [&] { return test::input_error([&] { load(folder.path()); }); };
    for (const auto& [text, cause] : std::map<std::string, std::string>{
             {"# secret\rFOUNDRY_VIA_IR=true\r", ".env:1: the line ends in CR alone"},
             {"\nFOUNDRY_VIA_IR=true\rA=secret\r", ".env:2: the line ends in CR alone"},
             {"A=1\nB=secret words\nFOUNDRY_VIA_IR=true", ".env:2: Forge stops at a value with"},
             {"secret\nFOUNDRY_VIA_IR=true", ".env:1: Forge stops at a line that"},
             {"A=\"secret\nFOUNDRY_VIA_IR=true", ".env:1: Forge stops at a quote"},
             {"A=${secret\nFOUNDRY_VIA_IR=true", ".env:1: Forge stops at a ${"},
             {"A=secret\nFOUNDRY_SRC=${A}", ".env:2: FOUNDRY_SRC is made from another"}}) {
        folder.write(".env", text);
        EXPECT_TRUE(has(failure(), cause));
        EXPECT_FALSE(has(failure(), "secret"));
    }
    folder.write(".env", "FOUNDRY_SRC=here\nB=secret words\n");
    EXPECT_EQ(read().source_folder, "here");

    folder.write("remappings.txt", "a/=lib/a/\rb/=lib/b/\r");
    EXPECT_TRUE(has(failure(), "remappings.txt: a line ends in CR alone"));
    folder.write("foundry.toml", "[profile.default]\nextra_args = ['--include-path', 'other']");
    EXPECT_TRUE(has(failure(), "`extra_args` may change the code"));
    const ScopedVariable without("FOUNDRY_EXTRA_ARGS", "[]");
    EXPECT_TRUE(read().warnings.empty());
}

TEST_F(Settings, OnlyTheChosenProfileExtendsAnotherFile) {
    folder.write("base.toml", "[profile.default]\nlibs = ['a']\nsrc = 'base'");
    folder.write("foundry.toml",
                 "[profile.default]\nextends = 'base.toml'\nlibs = ['b']\n[profile.ci]");
    EXPECT_EQ(read().library_folders, (std::vector<fs::path>{"a", "b"}));
    EXPECT_EQ(read().source_folder, "base");
    const ScopedVariable profile("FOUNDRY_PROFILE", "ci");
    EXPECT_EQ(read().source_folder, "src");
}

TEST_F(Settings, TestsStartInTheBlockThatIsAskedFor) {
    folder.write("foundry.toml",
                 "[profile.default]\nblock_timestamp = 1_680_220_800\nchain = 10\n"
                 "block_number = '0x20'\nsender = '0x" +
                     std::string(40, '1') + "'");
    const FoundryConfig config = read();
    EXPECT_EQ(config.test_block.timestamp, 1'680'220'800);
    EXPECT_EQ(config.test_block.chain_id, 10);
    EXPECT_EQ(config.test_block.number, 32);
    EXPECT_EQ(read_test_settings(folder.path()).sender, parse_word("0x" + std::string(40, '1')));
    folder.write("foundry.toml", "[profile.default]\nsender = 'alice'");
    EXPECT_TRUE(has(test::input_error([&] { return read_test_settings(folder.path()); }),
                    "`sender` must be an address"));
}

TEST_F(Settings, HardhatsComeFromItsLastBuild) {
    folder.write("hardhat.config.ts", "");
    EXPECT_TRUE(has(test::input_error([&] { return read(); }), "npx hardhat compile"));
    build_with_hardhat("contracts/A.sol", 999);
    build_with_hardhat("project/contracts/B.sol", 999);
    build_with_hardhat("contracts/Overridden.sol", 5);
    folder.write("src/index.ts", "");
    const FoundryConfig config = read();
    for (const char* line : {"optimizer_runs = 999", "via_ir = true", "'shanghai'"}) {
        EXPECT_TRUE(has(config.safe_text, line));
    }
    EXPECT_EQ(config.solc_version, "0.8.24");
    EXPECT_EQ(config.source_folder, "contracts");
    ASSERT_EQ(config.warnings.size(), 1);
    EXPECT_TRUE(has(config.warnings[0], "contracts/Overridden.sol"));
    EXPECT_TRUE(has(read("contracts/Overridden.sol").safe_text, "optimizer_runs = 5"));

    fs::last_write_time(folder / "hardhat.config.ts",
                        fs::file_time_type::clock::now() + std::chrono::hours(1));
    EXPECT_TRUE(has(read("contracts/A.sol").warnings.at(0), "has changed since"));
}

TEST_F(Settings, APathBelongsToTheProjectThatHoldsIt) {
    folder.write("packages/mon café/foundry.toml", "");
    folder.write("shared/A.sol", "");
    const fs::path root = folder / "packages/mon café";
    fs::create_directory_symlink(folder / "shared", root / "src");
    EXPECT_EQ(place_of(root / "src/A.sol").root, root);
    EXPECT_EQ(place_of(root / "src/").target, root / "src");
    EXPECT_TRUE(place_of(folder / "shared/A.sol").is_lone_file);
    EXPECT_TRUE(has(test::input_error([&] { load(folder.path()); }), "packages/mon café"));
}

TEST_F(Settings, AProjectsFileIsNeverCompiledWithOtherSettingsForLackOfForge) {
    folder.write("foundry.toml", "[profile.default]\noptimizer = true");
    folder.write("src/A.sol", "contract A {}");
    folder.write_script("solc", "echo Version: 0.8.0");
    const ScopedVariable path("PATH", folder.path());
    EXPECT_TRUE(has(test::input_error([&] { load(folder / "src/A.sol"); }), "forge is not on"));
}

TEST_F(Settings, TheCodeIsForgesToTheLastByte) {
    const std::string settings =
        "[profile.default]\r\nsrc = 'les contrats'\r\nlibs = ['lib', '../../lib']\r\n"
        "[profile.ci]\r\noptimizer = true\r\noptimizer_details = {yul = false}\r\n";
    folder.write("p/app é/foundry.toml", settings);
    folder.write("p/app é/remappings.txt", "lib/a/:n/=lib/old/\r\n");
    folder.write("p/app é/lib/a/src/M.sol", "import {N as M} from 'n/N.sol';");
    folder.write("p/app é/lib/old/N.sol", "uint constant N = 1;");
    folder.write("lib/n/src/N.sol", "uint constant N = 2;");
    folder.write("p/app é/les contrats/A.sol",
                 "// é\r\nimport 'a/M.sol';\r\nimport 'n/N.sol';\r\n"
                 "contract A { uint public n = N + M; }\r\n");
    const fs::path root = folder / "p/app é";
    const Completion built =
        run({.program = *find_program("forge"),
             .arguments = {"build", "--offline", "--use", *find_program("solc")},
             .environment = {"FOUNDRY_PROFILE=ci", "FOUNDRY_EVM_VERSION=paris"},
             .folder = root});
    ASSERT_EQ(built.status, 0) << built.errors;

    const ScopedVariable cache("XDG_CACHE_HOME", folder / "cache");
    const ScopedVariable profile("FOUNDRY_PROFILE", "ci");
    const ScopedVariable version("FOUNDRY_EVM_VERSION", "paris");
    const Artifact own = load_artifact(root / "les contrats/A.sol");
    EXPECT_TRUE(own.contract->compiler.optimizer);
    EXPECT_EQ(to_hex(own.contract->creation.bytes),
              to_hex(load_artifact(root / "out/A.sol/A.json").contract->creation.bytes));
}

TEST_F(Settings, WithNoVersionAskedForForgesOwnCompilerComesBeforeThatOnThePath) {
    folder.write("foundry.toml", "");
    folder.write("src/A.sol", "contract A {}");
    const std::string version = find_compiler({})->version;
    folder.write_script(
        "home/.svm/" + version + "/solc-" + version,
        "[ $1 = --version ] || touch " + (folder / "ran").string() + "\nexec solc \"$@\"");
    const ScopedVariable home("HOME", folder / "home");
    const ScopedVariable cache("XDG_CACHE_HOME", folder / "cache");
    EXPECT_EQ(load(folder.path()).contracts.size(), 1);
    EXPECT_TRUE(fs::exists(folder / "ran"));
}

}  // namespace
}  // namespace assay::project
