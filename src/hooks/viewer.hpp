// Calls a contract on some state, and throws away what the call changes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "evm/evm.hpp"

namespace assay::hooks {

struct SlotRead {
    Address address;
    Word key;
    Word value;

    friend bool operator==(const SlotRead&, const SlotRead&) = default;
};

struct View {
    evm::Exit exit = evm::Exit::success;
    Bytes output;
    /// The storage that it read, in order.
    std::vector<SlotRead> reads;
    /// The first thing that it read and the source does not know. That was taken as zero, so the
    /// rest is then a guess.
    std::optional<std::string> unknown;

    /// The first word of the output of a call that succeeded.
    [[nodiscard]] std::optional<Word> word() const;
};

/// The EVM must have its rules and block, and no interceptor. It is left without a state.
View view(evm::Evm& evm, evm::Source& state, const Address& contract, ByteView calldata,
          uint64_t gas);

}  // namespace assay::hooks
