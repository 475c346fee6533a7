#include "base/rlp.hpp"
#include "crypto/keccak.hpp"
#include "evm/assembler.hpp"
#include "generated/dao.hpp"
#include "generated/system_calls.hpp"
#include "generator.hpp"

namespace assay::differential {

using evm::Assembler;
namespace op = generated::op;
namespace {

using evm::Fork;
using enum op::Opcode;

constexpr uint64_t max_nonce = generated::max_nonce.value;

Fork random_fork(drt::Choices& choices, Audience audience) {
    const auto fork = choices.one_in(3) ? choices.pick({Fork::cancun, Fork::prague, Fork::osaka})
                                        : choices.pick(generated::all_rules).fork;
    // What EELS calls Constantinople is what mainnet ran.
    return audience == Audience::eels && fork == Fork::constantinople ? Fork::petersburg : fork;
}

void put(Case& made, const Word& address, uint64_t nonce, const Word& balance, ByteView code = {}) {
    made.state.set_account(to_address(address), {nonce, balance, evm::make_code(code)});
}

uint64_t random_nonce(const Scene& scene) {
    if (scene.choices.one_in(50)) return max_nonce - scene.choices.below(2);
    return scene.choices.one_in(4) ? scene.number(0, 300) : 1;
}

/// Puts something where an account's next creation will go.
void occupy_next_address(const Scene& scene, Case& made, const Word& creator) {
    Bytes encoded;
    rlp::encode_list(encoded, ByteView{to_address(creator)},
                     made.state.account(to_address(creator))->nonce);
    const Address address = to_address(crypto::keccak256(encoded));
    const uint64_t obstacle = scene.choices.below(4);
    put(made, to_word(address), obstacle == 1 ? 1 : 0, 7, obstacle == 2 ? Bytes{STOP} : Bytes{});
    if (obstacle == 3) made.state.set_storage(address, 1, 1);
}

void add_accounts(const Scene& scene, Case& made) {
    drt::Choices& choices = scene.choices;
    put(made, cast::sender, random_nonce(scene), Word{1} << 62U);
    if (choices.one_in(40)) occupy_next_address(scene, made, cast::sender);
    for (size_t place = 0; place < scene.contracts; ++place) {
        const Word address = cast::first_contract + place;
        Bytes code;
        choices.part(&cast::first_contract, [&] { code = random_contract(scene, place); });
        put(made, address, random_nonce(scene), choices.one_in(6) ? 0 : 100'000, code);
        choices.repeat({.most = 2}, [&] {
            made.state.set_storage(to_address(address), choices.below(3), 1 + choices.below(2));
        });
        if (choices.one_in(20)) occupy_next_address(scene, made, address);
    }
    if (choices.one_in(2)) put(made, cast::storer, 1, 0, Bytes{PUSH1, 0, DUP1, SSTORE});
    Bytes delegation;
    if (choices.one_in(scene.rules.delegation ? 2 : 30)) {
        const Word last_contract = cast::first_contract + scene.contracts - 1;
        delegation = {0xef, 0x01, 0x00};
        append(delegation, to_address(choices.one_in(4) ? scene.bystander() : last_contract));
    }
    put(made, cast::user, random_nonce(scene), Word{1} << 50U, delegation);
    // EIP-7523: no empty account outlived the Merge, and EELS counts on that.
    if (scene.audience == Audience::eels && scene.rules.proof_of_stake) return;
    if (choices.one_in(3)) put(made, cast::maybe_empty, 0, 0);
    // EELS forgets a touch of this account when the outermost frame fails, and the specification
    // does not.
    if (scene.audience == Audience::eels && scene.rules.clears_empty_accounts) return;
    if (choices.one_in(5)) put(made, 3, 0, 0);
}

/// A call of a contract that logs its calldata as a deposit, nearly always in the right layout.
void make_deposit(const Scene& scene, Case& made, evm::Transaction& tx) {
    Assembler code;
    code.emit(CALLDATASIZE, PUSH1, 0, DUP1, CALLDATACOPY);
    code.push(generated::deposit_event + scene.choices.weighted({7, 1}));
    code.emit(CALLDATASIZE, PUSH1, 0, LOG1);
    put(made, deposit_contract, 1, 0, code.finish());
    std::array<Word, 18> words = {160, 256, 320, 384, 512, 48, 1, 2, 32,
                                  3,   8,   4,   96,  5,   6,  7, 8, 9};
    for (const size_t data : {6, 7, 9, 11, 13, 14, 15, 17}) words[data] *= Word::max() / 251;
    if (scene.choices.one_in(3)) words[scene.choices.below(words.size())] += 1;
    tx.is_creation = false;
    tx.to = to_address(deposit_contract);
    tx.data.clear();
    for (const Word& word : words) append(tx.data, to_hash(word));
    if (scene.choices.one_in(10)) tx.data.push_back(0);
}

void add_system_contract(const Scene& scene, Case& made, const Word& address) {
    // It stores and returns all that it can tell of how it was called.
    Assembler code;
    code.emit(GAS, CALLVALUE, ADD, CALLER, ADD, ORIGIN, ADD, GASPRICE, ADD, PUSH1, 0, CALLDATALOAD,
              ADD, DUP1);
    code.emit(PUSH1, 0, SSTORE, PUSH1, 0, MSTORE, PUSH1, scene.choices.pick<uint8_t>({32, 0}),
              PUSH1, 0, RETURN);
    const size_t kind = scene.choices.weighted({16, 3, 1});
    if (kind == 1 && scene.audience == Audience::eels) {
        // EELS does not clean up after a system call, since mainnet's never leave anything behind.
        put(made, address, 1, 0, Bytes{PUSH1, 0, DUP1, REVERT});
    } else if (kind != 2) {
        put(made, address, 1, 0, kind == 0 ? code.finish() : random_contract(scene, 1));
    }
}

void add_body(const Scene& scene, Case& made) {
    drt::Choices& choices = scene.choices;
    const evm::Rules& rules = scene.rules;
    Case::Body& body = *(made.body = Case::Body{});
    made.header.parent_hash =
        to_word(crypto::keccak256(as_bytes(std::to_string(made.header.number.value - 1))));
    body.is_dao = made.fork == Fork::homestead && choices.one_in(4);
    if (body.is_dao) put(made, choices.pick(generated::dao_accounts), 0, scene.number(1, 1000));
    if (rules.withdrawals) {
        choices.repeat({.most = 2}, [&] {
            body.withdrawals.push_back({.address = to_address(scene.any_address()),
                                        .gwei = Natural{scene.number(0, max_nonce)}});
        });
    }
    if (!rules.proof_of_stake) {
        choices.repeat({.most = 2}, [&] {
            body.ommers.push_back({.coinbase = to_address(scene.any_address()),
                                   .number = made.header.number - Natural{1 + choices.below(6)}});
        });
    }
    // One fork early too, when they must not be called.
    if (made.fork >= Fork::shanghai)
        add_system_contract(scene, made, generated::beacon_roots_address);
    if (made.fork >= Fork::cancun) {
        add_system_contract(scene, made, generated::history_address);
        add_system_contract(scene, made, generated::withdrawal_requests_address);
        add_system_contract(scene, made, generated::consolidation_requests_address);
    }
}

void add_transactions(const Scene& scene, Case& made, evm::Evm& evm) {
    evm::State state = made.state;
    uint64_t gas_used = 0;
    for (size_t left = 1 + scene.choices.weighted({12, 3, 1}); left > 0; --left) {
        evm::Transaction& tx =
            made.transactions.emplace_back(random_transaction(scene, made, state, gas_used, evm));
        if (made.body && scene.rules.requests && scene.choices.one_in(2))
            make_deposit(scene, made, tx);
        if (left == 1) break;
        enter(evm, made, state);
        evm.process_transaction(tx);
        gas_used += evm.gas_used();
    }
}

/// Calls a multiplication precompile with each number of pairs that has a discount, all zeros.
Bytes discount_survey(bool is_g2) {
    Assembler code;
    code.emit(PUSH1, 130, JUMPDEST, PUSH1, 0, DUP1, DUP3);
    code.push(is_g2 ? 288 : 160);
    code.emit(MUL, DUP2, PUSH1, is_g2 ? 14 : 12, GAS, STATICCALL, POP, PUSH1, 1, SWAP1, SUB, DUP1,
              PUSH1, 2, JUMPI);
    return code.finish();
}

void make_costly_case(Case& made, const Bytes& code) {
    // A frame keeps a 64th, so it takes this much to get to the greatest depth with any left.
    constexpr uint64_t gas = uint64_t{1} << 50U;
    made.header.gas_limit.value = gas;
    made.header.base_fee = 0;
    put(made, cast::sender, 0, 1);
    put(made, cast::first_contract, 1, 0, code);
    made.transactions.push_back({.sender = to_address(Word{cast::sender}),
                                 .gas = Natural{gas},
                                 .to = to_address(Word{cast::first_contract})});
}

}  // namespace

Case random_case(drt::Choices& choices, evm::Evm& evm, Audience audience) {
    Case made{.fork = random_fork(choices, audience)};
    const size_t kind = choices.weighted({1720, 140, 139, 1});
    const Scene scene{choices, evm::rules_of(made.fork), audience,
                      1 + choices.weighted({1, 2, 3, 3})};
    if (kind == 2) {
        make_header_case(scene, made);
        return made;
    }
    made.header = random_environment(scene);
    if (kind == 3) {
        const bool surveys = made.fork >= Fork::prague && audience == Audience::assay;
        // Osaka allows too little gas for either.
        if (made.fork == Fork::osaka) made.fork = Fork::prague;
        make_costly_case(made,
                         surveys ? discount_survey(choices.one_in(2)) : bottomless_contract(scene));
        return made;
    }
    add_accounts(scene, made);
    if (kind == 1) add_body(scene, made);
    add_transactions(scene, made, evm);
    return made;
}

}  // namespace assay::differential
