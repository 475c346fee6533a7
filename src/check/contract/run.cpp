#include "check/contract/run.hpp"

#include <algorithm>

namespace assay::check::contract {

std::string Door::name() const {
    switch (kind) {
        case Kind::deployment: return "the constructor";
        case Kind::function: return function->name;
        case Kind::fallback: return "the fallback or receive function";
        case Kind::wait: return "the passing of time, or uninvited ether";
    }
    std::unreachable();
}

bool Door::is_view() const {
    return function != nullptr && function->mutability <= project::Mutability::view;
}

const Snapshot& start_of_segment(const Run& run, const Snapshot& moment) {
    return moment.since == 0 ? run.entry : run.events.at(moment.since - 1).after;
}

std::vector<Segment> segments_of(const Run& run) {
    std::vector<Segment> segments{{&start_of_segment(run, run.end), &run.end}};
    while (const size_t since = segments.back().from->since) {
        const Snapshot& before = run.events.at(since - 1).before;
        segments.push_back({&start_of_segment(run, before), &before});
    }
    std::ranges::reverse(segments);
    return segments;
}

}  // namespace assay::check::contract
