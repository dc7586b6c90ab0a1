package io.qpkit.internal.kit.inject;

import io.qpkit.internal.rules.Names;
import io.qpkit.rules.InputException;
import io.qpkit.verbs.Device;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.ForwardingDevice;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One seeded fault. */
public final class Injection {
    private static final List<Injection> ALL = Stream.of(
                    LifetimeFaults.all(),
                    ModifyFaults.all(),
                    QueryFaults.all(),
                    PostFaults.all(),
                    FlushFaults.all(),
                    ResetFaults.all(),
                    CompletionFaults.all(),
                    DataFaults.all(),
                    DatagramFaults.all(),
                    ProtectionFaults.all(),
                    RetryFaults.all(),
                    DrainFaults.all(),
                    SrqFaults.all(),
                    EventFaults.all())
            .flatMap(List::stream)
            .toList();

    private final String name;
    private final String says;
    private final List<String> rules;
    private final UnaryOperator<Device> wrapper;

    /** {@code rules} are ids with a space between them. */
    Injection(String name, String says, String rules, UnaryOperator<Device> wrapper) {
        this.name = name;
        this.says = says;
        this.rules = List.of(rules.split(" ", -1));
        this.wrapper = wrapper;
    }

    public static List<Injection> all() {
        return ALL;
    }

    /** The fault, or an {@link InputException} that names the nearest. */
    public static Injection named(String name) {
        return Names.of("fault", Names.byName(ALL, Injection::name)).get(name);
    }

    public String name() {
        return name;
    }

    /** What the device does wrong, in one sentence. */
    public String says() {
        return says;
    }

    /** The ids of the rules that the fault breaks. */
    public List<String> rules() {
        return rules;
    }

    /** The device with this bug. Closing it closes {@code sound}. */
    public Device wrap(Device sound) {
        return new ForwardingDevice(wrapper.apply(sound)) {
            @Override
            public DeviceInfo info() {
                DeviceInfo info = inner.info();
                return new DeviceInfo(
                        info.name(),
                        info.description() + ", with the seeded fault " + name,
                        info.qpTypes(),
                        info.features(),
                        info.limits(),
                        info.port(),
                        info.whyAbsent(),
                        info.identity());
            }
        };
    }

    @Override
    public String toString() {
        return name;
    }
}
