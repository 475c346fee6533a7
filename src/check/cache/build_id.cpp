#include "check/cache/build_id.hpp"

#ifdef __ELF__
#include <link.h>
#endif

#include <cstring>
#include <filesystem>
#include <span>
#include <string_view>

#include "project/compiler.hpp"

namespace assay::check {

#ifdef __ELF__
namespace {

std::string_view id_among(std::string_view notes, size_t alignment) {
    const auto padded = [&](size_t size) { return (size + alignment - 1) / alignment * alignment; };
    for (ElfW(Nhdr) note; notes.size() >= sizeof note;) {
        std::memcpy(&note, notes.data(), sizeof note);
        const size_t start = padded(sizeof note + note.n_namesz);
        if (start + note.n_descsz > notes.size()) break;
        if (note.n_type == NT_GNU_BUILD_ID && notes.substr(sizeof note).starts_with("GNU"))
            return notes.substr(start, note.n_descsz);
        notes.remove_prefix(std::min(notes.size(), padded(start + note.n_descsz)));
    }
    return {};
}

std::string_view id_of(const dl_phdr_info& object) {
    for (const ElfW(Phdr) & segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
        if (segment.p_type != PT_NOTE) continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        const auto* notes = reinterpret_cast<const char*>(object.dlpi_addr + segment.p_vaddr);
        const auto id = id_among({notes, segment.p_memsz}, std::max<size_t>(segment.p_align, 4));
        if (!id.empty()) return id;
    }
    return {};
}

}  // namespace

std::optional<std::string> build_id() {
    std::vector<dl_phdr_info> objects;
    dl_iterate_phdr(
        [](dl_phdr_info* object, size_t, void* list) {
            static_cast<decltype(objects)*>(list)->push_back(*object);
            return 0;
        },
        &objects);
    if (objects.empty() || id_of(objects.front()).empty()) return std::nullopt;
    std::string all;
    for (const dl_phdr_info& object : objects) {
        // The kernel's own library has a name but no file, and no part in a proof.
        const std::filesystem::path file = object.dlpi_name;
        std::error_code no_file;
        if (!file.empty() && !std::filesystem::is_regular_file(file, no_file)) continue;
        const std::string_view id = id_of(object);
        all += id.empty() && !file.empty() ? project::program_fingerprint(file) : std::string(id);
    }
    return all;
}
#else
std::optional<std::string> build_id() { return std::nullopt; }
#endif

}  // namespace assay::check
