package io.tapscope.capture.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.memory.StringArena;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Spellings;
import io.tapscope.registry.type.Type;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the cells of one line after another into rows. A line with a bad value is reported and left out. */
final class FeedRows {
    private static final int LONGEST_SHOWN = 40;
    private static final int SAFE_DIGITS = 18;

    private final FeedSchema feed;
    private final FeedField[] fields;
    private final Type[] types;
    private final Lane[][] lanes;
    private final @Nullable Lane[] presence;
    private final Plain[] plain;
    private final int[] supplied;
    private final int required;
    private final StringArena strings;
    private final Lines.Sink sink;
    private final TupleBatch batch;
    private final long[] clocks = new long[Batch.CAPACITY];
    private final long rows;
    private final int rowBytes;
    private long row;
    private long line;
    private long firstLine;
    private int size;
    private int given;
    private boolean isBad;
    private boolean isBlank;

    /**
     * Where a plain value goes, and the bits that {@code mark} it as present. No value is plain if the highest is -1.
     */
    private record Plain(
            boolean isAddress, long highest, int offset, int shift, int markOffset, long mark, int required) {
        static Plain of(FeedField field, Slot slot) {
            boolean isAddress = slot.type() == Type.IP;
            Lane value = slot.lanes().getLast();
            Lane mark = isAddress ? slot.lane(0) : slot.presence();
            return new Plain(
                    isAddress,
                    isAddress || slot.type() == Type.INT || slot.type() == Type.ULLONG ? field.highest() : -1,
                    value.offset(),
                    value.shift(),
                    mark == null ? 0 : mark.offset(),
                    mark == null ? 0 : 1L << mark.shift(),
                    isRequired(field) ? 1 : 0);
        }
    }

    FeedRows(FeedSchema feed, Allocator allocator, Lines.Sink sink) {
        Layout layout = new Layout(feed.schema());
        this.feed = feed;
        this.sink = sink;
        fields = feed.fields().toArray(FeedField[]::new);
        types = new Type[fields.length];
        lanes = new Lane[fields.length][];
        presence = new Lane[fields.length];
        for (int i = 0; i < fields.length; i++) {
            types[i] = fields[i].column().type();
            lanes[i] = layout.slot(i).lanes().toArray(Lane[]::new);
            presence[i] = types[i] == Type.IP ? null : layout.slot(i).presence();
        }
        required = (int) Stream.of(fields).filter(FeedRows::isRequired).count();
        supplied = IntStream.range(0, fields.length)
                .filter(i -> !fields[i].isInText())
                .toArray();
        plain = IntStream.range(0, fields.length)
                .mapToObj(i -> Plain.of(fields[i], layout.slot(i)))
                .toArray(Plain[]::new);
        strings = new StringArena(allocator);
        batch = new TupleBatch(layout);
        rowBytes = layout.rowBytes();
        rows = allocator.allocate((long) Batch.CAPACITY * rowBytes);
    }

    void begin(long lineNumber) {
        line = lineNumber;
        row = rows + (long) size * rowBytes;
        Memory.zeroRow(row, rowBytes);
        isBad = false;
        isBlank = true;
        given = 0;
    }

    /** Takes a cell if it is just digits or an IPv4 address, as most are, and says whether it did. */
    boolean plainCell(int field, char[] text, int from, int to) {
        Plain cell = plain[field];
        long value = cell.isAddress ? IpAddress.parseV4(text, from, to) : digits(text, from, to);
        if (value < 0 || value > cell.highest) {
            return false;
        }
        Memory.putWord(row + cell.offset, Memory.word(row + cell.offset) | value << cell.shift);
        Memory.putWord(row + cell.markOffset, Memory.word(row + cell.markOffset) | cell.mark);
        given += cell.required;
        isBlank = false;
        return true;
    }

    /** An empty cell is NULL, and so is a blank one unless it is a string. The {@code column} is for messages. */
    void cell(int field, int column, char[] text, int from, int to) {
        int start = from;
        int end = to;
        while (start < end && isSpace(text[start])) {
            start++;
        }
        while (start < end && isSpace(text[end - 1])) {
            end--;
        }
        isBlank &= start == end;
        if (types[field] == Type.STRING ? from == to : start == end) {
            return;
        }
        if (plainCell(field, text, start, end)) {
            return;
        }
        boolean valid = switch (types[field]) {
            case STRING -> string(field, text, from, to);
            case IP -> address(field, text, start, end);

            default -> spelt(field, new String(text, start, end - start));
        };
        given += fields[field].column().nullable() ? 0 : 1;
        if (!valid) {
            refuse("line " + line + ", column " + column + ": "
                    + complaint(field, new String(text, start, end - start)));
        }
    }

    void end() {
        if (isBlank || isBad) {
            return;
        }
        for (int field : supplied) {
            set(field, fields[field].position() == FeedField.LINE ? line : System.currentTimeMillis() / 1000);
        }
        if (given < required) {
            refuse("line " + line + ": " + requiredNames() + " cannot be empty");
            return;
        }
        clocks[size] = feed.clock() < 0 ? 0 : clockOf(lanes[feed.clock()][0].read(row));
        if (clocks[size] < 0) {
            refuse("line " + line + ": " + fields[feed.clock()].name()
                    + " is negative, or too large for its unit; declare the unit, as in (increasing, milliseconds)");
            return;
        }
        firstLine = size == 0 ? line : firstLine;
        if (++size == Batch.CAPACITY) {
            flush();
        }
    }

    /** Leaves out the current line. Only its first fault is told. */
    void refuse(String cause) {
        if (!isBad) {
            sink.problem(cause);
        }
        isBad = true;
    }

    boolean isBlank() {
        return isBlank;
    }

    void flush() {
        if (size > 0) {
            sink.rows(batch.wrap(rows, size), clocks, firstLine);
        }
        size = 0;
        strings.clear();
    }

    private String requiredNames() {
        return Stream.of(fields)
                .filter(FeedRows::isRequired)
                .map(FeedField::name)
                .collect(joining(" and "));
    }

    private static boolean isRequired(FeedField field) {
        return field.isInText() && !field.column().nullable();
    }

    /** Negative if there is none for this value. */
    private long clockOf(long lane) {
        long unit = feed.nanosPerUnit();
        long nanos;
        if (types[feed.clock()] == Type.FLOAT) {
            double value = Double.longBitsToDouble(lane);
            long whole = (long) value;
            nanos = value < 0 || whole >= Long.MAX_VALUE / unit - 1
                    ? -1
                    : whole * unit + Math.min(unit - 1, (long) ((value - whole) * unit));
        } else {
            nanos = lane < 0 || lane >= Long.MAX_VALUE / unit - 1 ? -1 : lane * unit;
        }
        return nanos < 0 || fields[feed.clock()].column().ordering().direction() > 0
                ? nanos
                : FeedSchema.LAST_CLOCK - nanos;
    }

    /** -1 unless it is a few decimal digits. */
    private static long digits(char[] text, int from, int to) {
        long value = 0;
        int bad = (SAFE_DIGITS - (to - from)) | (to - from - 1);
        for (int i = from; i < to; i++) {
            int digit = text[i] - '0';
            bad |= digit | (9 - digit);
            value = 10 * value + digit;
        }
        return bad < 0 ? -1 : value;
    }

    private boolean spelt(int field, String text) {
        Object value = Spellings.parse(types[field], text);
        return value instanceof Double real
                ? set(field, Double.doubleToRawLongBits(real + 0.0))
                : value instanceof Long number && inRange(field, number) && set(field, number);
    }

    private boolean inRange(int field, long value) {
        return value >= fields[field].lowest() && value <= fields[field].highest();
    }

    private boolean address(int field, char[] text, int from, int to) {

        IpAddress address = IpAddress.parse(text, from, to);
        if (address != null) {
            lanes[field][1].write(row, address.high());
            lanes[field][2].write(row, address.low());
        }
        return address != null && set(field, address.family());
    }

    private boolean string(int field, char[] text, int from, int to) {
        long address = strings.reserve(to - from);
        int length = to - from;
        int seen = 0;
        for (int i = from; i < to; i++) {
            Memory.putByte(address + i - from, text[i]);
            seen |= text[i];
        }
        if (seen > Byte.MAX_VALUE) {
            String value = new String(text, from, to - from);
            if (value.indexOf(Lines.UNDECODABLE) >= 0) {
                return false;
            }
            byte[] bytes = value.getBytes(UTF_8);
            address = strings.copyOf(bytes);
            length = bytes.length;
        }
        lanes[field][1].write(row, length);
        return set(field, address);
    }

    private boolean set(int field, long value) {
        lanes[field][0].write(row, value);
        Lane present = presence[field];
        if (present != null) {
            present.write(row, 1);
        }
        return true;
    }

    private String complaint(int field, String text) {
        FeedField declared = fields[field];
        if (text.indexOf(Lines.UNDECODABLE) >= 0) {
            return declared.name() + " is not UTF-8; save the file as UTF-8";
        }
        String shown = text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
        boolean formatted = types[field].isNumber()
                && text.matches("[-+(]?[0-9][0-9.,' \u00a0]*([eE][+-]?[0-9]+)?[)%]?")
                && !text.matches("[-+]?[0-9]+");
        return declared.name() + " is of type " + declared.typeName() + ", and '" + shown + "' is not"
                + (formatted
                        ? "; save numbers in full, without grouping and with "
                                + (types[field] == Type.FLOAT ? "a decimal point" : "no decimals")
                        : "");
    }

    private static boolean isSpace(char c) {
        return c <= ' ' || c == '\u00a0';
    }
}
