/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/kept_names.h"

struct object *kept_names_as_object(const struct mapping *mapping, const struct kept_names *names,
				    const struct object *executable)
{
	struct object *object = XNEW(struct object);

	*object = (struct object){
		.path = mapping->path,
		.size = mapping->file_size,
		.modified_ns = mapping->file_time_ns,
		.build_id = mapping->build_id,
		.build_id_size = mapping->build_id_size,
		.target = executable->target,
		.cpu = executable->cpu,
		.may_move = true,
		.is_stripped = names->has_only_exports,
		.image_start = mapping->low,
	};
	ARRAY_PUSH(object->sections) = (struct section){ "code", mapping->low,
							 mapping->low + mapping->size,
							 .is_code = true };
	FOR_EACH (symbol, *names)
		ARRAY_PUSH(object->defined) = *symbol;
	return object;
}
