#include "symbolic/forked.hpp"

#include <array>
#include <utility>

#include "crypto/keccak.hpp"
#include "symbolic/stop.hpp"

namespace assay::symbolic {

using assay::Word;

std::optional<Word> Forked::pin(Term term) {
    try {
        return cursor_.only_value(term);
    } catch (const Stop&) {
        // The path is infeasible, which whoever runs it will find too.
        return std::nullopt;
    }
}

std::optional<Chain::Holder> Forked::holder(Term account) {
    const std::optional<Word> address = pin(account);
    return address ? std::optional(chain_->holder(to_address(*address))) : std::nullopt;
}

Term Forked::arbitrary(const char* name, const Word& max, std::span<const Term> arguments) {
    const term::Function function =
        cursor_.theory.symbols.function({.name = name, .max = max}, Symbols::Nature::arbitrary);
    return cursor_.store.apply(function, arguments);
}

const ArbitraryStorage* Forked::reading(const ArbitraryStorage* given, const auto& read) {
    if (given != nullptr || chain_ == nullptr) return given;
    values_ = {.read = [read](Reasoner& /*path*/, Term key) { return read(key); }};
    return &*values_;
}

const ArbitraryStorage* Forked::balances(const ArbitraryStorage* given) {
    return reading(given, [this](Term account) {
        const auto known = holder(account);
        return known ? cursor_.store.constant(known->balance)
                     : arbitrary("chain balance", most_ether, {&account, 1});
    });
}

const ArbitraryStorage* Forked::nonces(const ArbitraryStorage* given) {
    return reading(given, [this](Term account) {
        const auto known = holder(account);
        return known ? cursor_.store.constant(known->nonce)
                     : arbitrary("chain nonce", UINT64_MAX, {&account, 1});
    });
}

const ArbitraryStorage* Forked::storage(Term account, const ArbitraryStorage* given) {
    return reading(given, [this, account](Term key) {
        if (const std::optional<Word> owner = pin(account)) {
            const Chain::Holder known = chain_->holder(to_address(*owner));
            // Such is every account that the test creates.
            if (known.nonce == 0 && known.code.empty()) return term::zero;
            if (const std::optional<Word> slot = pin(key))
                return cursor_.store.constant(chain_->storage(to_address(*owner), *slot));
        }
        return arbitrary("chain storage", Word::max(), std::array{account, key});
    });
}

std::shared_ptr<const Code> Forked::code(Term account, const Account* listed) {
    if (listed != nullptr && listed->code) return listed->code;
    if (chain_ == nullptr) return nullptr;
    const std::optional<Word> address = pin(account);
    if (!address) {
        if (cursor_.decide(code_size(account)))
            unsupported("the code at a symbolic address of a forked chain");
        return nullptr;
    }
    const ByteView bytes = chain_->holder(to_address(*address)).code;
    if (bytes.empty()) return nullptr;
    std::shared_ptr<const Code>& made = cursor_.theory.chain_codes[*address];
    if (!made)
        made = std::make_shared<const Code>(cursor_, constant_data(cursor_.store, bytes),
                                            std::ssize(bytes));
    return made;
}

Term Forked::code_size(Term account) {
    const auto known = holder(account);
    return known ? cursor_.store.constant(known->code.size())
                 : arbitrary("chain code size", UINT32_MAX, {&account, 1});
}

Term Forked::code_hash(Term account) {
    const auto known = holder(account);
    if (known) return cursor_.store.constant(to_word(crypto::keccak256(known->code)));
    return arbitrary("chain code hash", Word::max(), {&account, 1});
}

Term Forked::block_hash(Term number) {
    const std::optional<Word> known = pin(number);
    if (known) return cursor_.store.constant(to_word(chain_->block_hash(*known)));
    return arbitrary("chain block hash", Word::max(), {&number, 1});
}

void Forked::erase(Account& account) {
    if (chain_ == nullptr) return;
    account.code = std::make_shared<const Code>();
    const auto nothing = [](Reasoner& /*path*/, Term /*key*/) { return term::zero; };
    account.arbitrary = std::make_shared<const ArbitraryStorage>(ArbitraryStorage{.read = nothing});
}

}  // namespace assay::symbolic
