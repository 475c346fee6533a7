#include "solve/guess.hpp"

#include <algorithm>
#include <array>
#include <random>

namespace assay::solve {
namespace {

using term::Facts;
using term::Model;
using term::Op;

/// A function that has a usual meaning keeps it for this many moves, since such a model replays.
constexpr unsigned faithful_moves = 48;
constexpr unsigned moves_between_restarts = 32;

/// A value that a gate should take.
struct Wish {
    Gate gate;
    Word value;
};

class Search {
public:
    Search(const Circuit& circuit, const Bounds& bounds, Model start, uint64_t seed)
        : circuit_(circuit),
          bounds_(bounds),
          model_(std::move(start)),
          engine_(seed + 1),
          values_(circuit.size()),
          changed_(circuit.size(), 1) {
        for (Gate gate = 0; gate < circuit.size(); ++gate) {
            const Op op = circuit.op(gate);
            if (op == Op::Variable) variables_.push_back(gate);
            if (op == Op::Constant || op == Op::Variable) {
                values_[gate] = facts(gate).confine(model_.evaluate(circuit.term(gate)));
            }
        }
    }

    std::optional<Model> run(uint64_t moves, const Limits& limits) && {
        std::vector<Gate> broken;
        for (move_ = 0; move_ <= moves; ++move_) {
            update();
            broken.clear();
            std::ranges::copy_if(circuit_.roots(), std::back_inserter(broken),
                                 [&](Gate root) { return values_[root].is_zero(); });
            if (broken.empty()) return finish();
            if (move_ % moves_between_restarts == moves_between_restarts - 1) {
                if (limits.reached()) break;
                for (const Gate gate : variables_) assign(gate, any_value(gate));
            } else {
                pursue({broken[below(broken.size())], 1});
            }
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] const Facts& facts(Gate gate) const { return bounds_[gate].facts; }
    [[nodiscard]] term::Function function(Gate gate) const {
        return circuit_.store().function(circuit_.term(gate));
    }
    [[nodiscard]] std::vector<Word> arguments(Gate gate) const {
        std::vector<Word> result;
        for (const Gate input : circuit_.inputs(gate)) result.push_back(values_[input]);
        return result;
    }

    unsigned below(size_t bound) { return engine_() % bound; }

    /// Spread evenly over the lengths of numbers, with extra weight on the longest.
    Word up_to(const Word& max) {
        Word bits;
        for (int part = 0; part < 9; ++part) bits = (bits << 31) ^ engine_();
        const unsigned length = bit_length(max);
        const Word value = bits & term::low_mask(below(4) == 0 ? length : below(length + 1));
        return value <= max ? value : value >> 1;
    }

    Word any_value(Gate gate) {
        const Facts& range = facts(gate);
        const Word offset = below(4) == 0 ? below(3) : up_to(range.max - range.min);
        return below(8) == 0 ? range.max - offset : range.min + offset;
    }

    Word at_least(Gate gate, const Word& least) {
        const Word from = std::max(least, facts(gate).min);
        if (from >= facts(gate).max || below(2) == 0) return from;
        return from + (below(2) == 0 ? below(8) : up_to(facts(gate).max - from));
    }

    Word at_most(Gate gate, const Word& most) {
        const Word to = std::min(most, facts(gate).max);
        if (to <= facts(gate).min || below(2) == 0) return to;
        return facts(gate).min + up_to(to - facts(gate).min);
    }

    void assign(Gate variable, const Word& value) {
        values_[variable] = facts(variable).confine(value);
        changed_[variable] = 1;
    }

    void update() {
        for (Gate gate = 0; gate < circuit_.size(); ++gate) {
            const Op op = circuit_.op(gate);
            if (op == Op::Constant || op == Op::Variable) continue;
            const std::span<const Gate> in = circuit_.inputs(gate);
            const auto is_changed = [&](Gate other) { return changed_[other] != 0; };
            if (!is_changed(gate) && std::ranges::none_of(in, is_changed)) continue;
            const Word value = op == Op::Apply ? model_.call(function(gate), arguments(gate))
                                               : circuit_.compute(gate, values_);
            changed_[gate] = value != values_[gate] ? 1 : 0;
            values_[gate] = value;
        }
        std::ranges::fill(changed_, 0);
    }

    Model finish() {
        for (const Gate gate : variables_) model_.set(circuit_.term(gate), values_[gate]);
        return std::move(model_);
    }

    void pursue(Wish first) {
        for (std::optional<Wish> wish = first; wish;) {
            switch (circuit_.op(wish->gate)) {
                case Op::Constant: return;
                case Op::Variable: assign(wish->gate, wish->value); return;
                case Op::Apply: wish = through_application(*wish); break;
                case Op::Ite: wish = through_choice(*wish); break;
                default: wish = through_operation(*wish);
            }
        }
    }

    std::optional<Wish> through_application(const Wish& wish) {
        const std::span<const Gate> in = circuit_.inputs(wish.gate);
        const bool has_meaning = circuit_.store().info(function(wish.gate)).usual != nullptr;
        const bool may_set = !has_meaning || move_ >= faithful_moves;
        std::vector<Gate> siblings;
        for (Gate gate = 0; gate < circuit_.size(); ++gate) {
            if (circuit_.op(gate) == Op::Apply && function(gate) == function(wish.gate)) {
                siblings.push_back(gate);
            }
        }
        if (!in.empty() && (has_meaning || below(4) == 0)) {
            const size_t first = below(in.size());
            for (const Gate sibling : siblings) {
                for (size_t i = 0; i < in.size() && values_[sibling] == wish.value; ++i) {
                    const size_t place = (first + i) % in.size();
                    const Word& wanted = values_[circuit_.inputs(sibling)[place]];
                    if (values_[in[place]] != wanted) return Wish{in[place], wanted};
                }
            }
            if (!may_set || below(4) == 0) return Wish{in[first], any_value(in[first])};
        }
        model_.set(function(wish.gate), arguments(wish.gate), wish.value);
        for (const Gate sibling : siblings) changed_[sibling] = 1;
        return std::nullopt;
    }

    Wish through_choice(const Wish& wish) {
        const std::span<const Gate> in = circuit_.inputs(wish.gate);
        const bool taken = !values_[in[0]].is_zero();
        const Gate active = in[taken ? 1 : 2];
        const Gate other = in[taken ? 2 : 1];
        const bool can_flip = !facts(in[0]).is_exact();
        const bool should_flip =
            values_[other] == wish.value || !facts(active).admits(wish.value) || below(4) == 0;
        if (can_flip && should_flip) return {in[0], term::from_bool(!taken)};
        return {active, wish.value};
    }

    /// Prefers an input that has to change, to a value that its bounds allow.
    Wish through_operation(const Wish& wish) {
        const std::span<const Gate> in = circuit_.inputs(wish.gate);
        const size_t first = below(in.size());
        Wish fallback{in[first], values_[in[first]]};
        for (size_t i = 0; i < in.size(); ++i) {
            const size_t side = (first + i) % in.size();
            if (circuit_.term(in[side]).is_constant()) continue;
            const Wish next{in[side], invert(wish, side)};
            if (next.value != values_[next.gate] && facts(next.gate).admits(next.value))
                return next;
            fallback = {next.gate, facts(next.gate).confine(next.value)};
        }
        if (fallback.value == values_[fallback.gate]) fallback.value = any_value(fallback.gate);
        return fallback;
    }

    /// A value for one input that, with the others as they are, gives or approaches the wish.
    Word invert(const Wish& wish, size_t side) {
        const std::span<const Gate> in = circuit_.inputs(wish.gate);
        const Gate self = in[side];
        const Word& want = wish.value;
        const Word& now = values_[self];
        const Word& other = values_[in[in.size() > 1 && side == 0 ? 1 : 0]];
        const Word& last = values_[in.back()];
        const auto replace_bits = [&](const Word& mask, const Word& bits) {
            return (now & ~mask) | (bits & mask);
        };
        switch (circuit_.op(wish.gate)) {
            case Op::Eq: return want ? other : at_least(self, other + 1);
            case Op::Lt:
                if (side == 0) return want ? at_most(self, other - 1) : at_least(self, other);
                return want ? at_least(self, other + 1) : at_most(self, other);
            case Op::Slt: return (side == 0) == (want != 0) ? other - want : other + want;
            case Op::AddOverflows: return want ? at_least(self, -other) : at_most(self, ~other);
            case Op::MulOverflows: {
                const Word limit = Word::max() / std::max(other, Word{1});
                return want ? at_least(self, limit + 1) : at_most(self, limit);
            }
            case Op::Add: return want - other;
            case Op::Sub: return side == 0 ? want + other : other - want;
            case Op::Mul: return (want / other) + (want % other ? below(2) : 0);
            case Op::Div: return side == 0 ? (want * other) + up_to(other - 1) : other / want;
            case Op::Mod: return side == 0 ? now - (now % other) + want : any_value(self);
            case Op::And: return replace_bits(other | want, want);
            case Op::Or: return replace_bits(~(other & want), want);
            case Op::Xor: return want ^ other;
            case Op::Not: return ~want;
            case Op::Shl: return side == 0 ? lshr(want, other) : below(256);
            case Op::Shr:
            case Op::Sar: return side == 0 ? shl(want, other) : below(256);
            case Op::Slice: return replace_bits(shl(shl(1, last) - 1, other), shl(want, other));
            case Op::Concat: return side == 0 ? lshr(want, last) : want & (shl(1, last) - 1);
            default: return any_value(self);
        }
    }

    const Circuit& circuit_;
    const Bounds& bounds_;
    Model model_;  ///< Holds the functions; the variables are in `values_` until the end.
    std::minstd_rand engine_;
    std::vector<Word> values_;
    std::vector<uint8_t> changed_;
    std::vector<Gate> variables_;
    uint64_t move_ = 0;
};

}  // namespace

std::optional<Model> guess(const Circuit& circuit, const Bounds& bounds, const Model& start,
                           Effort effort, const Limits& limits) {
    return Search(circuit, bounds, start, effort.seed).run(effort.moves, limits);
}

}  // namespace assay::solve
