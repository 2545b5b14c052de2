#include "offline/manifest_input.h"

#include <algorithm>
#include <cctype>
#include <iostream>
#include <iterator>

#include <fmt/core.h>

#include "base/files.h"
#include "cache/manifest_loader.h"
#include "model/apimachinery/manifests.h"
#include "model/kubernetes/pod.h"
#include "model/kubernetes/resources.h"
#include "model/kubernetes/workload.h"

namespace usher {
namespace {

struct ManifestValidator {
  // Adds the errors of `manifest` to `errors`. Returns true if it has none.
  bool ValidateObject() {
    const size_t initial_error_count = errors.size();
    const Value object = manifest.GetObject();
    const Value metadata = object["metadata"];
    // The API server requires a CRD's kind to be a DNS label, ignoring case.
    if (!std::ranges::all_of(object["kind"].AsString(),
                             [](unsigned char c) { return std::isalnum(c) || c == '-'; }))
      AddError(FieldPath("kind"), "must be alphanumeric, such as Pod or CronJob");
    ValidateMetadata(metadata, FieldPath("metadata"));
    const bool has_name =
        !metadata["name"].AsString().empty() || !metadata["generateName"].AsString().empty();
    if (!has_name && errors.size() == initial_error_count)
      AddError(FieldPath("metadata.name"), "is required");
    if (GetPodResource().MatchesObject(object)) ValidatePodSpec(object, FieldPath());
    if (const WorkloadKind* kind = WorkloadKind::FindKind(object)) {
      const FieldPath path(kind->template_path);
      ValidateMetadata(kind->GetTemplate(object)["metadata"], path.Child("metadata"));
      ValidatePodSpec(kind->GetTemplate(object), path);
    }
    return errors.size() == initial_error_count;
  }

  void AddError(const FieldPath& path, std::string_view message) {
    errors.push_back(fmt::format("{}: {} {}", manifest.FormatLocation(path), path.ToString(), message));
  }

  void ValidateString(Value value, const FieldPath& path) {
    if (value && !value.IsString()) AddError(path, "must be a string; quote the value");
  }

  void ValidateMap(Value value, const FieldPath& path) {
    if (value && !value.IsObject()) AddError(path, "must be a map");
  }

  void ValidateMetadata(Value metadata, const FieldPath& path) {
    for (const char* field : {"name", "namespace"}) ValidateString(metadata[field], path.Child(field));
    for (const char* field : {"labels", "annotations"}) {
      ValidateMap(metadata[field], path.Child(field));
      for (const Value entry : metadata[field].GetMembers())
        ValidateString(entry, path.Child(field).Key(entry.GetKey()));
    }
  }

  void ValidatePodSpec(Value pod, const FieldPath& path) {
    const Value containers = pod["spec"][kContainers];
    if (!containers.IsArray() || containers.empty())
      AddError(path.Child("spec.containers"), "must list at least one container");
    ForEachContainer(pod, [&](Value container, ContainerIndex index) {
      const FieldPath container_path = path.Child(index.GetPath().ToString());
      ValidateMap(container, container_path);
      ValidateResources(container["resources"], container_path.Child("resources"));
    });
    ValidateResources(pod["spec"]["resources"], path.Child("spec.resources"));
  }

  void ValidateResources(Value resources, const FieldPath& path) {
    ValidateMap(resources, path);
    for (const std::string_view field : {kRequests, kLimits}) {
      ValidateMap(resources[field], path.Child(field));
      for (const Value quantity : resources[field].GetMembers()) {
        if (!Quantity::FromJson(quantity))
          AddError(path.Child(field).Key(quantity.GetKey()), "must be a quantity, such as 500m or 2Gi");
      }
    }
  }

  const Manifest& manifest;
  std::vector<std::string>& errors;
};

void AddManifests(const std::string& file, std::string_view text, ManifestInput& input) {
  Result<std::vector<LocatedDocument>> objects = ParseManifestsWithLines(text);
  if (!objects) return input.errors.push_back(fmt::format("{}: {}", file, objects.error()));
  for (LocatedDocument& object : *objects) {
    Manifest manifest{file, std::move(object)};
    if (ManifestValidator{manifest, input.errors}.ValidateObject())
      input.manifests.push_back(std::move(manifest));
  }
}

void AddPath(const std::string& path, ManifestInput& input) {
  if (path == "-") return AddManifests("<stdin>", std::string(std::istreambuf_iterator(std::cin), {}), input);
  for (const std::filesystem::path& file : ListManifestFiles(path)) {
    try {
      AddManifests(file.string(), ReadFile(file), input);
    } catch (const std::runtime_error& error) {
      input.errors.emplace_back(error.what());
    }
  }
}

}  // namespace

std::string Manifest::FormatLocation(const FieldPath& path) const {
  return fmt::format("{}:{}", file, source.lines.FindLine(path));
}

ManifestInput ReadManifestInput(std::span<const std::string> paths) {
  ManifestInput input;
  for (const std::string& path : paths) {
    try {
      AddPath(path, input);
    } catch (const std::filesystem::filesystem_error& error) {
      input.errors.push_back(fmt::format("cannot read {}: {}", path, error.code().message()));
    }
  }
  // Otherwise `helm template | usher review -` would succeed when helm fails.
  if (input.manifests.empty() && input.errors.empty()) input.errors.emplace_back("the input has no objects");
  return input;
}

}  // namespace usher
