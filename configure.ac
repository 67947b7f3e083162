# SPDX-License-Identifier: MIT
AC_PREREQ([2.69])
AC_INIT([gmon], [0.1.0])
AC_CONFIG_SRCDIR([libgmon/api.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_ARG_ENABLE([runtime],
  [AS_HELP_STRING([--disable-runtime], [build only the reader, on any POSIX system])],
  [], [enable_runtime=yes])
AC_ARG_ENABLE([reader],
  [AS_HELP_STRING([--disable-reader], [build only the runtime, without libbfd])],
  [], [enable_reader=yes])
AS_IF([test "$enable_runtime" != yes && test "$enable_reader" != yes],
  [AC_MSG_ERROR([nothing is left to build; leave out --disable-runtime or --disable-reader])])
AM_CONDITIONAL([RUNTIME], [test "$enable_runtime" = yes])
AM_CONDITIONAL([READER], [test "$enable_reader" = yes])

AC_PROG_CC
AM_PROG_AS
: "${AR_FLAGS=cr}" "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_PROG_LN_S
dnl Libtool needs neither for Linux, but would warn that they are not the target's.
MANIFEST_TOOL=: FILECMD=file
LT_INIT

dnl The code needs GCC or Clang, and every version that has C11 knows these.
WARNING_CFLAGS="-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
-Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings -Wcast-qual"
AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

dnl GMON_REQUIRE(WHAT, CONDITION FOR THE PREPROCESSOR, ADVICE)
AC_DEFUN([GMON_REQUIRE], [
  AC_MSG_CHECKING([for $1])
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <limits.h>
    _Static_assert($2, "");]])], [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no]); AC_MSG_ERROR([the runtime needs $1; $3])])])

dnl GMON_ADD_FLAGS(VARIABLE, FLAGS): appends those that the compiler accepts.
AC_DEFUN([GMON_ADD_FLAGS], [
  for gmon_flag in $2; do
    gmon_saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -Werror $gmon_flag"
    AC_MSG_CHECKING([whether $CC accepts $gmon_flag])
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[extern int unit;]])],
      [$1="$$1 $gmon_flag"; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
    CFLAGS=$gmon_saved_CFLAGS
  done
  AC_SUBST([$1])])

dnl Sets gmon_arch, and reads that CPU's flags.
AC_DEFUN([GMON_CHECK_CPU], [
  AS_CASE([$host],
    [x86_64-*-linux-gnu | x86_64-*-linux-musl], [gmon_arch=x86_64],
    [aarch64-*-linux-gnu | aarch64-*-linux-musl], [gmon_arch=aarch64],
    [riscv64-*-linux-gnu | riscv64-*-linux-musl], [gmon_arch=riscv64],
    [arm*b-*], [],
    [arm*-*-linux-gnueabi*], [gmon_arch=arm],
    [i?86-*-linux-gnu], [gmon_arch=i386])
  AS_IF([test -z "$gmon_arch"], [AC_MSG_ERROR([the runtime has no port to $host.
It runs on little-endian Linux: on x86-64, AArch64 and RISC-V 64 with glibc or
musl, and on ARM and i386 with glibc.  Another CPU needs its hooks, system calls
and register numbers, starting with a folder under libgmon/arch; see docs/cross.md.
To build only the reader, add --disable-runtime])])
  least_glibc=35
  . "$srcdir/libgmon/arch/$gmon_arch/flags"
  AC_SUBST([CONFIG_STATUS_DEPENDENCIES], ['$(top_srcdir)/libgmon/arch/$(gmon_arch)/flags'])

  AS_CASE([$gmon_arch], [arm | i386], [gmon_word=4], [gmon_word=8])
  dnl Without a cross compiler, Autoconf quietly takes the workstation's.
  AS_CASE([$gmon_arch], [riscv64], [gmon_macro=__riscv], [gmon_macro=__${gmon_arch}__])
  GMON_REQUIRE([a compiler for little-endian $host_cpu],
    [$gmon_macro && sizeof(void *) == $gmon_word && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__],
    [install one, and name the target with --host=TRIPLET])
  GMON_REQUIRE([64-bit atomic instructions], [__GCC_ATOMIC_LLONG_LOCK_FREE == 2],
    [give CFLAGS at least -march=armv6k or -march=i586])
  GMON_ADD_FLAGS([BRANCH_PROTECTION_CFLAGS], [$protection_cflags])
  AC_SUBST([ARCH_CFLAGS], [$arch_cflags])])

dnl Sets gmon_libc.
AC_DEFUN([GMON_CHECK_LIBC], [
  dnl musl has no macro of its own.
  AC_CHECK_DECL([__GLIBC__], [gmon_libc=glibc], [gmon_libc=musl], [[#include <limits.h>]])
  AS_IF([test $gmon_libc = glibc],
    [GMON_REQUIRE([glibc 2.$least_glibc or later], [__GLIBC_MINOR__ >= $least_glibc],
      [use a newer toolchain, or musl])],
    [AC_CHECK_FUNC([_Fork], [], [AC_MSG_ERROR([the runtime needs musl 1.2.3 or later])])])

  gmon_saved_LDFLAGS=$LDFLAGS
  LDFLAGS="$LDFLAGS -static-pie"
  AC_CHECK_FUNC([_dl_relocate_static_pie], [gmon_found=1], [gmon_found=0])
  LDFLAGS=$gmon_saved_LDFLAGS
  AC_DEFINE_UNQUOTED([HAVE_STATIC_PIE], [$gmon_found],
    [1 if glibc relocates static PIEs, else 0])])

gmon_arch= gmon_libc= runtime_summary="no (--disable-runtime)"
AS_IF([test "$enable_runtime" = yes], [
  AS_IF([test "$enable_shared$enable_static" != yesyes],
    [AC_MSG_ERROR([the flag needs both libraries, one for static programs and one
for the rest; leave out --disable-shared and --disable-static])])
  GMON_CHECK_CPU
  GMON_CHECK_LIBC
  runtime_summary="$gmon_arch, $gmon_libc"])
AC_SUBST([gmon_arch])
AC_SUBST([gmon_libc])
AM_CONDITIONAL([AARCH64], [test "$gmon_arch" = aarch64])
AM_CONDITIONAL([ARM], [test "$gmon_arch" = arm])
AM_CONDITIONAL([I386], [test "$gmon_arch" = i386])
AM_CONDITIONAL([RISCV64], [test "$gmon_arch" = riscv64])
AM_CONDITIONAL([X86_64], [test "$gmon_arch" = x86_64])
AM_CONDITIONAL([MUSL], [test "$gmon_libc" = musl])
dnl gmon-run relies on how glibc starts modules.
AM_CONDITIONAL([LAUNCHER], [test "$gmon_libc" = glibc])

reader_summary="no (--disable-reader)"
AS_IF([test "$enable_reader" = yes], [
  gmon_saved_LIBS=$LIBS
  AC_CHECK_LIB([iberty], [cplus_demangle], [LIBS="-liberty $LIBS"],
    [AC_MSG_ERROR([the reader needs libiberty: install libiberty-dev
(binutils-devel on Fedora), or use --disable-reader])])
  dnl Debian keeps libiberty's headers in a directory of their own.
  AC_CHECK_HEADER([libiberty/demangle.h],
    [AC_DEFINE([LIBIBERTY_HEADER], [<libiberty/libiberty.h>], [libiberty's header])
     AC_DEFINE([DEMANGLE_HEADER], [<libiberty/demangle.h>], [The demangler's header])
     AC_DEFINE([HASHTAB_HEADER], [<libiberty/hashtab.h>], [The hash table's header])],
    [AC_DEFINE([LIBIBERTY_HEADER], [<libiberty.h>])
     AC_DEFINE([DEMANGLE_HEADER], [<demangle.h>])
     AC_DEFINE([HASHTAB_HEADER], [<hashtab.h>])])

  dnl A static libbfd does not say which libraries it needs.
  AC_MSG_CHECKING([how to link libbfd])
  gmon_base_LIBS=$LIBS
  for gmon_extra in "" -lz "-lz -lzstd" "-lsframe -lz" "-lsframe -lz -lzstd"; do
    LIBS="-lbfd $gmon_extra $gmon_base_LIBS"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <bfd.h>]],
      [[return !bfd_openr("", 0);]])], [READER_LIBS=$LIBS; break])
  done
  AC_MSG_RESULT([${READER_LIBS:-not found}])
  AS_IF([test -z "$READER_LIBS"],
    [AC_MSG_ERROR([the reader needs libbfd: install binutils-dev
(binutils-devel on Fedora), or use --disable-reader])])
  LIBS=$gmon_saved_LIBS
  reader_summary="yes ($(echo $READER_LIBS))"])
AC_SUBST([READER_LIBS], ["$READER_LIBS -lm -pthread"])
AC_SUBST([READER_CPPFLAGS])

dnl The workstation's pkg-config knows nothing of a target's libraries.
AS_IF([test "$cross_compiling" = yes], [gmon_pkg_config=$host_alias-pkg-config],
  [gmon_pkg_config="pkg-config pkgconf"])
AC_CHECK_PROGS([PKG_CONFIG], [$gmon_pkg_config], [false])

dnl GMON_READER_LIBRARY(NAME, MODULES, PACKAGE, WHAT IT DOES, WHAT HAPPENS WITHOUT, [LIBS])
AC_DEFUN([GMON_READER_LIBRARY], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do not use $1 to $4])])
  AS_IF([test "$enable_reader" != yes], [gmon_found=0 $1_summary="not needed"],
    [test "$with_$1" != no && $PKG_CONFIG --exists $2],
    [gmon_found=1 $1_summary=yes
     READER_CPPFLAGS="$READER_CPPFLAGS $($PKG_CONFIG --cflags $2 | sed 's/-I\//-isystem \//g')"
     READER_LIBS="m4_default([$6], [$($PKG_CONFIG --libs $2)]) $READER_LIBS"],
    [test "$with_$1" = yes], [AC_MSG_ERROR([$1 was not found: install $3 and pkg-config])],
    [gmon_found=0 $1_summary="no, so $5: install $3 and pkg-config"])
  AC_DEFINE_UNQUOTED(AS_TR_CPP([HAVE_$1]), [$gmon_found], [1 to use $1, else 0])])

GMON_READER_LIBRARY([libdw], [libdw libelf], [libdw-dev],
  [read debug information], [lines are slow to find and may be in the wrong file])
AM_CONDITIONAL([LIBDW], [test "$libdw_summary" = yes])
GMON_READER_LIBRARY([capstone], [capstone], [libcapstone-dev],
  [decode x86 code], [-c and tail calls are less exact])
GMON_READER_LIBRARY([zlib], [zlib], [zlib1g-dev],
  [compress for pprof], [--format=pprof is missing])
GMON_READER_LIBRARY([jansson], [jansson zlib], [libjansson-dev],
  [read the JSON of gcov], [--gcov is missing])
GMON_READER_LIBRARY([liblzma], [liblzma], [liblzma-dev],
  [unpack .gnu_debugdata], [the names in .gnu_debugdata are missing])
dnl The reader loads this one only when it has a server to ask.
GMON_READER_LIBRARY([libdebuginfod], [libdebuginfod], [libdebuginfod-dev],
  [fetch debug files], [DEBUGINFOD_URLS is not used], [-ldl])

AS_IF([test "$enable_runtime" != yes], [patcher_summary=$runtime_summary],
  [test "$gmon_arch $gmon_libc" != "x86_64 glibc"],
  [patcher_summary="no, it needs x86-64 and glibc"],
  [test "$with_capstone" != no && $PKG_CONFIG --exists capstone],
  [patcher_summary=yes
   PATCHER_CPPFLAGS=$($PKG_CONFIG --cflags capstone | sed 's/-I\//-isystem \//g')
   PATCHER_LIBS=$($PKG_CONFIG --libs capstone)],
  [patcher_summary="no: install libcapstone-dev and pkg-config"])
AC_SUBST([PATCHER_CPPFLAGS])
AC_SUBST([PATCHER_LIBS])
AM_CONDITIONAL([PATCHER], [test "$patcher_summary" = yes])
AM_COND_IF([PATCHER], [gmon_found=1], [gmon_found=0])
AC_DEFINE_UNQUOTED([HAVE_PATCHER], [$gmon_found], [1 if gmon-run can patch programs, else 0])

AS_IF([$PKG_CONFIG --exists check],
  [CHECK_CFLAGS=$($PKG_CONFIG --cflags check)
   CHECK_LIBS=$($PKG_CONFIG --libs check)
   unit_summary=yes],
  [unit_summary="skipped: install check and pkg-config"])
AC_SUBST([CHECK_CFLAGS])
AC_SUBST([CHECK_LIBS])
AC_SUBST([unit_summary])
AM_CONDITIONAL([UNIT_TESTS], [test "$unit_summary" = yes])

AC_CHECK_PROGS([PYTEST], [pytest-3 pytest])
AS_IF([test "$enable_reader" != yes], [e2e_summary="skipped: they need the reader"],
  [test "$enable_runtime" != yes], [e2e_summary="skipped: they need the runtime"],
  [test -z "$PYTEST"], [e2e_summary="skipped: install python3-pytest"],
  [e2e_summary=yes])
AC_SUBST([e2e_summary])
AM_CONDITIONAL([E2E_TESTS], [test "$e2e_summary" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_ECHO(["
$PACKAGE_STRING
  prefix:            $prefix
  compiler:          $CC $CFLAGS
  runtime:           $runtime_summary
  gmon-run --count:  $patcher_summary
  reader:            $reader_summary
  libdw:             $libdw_summary
  Capstone:          $capstone_summary
  zlib:              $zlib_summary
  Jansson:           $jansson_summary
  liblzma:           $liblzma_summary
  libdebuginfod:     $libdebuginfod_summary
  unit tests:        $unit_summary
  end-to-end tests:  $e2e_summary
"])
