#include "hooks/names.hpp"

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "crypto/keccak.hpp"

namespace assay::hooks {
namespace {

using project::AbiValue;
using Value = std::optional<AbiValue>;

Value scalar(const Word& word) { return AbiValue{.word = word}; }

struct BlockFact {
    std::string_view name;
    std::string_view type;
    Word (*read)(const ExecutedBlock&);
};

using B = const ExecutedBlock&;

constexpr std::array<BlockFact, 10> block_facts{{
    {"number", "uint256", [](B b) -> Word { return b.block.header.number.value; }},
    {"hash", "bytes32", [](B b) { return to_word(b.hash); }},
    {"timestamp", "uint256", [](B b) -> Word { return b.block.header.timestamp.value; }},
    {"coinbase", "address", [](B b) { return to_word(b.block.header.coinbase); }},
    {"basefee", "uint256", [](B b) { return b.block.header.base_fee; }},
    {"gaslimit", "uint256", [](B b) -> Word { return b.block.header.gas_limit.value; }},
    {"gas_used", "uint256", [](B b) -> Word { return b.block.header.gas_used.value; }},
    {"chainid", "uint256", [](B b) { return b.chain_id; }},
    {"prevrandao", "uint256", [](B b) { return b.block.header.prev_randao; }},
    {"transactions", "uint256", [](B b) -> Word { return b.block.transactions.size(); }},
}};

struct TransactionFact {
    std::string_view name;
    std::string_view type;
    Value (*read)(const ExecutedBlock&, const ExecutedTransaction&);
};

using T = const ExecutedTransaction&;

Value recipient(B /*block*/, T t) {
    return t.transaction->is_creation ? std::nullopt : scalar(to_word(t.transaction->to));
}

Value selector(B /*block*/, T t) {
    const auto leading = project::leading_selector(t.transaction->data);
    return leading && !t.transaction->is_creation ? scalar(Word{*leading} << 224) : std::nullopt;
}

constexpr std::array<TransactionFact, 16> transaction_facts{{
    {"index", "uint256", [](B, T t) { return scalar(t.index); }},
    {"hash", "bytes32", [](B, T t) { return scalar(to_word(t.hash)); }},
    {"from", "address", [](B, T t) { return scalar(to_word(t.transaction->sender)); }},
    {"origin", "address", [](B, T t) { return scalar(to_word(t.transaction->sender)); }},
    {"to", "address", recipient},
    {"creates", "bool", [](B, T t) { return scalar(t.transaction->is_creation ? 1 : 0); }},
    {"value", "uint256", [](B, T t) { return scalar(t.transaction->value); }},
    {"nonce", "uint256", [](B, T t) { return scalar(t.transaction->nonce.value); }},
    {"kind", "uint256", [](B, T t) { return scalar(t.transaction->type.value); }},
    {"input", "bytes", [](B, T t) { return Value{{.bytes = t.transaction->data}}; }},
    {"selector", "bytes4", selector},
    {"gaslimit", "uint256", [](B, T t) { return scalar(t.transaction->gas.value); }},
    {"gas_used", "uint256", [](B, T t) { return scalar(t.receipt.gas_used); }},
    {"gasprice", "uint256", [](B b, T t) { return scalar(b.gas_price(*t.transaction)); }},
    {"success", "bool", [](B, T t) { return scalar(t.succeeded() ? 1 : 0); }},
    {"logs", "uint256", [](B, T t) { return scalar(t.receipt.logs.size()); }},
}};

std::string_view solidity_type(ColumnType type) {
    switch (type) {
        case ColumnType::index:
        case ColumnType::number:
        case ColumnType::amount:
        case ColumnType::decimal: return "uint256";
        case ColumnType::difference: return "int256";
        case ColumnType::boolean: return "bool";
        case ColumnType::address: return "address";
        case ColumnType::hash: return "bytes32";
        case ColumnType::bytes: return "bytes";
        case ColumnType::label:
        case ColumnType::text: break;
    }
    return "string";
}

template <typename Facts>
void declare_facts(lang::NameScope& scope, const std::string& prefix, Name::Kind kind,
                   const Facts& facts) {
    for (uint32_t position = 0; const auto& fact : facts) {
        scope.declare(prefix + std::string(fact.name), lang::elementary_type(fact.type),
                      Name{kind, 0, position++}.index());
    }
}

}  // namespace

lang::NameScope chain_scope() {
    lang::NameScope scope;
    declare_facts(scope, "block.", Name::Kind::block, block_facts);
    declare_facts(scope, "tx.", Name::Kind::transaction, transaction_facts);
    // The language has mappings only in storage, so this one poses as the mapping at slot 0.
    const lang::TypeRef accounts =
        lang::mapping_of(lang::elementary_type("address"), lang::elementary_type("bool"));
    scope.define("tx.called",
                 lang::variable({.kind = lang::Variable::Kind::state, .name = "tx.called"},
                                accounts, lang::Location::storage));
    return scope;
}

Word called_slot(const Address& account) {
    FixedBytes<2 * sizeof(Word)> key_and_slot;
    to_word(account).store(key_and_slot.data());
    return to_word(crypto::keccak256(key_and_slot));
}

void declare_columns(lang::NameScope& scope, std::span<const Column> columns) {
    for (uint32_t position = 0; const Column& column : columns) {
        const Name name{Name::Kind::column, std::to_underlying(column.type), position++};
        scope.declare(std::string(column.name), lang::elementary_type(solidity_type(column.type)),
                      name.index());
    }
}

Value block_fact(size_t position, const ExecutedBlock& block) {
    return scalar(block_facts.at(position).read(block));
}

Value transaction_fact(size_t position, const ExecutedBlock& block,
                       const ExecutedTransaction& transaction) {
    return transaction_facts.at(position).read(block, transaction);
}

Value value_of(const Cell& cell, ColumnType type) {
    if (const auto* number = std::get_if<uint64_t>(&cell.value)) return scalar(*number);
    if (const auto* word = std::get_if<Word>(&cell.value)) return scalar(*word);
    if (const auto* bytes = std::get_if<ByteView>(&cell.value)) {
        const bool is_scalar = type == ColumnType::address || type == ColumnType::hash;
        return is_scalar ? scalar(to_word(*bytes)) : Value{{.bytes = to_bytes(*bytes)}};
    }
    if (cell.is_null()) return std::nullopt;
    // One that is past the ends of int256 stays on its own side of any bound that is worth asking.
    const lang::Integer most = lang::power_of_two(255) - 1;
    const lang::Integer& integer = *std::get<const lang::Integer*>(cell.value);
    return scalar(lang::wrap_to_word(abs(integer) > most ? sgn(integer) * most : integer));
}

void Reads::add(const lang::Expr& expression) {
    using Kind = lang::Expr::Kind;
    for (const lang::Expr* part : lang::parts_of(expression)) {
        if (part->kind == Kind::balance || part->kind == Kind::code_size) needs.state = true;
        if (part->kind != Kind::variable) continue;
        if (part->variable.kind == lang::Variable::Kind::state) needs.calls = transaction = true;
        if (part->variable.kind != lang::Variable::Kind::custom) continue;
        const Name name = Name::of(part->variable);
        if (name.kind == Name::Kind::transaction) transaction = true;
        if (name.kind == Name::Kind::column) row = true;
        if (name.kind == Name::Kind::probe) probes.push_back(name.position);
    }
}

}  // namespace assay::hooks
