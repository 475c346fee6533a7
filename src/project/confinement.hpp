// Forge's settings do not stop a test from writing files (`vm.dumpState` ignores fs_permissions) or
// from opening connections. The kernel can.
#pragma once

#include <filesystem>

#include "project/host.hpp"

namespace assay::project {

/// Lets a program write only below one folder and, from Linux 6.7 on, open no TCP connection.
class Confinement {
public:
    explicit Confinement(const std::filesystem::path& writable);
    Confinement(const Confinement&) = delete;
    Confinement& operator=(const Confinement&) = delete;
    ~Confinement();

    /// False on a system without Landlock, where `run` confines nothing.
    [[nodiscard]] bool is_enforced() const { return rules_ >= 0; }
    [[nodiscard]] Completion run(const Invocation& invocation) const;

    /// For a child between fork and exec.
    static bool enter(int rules);

private:
    int rules_ = -1;
};

}  // namespace assay::project
