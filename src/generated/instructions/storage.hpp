// Printed from spec/Evm/Instructions/Storage.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/accounts.hpp"
#include "generated/domain.hpp"
#include "generated/gas.hpp"

namespace assay::generated {

/// Marks a slot as accessed, and says whether it was cold.
template <class D>
BoolOf<D> access_slot(D& d, SlotOf<D> slot) {
    const auto& rules = d.get_rules();
    if (rules.cold_access) return d.warm_slot(slot);
    return false;
}

template <class D>
Exit op_sload(D& d) {
    const auto key = d.pop();
    const auto& rules = d.get_rules();
    const auto slot = d.find_own_slot(key);
    const auto is_cold = access_slot(d, slot);
    ASSAY_TRY(d.charge(d.select(is_cold, gas::cold_slot, rules.storage_read_gas)));
    const auto value = d.get_storage(slot);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_sstore(D& d) {
    const auto key = d.pop();
    const auto value = d.pop();
    const auto& rules = d.get_rules();
    ASSAY_TRY(require_writable(d));
    if (rules.storage_sentry) {
        const auto left = d.gas_left();
        if (d.branch(!(left > gas::call_stipend))) return Exit::out_of_gas;
    }
    const auto slot = d.find_own_slot(key);
    const auto is_cold = access_slot(d, slot);
    const auto original = d.get_original_storage(slot);
    const auto current = d.get_storage(slot);
    ASSAY_TRY(d.charge(d.select(is_cold, gas::cold_slot, 0_n) +
            storage_cost(d, rules, original, current, value)));
    const auto gain = storage_refund_gain(d, rules, original, current, value);
    const auto loss = storage_refund_loss(d, rules, original, current, value);
    d.adjust_refund(gain, loss);
    d.set_storage(slot, value);
    return Exit::none;
}

template <class D>
Exit op_tload(D& d) {
    const auto key = d.pop();
    const auto value = d.get_transient(key);
    d.push(value);
    return Exit::none;
}

template <class D>
Exit op_tstore(D& d) {
    const auto key = d.pop();
    const auto value = d.pop();
    ASSAY_TRY(require_writable(d));
    d.set_transient(key, value);
    return Exit::none;
}

}  // namespace assay::generated
