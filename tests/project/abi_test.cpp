#include "project/abi.hpp"

#include <gtest/gtest.h>

#include <random>

#include "base/error.hpp"
#include "base/hex.hpp"

namespace assay::project {
namespace {

Bytes words(std::initializer_list<Word> list) {
    Bytes bytes;
    for (const Word& word : list) append(bytes, to_hash(word));
    return bytes;
}

std::optional<std::vector<AbiValue>> decode_as(std::string_view tuple, const Bytes& data) {
    return decode(parse_type(tuple).components, data);
}

std::string show(std::string_view type, const Word& word) {
    return format_value(parse_type(type), {.word = word});
}

TEST(Abi, TypesPrintAsTheyWereRead) {
    for (const char* text : {"uint8", "int256", "bytes4", "function", "string[2][]", "()",
                             "(address,(bool,bytes)[3])[]"}) {
        EXPECT_EQ(parse_type(text).canonical(), text);
    }
    EXPECT_EQ(parse_type("(uint8,bool[3])[2]").head_size(), 8 * 32);
    EXPECT_EQ(parse_type("(uint8,bytes)[2]").head_size(), 32);
}

TEST(Abi, RejectsWhatIsNoType) {
    for (const char* text : {"", "uint", "uint7", "uint264", "bytes33", "bytes0", "]", "bool[x]",
                             "(bool", "(bool,)", "fixed128x18", "bool[99999999][99999999]"}) {
        EXPECT_THROW(parse_type(text), InputError) << text;
    }
}

// The example "Use of Dynamic Types" in Solidity's ABI specification.
TEST(Abi, EncodesThePublishedExample) {
    const Signature f = parse_signature("f(uint256,uint32[],bytes10,bytes)");
    const std::vector<AbiValue> arguments = {{.word = 0x123},
                                             {.items = {{.word = 0x456}, {.word = 0x789}}},
                                             {.word = 0x31323334353637383930_w << 176},
                                             {.bytes = to_bytes(as_bytes("Hello, world!"))}};
    Bytes expected = parse_hex("8be65246");
    append(expected, words({0x123, 0x80, 0x31323334353637383930_w << 176, 0xe0, 2, 0x456, 0x789, 13,
                            0x48656c6c6f2c20776f726c6421_w << 152}));
    EXPECT_EQ(encode_call(f, arguments), expected);
    EXPECT_EQ(decode_call(f, expected), arguments);
    EXPECT_EQ(format_call(f, arguments),
              "f(291, [1110, 1929], 0x31323334353637383930, 0x48656c6c6f2c20776f726c6421)");
    expected[0] ^= 1U;
    EXPECT_FALSE(decode_call(f, expected));
}

TEST(Abi, OffsetsCountFromTheEnclosingSequence) {
    const Bytes data = words({0x20, 2, 0x40, 0xa0, 2, 1, 2, 1, 3});
    const AbiType type = parse_type("uint256[][]");
    const auto values = decode({&type, 1}, data);
    ASSERT_TRUE(values);
    EXPECT_EQ(format_value(type, values->front()), "[[1, 2], [3]]");
    EXPECT_EQ(encode({&type, 1}, *values), data);
}

TEST(Abi, RefusesBadPaddingAndRanges) {
    EXPECT_FALSE(decode_as("(bool)", words({2})));
    EXPECT_FALSE(decode_as("(address)", words({Word{1} << 160})));
    EXPECT_FALSE(decode_as("(int8)", words({0x80})));
    EXPECT_TRUE(decode_as("(int8)", words({-Word{0x80}})));
    EXPECT_FALSE(decode_as("(bytes1)", words({1})));
    EXPECT_FALSE(decode_as("(uint8,uint8)", words({1})));
    EXPECT_FALSE(decode_as("(bytes)", words({0x20})));
    EXPECT_FALSE(decode_as("(bytes)", words({0x20, 1})));
    EXPECT_FALSE(decode_as("(uint8[])", words({0x20, Word::max()})));
}

TEST(Abi, WhateverDecodesEncodesToTheSameValue) {
    const auto types = parse_type("((bytes,uint8)[],uint16[2])").components;
    std::mt19937 random(1);
    int decoded = 0;
    for (int round = 0; round < 20'000; ++round) {
        Bytes data;
        for (size_t left = random() % 12; left > 0; --left) {
            append(data, words({random() % 2 == 0 ? random() % 3 : 32 * (random() % 8)}));
        }
        if (const auto values = decode(types, data)) {
            ASSERT_EQ(decode(types, encode(types, *values)), values) << to_hex(data);
            ++decoded;
        }
    }
    EXPECT_GT(decoded, 100);
}

TEST(Abi, PrintsValuesForPeople) {
    EXPECT_EQ(show("uint256", 1'000'000'000'000'000'000), "1000000000000000000");
    EXPECT_EQ(show("uint256", Word::max()), "2**256 - 1");
    EXPECT_EQ(show("uint256", Word{1} << 255), "2**255");
    EXPECT_EQ(show("uint256", (Word{1} << 128) + 7), "2**128 + 7");
    EXPECT_EQ(show("int8", -Word{128}), "-128");
    EXPECT_EQ(show("int256", (Word{1} << 255) + 1), "-(2**255 - 1)");
    EXPECT_EQ(show("bool", 1), "true");
    EXPECT_EQ(show("address", 0xa11ce), "0x00000000000000000000000000000000000a11ce");
    EXPECT_EQ(format_value(parse_type("string"), {.bytes = {'a', '"', 0x1b, 0xff}}),
              R"("a\"\x1b\xff")");
}

}  // namespace
}  // namespace assay::project
