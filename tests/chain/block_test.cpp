// Encoding, senders and schedules. The examples' hashes come from EELS.
#include <gtest/gtest.h>

#include <random>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "chain/commitments.hpp"
#include "chain/encoding.hpp"
#include "chain/json/json.hpp"
#include "chain/replay/block_file.hpp"
#include "chain/schedule.hpp"
#include "chain/senders.hpp"
#include "crypto/keccak.hpp"
#include "crypto/secp256k1.hpp"

namespace assay::chain {
namespace {

constexpr std::array examples = {"examples/chain/30000001.json", "examples/chain/30000002.json",
                                 "examples/chain/30000003.json"};

/// The example in EIP-155.
constexpr std::string_view eip155 =
    "f86c098504a817c800825208943535353535353535353535353535353535353535880de0b6b3a76400008025a028ef"
    "61340bd939bc2195fe537567866003e1a15d3c71ff63e1590620aa636276a067cbe9d8997f761aecb703304b3800cc"
    "f555c9f3dc64214b297fb1966a3b6d83";

Bytes encoded(const auto& value) {
    Bytes out;
    encode(out, value);
    return out;
}

std::optional<Address> sender_under(Transaction transaction, evm::Fork fork) {
    if (recover_senders({&transaction, 1}, evm::rules_of(fork))) return std::nullopt;
    return transaction.sender;
}

TEST(Encoding, GivesTheHashesAndSizesOfTheExamples) {
    for (const char* path : examples) {
        const JsonFile file(path);
        const Json stated = file.root()["block"];
        const Block block = read_block_file(path).block;
        EXPECT_EQ(header_hash(block.header), stated["hash"].as<Hash>());
        EXPECT_EQ(encoded(block).size(), stated["size"].uint64());
        EXPECT_EQ(encoded(decode_block(encoded(block))), encoded(block));
        for (size_t i = 0; i < block.transactions.size(); ++i) {
            const Json transaction = stated["transactions"].items().at(i);
            const Bytes bytes = encoded(block.transactions[i]);
            EXPECT_EQ(crypto::keccak256(bytes), transaction["hash"].as<Hash>());
            EXPECT_EQ(sender_under(decode_transaction(bytes), evm::Fork::osaka),
                      transaction["from"].as<Address>());
        }
    }
}

TEST(Encoding, GivesMainnetsGenesisHash) {
    Header genesis{};
    genesis.ommers_hash = ommers_hash({});
    genesis.state_root =
        parse_hash("d7f8974fb5ac78d9ac099b9ad5018bedc2ce0a72dad1827a1709da30580f0544");
    genesis.transactions_root = genesis.receipts_root = crypto::keccak256(Bytes{0x80});
    genesis.difficulty = 0x400000000;
    genesis.gas_limit = 5000_n;
    genesis.nonce = 0x42_n;
    genesis.extra_data =
        parse_hex("11bbe8db4e347b4e8c937c1c8370e4b5ed33adb3db69cbdb7a38e1e50b1b82fa");
    EXPECT_EQ(to_hex(header_hash(decode_header(encoded(genesis)))),
              "0xd4e56740f876aef8c010b86a40d5f56745a118d0906a34e69aec8c0db1cb8fa3");
}

TEST(Decoding, TakesNothingButWhatEncodingGives) {
    std::mt19937 random(1);
    size_t refused = 0;
    size_t accepted = 0;
    for (const char* path : examples) {
        const Bytes original = encoded(read_block_file(path).block);
        for (int run = 0; run < 3000; ++run) {
            Bytes damaged = original;
            damaged[random() % damaged.size()] = run % 2 == 0 ? 0 : random();
            if (run % 50 == 0) damaged.resize(random() % (damaged.size() + 9));
            try {
                ASSERT_EQ(encoded(decode_block(damaged)), damaged);
                ++accepted;
            } catch (const InputError&) {
                ++refused;
            }
        }
    }
    EXPECT_GT(refused, 300);
    EXPECT_GT(accepted, 300);
}

TEST(Decoding, RefusesUnknownTypesAndWideParities) {
    for (const std::string prefix : {"00", "05", "7e", "b86e"}) {
        EXPECT_THROW(decode_transaction(parse_hex(prefix + std::string(eip155))), InputError);
    }
    EXPECT_THROW(decode_transaction({}), InputError);
    Transaction set_code = read_block_file(examples[2]).block.transactions.at(1);
    set_code.signed_authorizations.at(0).signature.v = 256;
    EXPECT_THROW(decode_transaction(encoded(set_code)), InputError);
}

TEST(Senders, AHighSIsValidOnlyInFrontier) {
    Transaction transaction = decode_transaction(parse_hex(eip155));
    const Address signer = parse_address("9d8a62f656a8d1615c1294fd71e9cfb3e4855a4f");
    EXPECT_EQ(transaction.chain_id, 1);
    EXPECT_EQ(sender_under(transaction, evm::Fork::homestead), signer);
    transaction.signature.s = crypto::secp256k1_order - transaction.signature.s;
    transaction.signature.v = 38;
    EXPECT_EQ(sender_under(transaction, evm::Fork::frontier), signer);
    EXPECT_EQ(sender_under(transaction, evm::Fork::homestead), std::nullopt);
}

TEST(Senders, ALegacyVMustNameAParity) {
    for (const uint64_t v : {0, 1, 26, 29, 34}) {
        Transaction transaction = decode_transaction(parse_hex(eip155));
        transaction.signature.v = v;
        EXPECT_EQ(sender_under(decode_transaction(encoded(transaction)), evm::Fork::osaka),
                  std::nullopt);
    }
}

TEST(Senders, ABadAuthorizationLeavesItsTransactionValid) {
    std::vector<Transaction> transactions = read_block_file(examples[2]).block.transactions;
    std::vector<SignedAuthorization>& list = transactions.at(1).signed_authorizations;
    list.resize(3, SignedAuthorization(list.at(0)));
    list[0].signature.v = 2;
    list[1].signature.s = crypto::secp256k1_order - list[1].signature.s;
    ASSERT_EQ(recover_senders(transactions, evm::rules_of(evm::Fork::osaka)), std::nullopt);
    const auto& recovered = transactions[1].authorizations;
    EXPECT_FALSE(recovered.at(0).is_signed);
    EXPECT_FALSE(recovered.at(1).is_signed);
    EXPECT_TRUE(recovered.at(2).is_signed);
    EXPECT_EQ(recovered.at(2).authority, transactions[1].to);
}

TEST(Schedule, MainnetChangesAtItsBlocksAndTimes) {
    const Schedule mainnet = mainnet_schedule();
    const auto at = [&](uint64_t number, uint64_t time) {
        evm::Header header{};
        header.number.value = number;
        header.timestamp.value = time;
        return mainnet.fork_of(header);
    };
    EXPECT_EQ(at(1'149'999, 2'000'000'000).name, "Frontier");
    EXPECT_EQ(at(1'150'000, 0).name, "Homestead");
    EXPECT_EQ(at(7'280'000, 0).name, "Petersburg");
    EXPECT_EQ(at(15'537'393, 0).name, "GrayGlacier");
    EXPECT_EQ(at(15'537'394, 0).name, "Paris");
    EXPECT_EQ(at(24'000'000, 1'764'798'550).name, "Prague");
    EXPECT_EQ(at(24'000'000, 1'765'290'070).rules.max_blobs.value, 9);
    EXPECT_EQ(at(24'000'000, 1'765'290'071).rules.max_blobs.value, 15);
    EXPECT_EQ(at(24'000'000, 1'767'747'671).rules.blob_fee_update_fraction.value, 11'684'671);
}

TEST(Schedule, ForksHaveSeveralSpellings) {
    EXPECT_EQ(find_fork("tangerine whistle")->name, "TangerineWhistle");
    EXPECT_EQ(find_fork("EIP-158")->name, "SpuriousDragon");
    EXPECT_EQ(find_fork("ConstantinopleFix")->name, "Petersburg");
    EXPECT_EQ(find_fork("merge")->name, "Paris");
    EXPECT_FALSE(find_fork(""));
    EXPECT_FALSE(find_fork("Cancu"));
}

}  // namespace
}  // namespace assay::chain
