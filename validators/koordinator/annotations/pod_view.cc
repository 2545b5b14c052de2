#include "validators/koordinator/annotations/pod_view.h"

#include <algorithm>
#include <unordered_set>

namespace usher::koordinator {
namespace {

FieldPath GetMemberPath(std::span<const MetadataLayer> layers, std::string_view map_name, Value member) {
  const auto has_key = [&](const MetadataLayer& layer) {
    return layer.object[map_name][member.GetKey()].Exists();
  };
  return FieldPath(std::find_if(layers.begin(), layers.end() - 1, has_key)->path)
      .Child(map_name)
      .Key(member.GetKey());
}

}  // namespace

FieldPath PodView::GetLabelPath(Value label) const { return GetMemberPath(layers, "labels", label); }

FieldPath PodView::GetAnnotationPath(Value annotation) const {
  return GetMemberPath(layers, "annotations", annotation);
}

DecodeResult PodView::DecodeAnnotation(Value annotation, const Schema& schema, const Rule& rule,
                                       Findings& findings, Severity severity) const {
  return DecodeJson(annotation.AsString(), schema,
                    {.malformed_rule = &rule, .malformed_severity = severity, .unknown_field_rule = &rule},
                    GetAnnotationPath(annotation), findings);
}

Document BuildPod(std::span<const MetadataLayer> layers, Value spec) {
  Document pod(Literal::MakeObject());
  pod.GetMutableRoot().AddMember("spec", spec.IsObject() ? Literal(spec) : Literal::MakeObject());
  const MutableValue metadata = pod.GetMutableRoot().AddMember("metadata", Literal::MakeObject());
  for (const std::string_view map_name : {"labels", "annotations"}) {
    const MutableValue map = metadata.AddMember(map_name, Literal::MakeObject());
    std::unordered_set<std::string_view> seen_keys;
    for (const MetadataLayer& layer : layers) {
      for (const Value member : layer.object[map_name].GetMembers()) {
        if (seen_keys.insert(member.GetKey()).second && member) map.AddMember(member.GetKey(), member);
      }
    }
  }
  return pod;
}

}  // namespace usher::koordinator
