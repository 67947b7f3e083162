/* SPDX-License-Identifier: MIT */
#include "planner.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "plan/plan.h"
#include "protocol.h"

/* In memory that all of these processes share.  Each file counts once. */
struct planner_totals {
	_Atomic unsigned long functions, counted, traced, modules;
	_Atomic unsigned long skipped_modules, built_modules, planned_modules;
};

/* The start of the file that keeps a module's plan for later processes. */
struct kept_plan {
	struct plan_counts counts;
	bool is_whole, has_outcome[PLAN_OUTCOMES];
};

struct service {
	const struct options *options;
	const struct workplace *place;
	struct planner_totals *totals;
	FILE *log;
	struct plan_request request;
};

static bool is_never_patched(const struct options *options, const struct elf_file *file,
			     const char *path)
{
	const char *soname = elf_dynamic_name(file, DT_SONAME, "");

	return (soname && rules_forbid_module(soname)) ||
	       !strcmp(basename(options->settings.trace.plugin), basename(path));
}

static bool counts_by_itself(const struct elf_file *file)
{
	const elf_section *section = elf_section_of_type(file, SHT_DYNSYM);
	ELF_TABLE(symbols, Elf64_Sym, file, section);

	FOR_EACH (symbol, symbols) {
		const char *name = elf_string(file, section->sh_link, symbol->st_name);

		if (symbol->st_shndx == SHN_UNDEF &&
		    (!strcmp(name, "mcount") || !strcmp(name, "__fentry__") ||
		     !strcmp(name, "gmon_module_attach")))
			return true;
	}
	return false;
}

static void make_plan(const struct service *service, struct kept_plan *kept, FILE *out)
{
	const char *path = service->request.path;
	AUTO(elf_file) struct elf_file file = { 0 };

	if (!elf_file_open(&file, path)) {
		plan_log(service->log, path, NULL, "skipped", strerror(errno));
		service->totals->skipped_modules++;
	} else if (counts_by_itself(&file)) {
		plan_log(service->log, path, NULL, "not patched",
			 "it was built for profiling, and counts its own calls");
		service->totals->built_modules++;
	} else if (!is_never_patched(service->options, &file, path)) {
		kept->counts = plan_write(
			&(struct plan_job){ &file, path, &service->options->functions,
					    service->options->traces, out, service->log });
		service->totals->planned_modules++;
		service->totals->functions += kept->counts.functions;
		service->totals->skipped_modules += !kept->counts.functions &&
						    !service->options->functions.length;
	}
}

static void note_outcome(const struct service *service, struct kept_plan *kept, uint8_t outcome)
{
	static const char *const reasons[PLAN_OUTCOMES] = {
		[PLAN_NOT_ANSWERED] = "a process did not take its plan",
		[PLAN_CODE_DIFFERS] = "its code in memory is not that of the file",
		[PLAN_NO_ROOM] = "there is no free memory near it",
		[PLAN_FORBIDDEN] = "the system forbids changing code",
		[PLAN_SHADOW_STACK] = "the process has a shadow stack",
		[PLAN_MAY_BE_RUNNING] = "a thread that started early may be running it",
	};
	struct planner_totals *totals = service->totals;

	if (outcome >= PLAN_OUTCOMES || kept->has_outcome[outcome])
		return;
	kept->has_outcome[outcome] = true;
	if (outcome != PLAN_APPLIED) {
		plan_log(service->log, service->request.path, NULL, "skipped", reasons[outcome]);
		totals->skipped_modules++;
		return;
	}
	totals->counted += kept->counts.counted;
	totals->traced += kept->counts.traced;
	totals->modules++;
}

/* Locked, so that processes that start together wait for one plan. */
static FILE *open_kept_plan(const struct service *service)
{
	struct stat status = { 0 };

	stat(service->request.path, &status);

	AUTO(pointer)
	char *path = formatted("%s/plan-%jx-%jx-%jx-%lx", service->place->root,
			       (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
			       (uintmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
	int fd = open(path, O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);

	return fd < 0 || flock(fd, LOCK_EX) ? NULL : fdopen(fd, "r+");
}

/* A plan that a crash has left unfinished is not tried again. */
static struct kept_plan find_plan(const struct service *service, FILE *file)
{
	struct kept_plan kept = { 0 };

	if (pread(fileno(file), &kept, sizeof(kept), 0) == sizeof(kept))
		return kept;
	service->totals->skipped_modules++;
	fwrite(&kept, sizeof(kept), 1, file);
	fflush(file);
	make_plan(service, &kept, file);
	kept.is_whole = !fflush(file) && !ferror(file);
	if (kept.is_whole)
		service->totals->skipped_modules--;
	else
		plan_log(service->log, service->request.path, NULL, "skipped", strerror(errno));
	return kept;
}

static void answer(struct service *service, int client)
{
	struct plan_request *request = &service->request;
	struct ucred peer;
	socklen_t peer_size = sizeof(peer);

	if (getsockopt(client, SOL_SOCKET, SO_PEERCRED, &peer, &peer_size) ||
	    peer.uid != geteuid() ||
	    recv(client, request, sizeof(*request), MSG_WAITALL) != sizeof(*request))
		return;
	request->path[PATH_MAX - 1] = '\0';
	if (!rules_admit_module(&service->options->modules, request->path, request->is_executable))
		return;

	FILE *file = open_kept_plan(service);

	if (!file)
		return;

	struct kept_plan kept = find_plan(service, file);
	off_t offset = sizeof(kept);
	uint8_t outcome = PLAN_NOT_ANSWERED;

	if (kept.is_whole && kept.counts.counted) {
		while (sendfile(client, fileno(file), &offset, INT_MAX) > 0)
			;
		recv(client, &outcome, sizeof(outcome), 0);
		note_outcome(service, &kept, outcome);
	}
	rewind(file);
	fwrite(&kept, sizeof(kept), 1, file);
	fclose(file);
}

static _Noreturn void serve(struct service *service, int listener)
{
	/* It must not keep the program's pipes open. */
	close(STDIN_FILENO);
	close(STDOUT_FILENO);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	signal(SIGCHLD, SIG_IGN);
	/* An agent that refuses a plan does not read the rest. */
	signal(SIGPIPE, SIG_IGN);
	for (int client; (client = accept(listener, NULL, NULL)) >= 0 || errno == ECONNABORTED;
	     close(client))
		if (client >= 0 && !fork()) {
			close(listener);
			answer(service, client);
			_exit(EXIT_SUCCESS);
		}
	/* This returns once all of its children have ended. */
	wait(NULL);
	_exit(EXIT_SUCCESS);
}

struct planner planner_start(const struct options *options, const struct workplace *place)
{
	struct sockaddr_un address = planner_address(place->run_id);
	AUTO(pointer) char *log_path = formatted("%s/" LOG_NAME, place->results);
	struct service service = {
		.options = options,
		.place = place,
		.totals = mmap(NULL, sizeof(*service.totals), PROT_READ | PROT_WRITE,
			       MAP_SHARED | MAP_ANONYMOUS, -1, 0),
		.log = fopen(log_path, "ae"),
	};
	int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	pid_t pid = -1;

	if (service.totals == MAP_FAILED || !service.log || listener < 0 ||
	    bind(listener, (struct sockaddr *)&address, sizeof(address)) ||
	    listen(listener, SOMAXCONN) || (pid = fork()) < 0)
		err(EXIT_OWN_FAILURE, "cannot start the process that plans the patches");
	if (!pid)
		serve(&service, listener);
	fclose(service.log);
	return (struct planner){ pid, listener, service.totals };
}

void planner_stop(const struct planner *planner)
{
	shutdown(planner->listener, SHUT_RDWR);
	waitpid(planner->pid, NULL, 0);
}

void planner_summarize(const struct planner *planner, const struct options *options,
		       const struct workplace *place)
{
	const struct planner_totals *totals = planner->totals;
	unsigned long skipped = totals->functions - totals->counted, modules = totals->modules;
	AUTO(pointer) char *traced = formatted(" and traced %lu", totals->traced);
	AUTO(pointer)
	char *whole = formatted(", and %lu whole module%s", totals->skipped_modules,
				totals->skipped_modules == 1 ? "" : "s");

	if (!totals->planned_modules && !totals->skipped_modules && !totals->built_modules) {
		warnx("patched nothing: no module of this run is chosen for patching");
		return;
	}
	if (!totals->functions && !totals->skipped_modules) {
		if (totals->built_modules)
			warnx("patched nothing: the program was built for profiling, and counts its own calls%s",
			      options->traces ? "; only gmon-cc --trace makes it traceable" : "");
		else
			warnx("patched nothing: the patterns choose no function; a stripped file's have no names");
		return;
	}
	warnx("counted %lu%s of %lu functions in %lu module%s; skipped %lu%s%s%s%s",
	      totals->counted, options->traces ? traced : "", totals->functions, modules,
	      modules == 1 ? "" : "s", skipped, totals->skipped_modules ? whole : "",
	      place->destination ? "; see " : "", place->destination ? place->destination : "",
	      place->destination ? LOG_NAME : "");
}
