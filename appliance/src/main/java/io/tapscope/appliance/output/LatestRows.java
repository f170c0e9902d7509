package io.tapscope.appliance.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.Memory;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Receiver;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Shape;
import io.tapscope.registry.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a screenful of a query's rows: the first of its latest window, or else the last of all. A row is only copied as
 * it comes, and becomes text if a snapshot finds it still there. One thread adds rows, and any may look.
 */
public final class LatestRows implements Receiver<TupleBatch>, AutoCloseable {
    public static final int MOST_ROWS = 200;
    private static final int MOST_STRING_BYTES = 512;

    private final Allocator memory = new Allocator(Budget.unlimited());
    private final String query;
    private final Schema schema;
    private final Shape shape;
    private final long earlierRows;
    private final Layout layout;
    private final Slot[] strings;
    private final @Nullable Lane windowKey;

    /** Each row is followed by room for its strings. */
    private final long ring;

    private final long stride;
    private long window;
    private long count;

    /** The query has given {@code earlierRows} before the first that comes here. */
    public LatestRows(String query, Schema schema, Shape shape, long earlierRows) {
        this.earlierRows = earlierRows;
        this.query = query;
        this.schema = schema;
        this.shape = shape;
        layout = new Layout(schema);
        strings = IntStream.range(0, schema.size())
                .mapToObj(layout::slot)
                .filter(slot -> slot.type() == Type.STRING)
                .toArray(Slot[]::new);
        windowKey = keepsOneWindow(shape) ? layout.slot(shape.timeColumn()).lane(0) : null;
        stride = layout.rowBytes() + (long) strings.length * MOST_STRING_BYTES;
        ring = memory.allocate(MOST_ROWS * stride);
    }

    /** Without keys a window has a single row, and the earlier windows fill the screen. */
    public static boolean keepsOneWindow(Shape shape) {
        return shape.isWindowed() && !shape.keys().isEmpty();
    }

    @Override
    public synchronized void accept(TupleBatch batch) {
        for (int i = 0; i < batch.size(); i++) {
            long row = batch.row(i);
            if (windowKey != null && windowKey.read(row) != window) {
                window = windowKey.read(row);
                count = 0;
            }
            if (windowKey != null ? count < MOST_ROWS : i >= batch.size() - MOST_ROWS) {
                keep(row, place(count));
            }
            count++;
        }
    }

    @Override
    public void accept(Command command) {}

    public synchronized Snapshot snapshot(long lostPackets) {
        long kept = Math.min(count, MOST_ROWS);
        long first = windowKey != null ? 0 : count - kept;
        List<CellWriter> cells = IntStream.range(0, schema.size())
                .mapToObj(column -> CellWriter.plain(layout.slot(column)))
                .toList();
        return new Snapshot(
                query,
                schema.names().stream()
                        .map(name -> new String(Escaping.PLAIN.of(name), UTF_8))
                        .toList(),
                schema.columns().stream().map(Column::type).toList(),
                shape,
                windowKey != null,
                LongStream.range(first, first + kept)
                        .mapToObj(number -> text(place(number), cells))
                        .toList(),
                windowKey != null ? count : earlierRows + count,
                lostPackets);
    }

    @Override
    public synchronized void close() {
        memory.close();
    }

    private long place(long number) {
        return ring + number % MOST_ROWS * stride;
    }

    private void keep(long row, long copy) {
        Memory.copyRow(row, copy, layout.rowBytes());
        long text = copy + layout.rowBytes();
        for (Slot string : strings) {
            long length = Math.min(string.lane(1).read(row), MOST_STRING_BYTES);
            if (length > 0) {
                Memory.copy(string.lane(0).read(row), text, length);
                string.lane(0).overwrite(copy, text);
                string.lane(1).overwrite(copy, length);
            }
            text += length;
        }
    }

    private static List<String> text(long row, List<CellWriter> cells) {
        return cells.stream().map(cell -> cell.text(row)).toList();
    }
}
