/* SPDX-License-Identifier: MIT */
/* Samples in code that belongs to no module leave errno alone.  For x86-64. */
#include <errno.h>
#include <sys/mman.h>

#include "../work.h"

int main(void)
{
	/* 1: dec %edi; jne 1b; ret */
	static const char count_down[] = "\xff\xcf\x75\xfc\xc3";
	union {
		void *bytes;
		void (*function)(int);
	} code = { mmap(NULL, sizeof(count_down), PROT_READ | PROT_WRITE | PROT_EXEC,
			MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) };

	EXPECT(code.bytes != MAP_FAILED);
	memcpy(code.bytes, count_down, sizeof(count_down));
	while (cpu_us() < 400000) {
		errno = 0;
		code.function(1000000);
		EXPECT(errno == 0);
	}
	return 0;
}
