package io.tapscope.capture.feed;

import io.tapscope.registry.memory.Allocator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the lines of one input are written, as its first lines show. */
public sealed interface TextFormat permits CsvFormat, JsonFormat {
    /** The most that one record may have. */
    int MAX_RECORD_BYTES = 1 << 20;

    /**
     * Null if these first lines are too few to tell, and more may come.
     *
     * @throws IllegalArgumentException with a message for the user, if they are unfit or ambiguous
     */
    static @Nullable TextFormat of(Lines start, FeedSchema feed, boolean complete) {
        List<String> head = headOf(start);
        String first = head.stream()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .findFirst()
                .orElse("");
        if (first.startsWith("[") && (first.equals("[") || first.matches("\\[\\s*\\{.*"))) {
            throw new IllegalArgumentException("this is a JSON array; write one object on each line instead");
        }
        return first.startsWith("{") ? new JsonFormat(feed) : CsvFormat.of(head, feed, complete);
    }

    static TextFormat json(FeedSchema feed) {
        return new JsonFormat(feed);
    }

    /** For an input that has no first lines to go by: commas, and no header. */
    static TextFormat plainCsv(FeedSchema feed) {
        return CsvFormat.headless(feed);
    }

    /** Where the text starts, after a byte-order mark. */
    static int startOf(byte[] text, int length) {
        return length >= 3 && text[0] == (byte) 0xef && text[1] == (byte) 0xbb && text[2] == (byte) 0xbf ? 3 : 0;
    }

    /** The lines from which a format is told. */
    static List<String> headOf(Lines start) {
        List<String> head = start.head(CsvFormat.HEAD_LINES);
        if (!head.isEmpty() && head.getFirst().indexOf(0) >= 0) {
            throw new IllegalArgumentException(
                    "this is not UTF-8 text; save it as CSV in UTF-8, not as UTF-16 or a workbook");
        }
        return head;
    }

    /** The end of the last whole record, or {@code from} if there is none. */
    int lastEnd(byte[] text, int from, int to);

    void read(Lines lines, Allocator allocator, Lines.Sink sink);

    /** The end of the last whole line. A final CR may be half of a line end, so it waits for what follows. */
    static int lastLineEnd(byte[] text, int from, int to) {
        int end = to;
        while (end > from && text[end - 1] != '\n' && (text[end - 1] != '\r' || end == to)) {
            end--;
        }
        return end;
    }
}
