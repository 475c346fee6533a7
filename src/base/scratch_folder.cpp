#include "base/scratch_folder.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "base/environment.hpp"
#include "base/error.hpp"

namespace assay {

namespace fs = std::filesystem;

fs::path make_scratch_folder() {
    const fs::path parent = environment_variable("TMPDIR").value_or("/tmp");
    std::string name = parent / "assay-XXXXXX";
    if (mkdtemp(name.data()) != nullptr) return fs::canonical(name);
    const std::string cause = std::generic_category().message(errno);
    throw InputError(parent.string() + ": cannot make a temporary folder there: " + cause +
                     "; TMPDIR can name another place");
}

void remove_scratch_folder(const fs::path& folder) noexcept {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
}

}  // namespace assay
