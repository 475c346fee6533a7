import Term.Integers.Syntax

/-!
What the integer encoding tells the solver about each operation. An operation is its `test` where
that applies, otherwise its `value`, otherwise an unknown function; its `facts` are stated besides.
-/
namespace Term.Integers

abbrev a : Number := .input .a
abbrev b : Number := .input .b
abbrev c : Number := .input .c
abbrev modulus : Number := .twoTo 256

/-- The choice spares the solver the division whenever the value fits. -/
def wrap (x : Number) : Number := .ite (.lt x modulus) x (.remainder x modulus .always)

def difference (x y : Number) : Number := .ite (.lt x y) (x - y + modulus) (x - y)

def isNegative (x : Number) : Claim := .le (.twoTo 255) x
def signed (x : Number) : Number := .ite (isNegative x) (x - modulus) x
def magnitude (x : Number) : Number := .ite (isNegative x) (modulus - x) x
def negateIf (test : Claim) (x : Number) : Number := .ite (.both test (.lt .zero x)) (modulus - x) x

def signedQuotient (x y : Number) : Number :=
  negateIf (.differ (isNegative x) (isNegative y)) (.quotient (magnitude x) (magnitude y) .never)

def signedRemainder (x y : Number) : Number :=
  negateIf (isNegative x) (.remainder (magnitude x) (magnitude y) .never)

/-- `x % span`, which takes no division where `x` is known to be less. -/
def below (span : Number) (isLess : Known) (x : Number) : Number :=
  .known isLess x (.remainder x span .always)

def lowBitIf (flag other : Input) : Number :=
  .ite (.isSet flag) (below (.twoTo 1) (.boolean other) (.input other)) .zero

/-- `a &&& b`. Or and xor follow from it by arithmetic. -/
def commonBits : Number :=
  .known (.boolean .a) (lowBitIf .a .b) (.known (.boolean .b) (lowBitIf .b .a) .common)

def shiftedRight (x : Number) : Number := .quotient x .shiftFactor .never

def value : Op → Option Number
  | .add => some <| .known .sumWraps (a + b - modulus) <|
      .known .fits (a + b) (.ite (.le modulus (a + b)) (a + b - modulus) (a + b))
  | .sub => some (.known .fits (a - b) (difference a b))
  | .mul => some (.known .fits (a * b) (wrap (a * b)))
  | .div => some (.quotient a b (.positive .b))
  | .mod => some (.remainder a b (.positive .b))
  | .sdiv => some (signedQuotient a b)
  | .smod => some (signedRemainder a b)
  | .addMod => some (.remainder (a + b) c (.positive .c))
  | .mulMod => some (.remainder (a * b) c (.positive .c))
  | .mulHigh => some (.quotient (a * b) modulus .always)
  | .mulDiv =>
    let quotient := .quotient (a * b) c (.positive .c)
    some (.known .fits quotient (wrap quotient))
  | .and => some commonBits
  | .or => some (a + b - commonBits)
  | .xor => some (a + b - .twoTo 1 * commonBits)
  | .not => some (.ones - a)
  | .shl => some (wrap (a * .shiftFactor))
  | .shr => some (shiftedRight a)
  | .sar => some (.ite (isNegative a) (.ones - shiftedRight (.ones - a)) (shiftedRight a))
  | .ite => some (.ite (.isSet .a) b c)
  | .concat => some (.lowSpan * below .highSpan .highFits a + below .lowSpan .lowFits b)
  | _ => none

def booleans : Known := .both (.boolean .a) (.boolean .b)

/-- An operation as a formula, and what must be known for it to be one. -/
def test : Op → Option (Known × Claim)
  | .and => some (booleans, .both (.isSet .a) (.isSet .b))
  | .or => some (booleans, .either (.isSet .a) (.isSet .b))
  | .xor => some (booleans, .differ (.isSet .a) (.isSet .b))
  | .ite => some (.both (.boolean .b) (.boolean .c), .ite (.isSet .a) (.isSet .b) (.isSet .c))
  | .eq => some (.always, .known booleans (.same (.isSet .a) (.isSet .b)) (.eq a b))
  -- A high word is mostly just compared, which takes no division.
  | .lt => some (.always,
      .known (.made .a .mulHigh) (.lt (.first .a * .second .a) (modulus * b)) (.lt a b))
  | .slt => some (.always, .lt (signed a) (signed b))
  | .addOverflows => some (.always, .le modulus (a + b))
  | .mulOverflows => some (.always, .le modulus (a * b))
  | _ => none

def commonFacts : List (Known × Claim) :=
  let manyBits : Known := .both (.unless (.boolean .a)) (.unless (.boolean .b))
  let signs : Known := .both (.unless (.nonNegative .a)) (.unless (.nonNegative .b))
  let anyBits := a + b - .common
  [(manyBits, .both (.le .zero .common) (.both (.le .common a) (.le .common b))),
   (manyBits, .implies (.eq a b) (.eq .common a)),
   (signs, .same (isNegative .common) (.both (isNegative a) (isNegative b))),
   (signs, .same (isNegative anyBits) (.either (isNegative a) (isNegative b))),
   (signs, .same (.lt (anyBits - .common) (.twoTo 255)) (.same (isNegative a) (isNegative b)))]

/-- Packed storage is often updated as `old ^ (from ^ to)`, where `old` and `from` are equal. -/
def cancelledXor (outer inner : Input) : Known × Claim :=
  (.made inner .xor,
   .both (.implies (.eq (.input outer) (.first inner)) (.eq .result (.second inner)))
     (.implies (.eq (.input outer) (.second inner)) (.eq .result (.first inner))))

/-- The operand is `op` of something and the operand `other`. -/
def madeBy (input : Input) (op : Op) (other : Input) : Known :=
  .both (.made input op) (.secondIs input other)

/-- `x / y * y` is `x - x % y`. With signs, the solver would have to find that through the wraps. -/
def undoneSignedQuotient (quotient divisor : Input) : Known × Claim :=
  let (x, y) := (.first quotient, .input divisor)
  (madeBy quotient .sdiv divisor,
   .implies (.isSet divisor) (.eq .result (difference x (signedRemainder x y))))

/-- An operand, as it was before any reduction modulo `c`. -/
def unreduced (input : Input) : Number :=
  .known (madeBy input .mod .c) (.first input) (.input input)

/-- Reducing an operand first changes nothing. -/
def reductionFacts (combine : Number → Number → Number) : List (Known × Claim) :=
  [(.unless (.both (.unless (madeBy .a .mod .c)) (.unless (madeBy .b .mod .c))),
    .eq .result (.remainder (combine (unreduced .a) (unreduced .b)) c (.positive .c)))]

def facts : Op → List (Known × Claim)
  | .and | .or => commonFacts
  | .xor => commonFacts ++ [cancelledXor .a .b, cancelledXor .b .a]
  | .mul => [undoneSignedQuotient .a .b, undoneSignedQuotient .b .a]
  | .addMod => reductionFacts .add
  | .mulMod => reductionFacts .mul
  | .exp =>
    [(.always, .implies (.eq b .zero) (.eq .result (.twoTo 0))),
     (.always, .implies (.both (.isSet .b) (.either (.le a (.twoTo 0)) (.eq b (.twoTo 0))))
       (.eq .result a))]
  | _ => []

/-- All that the solver knows of a quotient and a remainder. Both are zero when the divisor is. -/
def divisionFacts : List (Known × Claim) :=
  let whole : Number := .quotient .dividend .divisor .divisorPositive
  let rest : Number := .remainder .dividend .divisor .divisorPositive
  let exact : Claim := .both (.eq .dividend (whole * .divisor + rest)) (.lt rest .divisor)
  let nothing : Claim := .both (.le whole .zero) (.le rest .zero)
  [(.always, .both (.le .zero whole) (.le .zero rest)),
   (.always, .known .divisorPositive exact (.ite (.le .divisor .zero) nothing exact))]

end Term.Integers
