import Evm.Precompiles.Basic

/-! The BLS12-381 precompiles of EIP-2537. EELS: `vm/precompiled_contracts/bls12_381`. -/
namespace Evm.Precompile

/-- The price, in thousandths, of each of 1 to 128 multiplications in G1 that are done together. -/
def g1Discounts : List Nat := [
  1000, 949, 848, 797, 764, 750, 738, 728, 719, 712, 705, 698, 692, 687, 682, 677, 673, 669, 665,
  661, 658, 654, 651, 648, 645, 642, 640, 637, 635, 632, 630, 627, 625, 623, 621, 619, 617, 615,
  613, 611, 609, 608, 606, 604, 603, 601, 599, 598, 596, 595, 593, 592, 591, 589, 588, 586, 585,
  584, 582, 581, 580, 579, 577, 576, 575, 574, 573, 572, 570, 569, 568, 567, 566, 565, 564, 563,
  562, 561, 560, 559, 558, 557, 556, 555, 554, 553, 552, 551, 550, 549, 548, 547, 547, 546, 545,
  544, 543, 542, 541, 540, 540, 539, 538, 537, 536, 536, 535, 534, 533, 532, 532, 531, 530, 529,
  528, 528, 527, 526, 525, 525, 524, 523, 522, 522, 521, 520, 520, 519]

/-- The same for G2. -/
def g2Discounts : List Nat := [
  1000, 1000, 923, 884, 855, 832, 812, 796, 782, 770, 759, 749, 740, 732, 724, 717, 711, 704, 699,
  693, 688, 683, 679, 674, 670, 666, 663, 659, 655, 652, 649, 646, 643, 640, 637, 634, 632, 629,
  627, 624, 622, 620, 618, 615, 613, 611, 609, 607, 606, 604, 602, 600, 598, 597, 595, 593, 592,
  590, 589, 587, 586, 584, 583, 582, 580, 579, 578, 576, 575, 574, 573, 571, 570, 569, 568, 567,
  566, 565, 563, 562, 561, 560, 559, 558, 557, 556, 555, 554, 553, 552, 552, 551, 550, 549, 548,
  547, 546, 545, 545, 544, 543, 542, 541, 541, 540, 539, 538, 537, 537, 536, 535, 535, 534, 533,
  532, 532, 531, 530, 530, 529, 528, 528, 527, 526, 526, 525, 524, 524]

def multiplicationsCost (pairs pairGas : Nat) (discounts : List Nat) : Nat :=
  pairs * pairGas * itemAt discounts (min pairs (count discounts) - 1) / 1000

@[inline] def ofFixedSize (size cost : Nat) (oracle : Bytes → Access Bytes) (input : Bytes) :
    Exec Unit := do
  require (Bytes.length input == size) .precompileFailure
  charge cost
  let result ← oracle input
  answer result

@[inline] def ofPairs (pairSize : Nat) (cost : Nat → Nat) (oracle : Bytes → Access Bytes)
    (input : Bytes) : Exec Unit := do
  let size := Bytes.length input
  require (size != 0 && size % pairSize == 0) .precompileFailure
  charge (cost (size / pairSize))
  let result ← oracle input
  answer result

def bls12G1Add (input : Bytes) := ofFixedSize 256 375 blsG1Add input
def bls12G2Add (input : Bytes) := ofFixedSize 512 600 blsG2Add input
def bls12MapFpToG1 (input : Bytes) := ofFixedSize 64 5500 blsMapToG1 input
def bls12MapFp2ToG2 (input : Bytes) := ofFixedSize 128 23800 blsMapToG2 input

def bls12G1Msm (input : Bytes) :=
  ofPairs 160 (multiplicationsCost · 12000 g1Discounts) blsG1Msm input

def bls12G2Msm (input : Bytes) :=
  ofPairs 288 (multiplicationsCost · 22500 g2Discounts) blsG2Msm input

def bls12Pairing (input : Bytes) := ofPairs 384 (37700 + 32600 * ·) blsPairing input

end Evm.Precompile
