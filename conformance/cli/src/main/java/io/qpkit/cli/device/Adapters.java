package io.qpkit.cli.device;

import io.qpkit.internal.kit.run.DeviceSource;
import io.qpkit.internal.rules.Names;
import io.qpkit.rules.InputException;
import io.qpkit.verbs.DeviceOptions;
import io.qpkit.verbs.DeviceProvider;
import io.qpkit.verbs.DeviceUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;

/** The device adapters on the class path. What goes wrong inside one is the device's trouble, not qpkit's. */
public final class Adapters {
    private interface Question<T> {
        T ask() throws DeviceUnavailableException;
    }

    private final List<DeviceProvider> providers = new ArrayList<>();

    public Adapters() throws DeviceUnavailableException {
        try {
            ServiceLoader.load(DeviceProvider.class).forEach(providers::add);
        } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
            throw new DeviceUnavailableException(
                    "an adapter cannot be loaded; check QPKIT_CLASSPATH: " + e
                            + (e.getCause() == null ? "" : ": " + e.getCause()),
                    e);
        }
    }

    /** Asked only on demand, since an adapter may have to load a library to answer. */
    List<String> deviceNames() throws DeviceUnavailableException {
        Set<String> names = new TreeSet<>();
        for (DeviceProvider provider : providers) {
            names.addAll(ask(provider, provider::deviceNames));
        }
        return List.copyOf(names);
    }

    /** From each adapter that has no device, why not. */
    List<String> absences() throws DeviceUnavailableException {
        List<String> reasons = new ArrayList<>();
        for (DeviceProvider provider : providers) {
            ask(provider, provider::whyNoDevices).ifPresent(reasons::add);
        }
        return reasons;
    }

    DeviceProvider providerOf(String name) throws DeviceUnavailableException {
        for (DeviceProvider provider : providers) {
            if (ask(provider, () -> provider.handles(name))) {
                return provider;
            }
        }
        throw new InputException(Names.unknown("device", name, deviceNames()) + "; a NIC is written ibverbs:NAME");
    }

    List<String> describe(String name) throws DeviceUnavailableException {
        DeviceProvider provider = providerOf(name);
        return ask(provider, () -> provider.describe(name));
    }

    public DeviceSource source(String name, DeviceOptions options) throws DeviceUnavailableException {
        DeviceProvider provider = providerOf(name);
        return () -> ask(provider, () -> provider.open(name, options));
    }

    private static <T> T ask(DeviceProvider provider, Question<T> question) throws DeviceUnavailableException {
        try {
            return question.ask();
        } catch (LinkageError | RuntimeException e) {
            throw new DeviceUnavailableException(
                    "the adapter " + provider.getClass().getName() + " failed: " + e, e);
        }
    }
}
