#include <chrono>
#include <iostream>
#include <span>

#include "base/error.hpp"
#include "generator.hpp"
#include "report/drt.hpp"
#include "tools/drt/saved.hpp"

namespace assay::differential {
namespace {

constexpr const char* usage = R"(usage: assay-differential serve
       assay-differential print|reach assay|eels CASES SEED
       assay-differential compare|detect assay|eels CASES SEED MODEL IMPLEMENTATION

serve answers requests with the C++ EVM. The others generate cases that suit assay or EELS.
detect is compare without shrinking or saving.)";

/// A case runs as users run it, and in one of the ways that short code on this processor would not.
int serve() {
    using enum evm::Decoding;
    constexpr crypto::Cpu portable = crypto::Cpu::portable;
    evm::Evm usual;
    std::array others = {evm::Evm(crypto::this_cpu(), at_once), evm::Evm(portable, at_once),
                         evm::Evm(portable, when_hot), evm::Evm()};
    // With a tracer, it steps.
    evm::Tracer idle;
    others.back().set_tracer(&idle);
    for (std::string line; std::getline(std::cin, line);) {
        const Case asked = read_case(line);
        const std::string reply = reply_to(usual, asked);
        const std::string second = reply_to(others[line.size() % others.size()], asked);
        std::cout << (reply == second ? reply : "[" + reply + "," + second + "]") << '\n';
        if (std::cin.rdbuf()->in_avail() <= 0) std::cout.flush();
    }
    return 0;
}

int compare(const drt::Campaign& campaign) {
    const auto start = std::chrono::steady_clock::now();
    report::DrtRun run{.outcome = drt::run(campaign), .seed = campaign.seed};
    run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (run.outcome.failure && campaign.shrink_seconds != 0) {
        run.saved_as = drt::default_file_of(*run.outcome.failure);
        drt::save(*run.outcome.failure, *run.saved_as);
    }
    std::cout << report::to_text(run);
    return run.outcome.failure ? 1 : 0;
}

int run(std::span<const std::string> words) {
    if (words.size() == 1 && words[0] == "serve") return serve();
    if (words.size() < 4 || (words[1] != "assay" && words[1] != "eels")) throw InputError(usage);
    const Audience audience = words[1] == "eels" ? Audience::eels : Audience::assay;
    const uint64_t cases = parse_word(words[2]).low();
    const uint64_t seed = parse_word(words[3]).low();
    if (cases == 0) throw InputError("there must be at least one case");
    evm::Evm evm;
    const drt::Generator generator = [&](drt::Choices& choices) {
        return write_case(random_case(choices, evm, audience));
    };
    if (words.size() == 4 && words[0] == "reach") {
        return measure_reach(generator, seed, cases, std::cout) ? 0 : 1;
    }
    if (words.size() == 4 && words[0] == "print") {
        for (uint64_t i = 0; i < cases; ++i)
            std::cout << drt::generate(generator, seed, i).input << '\n';
        return 0;
    }
    if (words.size() != 6 || (words[0] != "compare" && words[0] != "detect"))
        throw InputError(usage);
    return compare({.commands = {words[4], words[5], audience == Audience::eels ? 300.0 : 30.0},
                    .generator = generator,
                    .seed = seed,
                    .cases = cases,
                    .shrink_seconds = words[0] == "detect" ? 0.0 : 60.0});
}

}  // namespace
}  // namespace assay::differential

int main(int argc, char** argv) {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    try {
        return assay::differential::run(std::vector<std::string>(argv + 1, argv + argc));
    } catch (const assay::InputError& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
