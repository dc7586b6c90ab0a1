package io.qpkit.softroce.internal.transport;

import io.qpkit.softroce.internal.driver.Driver;
import io.qpkit.softroce.internal.driver.Quirk;
import io.qpkit.softroce.internal.driver.Sizing;
import io.qpkit.softroce.internal.packet.Opcode;
import io.qpkit.softroce.internal.packet.Packet;
import io.qpkit.softroce.internal.packet.Psn;
import io.qpkit.softroce.internal.packet.Service;
import io.qpkit.softroce.internal.resource.CompletionQueue;
import io.qpkit.softroce.internal.resource.Limits;
import io.qpkit.softroce.internal.resource.ProtectionDomain;
import io.qpkit.softroce.internal.resource.ReceiveQueue;
import io.qpkit.softroce.internal.resource.RefCounted;
import io.qpkit.softroce.internal.resource.SharedReceiveQueue;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.MigState;
import io.qpkit.verbs.Mtu;
import io.qpkit.verbs.Qp;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpState;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.RecvWr;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WcStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A queue pair's state, and what each change of state does to its queues. */
public final class QueuePair {
    /** Every entry of the P_Key table holds the default key, with full membership. */
    private static final int PKEY = 0xffff;

    private static final int PARTITION = 0x7fff;

    /** How long a task that a call has scheduled takes to run. */
    private static final long TASK_DELAY_NS = 5_000;

    /** The objects that a QP is created on. */
    public record Resources(
            ProtectionDomain pd,
            CompletionQueue sendCq,
            CompletionQueue recvCq,
            @Nullable SharedReceiveQueue srq) {}

    final Qp handle;

    final Engine engine;
    final Driver driver;
    final QpType type;
    final Service service;
    final ProtectionDomain pd;
    final CompletionQueue sendCq;
    final CompletionQueue recvCq;
    final @Nullable SharedReceiveQueue srq;
    final Completer completer;
    Attributes attrs;

    /** Whether the engine has this QP on its list of those that may have something to send. */
    boolean listed;

    private final SendQueue sendQueue;
    private final Requester requester;
    private final Receiver receiver;
    private final Responder responder;
    private final Timers.@Nullable Timer laterFlush;
    private QpState state = QpState.RESET;
    private boolean draining;
    private boolean established;

    /** The target of the last modify that had CUR_STATE. */
    private QpState lastClaimedTarget = QpState.RESET;

    QueuePair(Engine engine, Qp handle, QpType type, boolean signalAll, Resources resources) {
        this.engine = engine;
        driver = engine.driver;
        attrs = new Attributes(driver);
        if (driver.has(Quirk.UNSET_MTU_IS_256) && !type.isDatagram()) {
            attrs.mtuCode = Mtu.MTU_256.code();
        }
        laterFlush = driver.has(Quirk.SENDS_ARE_FLUSHED_LATER) ? engine.timers.create(this::onFlushTask) : null;
        this.handle = handle;
        this.type = type;
        service = type == QpType.RC ? Service.RC : type == QpType.UC ? Service.UC : Service.UD;
        pd = resources.pd();
        sendCq = resources.sendCq();
        recvCq = resources.recvCq();
        srq = resources.srq();
        sendQueue = new SendQueue(this, signalAll);
        requester = new Requester(this, sendQueue);
        completer = new Completer(this, sendQueue, requester);
        receiver = new Receiver(
                this,
                srq != null
                        ? srq
                        : new ReceiveQueue(
                                pd,
                                capacityFor(handle.cap().maxRecvWr()),
                                handle.cap().maxRecvSge()));
        responder =
                service == Service.RC ? new ReliableResponder(this, receiver) : new UnreliableResponder(this, receiver);
    }

    int capacityFor(int told) {
        return driver.has(Quirk.QUEUES_ARE_LARGER_THAN_TOLD) ? Sizing.ring(told) : told;
    }

    List<RefCounted> dependencies() {
        return srq == null ? List.of(pd, sendCq, recvCq) : List.of(pd, sendCq, recvCq, srq);
    }

    QpState state() {
        return state;
    }

    public void modify(QpAttr attr, AttrMask mask) throws VerbsException {
        QpState from = state;
        QpState to = ModifyCheck.admit(this, draining, attr, mask);
        attrs.apply(attr, mask);
        if (mask.has(Attr.CUR_STATE)) {
            lastClaimedTarget = attr.state().orElse(QpState.RESET);
        }
        if (mask.has(Attr.RQ_PSN)) {
            responder.expectedPsn = attrs.rqPsn;
        }
        if (mask.has(Attr.SQ_PSN)) {
            restartSendingAt(attrs.sqPsn);
        }
        if (mask.has(Attr.PATH_MIG_STATE) && !driver.has(Quirk.MIGRATION_STATE_IS_ONLY_STORED)) {
            if (attr.get(QpField.PATH_MIG_STATE) == MigState.REARM.code()) {
                attrs.migState = MigState.REARM;
            } else if (attrs.migState == MigState.ARMED) {
                migrate();
            }
        }
        if (mask.has(Attr.STATE) || to != from) {
            enter(to, mask.has(Attr.EN_SQD_ASYNC_NOTIFY));
        }
        checkDrained();
        engine.events.noteChange();
        if (draining || !driver.has(Quirk.MODIFY_STARTS_NO_SENDS)) {
            wake();
        }
    }

    private void enter(QpState to, boolean asksForEvent) {
        QpState from = state;
        if (to == QpState.RESET) {
            if (from != to || !driver.has(Quirk.RESET_TO_RESET_DOES_NOTHING)) {
                reset();
            }
        } else if (to == QpState.ERR) {
            rerunErrorTasks();
            enterError();
        } else {
            state = to;
            draining &= to == QpState.SQD;
        }
        if (from == QpState.RESET && to != from && driver.has(Quirk.INIT_LOSES_SENDS)) {
            sendQueue.discard();
        }
        if (to == QpState.SQD && (from != to || driver.has(Quirk.DRAINED_EVENT_ALWAYS))) {
            attrs.notifyDrained &= asksForEvent;
            draining = true;
        }
    }

    public QpAttr query() {
        long sqPsn = driver.has(Quirk.SQ_PSN_MOVES_AT_POST) ? requester.psnAfterQueue() : requester.freshPsn();
        QpAttr attr = attrs.report()
                .withState(state)
                .withCurState(driver.has(Quirk.QUERIED_CUR_STATE_IS_STALE) ? lastClaimedTarget : state)
                .withSqDraining(draining)
                .with(QpField.PORT_NUM, QueuePairs.isSpecial(type) ? Limits.PORT : attrs.port)
                .with(QpField.SQ_PSN, Psn.of(sqPsn))
                .with(QpField.RQ_PSN, responder.expectedPsn);
        if (service == Service.UD && driver.has(Quirk.UNSET_MTU_IS_256)) {
            return attr.with(QpField.PATH_MTU, Mtu.MTU_256.code());
        }
        return service == Service.UD && driver.has(Quirk.DATAGRAM_MTU_IS_4096)
                ? attr.with(QpField.PATH_MTU, Mtu.MTU_4096.code())
                : attr;
    }

    /** Refuses what {@link #postSend} would, bad addresses of inline data aside, and posts nothing. */
    public void checkSend(List<SendWr> chain) throws VerbsException {
        requireSendingState();
        for (int i = 0; i < chain.size(); i++) {
            try {
                sendQueue.check(chain.get(i), flushesSends() ? 0 : i);
            } catch (VerbsException e) {
                throw refusedAt(i, e);
            }
        }
    }

    private void requireSendingState() throws VerbsException {
        if ((state == QpState.RESET || state == QpState.INIT || state == QpState.RTR)
                && !driver.has(Quirk.EARLY_SENDS_ARE_TAKEN)) {
            throw refusedWhole(Errno.EINVAL, "a QP in " + state + " takes no sends");
        }
    }

    private VerbsException refusedWhole(Errno errno, String reason) {
        return new VerbsException(errno, reason, driver.has(Quirk.BAD_WR_IS_LEFT_UNSET) ? -1 : 0);
    }

    private boolean flushesSends() {
        return state == QpState.SQE || state == QpState.ERR;
    }

    private static VerbsException refusedAt(int index, VerbsException refusal) {
        return new VerbsException(refusal.errno(), String.valueOf(refusal.getMessage()), index);
    }

    public void postSend(List<SendWr> chain) throws VerbsException {
        if (driver.has(Quirk.REFUSED_EARLY_SENDS_STAY_QUEUED)) {
            enqueue(chain);
            requireSendingState();
        } else {
            requireSendingState();
            enqueue(chain);
        }
    }

    private void enqueue(List<SendWr> chain) throws VerbsException {
        for (int i = 0; i < chain.size(); i++) {
            try {
                sendQueue.post(chain.get(i));
            } catch (VerbsException e) {
                throw refusedAt(i, e);
            }
            if (flushesSends()) {
                flushSends();
                rerunErrorTasks();
            } else {
                wake();
            }
        }
    }

    public void postRecv(List<RecvWr> chain) throws VerbsException {
        boolean unchecked = driver.has(Quirk.RECEIVES_ARE_TAKEN_UNCHECKED);
        if (srq != null) {
            throw refusedWhole(unchecked ? Errno.ENOMEM : Errno.EINVAL, "the QP takes its receives from an SRQ");
        }
        if (state == QpState.RESET && !unchecked) {
            throw refusedWhole(Errno.EINVAL, "a QP in RESET takes no receives");
        }
        for (int i = 0; i < chain.size(); i++) {
            receiver.post(chain.get(i), i);
            if (state == QpState.ERR && !driver.has(Quirk.RECEIVES_IN_ERR_WAIT)) {
                receiver.flush();
            }
        }
    }

    void onPacket(Packet packet) {
        if (packet.service != service) {
            engine.counters.add(Counter.WRONG_SERVICE);
        } else if (state == QpState.RESET || state == QpState.INIT || state == QpState.ERR) {
            engine.counters.add(Counter.WRONG_STATE);
            if (!packet.opcode.isResponse()) {
                rerunErrorTasks();
            }
        } else if ((packet.pkey & PARTITION) != (PKEY & PARTITION)) {
            engine.counters.add(Counter.BAD_PKEY);
        } else if (service != Service.UD && !followPath(packet)) {
            engine.counters.add(Counter.WRONG_SOURCE);
        } else if (packet.opcode.isResponse()) {
            completer.onResponse(packet);
        } else {
            if (state == QpState.RTR && service != Service.UD && !established) {
                established = true;
                raiseAsResponder(EventType.COMM_EST);
            }
            responder.onRequest(packet);
        }
    }

    /** Follows the peer's MigReq bit. Returns false if the packet did not come by the path that it should have. */
    private boolean followPath(Packet packet) {
        int source = packet.datagram.source;
        if (attrs.migState == MigState.ARMED && packet.migrated) {
            if (source != attrs.altRoute.destination()) {
                raise(EventType.PATH_MIG_ERR);
                return false;
            }
            migrate();
        }
        if (source != attrs.route.destination()) {
            return false;
        }
        if (attrs.migState == MigState.REARM && !packet.migrated && attrs.hasAlternatePath()) {
            attrs.migState = MigState.ARMED;
            engine.events.noteChange();
        }
        return true;
    }

    void migrate() {
        attrs.switchToAlternatePath();
        raise(EventType.PATH_MIG);
    }

    /** The engine's outgoing packet, with this QP's BTH and no payload. */
    Packet newPacket(Opcode opcode, int psn) {
        Packet packet = engine.outgoing;
        packet.service = service;
        packet.opcode = opcode;
        packet.psn = psn;
        packet.pkey = PKEY;
        packet.destQp = attrs.destQp & Packet.MULTICAST_QPN;
        packet.migrated = attrs.migState == MigState.MIGRATED;
        packet.solicited = false;
        packet.ackRequest = false;
        packet.payloadLength = 0;
        if (engine.spreadsPorts) {
            packet.datagram.sourcePort = SourcePorts.of(this);
        }
        return packet;
    }

    /** Asks for a turn to send. */
    void wake() {
        engine.schedule(this);
    }

    /** Takes a turn. */
    void step() {
        responder.step();
        requester.step();
    }

    void raiseAsResponder(EventType event) {
        if (!driver.has(Quirk.NO_RESPONDER_EVENTS)) {
            raise(event);
        }
    }

    void raise(EventType event) {
        engine.events.raise(event, handle);
    }

    void checkDrained() {
        if (draining && !requester.hasStartedWork()) {
            endDrain();
        }
    }

    void endDrain() {
        if (draining) {
            draining = false;
            engine.events.noteChange();
            if (driver.has(Quirk.DRAINED_EVENT_ALWAYS)
                    || (attrs.notifyDrained && !driver.has(Quirk.DRAINED_EVENT_NEVER))) {
                raise(EventType.SQ_DRAINED);
            }
        }
    }

    /** Ends the oldest send with this status. That stops all of an RC QP, and only the send queue of any other. */
    void onSendError(WcStatus status) {
        sendQueue.complete(status);
        if (service == Service.RC || driver.has(Quirk.NO_SQE)) {
            enterError();
        } else {
            state = QpState.SQE;
            draining = false;
            flushSends();
        }
    }

    void onCompletionLost() {
        if (state != QpState.ERR && state != QpState.RESET) {
            raiseAsResponder(EventType.QP_FATAL);
            enterError();
        }
    }

    void enterError() {
        if (state == QpState.ERR) {
            return;
        }
        state = QpState.ERR;
        draining = false;
        engine.events.noteChange();
        responder.stop();
        flushSends();
        flushReceives();
    }

    private void rerunErrorTasks() {
        if (state == QpState.ERR && driver.has(Quirk.RECEIVES_IN_ERR_WAIT)) {
            flushReceives();
        }
    }

    private void flushReceives() {
        receiver.flush();
        if (srq != null && !driver.has(Quirk.NO_LAST_WQE_EVENT)) {
            raise(EventType.QP_LAST_WQE_REACHED);
        }
    }

    void reset() {
        AttrMask kept = driver.keptByReset();
        responder.stop();
        responder.expectedPsn = kept.has(Attr.RQ_PSN) ? responder.expectedPsn : 0;
        receiver.discard();
        sendQueue.discard();
        restartSendingAt(kept.has(Attr.SQ_PSN) ? requester.freshPsn() : 0);
        attrs = attrs.afterReset();
        if (driver.has(Quirk.COMPLETIONS_ARE_REMOVED)) {
            sendCq.removeAllOf(handle.qpNum());
            recvCq.removeAllOf(handle.qpNum());
        }
        state = QpState.RESET;
        draining = false;
        established = false;
    }

    private void flushSends() {
        if (laterFlush == null || state == QpState.SQE) {
            sendQueue.flush();
        } else if (sendQueue.size() > 0 && !laterFlush.isRunning()) {
            laterFlush.start(TASK_DELAY_NS);
        }
        restartSendingAt(requester.freshPsn());
    }

    private void onFlushTask() {
        if (state == QpState.ERR) {
            sendQueue.flush();
        }
    }

    private void restartSendingAt(long psn) {
        requester.restartAt(psn);
        completer.restartAt(psn);
    }
}
