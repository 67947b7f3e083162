/* SPDX-License-Identifier: MIT */
#include "record/module_file.h"

#include <errno.h>
#include <sys/auxv.h>

#include "os/file.h"
#include "os/linux/program_path.h"
#include "os/loader.h"
#include "record/paths.h"

static struct gmon_module_file file;

/* The kernel says where the loader is only if it has taken that for the interpreter. */
static bool is_loader(struct gmon_range range, const char *name)
{
	gmon_file_status own, started;

	if (!gmon_program_lacks_interpreter())
		return gmon_range_has(range, getauxval(AT_BASE));
	return gmon_stat(name, 0, &own) && gmon_stat("/proc/self/exe", 0, &started) &&
	       own.st_dev == started.st_dev && own.st_ino == started.st_ino;
}

/* The wrappers of libc, gmon-run's agent, and a spare copy of the runtime. */
static bool is_companion(const char *name)
{
	return strstr(name, "/libgmon-calls") || strstr(name, "/libgmon-run.so") ||
	       strstr(name, "/libgmon.so");
}

static enum gmon_module_role role_of_library(struct gmon_range range, const char *name)
{
	if (gmon_range_has(range, getauxval(AT_SYSINFO_EHDR)))
		return GMON_ROLE_VDSO;
	/* The address of a function might be that of a stub in the executable. */
	if (gmon_range_has(range, (uintptr_t)gmon_error_text(EPERM)))
		return GMON_ROLE_LIBC;
	if (is_loader(range, name))
		return GMON_ROLE_LOADER;
	return gmon_range_has(range, (uintptr_t)role_of_library) || is_companion(name) ?
		       GMON_ROLE_RUNTIME :
		       GMON_ROLE_LIBRARY;
}

static void find_executable(const struct gmon_image *image)
{
	if (!gmon_program_path(file.path, image->code.low))
		gmon_path_from_start(file.path, program_invocation_name);
}

/* The directory may have changed since the library was loaded. */
static void find_library(const char *name)
{
	gmon_file_status status;

	if (!gmon_path_from_here(file.path, name) || !gmon_stat(file.path, 0, &status))
		gmon_path_from_start(file.path, name);
}

const struct gmon_module_file *gmon_module_file_describe(const struct gmon_image *image,
							 const char *name)
{
	struct gmon_module_chunk *chunk = &file.chunk;
	gmon_file_status status;

	*chunk = (struct gmon_module_chunk){
		.role = name ? role_of_library(image->code, name) : GMON_ROLE_EXECUTABLE,
		.low = image->code.low,
		.high = image->code.high,
		.bias = image->bias,
		.build_id_size = image->build_id_size < GMON_BUILD_ID_SIZE ? image->build_id_size :
									     GMON_BUILD_ID_SIZE,
	};
	if (chunk->build_id_size)
		memcpy(chunk->build_id, image->build_id, (size_t)chunk->build_id_size);
	if (!name)
		find_executable(image);
	else if (chunk->role == GMON_ROLE_VDSO)
		*stpncpy(file.path, name, sizeof(file.path) - 1) = '\0';
	else
		find_library(name);
	if (!chunk->build_id_size && gmon_stat(file.path, 0, &status)) {
		chunk->file_size = (uint64_t)status.st_size;
		chunk->file_time_ns = gmon_nanoseconds(status.st_mtim);
	}
	file.size = sizeof(*chunk) + strlen(file.path) + 1;
	return &file;
}

bool gmon_module_file_is(const struct gmon_module_file *described,
			 const struct gmon_module_chunk *chunk)
{
	return described->chunk.file_size == chunk->file_size &&
	       described->chunk.file_time_ns == chunk->file_time_ns &&
	       described->chunk.build_id_size == chunk->build_id_size &&
	       !memcmp(described->chunk.build_id, chunk->build_id, sizeof(chunk->build_id));
}
