package io.qpkit.internal.agent;

import io.qpkit.ibverbs.internal.Devices;
import io.qpkit.internal.host.Host;
import io.qpkit.internal.host.HostLostException;
import io.qpkit.internal.host.RemoteCalls;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.DeviceOptions;
import io.qpkit.verbs.DeviceUnavailableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps an agent running for a launcher, and starts another when it is lost. */
public final class AgentHost implements Host {
    private record Running(AgentProcess process, Connection connection, Agent agent, Devices devices) {}

    private interface Work<T> {
        T on(Running running) throws DeviceUnavailableException;
    }

    private final Launcher launcher;
    private final String prefix;
    private final Duration limit;
    private final Consumer<String> notices;
    private final KernelLog log = new KernelLog();
    private final ObjectCounts objects = new ObjectCounts();
    private final Map<String, DeviceInfo> surveyed = new HashMap<>();
    private List<String> resumedLog = List.of();
    private volatile @Nullable Running running;
    private @Nullable DeviceUnavailableException unreachable;
    private boolean everStarted;
    private boolean hasKernelDriver;

    /** A device is named by {@code prefix} and its name in libibverbs. {@code limit} is for one call to return. */
    public AgentHost(Launcher launcher, String prefix, Duration limit, Consumer<String> notices) {
        this.launcher = launcher;
        this.prefix = prefix;
        this.limit = limit;
        this.notices = notices;
    }

    @Override
    public List<String> deviceNames() throws DeviceUnavailableException {
        return require(now -> now.devices().names());
    }

    @Override
    public List<String> describe(String name) throws DeviceUnavailableException {
        return require(now -> now.devices().describe(name));
    }

    /** A run opens a device with the same options each time. */
    @Override
    public Device open(String name, DeviceOptions options) throws DeviceUnavailableException {
        Running now = running;
        DeviceInfo known = surveyed.get(name);
        if (now != null && known != null) {
            return now.devices().open(name, options, known);
        }
        Device device = require(fresh -> fresh.devices().open(name, options));
        surveyed.put(name, device.info());
        if (!hasKernelDriver && Host.hasKernelDriver(device.info())) {
            hasKernelDriver = true;
            log.refusal()
                    .ifPresent(errno -> notices.accept("the kernel log is not checked, since /dev/kmsg gives " + errno
                            + "; it needs root, or 'sysctl kernel.dmesg_restrict=0'"));
        }
        return device;
    }

    /** For work outside any case, so that a loss in it has none to fail. */
    private <T> T require(Work<T> work) throws DeviceUnavailableException {
        try {
            return work.on(started());
        } catch (HostLostException | IllegalStateException e) {
            Running lost = running;
            stop();
            throw new DeviceUnavailableException("while the device was being opened: " + e.getMessage()
                    + (lost == null ? "" : AgentProcess.quote(lost.process().takeOutput())));
        }
    }

    private Running started() throws DeviceUnavailableException {
        Running now = running;
        if (now != null) {
            return now;
        }
        if (unreachable != null) {
            throw unreachable;
        }
        AgentProcess process = launcher.start(everStarted);
        Connection connection = new Connection(process, limit);
        Agent agent = new Agent(connection, objects);
        now = new Running(process, connection, agent, new Devices(agent, prefix));
        running = now;
        everStarted = true;
        surveyed.clear();
        objects.restart();
        resumedLog = log.resume(connection);
        return now;
    }

    @Override
    public RemoteCalls calls() {
        return Objects.requireNonNull(running).agent();
    }

    @Override
    public Health check() {
        Running now = running;
        if (now == null) {
            return new Health(null, null);
        }
        try {
            if (now.connection().loss().isEmpty()) {
                List<String> lines = hasKernelDriver ? log.read(now.connection()) : List.of();
                now.process().takeOutput();
                return new Health(null, hasKernelDriver && log.refusal().isEmpty() ? lines : null);
            }
        } catch (HostLostException lost) {
            // The connection has kept how.
        }
        stop();
        List<String> last = new ArrayList<>(now.process().takeOutput());
        if (!launcher.isVirtualMachine()) {
            last.addAll(logAfterReconnecting());
        }
        return new Health(now.connection().loss().orElseThrow(), last);
    }

    /** An oops ends the process that it happens in, and often leaves the host and its log. */
    private List<String> logAfterReconnecting() {
        try {
            return require(now -> hasKernelDriver ? resumedLog : List.of());
        } catch (DeviceUnavailableException e) {
            unreachable = e;
            return List.of();
        }
    }

    @Override
    public void reboot() {
        if (launcher.isVirtualMachine()) {
            stop();
        }
    }

    @Override
    public Optional<Map<String, Integer>> objectsLeft() {
        return objects.left().filter(left -> hasKernelDriver);
    }

    @Override
    public Health shutDown() {
        Running now = running;
        if (now == null) {
            return new Health(null, null);
        }
        boolean ended = now.process().end(limit);
        stop();
        return launcher.isVirtualMachine()
                ? new Health(
                        ended ? null : "the device was not removed within " + limit.toSeconds() + " s",
                        now.process().takeOutput())
                : new Health(null, null);
    }

    /** Any thread may call it. A command gets the chance to end in good order, as that of a container needs. */
    @Override
    public void close() {
        Running now = running;
        if (now != null && !launcher.isVirtualMachine()) {
            now.process().end(Duration.ofSeconds(2));
        }
        stop();
    }

    private void stop() {
        Running now = running;
        running = null;
        if (now != null) {
            now.connection().close();
            now.process().kill();
        }
    }
}
