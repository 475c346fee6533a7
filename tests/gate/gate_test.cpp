#include <gtest/gtest.h>

#include <ranges>

#include "base/file.hpp"
#include "base/hex.hpp"
#include "gate/cert/envelope.hpp"
#include "gate/cert/verify.hpp"
#include "gate/fakes/fakes.hpp"
#include "solidity.hpp"

namespace assay::gate {
namespace {

namespace fs = std::filesystem;
using test::Folder;
using test::has;
using test::input_error;

TEST(Fakes, AreExactlyTheMarkedLines) {
    const project::Project project = project::load("tests/gate/Fakes.t.sol");
    std::vector<Fake> fakes;
    for (const project::Node* function :
         project.syntax->unit(0).descendants("FunctionDefinition")) {
        if (function->parent()->name() == "Tests") continue;
        if (const auto idle = find_idle_success(*function)) fakes.push_back(*idle);
        fakes.append_range(find_swallowed_failures(*function));
    }
    for (const project::Test& test :
         project::find_tests(project, {.prefix = "test|check|invariant"})) {
        if (const auto empty = find_empty_test(project, test)) fakes.push_back(*empty);
    }
    std::set<unsigned> found;
    for (const Fake& fake : fakes) found.insert(project.locate(fake.place->range()).line);
    unsigned number = 0;
    for (const auto piece : std::views::split(project.sources[0].text, '\n')) {
        const std::string_view line(piece);
        EXPECT_EQ(found.contains(++number), line.ends_with("// fake")) << line;
    }
    EXPECT_GT(found.size(), 20U);
}

TEST(Keys, ArePrivateAndNeverReplaceAFile) {
    const Folder folder({{"taken", "mine"}, {"half.pub", "mine"}});
    const PrivateKey key = PrivateKey::generate(folder / "key");
    EXPECT_EQ(fs::status(folder / "key").permissions(),
              fs::perms::owner_read | fs::perms::owner_write);
    EXPECT_EQ(PublicKey::read(folder / "key.pub").id(), key.id());
    EXPECT_EQ(PrivateKey::read(folder / "key").id(), key.id());

    fs::create_symlink(folder / "absent", folder / "link");
    for (const char* name : {"key", "taken", "half", "link"}) {
        EXPECT_TRUE(has(input_error([&] { PrivateKey::generate(folder / name); }), "exists"));
    }
    EXPECT_EQ(read_file(folder / "taken") + read_file(folder / "half.pub"), "minemine");
    EXPECT_FALSE(fs::exists(folder / "half") || fs::exists(folder / "absent"));
    EXPECT_TRUE(has(input_error([&] { PublicKey::read(folder / "key"); }), ".pub"));
}

TEST(Envelope, FailsOnAnyChangedByteButTheKeysIdOrAnotherKey) {
    const Folder folder;
    const PrivateKey key = PrivateKey::generate(folder / "key");
    const std::string sealed = seal("{\"a\":1}", key);
    EXPECT_EQ(unseal(sealed, key).value_or(""), "{\"a\":1}");
    EXPECT_FALSE(unseal(sealed, PrivateKey::generate(folder / "other")));
    const size_t hint = sealed.find("keyid");
    for (size_t at = 0; at < sealed.size(); ++at) {
        if (at == hint) at = sealed.find(key.id()) + key.id().size();
        for (const int bit : {1, 2, 32}) {
            std::string changed = sealed;
            changed[at] ^= bit;
            EXPECT_FALSE(unseal(changed, key)) << changed;
        }
    }
    const std::string later = R"({"_type": "https://in-toto.io/Statement/v1",
        "predicateType": "urn:assay:certificate", "predicate": {"version": 2}})";
    EXPECT_TRUE(has(input_error([&] { std::ignore = open_certificate(seal(later, key), key); }),
                    "version 2"));
}

TEST(Envelope, IsReadAsOtherSignersMayWriteIt) {
    const Folder folder;
    const PrivateKey key = PrivateKey::generate(folder / "key");
    // In base64 it has both of the letters that differ, and padding.
    const std::string statement = R"(???>>>.)";
    const std::string sealed = seal(statement, key);
    const auto opens_with = [&](const std::string& old, const std::string& with) {
        std::string changed = sealed;
        changed.replace(changed.find(old), old.size(), with);
        return unseal(changed, key) == statement;
    };
    EXPECT_TRUE(opens_with("Pz8/Pj4+Lg==", "Pz8_Pj4-Lg=="));
    EXPECT_TRUE(opens_with("Pz8/Pj4+Lg==", "Pz8_Pj4-Lg"));
    EXPECT_FALSE(opens_with("Pz8/Pj4+Lg==", "Pz8_Pj4-Lh"));
    EXPECT_TRUE(opens_with("keyid", "extension"));
    EXPECT_TRUE(opens_with(key.id(), "SHA256:another spelling"));
    const std::string stale = R"({"sig":"AAAA","keyid":")" + key.id() + "\"},";
    EXPECT_TRUE(opens_with("[", "[" + stale));
    std::string many = "[";
    for (int i = 0; i < 100; ++i) many += stale;
    EXPECT_FALSE(opens_with("[", many));
}

TEST(Certificate, AllowsAnImmutableOnlyOneValue) {
    project::Contract contract{.name = "A", .id = "A.sol:A"};
    contract.creation.bytes = {1, 2, 3};
    contract.runtime = {.bytes = Bytes(70), .immutables = {{"fee", 1, 32}, {"fee", 35, 32}}};
    Decision decision{.results = {{.verdict = check::Verdict::proved}}, .subjects = {&contract}};
    const Folder folder;
    const PrivateKey key = PrivateKey::generate(folder / "key");
    EXPECT_THROW(issue_certificate(decision, key), std::logic_error);
    decision.stages.resize(project::stage_names.size());
    const Certificate certificate = open_certificate(issue_certificate(decision, key), key).value();

    Bytes code = contract.runtime.bytes;
    code[32] = code[66] = 7;
    EXPECT_TRUE(verify_code(certificate, code).is_verified());
    for (uint8_t& byte : code) {
        byte ^= 1;
        EXPECT_FALSE(verify_code(certificate, code).is_verified()) << &byte - code.data();
        byte ^= 1;
    }
    code.push_back(0);
    EXPECT_FALSE(verify_code(certificate, code).is_verified());
    EXPECT_TRUE(verify_code(certificate, Bytes{1, 2, 3, 9}).is_verified());
    EXPECT_FALSE(verify_code(certificate, Bytes{1, 2}).is_verified());
}

TEST(Policy, NamesThePlaceAndCauseOfAMistake) {
    const std::map<std::string, std::string> causes{
        {"[[waivers]]", "assay.toml:1: unknown key `waivers`; did you mean `waiver`?"},
        {"[[waiver]]\nstage = 'slither'", "needs a `reason`"},
        {"[[waiver]]\nstage = 'slither'\nreason = ' '", ":3: `reason` is empty"},
        {"[[waiver]]\nstage = 'sliter'\nreason = 'r'", "did you mean `slither`?"},
        {"[[waiver]]\nstage = 'build'\nreason = 'r'", "cannot be waived"},
        {"[waiver]\nstage = 'fuzz'", "must start with [[waiver]]"},
        {"[[bound]]\nlimit = '8'\nreason = 'r'", "`limit` must be a number"},
        {"[forge]\nfuzz_runs = 3", "did you mean `fuzz-runs`?"},
        {"[roles]\nowner = 'boss'", "[roles.Token]"},
        {"version = 2", "must be the number 1"}};
    for (const auto& [text, cause] : causes) {
        const Folder folder({{"assay.toml", text}});
        EXPECT_TRUE(has(input_error([&] { project::read_policy(folder.path()); }), cause));
    }
}

TEST(Policy, ThatIsNamedReplacesTheProjects) {
    const Folder folder(
        {{"assay.toml", "[roles.A]\nowner = 'thief'"},
         {"base.toml", "[roles.A]\nowner = 'a'\npaused = 'b'\n[roles.'A.sol:A']\nowner = 'c'"}});
    const auto bindings = project::read_policy(folder.path(), folder / "base.toml")
                              .bindings_of({.name = "A", .id = "A.sol:A"});
    EXPECT_EQ(bindings.at("owner").name + bindings.at("paused").name, "cb");
}

}  // namespace
}  // namespace assay::gate
