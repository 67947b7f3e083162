/* SPDX-License-Identifier: MIT */
#include "scan/code_map.h"

#include "common/elf/cfi_rule.h"

void code_map_fini(struct code_map *map)
{
	free(map->memory);
	free(map->segments.items);
	free(map->unknown_code.items);
	free(map->callable_imports.items);
	free(map->marks);
	free(map->functions.items);
	free(map->instructions.items);
	free(map->table_uses.items);
}

static int compare_with_function(const void *key, const void *item)
{
	const uint64_t *address = key;
	const struct function *function = item;

	return *address < function->low ? -1 : *address >= function->high;
}

struct function *code_map_function_at(const struct code_map *map, uint64_t address)
{
	return map->functions.length ?
		       bsearch(&address, map->functions.items, map->functions.length,
			       sizeof(struct function), compare_with_function) :
		       NULL;
}

bool code_map_frames_agree(const struct code_map *map, uint32_t one, uint32_t other)
{
	struct gmon_rule a = gmon_cfi_find(&map->image, one), b = gmon_cfi_find(&map->image, other);

	if (!a.is_known || !b.is_known)
		return a.is_known == b.is_known;
	return a.base_register == b.base_register && a.base_offset == b.base_offset &&
	       a.base_is_saved == b.base_is_saved &&
	       !memcmp(a.savings, b.savings, sizeof(a.savings)) &&
	       !memcmp(a.offsets, b.offsets, sizeof(a.offsets));
}

enum stack_state code_map_stack_at(const struct code_map *map, uint32_t address)
{
	struct gmon_rule rule = gmon_cfi_find(&map->image, address);

	if (!rule.is_known)
		return STACK_UNKNOWN;
	return rule.base_register == GMON_DWARF_SP && rule.base_offset == sizeof(uintptr_t) &&
			       !rule.base_is_saved && !rule.is_signal_frame &&
			       rule.savings[GMON_FOLLOW_RETURN] == GMON_SAVED_FROM_BASE ?
		       STACK_AS_AT_ENTRY :
		       STACK_OTHER;
}
