// An era1 file is a run of records: a version; for each block its header, body, receipts and total
// difficulty; the root of an accumulator over the blocks; and an index of where each begins.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <vector>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/rlp.hpp"
#include "chain/archive/archive.hpp"
#include "chain/archive/framing.hpp"
#include "chain/encoding.hpp"
#include "crypto/hashes.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {
namespace {

namespace fs = std::filesystem;

struct Kind {
    uint16_t type;
    const char* name;
};

constexpr Kind version_record{0x3265, "the version"};
constexpr Kind header_record{3, "a header"};
constexpr Kind body_record{4, "a body"};
constexpr Kind receipts_record{5, "receipts"};
constexpr Kind difficulty_record{6, "a total difficulty"};
constexpr Kind accumulator_record{7, "the accumulator"};
constexpr Kind index_record{0x3266, "the index"};
constexpr uint16_t beacon_block_type = 1;
constexpr uint16_t beacon_state_type = 2;

constexpr size_t record_header_size = 8;
constexpr size_t number_size = 8;
constexpr size_t blocks_per_era = 8192;
constexpr size_t hash_record_size = record_header_size + Hash::size();

Hash reversed(Hash hash) {
    std::ranges::reverse(hash);
    return hash;
}

Hash hash_pair(const Hash& left, const Hash& right) {
    Bytes both = to_bytes(left);
    append(both, right);
    return crypto::sha256(both);
}

/// The SSZ root of a list with room for a whole era.
Hash accumulate(std::vector<Hash> level) {
    const Word count = level.size();
    Hash padding;
    for (size_t width = blocks_per_era; width > 1; width /= 2) {
        if (level.size() % 2 == 1) level.push_back(padding);
        for (size_t i = 0; i < level.size() / 2; ++i)
            level[i] = hash_pair(level[2 * i], level[(2 * i) + 1]);
        level.resize(level.size() / 2);
        padding = hash_pair(padding, padding);
    }
    return hash_pair(level.front(), reversed(to_hash(count)));
}

class Era1 final : public Archive {
public:
    explicit Era1(const fs::path& path) : path_(path), file_(path, std::ios::binary) {
        std::error_code error;
        size_ = fs::file_size(path, error);
        if (error || !file_)
            throw InputError(path.string() +
                             ": cannot read: " + (error ? error.message() : "it does not open"));
        read(version_record);
        refuse_kin();
        read_index();
    }

    [[nodiscard]] BlockRange range() const override {
        return {first_, first_ + starts_.size() - 1};
    }

    void skip_to(uint64_t number) override {
        next_ = std::clamp(number, first_, range().last) - first_;
    }

    std::optional<ArchivedBlock> next() override {
        if (next_ == starts_.size()) return std::nullopt;
        if (!std::exchange(is_checked_, true)) check_whole();
        offset_ = starts_[next_];
        ArchivedBlock block{.number = first_ + next_++};
        const Bytes header = unpack(header_record);
        const Bytes body = unpack(body_record);
        const ByteView parts = located([&] { return rlp::read_list(body).rest(); });
        rlp::encode_list_header(block.encoded, header.size() + parts.size());
        append(block.encoded, header);
        append(block.encoded, parts);
        block.receipts = unpack(receipts_record);
        return block;
    }

private:
    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError(fmt::format("{}: at byte {}: {}", path_.string(), record_, cause));
    }

    template <typename Parse>
    std::invoke_result_t<Parse> located(const Parse& parse) const {
        try {
            return parse();
        } catch (const InputError& error) {
            fail(error.what());
        }
    }

    Bytes take(size_t size) {
        if (size > size_ - std::min(size_, offset_)) fail("the file is cut short");
        Bytes bytes(size);
        // Seeking throws away what is buffered.
        if (offset_ != position_) file_.seekg(static_cast<std::streamoff>(offset_));
        if (!file_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
            fail("cannot read");
        position_ = offset_ += size;
        return bytes;
    }

    /// Returns the size of its content.
    size_t enter(const Kind& kind) {
        record_ = offset_;
        const Bytes header = take(record_header_size);
        if (little_endian(ByteView{header}.first(2)) != kind.type)
            fail(fmt::format("expected {} of an era1 file", kind.name));
        const size_t size = little_endian(ByteView{header}.subspan(2));
        if (size > largest_archived_item)
            fail("a record claims to be larger than the limit of 256 MiB");
        return size;
    }

    Bytes read(const Kind& kind) { return take(enter(kind)); }

    Hash read_hash(const Kind& kind) {
        const Bytes content = read(kind);
        if (content.size() != Hash::size()) fail(fmt::format("{} must have 32 bytes", kind.name));
        return from_view<Hash>(content);
    }

    Bytes unpack(const Kind& kind) {
        const Bytes framed = read(kind);
        return located([&] { return unframe_snappy(framed, largest_archived_item); });
    }

    /// Other formats are made of the same records, and differ from the second or the third on.
    void refuse_kin() {
        const auto next_type = [&] {
            const Bytes header = take(record_header_size);
            offset_ += little_endian(ByteView{header}.subspan(2));
            return little_endian(ByteView{header}.first(2));
        };
        record_ = offset_;
        const uint64_t second = next_type();
        if (second == beacon_block_type || second == beacon_state_type) {
            fail("this is an era file of the beacon chain, not an era1 file");
        }
        if (second == header_record.type && next_type() == header_record.type) {
            fail(
                "this is an ere file, and only era1 is read; `geth export` gives its blocks as "
                "RLP");
        }
    }

    void read_index() {
        record_ = offset_ = size_ - number_size;
        const uint64_t count = little_endian(take(number_size));
        const uint64_t index_size = (count + 2) * number_size;
        if (count == 0 || count > blocks_per_era ||
            index_size + record_header_size + hash_record_size > size_) {
            fail("the file does not end with an index; it may be cut short");
        }
        index_ = offset_ = size_ - index_size - record_header_size;
        if (enter(index_record) != index_size) fail("the index has the wrong size");
        first_ = little_endian(take(number_size));
        if (first_ > UINT64_MAX - blocks_per_era) fail("the index starts at an impossible block");
        // An offset is negative, and counts from the index.
        for (uint64_t i = 0; i < count; ++i)
            starts_.push_back(index_ + little_endian(take(number_size)));
    }

    /// Checks the index, the total difficulties and the accumulator against the headers.
    void check_whole() {
        std::vector<Hash> records;
        Word total;
        offset_ = record_header_size;
        for (size_t i = 0; i < starts_.size(); ++i) {
            const uint64_t number = first_ + i;
            record_ = index_;
            if (starts_[i] != offset_) fail(fmt::format("the index misplaces block {}", number));
            const Bytes encoded = unpack(header_record);
            const Header header = located([&] { return decode_header(encoded); });
            if (header.number.value != number)
                fail(fmt::format("the index has block {} here, not {}", number,
                                 header.number.value));
            for (const Kind& kind : {body_record, receipts_record}) offset_ += enter(kind);
            const Hash stated = read_hash(difficulty_record);
            const Word before = std::exchange(total, to_word(reversed(stated)));
            if ((i > 0 || number == 0) && total != before + header.difficulty) {
                fail(fmt::format("the total difficulty of block {} is wrong", number));
            }
            records.push_back(hash_pair(crypto::keccak256(encoded), stated));
        }
        offset_ = index_ - hash_record_size;
        const Hash root = accumulate(std::move(records));
        if (read_hash(accumulator_record) != root)
            fail("the accumulator does not match the blocks");
        check_name(to_hex(ByteView{root}.first(4)).substr(2));
    }

    /// The usual name is NETWORK-EPOCH-ROOT.era1, with the start of the accumulator's root.
    void check_name(const std::string& root) const {
        const std::string stem = path_.stem().string();
        const std::string last = stem.substr(stem.rfind('-') + 1);
        const bool is_usual = std::ranges::count(stem, '-') == 2 && last.size() == root.size() &&
                              last.find_first_not_of("0123456789abcdef") == std::string::npos;
        if (is_usual && last != root)
            fail(fmt::format("the accumulator starts with {}, unlike the file's name", root));
    }

    fs::path path_;
    std::ifstream file_;
    uint64_t size_ = 0;
    /// Where the stream is, where the next read is, and where the record being read began.
    uint64_t position_ = 0;
    uint64_t offset_ = 0;
    uint64_t record_ = 0;
    uint64_t index_ = 0;
    uint64_t first_ = 0;
    std::vector<uint64_t> starts_;
    size_t next_ = 0;
    bool is_checked_ = false;
};

}  // namespace

std::unique_ptr<Archive> open_era1(const fs::path& file) { return std::make_unique<Era1>(file); }

}  // namespace assay::chain
