#include "check/contract/home.hpp"

#include <algorithm>

#include "check/contract/explore.hpp"
#include "check/induction/translation.hpp"
#include "crypto/keccak.hpp"

namespace assay::check::contract {

void settle(Subject& subject, const Home& home) {
    subject.home = &home;
    subject.address = home.address;
    subject.self = subject.store.constant(to_word(home.address));
    subject.rules = home.rules;
}

std::shared_ptr<const Contents> stored_on_chain(Subject& subject) {
    Contents contents = subject.contents(false, 0, true);
    contents.read = [&subject, any = contents.read](symbolic::Reasoner& path, Term slot) {
        if (!slot.is_constant()) return any(path, slot);
        term::Store& store = subject.store;
        return store.constant(subject.home->state.storage(subject.address, store.value(slot)));
    };
    return std::make_shared<const Contents>(std::move(contents));
}

std::shared_ptr<const Contents> stored_on_chain(Subject& subject, std::map<Term, Word> rigid) {
    Contents contents = *stored_on_chain(subject);
    contents.read = [&subject, read = contents.read, rigid = std::move(rigid)](
                        symbolic::Reasoner& path, Term slot) {
        const auto pin = [&](Term part, std::span<const Term>) -> std::optional<Term> {
            if (!std::ranges::contains(subject.rigid, part)) return std::nullopt;
            return subject.store.constant(rigid.contains(part) ? rigid.at(part) : Word{});
        };
        return read(path, Translation(subject.theory, path, pin)(slot));
    };
    return std::make_shared<const Contents>(std::move(contents));
}

std::optional<Term> size_on_chain(Subject& subject, Term account) {
    if (subject.home == nullptr || !account.is_constant()) return std::nullopt;
    const Address address = to_address(subject.store.value(account));
    return subject.store.constant(subject.home->account(address).code_bytes().size());
}

Run arrival(Subject& subject) {
    Run run = idle_run(subject);
    run.door = {Door::Kind::deployment};
    run.sender = first_sender(subject);
    run.entry.storage = run.end.storage = {{}, stored_on_chain(subject)};
    run.entry.transient = run.end.transient = {};
    return run;
}

std::array<Address, 3> outsiders() {
    const auto named = [](std::string_view name) {
        return to_address(to_word(crypto::keccak256(as_bytes(name))));
    };
    return {named("a stranger"), named("a second stranger"), named("a third stranger")};
}

Term is_outsider(term::Store& store, Term account) {
    Term is_one = term::zero;
    for (const Address& outsider : outsiders()) {
        is_one = store.either(is_one, store.eq(account, store.constant(to_word(outsider))));
    }
    return is_one;
}

}  // namespace assay::check::contract
