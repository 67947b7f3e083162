/* SPDX-License-Identifier: MIT */
/* For AArch64: has the CPU check landing pads in this program and in the runtime. */
#include <gmon.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../work.h"

#ifdef __aarch64__
/* The loader would not, since Debian's startup files have no landing pads. */
static int guard(struct dl_phdr_info *module, size_t size, void *count)
{
	for (int i = 0; i < module->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &module->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) &&
		    (!*module->dlpi_name || strstr(module->dlpi_name, "libgmon.so"))) {
			EXPECT(!mprotect((void *)(module->dlpi_addr + segment->p_vaddr),
					 segment->p_memsz, PROT_READ | PROT_EXEC | PROT_BTI));
			++*(int *)count;
		}
	}
	return size == 0;
}

FN void inner(void)
{
	BURN_MS(20);
}

FN void outer(void)
{
	inner();
	KEEP();
}

int main(int argc, char **argv)
{
	void (*volatile function)(void) = outer;
	int count = 0;

	EXPECT((getauxval(AT_HWCAP) & HWCAP_PACA) && (getauxval(AT_HWCAP2) & HWCAP2_BTI));
	dl_iterate_phdr(guard, &count);
	EXPECT(count == 2);
	if (argc > 1 && !strcmp(argv[1], "past_the_pad"))
		function = (void (*)(void))((char *)function + 4);
	REPEAT (10)
		function();
	_mcleanup();
	_exit(0);
}
#endif
