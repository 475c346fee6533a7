// What `geth export` writes: the RLP of blocks, one after another.
#include <fmt/format.h>
#include <zlib.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/error.hpp"
#include "base/rlp.hpp"
#include "chain/archive/archive.hpp"
#include "chain/encoding.hpp"

namespace assay::chain {
namespace {

/// The first byte of a list's RLP is this, plus the number of bytes in its length.
constexpr uint8_t long_list_tag = 0xf7;
constexpr unsigned buffer_size = 1U << 18U;

class Export final : public Archive {
public:
    explicit Export(const std::filesystem::path& path)
        : name_(path.string()), file_(gzopen(path.c_str(), "rb"), gzclose) {
        if (!file_)
            throw InputError(name_ + ": cannot read: " + std::generic_category().message(errno));
        gzbuffer(file_.get(), buffer_size);
        first_ = read_block();
        if (!first_) fail("there is no block");
        range_.first = first_->number;
    }

    [[nodiscard]] BlockRange range() const override { return range_; }

    std::optional<ArchivedBlock> next() override {
        return first_ ? std::exchange(first_, std::nullopt) : read_block();
    }

private:
    [[noreturn]] void fail(std::string_view cause) const {
        throw InputError(fmt::format("{}: at byte {}: {}", name_, offset_, cause));
    }

    /// Appends so many bytes. False if the file ended before the first of a block.
    bool read(Bytes& block, size_t size) {
        const size_t had = block.size();
        block.resize(had + size);
        const int got = gzread(file_.get(), block.data() + had, size);
        int code = Z_OK;
        const char* const fault = gzerror(file_.get(), &code);
        if (got < 0) fail(fmt::format("cannot read: {}", fault));
        if (std::cmp_equal(got, size)) return true;
        if (had > 0 || code != Z_OK) fail("the file is cut short");
        return false;
    }

    std::optional<ArchivedBlock> read_block() {
        ArchivedBlock block;
        Bytes& bytes = block.encoded;
        if (!read(bytes, 1)) return std::nullopt;
        if (bytes[0] <= long_list_tag) fail("this is not the start of a block's RLP");
        read(bytes, bytes[0] - long_list_tag);
        const Word size = to_word(ByteView{bytes}.subspan(1));
        if (size > largest_archived_item)
            fail("a block claims to be larger than the limit of 256 MiB");
        read(bytes, size.low());
        try {
            block.number = decode_header(rlp::read_list(bytes).item().encoded).number.value;
        } catch (const InputError& error) {
            fail(fmt::format("the header is malformed: {}", error.what()));
        }
        offset_ += bytes.size();
        return block;
    }

    std::string name_;
    std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
    /// Of the block being read, after decompression.
    uint64_t offset_ = 0;
    std::optional<ArchivedBlock> first_;
    BlockRange range_;
};

}  // namespace

std::unique_ptr<Archive> open_export(const std::filesystem::path& file) {
    return std::make_unique<Export>(file);
}

}  // namespace assay::chain
