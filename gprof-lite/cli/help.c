/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/command_line.h"
#include "cli/option_table.h"
#include "cli/report_table.h"

enum { HELP_COLUMN = 33, HELP_WIDTH = 80 };

/* Returns the width of what it has written. */
static int64_t write_synopsis(struct printer *out, const struct option_definition *option)
{
	uint64_t start = printer_position(out);

	if (option->letter)
		print_format(out, "  -%c%s", option->letter, option->name ? ", " : "");
	else
		print_spaces(out, 6);
	if (option->name)
		print_format(out, "--%s", option->name);
	if (option_is_optional(option))
		print_format(out, "[=%s", option->argument + 1);
	else if (option->argument)
		print_format(out, "%c%s", option->name ? '=' : ' ', option->argument);
	return (int64_t)(printer_position(out) - start);
}

static void write_described_options(struct printer *out)
{
	FOR_EACH (option, option_table) {
		if (option->heading)
			print_format(out, "\n%s:\n", option->heading);
		if (!option->help)
			continue;
		print_spaces(out, HELP_COLUMN - write_synopsis(out, option));
		print_format(out, "%s\n", option->help);
	}
}

/* The options that have no help are only named, two to a line. */
static void write_named_options(struct printer *out)
{
	int64_t left_width = 0;

	FOR_EACH (option, option_table) {
		if (option->help)
			continue;
		if (left_width)
			print_spaces(out, HELP_WIDTH / 2 - left_width);
		else
			print(out, "\n");

		int64_t width = write_synopsis(out, option);

		left_width = left_width ? 0 : width;
	}
	print(out, "\n");
}

static void write_values(struct printer *out, const char *argument, const char *names)
{
	size_t column = strlen(argument) + 1;

	print_format(out, "%s:", argument);
	while (*names) {
		size_t length = strcspn(names, " ");

		if (column + 1 + length > HELP_WIDTH) {
			print(out, "\n ");
			column = 1;
		}
		print_format(out, " %.*s", (int)length, names);
		column += 1 + length;
		names += length + (names[length] == ' ');
	}
	print(out, "\n");
}

void help_write(struct printer *out)
{
	AUTO(pointer) char *formats = report_format_names();
	AUTO(pointer) char *views = option_view_names();

	print(out,
	      "Examples:\n"
	      "  gprof-lite --format=summary prog  your heaviest functions and lines\n"
	      "  gprof-lite prog                   flat profile and call graph of the last run\n"
	      "  gprof-lite -o report.html prog    a page with flame graph and source\n"
	      "\n"
	      "Usage: gprof-lite [OPTION...] [EXECUTABLE] [PROFILE...]\n"
	      "The default is the newest run.  A profile may be a directory; several add up.\n");
	write_described_options(out);
	print(out, "\nOthers, most of them as in GNU gprof; see gprof-lite(1):");
	write_named_options(out);
	print(out, "\n");
	write_values(out, "FORMAT", formats);
	write_values(out, "VIEW", views);
	print(out,
	      "A SPEC is FUNCTION, FILE.c, FILE:FUNCTION or FILE:LINE, and may have * and ?.\n"
	      "An argument in brackets must be attached, as in -pmain.  @FILE reads arguments.\n");
}
