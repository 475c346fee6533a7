// Every trie, RLP, transaction, difficulty, precompile and opcode vector. Each test counts its
// cases, so that none can go missing unseen.
#include "archives.hpp"
#include "base/error.hpp"
#include "base/rlp.hpp"
#include "chain/commitments.hpp"
#include "chain/encoding.hpp"
#include "chain/files.hpp"
#include "chain/json/json.hpp"
#include "chain/printed_rules.hpp"
#include "chain/senders.hpp"
#include "chain/trie/trie.hpp"
#include "crypto/hashes.hpp"
#include "crypto/keccak.hpp"
#include "sandbox.hpp"

namespace assay::testing {
namespace {

using chain::Json;
using chain::JsonFile;
namespace fs = std::filesystem;

std::vector<fs::path> files_in(const fs::path& folder) {
    return chain::json_files(std::array{folder.string()}, chain::Subfolders::search);
}

Bytes text_or_hex(std::string_view text) {
    return text.starts_with("0x") ? parse_hex(text) : to_bytes(as_bytes(text));
}

TEST_F(Vectors, Trie) {
    size_t count = 0;
    for (const fs::path& path : files_in(unpack("basic", "*/TrieTests/*"))) {
        // That one is about walking a trie's keys, which nothing here does.
        if (path.stem() == "trietestnextprev") continue;
        const bool hashes_keys = path.stem().string().contains("secure");
        const JsonFile file(path);
        for (const auto& [name, test] : file.root().members()) {
            chain::Trie trie;
            const auto put = [&](std::string_view text, const Json& value) {
                Bytes key = text_or_hex(text);
                if (hashes_keys) key = to_bytes(crypto::keccak256(key));
                trie.put(key, value.is_null() ? Bytes{} : text_or_hex(value.string()));
            };
            if (test["in"].is_array()) {
                for (const Json& pair : test["in"].items()) {
                    put(pair.items()[0].string(), pair.items()[1]);
                }
            } else {
                for (const auto& [key, value] : test["in"].members()) put(key, value);
            }
            EXPECT_EQ(trie.root(), test["root"].as<Hash>()) << path << name;
            ++count;
        }
    }
    EXPECT_EQ(count, 25U);
}

/// One of these numbers is too wide for a word.
Bytes big_endian(std::string_view decimal) {
    Bytes bytes;
    for (const char digit : decimal) {
        unsigned carry = digit - '0';
        for (uint8_t& byte : bytes | std::views::reverse) {
            carry += byte * 10U;
            byte = carry % 256;
            carry /= 256;
        }
        if (carry != 0) bytes.insert(bytes.begin(), carry);
    }
    return bytes;
}

void encode_json(Bytes& out, const Json& json) {
    if (json.is_array()) {
        const size_t start = rlp::begin_list(out);
        for (const Json& item : json.items()) encode_json(out, item);
        rlp::end_list(out, start);
    } else if (!json.is_string()) {
        rlp::encode(out, json.word());
    } else if (json.string().starts_with('#')) {
        rlp::encode(out, big_endian(json.string().substr(1)));
    } else {
        rlp::encode(out, as_bytes(json.string()));
    }
}

void copy_item(Bytes& out, rlp::Reader& in) {
    if (!in.next_is_list()) return rlp::encode(out, in.bytes());
    const size_t start = rlp::begin_list(out);
    for (rlp::Reader items = in.list(); !items.empty();) copy_item(out, items);
    rlp::end_list(out, start);
}

Bytes decode_and_encode(const Bytes& encoded) {
    Bytes out;
    rlp::Reader in(encoded);
    copy_item(out, in);
    in.finish();
    return out;
}

TEST_F(Vectors, Rlp) {
    const fs::path folder = unpack("basic", "*/RLPTests/*") / "tests/RLPTests";
    const JsonFile valid(folder / "rlptest.json");
    for (const auto& [name, test] : valid.root().members()) {
        Bytes encoded;
        encode_json(encoded, test["in"]);
        EXPECT_EQ(encoded, test["out"].bytes()) << name;
        EXPECT_EQ(decode_and_encode(encoded), encoded) << name;
    }
    const JsonFile invalid(folder / "invalidRLPTest.json");
    for (const auto& [name, test] : invalid.root().members()) {
        const Bytes encoded = test["out"].bytes();
        EXPECT_THROW(decode_and_encode(encoded), InputError) << name;
    }
    EXPECT_EQ(valid.root().members().size() + invalid.root().members().size(), 54U);
}

std::optional<chain::Transaction> valid_transaction(evm::Evm& evm, const evm::Rules& rules,
                                                    const Bytes& encoded) {
    try {
        chain::Transaction tx = chain::decode_transaction(encoded);
        if (chain::recover_senders({&tx, 1}, rules)) return std::nullopt;
        if (chain::validate_transaction(evm, rules, 1, tx) != evm::Exit::none) return std::nullopt;
        // No account can pay such a fee, which the specification finds only with a state at hand.
        const Word gas = tx.gas.value;
        if (gas * tx.max_fee_per_gas / gas != tx.max_fee_per_gas) return std::nullopt;
        return tx;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

TEST_F(Vectors, Transactions) {
    evm::Evm evm;
    size_t count = 0;
    for (const fs::path& path : files_in(unpack("basic", "*/[Tt]ransaction*[Tt]ests/*"))) {
        const JsonFile file(path);
        for (const auto& [name, test] : file.root().members()) {
            for (const auto& [fork, expected] : test["result"].members()) {
                SCOPED_TRACE(std::string(name) + " on " + std::string(fork));
                const evm::Rules rules = chain::find_fork(fork).value().rules;
                const auto tx = valid_transaction(evm, rules, test["txbytes"].bytes());
                EXPECT_EQ(tx.has_value(), !expected.find("exception"));
                ++count;
                if (!tx || expected.find("exception")) continue;
                EXPECT_EQ(tx->sender, expected["sender"].as<Address>());
                EXPECT_EQ(chain::transaction_hash(*tx), expected["hash"].as<Hash>());
                EXPECT_EQ(chain::costs_of(evm, rules, *tx).intrinsic_gas,
                          expected["intrinsicGas"].uint64());
            }
        }
    }
    EXPECT_EQ(count, 2672U);
}

/// Returns the number of cases.
size_t check_difficulties(const Json& tests, const chain::Schedule& schedule) {
    evm::Evm evm;
    for (const auto& [name, test] : tests.members()) {
        // This is a count in some files and a hash in others.
        const Word ommers = test.value_or("parentUncles", Word{});
        const evm::Header header{.number = Natural{test["currentBlockNumber"].uint64()},
                                 .timestamp = Natural{test["currentTimestamp"].uint64()}};
        const evm::Header parent{
            .has_ommers = ommers != 0 && ommers != to_word(chain::no_ommers_hash),
            .difficulty = test["parentDifficulty"].word(),
            .number = header.number - 1_n,
            .timestamp = Natural{test["parentTimestamp"].uint64()}};
        const evm::Rules& rules = schedule.fork_of(header).rules;
        EXPECT_EQ(chain::next_difficulty(evm, rules, parent, header.timestamp),
                  test["currentDifficulty"].word())
            << name;
    }
    return tests.members().size();
}

TEST_F(Vectors, Difficulty) {
    const fs::path folder = unpack("basic", "*/difficulty*.json") / "tests";
    size_t count = 0;
    for (const fs::path& path : files_in(folder / "DifficultyTests")) {
        SCOPED_TRACE(path);
        const JsonFile file(path);
        for (const auto& [fork, tests] : file.root().members().at(0).value.members()) {
            if (fork != "_info")
                count += check_difficulties(tests, chain::single_fork_schedule(fork));
        }
    }
    const chain::Schedule ropsten{.activations = {{*chain::find_fork("Homestead")},
                                                  {*chain::find_fork("Byzantium"), 1'700'000},
                                                  {*chain::find_fork("Petersburg"), 4'230'000}}};
    for (const auto& [name, schedule] :
         {std::pair{"", chain::mainnet_schedule()},
          {"MainNetwork", chain::mainnet_schedule()},
          {"CustomMainNetwork", chain::mainnet_schedule()},
          {"CustomHomestead", chain::single_fork_schedule("Homestead")},
          {"Ropsten", ropsten}}) {
        const JsonFile file(folder / "BasicTests" / ("difficulty" + std::string(name) + ".json"));
        SCOPED_TRACE(file.name());
        count += check_difficulties(file.root(), schedule);
    }
    EXPECT_EQ(count, 23'600U);
}

struct Precompile {
    uint64_t address;
    /// How the names of its files start, after any "fail-".
    std::vector<std::string_view> names;
    evm::Fork fork = evm::Fork::osaka;
};

std::optional<Precompile> precompile_of(std::string name) {
    if (name.starts_with("fail-")) name.erase(0, 5);
    const std::vector<Precompile> precompiles = {{0x01, {"ecRecover"}},
                                                 {0x05, {"modexp_eip7883"}},
                                                 {0x05, {"modexp_eip2565"}, evm::Fork::berlin},
                                                 {0x05, {"modexp"}, evm::Fork::byzantium},
                                                 {0x06, {"bn256Add"}},
                                                 {0x07, {"bn256ScalarMul"}},
                                                 {0x08, {"bn256Pairing"}},
                                                 {0x09, {"blake2"}},
                                                 {0x0a, {"pointEvaluation"}},
                                                 {0x0b, {"blsG1Add", "add_G1"}},
                                                 {0x0c, {"blsG1Mul", "mul_G1", "msm_G1"}},
                                                 {0x0d, {"blsG2Add", "add_G2"}},
                                                 {0x0e, {"blsG2Mul", "mul_G2", "msm_G2"}},
                                                 {0x0f, {"blsPairing", "pairing_check"}},
                                                 {0x10, {"blsMapG1", "map_fp_to"}},
                                                 {0x11, {"blsMapG2", "map_fp2_to"}},
                                                 {0x100, {"p256Verify", "test-vectors"}}};
    for (const Precompile& precompile : precompiles) {
        for (const std::string_view start : precompile.names) {
            if (name.starts_with(start)) return precompile;
        }
    }
    return std::nullopt;
}

constexpr uint64_t ample_gas = 1'000'000'000;

TEST_F(Vectors, Precompiles) {
    size_t count = 0;
    for (const fs::path& path : files_in(unpack("precompiles", "*.json"))) {
        const std::optional<Precompile> precompile = precompile_of(path.stem());
        if (!precompile) continue;
        Sandbox sandbox(precompile->fork);
        const JsonFile file(path);
        for (const Json& test : file.root().items()) {
            SCOPED_TRACE(path.string() + ": " + std::string(test["Name"].string()));
            const Bytes input = test["Input"].bytes();
            const evm::Outcome outcome =
                sandbox.call(to_address(Word{precompile->address}), ample_gas, input);
            EXPECT_EQ(outcome.exit == evm::Exit::success, !test.find("ExpectedError"));
            ++count;
            if (test.find("ExpectedError")) continue;
            EXPECT_EQ(to_bytes(outcome.output), test["Expected"].bytes());
            // That file has the price of a draft of EIP-7951, which was doubled.
            const uint64_t factor = path.stem() == "test-vectors" ? 2 : 1;
            EXPECT_EQ(ample_gas - outcome.gas_left, factor * test["Gas"].uint64());
        }
    }
    EXPECT_EQ(count, 2973U);
}

TEST_F(Vectors, KzgProofs) {
    const JsonFile file(files_in(unpack("precompiles", "*/verify_kzg_proof.json")).at(0));
    Sandbox sandbox;
    for (const Json& test : file.root().items()) {
        const Json fields = test["input"];
        Bytes input = to_bytes(crypto::sha256(fields["commitment"].bytes()));
        input[0] = 1;
        for (const char* key : {"z", "y", "commitment", "proof"})
            append(input, fields[key].bytes());
        EXPECT_EQ(sandbox.call(to_address(Word{0x0a}), ample_gas, input).exit == evm::Exit::success,
                  test.find("output") && test["output"].boolean())
            << test["name"].string();
    }
    EXPECT_EQ(file.root().items().size(), 122U);
}

TEST_F(Vectors, Opcodes) {
    Sandbox sandbox;
    size_t count = 0;
    for (const fs::path& path : files_in(unpack("precompiles", "*/testcases_*.json"))) {
        std::string name = path.stem().string().substr(std::string_view("testcases_").size());
        for (char& letter : name) letter = std::toupper(letter);
        const auto* info =
            std::ranges::find(generated::opcode_table, name == "SIGNEXT" ? "SIGNEXTEND" : name,
                              &generated::OpcodeInfo::name);
        const auto opcode = static_cast<op::Opcode>(info - generated::opcode_table.data());
        const JsonFile file(path);
        for (const Json& test : file.root().items()) {
            const Bytecode code = return_word(apply(opcode, {test["Y"].slot(), test["X"].slot()}));
            EXPECT_EQ(to_word(sandbox.run(code).output), test["Expected"].slot()) << name;
            ++count;
        }
    }
    EXPECT_EQ(count, 21U * 81U);
}

}  // namespace
}  // namespace assay::testing
