package io.qpkit.ibverbs.internal;

import io.qpkit.internal.host.Providers;
import io.qpkit.verbs.DeviceInfo;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The files that hold a device's code, with links resolved. They name its driver where sysfs cannot: users rename
 * devices, and a software device sits on another driver's NIC.
 *
 * @param provider the one that polls its CQs
 * @param core the one that opened it
 * @param kernel the release of the kernel under them
 */
record Libraries(String provider, String core, String kernel) {

    private static final Pattern RELEASE = Pattern.compile("libibverbs\\.so\\.1\\.\\d+\\.(\\d+).*");

    /** For {@link DeviceInfo#identity}. */
    Map<String, String> identity(String firmware) {
        Map<String, String> identity = new HashMap<>();
        if (!firmware.isBlank()) {
            identity.put("firmware", firmware);
        }
        Providers.driverOf(provider).ifPresent(driver -> {
            identity.put("driver", driver);
            identity.put("kernel", kernel);
        });
        Matcher release = RELEASE.matcher(core);
        if (release.matches()) {
            identity.put("provider", release.group(1));
        }
        return identity;
    }
}
