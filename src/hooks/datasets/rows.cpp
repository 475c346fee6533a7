#include "hooks/datasets/rows.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "base/error.hpp"
#include "hooks/output/text.hpp"

namespace assay::hooks {
namespace {

Storage storage_of(ColumnType type) {
    switch (type) {
        case ColumnType::index: return Storage::uint32;
        case ColumnType::number: return Storage::uint64;
        case ColumnType::boolean: return Storage::boolean;
        case ColumnType::address:
        case ColumnType::hash:
        case ColumnType::bytes:
        case ColumnType::amount: return Storage::binary;
        case ColumnType::decimal:
        case ColumnType::difference:
        case ColumnType::label: return Storage::ascii;
        case ColumnType::text: break;
    }
    return Storage::text;
}

/// An amount takes three, and any other column one.
size_t width_of(const Column& column) { return column.type == ColumnType::amount ? 3 : 1; }

void store_word(const Word& word, ColumnType type, std::span<Values> values) {
    if (type == ColumnType::number) {
        word.fits_uint64() ? values[0].add_number(word.low()) : values[0].add_null();
    } else if (type == ColumnType::decimal) {
        values[0].add_string(to_decimal(word));
    } else {
        values[0].add_string(as_text(to_hash(word)));
    }
    if (type != ColumnType::amount) return;
    const std::string digits = to_decimal(word);
    values[1].add_string(digits);
    values[2].add_number(std::bit_cast<uint64_t>(std::strtod(digits.c_str(), nullptr)));
}

void store(const Cell& cell, const Column& column, std::span<Values> values) {
    if (const auto* bytes = std::get_if<ByteView>(&cell.value)) {
        const std::string_view text = as_text(*bytes);
        column.type == ColumnType::text ? values[0].add_string(valid_utf8(text))
                                        : values[0].add_string(text);
    } else if (const auto* number = std::get_if<uint64_t>(&cell.value)) {
        if (column.type == ColumnType::index && *number > UINT32_MAX) {
            throw InputError(std::string(column.name) + " is past the 32 bits of its column");
        }
        values[0].add_number(*number);
    } else if (const auto* word = std::get_if<Word>(&cell.value)) {
        store_word(*word, column.type, values);
    } else if (const auto* integer = std::get_if<const lang::Integer*>(&cell.value)) {
        values[0].add_string((*integer)->get_str());
    } else {
        for (Values& part : values) part.add_null();
    }
}

}  // namespace

Query::Query(Dataset chosen, bool is_of_shadow)
    : dataset(std::move(chosen)), is_shadow(is_of_shadow) {
    columns.emplace_back("block_number", ColumnType::index);
    if (dataset.has_transactions) {
        columns.emplace_back("transaction_index", ColumnType::index);
        columns.emplace_back("transaction_hash", ColumnType::hash);
    }
    columns.insert(columns.end(), dataset.columns.begin(), dataset.columns.end());
    columns.emplace_back("chain_id", ColumnType::number);
    if (is_shadow) columns.emplace_back("shadow", ColumnType::boolean);
}

std::vector<Field> Query::fields() const {
    std::vector<Field> fields;
    for (const Column& column : columns) {
        const std::string name(column.name);
        if (column.type == ColumnType::amount) {
            fields.emplace_back(name + "_binary", Storage::binary);
            fields.emplace_back(name + "_string", Storage::ascii);
            fields.emplace_back(name + "_f64", Storage::float64);
        } else {
            fields.emplace_back(name, storage_of(column.type), column.type == ColumnType::label);
        }
    }
    return fields;
}

Rows::Rows(const Query& query, const ExecutedBlock& block) : query_(query), block_(block) {
    for (const Column& column : query.columns) table_.resize(table_.size() + width_of(column));
}

void Rows::reserve(size_t count) {
    if (query_.condition) return;
    for (Values& values : table_) {
        values.is_present.reserve(count);
        values.numbers.reserve(count);
        values.strings.reserve(count * sizeof(Word));
    }
}

bool Rows::enter_moment(const ExecutedTransaction* transaction) {
    moment_.emplace(block_, transaction, query_.probes);
    asks_each_transaction_ = false;
    return !query_.condition || query_.condition->reads().row || meets_condition();
}

bool Rows::enter_block() {
    moment_.emplace(block_, nullptr, query_.probes);
    asks_each_transaction_ = query_.condition && query_.condition->reads().transaction;
    return !query_.condition || query_.condition->reads().row || meets_condition();
}

bool Rows::meets_condition() {
    const auto holds_at = [&](Moment& moment) {
        moment.set_row(row_);
        return query_.condition->holds(moment);
    };
    if (!asks_each_transaction_) return holds_at(*moment_);
    return std::ranges::any_of(block_.transactions, [&](const ExecutedTransaction& transaction) {
        Moment moment(block_, &transaction, query_.probes);
        return holds_at(moment);
    });
}

void Rows::add(std::initializer_list<Cell> cells) {
    if (cells.size() != query_.dataset.columns.size()) {
        throw std::logic_error("a row does not fit " + std::string(query_.dataset.name));
    }
    row_.assign({block_.block.header.number.value});
    if (query_.dataset.has_transactions) {
        const ExecutedTransaction* transaction = moment_->transaction();
        row_.push_back(transaction != nullptr ? transaction->index : Cell());
        row_.push_back(transaction != nullptr ? transaction->hash : Cell());
    }
    row_.insert(row_.end(), cells);
    row_.emplace_back(block_.chain_id);
    if (query_.is_shadow) row_.emplace_back(true);
    if (query_.condition && query_.condition->reads().row && !meets_condition()) return;

    std::span<Values> rest = table_;
    for (size_t i = 0; i < row_.size(); ++i) {
        const Column& column = query_.columns[i];
        store(row_[i], column, rest.first(width_of(column)));
        rest = rest.subspan(width_of(column));
    }
}

}  // namespace assay::hooks
