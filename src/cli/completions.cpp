#include <iostream>

#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/shell/scripts.hpp"

namespace assay::cli {
namespace {

class Completions final : public Command {
public:
    Usage usage() override {
        return {"completions",
                "Print the script by which a shell completes assay's commands",
                {{"SHELL", &shell_, "bash, zsh or fish", "", true, {"bash", "zsh", "fish"}}}};
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"For bash; `source <(assay completions bash)` loads it", "assay completions bash"},
                {"For fish; `assay completions fish | source` loads it", "assay completions fish"}};
    }

    ExitStatus run() override {
        const Entry menu = make_menu();
        if (shell_ == "bash") {
            std::cout << bash_script(menu);
        } else if (shell_ == "zsh") {
            std::cout << zsh_script(menu);
        } else if (shell_ == "fish") {
            std::cout << fish_script(menu);
        } else {
            throw InputError("there are no completions for `" + shell_ +
                             "`; choose bash, zsh or fish");
        }
        return exit_passed;
    }

private:
    std::string shell_;
};

}  // namespace

std::unique_ptr<Command> completions_command() { return std::make_unique<Completions>(); }

}  // namespace assay::cli
