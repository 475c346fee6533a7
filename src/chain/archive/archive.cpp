#include "chain/archive/archive.hpp"

#include <fstream>
#include <string>

namespace assay::chain {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view era1_start("e2\0\0", 4);

/// Empty for a pipe, whose bytes can be read only once.
std::string start_of(const fs::path& file) {
    std::error_code unreadable;
    if (!fs::is_regular_file(file, unreadable)) return {};
    std::string start(era1_start.size(), '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    return start;
}

bool is_era1(const fs::path& file) {
    return file.extension() == ".era1" || start_of(file) == era1_start;
}

}  // namespace

bool is_archive(const fs::path& file) {
    if (is_era1(file) || file.extension() == ".rlp" || file.stem().extension() == ".rlp")
        return true;
    // A block is a list whose length takes two to four bytes.
    const std::string start = start_of(file);
    return !start.empty() && std::string_view("\xf9\xfa\xfb").contains(start[0]);
}

std::unique_ptr<Archive> open_archive(const fs::path& file) {
    return is_era1(file) ? open_era1(file) : open_export(file);
}

}  // namespace assay::chain
