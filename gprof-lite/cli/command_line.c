/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/command_line.h"

#include <getopt.h>
#include <limits.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/sniff.h"
#include "cli/option_table.h"
#include "cli/report_table.h"
#include "common/run_files.h"
#include "load/program.h"

/* The table as getopt_long takes it. */
struct syntax {
	ARRAY(struct option) names;
	ARRAY(char) letters;
	struct strings abbreviations;
};

static void syntax_fini(struct syntax *syntax)
{
	free(syntax->names.items);
	free(syntax->letters.items);
	strings_fini(&syntax->abbreviations);
}

static int code_of(const struct option_definition *option)
{
	return option->letter ? option->letter : UCHAR_MAX + 1 + (int)(option - option_table.items);
}

static void add_name(struct syntax *syntax, const struct option_definition *option,
		     const char *name)
{
	ARRAY_PUSH(syntax->names) = (struct option){
		.name = name,
		.has_arg = !option->argument	      ? no_argument :
			   option_is_optional(option) ? optional_argument :
							required_argument,
		.val = code_of(option),
	};
}

/* An abbreviation that works in GNU gprof must not become ambiguous. */
static void keep_abbreviations(struct syntax *syntax, const char *new_name)
{
	for (size_t length = 1; length < strlen(new_name); length++) {
		AUTO(pointer) char *start = xstrndup(new_name, length);
		const struct option_definition *meant = NULL;
		int count = 0;

		FOR_EACH (option, option_table)
			if (!option->is_new && option->name &&
			    text_starts_with(option->name, start)) {
				meant = option;
				count++;
			}
		if (count == 1)
			add_name(syntax, meant, strings_keep(&syntax->abbreviations, start));
	}
}

static void syntax_init(struct syntax *syntax)
{
	*syntax = (struct syntax){ 0 };
	FOR_EACH (option, option_table) {
		if (option->name)
			add_name(syntax, option, option->name);
		if (option->name && option->is_new)
			keep_abbreviations(syntax, option->name);
		if (!option->letter)
			continue;
		ARRAY_PUSH(syntax->letters) = option->letter;
		for (int colons = !!option->argument + option_is_optional(option); colons; colons--)
			ARRAY_PUSH(syntax->letters) = ':';
	}
	ARRAY_PUSH(syntax->names) = (struct option){ 0 };
	ARRAY_PUSH(syntax->letters) = '\0';
}

static struct error *apply(struct options *options, int code)
{
	FOR_EACH (option, option_table)
		if (code_of(option) == code)
			return option_apply(options, option, option->argument ? optarg : NULL);
	/* getopt_long has said what is wrong. */
	return error_new(NULL, "gprof-lite --help lists the options");
}

/* Expands each @FILE, and returns the count.  getopt_long starts its messages with argument 0. */
static int expand_arguments(struct options *options, int argc, char **argv)
{
	char **expanded = argv;

	expandargv(&argc, &expanded);
	options->arguments = XCNEWVEC(char *, (size_t)argc + 2);
	options->arguments[0] = xstrdup("gprof-lite");

	int count = 1;

	for (int i = 1; i < argc; i++) {
		size_t bom_size = text_bom_size(expanded[i]);

		if (!bom_size || expanded[i][bom_size])
			options->arguments[count++] = xstrdup(expanded[i] + bom_size);
	}
	if (expanded != argv)
		freeargv(expanded);
	return count;
}

static struct error *check_operands(char *const *operands)
{
	/* libiberty leaves an @file that it cannot read as it is. */
	for (char *const *operand = operands; *operand; operand++)
		if (**operand == '@' && access(*operand, F_OK))
			return error_advise(error_new(*operand + 1,
						      "this file of arguments cannot be read"),
					    "Name a readable text file after @.");
	for (char *const *operand = operands; *operand; operand++)
		if (text_starts_with(*operand, "\xff\xfe") ||
		    text_starts_with(*operand, "\xfe\xff"))
			return error_advise(error_new(NULL, "a file of arguments is in UTF-16"),
					    "Save it as UTF-8.");
	return NULL;
}

static struct error *check_comparison(const struct options *options)
{
	bool compares = options->reports & REPORT_DIFF;

	if (options->fails_on_calls && !options->has_limit)
		return error_advise(error_new(NULL, "--fail-on needs --fail-above"),
				    "Add --fail-above=0 to allow no more calls.");
	if (options->fails_on_calls && options_select(options, BY_TIME | BY_STACK))
		return error_advise(
			error_new(
				NULL,
				"--fail-on=calls cannot check a range of time or a part of the stacks, which has no counts"),
			"Leave out --since, --until, --function and --depth.");
	if (options->has_limit && !compares)
		return error_advise(error_new(NULL, "--fail-above needs --diff"),
				    "Add that, and name two profiles.");
	if (compares && options->load.profiles.length != 2 && options->load.profiles.length != 3)
		return error_advise(
			error_new(
				NULL,
				"--diff takes [EXECUTABLE] OLD_PROFILE [NEW_EXECUTABLE] NEW_PROFILE"),
			"Sum several runs or processes with -s first.  After a second gmon-run --summary it needs no operands.");
	return NULL;
}

/* If the sum is the only report, -o names the sum. */
static void choose_sum_path(struct options *options)
{
	bool has_format = options->format && report_format_named(options->format)->write;

	options->sum_path = "gmon.sum";
	if (options->reports == REPORT_SUM && !has_format && options->output_path) {
		options->sum_path = options->output_path;
		options->output_path = NULL;
	}
}

static enum file_kind kind_of(const char *path)
{
	return path_is_regular(path) ? file_type_of(path)->kind : FILE_UNKNOWN;
}

static bool names_run(const char *operand)
{
	enum file_kind kind = kind_of(operand);

	if (kind == FILE_PROFILE || kind == FILE_RECORD || discovery_knows(operand))
		return true;

	AUTO(pointer) char *program = program_by_name(operand);

	return path_is_directory(program);
}

/* A profile in front of a program is more likely a mistake, which gets its own error. */
static bool starts_with_program(const struct options *options, char *const *operands)
{
	if (!names_run(*operands))
		return true;
	while (*++operands && !(options->reports & REPORT_DIFF))
		if (kind_of(*operands) == FILE_EXECUTABLE)
			return true;
	return false;
}

/* With one directory of gmon-run's or with none, --diff compares its run with the one before. */
static bool take_last_two_runs(struct options *options, char *const *operands)
{
	const char *run = *operands ? *operands : GMON_USUAL_RUN_DIRECTORY;
	AUTO(pointer) char *previous = concat(run, "/" GMON_PREVIOUS_RUN, NULL);

	if (!(options->reports & REPORT_DIFF) || (*operands && operands[1]) ||
	    !path_is_directory(previous))
		return false;
	ARRAY_PUSH(options->load.profiles) = strings_keep(&options->typed, previous);
	ARRAY_PUSH(options->load.profiles) = run;
	return true;
}

static void take_operands(struct options *options, char **operands)
{
	struct load_settings *load = &options->load;

	if (take_last_two_runs(options, operands))
		return;
	if (*operands && starts_with_program(options, operands))
		load->executable = *operands++;
	else if (!*operands &&
		 (load->format != CLASSIC_ANY || (!access("a.out", F_OK) && !names_run("a.out"))))
		load->executable = "a.out";
	while (*operands)
		ARRAY_PUSH(load->profiles) = *operands++;
	if (!load->profiles.length && load->format != CLASSIC_ANY)
		ARRAY_PUSH(load->profiles) = load->format == CLASSIC_MON ? "mon.out" : "gmon.out";
}

static void complete(struct options *options, char **operands)
{
	const char *path = getenv("GPROF_PATH");
	char *given = options->source_directories;

	/* -i alone is for looking at files that may not belong to the executable. */
	options->load.only_describes = options->reports == REPORT_FILE_INFO &&
				       !options->style.debug_bits;
	options->load.needs_sum = (options->reports & REPORT_SUM) || options->style.debug_bits;
	take_operands(options, operands);
	options->source_directories = reconcat(given, given ? given : "", ":", path ? path : "",
					       NULL);
	choose_sum_path(options);
	if (!options->format && options->output_path && !(options->reports & REPORT_SUM))
		options->format = report_format_of_file(options->output_path);
	options->demangles &= !options->style.traditional || options->has_short_names;
}

/* If only one end counts back, it takes the run to tell. */
static bool is_backwards(struct time_range range)
{
	return time_counts_back(range.since_ns) == time_counts_back(range.until_ns) &&
	       range.since_ns > range.until_ns;
}

struct error *command_line_parse(struct options *options, int argc, char **argv)
{
	AUTO(syntax) struct syntax syntax;
	struct error *error = NULL;

	syntax_init(&syntax);
	options->demangles = true;
	options->selection.range = WHOLE_RUN;
	options->depth = UINT32_MAX;
	options->style = (struct style){ .index_width = 80, .top_lines = 10, .least_count = 1 };
	argc = expand_arguments(options, argc, argv);
	for (int code; !error && (code = getopt_long(argc, options->arguments, syntax.letters.items,
						     syntax.names.items, NULL)) != -1;)
		error = apply(options, code);
	if (!error)
		error = check_operands(options->arguments + optind);
	if (error)
		return error;
	options->operands = options->arguments + optind;
	complete(options, options->arguments + optind);
	if (is_backwards(options->selection.range))
		return error_advise(error_new(NULL, "--since is later than --until"), "Swap them.");
	return check_comparison(options);
}
