// G1 is the curve y^2 = x^3 + 3 over Fp. G2 is a subgroup of its twist y^2 = x^3 + 3 / xi over Fp2.
#pragma once

#include <optional>
#include <span>

#include "base/word.hpp"
#include "crypto/bn254/field.hpp"

namespace assay::crypto::bn254 {

/// (0, 0) stands for the point at infinity.
template <typename Field>
struct Affine {
    Field x, y;

    [[nodiscard]] bool is_infinity() const { return x.is_zero() && y.is_zero(); }
    friend Affine operator-(const Affine& point) { return {point.x, -point.y}; }
};

using Point = Affine<Fp>;
using TwistPoint = Affine<Fp2>;

bool on_curve(const Point& point);
bool on_curve(const TwistPoint& point);

// All points from here on are on their curves.
Point add(const Point& a, const Point& b);
Point multiply(const Point& point, const Word& scalar);

struct Pair {
    Point first;
    TwistPoint second;
};

/// Whether the product of the pairings is one. Gives nothing if a second point is not in G2.
std::optional<bool> pairing_check(std::span<const Pair> pairs);

}  // namespace assay::crypto::bn254
