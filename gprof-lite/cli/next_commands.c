/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/next_commands.h"

#include "base/paths.h"
#include "common/run_files.h"

/* Frees the command, and returns it with one more word, which a shell takes as it stands. */
static char *add_word(char *command, const char *start, const char *text)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/=@%";
	AUTO(pointer) char *escaped = xcalloc(2 * strlen(text) + 1, 1);

	for (char *end = escaped; *text; *end++ = *text++)
		if ((unsigned char)*text < 0x80 && !strchr(plain, *text))
			*end++ = '\\';
	return reconcat(command, command, " ", start, escaped, NULL);
}

/* Takes the start of a command, and adds the selectors that it can share, and the operands. */
static void add_command(struct summary *summary, const struct options *options, char *command,
			unsigned selectors, const char *purpose)
{
	FOR_EACH (used, options->selectors)
		if ((used->selector & selectors) && used->name && used->argument) {
			AUTO(pointer) char *start = concat("--", used->name, "=", NULL);

			command = add_word(command, start, used->argument);
		}
	for (char *const *operand = options->operands; *operand; operand++)
		command = add_word(command, **operand == '-' ? "./" : "", *operand);
	/* No shell would read a control character back. */
	if (text_printable_length(command) == strlen(command))
		ARRAY_PUSH(summary->commands) = (struct summary_command){ command, purpose };
	else
		free(command);
}

static const struct node *find_heaviest_function(const struct summary *summary)
{
	FOR_EACH (function, summary->functions)
		if (function->node->symbol->kind == SYMBOL_FUNCTION ||
		    function->node->symbol->kind == SYMBOL_INLINED)
			return function->node;
	return NULL;
}

static bool has_previous_run(const struct options *options)
{
	if (!*options->operands || options->operands[1])
		return false;

	AUTO(pointer) char *previous = concat(*options->operands, "/" GMON_PREVIOUS_RUN, NULL);

	return path_is_directory(previous);
}

void next_commands_add(struct summary *summary, const struct options *options)
{
	const unsigned of_run = BY_THREAD | BY_TIME;
	const struct node *heaviest = find_heaviest_function(summary);
	AUTO(pointer) char *name = heaviest ? summary_name(summary, heaviest) : NULL;

	/* Standard input cannot be read again. */
	for (char *const *operand = options->operands; *operand; operand++)
		if (!strcmp(*operand, "-"))
			return;
	if (summary->lines.length && summary->lines.items->text)
		add_command(summary, options,
			    add_word(xstrdup("gprof-lite"), "-A",
				     lbasename(summary->lines.items->place.path)),
			    of_run | BY_STACK, "that file, with the time of each line");
	if (heaviest && !summary->graph->has_classic_files)
		add_command(
			summary, options,
			add_word(
				xstrdup("gprof-lite --format=tree --inlines --names=short --top=3"),
				"--function=", name),
			of_run, "what it calls");
	if (summary->functions.length)
		add_command(summary, options, xstrdup("gprof-lite -o report.html"), of_run,
			    "flame graph, time line and source");
	if (has_previous_run(options))
		add_command(summary, options,
			    xstrdup("gprof-lite -b --diff --own-code --names=short --top=10"), 0,
			    "what has changed since the run before");
}
