#include "crypto/bn254.hpp"

#include <cstddef>
#include <optional>
#include <vector>

#include "base/bytes.hpp"
#include "base/word.hpp"
#include "crypto/bn254/field.hpp"
#include "crypto/bn254/groups.hpp"

namespace assay::crypto {
namespace {

bool read(ByteView input, bn254::Fp& element) {
    const Word number = Word::load(input.data());
    if (number >= bn254::prime) return false;
    element = bn254::Fp::from(number);
    return true;
}

bool read(ByteView input, bn254::Fp2& element) {
    return read(input, element.imaginary) && read(input.subspan(32), element.real);
}

template <typename Field>
bool read(ByteView input, bn254::Affine<Field>& point) {
    return read(input, point.x) && read(input.subspan(sizeof(Field)), point.y) && on_curve(point);
}

FixedBytes<64> encode(const bn254::Point& point) {
    FixedBytes<64> output;
    point.x.number().store(output.data());
    point.y.number().store(&output[32]);
    return output;
}

}  // namespace

std::optional<FixedBytes<64>> bn254_add(ByteView input) {
    bn254::Point a;
    bn254::Point b;
    if (input.size() != 128 || !read(input, a) || !read(input.subspan(64), b)) return std::nullopt;
    return encode(add(a, b));
}

std::optional<FixedBytes<64>> bn254_mul(ByteView input) {
    bn254::Point point;
    if (input.size() != 96 || !read(input, point)) return std::nullopt;
    return encode(multiply(point, Word::load(&input[64])));
}

std::optional<bool> bn254_pairing_check(ByteView input) {
    constexpr size_t pair_size = 192;
    if (input.size() % pair_size != 0) return std::nullopt;
    std::vector<bn254::Pair> pairs(input.size() / pair_size);
    for (bn254::Pair& pair : pairs) {
        if (!read(input, pair.first) || !read(input.subspan(64), pair.second)) return std::nullopt;
        input = input.subspan(pair_size);
    }
    return bn254::pairing_check(pairs);
}

}  // namespace assay::crypto
