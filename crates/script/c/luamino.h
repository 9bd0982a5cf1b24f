/* Lua's LUA_USER_H header, included in every Lua source file. It overrides everything that would
   make a game non-deterministic across processes or platforms. The functions declared here are
   defined in src/vm/platform.rs. */

#ifndef LUAMINO_H
#define LUAMINO_H

/* Included first, so that the macros below do not affect their declarations. */
#include <ctype.h>
#include <math.h>
#include <string.h>

/* Fixed seeds for string hashing, which decides table layout, and for the pivot of table.sort. */
#define luai_makeseed(L) 0
#define l_randomizePivot() 0

/* Lua defines LUA_USE_C89 on Windows, which changes how math.log(x, 2) is computed. */
#undef LUA_USE_C89

/* Portable replacements for functions whose rounding depends on the C library. */
double luamino_acos(double x);
double luamino_asin(double x);
double luamino_atan2(double y, double x);
double luamino_cos(double x);
double luamino_cosh(double x);
double luamino_exp(double x);
double luamino_log(double x);
double luamino_log10(double x);
double luamino_log2(double x);
double luamino_pow(double x, double y);
double luamino_sin(double x);
double luamino_sinh(double x);
double luamino_tan(double x);
double luamino_tanh(double x);
#define acos luamino_acos
#define asin luamino_asin
#define atan2 luamino_atan2
#define cos luamino_cos
#define cosh luamino_cosh
#define exp luamino_exp
#define log luamino_log
#define log10 luamino_log10
#define log2 luamino_log2
#define pow luamino_pow
#define sin luamino_sin
#define sinh luamino_sinh
#define tan luamino_tan
#define tanh luamino_tanh

/* The sign of a NaN depends on the processor, so it is normalised before formatting. */
double luamino_printable(double x);
#undef lua_number2str
#define lua_number2str(s, size, n) l_sprintf((s), size, LUA_NUMBER_FMT, luamino_printable(n))

/* Locale-independent ASCII character classes and bytewise collation. A window system may change
   the process's locale. */
static inline int luamino_is_in(int c, int first, int last) { return c >= first && c <= last; }
static inline int luamino_islower(int c) { return luamino_is_in(c, 'a', 'z'); }
static inline int luamino_isupper(int c) { return luamino_is_in(c, 'A', 'Z'); }
static inline int luamino_isalpha(int c) { return luamino_islower(c) || luamino_isupper(c); }
static inline int luamino_isdigit(int c) { return luamino_is_in(c, '0', '9'); }
static inline int luamino_isalnum(int c) { return luamino_isalpha(c) || luamino_isdigit(c); }
static inline int luamino_iscntrl(int c) { return c < ' ' || c == 127; }
static inline int luamino_isgraph(int c) { return luamino_is_in(c, '!', '~'); }
static inline int luamino_ispunct(int c) { return luamino_isgraph(c) && !luamino_isalnum(c); }
static inline int luamino_isspace(int c) { return c == ' ' || luamino_is_in(c, '\t', '\r'); }
static inline int luamino_tolower(int c) { return luamino_isupper(c) ? c - 'A' + 'a' : c; }
static inline int luamino_toupper(int c) { return luamino_islower(c) ? c - 'a' + 'A' : c; }
#undef isalnum
#undef isalpha
#undef iscntrl
#undef isdigit
#undef isgraph
#undef islower
#undef ispunct
#undef isspace
#undef isupper
#undef tolower
#undef toupper
#define isalnum luamino_isalnum
#define isalpha luamino_isalpha
#define iscntrl luamino_iscntrl
#define isdigit luamino_isdigit
#define isgraph luamino_isgraph
#define islower luamino_islower
#define ispunct luamino_ispunct
#define isspace luamino_isspace
#define isupper luamino_isupper
#define tolower luamino_tolower
#define toupper luamino_toupper
#define strcoll strcmp

/* One instruction can copy megabytes, so large copies count against the script's budget. */
void luamino_count_copy(size_t bytes);
static inline void *luamino_memcpy(void *to, const void *from, size_t bytes) {
  if (bytes >= 256) luamino_count_copy(bytes);
  return memcpy(to, from, bytes);
}
#undef memcpy
#define memcpy luamino_memcpy

/* The count hook is always enabled. Calling luaG_traceexec for every instruction would double the
   interpreter's run time, so this macro decrements the counter inline until the hook is due. */
#if defined(lvm_c)
#include "ldebug.h"
#define luaG_traceexec(L, pc) \
  (L->hookmask == LUA_MASKCOUNT && L->hookcount > 1 ? (L->hookcount--, 1) : (luaG_traceexec)(L, pc))
#endif

#endif
