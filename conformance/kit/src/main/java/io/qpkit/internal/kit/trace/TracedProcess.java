package io.qpkit.internal.kit.trace;

import io.qpkit.internal.trace.Line;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The objects of one traced process, and the line that is being judged. */
final class TracedProcess {
    static final int MOST_QPS = 50_000;

    final Counsel counsel;
    final Map<Integer, TracedDevice> devices = new HashMap<>();
    final Map<Integer, TracedQp> qps = new LinkedHashMap<>();
    final Regions regions = new Regions();

    Place place;
    long ns;
    int thread;
    /** Whether it was traced with --data. */
    boolean data;

    TracedProcess(Counsel counsel, String file) {
        this.counsel = counsel;
        this.place = new Place(file, 1);
    }

    void moveTo(Line line) {
        place = new Place(place.file(), line.number());
        ns = line.ns();
        thread = line.thread();
    }

    /** Says whether there was room for it. */
    boolean add(TracedQp qp) {
        if (qps.size() == MOST_QPS) {
            unknown("further QPs", "no more than " + MOST_QPS + " QPs of a process are followed at a time");
            return false;
        }
        qps.put(qp.id, qp);
        return true;
    }

    boolean hasEveryPostOf(TracedQp qp) {
        return data && qp.created != null && qp.created.postsSeen() && qp.created.plain();
    }

    void unknown(String title, String why) {
        counsel.findings().unknown(place, title, why);
    }
}
