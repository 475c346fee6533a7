#include <vector>

#include "base/rlp.hpp"
#include "chain/encoding.hpp"
#include "chain/fields.hpp"

namespace assay::chain {
namespace {

constexpr uint8_t authorization_prefix = 0x05;

class Encoder {
public:
    explicit Encoder(Bytes& out) : out_(out) {}

    void operator()(const char* /*name*/, const auto& field) { write(field); }

    void list(const auto& write_items) {
        const size_t start = rlp::begin_list(out_);
        write_items();
        rlp::end_list(out_, start);
    }

    void record(const auto& value) {
        list([&] { visit_fields(value, *this); });
    }

    void records(const auto& values) {
        list([&] {
            for (const auto& value : values) record(value);
        });
    }

    void hashes(std::span<const Word> words) {
        list([&] {
            for (const Word& word : words) write(to_hash(word));
        });
    }

    void type(TransactionType type) {
        if (type != TransactionType::legacy) out_.push_back(static_cast<uint8_t>(type));
    }

private:
    void write(ByteView string) { rlp::encode(out_, string); }
    void write(Natural number) { rlp::encode(out_, number.value); }
    void write(const Word& number) { rlp::encode(out_, number); }
    void write(Padded<const Word> padded) { write(to_hash(padded.field)); }
    void write(Padded<const std::vector<Word>> padded) { hashes(padded.field); }
    void write(Padded<const Natural> padded) {
        write(ByteView{to_hash(padded.field.value)}.last(sizeof(uint64_t)));
    }
    void write(Recipient<const Transaction> to) {
        write(to.transaction.is_creation ? ByteView{} : ByteView{to.transaction.to});
    }
    void write(const std::vector<evm::AccessEntry>& entries) { records(entries); }
    void write(const std::vector<SignedAuthorization>& authorizations) { records(authorizations); }

    Bytes& out_;
};

}  // namespace

void encode(Bytes& out, const Transaction& transaction) {
    Encoder encoder(out);
    encoder.type(transaction.kind());
    encoder.record(transaction);
}

void encode(Bytes& out, std::span<const Transaction> transactions) {
    Encoder(out).list([&] {
        for (const Transaction& transaction : transactions) {
            Bytes encoded;
            encode(encoded, transaction);
            // A typed transaction is not itself an RLP item, so it goes in as a string.
            if (transaction.kind() == TransactionType::legacy) {
                append(out, encoded);
            } else {
                rlp::encode(out, encoded);
            }
        }
    });
}

void encode(Bytes& out, const Header& header) { Encoder(out).record(header); }

void encode(Bytes& out, std::span<const Header> ommers) { Encoder(out).records(ommers); }

void encode(Bytes& out, const evm::Withdrawal& withdrawal) { Encoder(out).record(withdrawal); }

void encode(Bytes& out, const Block& block) {
    Encoder encoder(out);
    encoder.list([&] {
        encoder.record(block.header);
        encode(out, block.transactions);
        encoder.records(block.ommers);
        if (block.header.layout >= HeaderLayout::shanghai) encoder.records(block.withdrawals);
    });
}

void encode(Bytes& out, std::span<const evm::Log> logs) {
    Encoder encoder(out);
    encoder.list([&] {
        for (const evm::Log& log : logs) {
            encoder.list([&] {
                rlp::encode(out, log.address);
                encoder.hashes(log.topics);
                rlp::encode(out, log.data);
            });
        }
    });
}

void encode(Bytes& out, const evm::Receipt& receipt, TransactionType type, const Bloom& bloom,
            const std::optional<Hash>& state_root) {
    Encoder encoder(out);
    encoder.type(type);
    encoder.list([&] {
        if (state_root) {
            rlp::encode(out, *state_root);
        } else {
            rlp::encode(out, uint64_t{receipt.outcome == evm::Exit::success});
        }
        rlp::encode(out, receipt.cumulative_gas_used);
        rlp::encode(out, bloom);
        encode(out, receipt.logs);
    });
}

void encode_for_signing(Bytes& out, const Transaction& transaction) {
    Encoder encoder(out);
    encoder.type(transaction.kind());
    encoder.list([&] {
        visit_signed_fields(transaction, encoder);
        if (transaction.kind() == TransactionType::legacy && transaction.has_chain_id) {
            for (const Word& word : {transaction.chain_id, Word{}, Word{}}) rlp::encode(out, word);
        }
    });
}

void encode_for_signing(Bytes& out, const SignedAuthorization& authorization) {
    out.push_back(authorization_prefix);
    Encoder encoder(out);
    encoder.list([&] { visit_signed_fields(authorization, encoder); });
}

}  // namespace assay::chain
