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
#include <string>
#include <string_view>
#include <system_error>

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

std::string decompress(const std::filesystem::path& path, std::string_view packed, size_t limit) {
    const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                       ZSTD_freeDCtx);
    // Files made with `zstd --long` need a larger window than the default allows.
    ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    std::string content;
    if (const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size());
        size < ZSTD_CONTENTSIZE_ERROR) {
        check_size(path, size, limit);
        content.resize(size);
    }
    ZSTD_inBuffer input{packed.data(), packed.size(), 0};
    ZSTD_outBuffer output{content.data(), content.size(), 0};
    while (true) {
        const size_t pending = ZSTD_decompressStream(context.get(), &output, &input);
        if (ZSTD_isError(pending) != 0) {
            fail(path, std::string("damaged zstd data: ") + ZSTD_getErrorName(pending));
        }
        check_size(path, output.pos, limit);
        if (pending == 0 && input.pos == input.size) break;
        if (output.pos == output.size) {
            grow(content, limit);
            output = {content.data(), content.size(), output.pos};
        } else if (input.pos == input.size) {
            fail(path, "the zstd data is cut short");
        }
    }
    content.resize(output.pos);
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
