// Rows in the form that writers take them: by column, in the few types that every format has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::hooks {

/// Goes up when a column changes its meaning, or the files their layout.
inline constexpr unsigned format_version = 1;

enum class Storage : uint8_t {
    uint32,
    uint64,
    boolean,
    float64,
    binary,
    /// Our own words and digits, which need no quoting.
    ascii,
    /// Valid UTF-8 that anyone may have chosen.
    text,
};

struct Field {
    std::string name;
    Storage storage{};
    /// Whether its values come again and again, so that a dictionary pays.
    bool repeats = false;
};

struct Values {
    /// For each row, 1 or 0. These are Parquet's definition levels.
    std::vector<int16_t> is_present;
    /// For each value that is present: its bits, or where it ends in `strings`.
    std::vector<uint64_t> numbers;
    std::string strings;

    void add_null() { is_present.push_back(0); }
    void add_number(uint64_t number) {
        is_present.push_back(1);
        numbers.push_back(number);
    }
    void add_string(std::string_view string) {
        strings += string;
        add_number(strings.size());
    }
    [[nodiscard]] std::string_view string(size_t index) const {
        const size_t start = index == 0 ? 0 : numbers[index - 1];
        return std::string_view(strings).substr(start, numbers[index] - start);
    }
};

/// One for each field.
using Table = std::vector<Values>;

inline size_t row_count(const Table& table) { return table.front().is_present.size(); }

struct Layout {
    std::vector<Field> fields;
    /// For a format that has a place for it.
    std::vector<std::pair<std::string, std::string>> metadata;
};

/// Fills one file. It throws std::runtime_error, with the bare cause, when it cannot.
class Writer {
public:
    virtual ~Writer() = default;
    virtual void write(const Table& table) = 0;
    virtual void finish() {}
};

/// The layout and the descriptor stay the caller's.
using WriterFactory = void (*)(const Layout& layout, int descriptor, std::unique_ptr<Writer>& made);

}  // namespace assay::hooks
