/* SPDX-License-Identifier: MIT */
#include "plan_request.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/mapped_file.h"
#include "child.h"
#include "plan/plan.h"

enum plan_state { NOT_MADE, MADE, FAILED };

/* The header of the file that keeps a module's plan for later processes. */
struct cached_plan {
	enum plan_state state;
	struct plan_counts counts;
	bool has_outcome[GMON_REASONS];
};

struct answer {
	const struct plan_service *service;
	int client;
	unsigned long interruptions; /* as they were when the request came */
	struct plan_request request;
	struct mapped_file module;
	int file; /* that keeps the plan, locked */
	struct cached_plan cached;
};

static bool is_needed_by_hooks(const struct answer *answer)
{
	const char *soname = gmon_elf_dynamic_name(&answer->module.elf, DT_SONAME, "");

	/* Valgrind sends libc's own calls of its string functions to these libraries. */
	return (soname && patch_rules_forbid_module(soname)) ||
	       starts_with(basename(answer->request.path), "vgpreload_") ||
	       !strcmp(basename(answer->service->options->settings.trace.plugin),
		       basename(answer->request.path));
}

static bool counts_by_itself(const struct gmon_elf *file)
{
	struct gmon_elf_symbols symbols = gmon_elf_symbols(file, SHT_DYNSYM);

	FOR_EACH (symbol, symbols) {
		const char *name = gmon_elf_symbol_name(&symbols, symbol);

		if (symbol->st_shndx == SHN_UNDEF &&
		    (!strcmp(name, "mcount") || !strcmp(name, "__fentry__") ||
		     !strcmp(name, "gmon_module_attach")))
			return true;
	}
	return false;
}

static bool save_header(const struct answer *answer)
{
	return pwrite(answer->file, &answer->cached, sizeof(answer->cached), 0) ==
	       sizeof(answer->cached);
}

static bool load_header(struct answer *answer)
{
	return pread(answer->file, &answer->cached, sizeof(answer->cached), 0) ==
	       sizeof(answer->cached);
}

static _Noreturn void make_plan(struct answer *answer)
{
	const struct plan_service *service = answer->service;
	FILE *out = fdopen(answer->file, "r+");

	if (!out || fseek(out, sizeof(answer->cached), SEEK_SET))
		_exit(EXIT_FAILURE);
	if (!answer->module.content.bytes)
		plan_refuse(out, GMON_REASON_UNREADABLE);
	else if (counts_by_itself(&answer->module.elf))
		plan_refuse(out, GMON_REASON_COUNTS_ITSELF);
	else
		answer->cached.counts = plan_write(&(struct plan_job){
			&answer->module.elf, answer->request.path, &service->options->functions,
			service->options->traces, out, service->log });
	answer->cached.state = MADE;
	_exit(!fflush(out) && !ferror(out) && save_header(answer) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool is_interrupted(const struct answer *answer)
{
	return answer->request.wants_cached_only ||
	       answer->service->totals->interruptions != answer->interruptions;
}

/* Waits until the pipe is closed.  Returns false early if the plan is no longer wanted. */
static bool wait_for_plan(const struct answer *answer, int pipe)
{
	enum { BETWEEN_LOOKS_MS = 20 };
	struct pollfd events[] = { { pipe, POLLIN, 0 }, { answer->client, POLLRDHUP, 0 } };

	while (!events[0].revents && !events[1].revents && !is_interrupted(answer))
		poll(events, 2, BETWEEN_LOOKS_MS);
	return events[0].revents;
}

/* A child makes the plan, so that it can be killed, and so that its crash can be reported. */
static void make_plan_in_child(struct answer *answer)
{
	int ends[2] = { -1, -1 };
	pid_t pid = pipe(ends) ? -1 : child_fork_helper();

	if (!pid)
		make_plan(answer);
	close(ends[1]);

	bool has_ended = pid < 0 || wait_for_plan(answer, ends[0]);

	if (!has_ended)
		kill(pid, SIGKILL);
	wait(NULL);
	close(ends[0]);
	if (load_header(answer) && answer->cached.state == MADE) {
		answer->service->totals->planned_modules++;
		answer->service->totals->functions += answer->cached.counts.functions;
	} else if (has_ended) {
		/* A plan that has failed is not tried again, unlike one that was interrupted. */
		answer->cached.state = FAILED;
	}
}

static void add_to_totals(const struct answer *answer, uint8_t outcome)
{
	struct plan_totals *totals = answer->service->totals;
	const struct cached_plan *cached = &answer->cached;

	if (outcome == GMON_REASON_COUNTS_ITSELF) {
		totals->built_modules++;
	} else if (outcome && outcome != GMON_REASON_PATCHED_LATE) {
		totals->skipped_modules++;
	} else if (!cached->has_outcome[GMON_REASON_NONE] &&
		   !cached->has_outcome[GMON_REASON_PATCHED_LATE]) {
		totals->counted += cached->counts.counted;
		totals->traced += cached->counts.traced;
		totals->modules += cached->counts.counted > 0;
	}
}

static void note_outcome(struct answer *answer, uint8_t outcome)
{
	if (outcome >= GMON_REASONS || answer->cached.has_outcome[outcome])
		return;
	add_to_totals(answer, outcome);
	answer->cached.has_outcome[outcome] = true;
	if (outcome)
		plan_log(answer->service->log, answer->request.path, NULL,
			 outcome == GMON_REASON_COUNTS_ITSELF ? "not patched" :
			 outcome == GMON_REASON_PATCHED_LATE  ? "patched late" :
								"skipped",
			 gmon_reason_text(outcome));
}

/* The file is locked, so that processes that start together wait for one plan. */
static bool open_cached_plan(struct answer *answer)
{
	const char *name = answer->request.path;
	struct stat status = { 0 };

	if (stat(name, &status))
		for (const char *at = name; *at; at++)
			status.st_ino = gmon_mix(status.st_ino + (uint8_t)*at);

	AUTO(pointer)
	char *path = formatted("%s/plan-%jx-%jx-%jx-%lx", answer->service->directory,
			       (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
			       (uintmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);

	answer->file = open(path, O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);
	return answer->file >= 0 && !flock(answer->file, LOCK_EX) &&
	       (load_header(answer) || save_header(answer));
}

/* These return what has become of the module. */

static uint8_t send_refusal(const struct answer *answer, enum gmon_reason reason)
{
	send(answer->client, &(struct plan_header){ .refusal = reason }, sizeof(struct plan_header),
	     0);
	return (uint8_t)reason;
}

static uint8_t send_plan(const struct answer *answer)
{
	struct plan_header header;
	off_t offset = sizeof(answer->cached);
	/* An agent always answers, unless it has been killed. */
	uint8_t outcome = GMON_REASON_INTERRUPTED;

	if (answer->cached.state == NOT_MADE)
		return send_refusal(answer, GMON_REASON_INTERRUPTED);
	if (answer->cached.state == FAILED ||
	    pread(answer->file, &header, sizeof(header), offset) != sizeof(header))
		return send_refusal(answer, GMON_REASON_PLANNER_FAILED);
	if (header.refusal)
		return send_refusal(answer, (enum gmon_reason)header.refusal);
	while (sendfile(answer->client, answer->file, &offset, INT_MAX) > 0)
		;
	recv(answer->client, &outcome, sizeof(outcome), 0);
	return outcome;
}

static void answer_for_chosen(struct answer *answer)
{
	if (!open_cached_plan(answer)) {
		note_outcome(answer, send_refusal(answer, GMON_REASON_PLANNER_FAILED));
		return;
	}
	if (answer->cached.state == NOT_MADE && !is_interrupted(answer))
		make_plan_in_child(answer);
	note_outcome(answer, send_plan(answer));
	save_header(answer);
}

void plan_request_answer(const struct plan_service *service, int client)
{
	struct answer answer = { service, client, .interruptions = service->totals->interruptions };
	struct plan_request *request = &answer.request;
	struct ucred peer;
	socklen_t peer_size = sizeof(peer);

	if (getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &peer_size) ||
	    peer.uid != geteuid() ||
	    recv(client, request, sizeof(*request), MSG_WAITALL) != sizeof(*request))
		return;
	request->path[PATH_MAX - 1] = '\0';
	service->totals->requests++;

	enum gmon_reason reason = patch_rules_check_module(&service->options->modules,
							   request->path, request->is_executable);

	if (mapped_file_open(&answer.module, request->path) && is_needed_by_hooks(&answer))
		reason = GMON_REASON_NEEDED_BY_HOOKS;
	if (reason)
		send_refusal(&answer, reason);
	else
		answer_for_chosen(&answer);
	mapped_file_fini(&answer.module);
}
