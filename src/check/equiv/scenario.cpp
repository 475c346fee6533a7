#include "check/equiv/scenario.hpp"

#include "base/hex.hpp"
#include "generated/frames.hpp"
#include "symbolic/repair.hpp"
#include "term/walk.hpp"

namespace assay::check::equiv {
namespace {

using namespace std::chrono_literals;
using solve::Status;
using term::Model;
using term::small;
using term::zero;

constexpr auto wish_budget = 150ms;
constexpr auto all_wishes_budget = 2s;
constexpr uint64_t longest_data = 1U << 20U;
constexpr uint64_t usual_self = 0xc0de'c0de'c0de;
constexpr uint64_t usual_sender = 0xa11ce;
constexpr uint64_t first_callee = 0xca11ee01;
/// More than the code of any callee needs.
constexpr uint64_t roomy_code = 4096;

/// Narrows the conditions towards values that are easy to read, and to give real code.
class Wishes {
public:
    Wishes(Inputs& inputs, std::vector<Term>& conditions, solve::Witness model,
           const solve::Limits& limits)
        : model(std::move(model)), inputs_(inputs), conditions_(conditions), limits_(limits) {}

    bool grant(Term wish, bool is_needed = false) {
        if (wish == zero) return false;
        std::vector<Term> narrowed = conditions_;
        narrowed.push_back(wish);
        if (!model->holds(wish)) {
            if (!is_needed && solve::Clock::now() > until_) return false;
            const solve::Answer answer = inputs_.theory.solver.check(
                narrowed, model, is_needed ? limits_ : symbolic::within(limits_, wish_budget));
            if (answer.status != Status::Sat) return false;
            model = answer.model;
        }
        conditions_ = std::move(narrowed);
        return true;
    }

    bool value(Term term, const Word& value, bool is_needed = false) {
        return grant(inputs_.store.eq(term, inputs_.store.constant(value)), is_needed);
    }

    bool at_most(Term term, const Word& most, bool is_needed = false) {
        return grant(inputs_.store.le(term, inputs_.store.constant(most)), is_needed);
    }

    solve::Witness model;

private:
    Inputs& inputs_;
    std::vector<Term>& conditions_;
    const solve::Limits& limits_;
    solve::Clock::time_point until_ = solve::Clock::now() + all_wishes_budget;
};

void wish_for_accounts(Inputs& inputs, const Pair& pair, Wishes& wishes) {
    term::Store& store = inputs.store;
    const bool creates = inputs.match.options.create;
    wishes.value(inputs.sender, usual_sender, creates);
    Word self = usual_self;
    if (creates) {
        symbolic::Domain domain(inputs.theory, {}, nullptr);
        const Term creator = store.constant(wishes.model->evaluate(inputs.sender));
        self = store.value(generated::create_address(domain, creator, symbolic::Nat{}));
    }
    wishes.value(inputs.self, self, creates);
    wishes.grant(store.eq(inputs.machine.transaction.origin, inputs.sender));
    std::set<Term> callees;
    for (const Exchange& exchange : pair.exchanges) {
        if (!callees.insert(exchange.callee).second) continue;
        const Term size =
            store.apply(inputs.machine.world->unknown_code->sizes, {&exchange.callee, 1});
        if (!wishes.value(exchange.callee, first_callee + callees.size() - 1)) {
            wishes.grant(store.lt(store.constant(UINT16_MAX), exchange.callee));
        }
        if (!wishes.value(size, 1)) wishes.at_most(size, roomy_code);
    }
}

bool wish_for_sizes(Inputs& inputs, const Pair& pair, Wishes& wishes) {
    const Data& input = inputs.match.options.create ? inputs.arguments : pair.calldata;
    std::vector<std::pair<Term, unsigned>> sizes{
        {input.size, inputs.match.options.create ? 0 : selector_size}};
    for (const Exchange& exchange : pair.exchanges) {
        sizes.emplace_back(exchange.output.size, 0);
        if (exchange.reentry) sizes.emplace_back(exchange.reentry->calldata.size, selector_size);
    }
    for (const auto& [size, head] : sizes) {
        if (!wishes.at_most(size, longest_data, true)) return false;
        for (unsigned words = 0; !wishes.at_most(size, head + (32 * words)) && words < 4096;) {
            words += words < 8 ? 1 : words;
        }
        const Term words = inputs.store.sub(size, small(head));
        wishes.value(inputs.store.slice(words, 0, 5), 0);
    }
    return true;
}

/// Values that are small, and offsets that are as an encoder would make them.
void wish_for_plain_values(Inputs& inputs, const Pair& pair, std::vector<Term> conditions,
                           Wishes& wishes) {
    term::Store& store = inputs.store;
    symbolic::Reasoner anywhere(store);
    const auto selector = project::leading_selector(evaluate(store, *wishes.model, pair.calldata));
    const auto signature = selector ? inputs.match.signature_of(*selector) : std::nullopt;
    if (const auto* tape =
            signature ? std::get_if<symbolic::Tape>(&pair.calldata.layers->write) : nullptr) {
        size_t head = 0;
        for (const project::AbiType& type : signature->inputs) head += type.head_size();
        size_t at = symbolic::word_size;
        for (const project::AbiType& type : signature->inputs) {
            const Term word = tape->word_at(store, store.constant(at));
            if (type.is_dynamic() && !wishes.value(word, head)) {
                wishes.grant(store.le(store.constant(head), word));
            }
            at += type.head_size();
        }
    }
    wishes.value(inputs.value, 0);
    for (const Term term : subterms(store, conditions)) {
        const bool is_input = store.op(term) == term::Op::Variable ||
                              (store.op(term) == term::Op::Apply &&
                               !inputs.theory.symbols.is_real(store.function(term)));
        if (!is_input || term == inputs.self || wishes.model->evaluate(term) <= UINT32_MAX)
            continue;
        if (!wishes.at_most(term, 2)) wishes.at_most(term, 1000);
    }
}

template <typename Visit>
void for_each_point(const Model& model, term::Function function, const Visit& visit) {
    for (const auto& [point, value] : model.points()) {
        if (point.first == function && !value.is_zero()) visit(point.second.front(), value);
    }
}

void read_world(Inputs& inputs, const Model& model, Scenario& scenario) {
    const symbolic::World& world = *inputs.machine.world;
    const auto account = [&](const Word& address) -> auto& {
        return scenario.accounts[to_address(address)];
    };
    for_each_point(model, world.arbitrary_balances->values,
                   [&](const Word& key, const Word& value) { account(key).balance = value; });
    for_each_point(model, world.arbitrary_nonces->values,
                   [&](const Word& key, const Word& value) { account(key).nonce = value.low(); });
    for_each_point(model, world.unknown_code->sizes, [&](const Word& key, const Word& size) {
        if (to_address(key) == scenario.self || (!key.is_zero() && key <= 0x11) || key == 0x100)
            return;
        account(key).code.resize(std::min(size, Word{longest_data}).low());
    });
    if (scenario.sender != scenario.self) {
        scenario.accounts[scenario.self].balance -= scenario.value;
        scenario.accounts[scenario.sender].balance += scenario.value;
    }
    if (scenario.creates) {
        scenario.accounts[scenario.self].nonce = scenario.accounts[scenario.sender].nonce = 0;
        return;
    }
    scenario.accounts[scenario.self].nonce = 1;
    const symbolic::Account& own = account_of(inputs.machine);
    for_each_point(model, own.arbitrary->values,
                   [&](const Word& key, const Word& value) { scenario.storage[key] = value; });
    for_each_point(model, own.arbitrary_transient->values,
                   [&](const Word& key, const Word& value) { scenario.transient[key] = value; });
}

void read_replies(Inputs& inputs, const Pair& pair, const Model& model, Scenario& scenario) {
    const auto bytes = [&](const Data& data) { return evaluate(inputs.store, model, data); };
    for (const Exchange& exchange : pair.exchanges) {
        const auto callee = scenario.accounts.find(to_address(model.evaluate(exchange.callee)));
        if (callee == scenario.accounts.end() || callee->second.code.empty()) continue;
        Reply::Act act{.succeeds = exchange.succeeds,
                       .output = bytes(exchange.output),
                       .ticks = exchange.succeeds && exchange.epoch && !exchange.is_static,
                       .gift = model.evaluate(exchange.gift)};
        callee->second.balance += act.gift;
        if (const auto& reentry = exchange.reentry) {
            act.reentry = {bytes(reentry->calldata), model.evaluate(reentry->value)};
            callee->second.balance += act.reentry->second;
        }
        if (const auto& write = exchange.write) {
            act.write = {model.evaluate(write->key), model.evaluate(write->value)};
        }
        callee->second.replies.push_back(
            {bytes(exchange.calldata), exchange.epoch, std::move(act)});
    }
}

Scenario read_scenario(Inputs& inputs, const Pair& pair, const Model& model) {
    const auto word = [&](Term term) { return model.evaluate(term); };
    const auto& [origin, gas_price, blob_hashes] = inputs.machine.transaction;
    const symbolic::BlockEnvironment& block = inputs.machine.block;
    const bool creates = inputs.match.options.create;
    Scenario scenario{
        .creates = creates,
        .self = to_address(word(inputs.self)),
        .sender = to_address(word(inputs.sender)),
        .origin = to_address(word(origin)),
        .value = word(inputs.value),
        .calldata = evaluate(inputs.store, model, creates ? inputs.arguments : pair.calldata),
        .gas_price = word(gas_price),
        .block = {.chain_id = word(block.chain_id),
                  .coinbase = to_address(word(block.coinbase)),
                  .number = word(block.number),
                  .timestamp = word(block.timestamp),
                  .gas_limit = Natural{word(block.gas_limit.term(inputs.store))},
                  .prev_randao = word(block.prev_randao),
                  .base_fee = word(block.base_fee),
                  .blob_base_fee = word(block.blob_base_fee)}};
    for (const Term hash : blob_hashes) scenario.blob_hashes.push_back(word(hash));
    for (const auto& [name, term] : inputs.blanks) scenario.blanks[name] = word(term);
    for (const size_t side : both_sides) {
        Bytes& code = scenario.codes[side] = inputs.match.code(side).bytes;
        for (const Blank& blank : inputs.match.blanks[side]) {
            const Hash value = to_hash(scenario.blanks.at(blank.name));
            std::ranges::copy(ByteView{value}.last(blank.length), code.data() + blank.offset);
        }
    }
    read_world(inputs, model, scenario);
    read_replies(inputs, pair, model, scenario);
    write_callees(scenario);
    return scenario;
}

}  // namespace

std::expected<Scenario, std::string> find_scenario(Inputs& inputs, const Pair& pair, Term condition,
                                                   const solve::Limits& limits) {
    std::vector<Term> conditions = pair.path.conditions;
    conditions.push_back(condition);
    const solve::Answer first = inputs.solve(conditions, pair.path.witness, limits);
    if (first.status != Status::Sat) return std::unexpected(first.reason);

    const std::vector<Term> needed = conditions;
    Wishes wishes(inputs, conditions, first.model, limits);
    wish_for_accounts(inputs, pair, wishes);
    const Data& input = inputs.match.options.create ? inputs.arguments : pair.calldata;
    if (wishes.at_most(input.size, longest_data, true)) {
        wish_for_plain_values(inputs, pair, needed, wishes);
    }
    if (!wish_for_sizes(inputs, pair, wishes)) {
        return std::unexpected("a difference may need more than a megabyte of data");
    }
    solve::Answer real = symbolic::repair(inputs.theory, conditions, wishes.model, limits);
    if (real.status != Status::Sat) {
        // A wish may stand in the way of a signature, but the sizes must stay as they are.
        conditions = needed;
        Wishes fewer(inputs, conditions, wishes.model, limits);
        wish_for_sizes(inputs, pair, fewer);
        real = symbolic::repair(inputs.theory, conditions, fewer.model, limits);
    }
    if (real.status == Status::Unsat) return std::unexpected("it needs a hash that is not real");
    if (real.status != Status::Sat) return std::unexpected(real.reason);
    for (const Exchange& exchange : pair.exchanges) {
        if (real.model->evaluate(exchange.calldata.size) > longest_data) {
            return std::unexpected("a difference may need more than a megabyte of data");
        }
    }
    return read_scenario(inputs, pair, *real.model);
}

}  // namespace assay::check::equiv
