// The types of the concrete domain, and the printed records over them.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/bytes.hpp"
#include "base/natural.hpp"
#include "base/word.hpp"
#include "generated/domain.hpp"

namespace assay::evm {

struct SlotEntry;

using generated::AccessEntry;
using generated::Authorization;
using generated::CallKind;
using generated::Exit;
using generated::Fork;
using generated::Header;
using generated::Rules;
using generated::rules_of;
using generated::Transaction;
using generated::Withdrawal;

struct Types {
    using Bool = bool;
    using Nat = Natural;
    using Word = assay::Word;
    using Words = std::span<const Word>;
    using Address = assay::Address;
    using Bytes = ByteView;
    /// Valid until the next slot is found.
    using Slot = SlotEntry*;
};

using Message = generated::Message<Types>;
using TransactionEnvironment = generated::TransactionEnvironment<Types>;
using BlockEnvironment = generated::BlockEnvironment<Types>;

/// The views in logs and receipts last until the next block is entered.
struct Log {
    Address address;
    std::span<const Word> topics;
    ByteView data;
};

struct Receipt {
    Exit outcome = Exit::success;
    uint64_t gas_used = 0;
    uint64_t cumulative_gas_used = 0;
    std::span<const Log> logs;
};

/// The data of each type of request, by EIP-7685.
using Requests = std::array<Bytes, 3>;

/// When code is decoded into a form that runs faster. The results are the same in each case.
enum class Decoding : uint8_t { when_hot, at_once, never };

}  // namespace assay::evm
