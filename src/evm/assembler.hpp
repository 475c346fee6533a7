#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "generated/opcodes.hpp"

namespace assay::evm {

namespace op = generated::op;

/// Writes bytecode, with forward jumps and with data that goes after the code.
class Assembler {
public:
    void emit(auto... opcodes) { (code_.push_back(static_cast<uint8_t>(opcodes)), ...); }
    [[nodiscard]] size_t position() const { return code_.size(); }

    void push(const Word& value) { push(value, std::max(1U, byte_length(value))); }
    /// The low `size` bytes.
    void push(const Word& value, size_t size) {
        emit(op::PUSH0 + size);
        append(code_, ByteView{to_hash(value)}.last(size));
    }

    /// Pushes a position that `fill` gives later.
    size_t push_blank() {
        push(0, 2);
        return position();
    }
    void fill(size_t blank) {
        code_[blank - 2] = static_cast<uint8_t>(position() >> 8U);
        code_[blank - 1] = static_cast<uint8_t>(position());
    }
    void land(size_t blank) {
        fill(blank);
        emit(op::JUMPDEST);
    }

    void copy_to_memory(uint64_t offset, Bytes data) {
        push(data.size());
        data_.emplace_back(push_blank(), std::move(data));
        push(offset);
        emit(op::CODECOPY);
    }

    Bytes finish() {
        for (const auto& [blank, data] : data_) {
            fill(blank);
            append(code_, data);
        }
        return std::move(code_);
    }

private:
    Bytes code_;
    std::vector<std::pair<size_t, Bytes>> data_;
};

}  // namespace assay::evm
