// Forge's settings for running tests, beside those that a `Project` holds.
#pragma once

#include <filesystem>
#include <string>

#include "base/word.hpp"

namespace assay::project {

/// It calls `setUp` and invariants, whatever the settings say.
inline constexpr Word default_sender = 0x1804c8ab1f12e6bbf3894d4083f33e07309d1f38_w;

struct TestSettings {
    std::string profile = "default";
    /// It deploys the test contract, and is the sender and the origin of a test.
    Word sender = default_sender;
    /// Of the test contract and both senders.
    Word initial_balance = (Word{1} << 96) - 1;
    /// Whether each call that a test makes is a transaction.
    bool isolates = false;
    /// Whether an invariant's targets are also called in place of the calls that they make.
    bool overrides_calls = false;
};

/// From where Forge takes them for the project at this root. Throws InputError.
TestSettings read_test_settings(const std::filesystem::path& root);

}  // namespace assay::project
