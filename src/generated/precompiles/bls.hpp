// Printed from spec/Evm/Precompiles/Bls.lean by ./dev generate. Do not edit.
#pragma once

#include "generated/domain.hpp"
#include "generated/precompiles/basic.hpp"

namespace assay::generated {

namespace precompile {
/// The price, in thousandths, of each of 1 to 128 multiplications in G1 that are done together.
inline constexpr std::array g1_discounts = {
    1000_n, 949_n, 848_n, 797_n, 764_n, 750_n, 738_n, 728_n, 719_n, 712_n, 705_n, 698_n, 692_n,
    687_n, 682_n, 677_n, 673_n, 669_n, 665_n, 661_n, 658_n, 654_n, 651_n, 648_n, 645_n, 642_n,
    640_n, 637_n, 635_n, 632_n, 630_n, 627_n, 625_n, 623_n, 621_n, 619_n, 617_n, 615_n, 613_n,
    611_n, 609_n, 608_n, 606_n, 604_n, 603_n, 601_n, 599_n, 598_n, 596_n, 595_n, 593_n, 592_n,
    591_n, 589_n, 588_n, 586_n, 585_n, 584_n, 582_n, 581_n, 580_n, 579_n, 577_n, 576_n, 575_n,
    574_n, 573_n, 572_n, 570_n, 569_n, 568_n, 567_n, 566_n, 565_n, 564_n, 563_n, 562_n, 561_n,
    560_n, 559_n, 558_n, 557_n, 556_n, 555_n, 554_n, 553_n, 552_n, 551_n, 550_n, 549_n, 548_n,
    547_n, 547_n, 546_n, 545_n, 544_n, 543_n, 542_n, 541_n, 540_n, 540_n, 539_n, 538_n, 537_n,
    536_n, 536_n, 535_n, 534_n, 533_n, 532_n, 532_n, 531_n, 530_n, 529_n, 528_n, 528_n, 527_n,
    526_n, 525_n, 525_n, 524_n, 523_n, 522_n, 522_n, 521_n, 520_n, 520_n, 519_n};
/// The same for G2.
inline constexpr std::array g2_discounts = {
    1000_n, 1000_n, 923_n, 884_n, 855_n, 832_n, 812_n, 796_n, 782_n, 770_n, 759_n, 749_n, 740_n,
    732_n, 724_n, 717_n, 711_n, 704_n, 699_n, 693_n, 688_n, 683_n, 679_n, 674_n, 670_n, 666_n,
    663_n, 659_n, 655_n, 652_n, 649_n, 646_n, 643_n, 640_n, 637_n, 634_n, 632_n, 629_n, 627_n,
    624_n, 622_n, 620_n, 618_n, 615_n, 613_n, 611_n, 609_n, 607_n, 606_n, 604_n, 602_n, 600_n,
    598_n, 597_n, 595_n, 593_n, 592_n, 590_n, 589_n, 587_n, 586_n, 584_n, 583_n, 582_n, 580_n,
    579_n, 578_n, 576_n, 575_n, 574_n, 573_n, 571_n, 570_n, 569_n, 568_n, 567_n, 566_n, 565_n,
    563_n, 562_n, 561_n, 560_n, 559_n, 558_n, 557_n, 556_n, 555_n, 554_n, 553_n, 552_n, 552_n,
    551_n, 550_n, 549_n, 548_n, 547_n, 546_n, 545_n, 545_n, 544_n, 543_n, 542_n, 541_n, 541_n,
    540_n, 539_n, 538_n, 537_n, 537_n, 536_n, 535_n, 535_n, 534_n, 533_n, 532_n, 532_n, 531_n,
    530_n, 530_n, 529_n, 528_n, 528_n, 527_n, 526_n, 526_n, 525_n, 524_n, 524_n};
}  // namespace precompile

template <class D>
NatOf<D> multiplications_cost(D& d, NatOf<D> pairs, NatOf<D> pair_gas, const auto& discounts) {
    return pairs * pair_gas * d.item_at(discounts, min(pairs, d.count(discounts)) - 1_n) / 1000_n;
}

template <class D>
Exit bls12_g1_add(D& d, const BytesOf<D>& input) {
    if (d.branch(!(d.length(input) == 256_n))) return Exit::precompile_failure;
    ASSAY_TRY(d.charge(375_n));
    const auto result = d.bls_g1_add(input);
    return answer(d, result);
}

template <class D>
Exit bls12_g2_add(D& d, const BytesOf<D>& input) {
    if (d.branch(!(d.length(input) == 512_n))) return Exit::precompile_failure;
    ASSAY_TRY(d.charge(600_n));
    const auto result = d.bls_g2_add(input);
    return answer(d, result);
}

template <class D>
Exit bls12_map_fp_to_g1(D& d, const BytesOf<D>& input) {
    if (d.branch(!(d.length(input) == 64_n))) return Exit::precompile_failure;
    ASSAY_TRY(d.charge(5500_n));
    const auto result = d.bls_map_to_g1(input);
    return answer(d, result);
}

template <class D>
Exit bls12_map_fp2_to_g2(D& d, const BytesOf<D>& input) {
    if (d.branch(!(d.length(input) == 128_n))) return Exit::precompile_failure;
    ASSAY_TRY(d.charge(23800_n));
    const auto result = d.bls_map_to_g2(input);
    return answer(d, result);
}

template <class D>
Exit bls12_g1_msm(D& d, const BytesOf<D>& input) {
    const auto size = d.length(input);
    if (d.branch(!(size != 0_n && size % 160_n == 0_n))) return Exit::precompile_failure;
    ASSAY_TRY(d.charge(multiplications_cost(d, size / 160_n, 12000_n, precompile::g1_discounts)));
    const auto result = d.bls_g1_msm(input);
    return answer(d, result);
}

template <class D>
Exit bls12_g2_msm(D& d, const BytesOf<D>& input) {
    const auto size = d.length(input);
    if (d.branch(!(size != 0_n && size % 288_n == 0_n))) return Exit::precompile_failure;
    ASSAY_TRY(d.charge(multiplications_cost(d, size / 288_n, 22500_n, precompile::g2_discounts)));
    const auto result = d.bls_g2_msm(input);
    return answer(d, result);
}

template <class D>
Exit bls12_pairing(D& d, const BytesOf<D>& input) {
    const auto size = d.length(input);
    if (d.branch(!(size != 0_n && size % 384_n == 0_n))) return Exit::precompile_failure;
    ASSAY_TRY(d.charge(37700_n + 32600_n * (size / 384_n)));
    const auto result = d.bls_pairing(input);
    return answer(d, result);
}

}  // namespace assay::generated
