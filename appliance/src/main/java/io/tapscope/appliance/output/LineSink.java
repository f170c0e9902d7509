package io.tapscope.appliance.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.ValueText;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Writes a line for each row: CSV under a header, or a JSON object. */
final class LineSink implements RowSink {
    private static final int FLUSH_BYTES = 1 << 16;

    private final OutputStream out;
    private final Layout layout;
    private final CellWriter[] cells;

    /** What stands before each cell and, last, at the end of the line. */
    private final byte[][] joints;

    private final int jointBytes;
    private byte[] buffer;
    private int used;

    LineSink(Schema schema, boolean json, OutputStream out) {
        this.out = out;
        layout = new Layout(schema);
        cells = new CellWriter[schema.size()];
        joints = new byte[cells.length + 1][];
        Escaping escaping = json ? Escaping.JSON : Escaping.CSV;
        StringJoiner header = new StringJoiner(",", "", "\n");
        for (int i = 0; i < cells.length; i++) {
            String name = new String(escaping.of(schema.column(i).name()), UTF_8);
            cells[i] = new CellWriter(layout.slot(i), escaping);
            joints[i] = (json ? (i == 0 ? "{" : ",") + name + ":" : i == 0 ? "" : ",").getBytes(UTF_8);
            header.add(name);
        }
        joints[cells.length] = (json ? "}\n" : "\n").getBytes(UTF_8);
        jointBytes = Stream.of(joints).mapToInt(joint -> joint.length).sum();
        buffer = json ? new byte[0] : header.toString().getBytes(UTF_8);
        used = buffer.length;
    }

    @Override
    public void accept(TupleBatch batch) {
        for (int i = 0; i < batch.size(); i++) {
            line(batch.row(i));
            if (used >= FLUSH_BYTES) {
                flush();
            }
        }
    }

    @Override
    public void flush() {
        try {
            if (used > 0) {
                int length = used;
                used = 0;
                out.write(buffer, 0, length);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public long heldBytes() {
        return used;
    }

    private void line(long row) {
        int room = jointBytes + CellWriter.room(layout, cells.length, row);
        if (used + room > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(used, FLUSH_BYTES) + 2 * room);
        }
        byte[] text = buffer;
        int at = used;
        for (int i = 0; i < cells.length; i++) {
            at = cells[i].write(row, text, joint(joints[i], text, at));
        }
        used = joint(joints[cells.length], text, at);
    }

    private static int joint(byte[] joint, byte[] text, int at) {
        if (joint.length == 1) {
            text[at] = joint[0];
            return at + 1;
        }
        return ValueText.literal(joint, text, at);
    }
}
