package io.qpkit.softroce;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcStatus;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ThreadsTest extends BothWiresFixture {
    private static final int MESSAGES_EACH = 3000;
    private static final int ROUNDS = 150;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicLong wrIds = new AtomicLong();
    private final Queue<Long> accepted = new ConcurrentLinkedQueue<>();
    private final Queue<Completion> polled = new ConcurrentLinkedQueue<>();
    private volatile boolean over;

    private interface Post {
        void post(long wrId) throws VerbsException;
    }

    private interface Work {
        void run() throws VerbsException;
    }

    @AfterEach
    void stopThreads() {
        over = true;
        threads.shutdown();
    }

    @Test
    void sendsFromSeveralThreadsAllArriveWhileTheQpDrainsAndOthersComeAndGo() throws Exception {
        Cq cq = device.createCq(1 << 16);
        a = new Endpoint(fixture, QpType.RC, 4096, cq, null);
        b = new Endpoint(fixture, QpType.RC, 4096, cq, null);
        fixture.connect(a, b, TestDevice.USUAL.with(QpField.TIMEOUT, 0).with(QpField.MIN_RNR_TIMER, 1));
        List<Future<?>> background = List.of(
                repeat(() -> poll(cq)),
                repeat(() -> poll(cq)),
                repeat(this::drainAndResume),
                repeat(this::destroyInFlight));
        List<Future<?>> posters = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            posters.add(start(() -> postAll(wrId -> a.post(a.send(wrId, 300)))));
            posters.add(start(() -> postAll(wrId -> b.receive(wrId, b.sge(0, 300)))));
        }

        join(posters);
        while (polled.size() < 4 * MESSAGES_EACH && background.stream().noneMatch(Future::isDone)) {
            Thread.sleep(1);
        }
        over = true;
        join(background);
        assertEachCompletedOnce(cq);
        assertThat(polled).hasSize(4 * MESSAGES_EACH).allMatch(each -> each.status() == WcStatus.SUCCESS);
    }

    @Test
    void aPostThatRacesWithErrAndDestroyIsRefusedOrCompletesOnce() throws Exception {
        Cq cq = device.createCq(1 << 20);
        AtomicReference<List<Endpoint>> current = new AtomicReference<>(connectedPair(cq));
        List<Future<?>> background = List.of(
                repeat(() -> poll(cq)),
                repeat(() -> poll(cq)),
                repeat(() -> tryPost(wrId -> {
                    Endpoint from = current.get().get(0);
                    from.post(from.send(wrId, 300));
                })),
                repeat(() -> tryPost(wrId -> {
                    Endpoint to = current.get().get(1);
                    to.receive(wrId, to.sge(0, 300));
                })));

        for (int round = 0; round < ROUNDS; round++) {
            Thread.sleep(1);
            for (Endpoint end : current.get()) {
                end.moveTo(QpState.ERR);
                device.destroy(end.qp);
            }
            if (round < ROUNDS - 1) {
                current.set(connectedPair(cq));
            }
        }
        over = true;
        join(background);
        assertEachCompletedOnce(cq);
        assertThat(polled).map(Completion::status).containsOnly(WcStatus.SUCCESS, WcStatus.WR_FLUSH_ERR);
    }

    private List<Endpoint> connectedPair(Cq cq) throws VerbsException {
        List<Endpoint> ends = List.of(
                new Endpoint(fixture, QpType.RC, 512, cq, null), new Endpoint(fixture, QpType.RC, 512, cq, null));
        fixture.connect(ends.get(0), ends.get(1), TestDevice.USUAL.with(QpField.TIMEOUT, 0));
        return ends;
    }

    private void poll(Cq cq) throws VerbsException {
        polled.addAll(device.pollCq(cq, 8));
    }

    private void drainAndResume() throws VerbsException {
        a.moveTo(QpState.SQD);
        while (a.query().sqDraining()) {
            if (over) {
                return;
            }
            LockSupport.parkNanos(1);
        }
        a.moveTo(QpState.RTS);
    }

    private void destroyInFlight() throws VerbsException {
        Cq cq = device.createCq(8);
        List<Endpoint> ends = connectedPair(cq);
        ends.get(0)
                .post(ends.get(0)
                        .wr(0, WrOpcode.RDMA_READ, 0, 512)
                        .withRemote(ends.get(1).at(0)));
        for (Endpoint end : ends) {
            device.destroy(end.mr);
            device.destroy(end.qp);
        }
        device.destroy(cq);
    }

    private void postAll(Post post) {
        for (int done = 0; done < MESSAGES_EACH && !over; ) {
            if (tryPost(post)) {
                done++;
            } else {
                LockSupport.parkNanos(1);
            }
        }
    }

    /** Returns false if the queue is full or the QP is gone. */
    private boolean tryPost(Post post) {
        long wrId = wrIds.incrementAndGet();
        try {
            post.post(wrId);
            return accepted.add(wrId);
        } catch (VerbsException e) {
            assertThat(e.errno()).isIn(Errno.ENOMEM, Errno.EINVAL);
            return false;
        }
    }

    private void assertEachCompletedOnce(Cq cq) throws VerbsException {
        polled.addAll(device.pollCq(cq, Integer.MAX_VALUE));
        assertThat(polled.stream().map(Completion::wrId).sorted().toList())
                .isEqualTo(accepted.stream().sorted().toList());
    }

    private Future<?> repeat(Work work) {
        return start(() -> {
            while (!over) {
                work.run();
                LockSupport.parkNanos(1);
            }
        });
    }

    private Future<?> start(Work work) {
        return threads.submit(() -> {
            work.run();
            return null;
        });
    }

    private static void join(List<Future<?>> tasks) throws Exception {
        for (Future<?> task : tasks) {
            task.get();
        }
    }
}
