#include "check/contract/journal.hpp"

#include <algorithm>
#include <ranges>

#include "generated/opcodes.hpp"
#include "symbolic/stop.hpp"

namespace assay::check::contract {

namespace op = generated::op;

namespace {

/// An event takes over a kilobyte, and an endless loop has no last one.
constexpr size_t most_events = 16'384;

void check_room(size_t size) {
    if (size < most_events) return;
    symbolic::unsupported("a call with more than " + std::to_string(most_events) +
                          " reads, writes, logs and calls");
}

/// Freeing a long chain by recursion could overflow the stack.
template <class Link>
std::shared_ptr<const Link> share(Link link) {
    const auto release = [](Link* last) {
        auto rest = std::move(std::unique_ptr<Link>(last)->earlier);
        while (rest.use_count() == 1) rest = std::shared_ptr(rest->earlier);
    };
    return {std::make_unique<Link>(std::move(link)).release(), release};
}

}  // namespace

void Journal::add(Event event) {
    check_room(size_);
    last_ = share(Link{Link::Kind::plain, std::move(event), last_});
    ++size_;
}

void Journal::open(Event call) {
    check_room(size_);
    last_ = share(Link{Link::Kind::opening, std::move(call), last_});
    ++size_;
}

void Journal::close(bool succeeds, Data output, Snapshot after) {
    Event answer{.succeeds = succeeds, .output = std::move(output), .after = std::move(after)};
    last_ = share(Link{Link::Kind::closing, std::move(answer), last_});
}

std::vector<const Journal::Link*> Journal::links() const {
    std::vector<const Link*> all;
    for (const Link* link = last_.get(); link != nullptr; link = link->earlier.get()) {
        all.push_back(link);
    }
    std::ranges::reverse(all);
    return all;
}

std::vector<const Event*> Journal::so_far() const {
    std::vector<const Event*> all;
    for (const Link* link : links()) {
        if (link->kind != Link::Kind::closing) all.push_back(&link->event);
    }
    return all;
}

std::vector<Event> Journal::events() const {
    std::vector<Event> all;
    all.reserve(size_);
    std::vector<size_t> open;
    for (const Link* link : links()) {
        if (link->kind == Link::Kind::opening) open.push_back(all.size());
        if (link->kind != Link::Kind::closing) {
            all.push_back(link->event);
            continue;
        }
        Event& call = all[open.back()];
        call.succeeds = link->event.succeeds;
        call.output = link->event.output;
        call.after = link->event.after;
        for (Event& inner : std::span(all).subspan(open.back() + 1)) {
            inner.is_undone |= !call.succeeds;
        }
        open.pop_back();
    }
    return all;
}

bool is_eventful(uint8_t opcode) {
    return opcode == op::SLOAD || opcode == op::SSTORE || opcode == op::TLOAD ||
           opcode == op::TSTORE || opcode == op::BALANCE || opcode == op::SELFBALANCE ||
           opcode == op::SELFDESTRUCT;
}

std::optional<Event> event_of(term::Store& store, Term self, const Instruction& instruction) {
    const uint8_t opcode = instruction.opcode;
    if (instruction.height < generated::opcode_table[opcode].stack_need) return std::nullopt;
    if (opcode == op::SELFBALANCE) return Event{.kind = Event::Kind::balance_read, .target = self};
    const Term first = instruction.operand(0);
    if (opcode == op::BALANCE || opcode == op::SELFDESTRUCT) {
        Event event{.kind = Event::Kind::balance_read,
                    .target = store.slice(first, 0, symbolic::address_bits)};
        if (opcode == op::BALANCE) return event;
        event.kind = Event::Kind::self_destruct;
        event.before = instruction.snapshot();
        event.value = event.before.balance;
        return event;
    }
    Event event{.is_transient = opcode == op::TLOAD || opcode == op::TSTORE, .slot = first};
    event.value = instruction.load(first, event.is_transient);
    if (opcode == op::SSTORE || opcode == op::TSTORE) {
        event.kind = Event::Kind::write;
        event.old = std::exchange(event.value, instruction.operand(1));
        event.before = instruction.snapshot();
    }
    return event;
}

std::vector<size_t> callers_in(const term::Store& store, const symbolic::Code& code,
                               std::span<const Term> stack) {
    std::vector<size_t> callers;
    for (const Term item : stack | std::views::reverse) {
        const auto pc = symbolic::small_constant(store, item);
        if (pc && code.is_landing(*pc)) callers.push_back(*pc);
    }
    return callers;
}

Reach reach_of(symbolic::CallKind kind, bool is_static, bool has_only_stipend, bool deploys) {
    using enum symbolic::CallKind;
    if (!is_static && (kind == delegate_call || kind == call_code)) return Reach::total;
    if (deploys) return Reach::none;
    if (is_static) return Reach::reads;
    return has_only_stipend ? Reach::stipend : Reach::open;
}

}  // namespace assay::check::contract
