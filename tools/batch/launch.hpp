// What mpirun, srun and their like tell a process through its environment.
#pragma once

namespace paddock::tools {

/// Whether this process is one of several ranks, or may be.
bool is_mpi_rank();

/// The cores that this process may use, less those of the other ranks on its machine.
int count_own_cores();

}  // namespace paddock::tools
