/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How the profiled machine lays out numbers.  No classic file says so, but the executable does. */
#ifndef BASE_TARGET_H
#define BASE_TARGET_H

#include <stdbool.h>

struct target {
	unsigned address_size;
	bool big_endian;
	bool is_windows;
	bool has_short_long; /* a long has 4 bytes, whatever the size of an address */
};

#endif
