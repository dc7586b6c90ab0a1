package io.qpkit.softroce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.qpkit.verbs.DeviceOptions;
import io.qpkit.verbs.DeviceUnavailableException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptionsTest {
    @TempDir
    Path folder;

    @Test
    void anOptionThatTheEngineCannotHonourIsRefusedByName() {
        assertRefused(DeviceOptions.NONE.withPort(2), "no port 2");
        assertRefused(DeviceOptions.NONE.withGidIndex(3), "no GID index 3");
        assertRefused(DeviceOptions.NONE.withExtendedVerbs(true), "no extended verbs");
        assertRefused(DeviceOptions.NONE.withPcap(folder.resolve("absent/out.pcap")), "absent/out.pcap");
    }

    @Test
    void aCaptureNeverSpoilsAnotherKindOfFile() throws Exception {
        Path notes = Files.writeString(folder.resolve("notes.txt"), "keep me");
        assertRefused(DeviceOptions.NONE.withPcap(notes), "something other than a capture");
        assertThat(notes).hasContent("keep me");
    }

    @Test
    void aSecondDeviceAppendsItsPacketsAndNoSecondHeader() throws Exception {
        Path capture = folder.resolve("out.pcap");
        long once = record(capture);
        assertThat(record(capture)).isGreaterThan(once).isEqualTo(2 * once - 24);
    }

    private static long record(Path capture) throws Exception {
        try (TestDevice fixture = new TestDevice(new SoftRoce()
                .open("soft", DeviceOptions.NONE.withPcap(capture).withPort(1).withGidIndex(0)))) {
            EveryOpcode.send(fixture);
        }
        return Files.size(capture);
    }

    private static void assertRefused(DeviceOptions options, String cause) {
        assertThatThrownBy(() -> new SoftRoce().open("soft", options))
                .isInstanceOf(DeviceUnavailableException.class)
                .hasMessageContaining(cause);
    }
}
