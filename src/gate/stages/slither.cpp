// Slither reads the gate's own build, cut down to what ships. No setting, triage file or comment of
// the project's can hide a finding from it: only a waiver can let one through.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "base/strings.hpp"
#include "check/locator.hpp"
#include "gate/stages/tool.hpp"

namespace assay::gate {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// As `Source::path` has it.
std::string path_of(const Context& context, const std::string& name) {
    const fs::path file = (context.copy->folder / name).lexically_normal();
    const bool is_copied = file.native().starts_with(context.scratch.path().native());
    return file.lexically_relative(is_copied ? context.copy->folder
                                             : fs::path(context.project().root));
}

/// Gives their folder.
fs::path write_reports(const Context& context) {
    const fs::path folder = context.scratch.path() / "for-slither";
    std::set<std::string> missing = context.shipped_files;
    for (const fs::path& file : context.copy->reports) {
        std::string text = read_file(file);
        // These tags make Slither pass over re-entry and DELEGATECALL, whatever its flags.
        for (const char* tag : {"security non-reentrant", "security isDelegatecallProxy"}) {
            for (size_t at = 0; (at = text.find(tag, at)) != std::string::npos;) text[at] = '_';
        }
        Json report = Json::parse(text);
        for (const char* part : {"sources", "contracts"}) {
            Json kept = Json::object();
            for (const auto& [name, content] : report["output"][part].items()) {
                const std::string path = path_of(context, name);
                if (context.shipped_files.contains(path)) kept[name] = std::move(content);
                missing.erase(path);
            }
            report["output"][part] = std::move(kept);
        }
        if (report["output"]["sources"].empty()) continue;
        project::write_file(folder / file.filename(), report.dump());
    }
    if (!missing.empty()) throw NoAnswer("Slither cannot be given " + *missing.begin());
    return folder;
}

Finding finding_from(const Context& context, const Json& detected) {
    Finding finding{.name = detected.at("check"),
                    .message{trimmed(detected.at("description").get<std::string>())}};
    std::erase(finding.message, '\t');
    if (detected.at("elements").empty()) return finding;
    const Json* element = &detected.at("elements").front();
    const Json& place = element->at("source_mapping");
    const std::vector<project::Source>& sources = context.project().sources;
    const auto source = std::ranges::find(
        sources, path_of(context, place.value("filename_absolute", "")), &project::Source::path);
    if (source != sources.end() && place.at("start") < source->text.size()) {
        const auto index = static_cast<uint32_t>(source - sources.begin());
        finding.source = check::Locator(context.project())
                             .line_of({index, place.at("start"), place.at("length")});
        finding.contract_file = source->path;
    }
    const Json::json_pointer parent("/type_specific_fields/parent");
    while (element->contains(parent)) element = &element->at(parent);
    if (element->at("type") == "contract") finding.contract = element->at("name");
    return finding;
}

/// Even with --disallow-partial, Slither only logs some code that it cannot analyse, and goes on to
/// report success. Its log names no levels. It quotes sources, but never at the start of a line.
bool shows_whole_analysis(const std::string& log) {
    const auto has_line = [lines = "\n" + log](const std::string& start) {
        return lines.contains("\n" + start);
    };
    constexpr std::array failures{"Impossible to ", "Function not found",
                                  "crytic-compile returned an empty AST",
                                  "solc version is not supported", ". analyzed (0 contracts"};
    return has_line(". analyzed (") && std::ranges::none_of(failures, has_line);
}

}  // namespace

void run_slither(Context& context, Stage& stage) {
    const fs::path program = find_tool(context, "slither", "install slither-analyzer with pip");
    const fs::path reports = write_reports(context);
    const fs::path settings = reports / "settings";
    project::write_file(settings, "{}");
    const TimeLimit limit(context.options);
    const project::Completion done = project::run(
        {.program = program,
         .arguments = {".", "--config-file", settings, "--compile-force-framework", "foundry",
                       "--foundry-ignore-compile", "--foundry-build-info-directory", reports,
                       "--show-ignored-findings", "--exclude-medium", "--exclude-low",
                       "--exclude-informational", "--exclude-optimization", "--fail-none",
                       "--disallow-partial", "--json", "-", "--json-types",
                       "detectors,list-detectors,console"},
         .environment = context.copy->forge.environment,
         .folder = context.copy->folder,
         .stop = limit.token()});
    limit.check("slither");
    try {
        const Json report = Json::parse(done.output);
        if (done.status != 0 || report.at("success") != true) {
            reject("slither", {done.status, report.value("error", Json()).dump(), ""}, "failed");
        }
        const Json& results = report.at("results");
        const std::string log = results.at("console").at("stderr");
        if (!shows_whole_analysis(log)) {
            reject("slither", {.errors = log}, "did not analyse everything");
        }
        for (const Json& detected : results.value("detectors", Json::array())) {
            if (detected.at("impact") != "High") continue;
            stage.findings.push_back(finding_from(context, detected));
        }
        const auto is_high = [](const Json& detector) { return detector.at("impact") == "High"; };
        stage.summary =
            fmt::format("{} from {}", counted(stage.findings.size(), "finding"),
                        counted(std::ranges::count_if(results.at("list-detectors"), is_high),
                                "high-impact detector"));
    } catch (const Json::exception&) {
        reject("slither", done, "printed no report");
    }
}

}  // namespace assay::gate
