#pragma once

#include <cstdint>
#include <vector>

#include "symbolic/data.hpp"

namespace assay::symbolic {

/// Code of a known length. The data of a PUSH may be symbolic (an immutable), and so may whatever
/// follows the last instruction that runs (a constructor's arguments).
class Code {
public:
    Code() = default;
    Code(Reasoner& path, const Data& data, int64_t size);

    /// Adds data of any length, such as a constructor's arguments, that can be read but not run.
    void append(Reasoner& path, const Data& tail);

    [[nodiscard]] const Data& data() const { return whole_ ? *whole_ : data_; }
    /// With zeros for the bytes that are symbolic.
    [[nodiscard]] const assay::Bytes& bytes() const { return bytes_; }

    /// Past the end, that is STOP.
    [[nodiscard]] uint8_t opcode_at(size_t pc) const {
        return pc < decoded_ ? bytes_[pc] : opcode_past_decoded(pc);
    }
    [[nodiscard]] Term immediate(Reasoner& path, size_t start, size_t size) const;
    [[nodiscard]] bool is_destination(const Word& pc) const;
    [[nodiscard]] bool is_landing(size_t pc) const {
        return pc < decoded_ && marks_[pc] == Mark::destination;
    }
    /// A guess, which steers the search and never decides a result.
    [[nodiscard]] bool may_be_return_address(const term::Store& store, Term item) const;

private:
    enum class Mark : uint8_t { plain, destination, symbolic };

    [[nodiscard]] uint8_t opcode_past_decoded(size_t pc) const;

    Data data_;
    /// With what was appended.
    std::optional<Data> whole_;
    assay::Bytes bytes_;
    std::vector<Mark> marks_;
    /// Up to the first symbolic opcode, after which instructions cannot be told from data.
    size_t decoded_ = 0;
};

}  // namespace assay::symbolic
