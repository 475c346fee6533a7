// Other programs, run with no shell. Failures throw std::system_error.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace assay {

/// An open file or pipe. No program inherits it unless a `Launch` says so.
class Descriptor {
public:
    Descriptor() = default;
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    static Descriptor reading(const std::filesystem::path& file);
    /// Makes the file, which only its owner can read.
    static Descriptor writing(const std::filesystem::path& file);
    /// The end to read, and the end to write.
    static std::pair<Descriptor, Descriptor> pipe();

    /// Negative once it is closed.
    [[nodiscard]] int number() const { return number_; }

private:
    /// Takes over what a system call gave.
    static Descriptor adopt(int number, const std::string& action);

    int number_ = -1;
};

struct Launch {
    /// The program's path, and its arguments.
    std::vector<std::string> command;
    /// Each as "NAME=value". If there is no list, it gets ours.
    std::optional<std::vector<std::string>> environment{};
    std::filesystem::path folder = ".";
    /// Numbers of Descriptors, which become its 0, 1, 2 and so on.
    std::vector<int> streams;
    /// Then all that it starts can be killed with it, but it loses the terminal and Ctrl-C.
    bool has_own_group = true;
    /// Runs between fork and exec, so it must not allocate. False stops the program from starting.
    std::function<bool()> prepare = [] { return true; };
};

/// A program that cannot be started says why on its standard error, and ends with status 127.
class Process {
public:
    explicit Process(Launch launch);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    /// Kills it, if `finish` was not called.
    ~Process();

    /// Its id is not given up before `finish`, so until then any thread may call this.
    void kill() const;
    [[nodiscard]] bool has_ended() const;
    void await_end() const;
    /// Waits for its end, and gives its status as `waitpid` does.
    int finish();

private:
    pid_t id_ = -1;
    bool has_own_group_;
    std::optional<int> status_;
};

/// For `Launch::prepare`. A limit that is lower already stays.
void limit_resource(int resource, size_t most);

}  // namespace assay
