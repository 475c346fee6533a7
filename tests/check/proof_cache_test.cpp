#include "check/cache/proof_cache.hpp"

#include <gtest/gtest.h>

#include "check/cache/audit_memory.hpp"
#include "check/cache/key.hpp"
#include "solidity.hpp"
#include "solve/externals.hpp"

namespace assay::check {
namespace {

namespace fs = std::filesystem;

ProofCache::Entry entry_with(Verdict verdict) { return {.results = {{.verdict = verdict}}}; }

TEST(ProofCache, KeepsOnlyWhatPassesAndOnlyForItsBuild) {
    const test::Folder folder;
    ProofCache cache(folder.path(), "one build");
    const Key key("test", {});
    for (const Verdict verdict :
         {Verdict::refuted, Verdict::unknown, Verdict::vacuous, Verdict::bounded}) {
        cache.keep(key, entry_with(verdict));
        EXPECT_FALSE(cache.find(key)) << name_of(verdict);
    }
    cache.keep(key, entry_with(Verdict::proved));
    EXPECT_TRUE(is_cached(cache.find(key).value().results.at(0)));
    EXPECT_TRUE(ProofCache(folder.path(), "one build").find(key));
    EXPECT_FALSE(ProofCache(folder.path(), "another build").find(key));
}

TEST(ProofCache, StaysWithinItsSizeByDroppingTheOldest) {
    const test::Folder folder;
    constexpr int entries_that_fit = 256;
    const auto fill = [&](int first, int count) {
        ProofCache cache(folder.path(), "", entries_that_fit * 4096);
        for (int i = first; i < first + count; ++i)
            cache.keep(Key("test", {}).with(i), entry_with(Verdict::proved));
    };
    fill(0, 4 * entries_that_fit);
    int files = 0;
    for (const auto& entry : fs::recursive_directory_iterator(folder.path())) {
        fs::last_write_time(entry, entry.last_write_time() - std::chrono::hours(1));
        files += entry.is_regular_file() ? 1 : 0;
    }
    EXPECT_LE(files, entries_that_fit);
    EXPECT_GT(files, entries_that_fit / 2);
    fill(-1, 1);
    EXPECT_TRUE(ProofCache(folder.path(), "").find(Key("test", {}).with(-1)));
}

TEST(ProofCache, KeepsNoPropertyWhoseRolesWereInDoubt) {
    const test::Folder folder;
    ProofCache cache(folder.path(), "");
    const project::Project project{.sources = {{.path = "A.sol"}}, .contracts = {{}}};
    const AuditMemory memory(&cache, {}, Excerpts(project), project.contracts[0], "A.sol");
    Audit audit;
    for (const char* name : {"firm", "doubtful"})
        audit.results.push_back({.name = name, .verdict = Verdict::proved});
    memory.keep(audit, 1, 0);
    EXPECT_TRUE(memory.recall("firm", audit));
    EXPECT_FALSE(memory.recall("doubtful", audit));
}

TEST(ProofCache, KeysTellPartsApartAndFollowASolversProgram) {
    const Key key("test", {});
    EXPECT_NE(key.with(std::string("ab"), std::string("c")).bytes(),
              key.with(std::string("a"), std::string("bc")).bytes());
    EXPECT_NE(key.bytes(), Key("test", {.starts_empty = true}).bytes());

    const test::Folder folder({{"solver", "old"}});
    const solve::Externals externals{.solvers = {{"mine", {folder / "solver"}}}};
    const Key old("test", {.externals = &externals});
    EXPECT_NE(old.bytes(), key.bytes());
    folder.write("solver", "newer");
    EXPECT_NE(old.bytes(), Key("test", {.externals = &externals}).bytes());
}

}  // namespace
}  // namespace assay::check
