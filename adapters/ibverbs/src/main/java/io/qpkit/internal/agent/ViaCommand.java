package io.qpkit.internal.agent;

import io.qpkit.ibverbs.internal.Devices;
import io.qpkit.internal.host.HostLostException;
import io.qpkit.internal.host.ProcessEnd;
import io.qpkit.verbs.DeviceUnavailableException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Starts an agent through a user's command, which is given {@code sh} to run. */
public final class ViaCommand implements Launcher {
    public static final String DEVICE_PREFIX = Devices.PREFIX;

    /** An agent passes over a line that starts with a colon, so this also suits a command that is one itself. */
    private static final String PROBE = ": qpkit; echo; echo qpkit-shell\n";

    private static final String COMPILE = "cc -O2 -o qpkit-agent qpkit-agent.c -libverbs -lpthread -ldl";
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(2);

    private final String command;
    private final Duration limit;
    private final Consumer<String> echo;
    private volatile boolean installing;

    /** {@code limit} is for starting, and for a host to come back. {@code echo} gets what the command prints. */
    public ViaCommand(String command, Duration limit, Consumer<String> echo) {
        this.command = command;
        this.limit = limit;
        this.echo = echo;
    }

    @Override
    public boolean isVirtualMachine() {
        return false;
    }

    @Override
    public AgentProcess start(boolean again) throws DeviceUnavailableException {
        long endNs = System.nanoTime() + limit.toNanos();
        while (true) {
            try {
                return startOnce();
            } catch (DeviceUnavailableException e) {
                if (!again || System.nanoTime() - endNs > 0) {
                    throw e;
                }
                LockSupport.parkNanos(RETRY_PAUSE.toNanos());
            }
        }
    }

    private AgentProcess startOnce() throws DeviceUnavailableException {
        // Ctrl-C goes to the whole process group, and a command that died of it would look like a lost host.
        AgentProcess process = new AgentProcess(
                List.of("/bin/sh", "-c", "trap '' INT HUP; " + command.strip() + " sh"),
                line -> {
                    if (!installing) {
                        echo.accept(line);
                    }
                },
                (status, output) -> "the agent or its command " + ProcessEnd.of(status));
        try {
            process.send(PROBE.getBytes(StandardCharsets.UTF_8));
            String first = awaitGreetingOr(process, "qpkit-shell");
            return process.greeted(first.equals("qpkit-shell") ? install(process) : first);
        } catch (HostLostException lost) {
            process.kill();
            throw new DeviceUnavailableException("--via '" + command + "' started no agent: " + lost.getMessage()
                    + ". It must run the program that follows it, and pass standard input and output with no terminal");
        } finally {
            installing = false;
        }
    }

    /** The built agent does not run on another architecture or an older C library. Its source may. */
    private String install(AgentProcess process) throws DeviceUnavailableException {
        installing = true;
        process.takeOutput();
        Optional<String> greeting = AgentFiles.program()
                .flatMap(program -> upload(process, "qpkit-agent", program, "chmod +x qpkit-agent"))
                .or(() -> upload(
                        process, "qpkit-agent.c", AgentFiles.source().getBytes(StandardCharsets.UTF_8), COMPILE));
        if (greeting.isEmpty()) {
            process.kill();
            throw new DeviceUnavailableException("--via '" + command
                    + "' reaches a host on which the agent can be neither run nor compiled. It needs libibverbs"
                    + " (Debian: libibverbs1), a TMPDIR that can be written and is not noexec, and on another"
                    + " architecture a compiler (gcc libc6-dev libibverbs-dev). The host said:"
                    + AgentProcess.quote(process.takeOutput()));
        }
        process.takeOutput();
        return greeting.get();
    }

    /**
     * The file is sent only when asked for, since a shell reads ahead. The agent runs from a descriptor, so that nothing
     * stays on the disk, and not with exec, since ssh reports a shell's status but not a signal.
     */
    private Optional<String> upload(AgentProcess process, String name, byte[] content, String build) {
        String script = "{ d=$(mktemp -d) && echo qpkit-send && head -c " + content.length + " >\"$d/" + name + "\""
                + " && (cd \"$d\" && " + build + " && ./qpkit-agent --version >/dev/null); } 2>&1"
                + " && exec 3<\"$d/qpkit-agent\" && rm -r \"$d\" && { /proc/self/fd/3; exit; }"
                + "; rm -rf \"$d\"; echo; echo qpkit-failed\n";
        process.send(script.getBytes(StandardCharsets.UTF_8));
        if (process.await(Set.of("qpkit-send", "qpkit-failed")::contains, limit).equals("qpkit-failed")) {
            return Optional.empty();
        }
        process.send(content);
        return Optional.of(awaitGreetingOr(process, "qpkit-failed")).filter(line -> !line.equals("qpkit-failed"));
    }

    private String awaitGreetingOr(AgentProcess process, String other) {
        return process.await(
                line -> line.equals(other)
                        || AgentProcess.GREETING.matcher(line).matches(),
                limit);
    }
}
