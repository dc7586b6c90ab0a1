package io.qpkit.softroce;

import static org.assertj.core.api.Assertions.assertThat;

import io.qpkit.verbs.Device;
import io.qpkit.verbs.Errno;
import io.qpkit.verbs.QpAttr;
import io.qpkit.verbs.QpType;
import io.qpkit.verbs.SendWr;
import io.qpkit.verbs.VerbsException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that must hold on both wires. */
@ParameterizedClass
@ValueSource(strings = {"soft", "soft-udp"})
abstract class BothWiresFixture {
    @Parameter
    String deviceName;

    TestDevice fixture;
    Device device;
    Endpoint a;
    Endpoint b;

    @BeforeEach
    void open() throws Exception {
        fixture = TestDevice.open(deviceName);
        device = fixture.device;
    }

    @AfterEach
    void close() {
        fixture.close();
    }

    void pair(QpType type) throws VerbsException {
        pair(type, TestDevice.USUAL);
    }

    void pair(QpType type, QpAttr attr) throws VerbsException {
        a = fixture.end(type);
        b = fixture.end(type);
        fixture.connect(a, b, attr);
    }

    /** A send from {@code a} to {@code b} on a QP of any type. */
    SendWr send(long wrId, int length) throws VerbsException {
        return a.send(wrId, length).withUd(fixture.to(fixture.gid(), b.qp.qpNum(), TestDevice.QKEY));
    }

    static VerbsException assertRefused(Errno errno, Executable call) {
        VerbsException refusal = Assertions.assertThrows(VerbsException.class, call);
        assertThat(refusal.errno()).as(refusal.getMessage()).isEqualTo(errno);
        return refusal;
    }
}
