package io.qpkit.internal.kit.trace;

import static io.qpkit.internal.model.rule.ReceiveLayout.GRH_BYTES;

import io.qpkit.internal.kit.scenario.Keys;
import io.qpkit.internal.kit.scenario.Naming;
import io.qpkit.internal.kit.scenario.Scenario;
import io.qpkit.internal.kit.scenario.Step;
import io.qpkit.internal.kit.scenario.Verb;
import io.qpkit.internal.model.lists.Seq;
import io.qpkit.internal.rules.Amount;
import io.qpkit.internal.trace.Entry;
import io.qpkit.internal.trace.Work;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendFlag;
import io.qpkit.verbs.WrOpcode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns traced calls into a scenario for one device. What belongs to the traced machine, such as addresses, keys and QP
 * numbers, is left for the runner to fill in, unless it is what was wrong.
 */
final class TraceSteps {
    private static final int STAND_IN_DEPTH = 1024;

    private final Connections connections;
    /** By trace file and QP id, in the order in which each QP was connected. */
    private final Map<List<Object>, ConnectionEnd> firstEnds = new HashMap<>();

    private final Map<List<Object>, String> names = new HashMap<>();
    private final Map<String, Entry.QpCreated> qps = new HashMap<>();
    private final Map<List<Object>, Entry.PortSeen> ports = new HashMap<>();
    /** The XRC SRQs by their number, which two machines may both have given out. */
    private final Map<List<Object>, String> xrcSrqs = new HashMap<>();

    private final Set<String> withStandIn = new HashSet<>();
    private final Set<String> created = new HashSet<>();
    private final List<Step> steps = new ArrayList<>();
    /** The line that each step stands for. */
    private final List<Place> places = new ArrayList<>();

    private int srqLength;
    private Place place = new Place("", 0);

    TraceSteps(Connections connections) {
        this.connections = connections;
        connections.ends().stream()
                .filter(ConnectionEnd::isConnected)
                .forEach(end -> firstEnds.putIfAbsent(key(end), end));
    }

    /** A trace lacks the lengths of an SRQ's receives, so each gets room for any of these messages and a GRH. */
    void fitSrqReceives(Stream<Entry> entries) {
        long longest = entries.mapToLong(
                        entry -> entry instanceof Entry.Posted post && WorkRequests.takesReceive(post.work())
                                ? post.work().length()
                                : 0)
                .max()
                .orElse(0);
        srqLength = (int) Math.min(Math.min(longest, Keys.LONGEST_BUFFER) + GRH_BYTES, Keys.LONGEST_BUFFER);
    }

    int size() {
        return steps.size();
    }

    /** The number of steps up to the last that stands for the line; 0 if none does. */
    int stepsThrough(Place line) {
        return places.lastIndexOf(line) + 1;
    }

    /** A QP whose peer is created later than that has none. */
    Scenario scenario(String title, int count) {
        Set<String> present = steps.subList(0, count).stream()
                .filter(step -> step.verb() == Verb.CREATE_QP)
                .map(Step::subject)
                .collect(Collectors.toSet());
        return new Scenario(
                title,
                Set.of(),
                List.of(),
                Seq.map(
                        steps.subList(0, count),
                        step -> step.has(Keys.PEER) && !present.contains(step.get(Keys.PEER, ""))
                                ? step.with(Keys.PEER, step.subject())
                                : step));
    }

    void add(Entry entry, Place at) {
        place = at;
        if (entry instanceof Entry.PortSeen port) {
            ports.put(List.of(at.file(), port.context(), port.number()), port);
        } else if (entry instanceof Entry.CqCreated cq) {
            create(
                    Step.of(Verb.CREATE_CQ, newName("cq", cq.id())).with(Keys.CQE, Integer.toUnsignedLong(cq.cqe())),
                    cq.refusal());
        } else if (entry instanceof Entry.SrqCreated srq) {
            createSrq(srq);
        } else if (entry instanceof Entry.AhCreated ah && ah.refusal() != null) {
            create(address(Step.of(Verb.CREATE_AH, newName("ah", 0)), ah.context(), ah.attr()), ah.refusal());
        } else if (entry instanceof Entry.QpCreated qp && qp.type() != null) {
            createQp(qp, qp.type());
        } else if (entry instanceof Entry.QpModified modify) {
            live(modify.qp()).filter(qps::containsKey).ifPresent(qp -> modify(qp, modify));
        } else if (entry instanceof Entry.Posted post) {
            live(post.qp()).ifPresent(qp -> post(qp, post.work()));
        } else if (entry instanceof Entry.PostRefused refused) {
            live(refused.qp()).ifPresent(qp -> refuse(qp, refused));
        } else if (entry instanceof Entry.Called call
                && call.verb().equals("ibv_post_srq_recv")
                && call.refusal() == null) {
            live(call.id())
                    .ifPresent(srq -> add(Step.of(Verb.POST_SRQ_RECV, srq).sized(Keys.LENGTH, srqLength)));
        } else if (entry instanceof Entry.Completed wc) {
            live(wc.cq()).ifPresent(cq -> add(Step.of(Verb.POLL, cq)));
        } else if (entry instanceof Entry.CqEmptied empty) {
            live(empty.id()).ifPresent(cq -> add(Step.of(Verb.POLL, cq)));
        } else if (entry instanceof Entry.EventRead) {
            add(Step.of(Verb.EVENTS));
        } else if (entry instanceof Entry.Destroyed destroy) {
            live(destroy.id()).ifPresent(name -> {
                add(Step.of(Verb.DESTROY, name));
                if (destroy.refusal() == null) {
                    created.remove(name);
                }
            });
        }
    }

    private static List<Object> key(ConnectionEnd end) {
        return List.of(end.place.file(), end.qpId);
    }

    private String name(String kind, String file, int id) {
        return names.computeIfAbsent(List.of(file, id), unused -> kind + (names.size() + 1));
    }

    private String newName(String kind, int id) {
        return id == 0 ? kind + "-refused" + steps.size() : name(kind, place.file(), id);
    }

    private Optional<String> live(int id) {
        return Optional.ofNullable(names.get(List.of(place.file(), id))).filter(created::contains);
    }

    private void add(Step step) {
        steps.add(step);
        places.add(place);
    }

    private void create(Step step, @Nullable Errno refusal) {
        add(step);
        if (refusal == null) {
            created.add(step.subject());
        }
    }

    private void createSrq(Entry.SrqCreated made) {
        Step step = Step.of(Verb.CREATE_SRQ, newName("srq", made.id()))
                .with(Keys.PD, name("pd", place.file(), made.pd()))
                .with(Keys.MAX_WR, Integer.toUnsignedLong(made.asked().maxWr()))
                .with(Keys.MAX_SGE, Integer.toUnsignedLong(made.asked().maxSge()));
        if (made.xrcd() != 0) {
            // Processes share a domain through a file, which a trace does not show, so the scenario has one.
            step = step.with(Keys.XRCD, Naming.DEFAULT_XRCD).with(Keys.CQ, name("cq", place.file(), made.cq()));
            xrcSrqs.put(List.of(place.file(), made.srqNum()), step.subject());
        }
        create(step, made.refusal());
    }

    private void createQp(Entry.QpCreated made, QpType type) {
        String name = newName("qp", made.id());
        QpCap cap = made.asked();
        ConnectionEnd end = firstEnds.get(List.of(place.file(), made.id()));
        ConnectionEnd peer = end == null ? null : connections.peerOf(end);
        String peerName = peer != null ? name("qp", peer.place.file(), peer.qpId) : end == null ? name : name + "-peer";
        if (end != null && peer == null) {
            withStandIn.add(name);
            add(Step.of(Verb.CREATE_CQ, peerName + ".recv").with(Keys.CQE, 16 * STAND_IN_DEPTH));
            add(Step.of(Verb.CREATE_QP, peerName)
                    .with(Keys.TYPE, end.peersType())
                    .with(Keys.PEER, name)
                    .with(Keys.MAX_RECV_WR, STAND_IN_DEPTH));
            if (type == QpType.XRC_INI) {
                add(Step.of(Verb.CREATE_SRQ, peerName + "-srq")
                        .with(Keys.XRCD, Naming.DEFAULT_XRCD)
                        .with(Keys.CQ, peerName + ".recv")
                        .with(Keys.MAX_WR, STAND_IN_DEPTH));
            }
        }
        qps.put(name, made);
        Step step = Step.of(Verb.CREATE_QP, name).with(Keys.TYPE, type).with(Keys.PEER, peerName);
        if (type == QpType.XRC_TGT) {
            create(step, made.refusal());
            return;
        }
        step = step.with(Keys.PD, name("pd", place.file(), made.pd()))
                .with(Keys.SEND_CQ, made.sendCq() == 0 ? Keys.NONE : name("cq", place.file(), made.sendCq()))
                .with(
                        Keys.RECV_CQ,
                        made.recvCq() == 0 || type == QpType.XRC_INI
                                ? Keys.NONE
                                : name("cq", place.file(), made.recvCq()))
                .with(Keys.MAX_SEND_WR, Integer.toUnsignedLong(cap.maxSendWr()))
                .with(Keys.MAX_RECV_WR, Integer.toUnsignedLong(cap.maxRecvWr()))
                .with(Keys.MAX_SEND_SGE, Integer.toUnsignedLong(cap.maxSendSge()))
                .with(Keys.MAX_RECV_SGE, Integer.toUnsignedLong(cap.maxRecvSge()));
        step = cap.maxInlineData() == 0
                ? step
                : step.with(Keys.MAX_INLINE_DATA, Integer.toUnsignedLong(cap.maxInlineData()));
        step = made.sqSigAll() ? step.with(Keys.SQ_SIG_ALL, true) : step;
        create(made.srq() == 0 ? step : step.with(Keys.SRQ, name("srq", place.file(), made.srq())), made.refusal());
    }

    private void modify(String qp, Entry.QpModified modify) {
        Entry.QpCreated made = Objects.requireNonNull(qps.get(qp));
        QpAttr attr = modify.attr();
        Step step = Step.of(Verb.MODIFY, qp);
        step = attr.state().isEmpty() ? step : step.with(Keys.TO, attr.state().get());
        step = step.with(
                Keys.MASK,
                AttrMask.of(ModifyCalls.heeded(made.type(), modify.mask()).attrs()));
        step = attr.curState().isEmpty()
                ? step
                : step.with(Keys.CUR_STATE, attr.curState().get());
        for (QpField field : QpField.values()) {
            if (attr.has(field)
                    && step.get(Keys.MASK, AttrMask.NONE).has(field.selectedBy())
                    && !belongsToTheMachine(made, field, attr.get(field))) {
                step = step.with(field, attr.get(field));
            }
        }
        add(
                attr.ahAttr().isEmpty()
                        ? step
                        : address(step, made.context(), attr.ahAttr().get()));
        if (withStandIn.contains(qp)
                && modify.refusal() == null
                && modify.mask().has(Attr.SQ_PSN)) {
            ConnectionEnd end = Objects.requireNonNull(firstEnds.get(List.of(place.file(), modify.qp())));
            add(Step.of(Verb.BRING, qp + "-peer").with(Keys.TO, QpState.RESET));
            add(Step.of(Verb.BRING, qp + "-peer")
                    .with(Keys.TO, QpState.RTS)
                    .with(QpField.RQ_PSN, attr.get(QpField.SQ_PSN))
                    .with(QpField.PATH_MTU, end.attr.get(QpField.PATH_MTU)));
        }
    }

    private boolean belongsToTheMachine(Entry.QpCreated made, QpField field, long value) {
        if (field == QpField.DEST_QP_NUM) {
            ConnectionEnd end = firstEnds.get(List.of(place.file(), made.id()));
            ConnectionEnd peer = end == null ? null : connections.peerOf(end);
            return value <= 0xffffff && (end == null || peer == null || end.destQpNum() == peer.qpNum);
        }
        return (field == QpField.PORT_NUM || field == QpField.ALT_PORT_NUM)
                && port(made.context(), (int) value) != null;
    }

    private Entry.@Nullable PortSeen port(int context, int number) {
        return ports.get(List.of(place.file(), context, number));
    }

    private Step address(Step step, int context, AhAttr av) {
        Entry.PortSeen port = port(context, av.portNum());
        if (port == null) {
            return step.with(Keys.AV_PORT, av.portNum());
        }
        AhAttr.Grh grh = av.grh();
        Map<Integer, Port.GidEntry> gids = port.gids();
        if (grh == null) {
            return port.linkLayer() == Port.LinkLayer.ETHERNET ? step.with(Keys.IS_GLOBAL, false) : step;
        }
        if (gids == null || gids.containsKey(grh.sgidIndex())) {
            return step;
        }
        boolean inTable = grh.sgidIndex() < port.limits().getOrDefault(Limit.GID_TBL_LEN, 0);
        return step.with(Keys.SGID_INDEX, inTable ? Optional.empty() : Optional.of(Amount.of(Limit.GID_TBL_LEN)));
    }

    /** The first of the requests that were taken back is the one that was refused, and stays. */
    private void refuse(String qp, Entry.PostRefused refused) {
        int left = refused.undone();
        Verb verb = refused.work().isReceive() ? Verb.POST_RECV : Verb.POST_SEND;
        for (int at = steps.size() - 1; at >= 0 && left > 0; at--) {
            if (steps.get(at).verb() == verb && steps.get(at).subject().equals(qp)) {
                steps.remove(at);
                places.remove(at);
                left--;
            }
        }
        post(qp, refused.work());
    }

    /** Null if the QP is no XRC initiator, or no trace of its peer's has that SRQ. */
    private @Nullable String remoteSrq(String qp, Work work) {
        Entry.QpCreated made = qps.get(qp);
        if (made == null || made.type() != QpType.XRC_INI) {
            return null;
        }
        return withStandIn.contains(qp)
                ? qp + "-peer-srq"
                : Optional.ofNullable(firstEnds.get(List.of(place.file(), made.id())))
                        .map(connections::peerOf)
                        .map(peer -> xrcSrqs.get(List.of(peer.place.file(), work.remoteSrqn())))
                        .orElse(null);
    }

    private void post(String qp, Work work) {
        WrOpcode opcode = work.knownOpcode()
                .filter(known ->
                        known != WrOpcode.BIND_MW && known != WrOpcode.LOCAL_INV && known != WrOpcode.SEND_WITH_INV)
                .orElse(null);
        int length = (int) Math.max(0, Math.min(work.length(), Keys.LONGEST_BUFFER));
        Step step = Step.of(work.isReceive() ? Verb.POST_RECV : Verb.POST_SEND, qp)
                .with(Keys.WR_ID, work.wrId())
                .sized(Keys.LENGTH, length);
        step = work.sges() > 1 ? step.sized(Keys.SGES, Math.min(work.sges(), WorkRequests.MOST_SGES)) : step;
        if (work.isReceive()) {
            add(step);
        } else if (opcode != null) {
            String srq = remoteSrq(qp, work);
            step = srq == null ? step : step.with(Keys.REMOTE_SRQ, srq);
            if (withStandIn.contains(qp)
                    && Set.of(
                                    WrOpcode.SEND,
                                    WrOpcode.SEND_WITH_IMM,
                                    WrOpcode.SEND_WITH_INV,
                                    WrOpcode.RDMA_WRITE_WITH_IMM)
                            .contains(opcode)) {
                add((srq == null ? Step.of(Verb.POST_RECV, qp + "-peer") : Step.of(Verb.POST_SRQ_RECV, srq))
                        .sized(Keys.LENGTH, length));
            }
            step = step.with(Keys.OPCODE, opcode).with(Keys.SIGNALED, work.has(SendFlag.SIGNALED));
            step = work.has(SendFlag.INLINE) ? step.with(Keys.INLINE, true) : step;
            add(work.has(SendFlag.FENCE) ? step.with(Keys.FENCE, true) : step);
        }
    }
}
