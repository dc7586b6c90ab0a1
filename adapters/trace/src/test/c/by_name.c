/* Finds its verbs as NCCL does: it is not linked with libibverbs, and asks for each by name and version. */
#include <dlfcn.h>

#include "fixture.h"

#define FIND(name) ((__typeof__(&name))dlvsym(library, #name, "IBVERBS_1.1"))

int main(void)
{
    void *library = dlopen("libibverbs.so.1", RTLD_NOW);
    NEED(library);
    struct ibv_device **devices = FIND(ibv_get_device_list)(NULL);
    NEED(devices && devices[0]);
    struct ibv_context *opened = FIND(ibv_open_device)(devices[0]);
    NEED(opened && !FIND(ibv_create_cq)(opened, 1 << 30, NULL, NULL, 0));
    FIND(ibv_free_device_list)(devices);
    return FIND(ibv_close_device)(opened) || dlclose(library);
}
