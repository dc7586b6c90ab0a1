package io.qpkit.softroce.internal.transport;

import java.util.ArrayDeque;

/**
 * Bounds the packets that all RC QPs together have under way to and from other devices. RoCE counts on a lossless
 * network, and a socket is not one: many full windows at once overflow it until retries run out.
 */
final class SharedWindow {
    /** After this long without an answer the charges are forgotten, so that a dead peer does not stop the other QPs. */
    private static final long STALL_NS = 20_000_000;

    /** What one QP has under way. */
    final class Share {
        private final QueuePair qp;
        private long packets;
        private long chargedInEpoch;
        private boolean waiting;

        Share(QueuePair qp) {
            this.qp = qp;
        }

        /** If there is no room, the QP is woken when its turn has come. */
        boolean hasRoom() {
            if (total < limit) {
                return true;
            }
            if (!waiting) {
                waiting = true;
                waiters.add(this);
                if (!stall.isRunning()) {
                    stall.start(STALL_NS);
                }
            }
            return false;
        }

        void charge(long sent) {
            if (held() == 0) {
                holders++;
            }
            packets = held() + sent;
            chargedInEpoch = epoch;
            total += sent;
        }

        void reduceTo(long unanswered) {
            if (held() > unanswered) {
                total -= packets - unanswered;
                packets = unanswered;
                if (unanswered == 0) {
                    holders--;
                }
                admitWaiters();
            }
        }

        private long held() {
            return chargedInEpoch == epoch ? packets : 0;
        }
    }

    private final int limit;
    private final Timers.Timer stall;
    private final ArrayDeque<Share> waiters = new ArrayDeque<>();
    private long total;
    private int holders;
    private long epoch;

    SharedWindow(int limit, Timers timers) {
        this.limit = limit;
        this.stall = timers.create(this::forgetCharges);
    }

    /** How many packets each QP may have under way if all take the same. */
    int fairShare() {
        return limit / Math.max(1, holders);
    }

    private void forgetCharges() {
        epoch++;
        total = 0;
        holders = 0;
        admitWaiters();
    }

    private void admitWaiters() {
        for (long room = limit - total; room > 0 && !waiters.isEmpty(); room--) {
            Share next = waiters.remove();
            next.waiting = false;
            next.qp.wake();
        }
        if (waiters.isEmpty()) {
            stall.stop();
        } else {
            stall.start(STALL_NS);
        }
    }
}
