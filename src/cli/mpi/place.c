/* Finds the ranks that are on this machine, and gives each a number and its part of the cores. */
#include "cli/mpi/place.h"

#include "cli/console/support.h"

#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* Unless it is told otherwise, mpirun binds a rank to one core or socket, which suits programs without threads. */
static void undo_default_binding(void) {
    static const char *const wishes[] = {"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_set",
                                         "OMPI_MCA_hwloc_base_cpu_list",       "OMPI_MCA_rmaps_base_mapping_policy",
                                         "OMPI_MCA_rmaps_base_cpus_per_rank",  "OMPI_MCA_orte_rankfile"};
    bool by_default = getenv("OMPI_MCA_orte_bound_at_launch") != NULL;
    for (size_t i = 0; i < COUNT(wishes); i++)
        by_default &= !getenv(wishes[i]);
    cpu_set_t launchers;
    if (by_default && sched_getaffinity(getppid(), sizeof launchers, &launchers) == 0)
        (void)sched_setaffinity(0, sizeof launchers, &launchers);
}

/* Ranks that may use the same cores divide them. */
placement find_place(void) {
    MPI_Comm machine = MPI_COMM_NULL;
    int rank = 0, ranks = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rank);
    MPI_Comm_size(machine, &ranks);
    undo_default_binding();
    cpu_set_t own, common, *all = allocate((size_t)ranks, sizeof *all);
    CPU_ZERO(&own);
    (void)sched_getaffinity(0, sizeof own, &own);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, machine);
    MPI_Comm_free(&machine);

    size_t sharers = 1, later = 0;
    for (int other = 0; other < ranks; other++) {
        CPU_AND(&common, &own, &all[other]);
        sharers += other != rank && CPU_COUNT(&common);
        later += other > rank && CPU_COUNT(&common);
    }
    free(all);
    const size_t threads = ((size_t)CPU_COUNT(&own) + later) / sharers;
    return (placement){(size_t)rank, threads ? threads : 1};
}
