// Exact JSON, values from schemas, and shrinking them.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "tools/drt/schema.hpp"
#include "tools/drt/shrink.hpp"

namespace assay::drt {
namespace {

Json json(std::string_view text) { return parse_json(text).value(); }
Generator from(std::string_view schema) { return generator_of(json(schema), "s.json"); }

std::set<std::string> values_of(std::string_view schema, uint64_t count = 2000) {
    const Generator generator = from(schema);
    std::set<std::string> values;
    for (uint64_t i = 0; i < count; ++i) values.insert(generate(generator, 1, i).input);
    return values;
}

std::string refusal_of(std::string_view schema) {
    try {
        generate(from(schema), 1, 0);
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

/// What the first few failing inputs shrink to.
std::set<std::string> minima(std::string_view schema,
                             const std::function<bool(const Json&)>& fails) {
    const Generator generator = from(schema);
    const auto text_fails = [&](const std::string& text) { return fails(json(text)); };
    std::set<std::string> found;
    for (uint64_t i = 0, shrunk = 0; shrunk < 10 && i < 100'000; ++i) {
        const Sample sample = generate(generator, 1, i);
        if (!text_fails(sample.input)) continue;
        found.insert(shrink(generator, sample, text_fails, std::chrono::hours(1)).input);
        ++shrunk;
    }
    return found;
}

using Set = std::set<std::string>;
int64_t integer(const Json& value) { return std::stoll(value.text); }

TEST(DrtJson, ComparesValuesAndNotTheirSpelling) {
    EXPECT_EQ(find_difference(json(R"({"a": [1.0, -0, 1e2], "b": "\u0041"})"),
                              json(R"({"b":"A","a":[1,0,100]})")),
              std::nullopt);
    EXPECT_EQ(
        find_difference(json("[100000000000000000000001]"), json("[100000000000000000000000]")),
        "/0");
    EXPECT_EQ(find_difference(json("0.1"), json("0.10000000000000001")), "");
    EXPECT_EQ(find_difference(json("1"), json(R"("1")")), "");
    EXPECT_EQ(find_difference(json("true"), json("false")), "");
    EXPECT_EQ(find_difference(json(R"({"a":{"b":[1]}})"), json(R"({"a":{"b":[1,2]}})")), "/a/b/1");
    EXPECT_EQ(find_difference(json(R"({"a":1})"), json(R"({"a":1,"b":null})")), "/b");
    EXPECT_EQ(find_difference(json(std::string(500, '9')), json(std::string(500, '9') + ".0")),
              std::nullopt);
}

TEST(DrtJson, RefusesWhatIsAmbiguousOrUnbounded) {
    EXPECT_EQ(parse_json(R"({"a":1,"a":2})").error(), R"(the key "a" is repeated)");
    for (const std::string& text :
         {std::string("1\0 2", 4), std::string(100'000, '['), std::string("NaN"), std::string()}) {
        EXPECT_FALSE(parse_json(text));
    }
}

TEST(DrtSchema, SmallSchemasGiveAllTheirValuesAndNoOthers) {
    const std::vector<std::pair<const char*, Set>> examples = {
        {R"({"type":"integer","minimum":-1.5,"exclusiveMaximum":2})", {"-1", "0", "1"}},
        {R"({"type":"integer","minimum":1,"exclusiveMinimum":true,"maximum":3})", {"2", "3"}},
        {R"({"type":"integer","minimum":-8,"maximum":-1,"multipleOf":1.5})", {"-3", "-6"}},
        {R"({"type":"number","minimum":0.1,"maximum":0.6,"multipleOf":0.25})", {"0.25", "0.5"}},
        {R"({"type":"integer","format":"uint8","minimum":254})", {"254", "255"}},
        {R"({"type":["boolean","null"]})", {"true", "false", "null"}},
        {R"({"type":"string","enum":["a",1]})", {R"("a")"}},
        {R"({"pattern":"^(a|b[01]?)\\.$"})", {R"("a.")", R"("b.")", R"("b0.")", R"("b1.")"}},
        {R"({"pattern":"^\"\\\\é+$","minLength":4,"maxLength":4})", {R"("\"\\\u00e9\u00e9")"}},
        {R"({"items":{"enum":[1,2]},"uniqueItems":true,"minItems":2})", {"[1,2]", "[2,1]"}},
        {R"({"items":[{"const":1},{"const":2}]})", {"[1,2]"}},
        {R"({"items":false})", {"[]"}},
        {R"({"properties":{"a":{"const":1},"b":{"const":2},"c":false},"required":["b"]})",
         {R"({"b":2})", R"({"a":1,"b":2})"}},
        {R"({"additionalProperties":{"const":0},"propertyNames":{"enum":["k"]}})",
         {"{}", R"({"k":0})"}},
        {R"({"type":"integer","minimum":0,"maximum":9,"oneOf":[{"maximum":0},{"minimum":9}]})",
         {"0", "9"}},
        {R"({"allOf":[{"$ref":"#/$defs/a~1b"},{"maximum":6}],"$defs":{"a/b":{"type":"integer","minimum":5}}})",
         {"5", "6"}},
    };
    for (const auto& [schema, values] : examples) EXPECT_EQ(values_of(schema), values) << schema;
}

TEST(DrtSchema, NumbersLeanToBoundaries) {
    const Set values =
        values_of(R"({"type":"integer","minimum":0,"maximum":1e30,"examples":[8675309]})", 10'000);
    for (const char* wanted :
         {"0", "1", "255", "256", "2147483648", "18446744073709551615", "8675309",
          "999999999999999999999999999999", "1000000000000000000000000000000"}) {
        EXPECT_TRUE(values.contains(wanted)) << wanted;
    }
    EXPECT_TRUE(values_of(R"({"type":"integer"})").contains("-9223372036854775808"));
}

TEST(DrtSchema, AnyValueIsJsonInAscii) {
    for (const std::string& value : values_of("true")) {
        ASSERT_TRUE(parse_json(value)) << value;
        ASSERT_TRUE(std::ranges::all_of(value, [](char c) { return c >= ' ' && c <= '~'; }));
    }
}

TEST(DrtSchema, TheSeedDecides) {
    const Generator generator = from(R"({"items":{"type":"integer"},"minItems":9})");
    EXPECT_EQ(generate(generator, 1, 5).input, generate(generator, 1, 5).input);
    EXPECT_NE(generate(generator, 1, 5).input, generate(generator, 2, 5).input);
}

TEST(DrtSchema, FaultsAreNamedWithTheirPlace) {
    const std::vector<std::pair<const char*, const char*>> examples = {
        {R"({"properties":{"a":{"type":"int"}}})",
         R"(s.json: #/properties/a/type: "int" is no type)"},
        {R"({"items":{"not":{}}})", "s.json: #/items/not: this keyword is not supported"},
        {R"({"minimum":"1"})", "s.json: #/minimum: this must be a number"},
        {R"({"minimum":2,"maximum":1})", "s.json: #: no number"},
        {R"({"minItems":1e9})", "s.json: #/minItems: this is over a million"},
        {R"({"pattern":"(a)\\1"})", "s.json: #/pattern: \\1 is not supported"},
        {R"({"$ref":"#/nowhere"})", "s.json: #/$ref: #/nowhere does not exist"},
        {R"({"$ref":"other.json"})", "s.json: #/$ref: only references within the file"},
        {R"({"$ref":"#"})", "s.json: #: the schema allows no finite value"},
        {R"({"items":{"const":1},"uniqueItems":true,"minItems":2})", "no valid input"},
        {"[]", "s.json: #: a schema is an object"},
    };
    for (const auto& [schema, start] : examples) {
        EXPECT_TRUE(refusal_of(schema).starts_with(start)) << refusal_of(schema);
    }
}

constexpr std::string_view naturals = R"({"items":{"type":"integer","minimum":0,"maximum":1e15}})";

TEST(DrtShrink, FindsAThreshold) {
    const auto has_large = [](const Json& list) {
        return std::ranges::any_of(list.items, [](const Json& n) { return integer(n) > 123'456; });
    };
    EXPECT_EQ(minima(naturals, has_large), Set{"[123457]"});
}

TEST(DrtShrink, KeepsRelationsBetweenNumbers) {
    const auto repeats = [](const Json& list) {
        return std::ranges::adjacent_find(list.items, [](const Json& a, const Json& b) {
                   return a.text == b.text && integer(a) >= 10;
               }) != list.items.end();
    };
    EXPECT_EQ(minima(naturals, repeats), Set{"[10,10]"});
    const auto is_unsorted = [](const Json& list) {
        return !std::ranges::is_sorted(list.items, {}, integer);
    };
    EXPECT_EQ(minima(naturals, is_unsorted), Set{"[1,0]"});
    const auto is_heavy = [](const Json& list) {
        int64_t sum = 0;
        for (const Json& item : list.items) sum += integer(item);
        return sum >= 1000;
    };
    EXPECT_EQ(minima(naturals, is_heavy), Set{"[1000]"});
}

TEST(DrtShrink, ShrinksStringsAndTrees) {
    EXPECT_EQ(
        minima(R"({"type":"string"})", [](const Json& text) { return text.text.contains('\0'); }),
        Set{R"("\u0000")"});
    constexpr std::string_view tree =
        R"({"anyOf":[{"prefixItems":[{"$ref":"#"},{"$ref":"#"}]},{"enum":[0,1,2]}]})";
    EXPECT_EQ(minima(tree, [](const Json& node) { return to_text(node).contains(",2]"); }),
              Set{"[0,2]"});
}

TEST(DrtShrink, SaysWhenTimeRanOut) {
    const Generator generator = from(R"({"items":{"type":"integer"},"minItems":9})");
    const Sample sample = generate(generator, 1, 0);
    const Shrunk shrunk = shrink(generator, sample, [](const std::string&) { return true; }, {});
    EXPECT_FALSE(shrunk.is_minimal);
    EXPECT_EQ(shrunk.input, sample.input);
}

}  // namespace
}  // namespace assay::drt
