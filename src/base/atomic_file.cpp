#include "base/atomic_file.hpp"

#include <pwd.h>
#include <unistd.h>
#include <zstd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

#include "base/error.hpp"

#include "base/environment.hpp"

namespace assay {

namespace fs = std::filesystem;

void write_atomically(const fs::path& path, std::string_view content) {
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    const fs::path partial =
        path.parent_path() / (".partial-" + std::to_string(std::random_device{}()));
    std::ofstream file(partial, std::ios::binary);
    file << content;
    file.close();
    error.assign(errno, std::generic_category());
    if (file) fs::rename(partial, path, error);
    if (file && !error) return;
    const std::string message = path.string() + ": cannot write: " + error.message();
    fs::remove(partial, error);
    throw InputError(message);
}

std::string compress(std::string_view content) {
    std::string packed(ZSTD_compressBound(content.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), content.data(), content.size(), 1));
    return packed;
}

fs::path user_cache_folder() {
    if (const auto named = environment_variable("XDG_CACHE_HOME"))
        return fs::path(*named) / "assay";
    auto home = environment_variable("HOME");
    if (!home) {
        passwd entry{};
        passwd* user = nullptr;
        std::array<char, 4096> strings{};
        getpwuid_r(geteuid(), &entry, strings.data(), strings.size(), &user);
        if (user != nullptr) home = user->pw_dir;
    }
    return "/" / fs::path(home.value_or("")) / ".cache/assay";
}

}  // namespace assay
