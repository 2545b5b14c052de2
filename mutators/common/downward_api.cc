#include "mutators/common/downward_api.h"

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

namespace usher {
namespace {

// The value completes the key. A container name would not fit in the 63 characters of an annotation name.
constexpr std::string_view kQuantityAnnotationPrefix = "usher.internal/quantity-";
constexpr std::string_view kResourceFieldRef = "resourceFieldRef";

class ReferenceInliner {
 public:
  ReferenceInliner(MutableValue pod, const ReferenceResolver& resolve) : pod_(pod), resolve_(resolve) {}

  void InlineVariables(MutableValue container) {
    for (const MutableValue variable : container["env"].GetItems()) {
      const auto value = EvaluateSelector(variable["valueFrom"][kResourceFieldRef], container);
      if (!value) continue;
      variable.RemoveMember("valueFrom");
      variable.SetMember("value", *value);
    }
  }

  // `source` is a volume, or a source of a projected volume.
  void InlineVolumeItems(MutableValue source) {
    for (const MutableValue item : source["downwardAPI"]["items"].GetItems()) {
      const auto value = EvaluateSelector(item[kResourceFieldRef], {});
      if (!value) continue;
      const std::string key = std::string(kQuantityAnnotationPrefix) + *value;
      item.RemoveMember(kResourceFieldRef);
      const MutableValue field_selector = item.EnsureObject("fieldRef");
      field_selector.SetMember("apiVersion", "v1");
      field_selector.SetMember("fieldPath", "metadata.annotations['" + key + "']");
      annotations_.emplace(key, *value);
    }
  }

  // Sets the annotations that the inlined volume items read, in one pass over the existing ones.
  void WriteAnnotations() {
    if (annotations_.empty()) return;
    const MutableValue annotations = pod_.EnsureObject("metadata").EnsureObject("annotations");
    for (const MutableValue annotation : annotations.GetMembers()) {
      const auto found = annotations_.find(annotation.GetKey());
      if (found == annotations_.end()) continue;
      annotation.Assign(found->second);
      annotations_.erase(found);
    }
    for (const auto& [key, value] : annotations_) annotations.AddMember(key, value);
  }

 private:
  // Returns the text that replaces `selector`, or nullopt to keep it.
  std::optional<std::string> EvaluateSelector(Value selector, Value default_container) {
    const std::string_view path = selector["resource"].AsString();
    const size_t dot = path.find('.');
    if (dot == std::string_view::npos) return std::nullopt;
    const std::string_view container_name = selector["containerName"].AsString();
    const ResourceReference reference{
        .container = container_name.empty() ? default_container : FindContainer(container_name),
        .field_name = path.substr(0, dot),
        .resource = path.substr(dot + 1)};
    if (!reference.container || (reference.field_name != kRequests && reference.field_name != kLimits) ||
        (reference.resource != kCpu && reference.resource != kMemory))
      return std::nullopt;
    const auto to_integer = [&](const Quantity& quantity) {
      return reference.resource == kCpu ? quantity.ToMilli() : quantity.ToUnits();
    };
    const Quantity given_divisor = Quantity::FromJsonOrZero(selector["divisor"]);
    const int64_t divisor = to_integer(given_divisor.IsZero() ? Quantity(1) : given_divisor);
    const int64_t dividend = to_integer(resolve_(reference));
    if (dividend <= 0 || divisor <= 0) return std::nullopt;
    return std::to_string((dividend - 1) / divisor + 1);
  }

  Value FindContainer(std::string_view name) {
    if (containers_.empty()) {
      ForEachContainer(pod_, [&](Value container, ContainerIndex) {
        containers_.emplace(container["name"].AsString(), container);
      });
    }
    const auto found = containers_.find(name);
    return found == containers_.end() ? Value() : found->second;
  }

  MutableValue pod_;
  const ReferenceResolver& resolve_;
  std::unordered_map<std::string_view, Value> containers_;
  std::map<std::string, std::string, std::less<>> annotations_;
};

}  // namespace

void InlineResourceReferences(MutableValue pod, const ReferenceResolver& resolve) {
  ReferenceInliner inliner(pod, resolve);
  ForEachContainer(pod, [&](MutableValue container, ContainerIndex) { inliner.InlineVariables(container); });
  for (const MutableValue volume : pod["spec"]["volumes"].GetItems()) {
    inliner.InlineVolumeItems(volume);
    for (const MutableValue source : volume["projected"]["sources"].GetItems())
      inliner.InlineVolumeItems(source);
  }
  inliner.WriteAnnotations();
}

}  // namespace usher
