#include "tests/support/helm.h"

#include <fmt/core.h>

#include "base/files.h"

namespace usher::test {

ProcessResult RunHelmOnChart(const std::string& subcommand, const json& values, const Command& flags) {
  Command command = {FindProgram("helm"),        subcommand,  "usher", GetSourcePath("manifests/chart"),
                     "--namespace=usher-system", "--values=-"};
  command.append_range(flags);
  return RunCommand(command, {.input = values.dump()});
}

std::vector<json> RenderChart(const json& values, const Command& flags) {
  const ProcessResult helm = RunHelmOnChart("template", values, flags);
  if (helm.exit_status != 0) throw std::runtime_error(helm.standard_error);
  const TempDir directory;
  WriteFile(directory / "rendered.yaml", helm.standard_output);
  return ReadManifests(directory.GetPath());
}

const json& FindObject(const std::vector<json>& objects, std::string_view kind, std::string_view name) {
  for (const json& object : objects) {
    if (object.value("kind", "") == kind && object["metadata"].value("name", "") == name) return object;
  }
  throw std::runtime_error(fmt::format("{} {} not found", kind, name));
}

}  // namespace usher::test
