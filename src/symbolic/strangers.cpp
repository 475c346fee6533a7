#include "symbolic/strangers.hpp"

#include "generated/frames.hpp"
#include "symbolic/forked.hpp"

namespace assay::symbolic {
namespace {

constexpr unsigned selector_size = 4;

term::Function any_function(Theory& theory, const std::string& name, const Word& min,
                            const Word& max) {
    return theory.symbols.function({.name = name, .min = min, .max = max},
                                   Symbols::Nature::arbitrary);
}

Data any_bytes_up_to(Theory& theory, const std::string& name, uint64_t most) {
    const term::Function words = any_function(theory, name, 0, Word::max());
    return generated_data(words, theory.symbols.variable(name + " size", most));
}

}  // namespace

Data any_words(Theory& theory, const std::string& name, Term size) {
    return generated_data(any_function(theory, name, 0, Word::max()), size);
}

Data any_bytes(Theory& theory, const std::string& name) {
    return any_bytes_up_to(theory, name, UINT32_MAX);
}

Data any_calldata(Theory& theory, const std::string& name, Term selector) {
    Reasoner anywhere(theory.store);
    return concat(anywhere, word_data(selector, selector_size),
                  any_bytes_up_to(theory, name, UINT32_MAX - selector_size));
}

std::shared_ptr<const ArbitraryStorage> any_values(Theory& theory, const std::string& name,
                                                   const Word& max) {
    return std::make_shared<const ArbitraryStorage>(any_function(theory, name, 0, max));
}

void admit_strangers(Theory& theory, World& world, const std::string& name) {
    world.unknown_code = nullptr;
    forget_code(theory, world, name);
}

void forget_code(Theory& theory, World& world, const std::string& name) {
    world.unknown_code = std::make_shared<const UnknownCode>(
        any_function(theory, name + " code size", 0, UINT32_MAX),
        any_function(theory, name + " code hash", hash_margin, -hash_margin),
        any_function(theory, name + " code", 0, Word::max()), world.unknown_code);
}

void forget_balances(Theory& theory, World& world, const std::string& name) {
    world.balances.clear();
    world.arbitrary_balances = any_values(theory, name + " balance", most_ether);
}

void forget_nonces(Theory& theory, World& world, const std::string& name) {
    world.nonces.clear();
    world.arbitrary_nonces = any_values(theory, name + " nonce", UINT64_MAX);
}

void forget_storage(Theory& theory, Account& account, const std::string& name) {
    ArbitraryStorage storage{.values = any_function(theory, name + " storage", 0, Word::max())};
    if (account.arbitrary) storage.is_length = account.arbitrary->is_length;
    account.arbitrary = std::make_shared<const ArbitraryStorage>(std::move(storage));
    account.storage.clear();
    account.original = nullptr;
}

void forget_transient(Theory& theory, Account& account, const std::string& name) {
    account.arbitrary_transient = any_values(theory, name + " transient");
    account.transient.clear();
}

bool calls_stranger(Domain& domain) {
    const Message message = domain.get_message();
    if (generated::is_create(domain, message.kind).is(true)) return false;
    const Term callee = domain.resolve(message.code_address);
    return domain.is_stranger(callee) &&
           !generated::is_precompile(domain, domain.get_rules(), callee).is(true);
}

std::optional<Exit> begin_unknown_call(Domain& domain) {
    const Message message = domain.get_message();
    if (!domain.branch(message.depth <= generated::depth_limit)) return Exit::call_too_deep;
    if (message.kind != CallKind::call && message.kind != CallKind::call_code) return std::nullopt;
    if (!domain.branch(domain.ule(message.value, domain.get_balance(message.caller)))) {
        return Exit::insufficient_balance;
    }
    if (message.kind == CallKind::call) {
        generated::move_ether(domain, message.caller, message.target, message.value);
    }
    return std::nullopt;
}

Term is_codeless(Domain& domain) {
    const Term callee = domain.state.machine.frame.message.code_address;
    return (domain.get_code_size(callee) == Nat{} &&
            !generated::is_precompile(domain, domain.get_rules(), callee))
        .term();
}

Exit answer_call(Domain& domain, const std::string& name, Term succeeds, const Data& output) {
    const bool is_success = domain.decide(succeeds);
    Frame& frame = domain.state.machine.frame;
    if (!frame.gas.is_ample()) {
        const Term used = domain.theory.symbols.variable(name + " gas used", UINT64_MAX);
        frame.gas = frame.gas - Nat{domain.store, used};
    }
    if (!domain.state.machine.world->has_lost_prices) domain.edit_world().has_lost_prices = true;
    domain.set_output(output);
    return is_success ? Exit::success : Exit::revert;
}

}  // namespace assay::symbolic
