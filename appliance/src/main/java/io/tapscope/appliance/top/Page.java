package io.tapscope.appliance.top;

import static java.util.stream.Collectors.joining;

import io.tapscope.appliance.output.Snapshot;
import io.tapscope.appliance.report.Words;
import io.tapscope.registry.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;

/** Fits a snapshot to a terminal: a line about the query, the column names, and as many rows as there is room for. */
public final class Page {
    private static final int HEAD_LINES = 2;
    private static final String GAP = "  ";
    private static final int NARROWEST_TEXT = 12;

    /** What a narrow heading does without, in this order: the date, the window's length, and how many rows it shows. */
    private static final List<String> DISPENSABLE =
            List.of("\\d{4}-\\d\\d-\\d\\d ", ", every [^|]*(?= )", "(first|last) \\d+ of ");

    private Page() {}

    /** The cells of a column, of which the first is its name. */
    private static final class Cells {
        final List<String> texts;
        final Type type;
        int width;

        Cells(List<String> texts, Type type) {
            this.texts = texts;
            this.type = type;
            width = texts.stream().mapToInt(Page::widthOf).max().orElse(0);
        }

        String padded(int line) {
            String text = cut(texts.get(line), width);
            String padding = " ".repeat(width - widthOf(text));
            return type.isNumber() && type != Type.BOOL ? padding + text : text + padding;
        }
    }

    public static List<AttributedString> of(Snapshot snapshot, int width, int height, ZoneId zone) {
        int shown = Math.clamp(height - HEAD_LINES, 0, snapshot.rows().size());
        int first = snapshot.isOneWindow() ? 0 : snapshot.rows().size() - shown;
        List<List<String>> rows = snapshot.rows().subList(first, first + shown);
        Wording wording = new Wording(snapshot, zone);
        List<Cells> all = IntStream.range(0, snapshot.names().size())
                // The first line has the time that all rows of a window share.
                .filter(column ->
                        !snapshot.isOneWindow() || column != snapshot.shape().timeColumn())
                .mapToObj(column -> cells(snapshot, rows, column, wording.of(column)))
                .toList();
        List<Cells> fitting = fit(all, width);
        List<AttributedString> lines = new ArrayList<>();
        lines.add(new AttributedString(
                heading(snapshot, wording.latest(), shown, all.size() - fitting.size(), width), AttributedStyle.BOLD));
        for (int i = 0; i <= shown; i++) {
            int line = i;
            String text = cut(fitting.stream().map(cells -> cells.padded(line)).collect(joining(GAP)), width);
            lines.add(
                    line == 0
                            ? new AttributedString(text, AttributedStyle.INVERSE)
                            : new AttributedString(text.stripTrailing()));
        }
        return lines.subList(0, Math.min(lines.size(), height));
    }

    private static Cells cells(Snapshot snapshot, List<List<String>> rows, int column, UnaryOperator<String> wording) {
        Stream<String> values =
                rows.stream().map(row -> row.get(column)).map(cell -> cell.isEmpty() ? cell : wording.apply(cell));
        return new Cells(
                Stream.concat(Stream.of(snapshot.names().get(column)), values).toList(),
                snapshot.types().get(column));
    }

    /** Strings are shortened first, and then the last columns go. A number or an address is never shown in part. */
    private static List<Cells> fit(List<Cells> all, int width) {
        List<Cells> fitting = new ArrayList<>();
        int needed = -GAP.length();
        for (Cells cells : all) {
            needed += GAP.length() + (cells.type == Type.STRING ? Math.min(cells.width, NARROWEST_TEXT) : cells.width);
            if (needed <= width || fitting.isEmpty()) {
                fitting.add(cells);
            }
        }
        List<Cells> strings =
                fitting.stream().filter(cells -> cells.type == Type.STRING).toList();
        int excess =
                fitting.stream().mapToInt(cells -> cells.width + GAP.length()).sum() - GAP.length() - width;
        for (; excess > 0 && !strings.isEmpty(); excess--) {
            strings.stream().max(Comparator.comparingInt(cells -> cells.width)).orElseThrow().width--;
        }
        return fitting;
    }

    private static String heading(Snapshot snapshot, String time, int shown, int hiddenColumns, int width) {
        String rows = snapshot.count() == 0
                ? "no rows yet"
                : (shown == snapshot.count() ? "" : (snapshot.isOneWindow() ? "first " : "last ") + shown + " of ")
                        + Words.counted(snapshot.count(), "row");
        String rest =
                (time.isEmpty() ? "" : " | " + time) + " | " + rows + " | " + Words.grouped(snapshot.lostPackets())
                        + " lost" + (hiddenColumns == 0 ? "" : " | +" + Words.counted(hiddenColumns, "column"));
        for (String part : DISPENSABLE) {
            rest = widthOf(snapshot.query() + rest) > width ? rest.replaceFirst(part, "") : rest;
        }
        return cut(cut(snapshot.query(), Math.max(NARROWEST_TEXT, width - rest.length())) + rest, width);
    }

    private static String cut(String text, int width) {
        return widthOf(text) <= width ? text : new AttributedString(text).columnSubSequence(0, width - 1) + "…";
    }

    private static int widthOf(String text) {
        return new AttributedString(text).columnLength();
    }
}
