// Runs a bundle on a chain's state, and says what each step would do.
#pragma once

#include "hooks/probe.hpp"
#include "tools/simulate/bundle.hpp"
#include "tools/simulate/decoder.hpp"
#include "tools/simulate/guard.hpp"
#include "tools/simulate/slippage.hpp"

namespace assay::simulate {

struct Plan {
    std::vector<Request> requests;
    /// The state after this block, or just before this transaction. With neither, it is that before
    /// the first request if that was mined, and otherwise that after the newest block.
    std::optional<uint64_t> block;
    std::optional<Hash> before;
    /// Whose assets to guard, beside those of each step's sender and the earlier ones'.
    std::set<Address> wallets;
    std::vector<hooks::Probe> probes;
    /// Conditions that must hold after each step.
    std::vector<std::string> expectations;
};

struct AssetChange {
    Address account;
    Asset asset;
    lang::Integer amount;
    std::string text;
};

struct StorageChange : chain::SlotChange {
    /// Of the variables there, if they are known.
    std::string name;
};

struct Expectation {
    std::string condition;
    bool holds = false;
};

struct StepReport {
    enum class Status : uint8_t { success, failure, invalid };

    Address sender;
    Status status = Status::invalid;
    /// Why it is not a success.
    std::string reason{};
    uint64_t gas_used = 0;
    bool is_free = false;
    std::vector<check::TraceLine> trace{};
    std::vector<AssetChange> assets{};
    /// Each with its new extent in words.
    std::vector<std::pair<Approval, std::string>> approvals{};
    std::vector<StorageChange> storage{};
    std::vector<Warning> warnings{};
    /// With the worst loss in words.
    std::optional<std::pair<Slippage, std::string>> slippage{};
    /// What each named probe returns.
    std::vector<check::NamedValue> values{};
    std::vector<Expectation> expectations{};

    [[nodiscard]] bool is_alarming() const {
        return !warnings.empty() || !std::ranges::all_of(expectations, &Expectation::holds);
    }
};

struct Simulation {
    /// Where it ran: in this block, after so many of its own transactions.
    uint64_t block = 0;
    size_t position = 0;
    std::vector<StepReport> steps;
};

/// Throws InputError.
Simulation simulate(chain::Node& node, const chain::Schedule& schedule, Plan plan,
                    const Decoder& decoder);

}  // namespace assay::simulate
