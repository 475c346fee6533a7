import Term.Notation

/-!
Rules that turn masks, constant shifts and disjoint ors into slices and concatenations. In the
normal form a concatenation nests to the right, its parts fit their fields, no slice reaches past
its operand's width, and neighbouring slices of one term are joined.
-/
namespace Term.Rules

def byte := Pattern.binary .byte
def extend := Pattern.binary .signExtend
def sar := Pattern.binary .sar
def above (a start : Pattern) := ⟪slice(a, start, 256 - start)⟫

/-- Whether `count` bits of `a`, from `start` up, are known to be `value`. -/
def known (a : Hole) (start count value : Pattern) :=
  ⟪slice(may(a), start, count) == value && slice(must(a), start, count) == value⟫

/-- Masks of more runs than this stay whole, since their slices would only be more terms. -/
def fewRuns (a : Pattern) := ⟪runs(a) <= 16⟫

/-- The `n` bits of `a` at the symbolic position `z`, as bitmaps and packed arrays read them. -/
def field (a : Pattern) := ⟪slice(a >> z, 0, n)⟫

/-- Whether `y << u` lies wholly in that field or wholly outside it. -/
def inOneField :=
  ⟪width(y) <= n && max(z) <= 256 - n && n <= 1 << zeros(may(u) | may(z))⟫

rule_table packing where
  shl_position: x << k => concat(x, 0, k)
  shr_position: x >> k => above(x, k)
  sar_non_negative: sar(x, y) => x >> y if nonNegative(x)
  sar_position: sar(x, k) => concat(ite(above(x, 255), mask(k), 0), above(x, k), 256 - k)
  sar_far: sar(x, c) => sar(x, 256) if c > 256
  byte_position: byte(x, c) => slice(x, 248 - (8 * c), 8) if c < 32
  byte_outside: byte(x, y) => 0 if min(y) >= 32
  extend_whole: extend(x, y) => x if min(y) >= 31
  extend_position: extend(x, c)
    => concat(ite(slice(x, (8 * c) + 7, 1), mask(248 - (8 * c)), 0), x, (8 * c) + 8) if c < 31

  slice_whole: slice(x, 0, n) => x if width(x) <= n
  slice_clip: slice(x, f, n) => slice(x, f, width(x) - f) if f <= width(x) && width(x) < f + n
  slice_slice: slice(slice(x, g, m), f, n) => slice(x, f + g, n) if f + n <= m && f + g <= 256
  slice_low_part: slice(concat(x, y, k), f, n) => slice(y, f, n) if f + n <= k
  slice_high_part: slice(concat(x, y, k), f, n) => slice(x, f - k, n) if k <= f && f + n <= 256
  slice_both_parts: slice(concat(x, y, k), f, n)
    => concat(slice(x, 0, f + n - k), slice(y, f, k - f), k - f)
    if f < k && k < f + n && f + n <= 256

  field_of_choice: field(ite(p, x, y)) => ite(p, field(x), field(y))
  field_set: field(x | (y << u)) => field(x) | ite(u == z, y, 0) if inOneField
  field_flipped: field(x ^ (y << u)) => field(x) ^ ite(u == z, y, 0) if inOneField
  field_cleared: field(x & ~(y << u)) => ite(u == z, field(x) & ~y, field(x)) if inOneField

  concat_no_low: concat(x, y, 0) => x
  concat_no_high: concat(0, x, k) => slice(x, 0, k)
  concat_clip_high: concat(x, y, k) => concat(slice(x, 0, 256 - k), y, k) if width(x) + k > 256
  concat_clip_low: concat(x, y, k) => concat(x, slice(y, 0, k), k) if width(y) > k
  concat_nest_right: concat(concat(x, y, j), z, k) => concat(x, concat(y, z, k), j + k)
    if j + k <= 256
  concat_constants: concat(c, concat(d, x, j), k) => concat(concat(c, d, k - j), x, j) if j <= k
  concat_slices: concat(slice(x, same(g + k), n), slice(x, g, m), k) => slice(x, g, n + k)
    if m <= k && n + k <= 256 && !slice(may(x), g + m, k - m)
  concat_slices_over_rest: concat(slice(x, same(g + k - j), n), concat(slice(x, g, m), y, j), k)
    => concat(slice(x, g, n + k - j), y, j)
    if j + m <= k && n + k <= 256 && !slice(may(x), g + m, k - j - m)
  concat_known_high: concat(c, slice(x, g, m), k) => slice(x, g, k + bits(c))
    if m <= k && k + bits(c) <= 256 && known(x, g + m, k - m + bits(c), c << (k - m))
  concat_known_low: concat(slice(x, f, n), c, k) => slice(x, f - k, n + k)
    if k <= f && n + k <= 256 && known(x, f - k, k, c)

  and_covered: x & y => x if !(may(x) & ~must(y))
  and_low_mask: x & c => slice(x, 0, bits(c)) if !(c & (c + 1))
  and_low_zeros: x & c => concat(above(x, zeros(c)) & (c >> zeros(c)), 0, zeros(c))
    if !(c & 1) && fewRuns(c)
  and_low_ones: x & c => concat(above(x, zeros(~c)) & (c >> zeros(~c)), x, zeros(~c))
    if (c & 1) && fewRuns(c)

  or_covered: x | y => x if !(may(y) & ~must(x))
  or_disjoint: x | y => concat(above(x, zeros(may(x))) | above(y, zeros(may(x))), y, zeros(may(x)))
    if !(may(x) & may(y)) && zeros(may(y)) < zeros(may(x)) && fewRuns(may(x))
  or_constant: x | c => (x & ~c) | c if (may(x) & c) != 0 && fewRuns(~c)

  xor_self: x ^ x => 0
  xor_disjoint: x ^ y => x | y if !(may(x) & may(y))
  xor_ones: x ^ c => ~x if c == ones
  xor_twice: x ^ (x ^ y) => y
  xor_constants: (x ^ c) ^ d => x ^ (c ^ d)
  xor_choice: x ^ ite(p, y, 0) => ite(p, x ^ y, x)
  xor_other_choice: x ^ ite(p, 0, y) => ite(p, x, x ^ y)
  not_not: ~~x => x

end Term.Rules
