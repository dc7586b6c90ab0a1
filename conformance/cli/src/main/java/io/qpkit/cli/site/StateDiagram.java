package io.qpkit.cli.site;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Places the states and arrows. Sizes are in pixels of the SVG, whose text is in a monospaced font. */
record StateDiagram(int width, int height, List<Box> boxes, List<Line> lines) {
    /** An edge to draw. {@code label} has its lines. */
    record Arrow(String from, String to, List<String> label, String href, boolean onError) {}

    record Box(String name, int x, int y, int width, int height) {}

    record Text(String text, int x, int y) {}

    record Line(Arrow arrow, String points, List<Text> texts) {}

    /** The way to RTS runs down the left; the error states are on the right. */
    private static final List<List<String>> ROWS = List.of(
            List.of("any", "ERR"),
            List.of("RESET"),
            List.of("INIT"),
            List.of("RTR"),
            List.of("RTS", "SQE"),
            List.of("SQD"));

    private static final int BOX_WIDTH = 76;
    private static final int BOX_HEIGHT = 34;
    private static final int MARGIN = 24;
    private static final int COLUMN_GAP = 84;
    private static final int ROW_GAP = 32;
    private static final int LINE_HEIGHT = 13;
    private static final int LABEL_GAP = 6;
    private static final int LOOP_WIDTH = 16;
    /** How far each of two opposite arrows, or each end of a loop, is from the middle of the box. */
    private static final int OFFSET = 7;

    static StateDiagram of(List<Arrow> arrows) {
        Map<String, Box> boxes = new LinkedHashMap<>();
        int y = 2 - ROW_GAP;
        for (List<String> row : ROWS) {
            int labelLines = arrows.stream()
                    .filter(arrow -> arrow.to().equals(row.get(0)))
                    .mapToInt(arrow -> arrow.label().size())
                    .max()
                    .orElse(0);
            y += ROW_GAP + labelLines * LINE_HEIGHT;
            for (String name : row) {
                if (arrows.stream()
                        .anyMatch(
                                arrow -> arrow.from().equals(name) || arrow.to().equals(name))) {
                    int x = MARGIN + row.indexOf(name) * (BOX_WIDTH + COLUMN_GAP);
                    boxes.put(name, new Box(name, x, y, BOX_WIDTH, BOX_HEIGHT));
                }
            }
            y += BOX_HEIGHT;
        }
        List<Line> lines = new ArrayList<>();
        for (Arrow arrow : arrows) {
            boolean twoWay = arrows.stream()
                    .anyMatch(
                            back -> back.from().equals(arrow.to()) && back.to().equals(arrow.from()));
            Box from = Objects.requireNonNull(boxes.get(arrow.from()));
            lines.add(line(arrow, from, Objects.requireNonNull(boxes.get(arrow.to())), twoWay ? OFFSET : 0));
        }
        return new StateDiagram(
                2 * (MARGIN + BOX_WIDTH) + COLUMN_GAP, y + MARGIN / 2, List.copyOf(boxes.values()), lines);
    }

    private static Line line(Arrow arrow, Box from, Box to, int offset) {
        int x = from.x() + BOX_WIDTH / 2;
        int y = from.y() + BOX_HEIGHT / 2;
        if (from.equals(to)) {
            int left = from.x() - LOOP_WIDTH;
            return line(arrow, x, y, from.x(), y - offset, left, y - offset, left, y + offset, from.x(), y + offset);
        }
        if (from.y() == to.y()) {
            int labelTop = y - offset - LABEL_GAP - arrow.label().size() * LINE_HEIGHT;
            return from.x() < to.x()
                    ? line(
                            arrow,
                            from.x() + BOX_WIDTH + LABEL_GAP,
                            labelTop,
                            from.x() + BOX_WIDTH,
                            y - offset,
                            to.x(),
                            y - offset)
                    : line(
                            arrow,
                            to.x() + BOX_WIDTH + LABEL_GAP,
                            y + offset,
                            from.x(),
                            y + offset,
                            to.x() + BOX_WIDTH,
                            y + offset);
        }
        int labelX = x + offset + LABEL_GAP;
        int labelTop = Math.min(from.y(), to.y()) + BOX_HEIGHT + LINE_HEIGHT;
        return from.y() < to.y()
                ? line(arrow, labelX, labelTop, x + offset, from.y() + BOX_HEIGHT, x + offset, to.y())
                : line(arrow, labelX, labelTop, x - offset, from.y(), x - offset, to.y() + BOX_HEIGHT);
    }

    /** {@code points} are x and y in turn. */
    private static Line line(Arrow arrow, int labelX, int labelTop, int... points) {
        return new Line(
                arrow,
                String.join(
                        " ", IntStream.of(points).mapToObj(Integer::toString).toList()),
                IntStream.range(0, arrow.label().size())
                        .mapToObj(index ->
                                new Text(arrow.label().get(index), labelX, labelTop + (index + 1) * LINE_HEIGHT))
                        .toList());
    }
}
