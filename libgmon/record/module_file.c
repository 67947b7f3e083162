/* SPDX-License-Identifier: MIT */
#include "record/module_file.h"

#include "base/copy.h"
#include "os/file.h"
#include "os/loader.h"
#include "os/process.h"
#include "record/paths.h"

static struct gmon_module_file file;

static void find_executable(const struct gmon_image *image)
{
	struct gmon_file_status status;

	if (!gmon_loader_executable_path(file.path, image->code.low))
		gmon_path_from_start(file.path, gmon_program_name());
	else if (!gmon_path_status(file.path, true, &status))
		file.readable_path = gmon_loader_running_file;
}

/* The directory may have changed since the library was loaded. */
static void find_library(const struct gmon_image *image, const char *name)
{
	struct gmon_file_status status;

	if (gmon_loader_place(name) == GMON_PLACE_DESCRIPTOR) {
		/* The host may have another file under that number by now, which we must not open.
		 */
		if (gmon_loader_follow_descriptor(file.path, name, image->code.low))
			file.readable_path = name;
		else if (gmon_loader_place(file.path) == GMON_PLACE_DESCRIPTOR)
			file.readable_path = "";
		return;
	}
	if (!gmon_path_from_here(file.path, name) || !gmon_path_status(file.path, true, &status))
		gmon_path_from_start(file.path, name);
}

const struct gmon_module_file *gmon_module_file_describe(const struct gmon_image *image,
							 const char *name)
{
	struct gmon_module_chunk *chunk = &file.chunk;
	struct gmon_file_status status;

	*chunk = (struct gmon_module_chunk){
		.role = name ? gmon_loader_role(image->code, name) : GMON_ROLE_EXECUTABLE,
		.low = image->code.low,
		.high = image->code.high,
		.bias = image->bias,
		.build_id_size = image->build_id_size < GMON_BUILD_ID_SIZE ? image->build_id_size :
									     GMON_BUILD_ID_SIZE,
	};
	if (chunk->build_id_size)
		memcpy(chunk->build_id, image->build_id, (size_t)chunk->build_id_size);
	file.readable_path = file.path;
	if (!name)
		find_executable(image);
	else if (chunk->role == GMON_ROLE_VDSO)
		gmon_copy_text(file.path, name, sizeof(file.path));
	else
		find_library(image, name);
	if (!chunk->build_id_size && gmon_path_status(file.readable_path, true, &status)) {
		chunk->file_size = status.size;
		chunk->file_time_ns = status.modified_ns;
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
