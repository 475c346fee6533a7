#pragma once

#include <cstddef>
#include <optional>

#include "evm/state.hpp"
#include "evm/table.hpp"

namespace assay::evm {

/// What tasks have written that wait for their turn to commit: the newest value of each place.
/// These only make a later task's guesses better, so no result depends on their being right.
class Drafts {
public:
    /// Takes the changes of a task's own state.
    void add(const State& written, size_t task);
    /// Every task before this one has committed.
    void set_first_open(size_t task);
    void clear();

    // These give null unless an open task before the reader wrote the place last.
    [[nodiscard]] const std::optional<Account>* account(const Address& address,
                                                        size_t reader) const;
    [[nodiscard]] const Word* storage(const Address& address, const Word& key, size_t reader) const;

private:
    template <typename Value>
    struct Draft {
        Word owner;
        Word key;
        size_t task = 0;
        Value value;
    };

    template <typename Value>
    static void put(Table<Draft<Value>>& table, Draft<Value> draft);
    template <typename Value>
    const Value* get(const Table<Draft<Value>>& table, const Address& address, const Word& key,
                     size_t reader) const;

    Table<Draft<std::optional<Account>>> accounts_;
    Table<Draft<Word>> slots_;
    size_t first_open_ = 0;
    /// No draft is from this task or a later one.
    size_t end_ = 0;
};

}  // namespace assay::evm
