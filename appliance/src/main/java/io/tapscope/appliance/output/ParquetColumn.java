package io.tapscope.appliance.output;

import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;

/** Gathers one column's page: a bit for each row that is not NULL, and those values in the plain encoding. */
final class ParquetColumn {
    /** Before the values: the length of the levels, the head of their one run, and their bits. */
    private static final int FRONT_BYTES = 2 * Integer.BYTES + ParquetSink.GROUP_ROWS / Byte.SIZE;

    final SchemaElement element;

    private final Slot slot;
    private final Lane lane;
    private final CellWriter text;
    private final BitSet nulls = new BitSet();
    private ByteBuffer page = ByteBuffer.allocate(2 * FRONT_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private int end = FRONT_BYTES;
    private int truths;

    ParquetColumn(String name, Slot slot) {
        this.slot = slot;
        lane = slot.lane(0);
        text = CellWriter.plain(slot);
        element = new SchemaElement(name).setRepetition_type(FieldRepetitionType.OPTIONAL);
        element.setType(
                switch (slot.type()) {
                    case BOOL -> org.apache.parquet.format.Type.BOOLEAN;
                    case INT, ULLONG -> org.apache.parquet.format.Type.INT64;
                    case FLOAT -> org.apache.parquet.format.Type.DOUBLE;
                    case MAC, IP, STRING -> org.apache.parquet.format.Type.BYTE_ARRAY;
                });
        if (!slot.type().isNumber()) {
            element.setConverted_type(ConvertedType.UTF8).setLogicalType(LogicalType.STRING(new StringType()));
        } else if (slot.type() == Type.ULLONG) {
            element.setConverted_type(ConvertedType.UINT_64)
                    .setLogicalType(LogicalType.INTEGER(new IntType((byte) Long.SIZE, false)));
        }
    }

    /** Adds a batch behind so many rows, and returns the bytes that it then holds. */
    int add(TupleBatch batch, int before) {
        reserve(batch.size() * Long.BYTES);
        boolean isNumber = slot.type().isNumber();
        for (int i = 0; i < batch.size(); i++) {
            long row = batch.row(i);
            if (slot.isNull(row)) {
                nulls.set(before + i);
            } else if (!isNumber) {
                addText(row);
            } else if (slot.type() == Type.BOOL) {
                addTruth((int) lane.read(row));
            } else {
                page.putLong(end, lane.read(row));
                end += Long.BYTES;
            }
        }
        return end - FRONT_BYTES;
    }

    /** The page of all rows so far, valid until the next are added. */
    ByteBuffer takePage(int rows) {
        int levelBytes = Math.ceilDiv(rows, Byte.SIZE);
        nulls.flip(0, rows);
        // A run of packed bits starts with its length and a set bit, as a varint.
        int head = levelBytes << 1 | 1;
        int headBytes = Math.ceilDiv(Integer.SIZE - Integer.numberOfLeadingZeros(head), 7);
        int start = FRONT_BYTES - levelBytes - headBytes - Integer.BYTES;
        ByteBuffer whole = page.duplicate().order(ByteOrder.LITTLE_ENDIAN).position(start);
        whole.putInt(headBytes + levelBytes);
        for (; head != 0; head >>>= 7) {
            whole.put((byte) (head < 0x80 ? head : head | 0x80));
        }
        whole.put(Arrays.copyOf(nulls.toByteArray(), levelBytes))
                .position(start)
                .limit(end);
        nulls.clear();
        end = FRONT_BYTES;
        truths = 0;
        return whole;
    }

    private void addText(long row) {
        reserve(Integer.BYTES + text.room(row));
        int start = end + Integer.BYTES;
        end = text.write(row, page.array(), start);
        page.putInt(start - Integer.BYTES, end - start);
    }

    private void addTruth(int value) {
        int bit = truths++ % Byte.SIZE;
        if (bit == 0) {
            page.put(end++, (byte) 0);
        }
        page.put(end - 1, (byte) (page.get(end - 1) | value << bit));
    }

    private void reserve(int bytes) {
        if (end + bytes > page.capacity()) {
            page = ByteBuffer.wrap(Arrays.copyOf(page.array(), Math.max(end + bytes, end + end / 2)))
                    .order(ByteOrder.LITTLE_ENDIAN);
        }
    }
}
