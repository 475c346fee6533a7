#include "project/confinement.hpp"

#include <fcntl.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <cstdint>

#include "base/error.hpp"

namespace assay::project {

#ifdef __linux__
namespace {

// From <linux/landlock.h>, which the toolchain's kernel headers predate.
constexpr long create_ruleset = 444;
constexpr long add_rule = 445;
constexpr long restrict_self = 446;
constexpr unsigned ask_for_version = 1;
constexpr int path_beneath = 1;
constexpr uint64_t write_to_file = 1U << 1U;
/// Bits 4 to 12: removing and making each kind of entry.
constexpr uint64_t change_folder = 0x1ff0;
constexpr uint64_t move_between_folders = 1U << 13U;
constexpr uint64_t truncate_file = 1U << 14U;
constexpr uint64_t bind_and_connect = 3;

struct Ruleset {
    uint64_t files = 0;
    uint64_t network = 0;
};

struct [[gnu::packed]] PathRule {
    uint64_t allowed;
    int32_t descriptor;
};

bool allow(int rules, const char* path, uint64_t rights) {
    const PathRule rule{rights, open(path, O_PATH | O_CLOEXEC)};
    const bool is_added = syscall(add_rule, rules, path_beneath, &rule, 0) == 0;
    close(rule.descriptor);
    return is_added;
}

}  // namespace

Confinement::Confinement(const std::filesystem::path& writable) {
    const long version = syscall(create_ruleset, nullptr, 0, ask_for_version);
    if (version < 1) return;
    Ruleset denied{.files = write_to_file | change_folder};
    if (version >= 2) denied.files |= move_between_folders;
    if (version >= 3) denied.files |= truncate_file;
    if (version >= 4) denied.network = bind_and_connect;
    rules_ = static_cast<int>(syscall(create_ruleset, &denied, sizeof denied, 0));
    if (!allow(rules_, writable.c_str(), denied.files) ||
        !allow(rules_, "/dev/null", write_to_file)) {
        close(rules_);
        throw InputError(writable.string() + ": cannot confine a program to this folder");
    }
}

bool Confinement::enter(int rules) {
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(restrict_self, rules, 0) == 0;
}
#else
Confinement::Confinement(const std::filesystem::path& /*writable*/) {}

bool Confinement::enter(int /*rules*/) { return false; }
#endif

Confinement::~Confinement() {
    if (is_enforced()) close(rules_);
}

}  // namespace assay::project
