#include "project/bundled.hpp"

namespace assay::project {

std::filesystem::path bundled_folder() {
    std::error_code not_linux;
    const auto program = std::filesystem::read_symlink("/proc/self/exe", not_linux);
    return "/" / program.parent_path().parent_path() / "libexec/assay";
}

}  // namespace assay::project
