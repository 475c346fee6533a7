#include <gtest/gtest.h>
#include <unistd.h>
#include <zstd.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "base/bytes.hpp"
#include "base/file.hpp"
#include "base/hex.hpp"
#include "base/rlp.hpp"
#include "input_error.hpp"

namespace assay {
namespace {

TEST(Bytes, ConvertToAndFromWords) {
    constexpr Word word = 0x0102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f20_w;
    const Hash hash = to_hash(word);
    EXPECT_EQ(hash, parse_hash("0102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f20"));
    EXPECT_EQ(to_word(hash), word);
    EXPECT_EQ(to_word(ByteView{hash}.first(3)), 0x010203);
    EXPECT_EQ(to_address(word), parse_address("0x0d0e0f101112131415161718191a1b1c1d1e1f20"));
    EXPECT_EQ(to_address(hash), to_address(word));
    EXPECT_EQ(to_word(to_address(word)), word & (Word::max() >> 96));
    Hash stored;
    word.store(stored.data());
    EXPECT_EQ(stored, hash);
}

TEST(Hex, TakesEitherCaseAndAnOptionalPrefix) {
    EXPECT_EQ(parse_hex("0x"), Bytes{});
    EXPECT_EQ(parse_hex(""), Bytes{});
    EXPECT_EQ(to_hex(parse_hex("00aBcDEf")), "0x00abcdef");
    EXPECT_EQ(parse_hex("0X19"), Bytes{0x19});
}

TEST(Hex, AcceptsOnlyDigits) {
    for (int character = 0; character < 256; ++character) {
        std::string text(200, '1');
        text[77] = static_cast<char>(character);
        EXPECT_EQ(error_of(parse_hex, text) == "no error", std::isxdigit(character) != 0);
    }
}

TEST(Hex, ErrorsNameTheCause) {
    EXPECT_EQ(error_of(parse_hex, "0x123"), "odd number of hex digits (3)");
    EXPECT_EQ(error_of(parse_hex, "0x12g4"), "'g' at position 5 is not a hex digit");
    EXPECT_EQ(error_of(parse_hex, "12\n"), "byte 0x0a at position 3 is not a hex digit");
    EXPECT_EQ(error_of(parse_address, "0x1234"), "expected 20 bytes of hex, but found 2");
}

template <typename Value>
std::string encoded(const Value& value) {
    Bytes out;
    rlp::encode(out, value);
    return to_hex(out);
}

TEST(Rlp, EncodesKnownValues) {
    EXPECT_EQ(encoded(as_bytes("dog")), "0x83646f67");
    EXPECT_EQ(encoded(Bytes{}), "0x80");
    EXPECT_EQ(encoded(Bytes{0}), "0x00");
    EXPECT_EQ(encoded(uint64_t{0}), "0x80");
    EXPECT_EQ(encoded(uint64_t{127}), "0x7f");
    EXPECT_EQ(encoded(Word{128}), "0x8180");
    EXPECT_EQ(encoded(Word{1} << 64), "0x89010000000000000000");
    EXPECT_TRUE(encoded(Bytes(55)).starts_with("0xb700"));
    EXPECT_TRUE(encoded(Bytes(56)).starts_with("0xb83800"));
    Bytes list;
    rlp::encode_list(list, as_bytes("cat"), uint64_t{1024});
    EXPECT_EQ(to_hex(list), "0xc783636174820400");
}

TEST(Rlp, NestedListsRoundTrip) {
    for (const size_t size : {0, 1, 32, 33, 34, 55, 56, 255, 256, 70000}) {
        const Bytes string(size, 0xee);
        Bytes out;
        const size_t start = rlp::begin_list(out);
        rlp::encode_list(out, string, to_address(Word{7}));
        rlp::encode(out, Word::max());
        rlp::encode(out, UINT64_MAX);
        rlp::end_list(out, start);

        rlp::Reader outer = rlp::read_list(out);
        EXPECT_EQ(outer.count(), 3U);
        rlp::Reader inner = outer.list();
        EXPECT_EQ(to_bytes(inner.bytes()), string);
        EXPECT_EQ(inner.address(), to_address(Word{7}));
        EXPECT_EQ(outer.word(), Word::max());
        EXPECT_EQ(outer.uint64(), UINT64_MAX);
        EXPECT_TRUE(inner.empty() && outer.empty());
    }
}

TEST(Rlp, ErrorsNameThePlaceAndCause) {
    const auto read_number_in_list = [](const char* hex) {
        return rlp::read_list(parse_hex(hex)).uint64();
    };
    for (const auto& [hex, error] : std::initializer_list<std::pair<const char*, std::string>>{
             {"", "0: expected another item, but found the end"},
             {"80", "0: expected a list, but found a string"},
             {"c1c0", "1: expected a string, but found a list"},
             {"c10102", "2: expected the end, but found more"},
             {"c28105", "1: a single byte below 0x80 has a header"},
             {"c100", "1: a number has a leading zero"},
             {"ca89010000000000000000", "1: a number does not fit in 64 bits"},
             {"c28201", "1: an item needs 2 bytes, but only 1 remain"},
             {"f80101", "0: a short item has a long header"},
             {"f90038", "0: a length has a leading zero"},
             {"f901", "0: the input ends inside a length"},
             {"ffffffffffffffffff",
              "0: an item needs 18446744073709551615 bytes, but only 0 remain"},
         }) {
        EXPECT_EQ(error_of(read_number_in_list, hex), "invalid RLP at byte " + error);
    }
    EXPECT_EQ(error_of([] { rlp::Reader(Bytes{0x80}).address(); }),
              "invalid RLP at byte 0: expected 20 bytes, but found 0");
}

TEST(Rlp, AcceptsOnlyWhatItWouldWrite) {
    std::mt19937 random(5);
    int accepted = 0;
    for (int i = 0; i < 5000; ++i) {
        Bytes input(1 + (random() % 100));
        for (uint8_t& byte : input) byte = random();
        rlp::Item item;
        if (error_of([&] { item = rlp::Reader(input).item(); }) != "no error") continue;
        Bytes again;
        if (item.is_list) {
            rlp::encode_list_header(again, item.payload.size());
            append(again, item.payload);
        } else {
            rlp::encode(again, item.payload);
        }
        ASSERT_EQ(again, to_bytes(item.encoded));
        ++accepted;
    }
    EXPECT_GT(accepted, 1000);
}

class File : public testing::Test {
protected:
    void TearDown() override { std::filesystem::remove(path); }

    void write(const std::string& content) const { std::ofstream(path) << content; }

    /// The message, without the file's name, with which it must start.
    std::string cause(size_t limit) const {
        const std::string error = error_of(read_maybe_compressed, path, limit);
        EXPECT_TRUE(error.starts_with(path + ": ")) << error;
        return error.substr(path.size() + 2);
    }

    static std::string compress(const std::string& content, bool with_size = true) {
        std::string packed(ZSTD_compressBound(content.size()), '\0');
        ZSTD_CCtx* context = ZSTD_createCCtx();
        ZSTD_CCtx_setParameter(context, ZSTD_c_contentSizeFlag, with_size ? 1 : 0);
        packed.resize(
            ZSTD_compress2(context, packed.data(), packed.size(), content.data(), content.size()));
        ZSTD_freeCCtx(context);
        return packed;
    }

    std::string path = testing::TempDir() + "assay-file-" + std::to_string(getpid());
};

TEST_F(File, ReadsPlainAndCompressedUpToTheLimit) {
    for (const size_t size : {0, 1, 300000}) {
        std::string text(size, 'a');
        for (size_t i = 0; i < size; i += 1000) text[i] = static_cast<char>(i / 1000);
        for (const std::string& content :
             {text, compress(text), compress(text, false),
              compress(text.substr(0, size / 2)) + compress(text.substr(size / 2)),
              compress(text.substr(0, size / 2)) + compress(text.substr(size / 2), false)}) {
            write(content);
            EXPECT_EQ(read_file(path), content);
            EXPECT_EQ(read_maybe_compressed(path, std::max(size, content.size())), text);
            if (size == 300000)
                EXPECT_EQ(cause(size - 1), "holds more than the limit of 299999 bytes");
        }
    }
}

TEST_F(File, ErrorsNameTheFileAndCause) {
    EXPECT_EQ(cause(100), "cannot read: No such file or directory");
    const std::string packed = compress("some text");
    write(packed.substr(0, packed.size() - 1));
    EXPECT_EQ(cause(100), "the zstd data is cut short");
    write(packed + "and more");
    EXPECT_TRUE(cause(100).starts_with("damaged zstd data"));
    std::filesystem::remove(path);
    std::filesystem::create_directory(path);
    EXPECT_EQ(cause(100), "cannot read: Is a directory");
}

}  // namespace
}  // namespace assay
