#include "evm/values.hpp"
#include "generated/header.hpp"
#include "generated/validation.hpp"
#include "generator.hpp"

namespace assay::differential {
namespace {

using evm::Transaction;

constexpr uint64_t max_nonce = generated::max_nonce.value;

uint64_t least_gas_of(const evm::Rules& rules, const Transaction& tx, bool with_floor) {
    evm::Values values;
    const Natural zeros = evm::Values::count_zeros(tx.data);
    const Natural floor = with_floor ? generated::floor_cost(values, rules, tx, zeros) : 0_n;
    return max(generated::intrinsic_cost(values, rules, tx, zeros), floor).value;
}

uint64_t nonce_of(const evm::State& state, const Address& address) {
    const evm::AccountEntry* account = state.account(address);
    return account != nullptr ? account->nonce : 0;
}

evm::Authorization random_authorization(const Scene& scene, const evm::State& state,
                                        const Transaction& tx) {
    drt::Choices& choices = scene.choices;
    const Address authority = to_address(choices.pick<Word>(
        {cast::user, cast::user, cast::sender, cast::absent + 1, cast::first_contract}));
    const uint64_t nonce = nonce_of(state, authority) + (authority == tx.sender ? 1 : 0);
    const Word last_contract = cast::first_contract + scene.contracts - 1;
    return {.chain_id = choices.weighted({4, 4, 1}),
            .delegate = to_address(choices.one_in(3) ? scene.bystander() : last_contract),
            .nonce = Natural{choices.one_in(6) ? choices.pick<uint64_t>({0, nonce + 1, max_nonce})
                                               : nonce},
            .is_signed = !choices.one_in(10),
            .authority = authority};
}

void choose_target(const Scene& scene, Transaction& tx) {
    const size_t kind =
        scene.choices.weighted({30, tx.type < 3_n ? 3U : 0U, tx.type == 4_n ? 12U : 1U, 2, 1});
    tx.is_creation = kind == 1;
    if (kind == 4) {
        const PrecompileCall call = random_precompile_call(scene);
        tx.to = to_address(Word{call.address});
        tx.data = call.input;
        tx.data.resize(std::min<uint64_t>(call.size, 1000));
        return;
    }
    tx.data = tx.is_creation ? random_init_code(scene) : scene.bytes(2);
    if (tx.is_creation) return;
    tx.to = to_address(kind == 0   ? cast::first_contract
                       : kind == 2 ? cast::user
                                   : scene.any_address());
}

Transaction valid_transaction(const Scene& scene, const Case& made, const evm::State& state) {
    drt::Choices& choices = scene.choices;
    const evm::Rules& rules = scene.rules;
    evm::Values values;
    Transaction tx;
    tx.type.value =
        choices.below(rules.last_transaction_type.value +
                      (choices.one_in(100) && rules.last_transaction_type < 4_n ? 2 : 1));
    tx.has_chain_id = tx.type != 0_n || (rules.replay_protection && choices.one_in(2));
    if (tx.has_chain_id) tx.chain_id = chain_id;
    tx.sender = to_address(Word{cast::sender});
    tx.nonce.value = nonce_of(state, tx.sender);
    tx.gas.value = choices.one_in(10) ? 15'000'000 : 3'000'000;
    tx.max_fee_per_gas = (rules.base_fee ? made.header.base_fee : 0) + scene.number(0, 20);
    tx.max_priority_fee_per_gas =
        tx.type < 2_n ? tx.max_fee_per_gas : choices.between(0, tx.max_fee_per_gas);
    if (choices.one_in(3)) tx.value = scene.number(0, 1000);
    choose_target(scene, tx);
    if (tx.type != 0_n) {
        choices.repeat({.most = 2}, [&] {
            evm::AccessEntry& entry = tx.access_list.emplace_back(to_address(scene.any_address()));
            choices.repeat({.most = 2}, [&] { entry.keys.push_back(scene.storage_key()); });
        });
    }
    if (tx.type == 3_n) {
        tx.max_fee_per_blob_gas =
            generated::blob_gas_price(values, rules, made.header.excess_blob_gas) +
            choices.below(3);
        const size_t most = choices.one_in(5) ? 10 : 2;
        choices.repeat({.least = 1, .most = most, .usual = most}, [&] {
            tx.blob_hashes.push_back((Word{1} << 248U) + scene.number(0, 1000));
        });
    }
    if (tx.type == 4_n) {
        choices.repeat({.least = 1, .most = 3}, [&] {
            tx.authorizations.push_back(random_authorization(scene, state, tx));
        });
    }
    return tx;
}

void spoil_extras(const Scene& scene, Transaction& tx) {
    tx.authorizations.clear();
    if (tx.blob_hashes.empty()) return;
    switch (scene.choices.below(4)) {
        case 0: tx.blob_hashes.clear(); break;
        case 1:
            tx.blob_hashes.back() <<= 1;
            break;
            // With one blob, the cost wraps to exactly zero.
        case 2: tx.max_fee_per_blob_gas = Word{1} << 239U; break;
        default: tx.max_fee_per_blob_gas -= 1; break;
    }
}

/// Takes one thing to the limit of what is valid, or one step past it.
void push_to_limit(const Scene& scene, const Case& made, const evm::State& state, uint64_t gas_used,
                   Transaction& tx) {
    drt::Choices& choices = scene.choices;
    const uint64_t past = choices.below(2);
    const auto set_fee = [&](const Word& fee) {
        tx.max_fee_per_gas = tx.max_priority_fee_per_gas = fee;
    };
    if (tx.type >= 3_n && choices.one_in(3)) return spoil_extras(scene, tx);
    switch (choices.below(11)) {
        case 0: tx.nonce.value += past == 0 && tx.nonce != 0_n ? -1 : 1; break;
        case 1: tx.gas.value = least_gas_of(scene.rules, tx, choices.one_in(2)) - past; break;
        case 2: tx.gas.value = generated::gas::transaction_cap.value + past; break;
        case 3: tx.gas.value = made.header.gas_limit.value - gas_used + past; break;
        case 4: set_fee(made.header.base_fee - std::min(made.header.base_fee, Word{past})); break;
        case 5:
            if (tx.type >= 2_n) tx.max_priority_fee_per_gas = tx.max_fee_per_gas + past;
            break;
        case 6:
            if (const evm::AccountEntry* sender = state.account(tx.sender)) {
                const Word blob_gas = generated::gas::per_blob.value * tx.blob_hashes.size();
                tx.value = sender->balance + past - (tx.gas.value * tx.max_fee_per_gas) -
                           (blob_gas * tx.max_fee_per_blob_gas);
            }
            break;
        case 7:
            // The cost wraps to exactly zero, or to a little more.
            tx.gas.value = 1U << 22U;
            set_fee((Word{1} << 234U) + past);
            break;
        case 8:
            // EELS checks a chain's id as part of the signature.
            if (scene.audience == Audience::eels) break;
            tx.has_chain_id = true;
            tx.chain_id = chain_id + past;
            break;
        case 9:
            tx.sender =
                to_address(choices.pick<Word>({cast::first_contract, cast::user, cast::absent}));
            tx.nonce.value = nonce_of(state, tx.sender);
            tx.value = 0;
            // So that a contract has the funds, and is turned away for its code.
            if (past == 1) set_fee(scene.rules.base_fee ? made.header.base_fee : 0);
            break;
        default:
            if (tx.type < 3_n && !choices.one_in(3)) break;
            tx.is_creation = true;
            tx.data.assign(tx.type >= 3_n ? 0 : generated::max_init_code_size.value + past, 0);
    }
}

}  // namespace

Transaction random_transaction(const Scene& scene, const Case& made, const evm::State& state,
                               uint64_t gas_used, evm::Evm& evm) {
    Transaction tx = valid_transaction(scene, made, state);
    const size_t twist = scene.choices.weighted({15, 3, 2});
    if (twist == 2) push_to_limit(scene, made, state, gas_used, tx);
    if (twist == 1) {
        // Gas that runs out somewhere along the way, or only just does not.
        evm::State copy = state;
        enter(evm, made, copy);
        if (evm.process_transaction(tx) != evm::Exit::none) return tx;
        const uint64_t least = least_gas_of(scene.rules, tx, true);
        tx.gas.value = scene.number(least, std::max(least, evm.gas_used()) + 1);
    }
    return tx;
}

}  // namespace assay::differential
