#pragma once

#include <string>

/// The command lines of both programs. They are compiled together, as CLI11 is slow to compile.
namespace lotka::cli {

struct FiguresArguments;

constexpr const char* resume_help = "Go on from the runs that --out already holds";
constexpr const char* replace_help = "Replace what --out holds, even if it is other or better work";

/// Does what the arguments of `lotka-cli` say, prints any error, and returns the exit status.
int runCommand(int argc, char** argv);

/// `runWindowCommand` does the same for `lotka`, by calling `open_window` or `write_figures`.
using WindowCommand = int (*)(const FiguresArguments& arguments, char** argv);
int runWindowCommand(int argc, char** argv, WindowCommand open_window, WindowCommand write_figures);

std::string policyList();
/// Every policy called `name`, with its parameters. Throws InputError if there is none.
std::string policyHelp(const std::string& name);
/// docs/reference.md: every setting and every policy.
std::string referenceMarkdown();

} // namespace lotka::cli
