/* SPDX-License-Identifier: MIT */
/* A process holds a lock on its live record for as long as it runs. */
#ifndef COMMON_LIVE_LOCK_H
#define COMMON_LIVE_LOCK_H

#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

/* Asking takes no lock, so the process cannot notice. */
static inline bool live_lock_is_held(int fd)
{
	struct flock lock = { .l_type = F_WRLCK, .l_whence = SEEK_SET };

	return !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
}

#endif
