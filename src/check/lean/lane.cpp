#include "check/lean/lane.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "crypto/keccak.hpp"
#include "project/host.hpp"

namespace assay::check::lean {
namespace {

namespace fs = std::filesystem;

constexpr size_t key_size = 12;
constexpr size_t largest_proof = size_t{16} << 20U;

constexpr std::string_view preamble = R"(import Assay

/-!
The solver could not decide this. Replace `sorry` with a proof, put any lemmas above it, and run
`assay prove --lean` again. Keep the names of this file and of the theorem. (Format 1.)
-/
open Evm

)";

constexpr std::string_view lakefile = R"(name = "proofs"
defaultTargets = ["Assay"]

[[lean_lib]]
name = "Assay"
)";

std::string theorem_of(const Statement& statement) {
    std::string text =
        fmt::format("theorem obligation {} :\n{} := by\n", statement.binders, statement.body);
    if (!statement.introductions.empty()) text += "  intro";
    for (const std::string& name : statement.introductions) text += " " + name;
    return text + (statement.introductions.empty() ? "" : "\n") + "  sorry\n";
}

std::string key_of_text(std::string_view theorem) {
    return to_hex(crypto::keccak256(as_bytes(theorem))).substr(2, key_size);
}

std::string source_in(const fs::path& file) {
    std::string source = read_text(file, largest_proof);
    std::erase(source, '\r');
    return source;
}

bool is_untouched(std::string_view source, const std::string& key) {
    return source.starts_with(preamble) && key_of_text(source.substr(preamble.size())) == key;
}

bool has_label(const fs::path& file, const std::string& label) {
    return file.stem().stem() == label;
}

std::string shown(const fs::path& file) { return fs::proximate(file).string(); }

std::string key_of(const Statement& statement) { return key_of_text(theorem_of(statement)); }

std::string label_of(const Result& result) {
    std::string label = result.contract + "." + result.name;
    const auto is_foreign = [](unsigned char letter) {
        return std::isalnum(letter) == 0 && letter != '.';
    };
    std::ranges::replace_if(label, is_foreign, '_');
    return label;
}

}  // namespace

Lane::Lane(fs::path folder, std::stop_token stop)
    : folder_(std::move(folder)), kernel_(std::move(stop)) {
    if (!fs::exists(folder_)) return;
    std::error_code error;
    const std::set<fs::path> files(fs::directory_iterator(folder_, error), {});
    if (error) throw InputError(folder_.string() + ": cannot read proofs: " + error.message());
    for (const fs::path& file : files) {
        const std::string ending = file.stem().extension();
        if (file.extension() != ".lean" || ending.size() != 1 + key_size) continue;
        const std::string key = ending.substr(1);
        std::string source = source_in(file);
        if (is_untouched(source, key)) {
            untouched_.emplace(key, file);
        } else {
            proofs_.emplace(key, Proof{file, std::move(source)});
        }
    }
}

bool Lane::is_offered(const Statement& statement) {
    const auto [first, last] = proofs_.equal_range(key_of(statement));
    const std::scoped_lock lock(mutex_);
    return std::any_of(first, last, [&](const auto& entry) {
        const auto judged = entry.second.faults.find(statement.proposition());
        return judged == entry.second.faults.end() || !judged->second;
    });
}

bool Lane::accepts(const Statement& statement) {
    const std::string proposition = statement.proposition();
    const auto [first, last] = proofs_.equal_range(key_of(statement));
    for (Proof& proof : std::ranges::subrange(first, last) | std::views::values) {
        std::unique_lock lock(mutex_);
        if (!proof.faults.contains(proposition)) {
            lock.unlock();
            const auto fault = kernel_.fault_of(proof.source, proposition);
            lock.lock();
            proof.faults.emplace(proposition, fault);
        }
        if (!proof.faults.at(proposition)) return true;
    }
    return false;
}

bool Lane::honours(const Theorems& theorems) {
    const auto is_accepted = [&](const auto& entry) { return accepts(entry.second); };
    return std::ranges::count_if(theorems.on_credit, is_accepted) == std::ssize(theorems.on_credit);
}

void Lane::report(std::span<const std::pair<Result*, const Theorems*>> results) {
    struct Group {
        std::set<std::string> keys;
        Result* weakest = nullptr;
    };
    std::map<std::string, Group> groups;
    for (const auto& [result, theorems] : results) {
        const std::string label = label_of(*result);
        Group& group = groups[label];
        if (group.weakest == nullptr || result->verdict < group.weakest->verdict)
            group.weakest = result;
        for (const auto& entry : theorems->on_credit) group.keys.insert(key_of(entry.second));
        if (result->verdict != Verdict::unknown && result->verdict != Verdict::bounded) continue;
        for (const Statement& statement : theorems->open | std::views::values) {
            group.keys.insert(key_of(statement));
            result->remarks.push_back(leave_open(label, statement));
        }
        if (theorems->open.empty() && result->verdict == Verdict::unknown) {
            result->remarks.emplace_back("the solver left nothing open that can be put to Lean");
        }
    }
    for (const auto& [label, group] : groups) {
        for (const std::string& file : sweep(label, group.keys)) {
            group.weakest->remarks.push_back(fmt::format(
                "the proof in {} is stale: the code no longer gives that statement", file));
        }
    }
}

std::string Lane::leave_open(const std::string& label, const Statement& statement) {
    const std::string key = key_of(statement);
    const std::scoped_lock lock(mutex_);
    if (const auto found = proofs_.find(key); found != proofs_.end()) {
        Proof& proof = found->second;
        const auto judged = proof.faults.find(statement.proposition());
        if (judged != proof.faults.end() && judged->second) {
            return fmt::format("the proof in {} was refused: {}", shown(proof.file),
                               *judged->second);
        }
    }
    const fs::path file = folder_ / fmt::format("{}.{}.lean", label, key);
    const auto create = [](const fs::path& path, std::string_view text) {
        if (!fs::exists(fs::symlink_status(path))) project::write_file(path, text);
    };
    create(file, std::string(preamble) + theorem_of(statement));
    // These two are for the user's editor. No verdict depends on them.
    create(folder_ / "Assay.lean", meaning_of_terms());
    create(folder_ / "lakefile.toml", lakefile);
    return "to close it in Lean, prove " + shown(file);
}

std::vector<std::string> Lane::sweep(const std::string& label, const std::set<std::string>& keys) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [key, file] : untouched_) {
        if (!has_label(file, label) || keys.contains(key) || !fs::exists(file)) continue;
        // The user may have begun on it since the run did.
        if (is_untouched(source_in(file), key)) fs::remove(file);
    }
    std::vector<std::string> stale;
    for (const auto& [key, proof] : proofs_) {
        if (has_label(proof.file, label) && !keys.contains(key)) stale.push_back(shown(proof.file));
    }
    return stale;
}

}  // namespace assay::check::lean
