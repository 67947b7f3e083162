/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/identity.h"

enum likeness module_likeness(const struct recorded_module *module, const struct object *object)
{
	const struct gmon_module_chunk *chunk = &module->chunk;
	size_t id_size = object->build_id_size < GMON_BUILD_ID_SIZE ? object->build_id_size :
								      GMON_BUILD_ID_SIZE;
	bool lacks_ids = !id_size && !chunk->build_id_size;

	if (lacks_ids ?
		    chunk->file_size == object->size && chunk->file_time_ns == object->modified_ns :
		    chunk->build_id_size == id_size &&
			    !memcmp(chunk->build_id, object->build_id, id_size))
		return LIKENESS_SAME;
	if (strcmp(lbasename(module->path), lbasename(object->path)) != 0)
		return LIKENESS_NONE;
	return lacks_ids && chunk->role == GMON_ROLE_EXECUTABLE ? LIKENESS_POSSIBLE : LIKENESS_NAME;
}

enum likeness process_likeness(const struct process *process, const struct object *object)
{
	enum likeness best = LIKENESS_NONE;

	FOR_EACH (module, process->modules) {
		enum likeness likeness = module_likeness(module, object);

		if (likeness > best)
			best = likeness;
	}
	return best;
}
