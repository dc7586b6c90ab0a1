package io.qpkit.cli.site;

import io.qpkit.internal.softroce.CaptureFile;
import io.qpkit.softroce.SoftRoce;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceOptions;
import io.qpkit.verbs.DeviceUnavailableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Follows the engine's capture file while the engine writes it. */
final class PacketTap implements AutoCloseable {
    private final Path file = Files.createTempFile("qpkit-spec", ".pcap");
    private int read;

    PacketTap() throws IOException {}

    Device openEngine() throws DeviceUnavailableException {
        return new SoftRoce().open("soft", DeviceOptions.NONE.withPcap(file));
    }

    /** Those since the last call. */
    List<CaptureFile.Summary> newPackets() {
        try {
            List<CaptureFile.Summary> all = CaptureFile.read(file);
            List<CaptureFile.Summary> fresh = all.subList(read, all.size());
            read = all.size();
            return fresh;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        Files.delete(file);
    }
}
