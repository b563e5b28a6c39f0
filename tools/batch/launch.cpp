#include "batch/launch.hpp"

#include <sched.h>
#include <unistd.h>

#include <paddock/text.hpp>

namespace paddock::tools {
namespace {

/// The value of the first of these variables that holds a count.
std::optional<int> count_in(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* const text = std::getenv(name);
    const double count = parse_number(text != nullptr ? text : "").value_or(0);
    if (count >= 1 && count <= std::numeric_limits<int>::max()) return static_cast<int>(count);
  }
  return std::nullopt;
}

std::optional<int> count_ranks() {
  return count_in({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
}

int count_allowed_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0
             ? CPU_COUNT(&allowed)
             : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

}  // namespace

bool is_mpi_rank() {
  const bool is_launched =
      std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"},
                          [](const char* name) { return std::getenv(name) != nullptr; });
  return is_launched && count_ranks() != 1;
}

int count_own_cores() {
  const int allowed = count_allowed_cores();
  if (!is_mpi_rank()) return allowed;
  if (const std::optional<int> granted = count_in({"SLURM_CPUS_PER_TASK"}))
    return std::min(*granted, allowed);
  const int ranks_here = count_in({"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"})
                             .value_or(count_ranks().value_or(1));
  return std::max(allowed / ranks_here, 1);
}

}  // namespace paddock::tools
