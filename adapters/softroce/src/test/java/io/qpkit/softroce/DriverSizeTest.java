package io.qpkit.softroce;

import io.qpkit.verbs.QpCap;
import io.qpkit.verbs.QpField;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.Srq;
import java.nio.ByteBuffer;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

/** What capacities drivers grant, each beside the plain engine. */
class DriverSizeTest {
    @Test
    void gatherEntriesAndInlineDataShareTheirRoom() throws Exception {
        DriverProbe.of(t -> {
                    return t.granted(new QpCap(10, 10, 3, 3, 20));
                })
                .gives("10 10 3 3 20")
                .butOn("rxe", "10 10 3 3 48");
    }

    @Test
    void queuesAreOneShortOfAPowerOfTwo() throws Exception {
        DriverProbe.of(t -> {
                    return t.granted(new QpCap(10, 10, 3, 3, 20));
                })
                .gives("10 10 3 3 20")
                .butOn("rxe-6.12", "15 15 3 3 48");
    }

    @Test
    void thereIsNoInlineData() throws Exception {
        DriverProbe.of(t -> {
                    return t.granted(new QpCap(10, 10, 3, 3, 20));
                })
                .gives("10 10 3 3 20")
                .butOn("rdmavt", "10 10 3 3 0");
    }

    @Test
    void theSendQueueIsAPowerOfTwoLessItsHeadroom() throws Exception {
        DriverProbe.of(t -> {
                    return t.granted(new QpCap(10, 10, 3, 3, 20));
                })
                .gives("10 10 3 3 20")
                .butOn("mlx4", "15 16 5 4 0");
    }

    @Test
    void theSendQueueIsAPowerOfTwoOfBytes() throws Exception {
        DriverProbe.of(t -> {
                    return t.granted(new QpCap(10, 10, 3, 3, 20));
                })
                .gives("10 10 3 3 20")
                .butOn("mlx5", "16 16 3 4 60");
    }

    @Test
    void inlineDataEndsAt512Bytes() throws Exception {
        DriverProbe.of(t -> {
                    return t.granted(new QpCap(1, 1, 1, 1, 513));
                })
                .gives("1 1 1 1 513")
                .butOn("rxe rxe-6.12", "EINVAL");
    }

    @Test
    void aQpNeedsSomeCapacity() throws Exception {
        DriverProbe.of(t -> {
                    return t.granted(new QpCap(0, 0, 0, 0, 0));
                })
                .gives("0 0 0 0 0")
                .butOn("rdmavt", "EINVAL");
    }

    @Test
    void aQpWithAnSrqMayAskForNoReceives() throws Exception {
        DriverProbe.of(t -> {
                    return t.answer(() -> t.on(t.srq(), QpType.RC));
                })
                .gives("ok")
                .butOn("mlx4", "EINVAL");
    }

    @Test
    void aCqIsOneShortOfAPowerOfTwo() throws Exception {
        DriverProbe.of(t -> {
                    return t.fixture.device.createCq(8).cqe();
                })
                .gives("8")
                .butOn("rxe-6.12 mlx5", "15");
    }

    @Test
    void anSrqIsOneShortOfAPowerOfTwo() throws Exception {
        DriverProbe.of(t -> {
                    Srq srq = t.srq();
                    return srq.maxWr() + " " + t.fixture.device.querySrq(srq).maxWr();
                })
                .gives("4 4")
                .butOn("rxe-6.12", "7 7");
    }

    @Test
    void anSrqsQueryShowsTwiceItsSize() throws Exception {
        DriverProbe.of(t -> {
                    Srq srq = t.srq();
                    return srq.maxWr() + " " + t.fixture.device.querySrq(srq).maxWr();
                })
                .gives("4 4")
                .butOn("mlx5", "7 15");
    }

    @Test
    void anSrqCannotBeResized() throws Exception {
        DriverProbe.of(t -> {
                    Srq srq = t.srq();
                    return t.answer(() -> t.fixture.device.modifySrq(srq, OptionalInt.of(8), OptionalInt.empty()));
                })
                .gives("ok")
                .butOn("mlx5", "EINVAL");
    }

    @Test
    void anEmptySrqShrinksToNothing() throws Exception {
        DriverProbe.of(t -> {
                    Srq srq = t.srq();
                    return t.answer(() -> t.fixture.device.modifySrq(srq, OptionalInt.of(0), OptionalInt.empty()));
                })
                .gives("EINVAL")
                .butOn("qib ipath", "ok");
    }

    @Test
    void aNewLimitMustFitTheOldSize() throws Exception {
        DriverProbe.of(t -> {
                    Srq srq = t.srq();
                    return t.answer(() -> t.fixture.device.modifySrq(srq, OptionalInt.of(30), OptionalInt.of(20)));
                })
                .gives("ok")
                .butOn("rxe-6.12 ipath", "EINVAL");
    }

    @Test
    void theReadDepthReaches128() throws Exception {
        DriverProbe.of(t -> {
                    return t.valueAfter(QpField.MAX_RD_ATOMIC, 128);
                })
                .gives("EINVAL")
                .butOn("rxe-6.12", "128");
    }

    @Test
    void thereIsNoFastRegistration() throws Exception {
        DriverProbe.of(t -> {
                    return t.answer(() -> t.fixture.device.allocMr(t.fixture.pd, ByteBuffer.allocateDirect(8)));
                })
                .gives("ok")
                .butOn("rxe-6.12 mlx4 mlx5", "EOPNOTSUPP");
    }
}
