/* SPDX-License-Identifier: MIT */
/* The part of os/loader.h that is the same for glibc and musl. */
#include "os/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <sys/auxv.h>

#include "common/elf/image.h"
#include "common/linux/program_path.h"
#include "os/linux/raw_file.h"
#include "os/process.h"

/* The kernel says where the loader is only if it has taken that for the interpreter. */
static bool is_loader(struct gmon_range range, const char *name)
{
	gmon_kernel_stat own, started;

	if (!gmon_program_lacks_interpreter())
		return gmon_range_has(range, getauxval(AT_BASE));
	return gmon_stat(name, 0, &own) && gmon_stat("/proc/self/exe", 0, &started) &&
	       own.st_dev == started.st_dev && own.st_ino == started.st_ino;
}

/* Whether a library is the tracer's wrappers, gmon-run's agent, or a copy of the runtime. */
static bool is_companion(const char *name)
{
	return strstr(name, "/libgmon-calls") || strstr(name, "/libgmon-run.so") ||
	       strstr(name, "/libgmon.so");
}

enum gmon_module_role gmon_loader_role(struct gmon_range range, const char *name)
{
	if (gmon_range_has(range, getauxval(AT_SYSINFO_EHDR)))
		return GMON_ROLE_VDSO;
	/* The text lies in libc, whereas a function's address may be a stub in the executable. */
	if (gmon_range_has(range, (uintptr_t)gmon_error_text(EPERM)))
		return GMON_ROLE_LIBC;
	if (is_loader(range, name))
		return GMON_ROLE_LOADER;
	return gmon_range_has(range, (uintptr_t)gmon_loader_role) || is_companion(name) ?
		       GMON_ROLE_RUNTIME :
		       GMON_ROLE_LIBRARY;
}

bool gmon_loader_executable_path(char path[PATH_MAX], uintptr_t address)
{
	return gmon_program_path(path, address);
}

const char gmon_loader_running_file[] = "/proc/self/exe";

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

enum gmon_library_place gmon_loader_place(const char *path)
{
	if (starts_with(path, "/dev/fd/") ||
	    (starts_with(path, "/proc/") && strstr(path, "/fd/")) ||
	    !strcmp(path, gmon_loader_running_file))
		return GMON_PLACE_DESCRIPTOR;
	if (strstr(path, "/tmp/") || strstr(path, "/temp/") || starts_with(path, "/dev/shm/") ||
	    starts_with(path, "/run/"))
		return GMON_PLACE_TEMPORARY;
	if (starts_with(path, "/usr/") || starts_with(path, "/lib/") ||
	    starts_with(path, "/lib64/"))
		return GMON_PLACE_SYSTEM;
	return GMON_PLACE_OTHER;
}

bool gmon_loader_follow_descriptor(char path[PATH_MAX], const char *descriptor, uintptr_t address)
{
	static const char mark[] = " (deleted)";
	static char target[PATH_MAX];
	long length = GMON_SYSCALL(readlinkat, AT_FDCWD, descriptor, target, sizeof(target) - 1);

	if (!gmon_mapped_file_path(path, address)) {
		path[0] = '\0';
		if (strlen(descriptor) < PATH_MAX)
			memcpy(path, descriptor, strlen(descriptor) + 1);
		return false;
	}
	target[length > 0 ? length : 0] = '\0';

	bool is_same = !strcmp(target, path);
	size_t size = strlen(path) + 1;

	if (size > sizeof(mark) && !strcmp(path + size - sizeof(mark), mark))
		path[size - sizeof(mark)] = '\0';
	return is_same;
}

void gmon_loader_complete(struct gmon_image *image)
{
	gmon_image_complete(image);
}

uintptr_t gmon_loader_entry_point(void)
{
	return getauxval(AT_ENTRY);
}

const char *gmon_loader_open(const char *path, const char *name, void **symbol)
{
#ifdef PIC
	void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);

	*symbol = handle ? dlsym(handle, name) : NULL;
	return *symbol ? NULL : dlerror();
#else
	(void)path, (void)name, (void)symbol;
	return "a static program cannot load one";
#endif
}
