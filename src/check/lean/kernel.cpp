#include "check/lean/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/environment.hpp"
#include "base/file.hpp"
#include "base/timed_stop.hpp"
#include "project/host.hpp"

namespace assay::check::lean {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::minutes longest_run{10};
constexpr size_t longest_quote = 600;

constexpr unsigned char words[] = {
#embed "Evm/Primitive/Word.lean"
};
constexpr unsigned char operations[] = {
#embed "Term/Meaning.lean"
};
constexpr unsigned char judge[] = {
#embed "Judge.lean"
};

/// Thrown with what to tell the user.
struct Fault {
    std::string text;
};

/// Lean's first error, on one line.
std::string first_error(const project::Completion& done) {
    std::string text = done.output + done.errors;
    if (const size_t error = text.find("error"); error != std::string::npos) {
        text.erase(0, text.rfind('\n', error) + 1);
    }
    text.resize(std::min(text.find_last_not_of('\n') + 1, longest_quote));
    std::ranges::replace(text, '\n', ' ');
    return text.empty() ? fmt::format("it ended with status {}", done.status) : text;
}

/// Elaborates MODULE.lean into MODULE.olean, and gives what it prints.
std::string elaborate(const fs::path& folder, const std::string& module, const std::string& source,
                      const std::stop_token& stop) {
    const auto lean = project::find_program("lean");
    if (!lean) throw Fault{"`lean` is not on the PATH"};
    project::write_file(folder / (module + ".lean"), source);

    const TimedStop halt(longest_run, stop);
    project::Invocation invocation{.program = *lean,
                                   .arguments = {"-o", module + ".olean", module + ".lean"},
                                   .environment = {"LEAN_PATH=" + folder.string()},
                                   .folder = folder,
                                   .stop = halt.token()};
    for (const char* name : {"ELAN_HOME", "ELAN_TOOLCHAIN"}) {
        const auto value = environment_variable(name);
        if (value) invocation.environment.push_back(name + ("=" + *value));
    }
    const project::Completion done = project::run(invocation);
    if (halt.has_struck()) throw Fault{"Lean was stopped before it had finished"};
    if (done.status != 0) throw Fault{"Lean says: " + first_error(done)};
    return done.output;
}

}  // namespace

std::string meaning_of_terms() {
    const std::string second(std::begin(operations), std::end(operations));
    // Its first line imports the words.
    return std::string(std::begin(words), std::end(words)) + second.substr(second.find('\n'));
}

std::optional<std::string> Kernel::fault_of(const std::string& source,
                                            const std::string& proposition) {
    const auto compiled = [&](const std::string& module, const std::string& text) {
        const project::ScratchFolder scratch;
        if (!meaning_.empty()) project::write_file(scratch.path() / "Assay.olean", meaning_);
        elaborate(scratch.path(), module, text, stop_);
        return read_file(scratch.path() / (module + ".olean"));
    };
    try {
        {
            const std::scoped_lock lock(mutex_);
            if (meaning_.empty()) meaning_ = compiled("Assay", meaning_of_terms());
        }
        const std::string proof = compiled("Proof", source);

        const project::ScratchFolder court;
        project::write_file(court.path() / "Assay.olean", meaning_);
        project::write_file(court.path() / "Proof.olean", proof);
        const std::string trial = std::string(std::begin(judge), std::end(judge)) +
                                  "def Assay.statement : Prop :=\n" + proposition + "\n#judge\n";
        const std::string verdict = elaborate(court.path(), "Judge", trial, stop_);
        if (verdict == "accepted\n") return std::nullopt;
        return first_error({.output = verdict});
    } catch (const Fault& fault) {
        return fault.text;
    }
}

}  // namespace assay::check::lean
