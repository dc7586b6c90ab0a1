package io.qpkit.internal.kit.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.qpkit.internal.rules.Names;
import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Feature;
import io.qpkit.verbs.Gid;
import io.qpkit.verbs.Limit;
import io.qpkit.verbs.Port;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The {@code device} of report.json, both ways. */
final class JsonDevice {
    private static final Pattern GID = Pattern.compile("\\p{XDigit}{4}(:\\p{XDigit}{4}){7}");

    private JsonDevice() {}

    static void put(ObjectNode node, DeviceInfo device) {
        Port port = device.port();
        node.put("name", device.name())
                .put("description", device.description())
                .put("port", port.number())
                .put("link_layer", port.linkLayer().name())
                .put("lid", port.lid())
                .put("gid_index", port.gidIndex());
        ArrayNode gids = node.putArray("gids");
        new TreeMap<>(port.gids())
                .forEach((index, entry) -> gids.addObject()
                        .put("index", index)
                        .put("gid", entry.gid().toString())
                        .put("type", entry.type().name()));
        device.qpTypes().stream().sorted().map(Enum::name).forEach(node.putArray("qp_types")::add);
        device.features().stream().sorted().map(Enum::name).forEach(node.putArray("features")::add);
        new TreeMap<>(device.identity()).forEach(node.putObject("identity")::put);
        new TreeMap<>(device.whyAbsent()).forEach(node.putObject("absent")::put);
        ObjectNode limits = node.putObject("limits");
        for (Limit limit : Limit.values()) {
            limits.put(limit.name().toLowerCase(Locale.ROOT), device.limit(limit));
        }
    }

    static DeviceInfo read(JsonValue device) {
        Map<Limit, Integer> limits = new EnumMap<>(Limit.class);
        for (Limit limit : Limit.values()) {
            JsonValue stated = device.at("limits").at(limit.name().toLowerCase(Locale.ROOT));
            limits.put(limit, stated.isAbsent() ? 0 : stated.integer());
        }
        return new DeviceInfo(
                device.at("name").text(),
                device.at("description").text(),
                Set.copyOf(device.at("qp_types").each(type -> type.as(Names.TYPES))),
                Set.copyOf(device.at("features").each(feature -> feature.as(Names.of("feature", Feature.class)))),
                limits,
                port(device),
                device.at("absent").texts(),
                device.at("identity").texts());
    }

    private static Port port(JsonValue device) {
        int gidIndex =
                device.at("gid_index").isAbsent() ? 0 : device.at("gid_index").integer();
        Map<Integer, Port.GidEntry> gids =
                new HashMap<>(Map.of(gidIndex, new Port.GidEntry(Gid.ZERO, Port.GidType.IB)));
        for (JsonValue entry : device.at("gids").each(Function.identity())) {
            gids.put(
                    entry.at("index").integer(),
                    new Port.GidEntry(
                            gid(entry.at("gid")), entry.at("type").as(Names.of("GID type", Port.GidType.class))));
        }
        return new Port(
                device.at("port").integer(),
                device.at("link_layer").as(Names.of("link layer", Port.LinkLayer.class)),
                device.at("lid").isAbsent() ? 0 : device.at("lid").integer(),
                gids,
                gidIndex);
    }

    private static Gid gid(JsonValue value) {
        if (!GID.matcher(value.text()).matches()) {
            throw value.error("expected eight groups of four hexadecimal digits");
        }
        ByteBuffer bytes = ByteBuffer.wrap(HexFormat.of().parseHex(value.text().replace(":", "")));
        return new Gid(bytes.getLong(), bytes.getLong());
    }
}
