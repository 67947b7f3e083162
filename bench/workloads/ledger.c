/* SPDX-License-Identifier: MIT */
/*
 * Usage: ledger SORTS REREADS.  Sorts, prints and parses a table, mostly inside the C library.
 * SORTS is the share of the sorting in percent.  Unless REREADS is 0, each number that is printed
 * is read back, to see whether it needs more digits.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STEP static __attribute__((noinline))

enum { ROUNDS = 240, ROWS = 4000, LINE_SIZE = 96, TEXT_SIZE = ROWS * LINE_SIZE };

struct row {
	char *name;
	double amount;
};

static struct row rows[ROWS];
static char text[TEXT_SIZE];
static long rereads;
static volatile double sink;

static int by_name(const void *left, const void *right)
{
	return strcmp(((const struct row *)left)->name, ((const struct row *)right)->name);
}

static int by_amount(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return (a->amount > b->amount) - (a->amount < b->amount);
}

STEP void sort_rows(void)
{
	qsort(rows, ROWS, sizeof(*rows), by_amount);
	qsort(rows, ROWS, sizeof(*rows), by_name);
	sink = rows->amount;
}

STEP int print_amount(char *out, double amount)
{
	int length = snprintf(out, LINE_SIZE / 2, "%.15g\n", amount);

	if (rereads && strtod(out, NULL) != amount)
		length = snprintf(out, LINE_SIZE / 2, "%.17g\n", amount);
	return length;
}

STEP void print_rows(void)
{
	char *out = text;

	for (const struct row *row = rows; row < rows + ROWS; row++) {
		out += snprintf(out, LINE_SIZE / 2, "%s ", row->name);
		out += print_amount(out, row->amount);
	}
}

STEP void parse_rows(void)
{
	char *in = text;

	for (struct row *row = rows; row < rows + ROWS; row++) {
		size_t length = strcspn(in, " ");

		free(row->name);
		row->name = strndup(in, length);
		if (!row->name)
			abort();
		sink = strtod(in + length, &in);
		in++;
	}
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return EXIT_FAILURE;

	long sorts = strtol(argv[1], NULL, 10), owed = 0;
	char *out = text;

	rereads = strtol(argv[2], NULL, 10);
	for (int i = 0; i < ROWS; i++) {
		rows[i].amount = i % 4 ? i / 4.0 : i / 7.0;
		out += snprintf(out, LINE_SIZE, "account-%d 0\n", i * 7919 % ROWS);
	}
	for (int round = 0; round < ROUNDS; round++) {
		parse_rows();
		for (owed += sorts; owed >= 100; owed -= 100)
			sort_rows();
		print_rows();
	}
	return EXIT_SUCCESS;
}
