#include "check/clauses/inner/activations.hpp"

#include <algorithm>
#include <ranges>

#include "check/contract/recorder.hpp"

namespace assay::check::inner {
namespace {

class Reader {
public:
    Reader(const term::Store& store, const Places& places) : store_(store), places_(places) {}

    void read(const Event& event) {
        if (event.kind == Event::Kind::instruction) {
            const auto routine = places_.routines().find(event.pc);
            if (routine != places_.routines().end() && !routine->second.turns.contains(last_pc_)) {
                enter(*routine->second.definition, event);
            }
            leave(event);
            last_pc_ = event.pc;
        }
        if (const auto head = places_.heads().find(event.pc); head != places_.heads().end()) {
            arrive(head->second, event);
        }
    }

    History history;

private:
    void enter(const Node& function, const Event& event) {
        const size_t words = words_of(function.parameters());
        Activation added{&function, &event};
        added.is_sound = event.words.size() > words;
        if (added.is_sound) {
            added.base = event.words.size() - words;
            added.is_sound =
                symbolic::small_constant(store_, event.words[added.base - 1]).has_value();
        }
        history.activations.push_back(added);
    }

    void leave(const Event& event) {
        for (const Routine& routine : places_.routines() | std::views::values) {
            const size_t words = words_of(routine.definition->results());
            if (!routine.exits.contains(event.pc) || event.words.size() <= words) continue;
            Activation* open = latest(routine.definition, event.words.size() - words, event.depth);
            if (open != nullptr && open->entry->words[open->base - 1] == event.words.back()) {
                open->exit = &event;
            }
        }
    }

    Activation* latest(const Node* function, size_t base, uint64_t depth) {
        for (Activation& activation : history.activations | std::views::reverse) {
            if (activation.base != base || activation.entry->depth != depth) continue;
            const bool is_open = activation.is_sound && activation.exit == nullptr;
            if (activation.function == function) return is_open ? &activation : nullptr;
        }
        return nullptr;
    }

    void arrive(const Head& head, const Event& event) {
        Arrival arrival{&head, &event};
        const size_t height = event.words.size() - (head.is_after_test() ? 1 : 0);
        for (const Layout& layout : head.layouts) {
            if (layout.height > height) continue;
            Activation fit{.function = layout.function, .base = height - layout.height};
            if (layout.function->text("kind") == "constructor") {
                if (fit.base != base_of_constructor(*layout.function, places_.contract())) continue;
            } else if (const Activation* open = latest(layout.function, fit.base, event.depth)) {
                fit = *open;
            } else {
                continue;
            }
            // A modifier's loop is in several functions, of which the last to be entered is
            // running.
            if (arrival.layout == nullptr || std::less()(arrival.activation.entry, fit.entry)) {
                arrival.layout = &layout;
                arrival.activation = fit;
            }
        }
        history.arrivals.push_back(arrival);
    }

    const term::Store& store_;
    const Places& places_;
    size_t last_pc_ = SIZE_MAX;
};

}  // namespace

History history_of(const term::Store& store, const Places& places, const contract::Run& run) {
    Reader reader(store, places);
    for (const Event& event : run.events) {
        if (event.kind == Event::Kind::instruction || event.kind == Event::Kind::mark) {
            reader.read(event);
        }
    }
    History history = std::move(reader.history);
    if (run.outcome != contract::Outcome::cut) return history;
    for (const Activation& call : history.activations) {
        const auto is_resumed = [&](const Activation& earlier) {
            if (earlier.function != call.function || earlier.base != call.base || &earlier >= &call)
                return false;
            return std::any_of(
                earlier.entry, earlier.exit ? earlier.exit : call.entry, [](const Event& event) {
                    return event.kind == Event::Kind::gap && event.tag == contract::skipped_turns;
                });
        };
        if (call.exit == nullptr && std::ranges::any_of(history.activations, is_resumed))
            history.torn.insert(call.function);
    }
    return history;
}

}  // namespace assay::check::inner
