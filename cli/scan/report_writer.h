#pragma once

#include "cli/flags/offline_options.h"
#include "offline/scan/scan_report.h"

namespace usher {

// Writes `report` to standard output. Text output truncates each section unless `list_all_owners` is true.
void WriteScanReport(const ScanReport& report, const OwnerIndex& owners, const OfflineOptions& options,
                     bool list_all_owners);

}  // namespace usher
