#include <gtest/gtest.h>

#include "base/file.hpp"
#include "target.hpp"

namespace assay::fuzz {
namespace {

class Fuzzed : public testing::TestWithParam<Listing> {};

TEST_P(Fuzzed, TakesItsSeedsAndSurvivesWhatOnceFailed) {
    const std::unique_ptr<Target> target = GetParam().make();
    const std::vector<Bytes> seeds = target->seeds();
    EXPECT_FALSE(seeds.empty());
    for (size_t i = 0; i < seeds.size(); ++i) {
        SCOPED_TRACE("seed " + std::to_string(i + 1));
        EXPECT_TRUE(target->run(seeds[i]));
        EXPECT_NO_THROW(target->run(ByteView(seeds[i]).first(seeds[i].size() / 2)));
    }
    const auto folder = std::filesystem::path("tests/fuzz/failed") / GetParam().name;
    if (!exists(folder)) return;
    for (const auto& file : std::filesystem::directory_iterator(folder))
        EXPECT_NO_THROW(target->run(as_bytes(read_file(file.path())))) << file.path();
}

INSTANTIATE_TEST_SUITE_P(Each, Fuzzed, testing::ValuesIn(targets),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace assay::fuzz
