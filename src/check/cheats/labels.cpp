// The names of accounts. Traces read them from the calls; they are kept only for `vm.getLabel`.
#include <bit>

#include "check/cheats/cheatcodes.hpp"
#include "check/cheats/memo.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

/// Whether the test contract holds the selector, from which the optimiser may shift the low zeros.
bool reads_labels(const Cheat& cheat) {
    static const project::Selector selector = project::selector_of("getLabel(address)");
    const auto holds = [&](project::Selector value) {
        const Hash word = to_hash(Word{value});
        return as_text(cheat.start.calls.front().creation_code)
            .contains(as_text(ByteView(word).last(sizeof value)));
    };
    return holds(selector) || holds(selector >> std::countr_zero(selector));
}

void label(const Cheat& cheat) { set_label(cheat, cheat.address(0), 1); }

void get_label(const Cheat& cheat) {
    if (!reads_labels(cheat)) symbolic::unsupported("vm.getLabel outside the test contract");
    Host& host = cheat.host;
    const Term account = cheat.address(0);
    const auto word = [&](size_t index) {
        return memo::read(host, memo::of_account(host.store, account, index));
    };
    if (!host.decide(word(0))) {
        if (!account.is_constant()) symbolic::unsupported("vm.getLabel of a symbolic address");
        const std::string text =
            "unlabeled:" + project::with_checksum(to_address(host.store.value(account)));
        return cheat.answer_bytes(symbolic::constant_data(host.store, as_bytes(text)));
    }
    const int64_t size = host.choose_size(host.store.sub(word(0), term::one), "bytes of a label");
    std::vector<Term> words;
    while (std::ssize(words) * symbolic::word_size < size) words.push_back(word(words.size() + 1));
    Data text = symbolic::words_data(host.store, words);
    text.size = host.store.constant(size);
    cheat.answer_bytes(text);
}

}  // namespace

/// One more than its size is kept, and then its words.
void set_label(const Cheat& cheat, Term account, size_t argument) {
    if (!reads_labels(cheat)) return;
    Host& host = cheat.host;
    const Data text = cheat.bytes(argument);
    const int64_t size = host.choose_size(text.size, "bytes of a label");
    std::vector<Term> words{host.store.constant(size + 1)};
    for (int64_t offset = 0; offset < size; offset += symbolic::word_size)
        words.push_back(word_at(host.path, text, host.store.constant(offset)));
    for (size_t i = 0; i < words.size(); ++i)
        memo::write(cheat, memo::of_account(host.store, account, i), words[i]);
}

Cheatcodes label_cheatcodes() {
    return {{"label(address,string)", label}, {"getLabel(address)", get_label}};
}

}  // namespace assay::check
