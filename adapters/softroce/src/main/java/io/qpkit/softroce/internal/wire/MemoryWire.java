package io.qpkit.softroce.internal.wire;

import io.qpkit.softroce.internal.packet.Datagram;
import java.util.ArrayDeque;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** A wire that leads back to its own end, with a clock that moves only when told to. */
public final class MemoryWire implements Wire {
    public static final long LATENCY_NS = 1_000;

    /** 192.0.2.1, from the block that is set aside for documentation. */
    private static final int ADDRESS = 0xc000_0201;

    /** A reordered datagram is overtaken by those sent up to this much later. */
    private static final long REORDER_NS = 4 * LATENCY_NS;

    private static final class InFlight implements Comparable<InFlight> {
        final Datagram datagram = Datagram.onHeap();
        long arrivalNs;
        long serial;

        @Override
        public int compareTo(InFlight other) {
            int byTime = Long.compare(arrivalNs, other.arrivalNs);
            return byTime != 0 ? byTime : Long.compare(serial, other.serial);
        }
    }

    private final PriorityQueue<InFlight> flights = new PriorityQueue<>();
    private final ArrayDeque<InFlight> spare = new ArrayDeque<>();
    private final Impairments impairments;
    private final SplittableRandom random;
    private long serial;
    private volatile long nowNs;

    public MemoryWire(Impairments impairments) {
        this.impairments = impairments;
        this.random = new SplittableRandom(impairments.seed());
    }

    @Override
    public int address() {
        return ADDRESS;
    }

    @Override
    public long nowNs() {
        return nowNs;
    }

    public void advanceTo(long timeNs) {
        if (timeNs > nowNs) {
            nowNs = timeNs;
        }
    }

    /** When the next datagram arrives, or {@link Long#MAX_VALUE}. */
    public long nextArrivalNs() {
        InFlight next = flights.peek();
        return next == null ? Long.MAX_VALUE : next.arrivalNs;
    }

    @Override
    public int capacity() {
        return 256;
    }

    @Override
    public int ownInFlight() {
        return flights.size();
    }

    @Override
    public boolean isInMemory() {
        return true;
    }

    @Override
    public boolean send(Datagram datagram) {
        if (datagram.destination != ADDRESS && !Datagram.isMulticast(datagram.destination)) {
            return false;
        }
        if (!happens(impairments.loss())) {
            enqueue(datagram);
            if (happens(impairments.duplication())) {
                enqueue(datagram);
            }
        }
        return true;
    }

    private void enqueue(Datagram datagram) {
        InFlight flight = spare.isEmpty() ? new InFlight() : spare.pop();
        flight.datagram.copyFrom(datagram);
        flight.serial = serial++;
        flight.arrivalNs = nowNs + LATENCY_NS;
        if (happens(impairments.reordering())) {
            flight.arrivalNs += 1 + random.nextLong(REORDER_NS);
        }
        if (happens(impairments.delay())) {
            flight.arrivalNs += random.nextLong(impairments.maxDelayNs() + 1);
        }
        flights.add(flight);
    }

    private boolean happens(double probability) {
        return probability > 0 && random.nextDouble() < probability;
    }

    @Override
    public boolean receive(Datagram into) {
        if (nextArrivalNs() > nowNs) {
            return false;
        }
        InFlight flight = flights.remove();
        into.copyFrom(flight.datagram);
        spare.push(flight);
        return true;
    }

    @Override
    public void close() {
        flights.clear();
        spare.clear();
    }
}
