/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/identity.h"

enum likeness mapping_likeness(const struct mapping *mapping, const struct object *object)
{
	size_t room = sizeof(mapping->build_id);
	size_t id_size = object->build_id_size < room ? object->build_id_size : room;
	bool lacks_ids = !id_size && !mapping->build_id_size;

	if (lacks_ids ? mapping->file_size == object->size &&
				mapping->file_time_ns == object->modified_ns :
			mapping->build_id_size == id_size &&
				!memcmp(mapping->build_id, object->build_id, id_size))
		return LIKENESS_SAME;
	if (strcmp(lbasename(mapping->path), lbasename(object->path)) != 0)
		return LIKENESS_NONE;
	return lacks_ids && mapping->role == ROLE_EXECUTABLE ? LIKENESS_POSSIBLE : LIKENESS_NAME;
}

enum likeness process_likeness(const struct process *process, const struct object *object)
{
	enum likeness best = LIKENESS_NONE;

	FOR_EACH (mapping, process->mappings) {
		enum likeness likeness = mapping_likeness(mapping, object);

		if (likeness > best)
			best = likeness;
	}
	return best;
}
