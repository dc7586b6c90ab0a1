package io.qpkit.internal.kit.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelReportsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "WARNING: CPU: 1 PID: 90 at drivers/infiniband/sw/rxe/rxe_pool.c:116 rxe_pool_cleanup+0x1d/0x30 [rdma_rxe]",
                "WARNING: drivers/lab/qp.c:12 at lab_post+0x1/0x9 [lab], CPU#0: qpkit-agent/90",
                "WARNING: possible circular locking dependency detected",
                "WARNING: SOFTIRQ-safe -> SOFTIRQ-unsafe lock order detected",
                "INFO: trying to register non-static key.",
                "BUG: KASAN: slab-use-after-free in lab_post+0x1/0x9",
                "BUG kmalloc-64 (Not tainted): Poison overwritten",
                "UBSAN: shift-out-of-bounds in drivers/lab/qp.c:12:3",
                "general protection fault, probably for non-canonical address 0xdead000000000108: 0000 [#1]",
                "Oops: 0000 [#1] PREEMPT SMP NOPTI",
                "watchdog: BUG: soft lockup - CPU#0 stuck for 8s! [qpkit-agent:90]",
                "INFO: task qpkit-agent:90 blocked for more than 5 seconds.",
                "rcu: INFO: rcu_preempt self-detected stall on CPU",
                "Kernel panic - not syncing: sysrq triggered crash"
            })
    void aReportIsFoundWithOrWithoutItsStamps(String title) {
        for (String stamp : List.of("", "[   12.345678] ", "[   12.345678][   T90] ")) {
            assertThat(KernelReports.title(List.of("before", stamp + title, "BUG: a later one")))
                    .contains(title);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rxe: qp#21 rxe_modify_qp: returned err = -22",
                "lab 0000:01:00.0: WARNING: the link is slow",
                "WARNING: the mand mount option has been deprecated",
                "DEBUG: nothing is wrong",
                "hrtimer: interrupt took 8019470 ns"
            })
    void whatIsMerelyPrintedIsNoReport(String line) {
        assertThat(KernelReports.title(List.of("[    1.000000] " + line))).isEmpty();
    }

    @Test
    void aCrashNamesItsFunctionButALockupDoesNot() {
        String place = "[    1.000000] RIP: 0010:lab_post+0x1a/0x50 [lab]";
        String lockup = "watchdog: BUG: soft lockup - CPU#0 stuck for 8s!";

        assertThat(KernelReports.title(List.of("RIP: 0010:earlier+0x1/0x9", "Oops: 0000 [#1]", place)))
                .contains("Oops: 0000 [#1], in lab_post");
        assertThat(KernelReports.title(List.of(lockup, place))).contains(lockup);
    }

    @Test
    void aLongLogIsCutAroundItsFirstReportOrElseAtItsEnd() {
        List<String> log = new ArrayList<>(
                IntStream.range(0, 1000).mapToObj(at -> "line " + at).toList());
        assertThat(KernelReports.excerpt(log)).hasSize(150).endsWith("line 999");
        log.set(300, "BUG: first");
        assertThat(KernelReports.excerpt(log)).hasSize(150).startsWith("line 290");
    }
}
