/* SPDX-License-Identifier: MIT */
/* An MPI job in which rank r solves 5 * (r + 1) times. */
#include <mpi.h>

#include "../work.h"

FN void solve(void)
{
	BURN_MS(5);
}

int main(int argc, char **argv)
{
	int rank, total;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	REPEAT (5L * (rank + 1))
		solve();
	MPI_Reduce(&rank, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
	if (!rank)
		printf("%d\n", total);
	return MPI_Finalize();
}
