/* Wine 8 lacks Windows.UI.ViewManagement.UISettings, which Qt asks for its colours. */
#include <windows.h>

typedef struct { void **methods; } Object;

static HRESULT query(Object *self, void *interface_id, void **out) { *out = self; return S_OK; }
static ULONG count(Object *self) { return 2; }
static HRESULT missing(void) { return E_NOTIMPL; }

static HRESULT colour(Object *self, int kind, DWORD *argb) {
    const DWORD background = 0xffffffff, text = 0xff, accent = 0xd47800ff;
    *argb = kind == 0 ? background : kind == 1 ? text : accent;
    return S_OK;
}
static Object settings = {(void *[]){query, count, count, missing, missing, missing, colour, missing, missing}};

static HRESULT activate(Object *self, void **out) { *out = &settings; return S_OK; }
static Object factory = {(void *[]){query, count, count, missing, missing, missing, activate}};

__declspec(dllexport) HRESULT DllGetActivationFactory(void *name, void **out) { *out = &factory; return S_OK; }
