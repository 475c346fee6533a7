#include "hooks/condition.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "lang/parse.hpp"

namespace assay::hooks {
namespace {

/// What nodes allow a call by default.
constexpr uint64_t probe_gas = 50'000'000;

/// The first result has the probe's name, and the others NAME_1, NAME_2 and so on.
void declare_probes(lang::NameScope& scope, std::span<const Probe> probes) {
    for (uint32_t position = 0; position < probes.size(); ++position) {
        const Probe& probe = probes[position];
        for (size_t part = 0; !probe.name.empty() && part < probe.results.size(); ++part) {
            const std::string name =
                part == 0 ? probe.name : fmt::format("{}_{}", probe.name, part);
            if (scope.find(name)) {
                throw InputError(
                    fmt::format("--call: `{}` already names a column or another call", name));
            }
            scope.declare(name, lang::type_of(probe.results[part]),
                          Name{Name::Kind::probe, static_cast<uint16_t>(part), position}.index());
        }
    }
}

}  // namespace

template <typename Use>
auto Moment::with_state(bool is_old, const Use& use) const {
    if (transaction_ == nullptr) return use(is_old ? *block_.before : *block_.after);
    chain::StateHistory::View state = is_old ? transaction_->before() : transaction_->after();
    return use(state);
}

std::optional<ProbeResult> Moment::make_call(const Probe& probe, bool is_old) {
    const std::optional<lang::Integer> contract = lang::evaluate(probe.contract, *this).value;
    if (!contract) return std::nullopt;
    ProbeResult result{.contract = to_address(lang::wrap_to_word(*contract)),
                       .calldata = probe.calldata};
    if (probe.function) {
        std::vector<project::AbiValue> arguments;
        for (const lang::Expr& argument : probe.arguments) {
            const lang::TypeRef type = lang::type_of(probe.function->inputs[arguments.size()]);
            const std::optional<lang::Integer> given = lang::evaluate(argument, *this).value;
            if (!given || *given < type->min() || *given > type->max()) return std::nullopt;
            arguments.push_back({.word = lang::to_abi_word(*type, *given)});
        }
        result.calldata = project::encode_call(*probe.function, arguments);
    }
    result.view = with_state(is_old, [&](evm::Source& state) {
        return view(block_.evm, state, result.contract, result.calldata, probe_gas);
    });
    if (result.view.exit == evm::Exit::success && !result.view.unknown) {
        result.values = project::decode(probe.results, result.view.output);
    }
    return result;
}

const std::optional<ProbeResult>& Moment::call(size_t probe, bool is_old) {
    const auto [result, is_new] = results_.try_emplace({probe, is_old});
    if (is_new) result->second = make_call(probes_[probe], is_old);
    return result->second;
}

std::optional<project::AbiValue> Moment::value(const lang::Variable& variable, bool is_old) {
    const Name name = Name::of(variable);
    switch (name.kind) {
        case Name::Kind::block: return block_fact(name.position, block_);
        case Name::Kind::transaction:
            if (transaction_ == nullptr) return std::nullopt;
            return transaction_fact(name.position, block_, *transaction_);
        case Name::Kind::column:
            return value_of(row_[name.position], static_cast<ColumnType>(name.part));
        case Name::Kind::probe: break;
    }
    const std::optional<ProbeResult>& result = call(name.position, is_old);
    if (result && result->view.unknown) throw chain::UnknownState(*result->view.unknown);
    if (!result || !result->values) return std::nullopt;
    return result->values->at(name.part);
}

Word Moment::load(lang::Location /*location*/, const Word& slot, bool /*is_old*/) {
    if (transaction_ == nullptr) return 0;
    if (!called_) {
        called_.emplace();
        for (const Call& made : transaction_->trace->calls) called_->insert(called_slot(made.to));
    }
    return called_->contains(slot) ? 1 : 0;
}

Word Moment::balance(const Address& account, bool is_old) {
    return with_state(is_old, [&](evm::Source& state) {
        return state.account(account).value_or(evm::Account{}).balance;
    });
}

Word Moment::code_size(const Address& account, bool is_old) {
    return with_state(is_old, [&](evm::Source& state) -> Word {
        return state.account(account).value_or(evm::Account{}).code_bytes().size();
    });
}

Condition::Condition(std::string_view text, std::span<const Probe> probes,
                     std::span<const Column> columns, const std::string& origin) {
    lang::NameScope scope = chain_scope();
    declare_columns(scope, columns);
    declare_probes(scope, probes);
    expression_ = lang::parse_condition(text, scope, {.origin = origin});
    for (const lang::Expr* part : lang::parts_of(expression_)) {
        // Trying some values, as the evaluator would, does not show that it holds for all.
        if (part->kind == lang::Expr::Kind::forall || part->kind == lang::Expr::Kind::sum) {
            throw InputError(origin + ": `forall` and `sum` cannot be evaluated on a chain");
        }
    }
    reads_.add(expression_);
    for (const size_t probe : std::vector(reads_.probes)) probes[probe].add_reads(reads_);
}

bool Condition::holds(Moment& moment) const { return lang::evaluate(expression_, moment).holds(); }

}  // namespace assay::hooks
