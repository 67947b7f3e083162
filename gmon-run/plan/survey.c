/* SPDX-License-Identifier: MIT */
#include "plan/survey.h"

#include <sys/mman.h>

#include "arch.h"
#include "common/elf/eh_frame.h"
#include "os/memory.h"
#include "unwind/cfi_rule.h"

static enum gmon_reason load(struct survey *survey)
{
	const struct elf_file *file = survey->file;
	const elf_segment *unwind_table = elf_segment_of_type(file, PT_GNU_EH_FRAME);
	size_t size = 0;

	FOR_EACH (segment, file->segments) {
		if (segment->p_type != PT_LOAD)
			continue;
		if (segment->p_vaddr > INT32_MAX || segment->p_memsz > INT32_MAX - segment->p_vaddr)
			return GMON_REASON_TOO_LARGE;
		if (segment->p_filesz > segment->p_memsz || segment->p_vaddr < size ||
		    !elf_bytes(file, segment->p_offset, segment->p_filesz))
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
	/* With room to read a word at any address. */
	survey->memory_size = size;
	survey->memory = gmon_pages_map(size + GMON_PAGE_SIZE);
	if (!survey->memory)
		return GMON_REASON_PLANNER_FAILED;
	FOR_EACH (segment, file->segments)
		if (segment->p_type == PT_LOAD)
			memcpy(survey->memory + segment->p_vaddr, file->bytes + segment->p_offset,
			       segment->p_filesz);
	if (unwind_table && unwind_table->p_vaddr < size)
		survey->image.unwind_table = survey->memory + unwind_table->p_vaddr;
	return GMON_REASON_NONE;
}

static enum gmon_reason find_obstacle(const struct elf_file *file)
{
	if (!file->header)
		return GMON_REASON_DAMAGED;
	if (!file->sections.length)
		return GMON_REASON_NO_SECTIONS;
	FOR_EACH (section, file->sections)
		if (starts_with(elf_section_name(file, section), ".note.go.buildid") ||
		    strstr(elf_section_name(file, section), ".gopclntab"))
			return GMON_REASON_GO;
	return GMON_REASON_NONE;
}

static bool hides_handlers(const struct survey *survey)
{
	FOR_EACH (section, survey->file->sections)
		if (!strcmp(elf_section_name(survey->file, section), ".gcc_except_table"))
			return !gmon_cfi_entry_count(&survey->image);
	return false;
}

enum gmon_reason survey_init(struct survey *survey, const struct elf_file *file,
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
	if (survey->memory)
		gmon_pages_unmap(survey->memory, survey->memory_size + GMON_PAGE_SIZE);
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

static struct gmon_rule rule_at(const struct survey *survey, uint32_t address)
{
	return gmon_cfi_find(&survey->image, (uintptr_t)survey->memory + address);
}

bool survey_frames_agree(const struct survey *survey, uint32_t one, uint32_t other)
{
	struct gmon_rule a = rule_at(survey, one), b = rule_at(survey, other);

	if (!a.is_known || !b.is_known)
		return a.is_known == b.is_known;
	return a.base_register == b.base_register && a.base_offset == b.base_offset &&
	       a.base_is_saved == b.base_is_saved &&
	       !memcmp(a.savings, b.savings, sizeof(a.savings)) &&
	       !memcmp(a.offsets, b.offsets, sizeof(a.offsets));
}

enum stack_state survey_stack_at(const struct survey *survey, uint32_t address)
{
	struct gmon_rule rule = rule_at(survey, address);

	if (!rule.is_known)
		return STACK_UNKNOWN;
	return rule.base_register == GMON_DWARF_SP && rule.base_offset == sizeof(uintptr_t) &&
			       !rule.base_is_saved && !rule.is_signal_frame &&
			       rule.savings[GMON_FOLLOW_RETURN] == GMON_SAVED_FROM_BASE ?
		       STACK_AS_AT_ENTRY :
		       STACK_OTHER;
}
