// Printed from spec/Term by ./dev generate. Do not edit.
#pragma once

#include <utility>

#include "base/word.hpp"
#include "term/pattern.hpp"

namespace assay::generated {

inline constexpr Word term_samples[] = {
    0_w,
    1_w,
    2_w,
    7_w,
    8_w,
    30_w,
    31_w,
    32_w,
    128_w,
    255_w,
    256_w,
    257_w,
    0xffffffffffffffff_w,
    0x10000000000000000_w,
    0x100000000000000000000000000000001_w,
    0x1000000000000000000000000000000000000000000000000_w,
    0x7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff_w,
    0x8000000000000000000000000000000000000000000000000000000000000000_w,
    0xfffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffe_w,
    0xffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff_w,
    0x5a4653ca673768565b41f775d6947d55cf3813d1_w,
    0xb1352f3e7b42d9eb760788f5870c03de1b3b71d90a0b468cb6e8b502fa0c3d17_w,
};

/// A digest of each function's values on all samples; see tests/term/meaning_test.cpp.
inline constexpr std::pair<term::Op, Word> operation_digests[] = {
    {term::Op::Add, 0x8d36cf90e4a980fa3b48fe5d67942605306b6cc75aa3caf3904589e3450ba26c_w},
    {term::Op::Sub, 0x56e15ed96593293536d5f719459d0b68ba4e8e85d7df61f210acb2b4c988b199_w},
    {term::Op::Mul, 0xfc0aee2b4b97388f889f29fd4c36e2c81d63f11a8ab13e03aebee62364a3180e_w},
    {term::Op::Div, 0x15cab3f4cbf3810bdaf8e4e37cc0b5088197222285cfa9ead3dea535c713f9c1_w},
    {term::Op::Sdiv, 0x9414b319dd836937e3746c29e78f06bfc0ef54a36f1b51110bd3d8a324e84161_w},
    {term::Op::Mod, 0x176e2da5d79f2fcda19fa33962bc8e66d2de00c2b09a212cbaf34c315e87e606_w},
    {term::Op::Smod, 0x5873ba0fcca3dcd787fb3e09d43c511feaa84271897ab85e1c133e2cf0ce677b_w},
    {term::Op::AddMod, 0x84fc5f5581aa2c573d41139eb4fbf2741c05a2fa772c0442f6dbc2b7813c73ce_w},
    {term::Op::MulMod, 0xd706f28e14faba7266cb0741b58fd25ebdd3906dc15eec836ee3c1ececa69a46_w},
    {term::Op::Exp, 0xfdeeb3cbb3b322cd6b906e983cf098046387200cae9240e6132a256811dd3134_w},
    {term::Op::SignExtend, 0x54eaf4f195ca547dada4b31937a1165218aa89f3b1f34009169b0b290c200ae3_w},
    {term::Op::Lt, 0x5d1ef134aa679e7eef75a91e1a416b86c8b4e630206b5e677fccb11e120a13c9_w},
    {term::Op::Slt, 0x6b9aa6fefaeaaafe921697a2e0f647fc6284d75ed923664f28c986fa941a7f78_w},
    {term::Op::Eq, 0x87e20c71745f89f2c38e2ed81e78263fcb9b3b8c62712226f3c0a9ce1d908cc0_w},
    {term::Op::And, 0xde566e251ec8f10ebaeb0ee827c11355b8c9c8fb8f190671b2547198d9f2994b_w},
    {term::Op::Or, 0xce30c60aef783365adb90516ac21336c3cfe130f587e26d34ae681d429e2f940_w},
    {term::Op::Xor, 0xc82c48f62921db43ef6747e127db2dd18b867297e5c329784e02d06d8f43257b_w},
    {term::Op::Not, 0x21de69110fc8bf77c771f5184deae711a2c3b624898526297072e6976f1494ce_w},
    {term::Op::Byte, 0xdb9fb6f4c5de575875fe2570288f5af2bb29a83c602b063a8e1f3b2d634436f9_w},
    {term::Op::Shl, 0x39dd09b93db76898460ec949551ddce140cbc22aaa5518a10229077482cf5660_w},
    {term::Op::Shr, 0x17fe42820332fcdbcf21e41a5c94fa1348176ba2fac4e0d29c532207287f6256_w},
    {term::Op::Sar, 0xb1f59f7e5ad3985c91a5acdecaf7ba951d7901eed55aa93ac6bbf21ed7b9bb31_w},
    {term::Op::Clz, 0x2d9a4900c0d53f8cd7a32f9615b163af982eafdd4e2a316c984679e566e24e43_w},
    {term::Op::Ite, 0x96fe401e537bb3bcab33b215a145a87391e475b597f0e5e466857e863cdecffc_w},
    {term::Op::Slice, 0x3f70d8b9f954b610edad89bc0e657e8564953c9d2b3b7ed6d307e325a3660aba_w},
    {term::Op::Concat, 0x44957c20ceaf974ba40efe686ebdae54379611cb21122252dd97597ba0873277_w},
    {term::Op::AddOverflows, 0x7f57cf3b4311380823984672ee274be8a981948e2c821f3c02a18110988afda9_w},
    {term::Op::MulOverflows, 0xfd03c4f24462b3c3805db722c0ef663292ab7c15a0536c61744d4010adf41def_w},
    {term::Op::MulHigh, 0xfe33b5e82a508fa9fcdbdfaf977f16613ee1eb590ac77fbf8cbdfa007a588dd5_w},
    {term::Op::MulDiv, 0x77d1f01aa43820df74603215ccbed1f88e7bf878feac18ba31a2fffa2e413460_w},
};

inline constexpr std::pair<term::Query, Word> query_digests[] = {
    {term::Query::BitLength, 0x484c41f79c36f3e0a2c57e9ab4027a8594881b773e314ec465480b343eab3507_w},
    {term::Query::TrailingZeros,
        0xb3c76ffb36904dd28bfe019d710f75fc8cbe07d816306d5c9bb4d64413bc389c_w},
    {term::Query::Runs, 0x7464125fbca63765f9b12d15af67dad3c0c378ceadecf4cfd0bc97561e2ea2_w},
    {term::Query::Same, 0x12658ab698349a83e99ad139427a3625f63031dcd9bd452575a6b3e85df982a5_w},
    {term::Query::Inverse, 0xd8d209c28a145a5a3a36ede662a801dd3df12e1a502994d15b05274fb687b7e4_w},
};

}  // namespace assay::generated
