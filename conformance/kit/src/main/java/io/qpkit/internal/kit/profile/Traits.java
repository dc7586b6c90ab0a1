package io.qpkit.internal.kit.profile;

import io.qpkit.internal.profile.Profile;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.QpType;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The QP types, features and limits of a device or a profile, by name and in words. */
final class Traits {
    private Traits() {}

    static Map<String, Boolean> capabilities(DeviceInfo device) {
        Map<String, Boolean> capabilities = new LinkedHashMap<>();
        for (QpType type : QpType.values()) {
            capabilities.put(type.name(), device.qpTypes().contains(type));
        }
        for (Feature feature : Feature.values()) {
            capabilities.put(feature.name(), device.has(feature));
        }
        return capabilities;
    }

    static Map<String, String> of(DeviceInfo device) {
        return of(capabilities(device), device.limits());
    }

    static Map<String, String> of(Profile profile) {
        return of(profile.capabilities(), profile.limits());
    }

    private static Map<String, String> of(Map<String, Boolean> capabilities, Map<Limit, Integer> limits) {
        Map<String, String> traits = new TreeMap<>();
        capabilities.forEach((name, has) -> traits.put(name, has ? "supported" : "absent"));
        limits.forEach((limit, value) -> traits.put(limit.name().toLowerCase(Locale.ROOT), value.toString()));
        return traits;
    }
}
