#include "cli/command.h"

#include <algorithm>
#include <iostream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/core.h>

#include "base/spelling.h"
#include "cli/flags/config_file.h"
#include "cli/output.h"
#include "cli/serve/serve.h"
#include "json/json_writer.h"

namespace usher {
namespace {

Command MakeServeCommand() {
  const auto options = std::make_shared<ServeOptions>();
  return {.name = "serve",
          .summary = "Serve admission reviews over HTTPS",
          .examples = "usher serve --state examples/\nusher serve --config config.yaml --mode audit",
          .flags = MakeServeFlags(*options),
          .run = [options](const std::vector<std::string>&) {
            RunServer(*options);
            return kSuccess;
          }};
}

void AddFlag(CLI::App& parser, const Flag& flag) {
  const std::string names = flag.short_name.empty() ? flag.name : flag.short_name + "," + flag.name;
  if (flag.arity == Flag::Arity::kNone) {
    parser.add_flag(names, flag.help);
    return;
  }
  CLI::Option* option = parser.add_option(names, CLI::callback_t(), flag.help);
  option->type_name(flag.placeholder)->default_str(flag.default_text)->take_all();
  if (flag.arity == Flag::Arity::kList) option->delimiter(',');
}

void AddCommand(CLI::App& app, const Command& command, const Flag& config_flag,
                std::vector<std::string>& arguments) {
  CLI::App& parser = *app.add_subcommand(command.name, command.summary);
  parser.footer("Examples:\n  " + JoinStrings(SplitString(command.examples, '\n'), "\n  "));
  if (const auto& [placeholder, help, is_variadic] = command.arguments; !placeholder.empty()) {
    CLI::Option* option = parser.add_option(placeholder, arguments, help)->type_name("");
    option->required(is_variadic)->expected(1, is_variadic ? -1 : 1);
  }
  AddFlag(parser, config_flag);
  for (const Flag& flag : command.flags) AddFlag(parser, flag);
}

void ApplyParsedFlag(const CLI::App& parser, const Flag& flag) {
  const CLI::results_t& values = parser.get_option(flag.name)->results();
  try {
    if (!values.empty()) flag.set_values(values);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(fmt::format("{}: {}", flag.name, error.what()));
  }
}

// Throws if `parser` has an unrecognised argument, suggesting the closest command or flag.
void RejectUnknownArguments(const CLI::App& parser) {
  const std::vector<std::string> unknown = parser.remaining();
  if (unknown.empty()) return;
  std::vector<std::string> names;
  for (const CLI::App* command : parser.get_subcommands({})) names.push_back(command->get_name());
  for (const CLI::Option* option : parser.get_options()) names.push_back(option->get_name());
  const std::string_view name = SplitString(unknown.front(), '=').front();
  const std::string suggestion =
      FormatSuggestion(name, std::vector<std::string_view>(std::from_range, names));
  throw std::invalid_argument(
      fmt::format("unknown argument {}{} (see --help)", QuoteString(name), suggestion));
}

}  // namespace

std::vector<Command> MakeCommands() {
  return {MakeServeCommand(), MakeReviewCommand(), MakeScanCommand(), MakeRulesCommand()};
}

Flag MakeConfigFlag(std::string& file) {
  return MakeStringFlag("--config", "FILE",
                        "YAML map of flag names, without dashes, to values; flags override it", file);
}

int RunCommandLine(int argc, const char* const* argv) {
  CLI::App app("An admission webhook for clusters that mix latency-sensitive and batch workloads.", "usher");
  app.set_version_flag("--version", "usher " USHER_VERSION);
  app.require_subcommand(0, 1)->allow_extras();
  const std::vector<Command> commands = MakeCommands();
  std::string config_file;
  const Flag config_flag = MakeConfigFlag(config_file);
  std::vector<std::string> arguments;
  std::vector<Flag> all_flags;
  for (const Command& command : commands) {
    AddCommand(app, command, config_flag, arguments);
    all_flags.append_range(command.flags);
  }
  try {
    app.parse(argc, argv);
    RejectUnknownArguments(app);
    if (app.get_subcommands().empty()) {
      std::cerr << app.help();
      return kError;
    }
    const CLI::App& parser = *app.get_subcommands().front();
    RejectUnknownArguments(parser);
    const Command& command = *std::ranges::find(commands, parser.get_name(), &Command::name);
    ApplyParsedFlag(parser, config_flag);
    if (!config_file.empty()) ApplyConfigFile(config_file, command.flags, all_flags);
    for (const Flag& flag : command.flags) ApplyParsedFlag(parser, flag);
    const ExitStatus status = command.run(arguments);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return status;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kSuccess : kError;
  } catch (const std::exception& error) {
    PrintErrors({error.what()});
    return kError;
  }
}

}  // namespace usher
