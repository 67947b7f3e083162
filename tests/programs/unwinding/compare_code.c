/* SPDX-License-Identifier: MIT */
/*
 * Checks what the unwinder makes of x86-64 code, whose listing by "objdump -dw" comes on standard
 * input.  It prints a line for each call whose end it would not take for a return address, and
 * each rule that contradicts the file's table.
 * The last line has the numbers of instructions, of rules sought and of rules found.
 */
#include "common/elf/cfi_rule.h"
#include "mapped_file.h"

/* Finding a rule takes far longer than decoding. */
enum { INSTRUCTIONS_PER_RULE = 7 };

static unsigned long instruction_count, sought_count, found_count;

static bool contradict(const struct gmon_rule *a, const struct gmon_rule *b)
{
	/* One frame can be described from two registers. */
	if (a->base_register != b->base_register || a->base_is_saved != b->base_is_saved)
		return false;
	for (size_t i = 0; i < GMON_FOLLOWED_COUNT; i++)
		if (a->savings[i] == GMON_SAVED_FROM_BASE && b->savings[i] == a->savings[i] &&
		    a->offsets[i] != b->offsets[i])
			return true;
	return a->base_offset != b->base_offset || a->base_addend != b->base_addend;
}

static void check_rule(const struct gmon_image *image, uintptr_t address, const char *line)
{
	struct gmon_rule by_table = gmon_cfi_find(image, address), by_code;

	sought_count++;
	if (!gmon_rule_from_code(&by_code, image, address, false))
		return;
	found_count++;
	if (by_table.is_known && contradict(&by_table, &by_code))
		printf("rule %d for %d: %s", by_code.base_offset, by_table.base_offset, line);
}

static void check(const struct gmon_image *image, const char *line)
{
	const struct gmon_address_space space = { .memory = image->memory };
	char *bytes;
	uintptr_t address = strtoul(line, &bytes, 16);
	const char *text = strncmp(bytes, ":\t", 2) ? NULL : strchr(bytes + 2, '\t');
	unsigned size = 0;

	/* objdump joins "fwait" to the next instruction, and puts idle prefixes on their own. */
	if (!text || strstr(text, "(bad)") || strstr(text, ".byte") || strstr(text, "rex") ||
	    !strncmp(bytes + 2, "9b", 2))
		return;
	for (bytes += 2; *bytes != ' ' && bytes < text; bytes += 3)
		size++;
	if (!strncmp(text, "\tcall", 5) && !gmon_follows_call(&space, address + size))
		printf("call: %s", line);
	/* Padding never runs. */
	if (!strstr(text, "nop") && !strstr(text, "%ax,%ax") && !strstr(text, "int3") &&
	    instruction_count++ % INSTRUCTIONS_PER_RULE == 0)
		check_rule(image, address, line);
}

int main(int argc, char **argv)
{
	EXPECT(argc == 2);

	struct gmon_image image = map_file(argv[1]);
	char line[4096];

	while (fgets(line, sizeof(line), stdin))
		check(&image, line);
	printf("%lu %lu %lu\n", instruction_count, sought_count, found_count);
	return 0;
}
