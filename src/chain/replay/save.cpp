#include "chain/replay/save.hpp"

#include <fmt/format.h>

#include <ranges>
#include <string_view>
#include <vector>

#include "base/atomic_file.hpp"
#include "base/hex.hpp"
#include "chain/commitments.hpp"
#include "chain/encoding.hpp"
#include "chain/fields.hpp"

namespace assay::chain {
namespace {

namespace fs = std::filesystem;

/// Every name and string here is a word or hexadecimal, so nothing needs an escape.
class Writer {
public:
    std::string text;

    void open(char bracket) {
        separate();
        text += bracket;
    }
    void close(char bracket) { text += bracket; }
    Writer& key(std::string_view name) {
        string(name);
        text += ':';
        return *this;
    }
    void bare(std::string_view token) {
        separate();
        text += token;
    }

    void value(ByteView bytes) { string(to_hex(bytes)); }
    void value(const Word& number) { string(to_hex(number)); }
    void value(Natural number) { value(Word{number.value}); }
    void value(Padded<const Word> padded) { value(ByteView{to_hash(padded.field)}); }
    void value(Padded<const Natural> padded) {
        string(fmt::format("{:#018x}", padded.field.value));
    }
    void value(Padded<const std::vector<Word>> padded) {
        list(padded.field, [&](const Word& word) { value(Padded{word}); });
    }
    void value(Recipient<const Transaction> recipient) {
        if (recipient.transaction.is_creation) return bare("null");
        value(recipient.transaction.to);
    }
    template <typename Record>
        requires std::is_class_v<Record>
    void value(const std::vector<Record>& records) {
        list(records, [&](const Record& record) { object([&] { fields(record); }); });
    }

    void fields(const auto& record) {
        visit_fields(record,
                     [&](std::string_view name, const auto& field) { key(name).value(field); });
    }
    void object(const auto& write_members) {
        open('{');
        write_members();
        close('}');
    }
    void list(const auto& items, const auto& write_item) {
        open('[');
        for (const auto& item : items) write_item(item);
        close(']');
    }

private:
    void separate() {
        if (!text.empty() && !std::string_view("{[:").contains(text.back())) text += ',';
    }
    void string(std::string_view content) {
        separate();
        text.append(1, '"').append(content).append(1, '"');
    }
};

void write_block(Writer& out, const BlockFile& file) {
    const Block& block = file.block;
    out.key("hash").value(header_hash(block.header));
    out.fields(block.header);
    if (block.header.layout >= HeaderLayout::shanghai)
        out.key("withdrawals").value(block.withdrawals);
    out.key("transactions")
        .list(std::views::iota(size_t{0}, block.transactions.size()), [&](size_t index) {
            const Transaction& transaction = block.transactions[index];
            out.object([&] {
                out.key("hash").value(transaction_hash(transaction));
                out.key("type").value(transaction.type);
                if (const auto& sender = file.stated_senders[index]) out.key("from").value(*sender);
                out.fields(transaction);
            });
        });
}

void write_account(Writer& out, const evm::State& state, const evm::AccountEntry& account) {
    out.key("balance").value(account.balance);
    out.key("nonce").bare(std::to_string(account.nonce));
    if (account.code) out.key("code").value(account.code_bytes());
    if (account.newest_slot == evm::no_index) return;
    out.key("storage").object([&] {
        state.for_each_slot(account, [&](const evm::SlotEntry& slot) {
            out.key(to_hex(to_hash(slot.key))).value(Padded{slot.value});
        });
    });
}

std::string block_json(const BlockFile& file) {
    Writer out;
    out.object([&] {
        out.key("block").object([&] { write_block(out, file); });
        out.key("prestate").object([&] {
            for (const evm::AccountEntry& account : file.prestate.accounts()) {
                out.key(to_hex(account.address)).object([&] {
                    write_account(out, file.prestate, account);
                });
            }
        });
        out.key("blockHashes").object([&] {
            for (const auto& [number, hash] : file.block_hashes)
                out.key(std::to_string(number)).value(hash);
        });
        if (file.ommers_are_known) out.key("ommers").value(file.block.ommers);
    });
    return out.text + '\n';
}

std::string witness_json(const Witness& witness) {
    Writer out;
    const ByteStrings& nodes = witness.nodes.all();
    out.object([&] {
        out.key("state").list(std::views::iota(size_t{0}, nodes.size()),
                              [&](size_t index) { out.value(nodes[index]); });
        out.key("headers").list(witness.headers, [&](const Header& header) {
            Bytes encoded;
            encode(encoded, header);
            out.value(encoded);
        });
    });
    return out.text + '\n';
}

std::string file_name(uint64_t number) { return std::to_string(number) + ".json"; }

}  // namespace

SavedBlock to_json(const BlockFile& file, const Witness* witness) {
    return {block_json(file),
            witness != nullptr ? std::optional(witness_json(*witness)) : std::nullopt};
}

void save_block(const fs::path& folder, uint64_t number, const SavedBlock& saved) {
    // What is there may be of a block that has since left the chain.
    remove_saved_block(folder, number);
    if (saved.witness) write_atomically(folder / "witnesses" / file_name(number), *saved.witness);
    write_atomically(folder / file_name(number), saved.block);
}

bool remove_saved_block(const fs::path& folder, uint64_t number) {
    std::error_code absent;
    const bool was_there = fs::remove(folder / file_name(number), absent);
    fs::remove(folder / "witnesses" / file_name(number), absent);
    return was_there;
}

}  // namespace assay::chain
