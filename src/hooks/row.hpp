// The columns of a dataset, and the cells of one row.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "base/bytes.hpp"
#include "lang/integer.hpp"

namespace assay::hooks {

enum class ColumnType : uint8_t {
    /// Of 32 bits, as in cryo.
    index,
    number,
    boolean,
    address,
    hash,
    bytes,
    /// A word, written in three columns: NAME_binary, NAME_string and NAME_f64.
    amount,
    /// A word, written only in decimal.
    decimal,
    /// An integer of any sign and size, written in decimal.
    difference,
    /// One of our own words.
    label,
    /// From the chain.
    text,
};

struct Column {
    std::string_view name;
    ColumnType type{};
};

/// A view of a value, or null. A hash may be given as a word.
struct Cell {
    std::variant<std::monostate, uint64_t, Word, ByteView, const lang::Integer*> value;

    // NOLINTBEGIN(*-explicit-*)
    Cell() = default;
    Cell(uint64_t number) : value(number) {}
    Cell(const Word& word) : value(word) {}
    Cell(ByteView bytes) : value(bytes) {}
    Cell(const Bytes& bytes) : value(ByteView{bytes}) {}
    template <size_t N>
    Cell(const FixedBytes<N>& bytes) : value(ByteView{bytes}) {}
    Cell(std::string_view text) : value(as_bytes(text)) {}
    Cell(const std::string& text) : value(as_bytes(text)) {}
    Cell(const lang::Integer& integer) : value(&integer) {}
    template <typename Value>
    Cell(const std::optional<Value>& maybe) : Cell(maybe ? Cell(*maybe) : Cell()) {}
    // NOLINTEND(*-explicit-*)

    [[nodiscard]] bool is_null() const { return value.index() == 0; }
};

inline Cell cell_if(bool condition, const Cell& cell) { return condition ? cell : Cell(); }

}  // namespace assay::hooks
