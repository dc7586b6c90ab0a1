package io.qpkit.ibverbs.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.qpkit.verbs.Access;
import io.qpkit.verbs.AhAttr;
import io.qpkit.verbs.AsyncEvent;
import io.qpkit.verbs.Attr;
import io.qpkit.verbs.AttrMask;
import io.qpkit.verbs.Cq;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.EventType;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Mr;
import io.qpkit.verbs.OutOfReachException;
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
import io.qpkit.verbs.VerbsException;
import io.qpkit.verbs.WrOpcode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnTheMock
class ObjectsTest {
    private static final AhAttr ROUTED =
            new AhAttr(2, 0xfffe, 3, new AhAttr.Grh(Gid.ofIpv4(0xc0000209), 4, 200, 6, 0xfffff));

    /** Every member has a value of its own, so that two which changed places would show. */
    private static QpAttr distinctValues() {
        QpAttr attr = QpAttr.EMPTY
                .withState(QpState.RTS)
                .withCurState(QpState.RTR)
                .withAhAttr(ROUTED)
                .withAltAhAttr(new AhAttr(1, 5, 7, null));
        int below = 0;
        for (QpField field : QpField.values()) {
            attr = attr.with(field, field.largest() - below++);
        }
        return attr;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void capacitiesAreThoseWrittenBack(boolean extended) throws Exception {
        try (Rig rig = new Rig("roce0", extended)) {
            assertThat(rig.cq.cqe()).isEqualTo(1001);
            assertThat(rig.qp(QpType.RC).cap()).isEqualTo(new QpCap(9, 5, 3, 2, 64));
            Srq srq = rig.device.createSrq(rig.pd, 10, 2);
            assertThat(List.of(srq.maxWr(), srq.maxSge())).containsExactly(11, 3);
            assertThat(Rig.seen(() -> rig.device.createQp(
                            rig.pd, new QpInitAttr(QpType.UD, rig.cq, rig.cq, srq, Rig.CAP, true, 1))))
                    .containsExactly("create_qp type=4 srq=1 sq_sig_all=1");
        }
    }

    @Test
    void aModifyPutsEachValueInTheMemberOfItsName() throws Exception {
        try (Rig rig = new Rig("roce0", false)) {
            Qp qp = rig.qp(QpType.RC);
            QpAttr attr = distinctValues();
            String call = Rig.seen(() -> rig.device.modifyQp(qp, attr, new AttrMask(0x4000_0081)))
                    .get(0);
            assertThat(call)
                    .startsWith("modify_qp mask=0x40000081 qp_state=3 cur_qp_state=2 ")
                    .endsWith(
                            " port=2 dlid=65534 sl=3 dgid=::ffff:192.0.2.9 sgid_index=4 hop_limit=200 traffic_class=6 flow_label=1048575");
            for (QpField field : QpField.values()) {
                assertThat(call).contains(" " + field.cName() + "=" + attr.get(field) + " ");
            }
        }
    }

    @Test
    void aQueryGivesOnlyTheMembersThatAreValidForTheType() throws Exception {
        try (Rig rig = new Rig("roce0", false)) {
            QpAttr attr = distinctValues();
            Qp rc = rig.qp(QpType.RC);
            Qp ud = rig.qp(QpType.UD);
            rig.device.modifyQp(rc, attr, AttrMask.ALL);
            rig.device.modifyQp(ud, attr, AttrMask.ALL);
            QpAttr ofRc = rig.device.queryQp(rc);
            assertThat(Arrays.stream(QpField.values())
                            .filter(field -> !ofRc.has(field) || ofRc.get(field) != attr.get(field)))
                    .containsOnly(QpField.QKEY, QpField.RATE_LIMIT, QpField.EN_SQD_ASYNC_NOTIFY);
            assertThat(ofRc.ahAttr()).contains(ROUTED);
            assertThat(ofRc.altAhAttr()).isEqualTo(attr.altAhAttr());
            assertThat(ofRc.sqDraining()).isFalse();
            assertThat(Arrays.stream(QpField.values()).filter(rig.device.queryQp(ud)::has))
                    .containsOnly(QpField.QKEY, QpField.PKEY_INDEX, QpField.PORT_NUM, QpField.SQ_PSN);
            assertThat(rig.device.queryQp(rig.qp(QpType.RC, QpState.SQD)).sqDraining())
                    .isTrue();
        }
    }

    @Test
    void aDriverThatRefusesTheFullQueryStillGivesItsState() throws Exception {
        try (Rig rig = new Rig("bare0", false)) {
            assertThat(rig.device.queryQp(rig.qp(QpType.RC, QpState.INIT)))
                    .isEqualTo(QpAttr.EMPTY.withState(QpState.INIT));
        }
    }

    @Test
    void aRegionIsTheWholeOfItsBuffer() throws Exception {
        try (Rig rig = new Rig("roce0", false)) {
            ByteBuffer memory = ByteBuffer.allocateDirect(100)
                    .put(10, (byte) 55)
                    .slice(10, 20)
                    .position(5);
            List<Mr> region = new ArrayList<>();
            assertThat(Rig.seen(() -> region.add(
                            rig.device.regMr(rig.pd, memory, Set.of(Access.LOCAL_WRITE, Access.REMOTE_READ)))))
                    .containsExactly("reg_mr length=20 access=5 first=55");
            assertThat(region.get(0))
                    .isEqualTo(new Mr(region.get(0).id(), Jni.bufferAddress(memory), 20, 0x80000001, 0x80000002));
        }
    }

    @Test
    void anSrqIsResizedAndArmedSeparately() throws Exception {
        try (Rig rig = new Rig("roce0", false)) {
            Srq srq = rig.device.createSrq(rig.pd, 11, 1);
            rig.device.modifySrq(srq, OptionalInt.empty(), OptionalInt.of(4));
            assertThat(rig.device.querySrq(srq)).isEqualTo(new SrqAttr(11, 1, 4));
            rig.device.modifySrq(srq, OptionalInt.of(30), OptionalInt.empty());
            assertThat(rig.device.querySrq(srq)).isEqualTo(new SrqAttr(30, 1, 4));
            assertThat(rig.device.pollAsyncEvent()).contains(new AsyncEvent(EventType.SRQ_LIMIT_REACHED, srq));
        }
    }

    /** The mock aborts the process where a real destroy would wait for an acknowledgement. */
    @Test
    void eventsNeverBlockAndAreAcknowledgedBeforeADestroy() throws Exception {
        try (Rig rig = new Rig("roce0", false)) {
            Qp qp = rig.qp(QpType.RC);
            assertThat(rig.device.pollAsyncEvent()).isEmpty();
            assertThat(rig.device.pollCqEvent()).isEmpty();
            assertThat(Rig.seen(() -> rig.device.reqNotifyCq(rig.cq, true)))
                    .containsExactly("req_notify_cq solicited_only=1");
            rig.device.postRecv(qp, List.of(new RecvWr(1, List.of())));
            rig.device.modifyQp(qp, QpAttr.EMPTY, AttrMask.of(Attr.EN_SQD_ASYNC_NOTIFY));
            assertThat(rig.device.pollCqEvent()).contains(rig.cq);
            assertThat(rig.device.pollAsyncEvent()).contains(new AsyncEvent(EventType.SQ_DRAINED, qp));
            rig.device.destroy(qp);
            rig.device.destroy(rig.cq);
        }
    }

    @Test
    void aPortThatGoesDownIsNotPassedOver() throws Exception {
        try (Rig rig = new Rig("sloppy0", false)) {
            rig.qp(QpType.RC, QpState.ERR);
            assertThatThrownBy(rig.device::pollAsyncEvent).hasMessageContaining("port 1 went down");
        }
    }

    @Test
    void aRefusedDestroyLeavesTheObjectAndADestroyedOneNeverReachesC() throws Exception {
        try (Rig rig = new Rig("roce0", false)) {
            Qp qp = rig.qp(QpType.RC);
            assertThat(catchThrowableOfType(VerbsException.class, () -> rig.device.destroy(rig.cq))
                            .errno())
                    .isEqualTo(Errno.EBUSY);
            assertThat(rig.device.pollCq(rig.cq, 1)).isEmpty();
            rig.device.destroy(qp);
            rig.qp(QpType.RC);
            assertThatThrownBy(() -> rig.device.queryQp(qp)).hasMessageContaining("does not exist");
            assertThatThrownBy(() -> rig.device.pollCq(new Cq(rig.pd.id(), 1), 1))
                    .hasMessageContaining("does not exist");
        }
    }

    @Test
    void closingReleasesEverythingThatIsLeft() throws Exception {
        Rig rig = new Rig("roce0", false);
        rig.device.createAh(rig.pd, ROUTED);
        rig.device.createSrq(rig.pd, 1, 1);
        rig.device.attachMcast(rig.qp(QpType.UD), new Gid(0xff0eL << 48, 1), 0xc001);
        assertThat(Rig.seen(rig::close)).containsExactly("detach_mcast ff0e::1 lid=49153", "close_device objects=0");
        assertThat(Rig.seen(rig::close)).isEmpty();
        assertThatThrownBy(rig.device::allocPd).hasMessageContaining("is closed");
    }

    @Test
    void whatLibibverbsCannotBeAskedIsOutOfReachAndNotARefusal() throws Exception {
        try (Rig rig = new Rig("roce0", false)) {
            Qp ud = rig.qp(QpType.UD);
            List<Rig.Calls> calls = List.of(
                    () -> rig.qp(QpType.GSI),
                    () -> rig.qp(QpType.RAW_PACKET),
                    () -> rig.device.createQp(rig.pd, new QpInitAttr(QpType.RC, rig.cq, null, null, Rig.CAP, false, 1)),
                    () -> rig.device.postSend(ud, List.of(SendWr.of(1, WrOpcode.SEND, List.of()))),
                    () -> rig.device.createAh(rig.pd, new AhAttr(1, 0, 0, new AhAttr.Grh(Gid.ZERO, 256, 1, 0, 0))),
                    () -> rig.device.allocMr(rig.pd, ByteBuffer.allocateDirect(1)));
            calls.forEach(call -> assertThatThrownBy(call::make).isInstanceOf(OutOfReachException.class));
        }
    }

    @Test
    void aFailureWithoutAnErrnoIsNotGivenAnEarlierOne() throws Exception {
        try (Rig rig = new Rig("sloppy0", false)) {
            assertThat(rig.device.pollAsyncEvent()).as("leaves EAGAIN in errno").isEmpty();
            VerbsException refusal = catchThrowableOfType(VerbsException.class, () -> rig.device.createCq(5000));
            assertThat(refusal).hasMessage("ibv_create_cq failed without an errno");
            assertThat(refusal.errno().code()).isZero();
        }
    }
}
