// A chain does not list a mapping's keys, so a sum here is over those that the transaction hashed.
// That is enough to see `sum(m) == e` break, as the two sides must move alike, and to see
// `sum(m) <= e` break when those entries alone pass `e`.
#include "tools/watch/clauses.hpp"

#include <fmt/format.h>

#include "generated/opcodes.hpp"
#include "lang/evaluate.hpp"
#include "project/syntax.hpp"
#include "tools/inspect/metadata.hpp"
#include "tools/inspect/proxy.hpp"

namespace assay::watch {
namespace {

using lang::Clause;
using lang::Expr;
using Kind = Expr::Kind;

/// For each mapping's slot, the keys that were looked up in it.
struct KeyTracer final : evm::Tracer {
    KeyTracer() {
        ignores.fill(true);
        ignores[generated::op::KECCAK256] = false;
    }

    void before_instruction(evm::Machine& /*machine*/, const evm::Step& step) override {
        constexpr size_t size = 2 * sizeof(Word);
        if (step.opcode != generated::op::KECCAK256 || step.stack.size() < 2) return;
        const Word& offset = step.stack.back();
        if (step.stack.end()[-2] != size || step.memory.size() < size ||
            offset > step.memory.size() - size) {
            return;
        }
        const uint8_t* input = &step.memory[offset.low()];
        keys[Word::load(input + sizeof(Word))].insert(Word::load(input));
    }

    std::map<Word, std::set<Word>> keys;
};

class Reading final : public lang::Environment {
public:
    Reading(simulate::Step& step, simulate::Simulator& simulator, const Address& account,
            const project::Contract& contract)
        : step_(step), simulator_(simulator), account_(account), contract_(contract) {}

    /// Whether everything is read as it was before the step.
    bool looks_back = false;
    std::vector<project::AbiValue> arguments;
    std::vector<project::AbiValue> results;

    std::optional<project::AbiValue> value(const lang::Variable& variable, bool is_old) override {
        using Role = lang::Variable::Kind;
        if (variable.kind == Role::argument) return arguments.at(variable.index);
        if (variable.kind == Role::result) return results.at(variable.index);
        const auto code = deployed_build(contract_, account_, state(is_old), simulator_.evm());
        for (const project::Placeholder& place : contract_.runtime.immutables) {
            if (!code || place.declaration != variable.declaration->range()) continue;
            return {{.word = to_word(ByteView(*code).subspan(place.offset, place.length))}};
        }
        throw InputError("the immutable `" + variable.name + "` is not in the deployed code");
    }

    Word context(lang::Context which, bool /*is_old*/) override {
        using enum lang::Context;
        const chain::Transaction& transaction = step_.transaction;
        const hooks::ExecutedBlock block = simulator_.executed();
        const chain::Header& header = block.block.header;
        switch (which) {
            case self: return to_word(account_);
            case sender:
            case origin: return to_word(transaction.sender);
            case lang::Context::value: return transaction.value;
            case selector: return project::leading_selector(transaction.data).value_or(0);
            case calldata_size: return transaction.data.size();
            case gas_price: return block.gas_price(transaction);
            case timestamp: return header.timestamp.value;
            case number: return header.number.value;
            case chain_id: return block.chain_id;
            case coinbase: return to_word(header.coinbase);
            case base_fee: return header.base_fee;
            case gas_limit: return header.gas_limit.value;
            case prevrandao: return header.prev_randao;
            case blob_base_fee: break;
        }
        throw InputError("`block.blobbasefee` is not watched");
    }

    /// Transient storage is empty between transactions.
    Word load(lang::Location location, const Word& slot, bool is_old) override {
        return location == lang::Location::storage ? state(is_old).storage(account_, slot) : Word{};
    }
    Word balance(const Address& account, bool is_old) override {
        return state(is_old).account(account).value_or(evm::Account{}).balance;
    }
    Word code_size(const Address& account, bool is_old) override {
        return state(is_old).account(account).value_or(evm::Account{}).code_bytes().size();
    }

    /// The compiler hashes a constant key itself, and the usual one is zero.
    std::vector<Word> keys(const Word& slot) override {
        std::vector<Word> found{0};
        found.append_range(hashed()[slot]);
        return found;
    }
    std::vector<Word> witnesses(const lang::Type& /*type*/) override {
        std::vector<Word> found;
        for (const auto& [slot, keys] : hashed()) found.append_range(keys);
        return found;
    }

private:
    evm::Source& state(bool is_old) { return is_old || looks_back ? step_.before : step_.after; }

    std::map<Word, std::set<Word>>& hashed() {
        if (!tracer_) {
            const std::unique_ptr<evm::Evm, void (*)(evm::Evm*)> detach(
                &simulator_.evm(), [](evm::Evm* used) { used->set_tracer(nullptr); });
            simulator_.evm().set_tracer(&tracer_.emplace());
            simulator_.run(step_.transaction, &step_.before);
        }
        return tracer_->keys;
    }

    simulate::Step& step_;
    simulate::Simulator& simulator_;
    Address account_;
    const project::Contract& contract_;
    std::optional<KeyTracer> tracer_;
};

bool is_sum_of_mapping(const Expr* part) {
    return part->kind == Kind::sum && part->operands[0].type->kind == lang::Type::Kind::mapping;
}

bool has_sum(const Expr& expression) {
    return std::ranges::any_of(lang::parts_of(expression), is_sum_of_mapping);
}

/// Whether it rises by just as much as any one of its sums does.
bool only_adds_sums(const Expr& expression) {
    if (expression.kind == Kind::sum || !has_sum(expression)) return true;
    return expression.kind == Kind::add && std::ranges::all_of(expression.operands, only_adds_sums);
}

bool is_watchable(const Expr& condition) {
    if (!has_sum(condition)) return true;
    const std::vector<Expr>& sides = condition.operands;
    switch (condition.kind) {
        case Kind::logical_and: return std::ranges::all_of(sides, is_watchable);
        case Kind::equal: return std::ranges::all_of(sides, only_adds_sums);
        case Kind::less:
        case Kind::less_equal: return only_adds_sums(sides[0]) && !has_sum(sides[1]);
        case Kind::greater:
        case Kind::greater_equal: return only_adds_sums(sides[1]) && !has_sum(sides[0]);
        default: return false;
    }
}

bool names_absent_immutable(const Expr& condition, const project::Contract& contract) {
    return std::ranges::any_of(lang::parts_of(condition), [&](const Expr* part) {
        return part->kind == Kind::variable &&
               part->variable.kind == lang::Variable::Kind::immutable &&
               !std::ranges::contains(contract.runtime.immutables,
                                      part->variable.declaration->range(),
                                      &project::Placeholder::declaration);
    });
}

bool breaks(const Expr& invariant, Reading& reading) {
    if (invariant.kind == Kind::logical_and && has_sum(invariant)) {
        return breaks(invariant.operands[0], reading) || breaks(invariant.operands[1], reading);
    }
    const auto at = [&](bool is_before, const Expr& expression) {
        reading.looks_back = is_before;
        return lang::evaluate(expression, reading);
    };
    if (invariant.kind != Kind::equal || !has_sum(invariant)) {
        return !at(false, invariant).holds() && at(true, invariant).holds();
    }
    const auto gap = [&](bool is_before) -> std::optional<lang::Integer> {
        const auto left = at(is_before, invariant.operands[0]).value;
        const auto right = at(is_before, invariant.operands[1]).value;
        return left && right ? std::optional<lang::Integer>(*left - *right) : std::nullopt;
    };
    const auto before = gap(true);
    return before && before != gap(false);
}

void check_call(const lang::FunctionClauses& group, const hooks::Call& call, Reading& reading,
                std::vector<const Clause*>& broken) {
    auto arguments = project::decode_call(*group.function, call.input);
    auto results = project::decode(group.function->outputs, call.output);
    if (!arguments || !results) return;
    reading.arguments = *std::move(arguments);
    reading.results = *std::move(results);
    const auto holds = [&](const Clause& clause) {
        reading.looks_back = clause.tag != lang::Tag::ensures;
        return lang::evaluate(clause.condition, reading).holds();
    };
    const bool is_within_contract = std::ranges::all_of(group.clauses, [&](const Clause& clause) {
        return clause.tag != lang::Tag::precondition || holds(clause);
    });
    for (const Clause& clause : group.clauses) {
        const bool applies = clause.tag == lang::Tag::guard ||
                             (clause.tag == lang::Tag::ensures && is_within_contract);
        if (applies && !holds(clause)) broken.push_back(&clause);
    }
}

}  // namespace

std::optional<Bytes> deployed_build(const project::Contract& contract, const Address& account,
                                    evm::Source& state, evm::Evm& evm) {
    const auto running = state.account(inspect::implementation_of(evm, state, account));
    const Bytes& built = contract.runtime.bytes;
    if (!running || running->code_bytes().size() != built.size()) return std::nullopt;
    Bytes code = to_bytes(running->code_bytes());
    std::ranges::copy_backward(ByteView(built).last(inspect::read_metadata(built).size),
                               code.end());
    return contract.runtime.is_prefix_of(code) ? std::optional(code) : std::nullopt;
}

ClauseMonitor::ClauseMonitor(const project::Project& project, const project::Contract& contract)
    : clauses_{.contract = &contract} {
    if (project.syntax == nullptr) return;
    for (lang::ContractClauses& found : lang::find_clauses(project).contracts) {
        if (found.contract == &contract) clauses_ = std::move(found);
    }
    const auto drop = [&](const Clause& clause, std::string_view why) {
        unwatched_.push_back(
            fmt::format("{}:{} is not watched: {}", clause.file, clause.line, why));
        return true;
    };
    constexpr std::string_view needs_all_keys = "its `sum` needs every key of a mapping";
    std::erase_if(clauses_.invariants, [&](const Clause& clause) {
        if (names_absent_immutable(clause.condition, contract)) {
            return drop(clause, "it names an immutable that no code reads, and so is not kept");
        }
        return !is_watchable(clause.condition) && drop(clause, needs_all_keys);
    });
    std::erase_if(clauses_.functions, [&](const lang::FunctionClauses& group) {
        if (group.function == nullptr) return true;
        const auto with_sum = std::ranges::find_if(
            group.clauses, [](const Clause& clause) { return has_sum(clause.condition); });
        if (with_sum == group.clauses.end()) return false;
        for (const Clause& clause : group.clauses) drop(clause, needs_all_keys);
        return true;
    });
}

size_t ClauseMonitor::clause_count() const {
    size_t count = clauses_.invariants.size();
    for (const lang::FunctionClauses& group : clauses_.functions) {
        for (const lang::Tag tag : {lang::Tag::guard, lang::Tag::ensures}) {
            count += std::ranges::count(group.clauses, tag, &Clause::tag);
        }
    }
    return count;
}

std::vector<const Clause*> ClauseMonitor::broken_by(simulate::Step& step,
                                                    simulate::Simulator& simulator,
                                                    const Address& account) const {
    std::vector<const Clause*> broken;
    const std::optional<evm::Account> before = step.before.account(account);
    if (!step.succeeded() || !before || !before->code) return broken;
    Reading reading(step, simulator, account, contract());
    for (const Clause& invariant : clauses_.invariants) {
        if (breaks(invariant.condition, reading)) broken.push_back(&invariant);
    }
    if (step.transaction.is_creation || step.transaction.to != account) return broken;
    for (const lang::FunctionClauses& group : clauses_.functions) {
        check_call(group, step.calls().front(), reading, broken);
    }
    return broken;
}

}  // namespace assay::watch
