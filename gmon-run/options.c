/* SPDX-License-Identifier: MIT */
#include "config.h"

#include "options.h"

#include <ctype.h>
#include <getopt.h>

#include "common/run_files.h"
#include "common/settings/variables.h"
#include "settings_file.h"

enum { SYNOPSIS_WIDTH = 25 };

enum action {
	COUNT,
	REPORT,
	SUMMARY,
	OUT_DIRECTORY,
	NO_CHILDREN,
	QUIET,
	SETTINGS,
	INCLUDE_FUNCTION,
	EXCLUDE_FUNCTION,
	INCLUDE_MODULE,
	EXCLUDE_MODULE,
	PAUSE,
	RESUME,
	HELP,
	SHOW_VERSION,
	SET_VARIABLE,
};

struct definition {
	const char *name, *argument, *help;
	enum action action;
	bool is_optional; /* its argument may be left out */
	const char *heading;
	const struct gmon_variable *variable;
};

static const struct definition own_definitions[] = {
	{ "summary", NULL, "then show on one screen where the time went", SUMMARY, .heading = "" },
	{ "count", NULL, "also count calls, by patching functions in memory", .action = COUNT },
	{ "report", "OPTIONS", "run gprof-lite afterwards", REPORT, .is_optional = true },
	{ "out-dir", "DIR", "keep the run in DIR, and the last in DIR/previous",
	  .action = OUT_DIRECTORY },
	{ "no-children", NULL, "profile only the program's own process", .action = NO_CHILDREN },
	{ "quiet", NULL, "say less about patching and files", .action = QUIET },
	{ "settings", "FILE", "read options from FILE, one to a line", .action = SETTINGS },
	{ "help", NULL, "print this help", .action = HELP },
	{ "version", NULL, "print the version", .action = SHOW_VERSION },
	{ "include-function", "NAMES", "these functions", INCLUDE_FUNCTION,
	  .heading = "What to patch; names have commas, * and ?, and the last match decides:\n" },
	{ "exclude-function", "NAMES", "not these functions", .action = EXCLUDE_FUNCTION },
	{ "include-module", "NAMES", "also these libraries", .action = INCLUDE_MODULE },
	{ "exclude-module", "NAMES", "not these libraries or programs", .action = EXCLUDE_MODULE },
	{ "trace-pause", "PID", "trace no new calls; counts and samples go on", PAUSE,
	  .heading = "For a program that is running:\n" },
	{ "trace-resume", "PID", "trace them again", .action = RESUME },
};

static struct {
	struct definition *items;
	size_t length, capacity;
} definitions;

static void define_all(void)
{
	for (size_t i = 0; i < sizeof(own_definitions) / sizeof(*own_definitions); i++)
		ARRAY_PUSH(definitions) = own_definitions[i];
	GMON_FOR_EACH_VARIABLE (variable) {
		char *name = formatted("%s", variable->name + strlen("GMON_"));

		for (char *at = name; *at; at++)
			*at = (char)(*at == '_' ? '-' : tolower(*at));
		ARRAY_PUSH(definitions) = (struct definition){
			name,
			variable->argument,
			variable->help,
			SET_VARIABLE,
			.is_optional = !strcmp(name, "trace"),
			.heading =
				variable == gmon_variables ?
					"The runtime's settings; --live-dir is GMON_LIVE_DIR, and so on:\n" :
					NULL,
			.variable = variable,
		};
	}
}

void options_write_help(FILE *out)
{
	fputs("Examples:\n"
	      "  gmon-run --summary ./prog           where the time goes\n"
	      "  gmon-run --report ./prog            times and stacks\n"
	      "  gmon-run --count --report ./prog    and exact calls\n"
	      "  gmon-run --trace --report='-o report.html' ./prog\n"
	      "\n"
	      "Usage: gmon-run [OPTION...] PROGRAM [ARGUMENT...]\n"
	      "       gmon-run --trace-pause=PID | --trace-resume=PID\n"
	      "Profile a program as it is, without building it again.\n",
	      out);
	FOR_EACH (each, definitions) {
		AUTO(pointer)
		char *synopsis = formatted(!each->argument   ? "--%s" :
					   each->is_optional ? "--%s[=%s]" :
							       "--%s=%s",
					   each->name, each->argument);

		if (each->heading)
			fprintf(out, "\n%s", each->heading);
		fprintf(out, "  %-4s%-*s", each->action == HELP ? "-h," : "", SYNOPSIS_WIDTH,
			synopsis);
		if (strlen(synopsis) + 2 > SYNOPSIS_WIDTH)
			fprintf(out, "\n      %*s", SYNOPSIS_WIDTH, "");
		fprintf(out, "%s\n", each->help);
	}
}

static const char *parse_pid(const char *text, pid_t *pid)
{
	char *end;
	long number = strtol(text, &end, 10);

	*pid = (pid_t)number;
	return *end || number < 1 || number > INT_MAX ? "it is no process id; ps lists them" : NULL;
}

static const char *set_variable(struct options *options, const struct gmon_variable *variable,
				const char *value)
{
	const char *problem = gmon_variable_parse(variable, &options->settings, value);

	/* An option wins over what is inherited, and GMON_OUT would win over this one. */
	if (!strcmp(variable->name, "GMON_OUT_PREFIX"))
		unsetenv("GMON_OUT");
	if (starts_with(variable->name, "GMON_OUT"))
		options->out_directory = NULL;
	if (!problem)
		setenv(variable->name, value, true);
	return problem;
}

/* Replaces the list with the words of the text.  Quotes keep spaces, as in a shell. */
static const char *split_words(struct texts *words, const char *text)
{
	char quote = '\0';

	while (words->length)
		free(words->items[--words->length]);
	while (*(text += strspn(text, " \t\n"))) {
		char *end = allocate(strlen(text) + 1);

		ARRAY_PUSH(*words) = end;
		for (; *text && (quote || !strchr(" \t\n", *text)); text++)
			if (*text == quote)
				quote = '\0';
			else if (!quote && strchr("\"'", *text))
				quote = *text;
			else
				*end++ = *text;
	}
	return quote ? "a quote is not closed" : NULL;
}

static const char *add_modules(struct patch_rules *rules, const char *list, bool includes)
{
	const char *problem = patch_rules_add(rules, list, includes);
	const struct gmon_name_filter *names = &ARRAY_LAST(*rules).names;

	for (unsigned i = 0; !problem && includes && i < names->count; i++)
		if (patch_rules_forbid_module(basename(names->text + names->patterns[i].start)))
			problem =
				"libc, the loader and the runtime are never patched; they still get their times";
	return problem;
}

static void read_settings(struct options *options, const char *path);

/* Returns NULL, or what is wrong with the value. */
/* NOLINTNEXTLINE(misc-no-recursion): a settings file cannot name another */
static const char *apply(struct options *options, const struct definition *definition,
			 const char *value)
{
	enum action action = definition->action;

	options->counts |= action == COUNT;
	options->ignores_children |= action == NO_CHILDREN;
	options->is_quiet |= action == QUIET;
	options->help |= action == HELP;
	options->version |= action == SHOW_VERSION;
	options->reports |= action == REPORT;
	options->summarizes |= action == SUMMARY;
	if (action == OUT_DIRECTORY) {
		options->out_directory = formatted("%s", value);
		return *value ? NULL : "it needs the name of a directory";
	}
	if (action == REPORT)
		return split_words(&options->reader_options, value ? value : "");
	if (action == SETTINGS)
		read_settings(options, value);
	if (action == INCLUDE_FUNCTION || action == EXCLUDE_FUNCTION)
		return patch_rules_add(&options->functions, value, action == INCLUDE_FUNCTION);
	if (action == INCLUDE_MODULE || action == EXCLUDE_MODULE)
		return add_modules(&options->modules, value, action == INCLUDE_MODULE);
	if (action == PAUSE || action == RESUME)
		return parse_pid(value, action == PAUSE ? &options->paused : &options->resumed);
	return action == SET_VARIABLE ?
		       set_variable(options, definition->variable, value ? value : "on") :
		       NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): as above */
static const char *apply_setting(struct options *options, const struct setting *setting)
{
	FOR_EACH (each, definitions) {
		if (strcasecmp(each->name, setting->name) != 0)
			continue;
		if (each->action == SETTINGS || (each->action >= PAUSE && !each->variable))
			return "it is only for the command line";
		if (setting->value ? !each->argument : each->argument && !each->is_optional)
			return setting->value ? "it takes no value" : "it needs = and a value";
		return apply(options, each, setting->value);
	}
	return strpbrk(setting->name, " :") ?
		       "a line must be a name, name = value, or a comment after #" :
		       "there is no such option; gmon-run --help lists them";
}

/* NOLINTNEXTLINE(misc-no-recursion): as above */
static void read_settings(struct options *options, const char *path)
{
	struct settings_file file = settings_file_read(path);

	FOR_EACH (setting, file) {
		const char *problem = apply_setting(options, setting);

		if (problem)
			errx(EXIT_OWN_FAILURE, "%s:%u: %s: %s", path, setting->line, setting->name,
			     problem);
	}
	free(file.items);
}

/* A value that is optional must be attached, which is easily missed. */
static void refuse_detached_value(const struct definition *definition, const char *next)
{
	static const char *const states[] = { "on", "off", "paused" };
	bool is_value = definition->action == REPORT && next[0] == '-' && next[1] != '-' &&
			strcmp(next, "-h") != 0;

	for (size_t i = 0; definition->variable && i < sizeof(states) / sizeof(*states); i++)
		is_value |= !strcmp(next, states[i]);
	if (is_value)
		errx(EXIT_OWN_FAILURE, "--%s takes its value after an equals sign: --%s='%s'",
		     definition->name, definition->name, next);
}

static void read_arguments(struct options *options, int argc, char **argv)
{
	AUTO(pointer) struct option *names = allocate((definitions.length + 1) * sizeof(*names));

	/* Only with values of their own does getopt_long refuse an ambiguous abbreviation. */
	for (size_t i = 0; i < definitions.length; i++)
		names[i] = (struct option){ definitions.items[i].name,
					    !definitions.items[i].argument   ? no_argument :
					    definitions.items[i].is_optional ? optional_argument :
									       required_argument,
					    NULL, UCHAR_MAX + 1 + (int)i };
	for (int code; (code = getopt_long(argc, argv, "+h", names, NULL)) != -1;) {
		const struct definition *definition =
			code > UCHAR_MAX ? &definitions.items[code - UCHAR_MAX - 1] : NULL;
		const char *problem = definition ? apply(options, definition, optarg) : NULL;

		if (definition && definition->is_optional && argv[optind] &&
		    !strchr(argv[optind - 1], '='))
			refuse_detached_value(definition, argv[optind]);
		options->help |= code == 'h';
		if (code == '?')
			errx(EXIT_OWN_FAILURE,
			     "--help lists the options; those for gprof-lite go in --report='...'");
		if (problem)
			errx(EXIT_OWN_FAILURE, "--%s cannot be '%s': %s", definition->name, optarg,
			     problem);
	}
	options->command = argv + optind;
}

static struct gmon_settings default_settings(void)
{
	struct gmon_settings settings = { .program = PROGRAM_MARK };

	gmon_variables_set_defaults(&settings);
	return settings;
}

/* A bad value gets its warning once and here, and not from each process. */
static void read_environment(struct options *options)
{
	options->settings = default_settings();
	GMON_FOR_EACH_VARIABLE (variable) {
		const char *problem = gmon_variable_read(variable, &options->settings);

		if (problem) {
			warnx(GMON_IGNORING_VARIABLE, variable->name, getenv(variable->name),
			      problem);
			unsetenv(variable->name);
		}
	}

	const char *trace = getenv("GMON_TRACE");

	options->traces = trace && *trace && options->settings.trace.mode != GMON_TRACE_OFF;
	options->counts |= options->traces;
}

char *options_as_pattern(const char *text, size_t length)
{
	char *pattern = allocate(2 * length + 1), *end = pattern;

	for (size_t i = 0; i < length; i++)
		end = stpcpy(end, !text[i]		   ? "%p" :
				  text[i] == *PROGRAM_MARK ? "%e" :
				  text[i] == '%'	   ? "%%" :
							     (const char[]){ text[i], '\0' });
	return pattern;
}

static bool is_set(const char *variable)
{
	const char *value = getenv(variable);

	return value && *value;
}

/* A summary is mostly all that is wanted, so its files are kept out of the way. */
static void choose_out_directory(struct options *options)
{
	if (options->summarizes && !options->out_directory && !is_set("GMON_OUT") &&
	    !is_set("GMON_OUT_PREFIX"))
		options->out_directory = GMON_USUAL_RUN_DIRECTORY;
	if (!options->out_directory)
		return;

	const char *path = options->out_directory;
	AUTO(pointer) char *directory = options_as_pattern(path, strlen(path));
	AUTO(pointer) char *out = formatted("%s%s", directory, *basename(path) ? "/" : "");

	if (strlen(path) + strlen("/" GMON_USUAL_PROFILE) >= PATH_MAX)
		errx(EXIT_OWN_FAILURE, "the path of --out-dir is too long");
	setenv("GMON_OUT", out, true);
}

static void check(const struct options *options)
{
	if ((options->paused || options->resumed) == (*options->command != NULL))
		errx(EXIT_OWN_FAILURE,
		     "name one program to run, or one process to pause or resume; see gmon-run --help");
	if ((options->modules.length || options->functions.length) && !options->counts)
		errx(EXIT_OWN_FAILURE,
		     "the options that include and exclude choose what is patched; add --count or --trace");
	if (options->counts && !HAVE_PATCHER)
		errx(EXIT_OWN_FAILURE,
		     "this build cannot patch, which needs x86-64 and Capstone (libcapstone-dev); leave out --count and --trace, or build the program with gmon-cc");
}

void options_parse(struct options *options, int argc, char **argv)
{
	define_all();
	options->settings = default_settings();
	read_arguments(options, argc, argv);
	if (options->help || options->version)
		return;
	choose_out_directory(options);
	read_environment(options);
	check(options);
}
