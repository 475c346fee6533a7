// The datasets that read the state: what each transaction changed, and what view functions return.

#include <algorithm>
#include <string>
#include <tuple>

#include "base/hex.hpp"
#include "hooks/datasets/rows.hpp"

namespace assay::hooks {
namespace {

using enum ColumnType;
using namespace std::string_view_literals;

/// A history lists changes in an order that depends on the source.
template <typename Change, typename Key>
std::vector<const Change*> sorted(std::span<const Change> changes, const Key& key) {
    std::vector<const Change*> order;
    for (const Change& change : changes) order.push_back(&change);
    std::ranges::sort(order, {}, [&](const Change* change) { return std::invoke(key, *change); });
    return order;
}

void fill_storage_diffs(const ExecutedBlock& block, Rows& rows) {
    const auto place = [](const chain::SlotChange& slot) {
        return std::tie(slot.address, slot.key);
    };
    for_each_transaction(block, rows, [&](const ExecutedTransaction& transaction) {
        for (const chain::SlotChange* change : sorted(transaction.changes().slots, place)) {
            rows.add({change->address, change->key, change->before, change->after});
        }
    });
}

template <auto Member>
void fill_account_diffs(const ExecutedBlock& block, Rows& rows) {
    const evm::Account absent;
    for_each_transaction(block, rows, [&](const ExecutedTransaction& transaction) {
        const auto changes = transaction.changes().accounts;
        for (const chain::AccountChange* change : sorted(changes, &chain::AccountChange::address)) {
            const auto& before = (change->before ? *change->before : absent).*Member;
            const auto& after = (change->after ? *change->after : absent).*Member;
            if (before != after) rows.add({change->address, before, after});
        }
    });
}

std::string text_of(const project::AbiType& type, const project::AbiValue& value) {
    using Kind = project::AbiType::Kind;
    switch (type.kind) {
        case Kind::unsigned_integer:
        case Kind::signed_integer:
            return lang::from_abi_word(*lang::type_of(type), value.word).get_str();
        case Kind::address: return to_hex(to_address(value.word));
        case Kind::string: return std::string(as_text(value.bytes));
        default: return project::format_value(type, value);
    }
}

std::optional<std::string> decoded(const Probe& probe, const ProbeResult& result) {
    if (!result.values || probe.results.empty()) return std::nullopt;
    std::string joined;
    for (size_t i = 0; i < probe.results.size(); ++i) {
        joined += (i == 0 ? "" : ", ") + text_of(probe.results[i], result.values->at(i));
    }
    return joined;
}

Cell error_of(const ProbeResult& result) {
    if (result.view.unknown) return "unknown_state"sv;
    if (result.view.exit != evm::Exit::success) return name_of(result.view.exit);
    return result.values ? Cell() : "undecodable_output"sv;
}

void add_calls(Rows& rows) {
    const std::vector<Probe>& probes = rows.query().probes;
    for (size_t i = 0; i < probes.size(); ++i) {
        const std::optional<ProbeResult>& result = rows.moment().call(i);
        if (!result) continue;
        rows.add({cell_if(!probes[i].name.empty(), probes[i].name), result->contract,
                  result->calldata, cell_if(!result->view.unknown, result->view.output),
                  decoded(probes[i], *result), error_of(*result)});
    }
}

void fill_eth_calls(const ExecutedBlock& block, Rows& rows) {
    if (rows.query().probes_each_transaction) {
        for_each_transaction(block, rows, [&](const ExecutedTransaction&) { add_calls(rows); });
    } else if (rows.enter_block()) {
        add_calls(rows);
    }
}

}  // namespace

Dataset storage_diffs_dataset() {
    return {"storage_diffs",
            {.state = true},
            {{"address", address}, {"slot", hash}, {"from_value", hash}, {"to_value", hash}},
            fill_storage_diffs};
}

Dataset balance_diffs_dataset() {
    return {"balance_diffs",
            {.state = true},
            {{"address", address}, {"from_value", amount}, {"to_value", amount}},
            fill_account_diffs<&evm::Account::balance>};
}

Dataset nonce_diffs_dataset() {
    return {"nonce_diffs",
            {.state = true},
            {{"address", address}, {"from_value", number}, {"to_value", number}},
            fill_account_diffs<&evm::Account::nonce>};
}

Dataset eth_calls_dataset() {
    return {.name = "eth_calls",
            .needs = {.state = true},
            .columns = {{"name", label},
                        {"contract_address", address},
                        {"call_data", bytes},
                        {"output_data", bytes},
                        {"decoded", text},
                        {"error", label}},
            .fill = fill_eth_calls};
}

}  // namespace assay::hooks
