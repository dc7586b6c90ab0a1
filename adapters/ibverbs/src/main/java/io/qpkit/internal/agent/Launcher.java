package io.qpkit.internal.agent;

import io.qpkit.verbs.DeviceUnavailableException;

/** A way to start an agent. */
public interface Launcher {
    /** The agent has greeted. {@code again} says that an earlier one was lost, so its host may be booting. */
    AgentProcess start(boolean again) throws DeviceUnavailableException;

    /** Whether the process is a virtual machine, which writes its console to standard error. */
    boolean isVirtualMachine();
}
