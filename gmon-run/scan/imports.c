/* SPDX-License-Identifier: MIT */
#include "scan/imports.h"

#include <fnmatch.h>

#include "scan/steps.h"

/*
 * A tail call of one of these functions becomes a call, so that the trace sees it end.  They may
 * wait, which samples cannot see.  Each has all its arguments in registers, returns at
 * most once, and does not look at its return address; so syscall, printf and dlopen are missing.
 */
static bool is_callable(const char *name)
{
	static const char patterns[] =
		"sleep usleep nanosleep clock_nanosleep pause sched_yield poll ppoll select pselect "
		"epoll_wait epoll_pwait epoll_pwait2 sigwait sigwaitinfo sigtimedwait sigsuspend "
		"wait waitpid waitid wait3 wait4 system popen pclose "
		"pthread_join pthread_timedjoin_np pthread_once pthread_barrier_wait "
		"pthread_cond_*wait pthread_mutex_*lock pthread_rwlock_*lock "
		"sem_wait sem_timedwait sem_clockwait semop semtimedop msgsnd msgrcv "
		"mq_send mq_receive mq_timedsend mq_timedreceive aio_suspend aio_suspend64 "
		"thrd_sleep thrd_join thrd_yield cnd_wait cnd_timedwait mtx_lock mtx_timedlock "
		"open open64 openat openat64 creat creat64 close read write readv writev "
		"pread pread64 pwrite pwrite64 preadv preadv64 pwritev pwritev64 "
		"sendfile sendfile64 splice copy_file_range eventfd_read eventfd_write "
		"sync syncfs fsync fdatasync msync flock lockf lockf64 fcntl fcntl64 ioctl tcdrain "
		"rename unlink remove ftruncate ftruncate64 "
		"accept accept4 connect send sendto sendmsg sendmmsg recv recvfrom recvmsg recvmmsg "
		"getaddrinfo gethostbyname "
		"fopen fopen64 fclose fflush fread fwrite fgets fputs puts getline getdelim "
		"getc fgetc getchar putc fputc putchar "
		"__read_chk __pread_chk __pread64_chk __recv_chk __recvfrom_chk __poll_chk "
		"__ppoll_chk __fread_chk __fgets_chk "
		"_ZNSt6thread4joinEv _ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE "
		"_ZNSo5flushEv GOMP_barrier GOMP_loop_end GOMP_sections_end GOMP_taskwait ";

	for (const char *at = patterns; *at; at = strchr(at, ' ') + 1) {
		char pattern[64] = "";

		memcpy(pattern, at, strcspn(at, " "));
		if (!fnmatch(pattern, name, 0))
			return true;
	}
	return false;
}

/* A symbol without a version may be the program's own function of that name. */
static void add_imports(struct code_map *map, const gmon_elf_section *section)
{
	const struct gmon_elf *file = map->file;
	const gmon_elf_section *version_section = gmon_elf_section_of_type(file, SHT_GNU_versym);
	struct gmon_elf_symbols symbols = gmon_elf_symbols(file, SHT_DYNSYM);
	GMON_ELF_TABLE(versions, Elf64_Versym, file, version_section);
	GMON_ELF_TABLE(relocations, Elf64_Rela, file, section);

	FOR_EACH (relocation, relocations) {
		size_t index = ELF64_R_SYM(relocation->r_info);
		size_t type = ELF64_R_TYPE(relocation->r_info);

		if ((type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT) &&
		    index < symbols.length && index < versions.length &&
		    versions.items[index] > VER_NDX_GLOBAL &&
		    symbols.items[index].st_shndx == SHN_UNDEF &&
		    is_callable(gmon_elf_symbol_name(&symbols, &symbols.items[index])))
			ARRAY_PUSH(map->callable_imports) = (uint32_t)relocation->r_offset;
	}
}

void scan_imports(struct code_map *map)
{
	FOR_EACH (section, map->file->sections)
		if (section->sh_type == SHT_RELA)
			add_imports(map, section);
}

static uint32_t skip(const struct code_map *map, uint32_t address, const char *bytes)
{
	uint32_t size = (uint32_t)strlen(bytes);

	return memcmp(map->memory + address, bytes, size) ? address : address + size;
}

/* Returns the pointer's address if the code is "[endbr64] [bnd] jmp *pointer(%rip)", or else 0. */
static uint32_t pointer_of_jump_at(const struct code_map *map, uint32_t address)
{
	uint32_t opcode = skip(map, skip(map, address, "\xf3\x0f\x1e\xfa"), "\xf2");
	uint32_t operand = skip(map, opcode, "\xff\x25"), distance;

	memcpy(&distance, map->memory + operand, sizeof(distance));
	return operand == opcode ? 0 : operand + (uint32_t)sizeof(distance) + distance;
}

uint32_t callable_import_of(const struct code_map *map, const struct instruction *jump)
{
	uint32_t address = is_direct_jump(jump) ? jump->target : jump->address;
	const struct function *callee = is_direct_jump(jump) ? code_map_function_at(map, address) :
							       NULL;

	/* A function that only jumps on has hooks of its own. */
	if (callee || !code_map_has(map, address))
		return 0;

	uint32_t pointer = pointer_of_jump_at(map, address);

	FOR_EACH (import, map->callable_imports)
		if (*import == pointer)
			return pointer;
	return 0;
}
