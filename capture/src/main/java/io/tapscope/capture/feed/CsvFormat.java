package io.tapscope.capture.feed;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.type.Spellings;
import io.tapscope.registry.type.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lines of cells, with or without a header. */
final class CsvFormat implements TextFormat {
    static final int HEAD_LINES = 50;
    private static final int PLAIN_SPARE_COLUMNS = 1024;

    /** What a spreadsheet saves in place of a value, such as #N/A, #REF! or #NAME?. */
    private static final Pattern FAILED_FORMULA = Pattern.compile("#(N/A|[A-Z][A-Z/0]+[!?])");

    private final FeedSchema feed;
    private final CsvDialect dialect;
    private final int[][] fieldsOfColumn;
    private final boolean hasHeader;
    private final int needed;
    private final boolean hasComments;

    private CsvFormat(FeedSchema feed, CsvDialect dialect) {
        this.feed = feed;
        this.dialect = dialect;
        int[] columns = columnsOf(feed, dialect.cells());
        boolean hasNoValue = countValid(feed, dialect.cells()) == 0
                || feed.fields().stream().allMatch(field -> !field.isInText() || field.isFreeText());
        hasHeader = namesAll(feed, dialect.cells()) || (hasNoValue && isPlainlyHeader());
        needed = IntStream.of(columns).max().orElse(0) + 1;
        fieldsOfColumn = new int[dialect.cells().size()][];
        Arrays.setAll(
                fieldsOfColumn,
                column -> IntStream.range(0, columns.length)
                        .filter(field -> columns[field] == column)
                        .toArray());
        // A line that starts with # may be data, unless its first cell could not be.
        hasComments = IntStream.of(fieldsOfColumn[0])
                .anyMatch(field -> !feed.fields().get(field).isFreeText());
        requireNoConflict(columns);
    }

    static @Nullable CsvFormat of(List<String> head, FeedSchema feed, boolean complete) {
        int needed = IntStream.of(columnsOf(feed, List.of())).max().orElse(0) + 1;
        CsvDialect dialect = CsvDialect.of(
                head,
                needed,
                cells -> namesAll(feed, cells),
                cells -> namesAll(feed, cells) || countValid(feed, cells) > 0);
        if (dialect != null) {
            return new CsvFormat(feed, dialect);
        }
        if ((complete || head.size() == HEAD_LINES) && CsvDialect.of(head, 1) != null) {
            throw new IllegalArgumentException("its first lines have fewer than the " + needed + " columns of "
                    + feed.name() + " ("
                    + feed.fields().stream()
                            .filter(FeedField::isInText)
                            .map(FeedField::name)
                            .collect(Collectors.joining(", "))
                    + "); give them all, separated by commas, semicolons, tabs or bars");
        }
        return null;
    }

    /** As if a line 0 held numbers. A schema that picks columns by position may leave out the last ones. */
    static CsvFormat headless(FeedSchema feed) {
        int needed = IntStream.of(columnsOf(feed, List.of())).max().orElse(0) + 1;
        int spare = feed.fields().stream().anyMatch(field -> field.position() >= 0) ? PLAIN_SPARE_COLUMNS : 0;
        return new CsvFormat(feed, new CsvDialect(',', false, 0, Collections.nCopies(needed + spare, "0")));
    }

    /** Only a quote at the start of a cell opens a quoted one, as for the reader. */
    @Override
    public int lastEnd(byte[] text, int from, int to) {
        int end = from;
        for (int at = from; at < to; ) {
            int quote = ByteSearch.indexOf(text, at, to, '"');
            int lineEnd = TextFormat.lastLineEnd(text, at, quote == to ? to : quote + 1);
            end = lineEnd > at ? lineEnd : end;
            at = quote + 1;
            for (boolean open = quote < to && startsCell(text, from, quote); open && at < to; at++) {
                open = text[at] != '"' || (at + 1 < to && text[at + 1] == '"');
                at += open && text[at] == '"' ? 1 : 0;
            }
        }
        return end;
    }

    @Override
    public void read(Lines lines, Allocator allocator, Lines.Sink sink) {
        FeedRows rows = new FeedRows(feed, allocator, sink);
        Cells cells = new Cells(rows, lines.firstLine() - 1);
        // Text after a closing quote is kept in the cell, so that one bad line does not end the reading.
        try (var records = dialect.reader()
                .allowExtraCharsAfterClosingQuote(!dialect.spaced())
                .build(cells, lines.reader())) {
            records.forEach(_ -> {});
        } catch (CsvParseException wrong) {
            sink.problem(
                    "line " + cells.line + ": a quote is out of place; the lines up to the next mebibyte are left out");
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        rows.flush();
    }

    private static boolean isComment(char[] text, int offset, int length) {
        return length > 0
                && text[offset] == '#'
                && !FAILED_FORMULA.matcher(new String(text, offset, length)).matches();
    }

    private boolean startsCell(byte[] text, int from, int quote) {
        int before = quote - 1;
        while (dialect.spaced() && before >= from && text[before] == ' ') {
            before--;
        }
        return before < from || text[before] == dialect.separator() || text[before] == '\n' || text[before] == '\r';
    }

    /** A header may spell a name with other capitals, spaces or underscores. */
    private static int indexIn(List<String> header, FeedField field) {
        return header.stream().map(CsvFormat::plain).toList().indexOf(plain(field.name()));
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[\\s_-]", "");
    }

    private static boolean namesAll(FeedSchema feed, List<String> cells) {
        return feed.fields().stream().allMatch(field -> !field.isInText() || indexIn(cells, field) >= 0);
    }

    /** For each field its column, or -1. */
    private static int[] columnsOf(FeedSchema feed, List<String> firstLine) {
        boolean named = namesAll(feed, firstLine);
        int[] columns = new int[feed.fields().size()];
        for (int i = 0, place = 0; i < columns.length; i++) {
            FeedField field = feed.fields().get(i);
            columns[i] = !field.isInText()
                    ? -1
                    : field.position() >= 0 ? field.position() : named ? indexIn(firstLine, field) : place;
            place += field.isInText() ? 1 : 0;
        }
        return columns;
    }

    /** How many cells look like data: those that fit a field that is not a string or, if none could tell, 1. */
    private static int countValid(FeedSchema feed, List<String> cells) {
        int[] columns = columnsOf(feed, List.of());
        int telling = 0;
        int valid = 0;
        for (int field = 0; field < columns.length; field++) {
            String cell = columns[field] < 0 || columns[field] >= cells.size() ? "" : cells.get(columns[field]);
            if (!feed.fields().get(field).isFreeText() && !cell.isEmpty()) {
                telling++;
                // What starts with a digit is a value, even if a bad one.
                Type type = typeOf(feed, field) == Type.STRING ? Type.IP : typeOf(feed, field);
                valid += Spellings.parse(type, cell.replaceFirst("/\\d+$", "")) != null
                                || Character.isDigit(cell.charAt(0))
                        ? 1
                        : 0;
            }
        }
        return telling == 0 ? 1 : valid;
    }

    /** One word where a value belongs may as well be a bad value, unless the line names a field. */
    private boolean isPlainlyHeader() {
        List<FeedField> fields =
                feed.fields().stream().filter(FeedField::isInText).toList();
        return fields.stream().anyMatch(field -> indexIn(dialect.cells(), field) >= 0)
                || fields.stream().filter(field -> !field.isFreeText()).count() > 1;
    }

    private static Type typeOf(FeedSchema feed, int field) {
        return feed.fields().get(field).column().type();
    }

    private void requireNoConflict(int[] columns) {
        for (int field = 0; hasHeader && field < columns.length; field++) {
            int named = indexIn(dialect.cells(), feed.fields().get(field));
            List<String> later =
                    dialect.cells().subList(named + 1, dialect.cells().size());
            if (columns[field] >= 0
                    && feed.fields().get(field).position() < 0
                    && indexIn(later, feed.fields().get(field)) >= 0) {
                throw new IllegalArgumentException(
                        "its header has " + feed.fields().get(field).name() + " twice; rename one");
            }
            if (columns[field] >= 0 && named >= 0 && named != columns[field]) {
                throw new IllegalArgumentException(
                        "its header has " + feed.fields().get(field).name() + " in column " + (named + 1) + ", and "
                                + feed.name() + " in column " + (columns[field] + 1)
                                + "; put the columns in that order, or name all fields and declare them"
                                + " without positions");
            }
        }
    }

    /** Takes the cells from the reader without making strings of them. */
    private final class Cells extends AbstractBaseCsvCallbackHandler<Boolean> {
        private final FeedRows rows;
        private final long linesBefore;
        private final int[] plainFields;
        private long line;
        private boolean skipped;

        Cells(FeedRows rows, long linesBefore) {
            this.rows = rows;
            this.linesBefore = linesBefore;
            plainFields = Stream.of(fieldsOfColumn)
                    .mapToInt(fields -> fields.length == 1 ? fields[0] : -1)
                    .toArray();
        }

        @Override
        protected void handleBegin(long startingLine) {
            line = linesBefore + startingLine;
            // Above a header, any line is a title.
            skipped = hasHeader && line <= dialect.line();
            rows.begin(line);
        }

        @Override
        protected void handleField(int column, char[] text, int offset, int length, boolean quoted) {
            if (skipped
                    || column >= plainFields.length
                    || plainFields[column] < 0
                    || !rows.plainCell(plainFields[column], text, offset, offset + length)) {
                handleAny(column, text, offset, length, quoted);
            }
        }

        private void handleAny(int column, char[] text, int offset, int length, boolean quoted) {
            int from = offset;
            int to = offset + length;
            while (dialect.spaced() && !quoted && from < to && text[from] == ' ') {
                from++;
            }
            if (column == 0 && !skipped) {
                skipped = (hasComments && isComment(text, offset, length))
                        || (line < dialect.line() && new String(text, offset, length).startsWith("sep="));
            }
            if (skipped) {
                return;
            }
            if (column < fieldsOfColumn.length) {
                for (int field : fieldsOfColumn[column]) {
                    rows.cell(field, column + 1, text, from, to);
                }
            } else if (from < to) {
                rows.refuse("line " + line + ", column " + (column + 1) + ": "
                        + (dialect.line() == 0 ? feed.name() : "the first line") + " has only "
                        + fieldsOfColumn.length + " columns; put quotes around a value that holds '"
                        + dialect.separator() + "'");
            }
        }

        @Override
        protected @Nullable Boolean buildRecord() {
            if (!skipped && !rows.isBlank() && getFieldCount() < needed) {
                rows.refuse("line " + line + ", column " + (getFieldCount() + 1) + ": the line ends, and " + feed.name()
                        + " has " + needed + " columns");
            }
            rows.end();
            return null;
        }
    }
}
