/* SPDX-License-Identifier: MIT */
#include "scan/scan.h"

#include "common/elf/eh_frame.h"
#include "scan/steps.h"

/* Zeros after the module, so that a few words can be read at any address in it. */
enum { SPARE_BYTES = 64 };

/* Copies the segments to their link-time addresses, as the loader would. */
static enum gmon_reason load(struct code_map *map)
{
	const struct gmon_elf *file = map->file;
	const gmon_elf_segment *unwind_table = gmon_elf_segment_of_type(file, PT_GNU_EH_FRAME);
	size_t size = 0;

	FOR_EACH (segment, file->segments) {
		if (segment->p_type != PT_LOAD)
			continue;
		if (segment->p_vaddr > INT32_MAX || segment->p_memsz > INT32_MAX - segment->p_vaddr)
			return GMON_REASON_TOO_LARGE;
		if (segment->p_filesz > segment->p_memsz || segment->p_vaddr < size ||
		    !gmon_elf_bytes(file, segment->p_offset, segment->p_filesz))
			return GMON_REASON_DAMAGED;
		size = segment->p_vaddr + segment->p_memsz;
		if ((segment->p_flags & PF_X) && segment->p_filesz)
			ARRAY_PUSH(map->segments) = (struct code_segment){
				(uint32_t)segment->p_vaddr,
				(uint32_t)(segment->p_vaddr + segment->p_filesz),
				segment->p_flags & PF_W,
			};
	}
	if (!map->segments.length)
		return GMON_REASON_NO_FUNCTIONS;
	map->low = map->segments.items->low;
	map->high = ARRAY_LAST(map->segments).high;
	map->memory_size = size;
	map->memory = calloc(1, size + SPARE_BYTES);
	if (!map->memory)
		return GMON_REASON_PLANNER_FAILED;
	FOR_EACH (segment, file->segments)
		if (segment->p_type == PT_LOAD)
			memcpy(map->memory + segment->p_vaddr,
			       gmon_elf_bytes(file, segment->p_offset, segment->p_filesz),
			       segment->p_filesz);
	map->buffer = gmon_buffer(map->memory, size);
	map->image.memory = &map->buffer.memory;
	map->image.unwind_table = unwind_table ? unwind_table->p_vaddr : 0;
	return GMON_REASON_NONE;
}

static enum gmon_reason find_obstacle(const struct gmon_elf *file)
{
	if (!file->header)
		return GMON_REASON_DAMAGED;
	if (!file->sections.length)
		return GMON_REASON_NO_SECTIONS;
	FOR_EACH (section, file->sections)
		if (starts_with(gmon_elf_section_name(file, section), ".note.go.buildid") ||
		    strstr(gmon_elf_section_name(file, section), ".gopclntab"))
			return GMON_REASON_GO;
	return GMON_REASON_NONE;
}

/* Without an index of the unwind table, the places where exceptions land cannot be found. */
static bool hides_handlers(const struct code_map *map)
{
	FOR_EACH (section, map->file->sections)
		if (!strcmp(gmon_elf_section_name(map->file, section), ".gcc_except_table"))
			return !gmon_cfi_entry_count(&map->image);
	return false;
}

enum gmon_reason scan_module(struct code_map *map, const struct gmon_elf *file,
			     const struct patch_rules *rules)
{
	map->file = file;

	enum gmon_reason obstacle = find_obstacle(file);

	if (obstacle || (obstacle = load(map)))
		return obstacle;
	if (hides_handlers(map))
		return GMON_REASON_HIDDEN_HANDLERS;
	map->marks = allocate(map->high - map->low);
	scan_functions(map, rules);
	if (!map->functions.length)
		return GMON_REASON_NO_FUNCTIONS;
	scan_instructions(map);
	scan_hidden_targets(map);
	scan_imports(map);
	scan_classify(map);
	return GMON_REASON_NONE;
}
