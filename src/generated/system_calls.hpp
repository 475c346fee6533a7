// Printed from spec/Evm/SystemCalls.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/domain.hpp"
#include "generated/transaction.hpp"

namespace assay::generated {

namespace gas {
inline constexpr Natural system_call = 30000000_n;
}  // namespace gas

inline constexpr Word system_address = 0xfffffffffffffffffffffffffffffffffffffffe_w;

inline constexpr Word beacon_roots_address = 0xf3df6d732807ef1319fb7b8bb8522d0beac02_w;

inline constexpr Word history_address = 0xf90827f1c53a10cb7a02335b175320002935_w;

inline constexpr Word withdrawal_requests_address = 0x961ef480eb55e80d19ad83579a64c007002_w;

inline constexpr Word consolidation_requests_address = 0xbbddc7ce488642fb579f8b00f3a590007251_w;

inline constexpr Word deposit_event =
    0x649bbc62d0e31342afea4e5cd82d4049e7e1ee912fc0889aa790803be39038c5_w;

inline constexpr Natural deposit_request_type = 0_n;

inline constexpr Natural withdrawal_request_type = 1_n;

inline constexpr Natural consolidation_request_type = 2_n;

/// EELS: `process_system_transaction`.
template <class D>
void open_system_frame(D& d, const AddressOf<D>& target, const BytesOf<D>& data) {
    const auto& block = d.get_block();
    d.set_transaction(TransactionEnvironmentOf<D>{
        .origin = d.address(system_address),
        .gas_price = block.base_fee,
        .blob_hashes = d.no_words(),
    });
    d.open_frame(MessageOf<D>{
        .kind = CallKind::system,
        .caller = d.address(system_address),
        .target = target,
        .code_address = target,
        .value = d.word(0_w),
        .gas = gas::system_call,
        .depth = 0_n,
        .is_static = false,
        .data = data,
        .init_code = d.bytes_empty(),
        .salt = d.word(0_w),
        .output_offset = d.word(0_w),
        .output_size = d.word(0_w),
    });
}

/// Hands a word to a contract, come what may. EELS: `process_unchecked_system_transaction`.
template <class D>
void notify_contract(D& d, const AddressOf<D>& target, const WordOf<D>& word) {
    open_system_frame(d, target, d.bytes_of_word(word, 32_n));
    d.run_frames();
    d.close_frame();
    sweep_and_commit(d);
}

/// Asks a contract for its requests. EELS: `process_checked_system_transaction`.
template <class D>
Exit collect_requests(D& d, NatOf<D> type, const AddressOf<D>& target) {
    const auto code_size = d.get_code_size(target);
    if (d.branch(!(code_size != 0_n))) return Exit::system_contract_missing;
    open_system_frame(d, target, d.bytes_empty());
    const auto outcome = d.run_frames();
    const auto output = d.get_output();
    d.add_request_data(type, output);
    d.close_frame();
    sweep_and_commit(d);
    if (!(outcome == Exit::success)) return Exit::system_call_failed;
    return Exit::none;
}

/// Takes the `index`th field of a deposit log, which must have the given place and size.
template <class D>
Exit collect_deposit_field(D& d, const BytesOf<D>& data, NatOf<D> index, NatOf<D> offset,
    NatOf<D> size) {
    if (d.branch(!d.eq(d.word_at(data, d.word_of_nat(32_n * index)), d.word_of_nat(offset)))) {
        return Exit::invalid_deposit_log;
    }
    if (d.branch(!d.eq(d.word_at(data, d.word_of_nat(offset)), d.word_of_nat(size)))) {
        return Exit::invalid_deposit_log;
    }
    d.add_request_data(deposit_request_type, d.slice(data, offset + 32_n, size));
    return Exit::none;
}

/// The key, credentials, amount, signature and index. EELS: `extract_deposit_data`.
template <class D>
Exit collect_deposit(D& d, const BytesOf<D>& data) {
    if (d.branch(!(d.length(data) == 576_n))) return Exit::invalid_deposit_log;
    ASSAY_TRY(collect_deposit_field(d, data, 0_n, 160_n, 48_n));
    ASSAY_TRY(collect_deposit_field(d, data, 1_n, 256_n, 32_n));
    ASSAY_TRY(collect_deposit_field(d, data, 2_n, 320_n, 8_n));
    ASSAY_TRY(collect_deposit_field(d, data, 3_n, 384_n, 96_n));
    return collect_deposit_field(d, data, 4_n, 512_n, 8_n);
}

/// EELS: `process_general_purpose_requests`.
template <class D>
Exit process_requests(D& d, const AddressOf<D>& deposit_contract) {
    const auto& logs = d.get_block_logs();
    for (const auto& log : logs) {
        if (d.branch(d.eq(log.address, deposit_contract) &&
                d.eq(d.item_at(log.topics, 0_n), d.word(deposit_event)))) {
            ASSAY_TRY(collect_deposit(d, log.data));
        }
    }
    ASSAY_TRY(collect_requests(d, withdrawal_request_type, d.address(withdrawal_requests_address)));
    return collect_requests(d, consolidation_request_type,
        d.address(consolidation_requests_address));
}

}  // namespace assay::generated
