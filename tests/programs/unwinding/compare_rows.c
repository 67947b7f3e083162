/* SPDX-License-Identifier: MIT */
/*
 * Compares the unwinder's rows with those of "readelf --debug-dump=frames-interp", which come on
 * standard input.  The arguments are the file, and readelf's names of the registers in order.
 * It prints each difference, and then the numbers of rows and of those with expressions.
 */
#include "common/elf/cfi_row.h"
#include "common/elf/cfi_rule.h"
#include "mapped_file.h"
#include "unwind/cfi_expression.h"
#include "unwind/rule_step.h"

enum { MOST_COLUMNS = 160, STACK = 1 << 24, LINE_SIZE = 4096 };

static struct gmon_image image;
static char **names;
static unsigned name_count;
static unsigned long row_count, expression_count;

/* Of the entry that is being read.  A row waits for the next, which says where it ends. */
static struct {
	uintptr_t start, end;
	char heading[LINE_SIZE], waiting[LINE_SIZE];
} entry;

static unsigned index_of(const char *name)
{
	for (unsigned number = 0; number < name_count; number++)
		if (!strcmp(names[number], name))
			return gmon_register_index(number);
	return GMON_REGISTER_COUNT;
}

/* A rule such as "r3 (rbx)" is one word. */
static size_t split(char *line, char **words)
{
	size_t count = 0;

	for (char *word = strtok(line, " \n"); word; word = strtok(NULL, " \n"))
		if (*word != '(' && count < MOST_COLUMNS)
			words[count++] = word;
	return count;
}

static bool cfa_agrees(const struct gmon_cfi_row *row, char *text)
{
	char *sign = strpbrk(text, "+-");

	if (!sign)
		return row->cfa_is_expression && !strcmp(text, "exp");

	long offset = strtol(sign, NULL, 10);

	*sign = 0;
	return !row->cfa_is_expression && row->cfa_offset == offset &&
	       row->cfa_register == index_of(text);
}

/* readelf writes "u" also for a register that has no rule yet. */
static bool column_agrees(enum gmon_cfi_kind kind, int32_t operand, const char *text)
{
	long number = strtol(text + 1, NULL, 10);

	switch (kind) {
	case GMON_CFI_SAME:
		return *text == 'u' || *text == 's';
	case GMON_CFI_UNDEFINED:
		return *text == 'u';
	case GMON_CFI_AT_OFFSET:
		return *text == 'c' && number == operand;
	case GMON_CFI_IS_OFFSET:
		return *text == 'v' && text[1] != 'e' && number == operand;
	case GMON_CFI_IN_REGISTER:
		return *text == 'r' && (int32_t)gmon_register_index((uint64_t)number) == operand;
	default:
		return !strcmp(text, kind == GMON_CFI_AT_EXPRESSION ? "exp" : "vexp");
	}
}

static bool row_agrees(const struct gmon_cfi_row *row)
{
	char heading[LINE_SIZE], line[LINE_SIZE], *titles[MOST_COLUMNS], *texts[MOST_COLUMNS];
	size_t count = split(memcpy(heading, entry.heading, strlen(entry.heading) + 1), titles);
	const char *by_index[GMON_REGISTER_COUNT + 1] = { NULL };

	EXPECT(split(memcpy(line, entry.waiting, strlen(entry.waiting) + 1), texts) == count);
	EXPECT(count >= 2);
	for (size_t i = 2; i < count; i++) {
		/* RISC-V has a register of that name, which is also the one that is meant. */
		bool is_return = !strcmp(titles[i], "ra");

		by_index[is_return ? row->return_register : index_of(titles[i])] = texts[i];
	}
	for (unsigned i = 0; i < GMON_REGISTER_COUNT; i++)
		if (!column_agrees(row->columns.kinds[i], row->columns.operands[i],
				   by_index[i] ? by_index[i] : "s"))
			return false;
	return cfa_agrees(row, texts[1]);
}

/* Every word can be read, and points a little further up the stack. */
static const void *make_up_word(const struct gmon_memory *memory, uintptr_t address, size_t size)
{
	static uintptr_t word;

	(void)memory;
	word = address + 4096;
	return size == sizeof(word) ? &word : NULL;
}

static const struct gmon_memory made_up_memory = { make_up_word };

static struct gmon_registers made_up_registers(uintptr_t address)
{
	struct gmon_registers registers = { GMON_REGISTER_BIT(GMON_REGISTER_COUNT) - 1, { 0 } };

	for (unsigned i = 0; i < GMON_REGISTER_COUNT; i++)
		registers.values[i] = STACK + 65536 + 1024 * i;
	registers.values[GMON_DWARF_SP] = STACK;
	registers.values[GMON_DWARF_PC] = address;
	return registers;
}

static bool can_evaluate(const struct gmon_cfi_row *row, int32_t expression, uintptr_t address,
			 const uintptr_t *cfa)
{
	struct gmon_registers registers = made_up_registers(address);
	struct gmon_page_cache stack = { .memory = &made_up_memory };
	const struct gmon_cfi_scope scope = { &registers, &stack, &image };
	uintptr_t result;

	expression_count++;
	return gmon_cfi_evaluate(gmon_cfi_row_expression(row, expression), &scope, cfa, &result) ==
	       GMON_FOUND;
}

static bool can_evaluate_all(const struct gmon_cfi_row *row, uintptr_t address)
{
	const uintptr_t cfa = STACK + 4096;

	for (unsigned i = 0; i < GMON_REGISTER_COUNT; i++)
		if (row->columns.kinds[i] >= GMON_CFI_AT_EXPRESSION &&
		    !can_evaluate(row, row->columns.operands[i], address, &cfa))
			return false;
	return !row->cfa_is_expression || can_evaluate(row, row->cfa_expression, address, NULL);
}

/* Where the short rule finds a caller, it must be the row's. */
static bool rule_agrees(uintptr_t address)
{
	struct gmon_registers by_rule = made_up_registers(address), by_row = by_rule;
	struct gmon_page_cache stack = { .memory = &made_up_memory };
	struct gmon_rule rule = gmon_cfi_find(&image, address);

	if (!rule.has_row || gmon_rule_step(&rule, &by_rule, &stack) != GMON_FOUND)
		return true;
	if (gmon_table_step(&image, address, &by_row, &stack) != GMON_FOUND)
		return false;
	for (unsigned i = 0; i < GMON_REGISTER_COUNT; i++)
		if (gmon_register_is_known(&by_rule, i) &&
		    (!gmon_register_is_known(&by_row, i) || by_rule.values[i] != by_row.values[i]))
			return false;
	return true;
}

static const char *find_fault(uintptr_t address, bool is_first)
{
	struct gmon_cfi_row row;

	if (!gmon_cfi_row_find(&row, &image, address))
		return "is not found";
	if (!row_agrees(&row))
		return "differs";
	if (is_first && !can_evaluate_all(&row, address))
		return "cannot be evaluated";
	return !is_first || rule_agrees(address) ? NULL : "differs from its short rule";
}

/* Checks the row that is waiting at its first and its last byte. */
static void end_row(uintptr_t end)
{
	uintptr_t start = strtoul(entry.waiting, NULL, 16);

	if (end > entry.end)
		end = entry.end;
	if (*entry.waiting && start < end) {
		const char *fault = find_fault(start, true);

		if (fault || (fault = find_fault(end - 1, false)))
			printf("the row %s: %s", fault, entry.waiting);
		row_count++;
	}
	*entry.waiting = 0;
}

int main(int argc, char **argv)
{
	char line[LINE_SIZE];

	image = map_file(argv[1]);
	names = argv + 2;
	name_count = (unsigned)argc - 2;
	while (fgets(line, sizeof(line), stdin) && !strstr(line, ".debug_frame")) {
		char *range = strstr(line, " pc=");

		if (range || strstr(line, " CIE") || strstr(line, " ZERO")) {
			end_row(entry.end);
			entry.start = range ? strtoul(range + strlen(" pc="), &range, 16) : 0;
			entry.end = range ? strtoul(range + strlen(".."), NULL, 16) : 0;
		} else if (strstr(line, " LOC ")) {
			memcpy(entry.heading, line, strlen(line) + 1);
		} else if (entry.start && *line != '\n') {
			end_row(strtoul(line, NULL, 16));
			memcpy(entry.waiting, line, strlen(line) + 1);
		}
	}
	end_row(entry.end);
	printf("%lu %lu\n", row_count, expression_count);
	return 0;
}
