#include "check/machine/transactions.hpp"

#include <algorithm>

#include "check/cheats/cheatcodes.hpp"
#include "check/foundry/foundry.hpp"
#include "check/machine/outside.hpp"

namespace assay::check {
namespace {

std::vector<Term> lasting_settings(Host& host) {
    using enum Setting;
    std::vector<Term> values;
    for (const Setting setting : {gas_price, number, timestamp, base_fee, blob_base_fee, coinbase,
                                  difficulty, prev_randao}) {
        values.push_back(host.get(setting));
    }
    return values;
}

void fund_senders(Host& host, const Start& start, const Word& balance) {
    const std::array senders{start.outside->settings.sender, project::default_sender,
                             library_deployer};
    for (const Endowment& account : start.accounts) {
        const Word address = to_word(account.address);
        if (std::ranges::contains(senders, address))
            host.set_balance(host.store.constant(address), host.store.constant(balance));
    }
}

/// Null on a fork, whose chain has the factory from the first.
const Endowment* late_factory(const Start& start) {
    const auto found =
        std::ranges::find(start.accounts, to_address(create2_factory), &Endowment::address);
    return found == start.accounts.end() || start.outside->chain != nullptr ? nullptr : &*found;
}

}  // namespace

Scene scene_of(Host& host) {
    return {host.cheats(), lasting_settings(host), host.get(Setting::chain_id)};
}

void begin_construction(Host& host, const Start& start) {
    fund_senders(host, start, Word::max());
    if (late_factory(start) != nullptr) host.set_code(host.store.constant(create2_factory), {});
}

void end_construction(Host& host, const Start& start, const Scene& before) {
    fund_senders(host, start, start.outside->settings.initial_balance);
    host.set(Setting::chain_id, before.chain_id);
    const Endowment* factory = late_factory(start);
    const Term address = host.store.constant(create2_factory);
    if (factory != nullptr && host.code(address).empty())
        host.set_code(address, symbolic::constant_data(host.store, factory->code));
}

void end_move(Host& host, const Scene& before) { host.set(Setting::chain_id, before.chain_id); }

bool outlasts_its_failure(Host& host, const Scene& before) {
    // What it expected and recorded is left out, since that makes no later state differ.
    CheatState kept = before.cheats;
    kept.pranks = host.cheats().pranks;
    kept.mocks = host.cheats().mocks;
    kept.stand_ins = host.cheats().stand_ins;
    if (kept == before.cheats && lasting_settings(host) == before.settings) return false;
    host.roll_back();
    host.set_output({});
    host.set_cheats(std::move(kept));
    return true;
}

}  // namespace assay::check
