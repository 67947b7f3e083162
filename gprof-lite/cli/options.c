/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/options.h"

#include <getopt.h>
#include <limits.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/option_table.h"

enum { HELP_COLUMN = 33, HELP_WIDTH = 80 };

static bool is_optional(const struct option_definition *option)
{
	return option->argument && *option->argument == '[';
}

/* Returns its width. */
static int64_t write_synopsis(struct printer *out, const struct option_definition *option)
{
	uint64_t start = printer_position(out);

	if (option->letter)
		print_format(out, "  -%c%s", option->letter, option->name ? ", " : "");
	else
		print_spaces(out, 6);
	if (option->name)
		print_format(out, "--%s", option->name);
	if (is_optional(option))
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

/* Two to a line. */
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

void options_write_help(struct printer *out)
{
	AUTO(pointer) char *formats = format_names();
	AUTO(pointer) char *views = option_view_names();

	print(out,
	      "Examples:\n"
	      "  gprof-lite prog                   flat profile and call graph of the last run\n"
	      "  gprof-lite -b -p --top=10 prog    the ten heaviest functions\n"
	      "  gprof-lite -o report.html prog    a page with flame graph and source\n"
	      "\n"
	      "Usage: gprof-lite [OPTION...] [EXECUTABLE [PROFILE...]]\n"
	      "The defaults are a.out and its newest run; several profiles are summed.\n");
	write_described_options(out);
	print(out, "\nAs in GNU gprof, and described in gprof-lite(1):");
	write_named_options(out);
	print(out, "\n");
	write_values(out, "FORMAT", formats);
	write_values(out, "VIEW", views);
	print(out,
	      "A SPEC is FUNCTION, FILE.c, FILE:FUNCTION or FILE:LINE, and may have * and ?.\n"
	      "An argument in brackets must be attached, as in -pmain.  @FILE reads arguments.\n");
}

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
		.has_arg = !option->argument   ? no_argument :
			   is_optional(option) ? optional_argument :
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
		for (int colons = !!option->argument + is_optional(option); colons; colons--)
			ARRAY_PUSH(syntax->letters) = ':';
	}
	ARRAY_PUSH(syntax->names) = (struct option){ 0 };
	ARRAY_PUSH(syntax->letters) = '\0';
}

static struct error *apply(struct options *options, int code)
{
	FOR_EACH (option, option_table)
		if (code_of(option) == code)
			return option->apply(options, option, option->argument ? optarg : NULL);
	/* getopt_long has said what is wrong. */
	return error_new(NULL, "gprof-lite --help lists the options");
}

/* Returns their number.  getopt_long starts its messages with the first. */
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

static struct error *conflict(const char *first, const char *second)
{
	return error_advise(error_new(NULL, "%s and %s cannot be used together", first, second),
			    "Run gprof-lite once for each.");
}

static struct error *check_page(const struct options *options)
{
	const struct view_settings *view = &options->view;

	if (!options_want_page(options))
		return view->first_page_view ?
			       error_advise(error_new(NULL, "--view is for the HTML report"),
					    "Add -o report.html.") :
			       NULL;
	if (view->roots.length || view->limits.depth < UINT32_MAX || view->is_unfolded)
		return error_advise(
			error_new(NULL,
				  "--function, --depth and --no-fold are not for the HTML report"),
			"Choose functions in the page.");
	if (view->first_page_view && !strcmp(view->first_page_view, "comparison") &&
	    !options->compares)
		return error_advise(error_new(NULL, "--view=comparison needs --diff"),
				    "Add --diff, and name both profiles.");
	if (options->compares && limits_have_range(view->limits))
		return conflict("--diff", "--since or --until");
	return options->separate_files ? conflict("this --format", "-y") : NULL;
}

/* The reports that options ask for, but for the source, which a page has anyway. */
static unsigned other_reports(const struct options *options)
{
	return options->reports & ~(options_want_page(options) ? (unsigned)REPORT_LISTING : 0);
}

static struct error *check_view(const struct options *options)
{
	const struct view_settings *view = &options->view;

	if (!view->view && (view_is_narrowed(view) || view->is_unfolded))
		return error_advise(
			error_new(
				NULL,
				"--function, --depth, --since, --until and --no-fold are not for this report"),
			"Add --format=stats, nesting, tree or stacks.");
	if (!view->view)
		return NULL;
	if (view->limits.since_ns > view->limits.until_ns)
		return error_advise(error_new(NULL, "--since is later than --until"), "Swap them.");
	if (other_reports(options) || options->filters.length || options->by_line ||
	    options->by_inlining || options->with_static_calls || options->with_unused)
		return conflict("this --format", "the options of the other reports");
	if (options->per_thread)
		return error_advise(error_new(NULL, "--per-thread is not for this --format"),
				    "Choose threads with --thread.");
	return NULL;
}

static struct error *check_export(const struct options *options)
{
	const struct format *format = options->format;

	if (format && format->lacks)
		return error_advise(error_new(NULL, "this build has no --format=%s", format->name),
				    "Install %s, and build again.", format->lacks);
	if (!format || !format->write_graph)
		return NULL;
	if ((options->reports & ~(unsigned)(REPORT_FLAT | REPORT_GRAPH)) || options->per_thread)
		return conflict("this --format", "the options of the other reports");
	if ((options->by_line || options->by_inlining) && !format->takes_lines)
		return conflict("this --format", "-l or --inlines");
	return NULL;
}

static struct error *check_comparison(const struct options *options, char *const *operands)
{
	size_t count = 0;

	while (operands[count])
		count++;
	if (options->fails_on_calls && !options->has_limit)
		return error_advise(error_new(NULL, "--fail-on needs --fail-above"),
				    "Add --fail-above=0 to allow no more calls.");
	if (!options->compares)
		return options->has_limit ?
			       error_advise(error_new(NULL, "--fail-above needs --diff"),
					    "Add that, and name two profiles.") :
			       NULL;
	if (count != 3 && count != 4)
		return error_advise(
			error_new(
				NULL,
				"--diff takes EXECUTABLE OLD_PROFILE [NEW_EXECUTABLE] NEW_PROFILE"),
			"Sum several runs or processes with -s first.");
	if (options->by_line || options->by_inlining)
		return error_advise(
			error_new(NULL, "--diff compares whole functions, without -l or --inlines"),
			"Find the function with --diff, then its lines with -l on the new profile.");
	if ((other_reports(options) & ~(unsigned)REPORT_FLAT) || options->per_thread ||
	    (options->format && options->format != format_named("text") &&
	     !options_want_page(options)))
		return conflict("--diff", "the options of the other reports and formats");
	return NULL;
}

static struct error *check(const struct options *options)
{
	const unsigned orders = REPORT_FUNCTION_ORDER | REPORT_FILE_ORDER;

	/* libiberty leaves an @file that it cannot read as it is. */
	for (char **argument = options->arguments + optind; *argument; argument++)
		if (**argument == '@' && access(*argument, F_OK))
			return error_advise(error_new(*argument + 1,
						      "this file of arguments cannot be read"),
					    "Name a readable text file after @.");
	for (char **argument = options->arguments + optind; *argument; argument++)
		if (text_starts_with(*argument, "\xff\xfe") ||
		    text_starts_with(*argument, "\xfe\xff"))
			return error_advise(error_new(NULL, "a file of arguments is in UTF-16"),
					    "Save it as UTF-8.");
	if ((options->reports & orders) == orders)
		return conflict("-r", "-R");
	if ((options->reports & REPORT_SUM) && (options->per_thread || options->threads.length))
		return conflict("-s", "a choice of threads");
	if (options->per_thread && options->separate_files)
		return conflict("--per-thread", "-y");
	if (options_want_prof(options) &&
	    (options->reports & ~(unsigned)(REPORT_FLAT | REPORT_SUM)))
		return conflict("--format=prof", "reports other than the flat profile");

	struct error *error = check_comparison(options, options->arguments + optind);

	if (!error)
		error = check_export(options);
	if (!error)
		error = check_page(options);
	return error ? error : check_view(options);
}

static void complete(struct options *options, char **operands)
{
	const char *path = getenv("GPROF_PATH");
	char *given = options->source_directories;

	options->executable = *operands ? *operands++ : "a.out";
	while (*operands)
		ARRAY_PUSH(options->profiles) = *operands++;
	if (!options->profiles.length && options->profile_format != PROFILE_ANY)
		ARRAY_PUSH(options->profiles) = options->profile_format == PROFILE_MON ? "mon.out" :
											 "gmon.out";
	options->source_directories = reconcat(given, given ? given : "", ":", path ? path : "",
					       NULL);
	if (options_want_prof(options) || options->compares)
		options->reports |= REPORT_FLAT;
	if (options_want_page(options))
		options->reports = REPORT_VIEW | ((options->reports | ~options->mentioned_reports) &
						  REPORT_LISTING);
	else if (options->view.view)
		options->reports = REPORT_VIEW;
	if (options->format && options->format->write_graph) {
		options->reports = REPORT_EXPORT;
		options->by_line |= options->format->needs_lines;
	}
	/* As in GNU gprof. */
	options->by_line |= (options->reports & REPORT_SUM) != 0;
	options->demangles &= !options->style.traditional;
}

struct error *options_parse(struct options *options, int argc, char **argv)
{
	AUTO(syntax) struct syntax syntax;
	struct error *error = NULL;

	syntax_init(&syntax);
	options->demangles = true;
	options->view.limits = NO_REPLAY_LIMITS;
	options->style =
		(struct text_style){ .index_width = 80, .top_lines = 10, .least_count = 1 };
	argc = expand_arguments(options, argc, argv);
	for (int code; !error && (code = getopt_long(argc, options->arguments, syntax.letters.items,
						     syntax.names.items, NULL)) != -1;)
		error = apply(options, code);
	if (!options->format && options->output_path && !(options->reports & REPORT_SUM))
		options->format = format_of_file(options->output_path);
	if (options->format)
		options->view.view = options->format->view;
	if (!error)
		error = check(options);
	if (!error)
		complete(options, options->arguments + optind);
	return error;
}

void options_fini(struct options *options)
{
	free(options->profiles.items);
	free(options->debug_directories.items);
	free(options->filters.items);
	free(options->threads.items);
	free(options->gcov_files.items);
	free(options->view.roots.items);
	free(options->included_modules.items);
	free(options->excluded_modules.items);
	free(options->source_directories);
	freeargv(options->arguments);
}
