#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "project/host.hpp"

namespace assay::testing {

/// Unpacks public vectors for the time of one test.
class Vectors : public ::testing::Test {
protected:
    void SetUp() override {
        if (!exists(archives_)) GTEST_SKIP() << archives_.string() << " is absent";
    }

    /// Takes the files whose paths match the pattern, and returns their top folder.
    std::filesystem::path unpack(const std::string& name, const std::string& pattern) {
        const std::string archive = absolute(archives_ / (name + ".tar.zst"));
        const project::Completion done =
            project::run({.program = CMAKE_PROGRAM,
                          .arguments = {"-E", "tar", "xf", archive, "--", pattern},
                          .folder = scratch_.path()});
        EXPECT_EQ(done.status, 0) << done.errors;
        return scratch_.path() / name;
    }

private:
    std::filesystem::path archives_ = "../shared/data/conformance";
    project::ScratchFolder scratch_;
};

}  // namespace assay::testing
