package io.tapscope.appliance.output;

import io.tapscope.registry.node.Command;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import io.tapscope.registry.type.ValueText;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.agrona.collections.IntArrayList;

/**
 * Writes aligned columns for people. It gathers rows to learn their widths, and prints the header again if a later
 * group of rows needs wider ones. Nothing is ever cut short.
 */
final class TableSink implements RowSink {
    private static final int MOST_GATHERED_ROWS = 10_000;
    private static final int MOST_GATHERED_BYTES = 4 << 20;

    /** A longer cell pushes the rest of its own line to the right, and leaves the other lines alone. */
    private static final int WIDEST_PADDED = 60;

    private static final int GAP = 2;

    private final OutputStream out;
    private final Schema schema;
    private final Layout layout;
    private final CellWriter[] cells;
    private final int[] widths;

    /** The gathered cells, one after another. The first row is the header. */
    private byte[] text = new byte[0];

    private final IntArrayList ends = new IntArrayList();
    private boolean headerIsDue = true;

    TableSink(Schema schema, OutputStream out) {
        this.out = new BufferedOutputStream(out, 1 << 16);
        this.schema = schema;
        layout = new Layout(schema);
        cells = new CellWriter[schema.size()];
        widths = new int[cells.length];
        ends.addInt(0);
        for (int i = 0; i < cells.length; i++) {
            cells[i] = CellWriter.plain(layout.slot(i));
            byte[] name = Escaping.PLAIN.of(schema.column(i).name());
            makeRoom(name.length);
            endCell(i, ValueText.literal(name, text, used()));
        }
    }

    @Override
    public void accept(TupleBatch batch) {
        for (int i = 0; i < batch.size(); i++) {
            makeRoom(CellWriter.room(layout, cells.length, batch.row(i)));
            for (int column = 0; column < cells.length; column++) {
                endCell(column, cells[column].write(batch.row(i), text, used()));
            }
            if (rows() > MOST_GATHERED_ROWS || used() > MOST_GATHERED_BYTES) {
                flush();
            }
        }
    }

    @Override
    public void accept(Command command) {
        if (rows() > 1 || command instanceof Command.End) {
            flush();
        }
    }

    @Override
    public void flush() {
        try {
            if (headerIsDue) {
                headerIsDue = false;
                line(0);
                rule();
            }
            for (int row = 1; row < rows(); row++) {
                line(row);
            }
            out.flush();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } finally {
            while (ends.size() > cells.length + 1) {
                ends.removeAt(ends.size() - 1);
            }
        }
    }

    private void line(int row) throws IOException {
        int owed = 0;
        for (int column = 0; column < cells.length; column++) {
            int start = ends.getInt(row * cells.length + column);
            int end = ends.getInt(row * cells.length + column + 1);
            int padding = Math.max(0, widths[column] - characters(start, end));
            Type type = schema.column(column).type();
            boolean rightAligned = type.isNumber() && type != Type.BOOL;
            owed += rightAligned ? padding : 0;
            if (end > start) {
                repeat(' ', owed);
                out.write(text, start, end - start);
                owed = 0;
            }
            owed += GAP + (rightAligned ? 0 : padding);
        }
        out.write('\n');
    }

    private void rule() throws IOException {
        for (int column = 0; column < cells.length; column++) {
            repeat(' ', column == 0 ? 0 : GAP);
            repeat('-', widths[column]);
        }
        out.write('\n');
    }

    private void repeat(char character, int times) throws IOException {
        for (int i = 0; i < times; i++) {
            out.write(character);
        }
    }

    private void endCell(int column, int end) {
        int width = Math.min(WIDEST_PADDED, characters(used(), end));
        headerIsDue |= width > widths[column];
        widths[column] = Math.max(widths[column], width);
        ends.addInt(end);
    }

    private int characters(int start, int end) {
        int count = 0;
        for (int i = start; i < end; i++) {
            count += (text[i] & 0xc0) == 0x80 ? 0 : 1;
        }
        return count;
    }

    private void makeRoom(int bytes) {
        if (used() + bytes > text.length) {
            text = Arrays.copyOf(text, 2 * (used() + bytes));
        }
    }

    private int used() {
        return ends.getInt(ends.size() - 1);
    }

    /** With the header. */
    private int rows() {
        return (ends.size() - 1) / cells.length;
    }
}
