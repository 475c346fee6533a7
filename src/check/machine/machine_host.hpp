#pragma once

#include <utility>

#include "check/machine/host.hpp"
#include "check/machine/snapshots.hpp"
#include "generated/frames.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {

/// The part of a host that is the same for both domains. `Convert` has `lift` from the domain's
/// values, and `word`, `address`, `nat`, `bytes` and `assign` back to them.
template <class Domain, class Convert>
class MachineHost : public Host {
public:
    MachineHost(symbolic::Theory& terms, symbolic::Reasoner& reasoner, Domain& domain,
                Convert convert)
        : Host(terms, reasoner), domain_(domain), convert_(convert) {}

    FrameView frame() override {
        const auto& message = domain_.edit_message();
        return {message.kind,
                store.value(convert_.lift(message.depth)).low(),
                convert_.lift(message.caller),
                convert_.lift(message.code_address),
                convert_.lift(message.target),
                convert_.lift(message.value)};
    }
    void set_caller(Term caller) override {
        domain_.edit_message().caller = convert_.address(caller);
    }
    void set_callee(Term callee) override {
        domain_.edit_message().code_address = convert_.address(callee);
    }
    void set_payment(Term target, Term value) override {
        domain_.edit_message().target = convert_.address(target);
        domain_.edit_message().value = convert_.word(value);
    }
    Data calldata() override { return convert_.lift(domain_.edit_message().data); }
    void set_calldata(const Data& data) override {
        domain_.edit_message().data = convert_.bytes(data);
    }
    void set_creation_code(const Data& code) override {
        domain_.edit_message().init_code = convert_.bytes(code);
    }
    Data output() override { return convert_.lift(domain_.get_output()); }
    void set_output(const Data& output) override { domain_.set_output(convert_.bytes(output)); }

    Term get(Setting setting) override {
        Term value;
        with_field(setting, [&](const auto& field) { value = convert_.lift(field); });
        return value;
    }
    void set(Setting setting, Term value) override {
        with_field(setting, [&](auto& field) { convert_.assign(field, value); });
    }

    Term balance(Term account) override {
        return convert_.lift(domain_.get_balance(convert_.address(account)));
    }
    void set_balance(Term account, Term balance) override {
        domain_.set_balance(convert_.address(account), convert_.word(balance));
    }
    Term nonce(Term account) override {
        return convert_.lift(domain_.get_nonce(convert_.address(account)));
    }
    void set_nonce(Term account, Term nonce) override {
        domain_.set_nonce(convert_.address(account), convert_.nat(nonce));
    }
    void set_code(Term account, const Data& code) override {
        domain_.set_code(convert_.address(account), convert_.bytes(code));
    }
    Term storage(Term account, Term key) override {
        return convert_.lift(domain_.get_storage(slot(account, key)));
    }
    void set_storage(Term account, Term key, Term value) override {
        domain_.set_storage(slot(account, key), convert_.word(value));
    }
    void warm(Term account) override { domain_.warm_account(convert_.address(account)); }
    void warm_slot(Term account, Term key) override { domain_.warm_slot(slot(account, key)); }
    bool is_precompile(Term account) override {
        return domain_.branch(
            generated::is_precompile(domain_, domain_.get_rules(), convert_.address(account)));
    }
    Term keccak(const Data& data) override {
        return convert_.lift(domain_.keccak(convert_.bytes(data)));
    }
    Term create_address(Term creator, Term nonce) override {
        return convert_.lift(
            generated::create_address(domain_, convert_.address(creator), convert_.nat(nonce)));
    }

    void roll_back() override { domain_.roll_back(); }
    void commit() override { domain_.set_checkpoint(); }
    std::shared_ptr<const Snapshot> take_snapshot() override {
        // A snapshot holds only what has been read so far.
        if (theory.chain != nullptr) symbolic::unsupported("a snapshot of a forked chain");
        return snapshot_of(domain_);
    }
    void restore(const Snapshot& snapshot) override { restore_to(domain_, snapshot); }
    Term same_storage(Term account, const StorageSnapshot& earlier) override {
        return holds_same(domain_, store, account, earlier);
    }

protected:
    Domain& domain_;

private:
    auto slot(Term account, Term key) {
        return domain_.find_slot(convert_.address(account), convert_.word(key));
    }

    template <class Visit>
    void with_field(Setting setting, const Visit& visit) {
        auto& block = domain_.edit_block();
        switch (setting) {
            case Setting::origin: return visit(domain_.edit_transaction().origin);
            case Setting::gas_price: return visit(domain_.edit_transaction().gas_price);
            case Setting::number: return visit(block.number);
            case Setting::timestamp: return visit(block.timestamp);
            case Setting::base_fee: return visit(block.base_fee);
            case Setting::blob_base_fee: return visit(block.blob_base_fee);
            case Setting::chain_id: return visit(block.chain_id);
            case Setting::coinbase: return visit(block.coinbase);
            case Setting::difficulty: return visit(block.difficulty);
            case Setting::prev_randao: return visit(block.prev_randao);
        }
    }

    Convert convert_;
};

}  // namespace assay::check
