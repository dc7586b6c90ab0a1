package io.qpkit.internal.kit.scenario;

import io.qpkit.internal.rules.Names;
import io.qpkit.internal.rules.Node;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A number, or something that the device gave a queue plus an offset, such as {@code max_sge+1}. */
public record Size(@Nullable Base base, int offset) {
    public enum Base {
        MAX_WR,
        MAX_SGE,
        MAX_INLINE_DATA,
        MTU,
        CQE
    }

    private static final Names<Base> BASES = Names.of(
            "size", Names.byName(List.of(Base.values()), base -> base.name().toLowerCase(Locale.ROOT)));
    private static final Pattern RELATIVE = Pattern.compile("([A-Za-z_]+) *(?:([+-]) *(\\d{1,4}))?");

    public static Size of(int number) {
        return new Size(null, number);
    }

    static Size read(Node node, int most) {
        Matcher relative = RELATIVE.matcher(node.text());
        if (!relative.matches()) {
            return of((int) node.number(0, most));
        }
        return new Size(
                node.withText(relative.group(1)).as(BASES),
                relative.group(2) == null ? 0 : Integer.parseInt(relative.group(2) + relative.group(3)));
    }

    public int given(ToIntFunction<Base> granted) {
        return Math.max(0, offset + (base == null ? 0 : granted.applyAsInt(base)));
    }

    @Override
    public String toString() {
        return base == null
                ? Integer.toString(offset)
                : base.name().toLowerCase(Locale.ROOT) + (offset == 0 ? "" : String.format(Locale.ROOT, "%+d", offset));
    }
}
