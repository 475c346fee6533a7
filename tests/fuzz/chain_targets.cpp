// Blocks from outside: as RLP, in era1 files, and as JSON with a witness.
#include <absl/crc/crc32c.h>
#include <snappy.h>

#include <bit>

#include "base/file.hpp"
#include "base/rlp.hpp"
#include "chain/archive/archive.hpp"
#include "chain/archive/framing.hpp"
#include "chain/archive/receipts.hpp"
#include "chain/encoding.hpp"
#include "chain/json/genesis.hpp"
#include "chain/replay/replay_block.hpp"
#include "chain/senders.hpp"
#include "chain/trie/state_trie.hpp"
#include "crypto/hashes.hpp"
#include "crypto/keccak.hpp"
#include "project/host.hpp"
#include "target.hpp"

namespace assay::fuzz {
namespace {

namespace fs = std::filesystem;
using namespace chain;

constexpr std::array example_names = {"30000001.json", "30000002.json", "30000003.json"};

fs::path example(const fs::path& name) { return "examples/chain" / name; }

Bytes encoded(const auto& record) {
    Bytes out;
    encode(out, record);
    return out;
}

Bytes list_of(ByteView items) {
    Bytes out;
    rlp::encode_list_header(out, items.size());
    append(out, items);
    return out;
}

/// Holds one file, for readers that take a path.
class FileTarget : public Target {
protected:
    fs::path file_with(ByteView content) {
        project::write_file(folder_.path() / "input", as_text(content));
        return folder_.path() / "input";
    }

private:
    project::ScratchFolder folder_;
};

/// Whatever is decoded encodes to the very same bytes.
class RlpTarget final : public FileTarget {
public:
    bool run(ByteView input) override {
        const auto is_input = [&](const auto& record) {
            require(std::ranges::equal(encoded(record), input));
        };
        const std::array taken = {
            takes([&] { require(std::ranges::equal(copy(rlp::Reader(input)), input)); }),
            takes([&] { is_input(decode_header(input)); }),
            takes([&] { is_input(decode_block(input)); }),
            takes([&] { state_roots_in(input); }),
            takes([&] {
                std::array transactions = {decode_transaction(input)};
                is_input(transactions[0]);
                std::ignore = recover_senders(transactions, evm::rules_of(evm::Fork::osaka));
            }),
            input.size() > 2 && input[0] > 0xf7 && takes([&] { read_export(input); }),
        };
        return std::ranges::contains(taken, true);
    }

    std::vector<Bytes> seeds() override {
        std::vector<Bytes> all{list_of(list_of(Bytes(33, 0xa0)))};
        Bytes exported;
        for (const char* name : example_names) {
            Block block = read_block_file(example(name)).block;
            all.push_back(encoded(block));
            append(exported, all.back());
            for (const Transaction& each : block.transactions) all.push_back(encoded(each));
            block.header.layout = HeaderLayout::frontier;
            block.ommers = {block.header};
            all.push_back(encoded(block.header));
            all.push_back(encoded(block));
        }
        all.push_back(exported);
        return all;
    }

private:
    static Bytes copy(rlp::Reader items) {
        Bytes out;
        while (!items.empty()) {
            items.next_is_list() ? append(out, list_of(copy(items.list())))
                                 : rlp::encode(out, items.bytes());
        }
        return out;
    }

    void read_export(ByteView input) {
        const std::unique_ptr<Archive> archive = open_export(file_with(input));
        Bytes all;
        while (const auto block = archive->next()) append(all, block->encoded);
        require(std::ranges::equal(all, input));
    }
};

/// An input is a file, a Snappy stream, or a list of each block's header, body and receipts. The
/// last is given right checksums, an index and an accumulator, and must come back as it went in.
class Era1Target final : public FileTarget {
public:
    bool run(ByteView input) override {
        if (as_text(input).starts_with(snappy_start)) {
            constexpr size_t limit = 100'000;
            return takes([&] { require(unframe_snappy(input, limit).size() <= limit); });
        }
        if (!rlp::Reader(input).next_is_list()) return takes([&] { read(input); });
        Bytes file;
        if (!takes([&] { file = write(input); })) return false;
        std::vector<ArchivedBlock> blocks;
        if (!takes([&] { blocks = read(file); })) return false;
        rlp::Reader parts = rlp::read_list(input);
        for (const ArchivedBlock& block : blocks) {
            Bytes whole = to_bytes(parts.item().encoded);
            append(whole, parts.item().payload);
            require(block.encoded == list_of(whole));
            require(std::ranges::equal(block.receipts, parts.item().encoded));
            takes([&] { decode_block(block.encoded); });
            takes([&] { state_roots_in(block.receipts); });
        }
        require(parts.empty());
        return true;
    }

    std::vector<Bytes> seeds() override {
        std::vector<Bytes> all;
        Bytes parts;
        for (const char* name : example_names) {
            Block block = read_block_file(example(name)).block;
            block.header.layout = HeaderLayout::frontier;
            block.header.difficulty = 7;
            block.transactions.resize(1);
            const Bytes whole = encoded(block);
            rlp::Reader fields = rlp::read_list(whole);
            append(parts, fields.item().encoded);
            append(parts, list_of(fields.rest()));
            append(parts, list_of(list_of(Bytes(33, 0xa0))));
            all.push_back(list_of(parts));
            all.push_back(write(all.back()));
        }
        all.push_back(framed(Bytes(300, 1)));
        all.push_back(framed(Bytes(3, 1)));
        return all;
    }

private:
    static constexpr std::string_view snappy_start{"\xff\x06\0\0sNaPpY", 10};

    static void put(Bytes& out, uint64_t number, size_t size = 8) {
        for (size_t i = 0; i < size; ++i) out.push_back(number >> (8 * i));
    }

    static Hash little_endian_of(const Word& number) {
        Hash bytes = to_hash(number);
        std::ranges::reverse(bytes);
        return bytes;
    }

    static Hash hash_both(const Hash& left, const Hash& right) {
        return crypto::sha256(std::bit_cast<FixedBytes<64>>(std::array{left, right}));
    }

    static Bytes framed(ByteView data) {
        const std::string plain(as_text(data));
        std::string body = plain;
        const bool is_plain = data.size() % 2 == 1;
        if (!is_plain) snappy::Compress(plain.data(), plain.size(), &body);
        const auto checksum = static_cast<uint32_t>(absl::ComputeCrc32c(as_text(data)));
        Bytes out = to_bytes(as_bytes(snappy_start));
        put(out, is_plain ? 1 : 0, 1);
        put(out, body.size() + 4, 3);
        put(out, std::rotr(checksum, 15) + 0xa282ead8U, 4);
        append(out, as_bytes(body));
        return out;
    }

    static Bytes write(ByteView input) {
        Bytes file;
        const auto record = [&](uint16_t type, ByteView content) {
            put(file, type, 2);
            put(file, content.size(), 6);
            append(file, content);
        };
        record(0x3265, {});
        std::vector<uint64_t> starts;
        std::vector<Hash> level;
        uint64_t first = 0;
        Word total;
        for (rlp::Reader parts = rlp::read_list(input); !parts.empty();) {
            const ByteView bytes = rlp::Reader(parts).item().encoded;
            const Header header = decode_header(bytes);
            if (starts.empty()) first = header.number.value;
            starts.push_back(file.size());
            for (const uint16_t type : {3, 4, 5}) record(type, framed(parts.item().encoded));
            total = total + header.difficulty;
            record(6, little_endian_of(total));
            level.push_back(hash_both(crypto::keccak256(bytes), little_endian_of(total)));
        }
        Hash empty;
        for (int height = 0; height < 13; ++height, empty = hash_both(empty, empty)) {
            level.resize(level.size() + 2 - (level.size() % 2), empty);
            for (size_t i = 0; i < level.size(); i += 2)
                level[i / 2] = hash_both(level[i], level[i + 1]);
            level.resize(level.size() / 2);
        }
        record(7, hash_both(level[0], little_endian_of(starts.size())));
        Bytes index;
        put(index, first);
        for (const uint64_t start : starts) put(index, start - file.size());
        put(index, starts.size());
        record(0x3266, index);
        return file;
    }

    std::vector<ArchivedBlock> read(ByteView file) {
        const std::unique_ptr<Archive> archive = open_era1(file_with(file));
        std::vector<ArchivedBlock> blocks;
        while (auto block = archive->next()) blocks.push_back(*std::move(block));
        require(blocks.size() == archive->range().last - archive->range().first + 1);
        archive->skip_to(blocks.back().number);
        require(archive->next().value().encoded == blocks.back().encoded);
        return blocks;
    }
};

/// An input is a witness and a block file, which are replayed; a genesis file; or a list of trie
/// nodes, in which a mark stands for the hash of a later one, so that changing one loses none.
class WitnessTarget final : public FileTarget {
public:
    bool run(ByteView input) override {
        if (rlp::Reader(input).next_is_list()) {
            try {
                return takes([&] { use_trie(input); });
            } catch (const MissingNode&) {
                return true;
            }
        }
        const auto [first, block] = split(input);
        return takes([&] {
            const JsonFile file("input", std::string(as_text(first)));
            if (const auto config = file.root().find("config")) {
                read_genesis(file.root(), read_schedule(*config));
                return;
            }
            const Witness witness = read_witness(file.root().without_envelope());
            if (!block.empty()) replay(read_block_file(file_with(block)), witness);
        });
    }

    std::vector<Bytes> seeds() override {
        std::vector<Bytes> all{to_bytes(as_bytes(
            R"({"config":{"chainId":5,"homesteadBlock":0,"londonBlock":0,"shanghaiTime":0,)"
            R"("terminalTotalDifficulty":0,"cancunTime":0,"pragueTime":9,"blobSchedule":{)"
            R"("cancun":{"target":3,"max":6,"baseFeeUpdateFraction":3338477},)"
            R"("prague":{"target":6,"max":9,"baseFeeUpdateFraction":5007716}}},)"
            R"("gasLimit":"0xffff","difficulty":"0x0","alloc":{)"
            R"("00000000000000000000000000000000000000aa":)"
            R"({"balance":"1","code":"0x00","storage":{"0x01":"0x02"}}}})"))};
        for (const char* name : example_names) {
            const fs::path witness = example("witnesses") / name;
            all.push_back(join(read_file(witness), as_bytes(read_file(example(name)))));
            all.push_back(marked(read_witness(witness)));
        }
        return all;
    }

private:
    static Hash mark(size_t index) { return to_hash((Word::max() / 3 << 8) + index); }

    static bool replace(Bytes& node, const Hash& from, const Hash& to) {
        const size_t at = as_text(node).find(as_text(from));
        if (at != std::string_view::npos) std::ranges::copy(to, &node[at]);
        return at != std::string_view::npos;
    }

    static Bytes marked(const Witness& witness) {
        const std::vector<Hash> hashes = witness.nodes.all().hashes();
        std::vector<Hash> order{witness.parent().state_root};
        Bytes nodes;
        for (size_t i = 0; i < order.size(); ++i) {
            Bytes node = to_bytes(witness.nodes.find(order[i]).value());
            for (const Hash& hash : hashes) {
                if (replace(node, hash, mark(order.size()))) order.push_back(hash);
            }
            append(nodes, node);
        }
        return list_of(nodes);
    }

    void use_trie(ByteView input) const {
        std::vector<Bytes> listed;
        for (rlp::Reader items = rlp::read_list(input); !items.empty() && listed.size() < 64;)
            listed.push_back(to_bytes(items.item().encoded));
        std::vector<Hash> hashes(listed.size() + 1);
        ByteStrings strings;
        for (size_t i = listed.size(); i-- > 0;) {
            for (size_t later = i + 1; later < listed.size(); ++later)
                replace(listed[i], mark(later), hashes[later]);
            hashes[i] = crypto::keccak256(listed[i]);
            strings.add([&](Bytes& out) { append(out, listed[i]); });
        }
        const NodeSet nodes(std::move(strings));
        Trie trie(hashes[0], nodes);
        for (const evm::AccountEntry& account : state_.accounts()) {
            const Hash key = crypto::keccak256(account.address);
            const Bytes value(key.bytes[0] % 3 * 20, 1);
            trie.put(key, value);
            require(std::ranges::equal(trie.get(key), value));
        }
        trie.root();
        StateTrie(hashes[0], nodes).update(state_, ChangeSet::whole(state_));
    }

    void replay(BlockFile file, const Witness& witness) {
        for (const Transaction& transaction : file.block.transactions) {
            if (transaction.gas.value > 3'000'000) return;  // It would only be slow.
        }
        evm::Evm evm;
        replay_block(evm, std::move(file), &witness, schedule_);
    }

    Schedule schedule_ = mainnet_schedule();
    evm::State state_ = read_block_file(example(example_names.back())).prestate;
};

}  // namespace

std::unique_ptr<Target> rlp_target() { return std::make_unique<RlpTarget>(); }
std::unique_ptr<Target> era1_target() { return std::make_unique<Era1Target>(); }
std::unique_ptr<Target> witness_target() { return std::make_unique<WitnessTarget>(); }

}  // namespace assay::fuzz
