package io.qpkit.internal.kit.suite;

import static io.qpkit.internal.kit.suite.Steps.A;
import static io.qpkit.internal.kit.suite.Steps.B;
import static io.qpkit.internal.kit.suite.Steps.SRQ;
import static io.qpkit.internal.kit.suite.Steps.bring;
import static io.qpkit.internal.kit.suite.Steps.chain;
import static io.qpkit.internal.kit.suite.Steps.modify;
import static io.qpkit.internal.kit.suite.Steps.qp;
import static io.qpkit.internal.kit.suite.Steps.recv;
import static io.qpkit.internal.kit.suite.Steps.region;
import static io.qpkit.internal.kit.suite.Steps.send;
import static io.qpkit.internal.kit.suite.Steps.size;
import static io.qpkit.internal.kit.suite.Steps.srqRecv;
import static io.qpkit.internal.kit.suite.Steps.stream;
import static io.qpkit.internal.kit.suite.Steps.times;
import static io.qpkit.internal.kit.suite.Steps.unsignaled;
import static io.qpkit.internal.kit.suite.Steps.up;
import static io.qpkit.internal.model.rule.ReceiveLayout.GRH_BYTES;

import io.qpkit.internal.kit.scenario.KeyChoice;
import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Size;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Odd but legal requests at each place in a list, where whatever a driver carries from one request to the next would show. */
final class ListCases {
    private static final int ENTRIES = 3;
    private static final int INLINE_BYTES = 48;
    private static final int LONGEST_LIST = 4;
    private static final Step PLAIN = send(A).sized(Keys.LENGTH, 24);
    private static final Step AMPLE = recv(B).sized(Keys.LENGTH, 1100);

    private static final Set<WrOpcode> TAKING =
            Set.of(WrOpcode.SEND, WrOpcode.SEND_WITH_IMM, WrOpcode.RDMA_WRITE_WITH_IMM);

    private ListCases() {}

    static void addTo(Catalogue catalogue) {
        for (QpType type : List.of(QpType.RC, QpType.UC, QpType.UD)) {
            String prefix = Catalogue.id("list", type);
            Map<String, Step> shapes = sends(type);
            shapes.forEach((shape, odd) -> catalogue.add(
                    Catalogue.id(prefix, "send", shape),
                    "A send that is first, in the middle and last in its list: " + shape,
                    run(taking(type, List.of(odd)), atEachPlace(odd, PLAIN))));
            neighbours(catalogue, prefix, type, List.copyOf(shapes.values()));
            waiting(catalogue, prefix, type, List.copyOf(shapes.values()));
            receives(catalogue, prefix, type, false);
            receives(catalogue, prefix, type, true);
            filling(catalogue, prefix, type);
            solicited(catalogue, prefix, type);
        }
        destinations(catalogue);
        ordering(catalogue);
        windows(catalogue);
    }

    private static Map<String, Step> sends(QpType type) {
        Map<String, Step> shapes = new LinkedHashMap<>();
        Step inline = PLAIN.with(Keys.INLINE, true);
        for (WrOpcode opcode : DataCases.opcodes(type)) {
            Step request = PLAIN.with(Keys.OPCODE, opcode).sized(Keys.LENGTH, 37);
            String name = opcode.name();
            shapes.put(name, request);
            shapes.put(name + "-no-entries", request.sized(Keys.LENGTH, 0));
            shapes.put(name + "-most-entries", request.with(Keys.SGES, size(Size.Base.MAX_SGE, 0)));
            shapes.put(name + "-unsignaled", unsignaled(request));
            shapes.put(name + "-junk", request.with(Keys.JUNK, true));
            if (opcode != WrOpcode.RDMA_READ) {
                shapes.put(name + "-inline", request.with(Keys.INLINE, true));
            }
        }
        shapes.put("inline-empty", inline.sized(Keys.LENGTH, 0));
        shapes.put(
                "inline-most",
                inline.with(Keys.LENGTH, size(Size.Base.MAX_INLINE_DATA, 0)).with(Keys.LKEY, KeyChoice.BAD));
        shapes.put("inline-entries", inline.sized(Keys.SGES, ENTRIES));
        shapes.put("one-byte", PLAIN.sized(Keys.LENGTH, 1));
        shapes.put("solicited", PLAIN.with(Keys.SOLICITED, true));
        shapes.put(
                "immediate-0", PLAIN.with(Keys.OPCODE, WrOpcode.SEND_WITH_IMM).with(Keys.IMM_DATA, 0L));
        shapes.put("wr-id-0", PLAIN.with(Keys.WR_ID, 0L));
        shapes.put("wr-id-most", PLAIN.with(Keys.WR_ID, -1L));
        if (!type.isDatagram()) {
            shapes.put("two-packets", PLAIN.with(Keys.LENGTH, size(Size.Base.MTU, 1)));
        }
        if (type == QpType.RC) {
            shapes.put("fenced", PLAIN.with(Keys.FENCE, true));
            for (WrOpcode opcode : FailingRequest.ATOMICS) {
                shapes.put(opcode.name(), send(A, opcode).with(Keys.JUNK, true));
            }
        }
        shapes.put("empty-entry-only", PLAIN.sized(Keys.LENGTH, 0).with(Keys.EMPTY_SGE, 0));
        shapes.put("inline-empty-entry", inline.sized(Keys.SGES, 2).with(Keys.EMPTY_SGE, 1));
        for (int index = 0; index < ENTRIES; index++) {
            shapes.put("empty-entry-" + index, PLAIN.sized(Keys.SGES, 2).with(Keys.EMPTY_SGE, index));
        }
        return shapes;
    }

    /** An odd request next to another odd one. */
    private static void neighbours(Catalogue catalogue, String prefix, QpType type, List<Step> shapes) {
        Map<WrOpcode, Step> byOpcode = new LinkedHashMap<>();
        shapes.forEach(shape -> byOpcode.putIfAbsent(opcode(shape), shape));
        catalogue.add(
                prefix + "/neighbours/opcodes",
                "Each opcode follows each in a list",
                run(taking(type, shapes), everyPair(List.copyOf(byOpcode.values()))));
        for (WrOpcode opcode :
                type.isDatagram() ? List.of(WrOpcode.SEND) : List.of(WrOpcode.SEND, WrOpcode.RDMA_WRITE)) {
            Step plain = PLAIN.with(Keys.OPCODE, opcode);
            catalogue.add(
                    Catalogue.id(prefix, "neighbours", opcode),
                    "Each way to give " + opcode + " its bytes follows each in a list",
                    run(
                            connected(type),
                            everyPair(List.of(
                                    plain.sized(Keys.LENGTH, 0),
                                    unsignaled(plain),
                                    plain.sized(Keys.SGES, ENTRIES),
                                    plain.with(Keys.INLINE, true).sized(Keys.LENGTH, 0),
                                    plain.with(Keys.INLINE, true).sized(Keys.LENGTH, INLINE_BYTES),
                                    unsignaled(plain).with(Keys.INLINE, true).sized(Keys.SGES, 2)))));
        }
        catalogue.add(
                prefix + "/refused-last",
                "A list is refused for its last request, which has more entries than any queue takes",
                connected(type).then(AMPLE, chain(PLAIN, PLAIN.sized(Keys.SGES, 100))));
        Step same = PLAIN.with(Keys.WR_ID, 7L);
        Step receive = AMPLE.with(Keys.WR_ID, 7L);
        catalogue.add(
                prefix + "/one-wr-id",
                "The requests of two lists all have one wr_id",
                connected(type)
                        .then(chain(receive, receive, receive, receive))
                        .then(chain(same, unsignaled(same), same.sized(Keys.LENGTH, 5), same)));
    }

    /** Lists of every shape that do not run at their post. */
    private static void waiting(Catalogue catalogue, String prefix, QpType type, List<Step> shapes) {
        List<List<Step>> lists =
                inLists(shapes.stream().filter(shape -> !shape.has(Keys.WR_ID)).toList(), LONGEST_LIST);
        ScenarioBuilder held = connected(type);
        ScenarioBuilder flushed = connected(type);
        ScenarioBuilder late = taking(type, shapes).then(modify(A, QpState.ERR));
        ScenarioBuilder failed = taking(type, shapes);
        ScenarioBuilder resent = taking(type, shapes);
        for (List<Step> list : lists) {
            List<Step> all = Seq.append(list, PLAIN);
            // The post in RTS rings the doorbell that some drivers wait for.
            held.then(receivesFor(all), bring(A, QpState.SQD), chain(list))
                    .poll("a.send", "b.recv")
                    .then(up(A), PLAIN)
                    .poll("a.send", "b.recv");
            flushed.then(bring(A, QpState.SQD), chain(list), modify(A, QpState.ERR))
                    .poll("a.send")
                    .then(modify(A, QpState.RESET), up(A));
            late.then(chain(list)).poll("a.send");
            failed.then(chain(Seq.concat(List.of(PLAIN.with(Keys.LKEY, KeyChoice.BAD)), list)))
                    .poll("a.send")
                    .then(modify(A, QpState.RESET), up(A));
            resent.then(chain(Seq.concat(List.of(PLAIN), list)))
                    .settle()
                    .then(receivesFor(all), send(A, WrOpcode.RDMA_WRITE))
                    .poll("a.send", "b.recv");
        }
        catalogue.add(prefix + "/behind-an-error", "Lists of every shape are flushed behind a bad lkey", failed);
        if (type == QpType.RC) {
            catalogue.add(prefix + "/resent", "Lists of every shape are sent again after an RNR NAK", resent);
        }
        catalogue.add(prefix + "/held", "Lists of every shape wait in SQD, and then run", held);
        catalogue.add(prefix + "/flushed", "Lists of every shape are flushed from SQD", flushed);
        catalogue.add(prefix + "/posted-late", "Lists of every shape are posted in ERR", late);
    }

    private static void receives(Catalogue catalogue, String prefix, QpType type, boolean shared) {
        int grh = type.isDatagram() ? GRH_BYTES : 0;
        Step plain = (shared ? srqRecv() : recv(B)).sized(Keys.LENGTH, grh + 60);
        Map<String, Step> shapes = new LinkedHashMap<>();
        shapes.put("no-room", plain.sized(Keys.LENGTH, grh));
        shapes.put("one-byte", plain.sized(Keys.LENGTH, grh + 1));
        shapes.put("most-entries", plain.with(Keys.SGES, size(Size.Base.MAX_SGE, 0)));
        shapes.put("unaligned", plain.with(Keys.OFFSET, 3));
        shapes.put("wr-id-0", plain.with(Keys.WR_ID, 0L));
        shapes.put("wr-id-most", plain.with(Keys.WR_ID, -1L));
        for (int index = 0; index < ENTRIES; index++) {
            shapes.put("empty-entry-" + index, plain.sized(Keys.SGES, 2).with(Keys.EMPTY_SGE, index));
        }
        if (grh == 0) {
            shapes.put("empty-entry-only", plain.sized(Keys.LENGTH, 0).with(Keys.EMPTY_SGE, 0));
        }
        Supplier<ScenarioBuilder> connected = () -> shared
                ? ScenarioBuilder.of()
                        .then(
                                WrapCases.SHARING.with(Keys.MAX_SGE, ENTRIES),
                                qp(A, type),
                                qp(B, type).with(Keys.SRQ, SRQ))
                        .connect()
                : connected(type);
        // Each message fills its receive, so that every entry counts.
        UnaryOperator<Step> message = receive ->
                PLAIN.sized(Keys.LENGTH, receive.get(Keys.LENGTH, Size.of(0)).offset() - grh);
        shapes.forEach((shape, odd) -> {
            ScenarioBuilder builder = connected.get();
            for (List<Step> list : atEachPlace(odd, plain)) {
                builder.then(chain(list), chain(Seq.map(list, message))).poll("a.send", "b.recv");
            }
            catalogue.add(
                    Catalogue.id(prefix, shared ? "srq" : "recv", shape),
                    "A receive that is first, in the middle and last in its list: " + shape,
                    builder);
        });
        for (String shape : List.of("no-room", "one-byte")) {
            Step small = Objects.requireNonNull(shapes.get(shape));
            catalogue.add(
                    Catalogue.id(prefix, shared ? "srq" : "recv", shape + "-overrun"),
                    "A receive gets no room from its neighbours in a list: " + shape,
                    connected.get().then(chain(plain, small, plain), chain(PLAIN, PLAIN)));
        }
        if (!shared) {
            catalogue.add(
                    prefix + "/recv/flushed",
                    "A list of receives of every shape is flushed",
                    connected.get().then(chain(List.copyOf(shapes.values())), modify(B, QpState.ERR)));
        }
    }

    private static void filling(Catalogue catalogue, String prefix, QpType type) {
        for (boolean signaled : List.of(true, false)) {
            catalogue.add(
                    prefix + "/fills-queue" + (signaled ? "" : "-unsignaled"),
                    "Lists that are exactly as long as the send queue",
                    ScenarioBuilder.of(
                                    qp(A, type).with(Keys.MAX_SEND_WR, 6),
                                    qp(B, type).with(Keys.MAX_RECV_WR, 128))
                            .connect()
                            .transfer(A, B)
                            .then(stream(40, 1).with(Keys.LIST, WrapCases.QUEUE).with(Keys.SIGNALED, signaled)));
        }
    }

    private static void solicited(Catalogue catalogue, String prefix, QpType type) {
        Step arm = Step.of(Verb.NOTIFY, "b.recv").with(Keys.SOLICITED_ONLY, true);
        Step soliciting = PLAIN.with(Keys.SOLICITED, true);
        Map<String, Step> shapes = new LinkedHashMap<>();
        shapes.put("solicits", soliciting);
        sends(type).forEach((shape, odd) -> {
            if (takesAReceive(odd) && shape.matches(".*(IMM|inline|no-entries|unsignaled|two-packets)")) {
                shapes.put("solicits-with/" + shape, odd.with(Keys.SOLICITED, true));
            }
        });
        shapes.forEach((shape, odd) -> {
            ScenarioBuilder each = taking(type, List.of(odd));
            for (List<Step> list : atEachPlace(odd, PLAIN)) {
                run(each.then(arm), List.of(list)).events();
            }
            catalogue.add(Catalogue.id(prefix, shape), "A solicited send notifies from each place in its list", each);
        });
        if (type == QpType.RC) {
            catalogue.add(
                    prefix + "/solicits-alone",
                    "The send behind a solicited one does not notify",
                    connected(type)
                            .then(AMPLE, chain(soliciting, PLAIN))
                            .poll("b.recv")
                            .then(arm, AMPLE));
        }
    }

    private static void destinations(Catalogue catalogue) {
        Step toC = PLAIN.with(Keys.DEST, "c").with(Keys.REMOTE_QKEY, 7L).with(Keys.AH, "other");
        Map<String, Step> shapes = new LinkedHashMap<>();
        shapes.put("another-qp", toC);
        shapes.put("wrong-qkey", PLAIN.with(Keys.REMOTE_QKEY, 7L));
        shapes.put("own-qkey", PLAIN.with(Keys.REMOTE_QKEY, 0x8000_0000L));
        // A multicast takes a path of its own, and so keeps no order with what b is sent.
        shapes.put("group", PLAIN.with(Keys.GROUP, 1).with(Keys.REMOTE_QKEY, 7L));
        shapes.forEach((shape, odd) -> {
            ScenarioBuilder builder = ScenarioBuilder.of(qp(A, QpType.UD), qp(B, QpType.UD), qp("c", QpType.UD))
                    .connect()
                    .then(
                            up("c").with(QpField.QKEY, 7),
                            Step.of(Verb.CREATE_AH, "other")
                                    .with(Keys.PD, "a.pd")
                                    .with(Keys.SL, 1))
                    .when(odd.has(Keys.GROUP), Step.of(Verb.ATTACH, "c"))
                    .then(times(14, recv(B)), times(6, recv("c")));
            atEachPlace(odd, PLAIN).forEach(list -> builder.then(chain(list)).poll("a.send", "b.recv", "c.recv"));
            catalogue.add(
                    "list/ud/destination/" + shape,
                    "A datagram at each place in its list has its own destination: " + shape,
                    builder);
        });
    }

    /** What a request needs of those ahead of it holds at any place, and its keys and operands are its own. */
    private static void ordering(Catalogue catalogue) {
        Step read = send(A, WrOpcode.RDMA_READ).with(Keys.MR, "near").sized(Keys.LENGTH, 1000);
        Step forward = send(A).with(Keys.MR, "near").with(Keys.FENCE, true).sized(Keys.LENGTH, 1000);
        List<Step> fenced = List.of(PLAIN, read, unsignaled(PLAIN), forward, PLAIN);
        catalogue.add(
                "list/rc/fence-in-the-middle",
                "A fence in the middle of a list waits for a read that is not next to it",
                run(connected(QpType.RC).then(region("near", A)), List.of(fenced)));
        catalogue.add(
                "list/rc/fence-resent",
                "A fenced send that is sent again does not wait for the read behind it",
                ScenarioBuilder.connected(QpType.RC)
                        .then(chain(PLAIN.with(Keys.FENCE, true), send(A, WrOpcode.RDMA_READ)))
                        .settle()
                        .then(recv(B)));
        for (WrOpcode opcode : List.of(WrOpcode.RDMA_WRITE, WrOpcode.RDMA_READ, WrOpcode.ATOMIC_FETCH_AND_ADD)) {
            List<Step> list = new ArrayList<>();
            ScenarioBuilder builder = connected(QpType.RC);
            for (int at = 0; at < 3; at++) {
                builder.then(region("near" + at, A), region("far" + at, B));
                list.add(send(A, opcode)
                        .with(Keys.MR, "near" + at)
                        .with(Keys.REMOTE_MR, "far" + at)
                        .with(Keys.COMPARE_ADD, 3L << (20 * at)));
            }
            catalogue.add(
                    Catalogue.id("list/rc/own-keys", opcode),
                    "Each " + opcode + " of a list has its own regions",
                    builder.then(chain(list)));
        }
    }

    /** Requests that send no packet, among others. */
    private static void windows(Catalogue catalogue) {
        Step plain = send(B, WrOpcode.RDMA_WRITE);
        for (int place = 0; place < 3; place++) {
            List<Step> binding = new ArrayList<>(List.of(plain, plain));
            List<Step> invalidating = new ArrayList<>(binding);
            binding.add(place, WindowSteps.BIND);
            invalidating.add(place, WindowSteps.INVALIDATE);
            catalogue.add(
                    "list/rc/window-at-" + place,
                    "A bind and an invalidation are request " + place + " of three",
                    new WindowSteps(QpType.RC, 2)
                            .bound(chain(binding))
                            .then(WindowSteps.WRITE)
                            .poll("a.send")
                            .then(chain(invalidating))
                            .poll("b.send")
                            .then(WindowSteps.WRITE));
        }
    }

    private static ScenarioBuilder connected(QpType type) {
        return ScenarioBuilder.of(
                        qp(A, type).with(Keys.MAX_SEND_SGE, ENTRIES).with(Keys.MAX_INLINE_DATA, INLINE_BYTES),
                        qp(B, type).with(Keys.MAX_RECV_SGE, ENTRIES))
                .connect();
    }

    /** Immediate data is tried by itself first, which skips the case on an iWARP device that lacks it. */
    private static ScenarioBuilder taking(QpType type, List<Step> shapes) {
        return connected(type)
                .then(Stream.of(WrOpcode.SEND_WITH_IMM, WrOpcode.RDMA_WRITE_WITH_IMM)
                        .filter(opcode ->
                                type == QpType.RC && shapes.stream().anyMatch(shape -> opcode(shape) == opcode))
                        .map(opcode -> stream(1, 1).with(Keys.OPCODE, opcode))
                        .toList());
    }

    private static ScenarioBuilder run(ScenarioBuilder builder, List<List<Step>> lists) {
        for (List<Step> list : lists) {
            // Only a completion, or a wait, tells the model that an unsignaled send is over.
            builder.then(receivesFor(list), chain(list))
                    .poll("a.send", "b.recv")
                    .when(list.stream().anyMatch(send -> !send.get(Keys.SIGNALED, true)), Step.of(Verb.SETTLE));
        }
        return builder;
    }

    private static Step receivesFor(List<Step> sends) {
        boolean small = sends.stream()
                .map(send -> send.get(Keys.LENGTH, Size.of(0)))
                .allMatch(length -> length.base() == null && length.offset() <= INLINE_BYTES);
        return times((int) sends.stream().filter(ListCases::takesAReceive).count(), small ? recv(B) : AMPLE);
    }

    static boolean takesAReceive(Step request) {
        return TAKING.contains(opcode(request));
    }

    private static WrOpcode opcode(Step request) {
        return request.get(Keys.OPCODE, WrOpcode.SEND);
    }

    private static List<List<Step>> atEachPlace(Step odd, Step plain) {
        return List.of(List.of(odd, plain, plain), List.of(plain, odd, odd, plain), List.of(plain, plain, odd));
    }

    /** Lists in which each of the shapes comes straight after each. */
    private static List<List<Step>> everyPair(List<Step> shapes) {
        List<List<Step>> lists = new ArrayList<>();
        for (int first = 0; first < shapes.size(); first++) {
            for (Step second : shapes.subList(first, shapes.size())) {
                lists.add(List.of(shapes.get(first), second, shapes.get(first)));
            }
        }
        return lists;
    }

    static <T> List<List<T>> inLists(List<T> requests, int length) {
        return IntStream.iterate(0, at -> at < requests.size(), at -> at + length)
                .mapToObj(at -> requests.subList(at, Math.min(requests.size(), at + length)))
                .toList();
    }
}
