package io.tapscope.codegen.parse;

/** A stretch of a script, in code points, from {@code start} up to {@code end}. */
public record Span(Script script, int start, int end) {
    private static final int CONTEXT = 60;

    public String text() {
        String text = script.text();
        // Counting is instant for Latin-1, and seeking would make a script of many queries take quadratic time.
        return text.codePointCount(0, text.length()) == text.length()
                ? text.substring(start, end)
                : text.substring(text.offsetByCodePoints(0, start), text.offsetByCodePoints(0, end));
    }

    /** Where it starts, counted from 1 and in code points. */
    public record Place(int line, int column) {}

    public Place place() {
        int[] points = script.text().codePoints().toArray();
        int lineStart = 0;
        int line = 1;
        for (int i = 0; i < start; i++) {
            if (points[i] == '\n' || (points[i] == '\r' && (i + 1 == points.length || points[i + 1] != '\n'))) {
                lineStart = i + 1;
                line++;
            }
        }
        lineStart += lineStart < start && points[lineStart] == 0xfeff ? 1 : 0;
        return new Place(line, start - lineStart + 1);
    }

    /** The message under its place, followed by the line with carets under this span. */
    String annotate(String message) {
        int[] points = script.text().codePoints().toArray();
        Place place = place();
        int lineStart = start - place.column + 1;
        int from = Math.max(lineStart, start - 2 * CONTEXT);
        int to = start;
        while (to < Math.min(points.length, start + 2 * CONTEXT) && points[to] != '\n' && points[to] != '\r') {
            to++;
        }
        String shown = new String(points, from, to - from).replaceAll("\\p{Cc}", " ");
        String carets = " ".repeat(start - from) + "^".repeat(Math.max(1, Math.min(end, to) - start));
        return script.origin() + ":" + place.line + ":" + place.column + ": " + message.replaceAll("\\p{Cc}", " ")
                + "\n  " + shown + "\n  " + carets;
    }
}
