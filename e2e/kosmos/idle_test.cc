#include <ctime>
#include <iostream>
#include <stdexcept>

#include "e2e/kosmos/node_test.h"
#include "e2e/support/batch_pods.h"

namespace usher::test {
namespace {

using IdleLeader = NodeTest;

// Returns the CPU time that all threads of process `pid` have used.
std::chrono::duration<double> GetProcessCpuTime(pid_t pid) {
  clockid_t clock_id{};
  timespec cpu_time{};
  if (clock_getcpuclockid(pid, &clock_id) != 0 || clock_gettime(clock_id, &cpu_time) != 0)
    throw std::runtime_error(fmt::format("cannot read the CPU clock of process {}", pid));
  return std::chrono::seconds(cpu_time.tv_sec) + std::chrono::nanoseconds(cpu_time.tv_nsec);
}

TEST_F(IdleLeader, UsesAtMostTwoPercentOfOneCore) {
  // Long enough to include Lease renewals.
  constexpr std::chrono::seconds kSampleInterval{5};
  constexpr double kMaxCoreFraction = 0.02;
  StoreExampleCluster(cluster);
  StoreNode(1000);
  const json pod = cluster.StoreObject(MakeScaledPod("web"));
  cluster.StoreObject(MakeNamedPodScale("web", 500));
  RegisteredUsher usher(cluster, {"--plugins=podscale-resizer,*"});
  // After the resize, each controller has run and waits on an empty queue.
  WaitUntil("the leader to resize the pod", [&] {
    return IsPodScaleLeader(*usher) &&
           GetMillicores(RequireOk(cluster.Get(pod)), "/spec/containers/0/resources/limits/cpu") == 500;
  });
  std::this_thread::sleep_for(kNoWriteInterval);

  const pid_t pid = usher->GetProcess().GetPid();
  const auto initial_cpu_time = GetProcessCpuTime(pid);
  std::this_thread::sleep_for(kSampleInterval);
  const double core_fraction = (GetProcessCpuTime(pid) - initial_cpu_time) / kSampleInterval;
  std::cout << fmt::format("the idle leader used {:.2f}% of one core\n", 100 * core_fraction);
  EXPECT_LE(core_fraction, kMaxCoreFraction);
  EXPECT_TRUE(IsPodScaleLeader(*usher));
}

}  // namespace
}  // namespace usher::test
