#include "base/environment.hpp"
#include "base/file.hpp"
#include "project/tests.hpp"
#include "solidity.hpp"

namespace assay::project {
namespace {

namespace fs = std::filesystem;
using test::Folder;
using test::has;

class Load : public testing::Test {
protected:
    Project load_counted(const fs::path& path) {
        return load(path, {.on_compile = [&] { ++compilations; }});
    }

    static std::string failure(const fs::path& path, const LoadOptions& options = {}) {
        return test::input_error([&] { load(path, options); });
    }

    static const Bytes& code_of(const Project& project, const char* name) {
        return project.find_contracts(name).at(0)->runtime.bytes;
    }

    static std::string library(int number) {
        return "uint constant NUMBER = " + std::to_string(number) +
               "; contract LibraryTest { function check_foreign() public {} }";
    }

    Folder cache;
    test::ScopedVariable cache_home{"XDG_CACHE_HOME", cache.path()};
    int compilations = 0;
    std::map<std::string, std::string> files = {
        {"foundry.toml", "[profile.default]\nevm-version = 'paris'\n"},
        {"lib/numbers/src/Number.sol", library(1)},
        {"test/A.t.sol",
         "import 'numbers/Number.sol';\r\n\r\n"
         "contract A { function check_it(uint x) public pure { assert(x != NUMBER); } }\r\n"}};
};

TEST_F(Load, AProjectIsCompiledOnceWhereverItLies) {
    const Folder original(files);
    const Project project = load_counted(original.path());
    const auto tests = find_tests(project);
    ASSERT_EQ(tests.size(), 1);
    EXPECT_EQ(tests[0].contract->evm_version, "paris");
    const Location place = project.locate(tests[0].function->definition);
    EXPECT_EQ(place.file, "test/A.t.sol");
    EXPECT_EQ(place.line, 3);
    EXPECT_EQ(std::distance(fs::directory_iterator(original.path()), {}), 3);

    EXPECT_EQ(code_of(load_counted(Folder(files).path()), "A"), code_of(project, "A"));
    EXPECT_EQ(compilations, 1);
}

TEST_F(Load, AnyChangeThatMattersCompilesAgain) {
    const Folder folder(files);
    Bytes code = code_of(load(folder.path()), "A");
    for (const auto& [file, text] : std::vector<std::pair<std::string, std::string>>{
             {"lib/numbers/src/Number.sol", library(2)},
             {"foundry.toml", "[profile.default]\noptimizer = true"},
             {"remappings.txt", "numbers/=lib/other/"}}) {
        folder.write("lib/other/Number.sol", library(3));
        load(folder.path());
        folder.write(file, text);
        const Bytes before = std::exchange(code, code_of(load(folder.path()), "A"));
        EXPECT_NE(code, before) << file;
    }
}

TEST_F(Load, AnEditCompilesOnlyWhatItAffects) {
    const Folder tools;
    tools.write_script("solc", "[ $1 = --version ] && exec solc $1\ntee " +
                                   (tools / "request").string() + " | solc \"$@\"");
    files["src/Middle.sol"] = "import 'numbers/Number.sol';";
    files["test/B.t.sol"] = "contract B { function check_b() public {} }";
    files["test/C.t.sol"] = "import 'src/Middle.sol'; contract C { uint public n = NUMBER; }";
    const Folder folder(files);
    const auto edit = [&](const std::string& file, const std::string& text) {
        folder.write(file, text);
        return load(folder.path(), {.solc = tools / "solc"});
    };
    edit("test/B.t.sol", files["test/B.t.sol"]);
    edit("test/B.t.sol", "\ncontract B { function check_new() public {} }");
    EXPECT_FALSE(has(read_file(tools / "request"), "A.t.sol"));
    const Project pieced = edit("lib/numbers/src/Number.sol", library(2));
    EXPECT_FALSE(has(read_file(tools / "request"), "B.t.sol"));
    EXPECT_TRUE(has(read_file(tools / "request"), "C.t.sol"));

    const Project whole = load(folder.path());
    ASSERT_EQ(pieced.contracts.size(), whole.contracts.size());
    for (size_t i = 0; i < whole.contracts.size(); ++i) {
        EXPECT_EQ(pieced.contracts[i].creation.bytes, whole.contracts[i].creation.bytes);
        EXPECT_EQ(pieced.locate(pieced.contracts[i].definition).file,
                  whole.locate(whole.contracts[i].definition).file);
    }
    EXPECT_EQ(pieced.locate(find_tests(pieced).at(1).function->definition).line, 2);
}

TEST_F(Load, LinesMayEndInCrAlone) {
    const Folder folder({{"A.sol", "// one\r\r\n\rcontract A {\r}\r"}});
    for (int run = 0; run < 2; ++run) {
        const Project project = load_counted(folder / "A.sol");
        EXPECT_EQ(project.locate(project.contracts.at(0).definition).line, 4);
    }
    EXPECT_EQ(compilations, 1);
}

TEST_F(Load, ADamagedCacheIsReplaced) {
    const Folder folder({{"A.sol", "contract A {}"}});
    load_counted(folder / "A.sol");
    for (const fs::path& entry : fs::directory_iterator(cache / "assay/builds")) {
        fs::resize_file(entry, 100);
    }
    EXPECT_FALSE(code_of(load_counted(folder / "A.sol"), "A").empty());
    load_counted(folder / "A.sol");
    EXPECT_EQ(compilations, 2);
}

TEST_F(Load, LibrariesMayLieOutsideTheProject) {
    const Folder folder({{"shared/numbers/src/Number.sol", library(1)},
                         {"app/foundry.toml", "[profile.default]\nlibs = ['../shared']"},
                         {"app/test/A.t.sol", files["test/A.t.sol"]}});
    const Project before = load(folder / "app");
    EXPECT_EQ(find_tests(before).size(), 1);
    EXPECT_EQ(before.find_contracts("LibraryTest").at(0)->id,
              "../shared/numbers/src/Number.sol:LibraryTest");
    folder.write("shared/numbers/src/Number.sol", library(2));
    EXPECT_NE(code_of(load(folder / "app"), "A"), code_of(before, "A"));
}

TEST_F(Load, AFileInAProjectUsesItsSettings) {
    files["test/Broken.t.sol"] = "contract {";
    const Project project = load(Folder(files) / "test/A.t.sol");
    EXPECT_EQ(find_tests(project).at(0).contract->evm_version, "paris");
}

TEST_F(Load, AContractThatIsCompiledInTwoWaysIsReported) {
    const Folder folder({{"foundry.toml",
                          "[profile.default]\n"
                          "additional_compiler_profiles = [{name = 'small', optimizer = true, "
                          "optimizer_runs = 1}]\n"
                          "compilation_restrictions = [{paths = 'src/A.sol', optimizer_runs = 1}]"},
                         {"src/A.sol", "import './B.sol'; contract A {}"},
                         {"src/B.sol", "contract B {}"},
                         {"src/C.sol", "import './B.sol'; contract C {}"}});
    const Project project = load(folder.path());
    ASSERT_EQ(project.warnings.size(), 1);
    EXPECT_TRUE(has(project.warnings[0], "src/B.sol:B is compiled in several ways"));
}

TEST_F(Load, FailOnRevertIsReadFromEitherPlace) {
    const std::string plain = files["foundry.toml"];
    const auto with = [&](const std::string& more) {
        files["foundry.toml"] = plain + more;
        return load(Folder(files).path()).fails_on_revert;
    };
    EXPECT_FALSE(with(""));
    EXPECT_TRUE(with("\n[invariant]\nfail_on_revert = true"));
    EXPECT_TRUE(with("\n[profile.default.invariant]\nfail-on-revert = true"));
    EXPECT_FALSE(with("\n[profile.other.invariant]\nfail_on_revert = true"));
}

TEST_F(Load, ALoneFileImportsFromAboveAndFromPackages) {
    const Folder folder(
        {{"node_modules/@x/y/Number.sol", library(1)},
         {"B.sol", "\xEF\xBB\xBFimport '@x/y/Number.sol';"},
         {"a b/A.sol", "import '../B.sol'; contract A { uint public n = NUMBER; }"}});
    const Bytes before = code_of(load(folder / "a b/A.sol"), "A");
    folder.write("node_modules/@x/y/Number.sol", library(2));
    EXPECT_NE(code_of(load(folder / "a b/A.sol"), "A"), before);
}

TEST_F(Load, ErrorsNameTheFileThePlaceAndTheCause) {
    const std::string wrong = "contract A {\n  uint x = missing;\n}";
    const Folder folder({{"A.sol", wrong},
                         {"Latin.sol", "// caf\xe9\n"},
                         {"one/foundry.toml", ""},
                         {"one/src/A.sol", wrong},
                         {"two/foundry.toml", "[profile.default]\nsrc = \n"}});
    for (const char* path : {"A.sol", "one"}) {
        const std::string message = failure(folder / path);
        EXPECT_TRUE(has(message, "A.sol:2:12"));
        EXPECT_TRUE(has(message, "Undeclared identifier"));
    }
    EXPECT_TRUE(has(failure(folder / "two"), "foundry.toml:2:"));
    EXPECT_TRUE(has(failure(folder / "Latin.sol"), "Latin.sol: is not UTF-8"));
    EXPECT_TRUE(has(failure(folder / "absent"), "absent: No such file"));
    EXPECT_TRUE(has(failure(folder.path()), "is not a Foundry project"));
}

TEST_F(Load, AMissingOrBrokenCompilerIsNamed) {
    const Folder project(files);
    const Folder folder({{"A.sol", "contract A {}"}});
    folder.write_script("cut-short", "[ $1 = --version ] && echo Version: 0.8.0 || echo '{\"sou'");
    EXPECT_TRUE(has(failure(folder / "A.sol", {.solc = folder / "cut-short"}),
                    "A.sol: cannot read the compiler's output"));
    EXPECT_TRUE(has(failure(folder / "A.sol", {.solc = folder / "no"}), "no: no such compiler"));

    const test::ScopedVariable path("PATH", folder.path());
    const test::ScopedVariable home("HOME", folder.path());
    const test::ScopedVariable data("XDG_DATA_HOME", folder.path());
    EXPECT_TRUE(has(failure(folder / "A.sol"), "no Solidity compiler found"));
    EXPECT_TRUE(has(failure(project.path()), "no Solidity compiler found"));
    EXPECT_TRUE(has(failure(project.path(), {.solc = folder / "cut-short"}), "forge is not on"));
}

TEST_F(Load, AnotherCompilerVersionThanAskedForIsReported) {
    files["foundry.toml"] += "solc_version = '0.0.1'";
    EXPECT_TRUE(has(load(Folder(files).path()).warnings.at(0), "asks for solc 0.0.1"));
}

TEST_F(Load, NothingThatAProjectNamesIsRunOrWritten) {
    const Folder outside;
    const std::string tool = outside / "tool";
    outside.write_script("tool", "touch " + (outside / "ran").string());
    const std::string settings = "[profile.default]\nffi = true\nsolc = '" + tool + "'\nout = '" +
                                 (outside / "out").string() + "'\nvyper = {path = '" + tool + "'}";
    files["foundry.toml"] = files["lib/numbers/foundry.toml"] = settings;
    files[".env"] = "FOUNDRY_SOLC=" + tool;
    files["src/V.vy"] = "x: uint256";
    const Project project = load(Folder(files).path());
    EXPECT_EQ(find_tests(project).size(), 1);
    EXPECT_TRUE(has(project.warnings.at(0), "--solc"));
    EXPECT_EQ(std::distance(fs::directory_iterator(outside.path()), {}), 1);
}

TEST_F(Load, ForgeSeesNoSecretAndNoPermission) {
    const Folder tools;
    tools.write_script("forge", "{ env; cat foundry.toml; } >&2; exit 1");
    const test::ScopedVariable path("PATH",
                                    tools.path().string() + ":" + *environment_variable("PATH"));
    const test::ScopedVariable secret("PRIVATE_KEY", "hunter2");
    files["foundry.toml"] += "ffi = true\nfs_permissions = [{access = 'read-write', path = '/'}]";
    const std::string seen = failure(Folder(files).path());
    EXPECT_TRUE(has(seen, "paris"));
    EXPECT_TRUE(has(seen, "ffi = false"));
    EXPECT_FALSE(has(seen, "read-write"));
    EXPECT_FALSE(has(seen, "hunter2"));
}

}  // namespace
}  // namespace assay::project
