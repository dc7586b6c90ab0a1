package io.qpkit.model.internal.rules;

import static io.qpkit.verbs.Mtu.MTU_1024;
import static io.qpkit.verbs.QpField.ALT_PORT_NUM;
import static io.qpkit.verbs.QpField.ALT_TIMEOUT;
import static io.qpkit.verbs.QpField.DEST_QP_NUM;
import static io.qpkit.verbs.QpField.MAX_DEST_RD_ATOMIC;
import static io.qpkit.verbs.QpField.MAX_RD_ATOMIC;
import static io.qpkit.verbs.QpField.MIN_RNR_TIMER;
import static io.qpkit.verbs.QpField.PATH_MTU;
import static io.qpkit.verbs.QpField.PORT_NUM;
import static io.qpkit.verbs.QpField.QKEY;
import static io.qpkit.verbs.QpField.QP_ACCESS_FLAGS;
import static io.qpkit.verbs.QpField.RETRY_CNT;
import static io.qpkit.verbs.QpField.RNR_RETRY;
import static io.qpkit.verbs.QpField.RQ_PSN;
import static io.qpkit.verbs.QpField.SQ_PSN;
import static io.qpkit.verbs.QpField.TIMEOUT;
import static io.qpkit.verbs.QpState.INIT;
import static io.qpkit.verbs.QpState.RESET;
import static io.qpkit.verbs.QpState.RTR;
import static io.qpkit.verbs.QpState.RTS;
import static io.qpkit.verbs.QpType.GSI;
import static io.qpkit.verbs.QpType.RAW_PACKET;
import static io.qpkit.verbs.QpType.SMI;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.internal.model.observation.Observation;
import io.qpkit.rules.RuleBook;
import io.qpkit.verbs.Access;
import io.qpkit.verbs.Ah;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.AsyncEvent;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Completion;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Handle;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.Mw;
import io.qpkit.verbs.Pd;
import io.qpkit.verbs.Port;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpInitAttr;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.Srq;
import io.qpkit.verbs.SrqAttr;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A device whose every answer the test dictates. Each method tells the model of one call and its result: a trailing
 * errno is a refusal, and {@code poll}, {@code query}, {@code events} and {@code memory} take what the device showed.
 * The last three, and an empty poll, are seen after a wait as long as a sound device can take.
 */
abstract class HandFedDevice extends Requests {
    protected static final int MAX_WR = 64;
    protected static final int MAX_SGE = 4;
    protected static final int MAX_DEPTH = 4;
    protected static final int PKEYS = 2;
    protected static final QpCap CAP = new QpCap(4, 4, 2, 2, 0);
    protected static final int Q_KEY = 0x1234;
    protected static final int PSN = 100;
    protected static final Gid GID = Gid.ofIpv4(0x0a000001);
    protected static final Gid GROUP = Gid.ofIpv4(0xe0000101);
    protected static final AhAttr PATH = path(GID, 0);
    protected static final Set<Access> ALL_ACCESS = Set.of(Access.values());
    protected static final QpAttr DEFAULTS = QpAttr.EMPTY;

    protected static final int REGION_BYTES = 4096;
    private static final long MINUTE_NS = 60_000_000_000L;
    private static final QpAttr SOUND = to(RESET)
            .with(PORT_NUM, 1)
            .with(QP_ACCESS_FLAGS, Access.bits(ALL_ACCESS))
            .with(QKEY, Q_KEY)
            .with(PATH_MTU, MTU_1024.code())
            .with(RQ_PSN, PSN)
            .with(SQ_PSN, PSN)
            .with(MAX_RD_ATOMIC, 2)
            .with(MAX_DEST_RD_ATOMIC, 2)
            .with(MIN_RNR_TIMER, 12)
            .with(TIMEOUT, 14)
            .with(RETRY_CNT, 6)
            .with(RNR_RETRY, 7);

    /** The requester. */
    protected Qp a;
    /** The responder. */
    protected Qp b;

    protected Pd pd;
    protected Mr localRegion;
    protected Mr remoteRegion;

    private final Map<Qp, QpInitAttr> qps = new HashMap<>();
    private Judgement judgement;
    private int lastId = 1;
    private long nowNs;

    /** Runs the example, and takes the model and the clock back to where they were. */
    final Judgement tryOut(Runnable example) {
        Judgement before = unbroken();
        long beforeNs = nowNs;
        try {
            example.run();
            assertThat(judgement).as("the example observes something").isNotSameAs(before);
            return judgement;
        } finally {
            judgement = before;
            nowNs = beforeNs;
        }
    }

    protected final void observe(Observation observation) {
        judgement = unbroken().after(observation);
    }

    final Judgement unbroken() {
        if (!judgement.broken().isEmpty()) {
            throw new AssertionError(
                    "the step before broke " + judgement.broken() + ": expected " + judgement.expected());
        }
        return judgement;
    }

    // Devices. Each has one port, all features, and all QP types but RAW_PACKET.

    /** Every test starts with this. */
    protected final void openRoce() {
        open(Port.LinkLayer.ETHERNET, Port.GidType.ROCE_V2);
    }

    protected final void openInfiniBand() {
        open(Port.LinkLayer.INFINIBAND, Port.GidType.IB);
    }

    protected final void openWithoutLinkLayer() {
        open(Port.LinkLayer.UNSPECIFIED, Port.GidType.IB);
    }

    protected final void openIwarp() {
        open(Port.LinkLayer.ETHERNET, Port.GidType.IB, Port.Transport.IWARP);
    }

    private void open(Port.LinkLayer link, Port.GidType gidType) {
        open(link, gidType, Port.Transport.IB);
    }

    private void open(Port.LinkLayer link, Port.GidType gidType, Port.Transport transport) {
        Map<Limit, Integer> limits = new HashMap<>();
        for (Limit limit : Limit.values()) {
            limits.put(
                    limit,
                    switch (limit) {
                        case MAX_QP_WR, MAX_CQE, MAX_SRQ_WR -> MAX_WR;
                        case MAX_SGE, MAX_SRQ_SGE -> MAX_SGE;
                        case MAX_QP_RD_ATOM, MAX_QP_INIT_RD_ATOM -> MAX_DEPTH;
                        case PKEY_TBL_LEN -> PKEYS;
                        case PHYS_PORT_CNT, GID_TBL_LEN -> 1;
                        case MAX_MTU, ACTIVE_MTU -> MTU_1024.code();
                    });
        }
        Set<QpType> types = EnumSet.complementOf(EnumSet.of(RAW_PACKET));
        Port port = new Port(1, link, PATH.dlid(), Map.of(0, new Port.GidEntry(GID, gidType)), 0, transport);
        judgement = Judgement.of(new DeviceInfo("hand-fed", "", types, Set.of(Feature.values()), limits, port));
        pd = allocPd();
        localRegion = register(LOCAL, LOCAL_KEY, ALL_ACCESS, false);
        remoteRegion = register(REMOTE, REMOTE_KEY, ALL_ACCESS, false);
        store(LOCAL, "ping" + ".".repeat(REGION_BYTES - 4));
        store(REMOTE, ".".repeat(REGION_BYTES));
    }

    // Objects

    protected final Pd allocPd() {
        Pd made = new Pd(++lastId);
        observe(new Observation.PdAllocated(made(made)));
        return made;
    }

    protected final Mr register(long addr, int key, Set<Access> access, boolean fast) {
        Mr mr = new Mr(++lastId, addr, REGION_BYTES, key, key);
        observe(new Observation.MrRegistered(pd, access, fast, false, made(mr)));
        return mr;
    }

    protected final Mr registerBindable(long addr, int key, Set<Access> access) {
        Mr mr = new Mr(++lastId, addr, REGION_BYTES, key, key);
        observe(new Observation.MrRegistered(pd, access, false, true, made(mr)));
        return mr;
    }

    protected final Mw allocMw(Pd owner, Mw.Type type, int key) {
        Mw mw = new Mw(++lastId, type, key);
        observe(new Observation.MwAllocated(owner, type, made(mw)));
        return mw;
    }

    protected final Cq createCq(int cqe) {
        return createCq(cqe, cqe);
    }

    protected final Cq createCq(int cqe, int granted) {
        Cq cq = new Cq(++lastId, granted);
        observe(new Observation.CqCreated(cqe, made(cq)));
        return cq;
    }

    protected final void createCq(int cqe, Errno refusal) {
        observe(new Observation.CqCreated(cqe, refused(refusal)));
    }

    protected final Srq createSrq(int maxWr) {
        Srq srq = new Srq(++lastId, maxWr, 1);
        observe(new Observation.SrqCreated(pd, maxWr, 1, made(srq)));
        return srq;
    }

    protected final void createSrq(int maxWr, Errno refusal) {
        observe(new Observation.SrqCreated(pd, maxWr, 1, refused(refusal)));
    }

    protected final Ah createAh(Pd owner, AhAttr attr) {
        Ah ah = new Ah(++lastId);
        observe(new Observation.AhCreated(owner, attr, made(ah)));
        return ah;
    }

    protected final void createAh(Pd owner, AhAttr attr, Errno refusal) {
        observe(new Observation.AhCreated(owner, attr, refused(refusal)));
    }

    protected static AhAttr path(Gid dgid, int sgidIndex) {
        return new AhAttr(1, 7, 0, new AhAttr.Grh(dgid, sgidIndex, 64, 0, 0));
    }

    /** A QP with a CQ of its own, which both queues feed. */
    protected final QpInitAttr qp(QpType type) {
        return qp(type, CAP, null);
    }

    protected final QpInitAttr qp(QpType type, QpCap cap) {
        return qp(type, cap, null);
    }

    protected final QpInitAttr qp(QpType type, Srq srq) {
        return qp(type, new QpCap(4, 0, 2, 0, 0), srq);
    }

    protected final QpInitAttr qp(QpType type, QpCap cap, @Nullable Srq srq) {
        Cq cq = createCq(16);
        return new QpInitAttr(type, cq, cq, srq, cap, false, 1);
    }

    protected final Qp create(QpInitAttr attr) {
        return create(attr, attr.cap());
    }

    protected final Qp create(QpInitAttr attr, QpCap granted) {
        return create(attr, granted, attr.type() == SMI ? 0 : attr.type() == GSI ? 1 : lastId + 1);
    }

    protected final Qp create(QpInitAttr attr, QpCap granted, int qpNum) {
        Qp qp = new Qp(++lastId, qpNum, granted);
        qps.put(qp, attr);
        observe(new Observation.QpCreated(pd, attr, made(qp)));
        return qp;
    }

    protected final void create(QpInitAttr attr, Errno refusal) {
        observe(new Observation.QpCreated(pd, attr, refused(refusal)));
    }

    protected final Cq cq(Qp qp) {
        return qps.get(qp).recvCq();
    }

    protected final void destroy(Handle handle) {
        destroy(handle, null);
    }

    protected final void destroy(Handle handle, @Nullable Errno refusal) {
        observe(new Observation.Destroyed(handle, refusal));
    }

    protected final void attach(Qp qp, Gid group, @Nullable Errno refusal) {
        observe(new Observation.GroupChanged(qp, group, true, refusal));
    }

    protected final void attach(Qp qp, Gid group) {
        attach(qp, group, null);
    }

    protected final void detach(Qp qp, Gid group) {
        observe(new Observation.GroupChanged(qp, group, false, null));
    }

    private static <H extends Handle> Observation.Made<H> made(H handle) {
        return new Observation.Made<>(handle, null);
    }

    private static <H extends Handle> Observation.Made<H> refused(Errno refusal) {
        return new Observation.Made<>(null, refusal);
    }

    // States and attributes

    /** Creates {@link #a} and {@link #b}, and leaves them in RESET. */
    protected final void pair(QpType type) {
        a = create(qp(type));
        b = create(qp(type));
    }

    /** Creates {@link #a} and {@link #b}, and brings both to RTS. */
    protected final void connect(QpType type) {
        connect(type, DEFAULTS, DEFAULTS);
    }

    protected final void connect(QpType type, QpAttr ofA, QpAttr ofB) {
        pair(type);
        bring(a, RTS, ofA);
        bring(b, RTS, ofB);
    }

    protected final void connect(QpInitAttr ofA, QpInitAttr ofB) {
        a = create(ofA);
        b = create(ofB);
        bring(a, RTS);
        bring(b, RTS);
    }

    protected final void bring(Qp qp, QpState state) {
        bring(qp, state, DEFAULTS);
    }

    /** From RESET up to INIT, RTR or RTS, with the given values in place of the usual ones. */
    protected final void bring(Qp qp, QpState state, QpAttr values) {
        for (QpState next : EnumSet.range(INIT, state)) {
            modify(qp, step(qp, next, values));
        }
    }

    /** What the step up to INIT, RTR or RTS requires, with sound values. */
    protected final QpAttr step(Qp qp, QpState state) {
        return step(qp, state, DEFAULTS);
    }

    private QpAttr step(Qp qp, QpState state, QpAttr values) {
        QpState from = state == INIT ? RESET : state == RTR ? INIT : RTR;
        AttrMask required = RuleBook.standard()
                .transitions()
                .cell(qps.get(qp).type(), from, state)
                .required();
        QpAttr usual = SOUND.with(DEST_QP_NUM, (qp.equals(a) ? b : a).qpNum());
        QpAttr attr =
                required.has(Attr.AV) ? to(state).withAhAttr(values.ahAttr().orElse(PATH)) : to(state);
        for (QpField field : QpField.values()) {
            if (required.has(field.selectedBy())) {
                attr = attr.with(field, (values.has(field) ? values : usual).get(field));
            }
        }
        return attr;
    }

    protected static QpAttr to(QpState state) {
        return QpAttr.EMPTY.withState(state);
    }

    /** The same as {@link #to}, for the answer to a query. */
    protected static QpAttr in(QpState state) {
        return to(state);
    }

    protected static QpAttr with(QpField field, long value) {
        return QpAttr.EMPTY.with(field, value);
    }

    protected static QpAttr withAlternatePath(QpAttr attr) {
        return attr.withAltAhAttr(PATH).with(ALT_PORT_NUM, 1).with(ALT_TIMEOUT, 14);
    }

    protected final void modify(Qp qp, QpState state) {
        modify(qp, to(state));
    }

    protected final void modify(Qp qp, QpAttr attr) {
        modify(qp, attr, null);
    }

    /** The mask selects the members that {@code attr} has. */
    protected final void modify(Qp qp, QpAttr attr, @Nullable Errno refusal) {
        List<Attr> mask = new ArrayList<>();
        Arrays.stream(QpField.values()).filter(attr::has).forEach(field -> mask.add(field.selectedBy()));
        attr.state().ifPresent(state -> mask.add(Attr.STATE));
        attr.curState().ifPresent(state -> mask.add(Attr.CUR_STATE));
        attr.ahAttr().ifPresent(path -> mask.add(Attr.AV));
        observe(new Observation.QpModified(qp, attr, AttrMask.of(mask), refusal));
    }

    protected final void query(Qp qp, QpState state) {
        query(qp, in(state));
    }

    protected final void query(Qp qp, QpAttr answer) {
        observe(new Observation.QpQueried(qp, answer, true));
    }

    protected final void query(Srq srq, int maxWr, int limit) {
        observe(new Observation.SrqQueried(srq, new SrqAttr(maxWr, srq.maxSge(), limit), true));
    }

    protected final void setLimit(Srq srq, int limit) {
        setLimit(srq, limit, null);
    }

    protected final void setLimit(Srq srq, int limit, @Nullable Errno refusal) {
        observe(new Observation.SrqModified(srq, OptionalInt.empty(), OptionalInt.of(limit), refusal));
    }

    protected final void resize(Srq srq, int maxWr) {
        resize(srq, maxWr, null);
    }

    protected final void resize(Srq srq, int maxWr, @Nullable Errno refusal) {
        observe(new Observation.SrqModified(srq, OptionalInt.of(maxWr), OptionalInt.empty(), refusal));
    }

    // Posts and polls

    /** A send to {@link #b} as a UD QP. */
    protected final SendWr datagram(long wrId) {
        return datagram(send(wrId), Q_KEY);
    }

    protected final SendWr datagram(SendWr wr, int qkey) {
        return wr.withUd(new SendWr.Datagram(createAh(pd, PATH), b.qpNum(), qkey));
    }

    protected final void post(Qp qp, SendWr... chain) {
        post(qp, List.of(chain), null, -1);
    }

    protected final void post(Qp qp, SendWr wr, Errno refusal) {
        post(qp, List.of(wr), refusal, 0);
    }

    /** {@code badWr} is a position in the chain, or -1 if the call left it unset. */
    protected final void post(Qp qp, List<SendWr> chain, @Nullable Errno refusal, int badWr) {
        observe(new Observation.SendsPosted(qp, chain, refusal, badWr, nowNs));
    }

    protected final void post(Handle queue, RecvWr... chain) {
        observe(new Observation.RecvsPosted(queue, List.of(chain), null, -1));
    }

    protected final void post(Handle queue, RecvWr wr, Errno refusal) {
        observe(new Observation.RecvsPosted(queue, List.of(wr), refusal, 0));
    }

    /** The QP's CQ yields these completions, late enough for any timer. */
    protected final void poll(Qp qp, Completion... completions) {
        pollAfter(MINUTE_NS, qp, completions);
    }

    protected final void pollAfter(long ns, Qp qp, Completion... completions) {
        poll(ns, cq(qp), qp.qpNum(), completions);
    }

    protected final void poll(Cq cq, int qpNum, Completion... completions) {
        poll(MINUTE_NS, cq, qpNum, completions);
    }

    private void poll(long afterNs, Cq cq, int qpNum, Completion... completions) {
        List<Completion> numbered = Arrays.stream(completions)
                .map(wc -> new Completion(
                        wc.wrId(), wc.status(), qpNum, wc.opcode(), wc.byteLen(), wc.flags(), wc.immData(), wc.srcQp()))
                .toList();
        nowNs += afterNs;
        observe(new Observation.Polled(cq, numbered, null, numbered.isEmpty(), nowNs));
    }

    protected final void poll(Qp qp, Errno refusal) {
        observe(new Observation.Polled(cq(qp), List.of(), refusal, false, nowNs));
    }

    /** The QP's CQ stays empty, however long one waits. */
    protected final void pollNothing(Qp qp) {
        poll(qp);
    }

    /** The QP's CQ yields these completions and no more, and the QP is then in that state. */
    protected final void ends(Qp qp, QpState state, Completion... completions) {
        poll(qp, completions);
        pollNothing(qp);
        query(qp, state);
    }

    /** The device has had time for all that needs no timer. */
    protected final void settle() {
        observe(new Observation.Settled());
    }

    // Events

    protected final void events(Handle element, EventType... types) {
        List<AsyncEvent> events =
                Arrays.stream(types).map(type -> new AsyncEvent(type, element)).toList();
        observe(new Observation.EventsPolled(events, List.of(), true));
    }

    protected final void notified(Cq... cqs) {
        observe(new Observation.EventsPolled(List.of(), List.of(cqs), true));
    }

    /** Neither an event nor a notification comes. */
    protected final void noEvents() {
        notified();
    }

    protected final void arm(Cq cq) {
        observe(new Observation.CqArmed(cq, false));
    }

    protected final void armForSolicited(Cq cq) {
        observe(new Observation.CqArmed(cq, true));
    }

    // Memory

    protected final void store(long addr, String text) {
        observe(new Observation.MemoryWritten(new Observation.Bytes(addr, text.getBytes(US_ASCII))));
    }

    protected final void store(long addr, long word) {
        observe(new Observation.MemoryWritten(new Observation.Bytes(addr, bytes(word))));
    }

    protected final void memory(long addr, String text) {
        memory(addr, text.getBytes(US_ASCII));
    }

    protected final void memory(long addr, long word) {
        memory(addr, bytes(word));
    }

    protected final void memory(long addr, byte[] content) {
        observe(new Observation.MemoryRead(List.of(new Observation.Bytes(addr, content)), true));
    }

    private static byte[] bytes(long word) {
        return ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.nativeOrder())
                .putLong(word)
                .array();
    }
}
