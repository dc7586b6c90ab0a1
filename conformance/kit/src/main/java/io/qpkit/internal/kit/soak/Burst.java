package io.qpkit.internal.kit.soak;

import static io.qpkit.internal.model.rule.ReceiveLayout.GRH_BYTES;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Option;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * Sound requests that are outstanding together, with their receives. Each has bytes of its own, and the sources get new
 * bytes for every burst, so that a request that runs twice, late or not at all shows.
 */
final class Burst {
    /** The least room that a request needs in an area: a GRH, 8 bytes, and some to spare. */
    static final int BYTES_PER_REQUEST = 64;

    private static final int MOST_ATOMICS = 64;
    static final int ATOMIC_BYTES = 2 * (MOST_ATOMICS + 1) * Long.BYTES;
    /** Of a QP's target. The model takes requests of different kinds on the same bytes for a race. */
    static final int AREAS = 3;

    private static final int SHORT_BYTES = 64;
    private static final int SPARE_BYTES = 8;
    private static final int LONGEST_CHAIN = 16;

    /** Part of a region, which is handed out from its start. */
    private final class Area {
        private final String region;
        private final int start;
        private int used;

        Area(String region, int start) {
            this.region = region;
            this.start = start;
        }

        /** The longest message that leaves room for so many more. */
        int room(int more) {
            return group.areaBytes() - used - (more + 1) * BYTES_PER_REQUEST + SPARE_BYTES;
        }

        int take(int length) {
            int offset = used + random.nextInt(SPARE_BYTES);
            // Only a source runs out, and requests may share its bytes.
            offset = offset + length > group.areaBytes() ? random.nextInt(group.areaBytes() - length + 1) : offset;
            used = Math.max(used, offset + length);
            return start + offset;
        }
    }

    private final QpGroup group;
    private final Set<Trait> traits;
    private final SplittableRandom random;
    private final Map<List<Object>, Area> areas = new LinkedHashMap<>();
    private final List<Step> preparations = new ArrayList<>();
    private final List<Step> receives = new ArrayList<>();
    private final List<Step> sends = new ArrayList<>();
    private final Map<WrOpcode, Integer> atomics = new EnumMap<>(WrOpcode.class);
    private long comparedWord;

    Burst(QpGroup group, Set<Trait> traits) {
        this.group = group;
        this.traits = traits;
        this.random = group.random();
    }

    /** The last is a signaled send, so that the two ends' completions show that all are done. */
    Burst add(End from, End to, int count) {
        List<WrOpcode> opcodes = opcodes();
        int signaledOneIn =
                traits.contains(Trait.UNSIGNALED) ? List.of(2, 16, count).get(random.nextInt(3)) : 1;
        int earlierReceives = receives.size();
        boolean behindRead = false;
        atomics.clear();
        for (int left = count - 1; left >= 0; left--) {
            WrOpcode opcode = left == 0 ? WrOpcode.SEND : opcodes.get(random.nextInt(opcodes.size()));
            opcode = atomics.getOrDefault(opcode, 0) == MOST_ATOMICS ? WrOpcode.SEND : opcode;
            boolean atomic = opcode == WrOpcode.ATOMIC_CMP_AND_SWP || opcode == WrOpcode.ATOMIC_FETCH_AND_ADD;
            boolean fetches = atomic || opcode == WrOpcode.RDMA_READ;
            Map<Option<?>, Object> request = new HashMap<>();
            request.put(Keys.OPCODE, opcode);
            request.put(Keys.WR_ID, from.sends().nextId());
            if (left > 0 && random.nextInt(signaledOneIn) != 0) {
                request.put(Keys.SIGNALED, false);
            }
            if (behindRead && !fetches && !traits.contains(Trait.NO_FENCE_BEHIND_READS)) {
                request.put(Keys.FENCE, true);
            }
            behindRead = fetches;
            if (atomic) {
                atomic(request, opcode, from, to);
            } else if (fetches) {
                read(request, from, to, left);
            } else {
                message(request, opcode, from, to, left);
            }
            sends.add(new Step(Verb.POST_SEND, from.name(), request, List.of()));
        }
        if (traits.contains(Trait.ARMED_CQ)) {
            preparations.add(Step.of(Verb.NOTIFY, random.nextBoolean() ? from.sendCq() : to.recvCq()));
        }
        if (traits.contains(Trait.SRQ_LIMIT) && to.srq() != null) {
            receives.add(Step.of(Verb.MODIFY_SRQ, to.srq())
                    .sized(Keys.SRQ_LIMIT, 1 + random.nextInt(receives.size() - earlierReceives)));
        }
        return this;
    }

    /** Stores new bytes wherever a request reads or writes. No request of the group may be outstanding. */
    Burst prepare() {
        for (Area area : areas.values()) {
            if (area.used > 0) {
                group.take(Step.of(Verb.STORE, area.region)
                        .with(Keys.OFFSET, area.start)
                        .sized(Keys.LENGTH, area.used));
            }
        }
        preparations.forEach(group::take);
        return this;
    }

    Burst postReceives() {
        post(receives);
        return this;
    }

    void postSends() {
        post(sends);
    }

    void post() {
        prepare().postReceives().postSends();
    }

    /** For a caller that changes one of them before it is posted. */
    List<Step> sends() {
        return sends;
    }

    List<Step> receives() {
        return receives;
    }

    private void post(List<Step> steps) {
        int longest = random.nextInt(4) == 0 ? 2 : LONGEST_CHAIN;
        for (int at = 0; at < steps.size(); ) {
            Step first = steps.get(at);
            int limit = Math.min(steps.size(), at + 1 + random.nextInt(longest));
            int end = at + 1;
            while (end < limit
                    && steps.get(end).verb() == first.verb()
                    && steps.get(end).subject().equals(first.subject())) {
                end++;
            }
            group.take(end == at + 1 ? first : Step.post(steps.subList(at, end)));
            at = end;
        }
    }

    private List<WrOpcode> opcodes() {
        boolean immediate = traits.contains(Trait.IMMEDIATE_DATA);
        boolean writes = traits.contains(Trait.WRITES);
        return Stream.of(WrOpcode.values())
                .filter(opcode -> switch (opcode) {
                    case SEND -> true;
                    case SEND_WITH_IMM -> immediate;
                    case RDMA_WRITE -> writes;
                    case RDMA_WRITE_WITH_IMM -> writes && immediate;
                    case RDMA_READ -> traits.contains(Trait.READS);
                    case ATOMIC_CMP_AND_SWP, ATOMIC_FETCH_AND_ADD -> traits.contains(Trait.ATOMICS);
                    default -> false;
                })
                .toList();
    }

    private void message(Map<Option<?>, Object> request, WrOpcode opcode, End from, End to, int left) {
        boolean write = opcode == WrOpcode.RDMA_WRITE || opcode == WrOpcode.RDMA_WRITE_WITH_IMM;
        Area received = target(to, 0);
        Area target = write ? target(to, 1) : received;
        int length = length(target.room(left), traits.contains(Trait.EMPTY_MESSAGES));
        buffer(request, source(from), length, true);
        if (traits.contains(Trait.INLINE) && length <= group.inlineBytes() && random.nextBoolean()) {
            request.put(Keys.INLINE, true);
        }
        if (write) {
            request.put(Keys.REMOTE_MR, target.region);
            request.put(Keys.REMOTE_OFFSET, target.take(length));
        }
        if (opcode != WrOpcode.RDMA_WRITE) {
            if (traits.contains(Trait.SOLICITED) && random.nextBoolean()) {
                request.put(Keys.SOLICITED, true);
            }
            int needed = write ? 0 : length + (group.shape().type() == QpType.UD ? GRH_BYTES : 0);
            Map<Option<?>, Object> receive = new HashMap<>();
            receive.put(Keys.WR_ID, to.receives().nextId());
            buffer(receive, received, Math.max(1, needed + random.nextInt(SPARE_BYTES)), true);
            Step post = to.receive();
            receives.add(new Step(post.verb(), post.subject(), receive, List.of()));
        }
    }

    /** iWARP reads into exactly one entry. */
    private void read(Map<Option<?>, Object> request, End from, End to, int left) {
        Area target = target(from, 2);
        int length = length(target.room(left), traits.contains(Trait.EMPTY_MESSAGES) && !group.isIwarp());
        buffer(request, target, length, !group.isIwarp());
        request.put(Keys.REMOTE_MR, to.source());
        request.put(Keys.REMOTE_OFFSET, source(to).take(length));
    }

    /** Each kind has one word at the responder, and behind that word the requester has the results. */
    private void atomic(Map<Option<?>, Object> request, WrOpcode opcode, End from, End to) {
        boolean swaps = opcode == WrOpcode.ATOMIC_CMP_AND_SWP;
        int word = AREAS * group.areaBytes() + (swaps ? 0 : ATOMIC_BYTES / 2);
        int number = atomics.merge(opcode, 1, Integer::sum);
        if (swaps && number == 1) {
            comparedWord = random.nextLong();
            preparations.add(
                    Step.of(Verb.STORE, to.target()).with(Keys.OFFSET, word).with(Keys.VALUE, comparedWord));
        }
        boolean equal = swaps && random.nextBoolean();
        long swap = random.nextLong();
        request.put(Keys.MR, from.target());
        request.put(Keys.OFFSET, word + number * Long.BYTES);
        request.put(Keys.REMOTE_MR, to.target());
        request.put(Keys.REMOTE_OFFSET, word);
        request.put(Keys.COMPARE_ADD, equal ? comparedWord : random.nextLong());
        if (swaps) {
            request.put(Keys.SWAP, swap);
        }
        comparedWord = equal ? swap : comparedWord;
    }

    private void buffer(Map<Option<?>, Object> request, Area area, int length, boolean mayScatter) {
        request.put(Keys.MR, area.region);
        request.put(Keys.OFFSET, area.take(length));
        request.put(Keys.LENGTH, Size.of(length));
        if (mayScatter && traits.contains(Trait.SEVERAL_ENTRIES) && length >= group.entries()) {
            request.put(Keys.SGES, Size.of(1 + random.nextInt(group.entries())));
        }
    }

    private int length(int room, boolean mayBeEmpty) {
        int choice = random.nextInt(16);
        int most = group.shape().type() == QpType.UD ? Math.min(room, group.mtuBytes()) : room;
        if (choice == 0 && mayBeEmpty) {
            return 0;
        }
        if (choice > 13 && traits.contains(Trait.LONG_MESSAGES)) {
            return Math.min(
                    most,
                    random.nextBoolean()
                            ? 1 + random.nextInt(most)
                            : (1 + random.nextInt(3)) * group.mtuBytes() + random.nextInt(3) - 1);
        }
        return 1 + random.nextInt(Math.min(most, SHORT_BYTES));
    }

    private Area source(End end) {
        return areas.computeIfAbsent(List.of(end.name()), key -> new Area(end.source(), 0));
    }

    private Area target(End end, int area) {
        return areas.computeIfAbsent(
                List.of(end.name(), area), key -> new Area(end.target(), area * group.areaBytes()));
    }
}
