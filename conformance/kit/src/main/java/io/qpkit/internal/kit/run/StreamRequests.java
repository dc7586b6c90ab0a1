package io.qpkit.internal.kit.run;

import static io.qpkit.internal.model.rule.ReceiveLayout.GRH_BYTES;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.model.observation.Observation;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Sge;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/**
 * One list of a stream's requests, without wr_ids, and the two regions that hold their buffers.
 *
 * @param receives empty if the opcode takes none
 * @param grh the bytes of each receive buffer that a datagram's GRH takes
 */
record StreamRequests(Step step, List<SendWr> sends, List<List<Sge>> receives, List<Region> regions, int grh) {

    static StreamRequests of(Step step, Endpoint from, Endpoint to, Queues queues, Buffers buffers, Posts posts) {
        ToIntFunction<Size.Base> granted = posts.grantedForSends(from);
        WrOpcode opcode = step.get(Keys.OPCODE, WrOpcode.SEND);
        boolean isSend = opcode == WrOpcode.SEND || opcode == WrOpcode.SEND_WITH_IMM;
        int count = Math.max(1, step.get(Keys.LIST, Size.of(1)).given(granted));
        int length = Math.max(
                step.get(Keys.LENGTH, Size.of(Long.BYTES)).given(granted),
                step.get(Keys.SGES, Size.of(0)).given(granted));
        int grh = from.type().isDatagram() ? GRH_BYTES : 0;
        // Whole words, with at least one byte between two buffers. The first stride is a guard.
        int stride = (grh + length + Long.BYTES) / Long.BYTES * Long.BYTES;
        if (count > Keys.MOST_REPEATS || (long) count * stride > Keys.LONGEST_BUFFER) {
            throw CaseStopped.skip("a stream's list has " + Keys.MOST_REPEATS + " requests and "
                    + (Keys.LONGEST_BUFFER >> 20) + " MiB at most");
        }
        String farPd = isSend ? queues.pdOfReceives(to) : to.pd();
        String near = buffers.registerFor(from.name(), from.pd(), (count + 1) * stride);
        String far = buffers.registerFor(to.name(), farPd, (count + 1) * stride);
        List<SendWr> sends = new ArrayList<>();
        List<List<Sge>> receives = new ArrayList<>();
        for (int at = 0; at < count; at++) {
            int offset = (at + 1) * stride;
            Step request = step.sized(Keys.LENGTH, length).with(Keys.OFFSET, offset);
            sends.add(posts.sendWr(
                    from,
                    request.with(Keys.MR, near).with(Keys.REMOTE_MR, far).with(Keys.REMOTE_OFFSET, offset),
                    at,
                    granted));
            if (isSend) {
                receives.add(
                        posts.sgList(farPd, request.with(Keys.MR, far).sized(Keys.LENGTH, grh + length), 0, granted));
            } else if (opcode == WrOpcode.RDMA_WRITE_WITH_IMM) {
                // Nothing lands in it, but siw's provider takes no receive without an entry.
                receives.add(
                        at > 0
                                ? receives.get(0)
                                : posts.sgList(queues.pdOfReceives(to), Step.of(Verb.POST_RECV), Long.BYTES, granted));
            }
        }
        return new StreamRequests(step, sends, receives, List.of(buffers.named(near), buffers.named(far)), grh);
    }

    int size() {
        return sends.size();
    }

    /** The last is always signaled, so that the queue is empty after the round. */
    List<SendWr> sends(int count, long firstWrId) {
        List<SendWr> chain = new ArrayList<>(count);
        for (SendWr wr : sends.subList(0, count)) {
            chain.add(new SendWr(
                    firstWrId + chain.size(),
                    wr.opcode(),
                    wr.sgList(),
                    wr.flags(),
                    wr.immData(),
                    0,
                    wr.remote(),
                    wr.ud(),
                    null));
        }
        Set<SendFlag> flags = EnumSet.of(SendFlag.SIGNALED);
        flags.addAll(chain.get(count - 1).flags());
        chain.set(count - 1, chain.get(count - 1).withFlags(flags));
        return chain;
    }

    List<RecvWr> receives(int count, long firstWrId) {
        return IntStream.range(0, Math.min(count, receives.size()))
                .mapToObj(at -> new RecvWr(firstWrId + at, receives.get(at)))
                .toList();
    }

    /** Compares two readings of the regions. Of a GRH only the addresses are certain, and the judged rounds show those. */
    boolean isSame(List<Observation.Bytes> one, List<Observation.Bytes> other) {
        byte[] far = one.get(1).content();
        byte[] masked = other.get(1).content().clone();
        for (int at = 0; at < far.length; at += far.length / (size() + 1)) {
            System.arraycopy(far, at, masked, at, grh);
        }
        return Arrays.equals(one.get(0).content(), other.get(0).content()) && Arrays.equals(far, masked);
    }
}
