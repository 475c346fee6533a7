#include "base/file.hpp"

#include <zstd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/error.hpp"

namespace assay {
namespace {

constexpr size_t min_buffer_size = size_t{1} << 16U;

[[noreturn]] void fail(const std::filesystem::path& path, const std::string& cause) {
    throw InputError(path.string() + ": " + cause);
}

[[noreturn]] void fail_to_read(const std::filesystem::path& path) {
    fail(path, "cannot read: " + std::generic_category().message(errno));
}

void check_size(const std::filesystem::path& path, size_t size, size_t limit) {
    if (size > limit)
        fail(path, "holds more than the limit of " + std::to_string(limit) + " bytes");
}

/// Makes room for more, up to one byte past the limit, which is enough to tell that it was passed.
void grow(std::string& buffer, size_t limit) {
    buffer.resize(std::min(std::max(2 * buffer.size(), min_buffer_size), limit) + 1);
}

bool is_zstd(std::string_view content) {
    uint32_t magic = 0;
    if (content.size() < sizeof magic) return false;
    std::memcpy(&magic, content.data(), sizeof magic);
    return magic == ZSTD_MAGICNUMBER ||
           (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

/// What its frames say that they hold; nothing if one does not say.
std::optional<size_t> stated_size(const std::filesystem::path& path, std::string_view packed,
                                  size_t limit) {
    size_t total = 0;
    bool is_whole = true;
    while (!packed.empty()) {
        const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
        if (size < ZSTD_CONTENTSIZE_ERROR) {
            check_size(path, size, limit);
            check_size(path, total += size, limit);
        } else {
            is_whole = false;
        }
        const size_t frame = ZSTD_findFrameCompressedSize(packed.data(), packed.size());
        if (ZSTD_isError(frame) != 0) return std::nullopt;
        packed.remove_prefix(frame);
    }
    return is_whole ? std::optional(total) : std::nullopt;
}

/// Gives the size of the content. What does not fit in the room is only counted, and spoils it.
size_t inflate(const std::filesystem::path& path, std::string_view packed, std::string& room,
               size_t limit) {
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                       ZSTD_freeDCtx);
    // Files made with `zstd --long` need a larger window than the default allows.
    ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    ZSTD_inBuffer input{packed.data(), packed.size(), 0};
    ZSTD_outBuffer output{room.data(), room.size(), 0};
    for (size_t dropped = 0;;) {
        const size_t pending = ZSTD_decompressStream(context.get(), &output, &input);
        if (ZSTD_isError(pending) != 0) {
            fail(path, std::string("damaged zstd data: ") + ZSTD_getErrorName(pending));
        }
        check_size(path, dropped + output.pos, limit);
        if (pending == 0 && input.pos == input.size) return dropped + output.pos;
        if (output.pos == output.size) {
            dropped += std::exchange(output.pos, 0);
        } else if (input.pos == input.size) {
            fail(path, "the zstd data is cut short");
        }
    }
}

/// Content that outgrows a guess is inflated twice, so that a bomb is refused in little memory.
std::string decompress(const std::filesystem::path& path, std::string_view packed, size_t limit) {
    constexpr size_t generous_ratio = 8;
    const size_t guess = std::min(min_buffer_size + (generous_ratio * packed.size()), limit);
    std::string content(stated_size(path, packed, limit).value_or(guess) + 1, '\0');
    const size_t size = inflate(path, packed, content, limit);
    if (size > content.size()) {
        content.assign(size, '\0');
        inflate(path, packed, content, limit);
    }
    content.resize(size);
    return content;
}

}  // namespace

std::string read_file(const std::filesystem::path& path, size_t limit) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) fail_to_read(path);

    // A pipe has no size, and a file may grow, so the size is only a first guess.
    std::error_code no_size;
    const size_t expected = std::filesystem::file_size(path, no_size);
    if (!no_size) check_size(path, expected, limit);
    std::string content(no_size ? 0 : expected + 1, '\0');
    size_t size = 0;
    while (std::feof(file.get()) == 0) {
        if (size == content.size()) grow(content, limit);
        size += std::fread(&content[size], 1, content.size() - size, file.get());
        if (std::ferror(file.get()) != 0) fail_to_read(path);
        check_size(path, size, limit);
    }
    content.resize(size);
    return content;
}

std::string read_maybe_compressed(const std::filesystem::path& path, size_t limit) {
    std::string content = read_file(path, limit);
    if (is_zstd(content)) return decompress(path, content, limit);
    return content;
}

}  // namespace assay
