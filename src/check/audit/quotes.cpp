#include "check/audit/quotes.hpp"

#include <algorithm>
#include <map>

#include "check/audit/callees.hpp"
#include "check/audit/effects.hpp"
#include "project/syntax.hpp"

namespace assay::check::properties {
namespace {

using project::Node;

constexpr project::Selector latest_answer = 0x50d25bcd;
constexpr project::Selector latest_timestamp = 0x8205bf6a;
constexpr project::Selector get_round_data = 0x9a6fc8f5;
/// A longer record with a price and a time may be an order, or a listing.
constexpr size_t most_words = 2;

/// Which of the words that a function returns are what.
struct Shape {
    std::optional<size_t> answer{};
    std::optional<size_t> time{};
    bool is_signed = true;
};

struct Shapes {
    std::map<project::Selector, Shape> all{{latest_answer, {.answer = 0}},
                                           {latest_timestamp, {.time = 0}},
                                           {selectors::latest_round_data, {1, 3}},
                                           {get_round_data, {1, 3}}};
};

/// One declaration for each word that it returns, if they are plain.
std::span<const Node* const> words_of(const Node& function) {
    const std::span<const Node* const> results = function.results();
    if (results.size() != 1 || !results.front()->type().starts_with("struct ")) return results;
    const Node* type = results.front()->child("typeName")->declaration();
    return type != nullptr ? type->children("members") : std::span<const Node* const>{};
}

/// A word that the interface leaves unnamed has the name of the function, or the caller's for it.
std::string_view name_of_word(const Node& function, std::span<const Node* const> locals,
                              size_t index) {
    const std::span<const Node* const> words = words_of(function);
    if (words.size() == 1) return function.name();
    if (!words[index]->name().empty()) return words[index]->name();
    return locals.size() == words.size() && locals[index] != nullptr ? locals[index]->name() : "";
}

Shape shape_of(const Node& function, std::span<const Node* const> locals = {}) {
    const std::span<const Node* const> words = words_of(function);
    Shape shape;
    // A feed that is given the greatest age checks it itself.
    if (function.text("stateMutability") != "view" || mentions(function.name(), {"older"}))
        return shape;
    const bool is_of_feed =
        mentions(function.parent()->name(), {"feed", "oracle", "aggregator", "price"});
    for (size_t i = 0; i < words.size(); ++i) {
        const std::string_view type = words[i]->type();
        if (type.contains('[') || type.starts_with("struct ")) return {};
        if (!type.starts_with("uint") && !type.starts_with("int")) continue;
        const std::string_view name = name_of_word(function, locals, i);
        if (mentions(name, {"update*", "timestamp", "publish*", "observed*", "asof"}) ||
            is_called(name, {"time", "ts", "at"})) {
            if (!shape.time) shape.time = i;
        } else if (!shape.answer && !mentions(name, {"decimal", "min*", "max*", "age"}) &&
                   (mentions(name, {"price", "answer"}) ||
                    (is_of_feed && mentions(name, {"rate", "value"})))) {
            shape.answer = i;
            shape.is_signed = type.starts_with("int");
        }
    }
    const bool is_whole = shape.answer && shape.time && words.size() <= most_words;
    return is_of_feed || is_whole || mentions(function.name(), {"price", "quote"}) ? shape
                                                                                   : Shape{};
}

Shapes find_shapes(Survey& survey) {
    Shapes shapes;
    const auto add = [&](const Node& function, const Shape& shape) {
        Shape& known = shapes.all.try_emplace(declared_selector(function), shape).first->second;
        if (!known.time) known.time = shape.time;
    };
    for (const Node* member : callees_named(survey)) {
        const Node& function = *member->declaration();
        const Shape shape =
            shape_of(function, member->parent()->parent()->children("declarations"));
        if (shape.answer || shape.time) add(function, shape);
        if (!shape.answer || shape.time) continue;
        // Never to ask for the time may be the very fault.
        for (const Node* other : function.parent()->children("nodes")) {
            if (!other->is("FunctionDefinition") || other->text("functionSelector").empty())
                continue;
            if (const Shape its = shape_of(*other); its.time && !its.answer) add(*other, its);
        }
    }
    return shapes;
}

}  // namespace

std::vector<Quote> quotes_in(Survey& survey, Scene& scene) {
    const auto& shapes = survey.once(find_shapes).all;
    std::vector<std::pair<const Event*, Shape>> calls;
    for (const Event* call : events_of(scene.run, Event::Kind::call)) {
        if (!call->succeeds || call->reach == Reach::known) continue;
        const auto selector = selector_of(scene, *call);
        if (selector && shapes.contains(*selector)) calls.emplace_back(call, shapes.at(*selector));
    }
    const auto has_time = [](const auto& entry) {
        return entry.second.time && !entry.second.answer;
    };
    std::vector<Quote> quotes;
    for (const auto& [call, shape] : calls) {
        if (!shape.answer) continue;
        Quote quote{call->target, &call->before, returned_word(scene, *call, *shape.answer),
                    std::nullopt, shape.is_signed};
        if (shape.time) quote.updated_at = returned_word(scene, *call, *shape.time);
        for (const auto& [other, its] : calls) {
            if (!quote.updated_at && its.time && !its.answer && other->target == call->target &&
                argument_of(scene, *other, 0) == argument_of(scene, *call, 0))
                quote.updated_at = returned_word(scene, *other, *its.time);
        }
        // A price of which no time can be had may be a pool's, and no feed's.
        if (quote.updated_at || selector_of(scene, *call) == latest_answer ||
            std::ranges::count_if(shapes, has_time) > 1)
            quotes.push_back(quote);
    }
    return quotes;
}

}  // namespace assay::check::properties
