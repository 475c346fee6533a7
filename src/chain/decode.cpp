#include <fmt/format.h>

#include <vector>

#include "base/error.hpp"
#include "base/rlp.hpp"
#include "chain/encoding.hpp"
#include "chain/fields.hpp"

namespace assay::chain {
namespace {

/// One of ten bytes takes forty times that once it is decoded.
constexpr size_t most_transactions = size_t{1} << 18U;

template <typename Record>
void read_record(rlp::Reader fields, Record& record);

void read(rlp::Reader& in, Natural& number) { number = Natural{in.uint64()}; }
void read(rlp::Reader& in, Word& number) { number = in.word(); }
void read(rlp::Reader& in, Bytes& bytes) { bytes = to_bytes(in.bytes()); }
void read(rlp::Reader& in, Padded<Word> padded) { padded.field = to_word(in.hash()); }

template <size_t Size>
void read(rlp::Reader& in, FixedBytes<Size>& fixed) {
    fixed = in.fixed<FixedBytes<Size>>();
}

void read(rlp::Reader& in, Padded<Natural> padded) {
    padded.field = Natural{to_word(in.bytes(sizeof(uint64_t))).low()};
}

void read(rlp::Reader& in, Padded<std::vector<Word>> padded) {
    for (rlp::Reader items = in.list(); !items.empty();) {
        padded.field.push_back(to_word(items.hash()));
    }
}

void read(rlp::Reader& in, Recipient<Transaction> to) {
    to.transaction.is_creation = rlp::Reader(in).bytes().empty();
    if (to.transaction.is_creation) {
        in.bytes();
    } else {
        to.transaction.to = in.address();
    }
}

template <typename Record>
void read(rlp::Reader& in, std::vector<Record>& records) {
    for (rlp::Reader items = in.list(); !items.empty();) {
        read_record(items.list(), records.emplace_back());
    }
}

template <typename Record>
void read_record(rlp::Reader fields, Record& record) {
    visit_fields(record, [&](const char* name, auto&& field) {
        try {
            read(fields, field);
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", name, error.what()));
        }
    });
    fields.finish();
}

Transaction read_transaction(TransactionType type, const rlp::Reader& fields) {
    Transaction transaction{};
    transaction.type = Natural{static_cast<uint64_t>(type)};
    read_record(fields, transaction);
    for (const SignedAuthorization& authorization : transaction.signed_authorizations) {
        if (authorization.signature.v > UINT8_MAX) {
            throw InputError("authorizationList: yParity: a number does not fit in 8 bits");
        }
    }
    complete(transaction);
    return transaction;
}

Transaction read_typed_transaction(ByteView encoded) {
    if (encoded.empty()) throw InputError("a transaction is empty");
    const auto type = static_cast<TransactionType>(encoded[0]);
    if (type == TransactionType::legacy || type > TransactionType::set_code) {
        throw InputError(fmt::format("unknown transaction type {:#x}", encoded[0]));
    }
    return read_transaction(type, rlp::read_list(encoded.subspan(1)));
}

HeaderLayout layout_with(size_t fields) {
    switch (fields) {
        case 15: return HeaderLayout::frontier;
        case 16: return HeaderLayout::london;
        case 17: return HeaderLayout::shanghai;
        case 20: return HeaderLayout::cancun;
        case 21: return HeaderLayout::prague;
        default: throw InputError(fmt::format("no fork has a header of {} fields", fields));
    }
}

Header read_header(const rlp::Reader& fields) {
    Header header{};
    header.layout = layout_with(fields.count());
    read_record(fields, header);
    complete(header);
    return header;
}

}  // namespace

Transaction decode_transaction(ByteView encoded) {
    if (!rlp::Reader(encoded).next_is_list()) return read_typed_transaction(encoded);
    return read_transaction(TransactionType::legacy, rlp::read_list(encoded));
}

Transaction decode_listed_transaction(const rlp::Item& item) {
    return item.is_list ? decode_transaction(item.encoded) : read_typed_transaction(item.payload);
}

Header decode_header(ByteView encoded) { return read_header(rlp::read_list(encoded)); }

Block decode_block(ByteView encoded) {
    rlp::Reader parts = rlp::read_list(encoded);
    Block block{.header = read_header(parts.list())};
    for (rlp::Reader items = parts.list(); !items.empty();) {
        if (block.transactions.size() == most_transactions) {
            throw InputError(fmt::format("a block has more than the limit of {} transactions",
                                         most_transactions));
        }
        block.transactions.push_back(decode_listed_transaction(items.item()));
    }
    for (rlp::Reader items = parts.list(); !items.empty();) {
        block.ommers.push_back(read_header(items.list()));
    }
    if (block.header.layout >= HeaderLayout::shanghai) read(parts, block.withdrawals);
    parts.finish();
    return block;
}

}  // namespace assay::chain
