// A confirmed difference, in words.
#include <fmt/format.h>

#include "base/hex.hpp"
#include "check/call_kind.hpp"
#include "check/confirm/call_tracer.hpp"
#include "check/equiv/scenario.hpp"
#include "crypto/keccak.hpp"
#include "generated/opcodes.hpp"

namespace assay::check::equiv {
namespace {

namespace op = generated::op;
using evm::CallKind;
using project::StorageType;
using Kind = Event::Kind;

constexpr size_t longest_shown = 260;
/// How far past a hash a slot is taken to be a part of what begins there.
constexpr uint64_t farthest_member = 1U << 16U;

std::string number(const Word& value) {
    return value.fits_uint64() ? to_decimal(value) : to_hex(value);
}

std::string short_hex(ByteView data) {
    if (data.size() <= longest_shown) return to_hex(data);
    return fmt::format("{}… ({} bytes)", to_hex(data.first(longest_shown)), data.size());
}

class Narrator {
public:
    Narrator(const Match& match, const Scenario& scenario, const Observations& observations,
             size_t side)
        : match_(match), observations_(observations), side_(*match.sides[side]) {
        const auto selector = project::leading_selector(scenario.calldata);
        if (selector && side_.contract != nullptr)
            function_ = side_.contract->find_function(*selector);
    }

    [[nodiscard]] std::string line(const Event& event) const {
        return std::string(2 * event.depth, ' ') + text(event);
    }

    [[nodiscard]] std::string slot(const Word& key, bool is_transient) const {
        const project::Contract* contract = side_.contract;
        const project::StorageLayout none;
        const project::StorageLayout& layout =
            contract == nullptr ? none
                                : (is_transient ? contract->transient_storage : contract->storage);
        return (is_transient ? "transient " : "") + locate(layout, key).name;
    }

    [[nodiscard]] std::string call(ByteView data) const {
        const auto selector = project::leading_selector(data);
        const auto signature = selector ? match_.signature_of(*selector) : std::nullopt;
        const auto arguments = signature ? decode_call(*signature, data) : std::nullopt;
        if (arguments && std::ranges::equal(encode_call(*signature, *arguments), data)) {
            return format_call(*signature, *arguments);
        }
        return data.empty() ? "no data" : short_hex(data);
    }

    [[nodiscard]] std::string ending(bool succeeds, ByteView data) const {
        if (succeeds) return data.empty() ? "returns nothing" : "returns " + short_hex(data);
        if (data.empty()) return "reverts with no data";
        const std::string words = project().describe_revert(data);
        return "reverts with " +
               (words == to_hex(data) ? short_hex(data) : words + ", which is " + short_hex(data));
    }

private:
    struct Location {
        std::string name;
        /// Null if that is not known, or the slot holds several.
        const StorageType* type = nullptr;
    };

    [[nodiscard]] const project::Project& project() const {
        return side_.project != nullptr ? *side_.project : no_project_;
    }

    static Location among(const project::StorageLayout& layout, const std::string& prefix,
                          std::span<const project::StorageVariable> variables, const Word& key) {
        Location found;
        for (const project::StorageVariable& variable : variables) {
            const StorageType& type = layout.types.at(variable.type);
            if (key < variable.slot || key - variable.slot >= type.slots()) continue;
            const Location here =
                inside(layout, {prefix + variable.name, &type}, key - variable.slot);
            found = found.name.empty() ? here : Location{found.name + " and " + here.name};
        }
        return found;
    }

    static Location inside(const project::StorageLayout& layout, const Location& whole,
                           const Word& offset) {
        if (whole.type != nullptr && !whole.type->members.empty()) {
            Location member = among(layout, whole.name + ".", whole.type->members, offset);
            if (!member.name.empty()) return member;
        }
        return offset.is_zero() ? whole : Location{whole.name + " + " + number(offset)};
    }

    [[nodiscard]] Location locate(const project::StorageLayout& layout, const Word& key) const {
        if (Location found = among(layout, "", layout.variables, key); !found.name.empty())
            return found;
        for (const Observation& seen : observations_) {
            const auto above = seen.preimages.upper_bound(key);
            if (above == seen.preimages.begin()) continue;
            const auto& [hash, input] = *std::prev(above);
            if (key - hash >= farthest_member || input.size() < 32) continue;
            const Location parent = locate(layout, to_word(ByteView{input}.last(32)));
            const ByteView index = ByteView{input}.first(input.size() - 32);
            if (index.empty()) return {fmt::format("{} data[{}]", parent.name, number(key - hash))};
            const bool is_mapping = parent.type != nullptr && !parent.type->key.empty();
            const bool is_address =
                is_mapping && layout.types.at(parent.type->key).label == "address";
            std::string shown = to_hex(index);
            if (index.size() == 32)
                shown = is_address ? to_hex(index.last(20)) : number(to_word(index));
            return inside(layout,
                          {parent.name + "[" + shown + "]",
                           is_mapping ? &layout.types.at(parent.type->value) : nullptr},
                          key - hash);
        }
        return {"slot " + number(key)};
    }

    [[nodiscard]] std::string call_text(const Event& event) const {
        const std::string value =
            event.value.is_zero() ? "" : ", sending " + number(event.value) + " wei";
        if (is_creation(event.call_kind)) {
            const bool is_salted = event.call_kind == CallKind::create2;
            return "creates a contract from " + short_hex(event.data) + value +
                   (is_salted ? ", with the salt " + to_hex(event.words[0]) : "");
        }
        constexpr std::array verbs{"calls", "callcodes", "delegatecalls", "staticcalls"};
        return fmt::format("{} {} with {}{}{}", verbs.at(static_cast<size_t>(event.call_kind)),
                           to_hex(event.account), call(event.data), value,
                           event.gas ? fmt::format(", allowing {} gas", *event.gas) : "");
    }

    [[nodiscard]] std::string returning(ByteView data) const {
        const auto values =
            function_ != nullptr ? project::decode(function_->outputs, data) : std::nullopt;
        if (data.empty() || !values ||
            !std::ranges::equal(project::encode(function_->outputs, *values), data)) {
            return ending(true, data);
        }
        std::string text;
        for (const NamedValue& value : name_values(function_->outputs, data)) {
            text += (text.empty() ? "returns " : ", ") + value.value;
        }
        return text;
    }

    [[nodiscard]] std::string text(const Event& event) const {
        switch (event.kind) {
            case Kind::log: return "emits " + project().describe_log(event.words, event.data);
            case Kind::write:
            case Kind::transient_write:
                return fmt::format("has set {} to {}",
                                   slot(event.words[0], event.kind != Kind::write),
                                   number(event.value));
            case Kind::call: return call_text(event);
            case Kind::destruction:
                return fmt::format("self-destructs, sending {} wei to {}", number(event.value),
                                   to_hex(event.account));
            case Kind::immutable:
                return fmt::format("sets {} to {}", as_text(event.data), number(event.value));
            case Kind::deployment:
                return fmt::format("returns {} bytes that are not its runtime code, with hash {}",
                                   event.data.size(), to_hex(crypto::keccak256(event.data)));
            case Kind::answer:
                if (!event.account.is_zero()) return "  which is put at " + to_hex(event.account);
                return "  which " + ending(event.succeeds, event.data);
            case Kind::outcome:
                if (!event.account.is_zero()) return "is deployed";
                return event.succeeds ? returning(event.data) : ending(false, event.data);
        }
        std::unreachable();
    }

    const Match& match_;
    const Observations& observations_;
    const Side& side_;
    const project::Function* function_ = nullptr;
    project::Project no_project_;
};

std::string conduct_of(const Narrator& narrator, const Reply& reply) {
    const Reply::Act& act = reply.act;
    std::string text = "given " + narrator.call(reply.calldata) + ", ";
    if (act.write) {
        text += fmt::format("sets {} to {}, then ", narrator.slot(act.write->first, false),
                            number(act.write->second));
    }
    if (!act.gift.is_zero()) text += "forces " + number(act.gift) + " wei on the contract, then ";
    if (act.reentry) {
        const auto& [calldata, value] = *act.reentry;
        text += "re-enters with " + narrator.call(calldata) +
                (value.is_zero() ? "" : " and " + number(value) + " wei") + ", then ";
    }
    return text + narrator.ending(act.succeeds, act.output);
}

Call call_of(const Match& match, const Scenario& scenario) {
    Call call{.sender = scenario.sender,
              .to = scenario.self,
              .value = scenario.value,
              .calldata = scenario.calldata,
              .is_move = true};
    if (scenario.origin != scenario.sender) call.origin = scenario.origin;
    const auto selector = project::leading_selector(scenario.calldata);
    std::optional<project::Signature> signature;
    if (!scenario.creates && selector) signature = match.signature_of(*selector);
    if (scenario.creates && match.sides[0]->contract != nullptr) {
        signature = {"constructor", match.sides[0]->contract->constructor_inputs};
    }
    const ByteView data =
        ByteView{scenario.calldata}.subspan(signature && !scenario.creates ? selector_size : 0);
    if (signature && project::decode(signature->inputs, data)) {
        call.function = signature->name;
        call.arguments = name_values(signature->inputs, data);
    }
    return call;
}

/// Only what a side has looked at.
void list_state(const Narrator& narrator, const Scenario& scenario,
                const Observations& observations, Counterexample& found) {
    const auto& [a, b] = observations;
    const auto list = [&](const Slots& slots, std::set<Word> Observation::* used,
                          bool is_transient) {
        for (const auto& [key, value] : slots) {
            if (!(a.*used).contains(key) && !(b.*used).contains(key)) continue;
            found.state.push_back({narrator.slot(key, is_transient), "bytes32", number(value)});
        }
    };
    list(scenario.storage, &Observation::slots, false);
    list(scenario.transient, &Observation::transient_slots, true);
    for (const auto& [address, account] : scenario.accounts) {
        const bool is_own = address == scenario.self;
        if (!is_own && !a.accounts.contains(address) && !b.accounts.contains(address)) continue;
        const std::string name = is_own ? "address(this)" : to_hex(address);
        if (!account.balance.is_zero())
            found.state.push_back({name + ".balance", "uint256", number(account.balance)});
        if (is_own || account.code.empty()) continue;
        Stranger& stranger = found.strangers.emplace_back(address, "callee", account.code);
        for (const Reply& reply : account.replies) {
            const std::string conduct = conduct_of(narrator, reply);
            if (!std::ranges::contains(stranger.conduct, conduct))
                stranger.conduct.push_back(conduct);
        }
    }
    if (const auto clock = scenario.accounts.find(clock_address());
        clock != scenario.accounts.end()) {
        found.strangers.push_back(
            {clock->first, "clock", clock->second.code, {"counts calls for the callees"}});
    }
}

void list_values(const Scenario& scenario, const Observations& observations,
                 Counterexample& found) {
    const auto& [a, b] = observations;
    for (const auto& [name, value] : scenario.blanks)
        found.values.push_back({name, "bytes32", number(value)});
    const evm::BlockEnvironment& block = scenario.block;
    for (const auto& [opcode, name, value] :
         std::initializer_list<std::tuple<op::Opcode, const char*, Word>>{
             {op::TIMESTAMP, "block.timestamp", block.timestamp},
             {op::NUMBER, "block.number", block.number},
             {op::CHAINID, "block.chainid", block.chain_id},
             {op::COINBASE, "block.coinbase", to_word(block.coinbase)},
             {op::GASLIMIT, "block.gaslimit", Word{block.gas_limit.value}},
             {op::PREVRANDAO, "block.prevrandao", block.prev_randao},
             {op::BASEFEE, "block.basefee", block.base_fee},
             {op::BLOBBASEFEE, "block.blobbasefee", block.blob_base_fee},
             {op::GASPRICE, "tx.gasprice", scenario.gas_price}}) {
        if (a.has_run[opcode] || b.has_run[opcode])
            found.values.push_back({name, "uint256", number(value)});
    }
}

std::string failure_of(const Event& a, const Event& b, const Event& last_a, const Event& last_b) {
    if (last_a.succeeds != last_b.succeeds) return "one reverts and the other does not";
    if (!last_a.succeeds) return "they revert with different data";
    const auto either = [&](Kind kind) { return a.kind == kind || b.kind == kind; };
    if (either(Kind::write)) return "their storage differs";
    if (either(Kind::transient_write)) return "their transient storage differs";
    if (either(Kind::log)) return "their logs differ";
    if (either(Kind::deployment)) return "they deploy different code";
    if (either(Kind::immutable)) return "their immutables differ";
    return a.kind == Kind::outcome && b.kind == a.kind ? "they return different data"
                                                       : "their calls differ";
}

}  // namespace

Counterexample describe(const Match& match, const Scenario& scenario,
                        const Observations& observations) {
    const std::array narrators{Narrator(match, scenario, observations, 0),
                               Narrator(match, scenario, observations, 1)};
    const std::vector<Event>& first = observations[0].events;
    const std::vector<Event>& second = observations[1].events;
    const auto [ours, theirs] = std::ranges::mismatch(first, second);
    Difference difference{.a = {.name = match.sides[0]->name}, .b = {.name = match.sides[1]->name}};
    if (difference.a.name == difference.b.name) {
        difference.a.name += " (first)";
        difference.b.name += " (second)";
    }
    for (auto at = first.begin(); at != first.end(); ++at) {
        (at < ours ? difference.common : difference.a.lines).push_back(narrators[0].line(*at));
    }
    for (auto at = theirs; at != second.end(); ++at)
        difference.b.lines.push_back(narrators[1].line(*at));

    Counterexample found{.start = scenario.creates ? Counterexample::Start::deployment
                                                   : Counterexample::Start::assumed_state,
                         .calls = {call_of(match, scenario)},
                         .failure = failure_of(*ours, *theirs, first.back(), second.back()),
                         .difference = std::move(difference)};
    list_state(narrators[0], scenario, observations, found);
    list_values(scenario, observations, found);
    return found;
}

}  // namespace assay::check::equiv
