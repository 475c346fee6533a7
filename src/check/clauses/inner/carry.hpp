// Carries what is proved of an unoptimised build over to the one that ships.
#pragma once

#include <map>

#include "check/contract/run.hpp"
#include "check/equiv/equiv.hpp"

namespace assay::check::inner {

/// Compares the two builds of one contract, each door at most once.
class Bridge {
public:
    Bridge(equiv::Side shipped, equiv::Side plain, Effort effort)
        : shipped_(std::move(shipped)), plain_(std::move(plain)), effort_(std::move(effort)) {}

    /// Takes a result about the plain build, which rests on these of its doors. What it gives is a
    /// proof only if each of them is proved to behave the same in both.
    Result carry(Result result, std::span<const contract::Door> doors);

private:
    const std::vector<Result>& compare(const contract::Door& door);

    equiv::Side shipped_;
    equiv::Side plain_;
    Effort effort_;
    std::map<std::string, std::vector<Result>> compared_;
};

}  // namespace assay::check::inner
