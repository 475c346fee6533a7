#include "base/atomic_file.hpp"

#include <pwd.h>
#include <unistd.h>
#include <zstd.h>

#include <array>
#include <system_error>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/partial_file.hpp"

namespace assay {

namespace fs = std::filesystem;

void write_atomically(const fs::path& path, std::string_view content) try {
    std::error_code opening_will_tell;
    fs::create_directories(path.parent_path(), opening_will_tell);
    PartialFile file(path.parent_path());
    write_all(file.descriptor(), content);
    file.publish(path);
} catch (const std::system_error& error) {
    throw InputError(path.string() + ": cannot write: " + error.code().message());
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
