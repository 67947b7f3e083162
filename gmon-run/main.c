/* SPDX-License-Identifier: MIT */
/* gmon-run: controls the trace of a running program. */
#include "config.h"

#include <err.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "live_record.h"

static const char usage[] =
	"Usage: gmon-run --pause PID\n"
	"       gmon-run --resume PID\n"
	"Pause or resume the trace of a program that was built with gmon-cc --trace.\n"
	"\n"
	"      --pause PID   trace no new calls; counts and samples go on\n"
	"      --resume PID  trace them again\n"
	"  -h, --help        print this help\n"
	"      --version     print the version\n"
	"\n"
	"Example: GMON_TRACE=paused ./server & sleep 60; gmon-run --resume $!\n";

static int print(const char *text)
{
	if (fputs(text, stdout) < 0 || fclose(stdout))
		err(EXIT_FAILURE, "standard output");
	return EXIT_SUCCESS;
}

static pid_t parse_pid(const char *text)
{
	char *end;
	long pid = strtol(text, &end, 10);

	if (*end || pid < 1 || pid > INT_MAX)
		errx(EXIT_FAILURE, "'%s' is no process id; ps lists them", text);
	return (pid_t)pid;
}

int main(int argc, char **argv)
{
	enum { PAUSE = UCHAR_MAX + 1, RESUME, SHOW_VERSION };
	static const struct option options[] = {
		{ "pause", required_argument, NULL, PAUSE },
		{ "resume", required_argument, NULL, RESUME },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, SHOW_VERSION },
		{ 0 },
	};
	int option = getopt_long(argc, argv, "+h", options, NULL);

	if (option == 'h')
		return print(usage);
	if (option == SHOW_VERSION)
		return print("gmon-run " PACKAGE_VERSION "\n");
	if ((option != PAUSE && option != RESUME) || optind != argc) {
		fputs(usage, stderr);
		return EXIT_FAILURE;
	}
	live_record_pause(parse_pid(optarg), option == PAUSE);
	return EXIT_SUCCESS;
}
