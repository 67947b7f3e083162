/* SPDX-License-Identifier: MIT */
#include "os/linux/reveal.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <string.h>

#include "os/loader.h"
#include "os/process.h"

enum { VERSION_IS_HIDDEN = 0x8000 };

/* This library's own tables; see reveal.ld. */
extern GMON_HIDDEN const ElfW(Sym) gmon_own_symbols[];
extern GMON_HIDDEN const char gmon_own_names[];
extern GMON_HIDDEN ElfW(Versym) gmon_own_versions[], gmon_own_versions_end[];

static bool is_first_in_libc(const char *name)
{
	struct gmon_loaded libc;

	/* The address of a function might be that of a stub in the executable. */
	return gmon_loader_find((uintptr_t)gmon_error_text(EPERM), &libc) &&
	       gmon_range_has(libc.image.code, (uintptr_t)dlsym(RTLD_DEFAULT, name));
}

/* Only one version, as dlsym does not choose among several. */
static void reveal(const char *name)
{
	for (size_t i = 0; gmon_own_versions + i < gmon_own_versions_end; i++)
		if (!strcmp(gmon_own_names + gmon_own_symbols[i].st_name, name)) {
			gmon_own_versions[i] &= VERSION_IS_HIDDEN - 1;
			return;
		}
}

void gmon_reveal_names(void)
{
	static const char *const names[] = { "moncontrol", "monstartup", "profil" };

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		if (is_first_in_libc(names[i]))
			reveal(names[i]);
}
