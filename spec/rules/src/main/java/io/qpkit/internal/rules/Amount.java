package io.qpkit.internal.rules;

import io.qpkit.verbs.DeviceInfo;
import io.qpkit.verbs.Limit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A number, or one of the device's limits plus an offset, such as {@code max_qp_wr+1}. */
public record Amount(@Nullable Limit limit, long offset) {
    private static final Names<Limit> LIMITS = Names.of("limit", Limit.class);
    private static final Pattern RELATIVE = Pattern.compile("([A-Za-z_]+) *(?:([+-]) *(\\d{1,9}))?");

    public static Amount of(long number) {
        return new Amount(null, number);
    }

    public static Amount of(Limit limit) {
        return new Amount(limit, 0);
    }

    public static Amount read(Node node) {
        Matcher relative = RELATIVE.matcher(node.text());
        if (!relative.matches()) {
            return of(node.number(0, 0xffff_ffffL));
        }
        long offset = relative.group(2) == null ? 0 : Long.parseLong(relative.group(2) + relative.group(3));
        return new Amount(node.withText(relative.group(1)).as(LIMITS), offset);
    }

    public Amount plus(long more) {
        return new Amount(limit, offset + more);
    }

    public long on(DeviceInfo device) {
        return offset + (limit == null ? 0 : device.limit(limit));
    }

    @Override
    public String toString() {
        if (limit == null) {
            return offset > 0xffff ? "0x" + Long.toHexString(offset) : Long.toString(offset);
        }
        return limit.name().toLowerCase(Locale.ROOT) + (offset == 0 ? "" : String.format(Locale.ROOT, "%+d", offset));
    }
}
