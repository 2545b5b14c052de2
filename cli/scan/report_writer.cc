#include "cli/scan/report_writer.h"

#include <iostream>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "json/document.h"
#include "model/apimachinery/api_resource.h"

namespace usher {
namespace {

constexpr size_t kMaxListedOwnerCount = 20;

struct TopicFormat {
  std::string_view id;
  std::string_view title;          // Followed by the heading.
  std::string_view heading_field;  // Empty if the topic has no heading.
  Color color;
  bool needs_restart;
};

// Indexed by ScanTopic.
constexpr TopicFormat kTopicFormats[] = {
    {"denied", "Would be denied by ", "rule", Color::kRed, false},
    {"warned", "Would get a warning from ", "rule", Color::kYellow, false},
    {"would-change", "Would be changed by profile ", "profile", Color::kYellow, true},
    {"profile-edited", "Mutated by an earlier version of profile ", "profile", Color::kYellow, true},
    {"profile-deleted", "Mutated by deleted profile ", "profile", Color::kYellow, true},
    {"matched", "Matched by profile ", "profile", Color::kBold, false},
    {"changed", "New pods would change", "", Color::kYellow, true},
    {"newly-denied", "New pods would be denied by ", "rule", Color::kRed, false},
    {"failed", "Could not be reviewed", "", Color::kRed, false},
};

void WriteOwnerEntry(const Palette& palette, const Owner& owner, const ScanReport::OwnerEntry& entry,
                     std::string restart_command) {
  const bool show_count = entry.pod_count != 0 && owner.kind != "Pod";
  std::cout << "  "
            << palette.Format(Color::kBold,
                              owner.kind + " " + ObjectId(owner.namespace_name, owner.name).GetKey())
            << (show_count ? " (" + FormatCount(entry.pod_count, "pod") + ")" : "") << '\n';
  if (!entry.detail->empty()) std::cout << "    " << EscapeControlCharacters(*entry.detail) << '\n';
  if (entry.pod_count > entry.pod_names.size() && restart_command.ends_with(entry.pod_names.back()))
    restart_command += "  # then scan again for the remaining pods";
  if (!restart_command.empty())
    std::cout << "    " << palette.Format(Color::kFaint, "$ " + restart_command) << '\n';
}

void WriteScanText(const ScanReport& report, const OwnerIndex& owners, const Palette& palette,
                   bool list_all_owners) {
  for (const auto& [key, section] : report.GetSections()) {
    const TopicFormat& topic = kTopicFormats[std::to_underlying(key.first)];
    std::cout << palette.Format(topic.color, fmt::format("{}{}: {}", topic.title, key.second, section.size()))
              << '\n';
    const size_t limit = list_all_owners ? section.size() : kMaxListedOwnerCount;
    for (const auto& [owner, entry] : section | std::views::take(limit)) {
      WriteOwnerEntry(palette, owner, entry,
                      topic.needs_restart ? owners.FormatRestartCommand(owner, entry.pod_names) : "");
    }
    if (section.size() > limit)
      std::cout << "  and " << section.size() - limit << " more; use --all to list them\n";
    std::cout << '\n';
  }
  std::string counts;
  for (const auto& [kind, count] : report.scanned_counts)
    counts += fmt::format("{}{} {}", counts.empty() ? "" : ", ", kind, count);
  std::cout << "Scanned: " << (counts.empty() ? "no objects" : EscapeControlCharacters(counts));
  if (!report.errors.empty()) std::cout << ". " << palette.Format(Color::kRed, "The scan is incomplete");
  std::cout << (report.errors.empty() && report.GetSections().empty() ? ". Nothing to report.\n" : ".\n");
}

void WriteScanData(const ScanReport& report, const OwnerIndex& owners, bool is_json) {
  DataWriter writer(std::cout, is_json);
  for (const auto& [key, section] : report.GetSections()) {
    const TopicFormat& topic = kTopicFormats[std::to_underlying(key.first)];
    for (const auto& [owner, entry] : section) {
      Document document(Literal::MakeObject());
      const MutableValue result = document.GetMutableRoot();
      result.AddMember("topic", topic.id);
      if (!topic.heading_field.empty()) result.AddMember(topic.heading_field, key.second);
      result.AddMember("kind", owner.kind);
      if (!owner.namespace_name.empty()) result.AddMember("namespace", owner.namespace_name);
      result.AddMember("name", owner.name);
      result.AddMember("pods", static_cast<int64_t>(entry.pod_count));
      AddStringArray(result, "podNames", entry.pod_names);
      result.AddMember("detail", *entry.detail);
      if (topic.needs_restart)
        result.AddMember("restart", owners.FormatRestartCommand(owner, entry.pod_names));
      writer.WriteItem(result);
    }
  }
  Document trailer(Literal::MakeObject());
  AddStringArray(trailer.GetMutableRoot(), "errors", report.errors);
  const MutableValue scanned = trailer.GetMutableRoot().AddMember("scanned", Literal::MakeObject());
  for (const auto& [kind, count] : report.scanned_counts)
    scanned.AddMember(kind, static_cast<int64_t>(count));
  writer.WriteTrailer(trailer.GetRoot());
}

}  // namespace

void WriteScanReport(const ScanReport& report, const OwnerIndex& owners, const OfflineOptions& options,
                     bool list_all_owners) {
  if (options.output == "text") return WriteScanText(report, owners, options.GetPalette(), list_all_owners);
  WriteScanData(report, owners, options.output == "json");
}

}  // namespace usher
