// Printed from spec/Evm/Environment.lean by ./dev generate. Do not edit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "generated/exit.hpp"
#include "generated/records.hpp"
#include "generated/rules.hpp"

namespace assay::generated {

template <class D>
using BoolOf = D::Bool;
template <class D>
using NatOf = D::Nat;
template <class D>
using WordOf = D::Word;
template <class D>
using WordsOf = D::Words;
template <class D>
using AddressOf = D::Address;
template <class D>
using BytesOf = D::Bytes;
template <class D>
using SlotOf = D::Slot;
template <class D>
using MessageOf = D::Message;
template <class D>
using TransactionEnvironmentOf = D::TransactionEnvironment;
template <class D>
using BlockEnvironmentOf = D::BlockEnvironment;

/// Passes on the exit of an action, if it has one.
#define ASSAY_TRY(action) \
    if (const auto exit_ = (action); exit_ != ::assay::generated::Exit::none) \
    return exit_

/// What opened a frame: an instruction, a transaction (`call` or `create`), or the protocol.
enum class CallKind : uint8_t {
    call,
    call_code,
    delegate_call,
    static_call,
    create,
    create2,
    system,
};

constexpr std::string_view name_of(CallKind value) {
    constexpr std::array names = {"call", "call_code", "delegate_call", "static_call", "create",
        "create2", "system"};
    return names[static_cast<size_t>(value)];
}

/// The request that a frame serves. EELS: `vm/__init__.py`, `Message`.
template <class D>
struct Message {
    CallKind kind{};
    AddressOf<D> caller{};
    /// The account whose storage and balance the code uses. A creation sets it on entry.
    AddressOf<D> target{};
    /// The account whose code runs.
    AddressOf<D> code_address{};
    WordOf<D> value{};
    NatOf<D> gas{};
    NatOf<D> depth{};
    BoolOf<D> is_static{};
    BytesOf<D> data{};
    BytesOf<D> init_code{};
    WordOf<D> salt{};
    /// Where the caller wants the output in its memory.
    WordOf<D> output_offset{};
    WordOf<D> output_size{};
};

/// EELS: `vm/__init__.py`, `TransactionEnvironment`.
template <class D>
struct TransactionEnvironment {
    AddressOf<D> origin{};
    WordOf<D> gas_price{};
    WordsOf<D> blob_hashes{};
};

/// EELS: `vm/__init__.py`, `BlockEnvironment`.
template <class D>
struct BlockEnvironment {
    WordOf<D> chain_id{};
    AddressOf<D> coinbase{};
    WordOf<D> number{};
    WordOf<D> timestamp{};
    NatOf<D> gas_limit{};
    WordOf<D> difficulty{};
    WordOf<D> prev_randao{};
    WordOf<D> base_fee{};
    WordOf<D> blob_base_fee{};
};

}  // namespace assay::generated
