package io.tapscope.capture.feed;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.state.FixedRows;
import io.tapscope.registry.state.RowStore;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Spellings;
import io.tapscope.registry.type.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Reads a whole file of CSV or JSON lines. Each method throws an {@link IllegalArgumentException} at the first fault.
 */
public final class TextTables {
    private static final List<Type> INFERRED = List.of(Type.INT, Type.ULLONG, Type.FLOAT, Type.BOOL, Type.IP, Type.MAC);

    /** What people and spreadsheets put where a plain number belongs. */
    private static final Pattern SLIP = Pattern.compile(
            "(?i)n/?a|null|none|nan|total|[-+]?inf(inity)?|[-?]|#.*|[-+($]?[1-9][\\d.]*[, '][\\d.,' ]+[)%]?");

    /** A number with a decimal comma or grouped digits, or else a list such as 80,443. */
    private static final Pattern LOCAL_NUMBER =
            Pattern.compile("[-+]?((\\d+|\\d{1,3}([.'\\h]\\d{3}){1,6}),\\d+|\\d{1,3}([,'\\h]\\d{3}){1,6}(\\.\\d+)?)");

    private static final Pattern DOTTED = Pattern.compile("[-+]?[1-9]\\d{0,2}\\.\\d{3}");

    private TextTables() {}

    public static FixedRows read(byte[] text, FeedSchema feed) {
        Layout layout = new Layout(feed.schema());
        try (var allocator = new Allocator(Budget.unlimited())) {
            RowStore store = new RowStore(layout, allocator);
            forEachBatch(text, feed, store::addAll);
            return new FixedRows(layout, store);
        }
    }

    /** The action may refuse a row in the same way. */
    public static void forEachBatch(byte[] text, FeedSchema feed, Consumer<TupleBatch> action) {
        Lines lines = linesOf(text);
        TextFormat format = TextFormat.of(lines, feed, true);
        if (format == null) {
            return;
        }
        requireClosedQuotes(format, lines);
        // The reader would wrap what is thrown through it.
        List<String> first = new ArrayList<>();
        try (var allocator = new Allocator(Budget.unlimited())) {
            format.read(lines, allocator, new Lines.Sink() {
                @Override
                public void rows(TupleBatch rows, long[] clockNanos, long line) {
                    try {
                        action.accept(rows);
                    } catch (IllegalArgumentException unfit) {
                        problem(String.valueOf(unfit.getMessage()));
                    }
                }

                @Override
                public void problem(String cause) {
                    if (first.isEmpty()) {
                        first.add(cause);
                    }
                }
            });
        }
        if (!first.isEmpty()) {
            throw new IllegalArgumentException(first.getFirst());
        }
    }

    /** The columns that the header of a CSV file names, each with the narrowest type that its values have. */
    public static List<FeedField> infer(byte[] text) {
        Lines lines = linesOf(text);
        List<String> head = TextFormat.headOf(lines);
        CsvDialect wide = CsvDialect.of(head, 2);
        CsvDialect dialect = wide != null ? wide : CsvDialect.of(head, 1);
        if (dialect == null
                || dialect.cells().stream()
                        .anyMatch(cell -> cell.startsWith("{") || !typesOf(cell).isEmpty())) {
            throw new IllegalArgumentException(
                    "it has no header line to name its columns; add one, or declare them in a WATCHLIST");
        }
        List<String> names = dialect.cells();
        List<Census> columns =
                names.stream().map(_ -> new Census(dialect.separator() == ';')).toList();
        try (var records = dialect.reader().ofCsvRecord(lines.reader())) {
            for (CsvRecord record : records) {
                boolean isData = record.getStartingLineNumber() > dialect.line()
                        && !record.getField(0).startsWith("#");
                for (int i = 0; isData && i < Math.min(names.size(), record.getFieldCount()); i++) {
                    columns.get(i).count(record.getField(i).strip(), record.getStartingLineNumber());
                }
            }
        } catch (CsvParseException | IOException wrong) {
            throw new IllegalArgumentException("a quote is out of place: " + wrong.getMessage(), wrong);
        }
        return IntStream.range(0, names.size())
                .filter(i -> !names.get(i).isEmpty())
                .mapToObj(i -> FeedField.of(names.get(i), columns.get(i).type(i + 1), FeedField.BY_NAME))
                .toList();
    }

    /** The last line may lack its end, but not its closing quote. */
    public static void requireClosedQuotes(TextFormat format, Lines lines) {
        int end = format.lastEnd(lines.text(), lines.from(), lines.to());
        byte[] rest = Arrays.copyOfRange(lines.text(), end, lines.to() + 1);
        rest[rest.length - 1] = '\n';
        if (format.lastEnd(rest, 0, rest.length) < rest.length) {
            long line = lines.firstLine() + Lines.count(lines.text(), lines.from(), end);
            throw new IllegalArgumentException("line " + line + ": a quote is never closed");
        }
    }

    private static Lines linesOf(byte[] text) {
        return new Lines(text, TextFormat.startOf(text, text.length), text.length, 1);
    }

    /** A number with a leading zero is a code, and a 1 is a number before it is a truth. */
    private static List<Type> typesOf(String cell) {
        boolean code = cell.length() > 1 && cell.charAt(0) == '0' && Character.isDigit(cell.charAt(1));
        if (!code && !cell.isEmpty() && cell.length() < 19 && cell.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return List.of(Type.INT, Type.ULLONG, Type.FLOAT);
        }
        return IpAddress.parse(cell) != null
                ? List.of(Type.IP)
                : INFERRED.stream()
                        .filter(type -> !(code && type.isNumber()) && Spellings.parse(type, cell) != null)
                        .toList();
    }

    /** How many values of a column fit each type. */
    private static final class Census {
        private final int[] fitting = new int[INFERRED.size()];
        private int values;
        private int slips;
        private String firstLocalNumber = "";
        private long firstLocalLine;
        private final boolean mayGroupByDots;
        private int dotted;

        /** Spreadsheets separate by semicolons where the comma is the decimal mark. */
        Census(boolean mayGroupByDots) {
            this.mayGroupByDots = mayGroupByDots;
        }

        void count(String cell, long line) {
            if (!cell.isEmpty()) {
                values++;
                List<Type> types = typesOf(cell);
                types.forEach(type -> fitting[INFERRED.indexOf(type)]++);
                boolean isLocal = types.isEmpty() && LOCAL_NUMBER.matcher(cell).matches();
                slips += isLocal || (types.isEmpty() && SLIP.matcher(cell).matches()) ? 1 : 0;
                boolean isDotted = mayGroupByDots && DOTTED.matcher(cell).matches();
                dotted += isDotted ? 1 : 0;
                if ((isLocal || isDotted) && firstLocalLine == 0) {
                    firstLocalNumber = cell;
                    firstLocalLine = line;
                }
            }
        }

        /**
         * A value that is no address among addresses, or a slip among numbers, is to be reported, and no reason to make
         * them all text.
         */
        Type type(int column) {
            if (dotted > 0 && dotted + fitting[INFERRED.indexOf(Type.INT)] == values) {
                throw new IllegalArgumentException("line " + firstLocalLine + ", column " + column + ": the dot in '"
                        + firstLocalNumber + "' may group thousands or mark decimals; save numbers without grouping,"
                        + " or declare the column as a float in a WATCHLIST");
            }
            for (Type type : INFERRED) {
                int count = fitting[INFERRED.indexOf(type)];
                if (count > 0 && (type.isNumber() ? count + slips == values : 2 * count >= values)) {
                    return type;
                }
            }
            if (firstLocalLine > 0 && slips == values) {
                throw new IllegalArgumentException("line " + firstLocalLine + ", column " + column + ": '"
                        + firstLocalNumber + "' may be a number or text; save numbers without grouping and with a"
                        + " decimal point, or declare the column as a string in a WATCHLIST");
            }
            return Type.STRING;
        }
    }
}
