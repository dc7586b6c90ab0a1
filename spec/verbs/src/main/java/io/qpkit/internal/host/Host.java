package io.qpkit.internal.host;

import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceOptions;
import io.qpkit.verbs.DeviceUnavailableException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where an agent runs: a lab host, a container or a virtual machine. It is started when it is first needed, and again
 * after it was lost. Every call has a time limit of its own. One thread uses it at a time.
 */
public interface Host extends AutoCloseable {
    /**
     * What has happened since the last check.
     *
     * @param loss how the agent was lost, with the devices that were open; null if it still answers
     * @param log the kernel's new lines, and after a loss the last that was heard; null if it cannot be read
     */
    record Health(@Nullable String loss, @Nullable List<String> log) {}

    /** Whether the kernel's log and objects say anything about the device. They do not about one in user space. */
    static boolean hasKernelDriver(DeviceInfo device) {
        return device.identity().containsKey("kernel");
    }

    List<String> deviceNames() throws DeviceUnavailableException;

    List<String> describe(String name) throws DeviceUnavailableException;

    /** It, and each call of the device, may throw {@link HostLostException}. */
    Device open(String name, DeviceOptions options) throws DeviceUnavailableException;

    /** For the devices that are open. */
    RemoteCalls calls();

    Health check();

    /** Has a virtual machine booted afresh, since a kernel gives many reports only once. Its devices are lost. */
    void reboot();

    /** By kind, what the kernel still held when a device's objects had all been destroyed. Empty if it cannot tell. */
    Optional<Map<String, Integer>> objectsLeft();

    /** Ends the agent in good order. A virtual machine then removes its device, which shows what the driver leaked. */
    Health shutDown();

    @Override
    void close();
}
