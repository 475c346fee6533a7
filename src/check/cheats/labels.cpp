// The names of accounts. Traces read them from the calls; they are kept only for `vm.getLabel`.
#include <bit>

#include "check/cheats/cheatcodes.hpp"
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
    for (const auto& [labelled, text] : std::vector(host.cheats().labels)) {
        if (host.decide(host.theory.hashes.same_account(host.path, labelled, account)))
            return cheat.answer_bytes(text);
    }
    if (!account.is_constant()) symbolic::unsupported("vm.getLabel of a symbolic address");
    const std::string text =
        "unlabeled:" + project::with_checksum(to_address(host.store.value(account)));
    cheat.answer_bytes(symbolic::constant_data(host.store, as_bytes(text)));
}

}  // namespace

void set_label(const Cheat& cheat, Term account, size_t argument) {
    if (!reads_labels(cheat)) return;
    const Label added{account, cheat.bytes(argument)};
    CheatState state = cheat.host.cheats();
    state.labels.insert(state.labels.begin(), added);
    cheat.host.set_cheats(std::move(state));
}

Cheatcodes label_cheatcodes() {
    return {{"label(address,string)", label}, {"getLabel(address)", get_label}};
}

}  // namespace assay::check
