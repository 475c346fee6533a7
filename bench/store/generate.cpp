// generate-chain FOLDER ACCOUNTS BLOCKS TRANSACTIONS
//
// Writes genesis.json and chain.rlp. The first blocks create the accounts. Then come BLOCKS blocks
// of traffic, which pays accounts drawn evenly from all of them, so that no cache is flattered.
// It prints the number of the first of those.
#include <fmt/format.h>

#include <fstream>
#include <iostream>
#include <random>

#include "base/atomic_file.hpp"
#include "bytecode.hpp"
#include "chain/commitments.hpp"
#include "chain/encoding.hpp"
#include "chain/execute.hpp"
#include "chain/json/genesis.hpp"
#include "chain/printed_rules.hpp"
#include "chain/senders.hpp"
#include "chain/trie/state_trie.hpp"
#include "crypto/secp256k1.hpp"

namespace assay::testing {
namespace {

constexpr uint64_t senders = 200;
constexpr uint64_t accounts_in_a_block = 10'000;
/// A larger chain has a state root only in its last header, since each takes long to compute.
constexpr uint64_t most_accounts_with_all_roots = 100'000;
constexpr Word first_account = Word{1} << 100U;
constexpr Word spreader = 0x5000;
constexpr Word token = 0x5001;
constexpr Word phoenix = 0x5002;

Bytecode argument(int index) { return apply(op::CALLDATALOAD, {32 * index}); }
Bytecode pay(const Bytecode& whom) { return apply(op::CALL, {0, whom, 1, 0, 0, 0, 0}) + op::POP; }

/// Pays each address from its first argument up to its second.
Bytecode spreader_code() {
    const Bytecode next = apply(op::MLOAD, {0});
    const Bytecode start = mstore(0, argument(0));
    return start + op::JUMPDEST + pay(next) + mstore(0, apply(op::ADD, {next, 1})) +
           apply(op::JUMPI, {Word{start.size()}, apply(op::LT, {next, argument(1)})});
}

/// Pays three accounts, fills or clears a slot of the first, and logs the hash of an earlier block.
Bytecode token_code() {
    const Bytecode age = apply(op::MOD, {argument(1), 256});
    return pay(argument(0)) + pay(argument(1)) + pay(argument(2)) +
           sstore(argument(0), apply(op::ISZERO, {sload(argument(0))})) +
           mstore(0, apply(op::BLOCKHASH, {apply(op::SUB, {op::NUMBER, age})})) +
           apply(op::LOG2, {0, 32, op::CALLER, argument(0)});
}

/// Destroys a contract that has storage, or creates it again at the same address.
Bytecode phoenix_code() {
    const Bytecode init = sstore(apply(op::MOD, {op::NUMBER, 7}), op::NUMBER) +
                          deploying(Bytecode(op::CALLER) + op::SELFDESTRUCT);
    const Bytecode created = to_memory(init) + apply(op::CREATE2, {0, 0, Word{init.size()}, 0}) +
                             0 + op::SSTORE + op::STOP;
    const auto choose = [](size_t target) {
        return apply(op::JUMPI, {Bytecode(target, 2), apply(op::EXTCODESIZE, {sload(0)})});
    };
    return choose(choose(0).size() + created.size()) + created + op::JUMPDEST + call(sload(0));
}

Address sender_address(uint64_t index) { return *crypto::address_of_key(index + 1); }

std::string genesis_text() {
    std::string accounts;
    const auto add = [&](const Address& address, const Bytecode& code) {
        accounts += fmt::format(R"({}"{}":{{"balance":"0xffffffffffffffffffff","code":"{}"}})",
                                accounts.empty() ? "" : ",", to_hex(address), to_hex(code.bytes));
    };
    for (uint64_t i = 0; i < senders; ++i) add(sender_address(i), {});
    add(to_address(spreader), spreader_code());
    add(to_address(token), token_code());
    add(to_address(phoenix), phoenix_code());
    return R"({"config":{"chainId":1337,"londonBlock":0,"terminalTotalDifficulty":0,"shanghaiTime":0},)"
           R"("difficulty":"0x0","gasLimit":"1000000000","baseFeePerGas":"7","alloc":{)" +
           accounts + "}}\n";
}

class Generator {
public:
    Generator(const std::filesystem::path& folder, uint64_t accounts) : accounts_(accounts) {
        write_atomically(folder / "genesis.json", genesis_text());
        const chain::JsonFile file(folder / "genesis.json");
        schedule_ = chain::read_schedule(file.root()["config"]);
        chain::Genesis genesis = chain::read_genesis(file.root(), schedule_);
        head_ = genesis.header;
        state_ = std::move(genesis.state);
        hashes_.push_back(chain::header_hash(head_));
        out_.open(folder / "chain.rlp", std::ios::binary);
        out_.exceptions(std::ios::failbit | std::ios::badbit);
        evm_.set_state(state_);
        evm_.set_block_hashes([this](uint64_t number) { return hashes_.at(number); });
    }

    void run(uint64_t blocks, uint64_t transactions) {
        for (uint64_t made = 0; made < accounts_; made += accounts_in_a_block) {
            const uint64_t end = std::min(made + accounts_in_a_block, accounts_);
            send(spreader, {first_account + made, first_account + end},
                 40'000 * accounts_in_a_block);
            seal(false);
        }
        std::cout << hashes_.size() << '\n';
        for (uint64_t block = 1; block <= blocks; ++block) {
            for (uint64_t i = 0; i < transactions; ++i) {
                i % 2 == 0 ? send(token, {anyone(), anyone(), anyone()}) : send(anyone(), {});
            }
            for (uint64_t left = random_() % 4; left > 0; --left) send(phoenix, {});
            seal(block == blocks);
        }
        out_.close();
    }

private:
    Word anyone() { return first_account + (random_() % accounts_); }

    void send(const Word& to, std::initializer_list<Word> arguments, uint64_t gas = 200'000) {
        const uint64_t sender = random_() % senders;
        chain::Transaction& made = pending_.emplace_back();
        made.type = Natural{uint64_t{std::to_underlying(chain::TransactionType::fee_market)}};
        made.has_chain_id = true;
        made.chain_id = *schedule_.chain_id;
        made.nonce = Natural{nonces_[sender]++};
        made.gas = Natural{gas};
        made.max_fee_per_gas = 1'000'000;
        made.max_priority_fee_per_gas = made.value = 1;
        made.to = to_address(to);
        for (const Word& word : arguments) append(made.data, to_hash(word));
        if (!chain::sign(made, sender + 1)) throw std::logic_error("a key is invalid");
    }

    void seal(bool is_last) {
        chain::Block block{.header = head_, .transactions = std::exchange(pending_, {})};
        chain::Header& header = block.header;
        const evm::Rules& rules = schedule_.fork_of(head_).rules;
        header.parent_hash = to_word(hashes_.back());
        header.number += 1_n;
        header.timestamp += 12_n;
        header.base_fee = chain::next_base_fee(evm_, rules, head_);
        if (chain::recover_senders(block.transactions, rules))
            throw std::logic_error("a signature is invalid");
        if (const auto fault = chain::execute_block(evm_, block, schedule_))
            throw std::logic_error(*fault);

        const chain::Commitments commitments = chain::commitments_of(block, evm_.receipts());
        header.gas_used = Natural{evm_.gas_used()};
        header.bloom = commitments.bloom;
        header.transactions_root = commitments.transactions_root;
        header.receipts_root = commitments.receipts_root;
        const bool has_root = is_last || accounts_ <= most_accounts_with_all_roots;
        header.state_root = has_root ? root_.update(state_) : Hash{};
        head_ = header;
        hashes_.push_back(chain::header_hash(header));
        Bytes encoded;
        chain::encode(encoded, block);
        out_ << as_text(encoded);
    }

    uint64_t accounts_;
    chain::Schedule schedule_;
    chain::Header head_{};
    std::vector<Hash> hashes_;
    evm::State state_;
    evm::Evm evm_;
    chain::RunningRoot root_;
    std::mt19937_64 random_{accounts_};
    std::array<uint64_t, senders> nonces_{};
    std::vector<chain::Transaction> pending_;
    std::ofstream out_;
};

}  // namespace
}  // namespace assay::testing

int main(int argc, char** argv) try {
    if (argc != 5)
        throw std::invalid_argument("usage: generate-chain FOLDER ACCOUNTS BLOCKS TRANSACTIONS");
    assay::testing::Generator(argv[1], std::max(1ULL, std::stoull(argv[2])))
        .run(std::stoull(argv[3]), std::stoull(argv[4]));
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
