package io.tapscope.highlevel.synopsis;

import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Type;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Exact totals of up to 1,024 adjacent cells of numbers. A cell's width is the least power of two with which they cover
 * all numbers so far, so grids merge exactly, and in any order.
 */
final class Grid extends DenseSynopsis implements Listing {
    private static final int CELLS = 1024;
    private static final int MOST_BUCKETS = 256;
    private static final int FRACTION_BITS = 52;
    private static final int HEADER_WORDS = 2;

    private final Type type;
    private final boolean weighted;
    private final Shape shape;

    /**
     * Cell {@code c} starts at {@code c} times 2 to the {@code scale}, and its total is at {@code c} modulo the length.
     */
    private long[] totals = {};

    private int scale;
    private long lowest;
    private long highest;
    private boolean isEmpty = true;

    Grid(Type type, boolean weighted, Shape shape) {
        this.type = type;
        this.weighted = weighted;
        this.shape = shape;
    }

    @Override
    public void add(RowView arguments) {
        put(arguments.getLane(0, 0), Arguments.weight(arguments, weighted));
    }

    @Override
    void allocate() {
        totals = new long[CELLS];
    }

    @Override
    void record(long bits, long weight) {
        if (type == Type.FLOAT) {
            double value = Double.longBitsToDouble(bits);
            int finest = Math.getExponent(value) - FRACTION_BITS;
            add((long) Math.scalb(value, -finest), finest, weight);
        } else {
            add(bits, 0, weight);
        }
    }

    @Override
    void mergeDense(byte[] saved) {
        LongBuffer other = ByteBuffer.wrap(saved).asLongBuffer();
        int otherScale = (int) other.get();
        for (long cell = other.get(); other.hasRemaining(); cell++) {
            add(cell, otherScale, other.get());
        }
    }

    @Override
    byte[] saveDense() {
        long[] cells = cells();
        ByteBuffer saved = ByteBuffer.allocate(Long.BYTES * (HEADER_WORDS + cells.length));
        saved.asLongBuffer().put(scale).put(lowest).put(cells);
        return saved.array();
    }

    @Override
    public List<Column> columns() {
        return Stream.concat(
                        shape.edges.stream().map(name -> Listing.column(name, type)),
                        Stream.of(Listing.column(shape.amount, Type.INT)))
                .toList();
    }

    @Override
    public List<List<Object>> result(List<Object> arguments) {
        int most = Arguments.count(arguments, MOST_BUCKETS, "rows");
        densify();
        List<List<Object>> rows = new ArrayList<>();
        for (Shape.Piece piece : isEmpty ? List.<Shape.Piece>of() : shape.cut(cells(), most)) {
            List<Object> row =
                    new ArrayList<>(piece.edges().stream().map(this::edge).toList());
            row.add(piece.amount());
            rows.add(row);
        }
        return rows;
    }

    @Override
    long denseBytes() {
        return Long.BYTES * (CELLS + 8);
    }

    private void add(long fineCell, int cellScale, long weight) {
        if (weight == 0) {
            return;
        }
        if (isEmpty) {
            isEmpty = false;
            scale = cellScale;
            lowest = fineCell;
            highest = fineCell;
        } else if (cellScale > scale) {
            widen(cellScale - scale);
        }
        long cell = halved(fineCell, scale - cellScale);
        int doublings = 0;
        while (Long.compareUnsigned(
                        (Math.max(highest, cell) >> doublings) - (Math.min(lowest, cell) >> doublings), CELLS)
                >= 0) {
            doublings++;
        }
        if (doublings > 0) {
            widen(doublings);
            cell >>= doublings;
        }
        lowest = Math.min(lowest, cell);
        highest = Math.max(highest, cell);
        totals[placeOf(cell)] += weight;
    }

    private void widen(int doublings) {
        long[] cells = cells();
        totals = new long[CELLS];
        for (int i = 0; i < cells.length; i++) {
            totals[placeOf(halved(lowest + i, doublings))] += cells[i];
        }
        scale += doublings;
        lowest = halved(lowest, doublings);
        highest = halved(highest, doublings);
    }

    private long[] cells() {
        long[] cells = new long[isEmpty ? 0 : (int) (highest - lowest) + 1];
        Arrays.setAll(cells, i -> totals[placeOf(lowest + i)]);
        return cells;
    }

    /** Where a cell starts, counted from the lowest, as far as the type goes. */
    private Object edge(int cell) {
        if (type == Type.FLOAT) {
            return Math.clamp(Math.scalb((double) (lowest + cell), scale), -Double.MAX_VALUE, Double.MAX_VALUE);
        }
        return lowest > (Long.MAX_VALUE >> scale) - cell ? Long.MAX_VALUE : (lowest + cell) << scale;
    }

    private static long halved(long cell, int times) {
        return cell >> Math.min(times, Long.SIZE - 1);
    }

    private static int placeOf(long cell) {
        return (int) cell & (CELLS - 1);
    }
}
