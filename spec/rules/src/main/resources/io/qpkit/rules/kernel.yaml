# What the kernel says of its own driver. The runner applies these where an agent can ask it; the model does not.
version: 1

rules:
  - id: kernel.log-clean
    level: must
    says: No verbs call makes the kernel report a warning, an oops, a sanitizer or lockdep finding, or a hung task.
    source: __warn, check_hung_task, print_circular_bug_header (Linux)
  - id: kernel.no-leak
    level: must
    says: Once each object has been destroyed, the kernel holds none of them.
    source: res_get_common_dumpit, rxe_pool_cleanup (Linux)
