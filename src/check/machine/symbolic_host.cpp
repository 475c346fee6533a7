#include "check/machine/symbolic_host.hpp"

#include "check/cheats/expectations.hpp"
#include "check/cheats/slots.hpp"
#include "check/machine/machine_host.hpp"
#include "check/search/coverage.hpp"
#include "check/search/layout.hpp"
#include "symbolic/forked.hpp"
#include "symbolic/stop.hpp"

namespace assay::check {
namespace {

struct Notes final : symbolic::Attachment {
    CheatState cheats;
    std::vector<std::shared_ptr<const Input>> inputs;
    /// What the number in the name of each input counts from.
    size_t first_name = 0;

    [[nodiscard]] size_t next_name() const { return first_name + inputs.size(); }
};

const Notes& notes_of(const symbolic::State& state) {
    static const Notes none;
    const auto& attachment = state.machine.attachment;
    return attachment ? static_cast<const Notes&>(*attachment) : none;
}

struct Convert {
    term::Store& store;

    static Term lift(Term term) { return term; }
    static Data lift(const Data& data) { return data; }
    [[nodiscard]] Term lift(const symbolic::Nat& number) const { return number.term(store); }
    static Term word(Term term) { return term; }
    static Term address(Term term) { return term; }
    [[nodiscard]] symbolic::Nat nat(Term term) const { return {store, term}; }
    static Data bytes(const Data& data) { return data; }
    static void assign(Term& field, Term term) { field = term; }
};

class SymbolicHost final : public MachineHost<symbolic::Domain, Convert> {
public:
    explicit SymbolicHost(symbolic::Domain& domain)
        : MachineHost(domain.theory, domain, domain, {domain.store}) {}

    bool decide(Term condition) override { return domain_.decide(condition); }
    void assume(Term condition, const std::string& otherwise) override {
        domain_.assume(condition, otherwise);
    }
    int64_t choose_size(Term size, const std::string& what) override {
        return domain_.choose_size(size, what);
    }
    void drop_if_infeasible() override { domain_.settle(); }

    Data grant(Wish wish) override {
        Arbitrary value = make_arbitrary(domain_, wish, notes().next_name());
        const Data data = value.data;
        record(GrantedWish{std::move(wish), std::move(value)});
        return data;
    }

    void make_storage_arbitrary(Term account, const project::Contract* contract) override {
        symbolic::Account& listed = domain_.edit(domain_.resolve(account));
        GrantedStorage input;
        if (!listed.arbitrary) {
            const std::string name = "storage#" + std::to_string(notes().next_name());
            input.values =
                theory.symbols.function({.name = name}, symbolic::Symbols::Nature::arbitrary);
            symbolic::ArbitraryStorage storage{.values = *input.values};
            if (contract != nullptr) {
                storage.is_length = [contract](symbolic::Theory& terms, Term slot) {
                    return is_array_length(terms, contract->storage, slot);
                };
            }
            listed.arbitrary =
                std::make_shared<const symbolic::ArbitraryStorage>(std::move(storage));
            for (const symbolic::Entry& entry : listed.storage) input.written.push_back(entry.key);
        }
        record(std::move(input));
    }

    ByteView code(Term account) override {
        account = domain_.resolve(account);
        // The world or the theory keeps it alive.
        const auto found = symbolic::Forked(domain_).code(account, domain_.find(account));
        return found ? found->bytes() : ByteView{};
    }

    const CheatState& cheats() override { return notes().cheats; }
    void set_cheats(CheatState state) override { edit_notes().cheats = std::move(state); }

    std::pair<ByteView, size_t> position() override {
        const symbolic::Frame& frame = domain_.state.machine.frame;
        return {frame.code->bytes(), frame.pc};
    }

private:
    [[nodiscard]] const Notes& notes() const { return notes_of(domain_.state); }

    Notes& edit_notes() {
        const auto copy = std::make_shared<Notes>(notes());
        domain_.state.machine.attachment = copy;
        return *copy;
    }

    void record(Input input) {
        edit_notes().inputs.push_back(std::make_shared<const Input>(std::move(input)));
    }
};

}  // namespace

std::vector<std::shared_ptr<const Input>> inputs_of(const symbolic::State& state) {
    return notes_of(state).inputs;
}

symbolic::Message message_for(term::Store& store, const Invocation& call) {
    const Term target = call.creates() ? term::zero : store.constant(to_word(call.target));
    return {.kind = call.creates() ? CallKind::create : CallKind::call,
            .caller = store.constant(to_word(call.sender)),
            .target = target,
            .code_address = target,
            .gas = symbolic::Nat::ample()};
}

const CheatState& cheats_of(const symbolic::State& state) { return notes_of(state).cheats; }

void set_cheats_of(symbolic::State& state, CheatState cheats) {
    const auto notes = std::make_shared<Notes>(notes_of(state));
    notes->cheats = std::move(cheats);
    state.machine.attachment = notes;
}

void rename_next_inputs(symbolic::State& state) {
    const auto notes = std::make_shared<Notes>(notes_of(state));
    notes->first_name += size_t{1} << 32U;
    state.machine.attachment = notes;
}

SymbolicInterceptor::~SymbolicInterceptor() {
    for (const auto& [code, counts] : counts_) coverage->add(code->bytes(), counts);
}

std::optional<Exit> SymbolicInterceptor::enter_frame(symbolic::Domain& domain) {
    if (!domain.state.machine.waiting) domain.state.machine.instructions = 0;
    SymbolicHost host(domain);
    return referee_.enter_frame(host);
}

Exit SymbolicInterceptor::exit_frame(symbolic::Domain& domain, Exit exit) {
    SymbolicHost host(domain);
    return referee_.exit_frame(host, exit);
}

void SymbolicInterceptor::log(symbolic::Domain& domain, Term account, std::span<const Term> topics,
                              const Data& data) {
    if (!cheats_of(domain.state).watches_logs()) return;
    SymbolicHost host(domain);
    watch_log(host, {account, {topics.begin(), topics.end()}, data});
}

void SymbolicInterceptor::access_slot(symbolic::Domain& domain, Term key, bool writes) {
    if (!cheats_of(domain.state).watches_slots()) return;
    SymbolicHost host(domain);
    watch_slot(host, key, writes);
}

void SymbolicInterceptor::before_instruction(symbolic::Domain& domain) {
    using Standing = symbolic::Path::Standing;
    symbolic::Machine& machine = domain.state.machine;
    if (most_instructions && ++machine.instructions > *most_instructions) {
        throw symbolic::Stop{symbolic::Stop::Kind::bounded, "instructions", *most_instructions,
                             "--depth"};
    }
    if (coverage == nullptr) return;
    if (domain.state.path.standing == Standing::unchecked) domain.settle();
    if (domain.state.path.standing != Standing::witnessed) return;
    std::vector<uint64_t>& counts = counts_[machine.frame.code];
    if (counts.size() <= machine.frame.pc) counts.resize(machine.frame.pc + 1);
    ++counts[machine.frame.pc];
}

}  // namespace assay::check
