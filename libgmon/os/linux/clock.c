/* SPDX-License-Identifier: MIT */
#include "os/clock.h"

#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>

#include "common/elf/elf.h"
#include "os/linux/raw_file.h"
#include "os/own_image.h"
#include "system_names.h"

GMON_HOOK_PATH uint64_t gmon_real_time_ns(void)
{
	return gmon_clock_ns(CLOCK_REALTIME);
}

GMON_HOOK_PATH uint64_t gmon_monotonic_ns(void)
{
	return gmon_clock_ns(CLOCK_MONOTONIC);
}

GMON_HOOK_PATH uint64_t gmon_raw_monotonic_ns(void)
{
	return gmon_clock_ns(CLOCK_MONOTONIC_RAW);
}

GMON_HOOK_PATH uint64_t gmon_thread_cpu_ns(void)
{
	return gmon_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

GMON_HOOK_PATH uint64_t gmon_process_cpu_ns(void)
{
	return gmon_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

/* This is the vDSO's function, since libc's may be the host's own.  It uses no vector register. */
static int (*read_clock)(clockid_t, gmon_timespec *);

/* The kernel drops the counter from this list unless it is constant and the same on all CPUs. */
bool gmon_cycles_are_sound(void)
{
	static const char list[] =
		"/sys/devices/system/clocksource/clocksource0/available_clocksource";
	char names[256] = " ";
	int mode = PR_TSC_ENABLE;

	if (!*GMON_CYCLES_SOURCE || gmon_file_read_start(list, names + 1, sizeof(names) - 2) <= 0)
		return false;
	GMON_SYSCALL(prctl, PR_GET_TSC, &mode, 0, 0);
	return mode == PR_TSC_ENABLE && strstr(names, " " GMON_CYCLES_SOURCE " ");
}

/* Returns 0 if no segment has the address. */
static uintptr_t find_in_memory(const struct gmon_elf *elf, uintptr_t address)
{
	for (size_t i = 0; i < elf->segments.length; i++) {
		const gmon_elf_segment *segment = &elf->segments.items[i];

		if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
			return elf->start + segment->p_offset + address - segment->p_vaddr;
	}
	return 0;
}

/*
 * The kernel maps the vDSO's whole file, its section headers included.  QEMU relocates the
 * segments and the dynamic symbols, but no others.
 */
void gmon_fast_clock_start(void)
{
	struct gmon_elf elf = gmon_elf_of_file(&gmon_own_memory, getauxval(AT_SYSINFO_EHDR));
	struct gmon_elf_symbols symbols = gmon_elf_symbols(&elf, SHT_DYNSYM);

	for (size_t i = 0; i < symbols.length && !read_clock; i++) {
		const gmon_elf_symbol *symbol = &symbols.items[i];

		if (symbol->st_shndx != SHN_UNDEF &&
		    !strcmp(gmon_elf_symbol_name(&symbols, symbol), GMON_VDSO_CLOCK))
			read_clock = (__typeof__(read_clock))find_in_memory(&elf, symbol->st_value);
	}
}

GMON_HOOK_PATH uint64_t gmon_fast_monotonic_ns(void)
{
	gmon_timespec now;

	return read_clock && !read_clock(CLOCK_MONOTONIC, &now) ? gmon_nanoseconds(now) :
								  gmon_monotonic_ns();
}
