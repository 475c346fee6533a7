// assay-fuzz TARGET SECONDS CORPUS [libFuzzer's options...]
// The seconds are the processor's, so that a busy machine does not shorten a campaign.
#include <algorithm>
#include <csignal>
#include <ctime>
#include <iostream>
#include <random>

#include "base/rlp.hpp"
#include "project/host.hpp"
#include "target.hpp"

// NOLINTBEGIN(*-naming): libFuzzer's
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t capacity);

namespace assay::fuzz {
namespace {

/// libFuzzer's callbacks have no argument to carry it.
struct Campaign {
    std::unique_ptr<Target> target;
    bool takes_rlp = false;
    std::clock_t end = 0;
    uint64_t runs = 0;
} campaign;

/// Changes, drops or repeats one item, at any depth.
Bytes mutate_item(const rlp::Item& item, std::minstd_rand& random) {
    Bytes out;
    if (!item.is_list) {
        constexpr size_t growth = 40;
        Bytes payload = to_bytes(item.payload);
        payload.resize(payload.size() + growth);
        payload.resize(LLVMFuzzerMutate(payload.data(), item.payload.size(), payload.size()));
        rlp::encode(out, payload);
        return out;
    }
    rlp::Reader items(item.payload);
    const size_t chosen = random() % std::max<size_t>(items.count(), 1);
    const size_t start = rlp::begin_list(out);
    for (size_t i = 0; !items.empty(); ++i) {
        const rlp::Item next = items.item();
        const size_t way = i == chosen ? random() % 16 : 0;
        if (i != chosen || way == 1) append(out, next.encoded);
        if (way != 0) append(out, mutate_item(next, random));
    }
    rlp::end_list(out, start);
    return out;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    char** const words = *arguments;
    const auto* listing = std::ranges::find(targets, *count > 3 ? words[1] : "", &Listing::name);
    if (listing == targets.end()) {
        for (const Listing& known : targets) std::cout << known.name << '\n';
        std::exit(*count == 1 ? 0 : 2);
    }
    campaign = {listing->make(), listing->takes_rlp, std::stol(words[2]) * CLOCKS_PER_SEC};
    if (const std::filesystem::path corpus = words[3]; is_directory(corpus)) {
        size_t number = 0;
        for (const Bytes& seed : campaign.target->seeds())
            project::write_file(corpus / ("seed-" + std::to_string(++number)), as_text(seed));
    }
    words[2] = words[0];
    *count -= 2;
    *arguments += 2;
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    campaign.target->run({data, size});
    // That signal makes libFuzzer print its figures and stop.
    if (++campaign.runs % 32 == 0 && std::clock() > campaign.end) std::raise(SIGUSR1);
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t capacity,
                                          unsigned seed) {
    std::minstd_rand random(seed);
    Bytes mutant;
    const auto mutate = [&] { mutant = mutate_item(rlp::Reader({data, size}).item(), random); };
    const bool suits = campaign.takes_rlp && size > 0 && data[0] >= 0xc0 && seed % 4 != 0;
    if (!suits || !takes(mutate) || mutant.size() > capacity)
        return LLVMFuzzerMutate(data, size, capacity);
    std::ranges::copy(mutant, data);
    return mutant.size();
}
// NOLINTEND(*-naming)

}  // namespace assay::fuzz
