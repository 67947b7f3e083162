/* SPDX-License-Identifier: MIT */
/*
 * A Clang configuration file has no conditions, so it gives static programs a
 * run path too, and glibc crashes while starting a static PIE that has one.
 * This hides the entry first.  It runs before relocation and before TLS exists.
 */
#include "config.h"

#include <link.h>

#include "common/annotate.h"

#if HAVE_STATIC_PIE
/* Hidden, so that it is reached without a relocation. */
extern GMON_HIDDEN char __ehdr_start[];

GMON_HIDDEN void __real__dl_relocate_static_pie(void);
GMON_HIDDEN __attribute__((weak)) void __wrap__dl_relocate_static_pie(void);

static void hide_run_path(ElfW(Dyn) * entry)
{
	for (; entry->d_tag != DT_NULL; entry++)
		if (entry->d_tag == DT_RUNPATH || entry->d_tag == DT_RPATH)
			entry->d_tag = DT_CHECKSUM; /* which nothing reads */
}

void __wrap__dl_relocate_static_pie(void)
{
	const ElfW(Ehdr) *header = (void *)__ehdr_start;
	const ElfW(Phdr) *segments = (void *)(__ehdr_start + header->e_phoff);

	for (int i = 0; header->e_type == ET_DYN && i < header->e_phnum; i++)
		if (segments[i].p_type == PT_DYNAMIC)
			hide_run_path((void *)(__ehdr_start + segments[i].p_vaddr));
	__real__dl_relocate_static_pie();
}
#endif
