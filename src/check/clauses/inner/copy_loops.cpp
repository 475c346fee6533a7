#include "check/clauses/inner/copy_loops.hpp"

#include <algorithm>
#include <ranges>

#include "symbolic/strangers.hpp"
#include "symbolic/writes.hpp"
#include "term/walk.hpp"

namespace assay::check::inner {
namespace {

using contract::Event;
using symbolic::Domain;
using symbolic::Frame;
using term::one;
using term::small;

/// Each turn takes a word of memory, which stays below 2^32 bytes.
constexpr unsigned turn_bits = 27;
/// Words that are copied from a source this long can be read with no test of where it ends.
constexpr Word endless_size = Word{1} << 90;

}  // namespace

CopyLoop::CopyLoop(symbolic::Theory& theory, std::string name)
    : name_(std::move(name)),
      turns_(theory.symbols.variable("copied#" + name_, term::low_mask(turn_bits))) {}

CopyLoop::Visit CopyLoop::begin(contract::Probe& probe) const {
    Domain& domain = probe.domain();
    term::Store& store = domain.store;
    Frame& frame = domain.state.machine.frame;
    if (stage_ == Stage::nothing) return {frame, 0, domain.state.path.conditions.size(), version_};
    for (size_t i = 0; i < frame.height; ++i) {
        frame.stack[i] = store.add(frame.stack[i], store.mul(turns_, strides_[i]));
    }
    for (const auto& [place, spare] : spares_) frame.stack[place] = spare;
    if (stage_ != Stage::strides) {
        const Term size = store.shl(turns_, small(5));
        const auto word = [general = word_, turns = turns_](term::Store& terms, Term index) {
            return substitute(terms, general, {{turns, index}});
        };
        const Term endless = store.constant(endless_size);
        frame.memory.copy(domain, start_,
                          stage_ == Stage::words
                              ? symbolic::generated_data(word, endless)
                              : symbolic::any_words(domain.theory, "copy#" + name_, endless),
                          term::zero, size);
        const Term last = store.slice(store.sub(turns_, one), 0, turn_bits);
        domain.state.path.add(store,
                              store.implies(turns_, substitute(store, guard_, {{turns_, last}})));
    }
    domain.state.machine.is_havocked = true;
    probe.forget({});
    frame.memory.seal();
    return {frame, probe.events().size(), domain.state.path.conditions.size(), version_};
}

std::optional<Term> CopyLoop::only_write(contract::Probe& probe, const Visit& visit) {
    Domain& domain = probe.domain();
    const Frame& frame = domain.state.machine.frame;
    const auto is_read = [](const Event* event) { return event->kind == Event::Kind::read; };
    const std::vector<const Event*> events = probe.events();
    if (!std::ranges::all_of(events | std::views::drop(visit.events), is_read) ||
        frame.gas_readings != visit.general.gas_readings) {
        return std::nullopt;
    }
    const auto ranges =
        symbolic::written_since(domain.store, frame.memory, visit.general.memory.below.get());
    if (ranges.size() != 1 || ranges[0].size != small(symbolic::word_size)) return std::nullopt;
    return ranges[0].start;
}

bool CopyLoop::learn_strides(Domain& domain, const Visit& visit) {
    const Frame& frame = domain.state.machine.frame;
    // A loop that has not forked has a known length, and is best unrolled.
    if (domain.state.path.conditions.size() == visit.conditions) return false;
    for (size_t i = 0; i < frame.height; ++i) {
        strides_.push_back(domain.store.sub(frame.stack[i], visit.general.stack[i]));
        if (strides_.back().is_constant()) continue;
        const std::string name = "spare#" + name_ + "." + std::to_string(i);
        spares_[i] = domain.theory.symbols.variable(name, Word::max());
    }
    return std::ranges::contains(strides_, small(symbolic::word_size));
}

bool CopyLoop::keeps_strides(Domain& domain, const Visit& visit, Term written) const {
    term::Store& store = domain.store;
    const Frame& frame = domain.state.machine.frame;
    Term all = store.eq(written, store.add(start_, store.shl(turns_, small(5))));
    for (size_t i = 0; i < frame.height; ++i) {
        if (spares_.contains(i)) continue;
        all = store.both(all,
                         store.eq(frame.stack[i], store.add(visit.general.stack[i], strides_[i])));
    }
    return domain.implies(store.both(all, guard_));
}

CopyLoop::Ending CopyLoop::revise(Stage next) {
    stage_ = next;
    ++version_;
    return Ending::revised;
}

CopyLoop::Ending CopyLoop::end_turn(contract::Probe& probe, const Visit& visit) {
    Domain& domain = probe.domain();
    if (visit.version != version_) return Ending::revised;
    if (stage_ == Stage::nothing && learn_strides(domain, visit)) return revise(Stage::strides);
    if (stage_ == Stage::nothing || is_unrolled()) {
        stage_ = Stage::unrolled;
        return Ending::unrolled;
    }
    const auto written = only_write(probe, visit);
    if (!written) return revise(Stage::unrolled);
    const Term word = domain.read_word(*written);
    if (stage_ == Stage::strides) {
        const std::vector<Term>& conditions = domain.state.path.conditions;
        if (conditions.size() > visit.conditions) guard_ = conditions[visit.conditions];
        start_ = substitute(domain.store, *written, {{turns_, term::zero}});
        word_ = word;
        // What is said of every turn cannot rest on a word that only this one has.
        const std::vector<Term> parts = subterms(domain.store, std::array{word_, guard_, start_});
        const auto is_used = [&](Term spare) { return std::ranges::contains(parts, spare); };
        return revise(std::ranges::any_of(spares_ | std::views::values, is_used) ? Stage::unrolled
                                                                                 : Stage::words);
    }
    if (!keeps_strides(domain, visit, *written)) return revise(Stage::unrolled);
    if (stage_ == Stage::words && !domain.implies(domain.store.eq(word, word_))) {
        return revise(Stage::opaque);
    }
    return Ending::closed;
}

}  // namespace assay::check::inner
