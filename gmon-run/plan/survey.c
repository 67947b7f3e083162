/* SPDX-License-Identifier: MIT */
#include "plan/survey.h"

#include "common/elf/cfi_rule.h"
#include "common/elf/eh_frame.h"

/* Zeros after the module, so that a few words can be read at any address in it. */
enum { SPARE_BYTES = 64 };

static enum gmon_reason load(struct survey *survey)
{
	const struct gmon_elf *file = survey->file;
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
			ARRAY_PUSH(survey->segments) = (struct code_segment){
				(uint32_t)segment->p_vaddr,
				(uint32_t)(segment->p_vaddr + segment->p_filesz),
				segment->p_flags & PF_W,
			};
	}
	if (!survey->segments.length)
		return GMON_REASON_NO_FUNCTIONS;
	survey->low = survey->segments.items->low;
	survey->high = ARRAY_LAST(survey->segments).high;
	survey->memory_size = size;
	survey->memory = calloc(1, size + SPARE_BYTES);
	if (!survey->memory)
		return GMON_REASON_PLANNER_FAILED;
	FOR_EACH (segment, file->segments)
		if (segment->p_type == PT_LOAD)
			memcpy(survey->memory + segment->p_vaddr,
			       gmon_elf_bytes(file, segment->p_offset, segment->p_filesz),
			       segment->p_filesz);
	survey->buffer = gmon_buffer(survey->memory, size);
	survey->image.memory = &survey->buffer.memory;
	survey->image.unwind_table = unwind_table ? unwind_table->p_vaddr : 0;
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

static bool hides_handlers(const struct survey *survey)
{
	FOR_EACH (section, survey->file->sections)
		if (!strcmp(gmon_elf_section_name(survey->file, section), ".gcc_except_table"))
			return !gmon_cfi_entry_count(&survey->image);
	return false;
}

enum gmon_reason survey_init(struct survey *survey, const struct gmon_elf *file,
			     const struct rules *rules)
{
	survey->file = file;

	enum gmon_reason obstacle = find_obstacle(file);

	if (obstacle || (obstacle = load(survey)))
		return obstacle;
	if (hides_handlers(survey))
		return GMON_REASON_HIDDEN_HANDLERS;
	survey->marks = allocate(survey->high - survey->low);
	survey_find_functions(survey, rules);
	if (!survey->functions.length)
		return GMON_REASON_NO_FUNCTIONS;
	survey_decode(survey);
	survey_find_targets(survey);
	survey_find_imports(survey);
	survey_judge(survey);
	return GMON_REASON_NONE;
}

void survey_fini(struct survey *survey)
{
	free(survey->memory);
	free(survey->segments.items);
	free(survey->strays.items);
	free(survey->callable_imports.items);
	free(survey->marks);
	free(survey->functions.items);
	free(survey->instructions.items);
	free(survey->table_uses.items);
}

static int compare_with_function(const void *key, const void *item)
{
	const uint64_t *address = key;
	const struct function *function = item;

	return *address < function->low ? -1 : *address >= function->high;
}

struct function *survey_function_at(const struct survey *survey, uint64_t address)
{
	return survey->functions.length ?
		       bsearch(&address, survey->functions.items, survey->functions.length,
			       sizeof(struct function), compare_with_function) :
		       NULL;
}

bool survey_frames_agree(const struct survey *survey, uint32_t one, uint32_t other)
{
	struct gmon_rule a = gmon_cfi_find(&survey->image, one),
			 b = gmon_cfi_find(&survey->image, other);

	if (!a.is_known || !b.is_known)
		return a.is_known == b.is_known;
	return a.base_register == b.base_register && a.base_offset == b.base_offset &&
	       a.base_is_saved == b.base_is_saved &&
	       !memcmp(a.savings, b.savings, sizeof(a.savings)) &&
	       !memcmp(a.offsets, b.offsets, sizeof(a.offsets));
}

enum stack_state survey_stack_at(const struct survey *survey, uint32_t address)
{
	struct gmon_rule rule = gmon_cfi_find(&survey->image, address);

	if (!rule.is_known)
		return STACK_UNKNOWN;
	return rule.base_register == GMON_DWARF_SP && rule.base_offset == sizeof(uintptr_t) &&
			       !rule.base_is_saved && !rule.is_signal_frame &&
			       rule.savings[GMON_FOLLOW_RETURN] == GMON_SAVED_FROM_BASE ?
		       STACK_AS_AT_ENTRY :
		       STACK_OTHER;
}
