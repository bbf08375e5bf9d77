/* What a DLL takes from Microsoft's C runtime, enough to link and not to run. An export tells which RUNTIME it is. */

#define PASTE(a, b) a##b
#define MARKER(name) PASTE(runtime_, name)

__declspec(dllexport) void MARKER(RUNTIME)(void) {}

int _DllMainCRTStartup(void) { return 1; }

char _fltused, _tls_index, _tls_used[40], __chkstk, __CxxFrameHandler3, _CxxThrowException;
char memcmp, memcpy, memmove, memset, strlen;
char type_info __asm__("??_7type_info@@6B@");
