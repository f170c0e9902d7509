package io.tapscope.appliance.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Numbers and text as people read them. */
public final class Words {
    private Words() {}

    public static String counted(long count, String noun) {
        return grouped(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Loading the JDK's locale data for this would be a tenth of a short run. */
    public static String grouped(long count) {
        return count < 1000
                ? Long.toString(count)
                : grouped(count / 1000) + ","
                        + Long.toString(1000 + count % 1000).substring(1);
    }

    /** Text from outside, without what could steer a terminal or start a new line. */
    public static String harmless(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
    }

    public static String size(long bytes) {
        return bytes < 10 << 20 ? Math.ceilDiv(bytes, 1024) + " KiB" : grouped(bytes >> 20) + " MiB";
    }

    static String time(Duration time) {
        return time.toMillis() < 10 ? time.toNanos() / 1000 + " us" : grouped(time.toMillis()) + " ms";
    }

    /** Aligned columns under the first row. A heading that starts with {@code >} aligns its column to the right. */
    static String table(List<List<String>> rows) {
        List<String> headings = rows.getFirst();
        List<StringBuilder> lines =
                Stream.generate(StringBuilder::new).limit(rows.size()).toList();
        for (int column = 0; column < headings.size(); column++) {
            boolean right = headings.get(column).startsWith(">");
            List<String> cells = new ArrayList<>();
            for (List<String> row : rows) {
                cells.add(harmless(row.get(column)).substring(right && cells.isEmpty() ? 1 : 0));
            }
            int width = cells.stream().mapToInt(String::length).max().orElse(0);
            for (int line = 0; line < cells.size(); line++) {
                String padding = " ".repeat(width - cells.get(line).length());
                lines.get(line)
                        .append(right ? padding + cells.get(line) : cells.get(line) + padding)
                        .append("  ");
            }
        }
        return lines.stream()
                .map(line -> line.toString().stripTrailing() + "\n")
                .collect(Collectors.joining());
    }
}
